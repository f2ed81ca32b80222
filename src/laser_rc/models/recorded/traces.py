"""A recording from an oscilloscope's trace."""

import math

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files import Reading
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.clock import MOST_CLOCK_ERROR
from laser_rc.models.recorded.comparison import Comparison
from laser_rc.models.recorded.locating import locate
from laser_rc.models.recorded.matching import (
    MOST_NEEDED,
    Match,
    foreign_share,
    lost_part,
    mask_fits,
    match,
)
from laser_rc.models.recorded.onset import find_onset
from laser_rc.models.recorded.recording import Recording
from laser_rc.models.recorded.resampling import Timing, slot_means, values_at
from laser_rc.validation import InputError

_MARGIN = 1
"""Samples left out at either end of a slot, so that none of another slot enters its mean."""
_MISSING_SLOTS = 2
"""The start is no surer than this, so a trace may lack so many."""
_MOST_FOREIGN_SHARE = 0.01
_OTHER_MASKS = 32
_LEAST_NODES_TO_TELL_MASKS = 16
_SHOWN_SLOTS = 48
_OR_TRUST = "If all of that is right, give `start_time`"


def from_trace(recorded: Recorded, trace: Reading, u: Floats, training: slice) -> Recording:
    rate = recorded.sample_rate or math.nan
    slot, drive = rate * recorded.node_spacing, u @ recorded.mask_values(u.shape[1])
    if len(trace.values) < (drive.size - _MISSING_SLOTS) * slot * (1 - MOST_CLOCK_ERROR):
        raise InputError(
            f"the trace is too short: its {len(trace.values):,} values last "
            f"{len(trace.values) / rate:.4g} s, but the drive lasts {drive.size * slot / rate:.4g} "
            "s; record all of it, or check sample_rate and node_spacing"
        )
    if trace.values.min() == trace.values.max():
        raise InputError(f"{trace.name} is constant, so it does not match the input")
    comparison = Comparison(trace.values, u, drive, training)
    strongest = locate(comparison, slot)
    if recorded.start_time is None:
        timing, is_sure = find_onset(comparison, strongest)
    else:
        # The clock that was found counts only if it fits the given start.
        timings = (Timing(recorded.start_time * rate, each) for each in (slot, strongest.slot))
        fits = {each: match(_states(comparison, each)[training], u[training]) for each in timings}
        timing, is_sure = max(fits, key=fits.__getitem__), True

    states = _states(comparison, timing)
    found = match(states[training], u[training])
    if found.correlation < found.needed:
        raise InputError(
            f"the trace does not match the input: at best, {found}. Check `column`, `sample_rate` "
            "and any `start_time`, and that the task, nodes and node_spacing are those that were "
            "exported"
        )
    _require_whole(comparison, timing, rate)
    if recorded.start_time is None:
        _require_own_input(states[training], u[training], found)
        _require_own_mask(recorded, states[training], u[training])

    alignment = {
        "trace_start": float(f"{timing.start / rate:.12g}"),
        "clock_error": round((timing.slot / slot - 1) * 1e6, 3),
        "input_match": round(found.correlation, 3),
    }
    words = (
        f"{recorded.path}: the drive begins at {alignment['trace_start']:.8g} s"
        f"{' as given' * (recorded.start_time is not None)}, with {timing.slot:.4g} values in a "
        f"slot and a clock error of {alignment['clock_error']:.1f} ppm; the match with the input "
        f"is {found.correlation:.2f}"
    )
    if not is_sure:
        words += (
            ". The input is so smooth that this start may be off by a few samples; record a quiet "
            "stretch before the drive, or give `start_time`"
        )
    curves = _curves(comparison, timing, drive, rate)
    return Recording(states, alignment, [trace.summary(), words], curves)


def _states(comparison: Comparison, timing: Timing) -> Floats:
    means = slot_means(comparison.trace, timing, comparison.slots, _MARGIN)
    return means.reshape(-1, comparison.nodes)


def _require_whole(comparison: Comparison, timing: Timing, rate: float) -> None:
    spare = _MISSING_SLOTS * timing.slot
    late = timing.position(comparison.slots) - len(comparison.trace)
    in_the_warmup = min(comparison.first_slot, comparison.nodes // 2) * timing.slot
    if -timing.start > max(spare, in_the_warmup):
        fault = f"begins {-timing.start / rate:.4g} s before it does; trigger earlier"
    elif late > spare:
        fault = (
            f"begins at {timing.start / rate:.4g} s, and ends {late / rate:.4g} s after the trace "
            "does; record for longer"
        )
    else:
        return
    raise InputError(
        f"the trace is too short, or does not match the input: "
        f"where it fits best, the drive {fault}"
    )


def _require_own_input(states: Floats, u: Floats, found: Match) -> None:
    if lost := lost_part(states, u):
        raise InputError(
            f"the trace does not match the input around training samples {lost.start:,} to "
            f"{lost.stop:,}. Check that it is one record without a break. {_OR_TRUST}"
        )
    if found.needed == MOST_NEEDED and (share := foreign_share(states, u)) > _MOST_FOREIGN_SHARE:
        raise InputError(
            f"the trace does not match the input: it is alike, but {share:.0%} of its response is "
            "to something else. Check that the task and its input_seed are those that were "
            f"exported. {_OR_TRUST}"
        )


def _require_own_mask(recorded: Recorded, states: Floats, u: Floats) -> None:
    """Under another mask the start would be off by any number of slots."""
    mask = recorded.mask_values(u.shape[1])[0]
    if len(mask) < _LEAST_NODES_TO_TELL_MASKS or mask.std() < 0.5 * abs(mask.mean()):  # or is flat
        return
    kind = "uniform" if recorded.mask_rows else recorded.mask
    others = (
        recorded.model_copy(update={"mask": kind, "mask_seed": s}) for s in range(_OTHER_MASKS)
    )
    masks = np.array([each.mask_values(u.shape[1])[0] for each in (recorded, *others)])
    own, *fits = mask_fits(states, u, masks)
    if max(fits) > own + np.clip(0.75 * (1 - own), 0.15, 0.3):
        fix = f"It fits `mask: {kind}` with `mask_seed: {np.argmax(fits)}`; if that was exported, "
        fix += "set it for this sweep. If not, give `start_time`"
    elif own < 0.9 * np.median(fits):
        fix = f"Check that mask and mask_seed are those that were exported. {_OR_TRUST}"
    else:
        return
    raise InputError(f"the trace follows the input, but does not match the mask. {fix}")


def _curves(
    comparison: Comparison, timing: Timing, drive: Floats, rate: float
) -> dict[str, Floats]:
    """The trace and the drive where a training sample is strongest, and their correlation."""
    nodes, seconds = comparison.nodes, timing.slot / rate
    sample = int(np.square(comparison.drive[1:-1]).sum(axis=1).argmax()) + 1
    first = comparison.first_slot + sample * nodes
    shown = np.arange(-min(nodes, _SHOWN_SLOTS // 4), min(2 * nodes, _SHOWN_SLOTS))
    fine = np.arange(shown[0], shown[-1] + 1, 0.125)
    lags = np.arange(-min(nodes, 12), min(nodes, 12) + 0.1, 0.25)
    probes = comparison.probes()
    seen, (played,) = comparison.seen(timing, probes, lags), comparison.lagged(probes, [0])
    correlation = seen @ played / (np.linalg.norm(seen, axis=1) * np.linalg.norm(played) + 1e-300)
    return {
        "drive": np.array([shown * seconds, drive.ravel()[first + shown]]),
        "trace": np.array(
            [fine * seconds, values_at(comparison.trace, timing.position(first + fine))]
        ),
        "correlation": np.array([lags * seconds, correlation]),
    }
