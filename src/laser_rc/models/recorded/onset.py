"""Find the moment at which the response to the drive begins.

That is earlier than where the response is strongest. A start that is too late would let the next
input into a sample's states and flatter every forecast, so doubts are settled for the earlier one.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.recorded.comparison import MOST_PROBES, Comparison
from laser_rc.models.recorded.inputs import is_smooth, surprises
from laser_rc.models.recorded.resampling import Timing, slot_means

_PHASES = 8
"""Points per slot at which the response is worked out."""
_MOST_TAPS = 32
_FOOT, _FLANK = 0.2, 0.5
"""The shares of its peak at which the response's rise is measured."""
_RUN_UP = 1.5
"""A rise begins so many times its time from foot to flank before its foot, as a parabola does."""
_PENALTY = 1e-3
_LEAD_SAMPLES = 32


class Onset(NamedTuple):
    timing: Timing
    is_sure: bool
    """False if a smooth input leaves the start in doubt by whole samples."""


def find_onset(comparison: Comparison, strongest: Timing) -> Onset:
    """`strongest` is where the trace follows the drive best."""
    nodes, smooth = comparison.nodes, is_smooth(comparison.u[comparison.training])
    peak = strongest.later(nodes * (_mean_delay if smooth else _first_echo)(comparison, strongest))
    foot, flank = _rise(comparison, peak)
    step = _step(comparison, peak)
    timing = peak.later(foot - _RUN_UP * (flank - foot) if step is None else foot)
    timing = timing if smooth else timing.later(_leak(comparison, timing))
    if abs(peak.slot - 1) < 1e-9:  # one value for each slot, which must not be mixed with the next
        timing = timing._replace(start=math.ceil(peak.position(foot)) - 0.5)
    elif step is not None:
        # Straight lines between samples make a step seem to begin early.
        latest = (timing.start - peak.start) / peak.slot + min(0.5 / peak.slot + 0.1, 0.5)
        timing = peak.later(latest - (latest - step) % 1)
    samples = _drive_begins(comparison, timing) if smooth else 0
    timing = timing.later(nodes * (samples or 0))
    past_the_end = (timing.position(comparison.slots - 2) - len(comparison.trace)) / timing.slot
    if samples is None and 0 < past_the_end < 2 * nodes:  # the doubt may be all that is wrong
        timing = timing.later(-nodes * math.ceil(past_the_end / nodes))
    return Onset(timing._replace(start=round(timing.start, 2)), samples is not None)


def _penalised(drive: Floats) -> Floats:
    gram = drive @ drive.T
    return gram + np.eye(len(gram)) * (_PENALTY * gram[0, 0] + 1e-300)


def _by_sample(comparison: Comparison, timing: Timing) -> tuple[Any, Floats, Floats]:
    """Shifts by whole samples, the drive at each, and the trace."""
    probes, shifts = comparison.probes(), np.arange(-comparison.periods, comparison.periods + 1)
    (seen,) = comparison.seen(timing, probes, [0.5])
    return shifts, comparison.lagged(probes, shifts * comparison.nodes), seen


def _first_echo(comparison: Comparison, timing: Timing) -> int:
    """Feedback may repeat the response in every sample; this is the shift to its first time."""
    shifts, drive, seen = _by_sample(comparison, timing)
    echoes = np.linalg.solve(_penalised(drive), drive @ seen)
    echoes[[0, -1]] = 0  # these also stand for all that lies beyond them
    first = int(np.abs(echoes).argmax())
    while first and echoes[first - 1] / echoes[first] > _FLANK:
        first -= 1
    return int(shifts[first])


def _mean_delay(comparison: Comparison, timing: Timing) -> int:
    """A smooth input blurs the response and its echoes into one."""
    shifts, drive, seen = _by_sample(comparison, timing)
    return int(shifts[(np.abs(drive @ seen) / (np.linalg.norm(drive, axis=1) + 1e-300)).argmax()])


def _rise(comparison: Comparison, timing: Timing) -> tuple[float, float]:
    """The slots from `timing` to the foot and the flank of the pulse response that peaks there.

    Each lag is fitted beside all later ones but no earlier one. The laser's nonlinearity then has
    little room to pass for a response that comes before its cause.
    """
    taps = min(max(comparison.nodes // 2, 1), _MOST_TAPS)
    probes, lags = comparison.probes(), np.arange(taps, -taps - 1, -1)
    drive, phases = comparison.lagged(probes, lags), (np.arange(_PHASES) + 0.5) / _PHASES
    lower = np.linalg.cholesky(_penalised(drive))
    parts = np.linalg.solve(lower, drive @ comparison.seen(timing, probes, phases).T)
    pulse, times = (
        (parts / np.diag(lower)[:, None])[::-1].ravel(),
        (lags[::-1, None] + phases).ravel(),
    )
    near = np.flatnonzero(np.abs(times) < 1)
    peak = near[np.abs(pulse[near]).argmax()]
    pulse = pulse / (pulse[peak] or 1)

    def crossing(level: float) -> float:
        below = np.flatnonzero(pulse[:peak] < level)
        if not len(below):
            return float(times[0])
        pair = slice(below[-1], below[-1] + 2)
        return float(np.interp(level, pulse[pair], times[pair]))

    return crossing(_FOOT), crossing(_FLANK)


def _step(comparison: Comparison, timing: Timing) -> float | None:
    """Where in a slot the trace steps, if it does so: a response that is quick beside a slot."""
    phases = np.arange(_PHASES + 1) / _PHASES
    motion = np.diff(comparison.seen(timing, comparison.probes(), phases), axis=0).var(axis=1)
    wave = motion @ np.exp(2j * np.pi * (phases[1:] - 0.5 / _PHASES))
    of_clean_steps = np.sinc(1 / timing.slot) ** 2
    is_stepped = abs(wave) > max(0.5 * of_clean_steps, 0.03) * motion.sum()
    return float(np.angle(wave) / (2 * np.pi)) if is_stepped else None


def _leak(comparison: Comparison, timing: Timing) -> float:
    """The slots, as a negative number, by which the trace knows an input before its sample."""
    nodes = comparison.nodes
    news = surprises(comparison.u[comparison.training][: MOST_PROBES // 8])
    reach = min(max(nodes // 8, 2), _MOST_TAPS)
    before = np.linspace(-reach - nodes, -reach, 4 * _PHASES, endpoint=False)
    offsets = np.r_[before, np.arange(-reach * _PHASES, 0) / _PHASES]
    seen = comparison.seen(timing, np.arange(len(news)) * nodes, offsets)
    strength = np.abs(seen @ news).max(axis=1) / (np.linalg.norm(seen, axis=1) + 1e-300)
    # Only what stands out counts, since the past may truly foretell the input.
    leaking = strength > max(4.5 / math.sqrt(len(news)), 3 * strength[: len(before)].max())
    return float(offsets[leaking.argmax()]) if leaking.any() else 0


def _drive_begins(comparison: Comparison, timing: Timing) -> int | None:
    """The shift to the sample in which an idle trace begins to be driven, if one can tell."""
    nodes, training = comparison.nodes, comparison.training
    lead = min(math.floor(timing.start / timing.slot / nodes + 0.25), 2 * _LEAD_SAMPLES)
    if lead < 0:
        return -lead if lead == -1 else None  # a trace cannot begin after its drive
    samples = min(training.stop, training.start + MOST_PROBES // 8)
    states = slot_means(comparison.trace, timing.later(-lead * nodes), (lead + samples) * nodes)
    states = states.reshape(-1, nodes).astype(float)
    patterns = states - states.mean(axis=1, keepdims=True)
    design = np.c_[comparison.u[:samples], np.ones(samples)]
    response = np.linalg.lstsq(design[training], patterns[lead:][training])[0]

    count = lead + comparison.periods
    expected = design[np.maximum(np.arange(count) - lead, 0)] @ response
    products, sizes = (patterns[:count] * expected).sum(axis=1), np.linalg.norm(expected, axis=1)
    likeness = products / (np.linalg.norm(patterns[:count], axis=1) * sizes + 1e-300)
    shows_mask = (likeness > 0.5) & (products > 0.1 * sizes**2)
    # The likeliest division into samples without the mask and samples with it.
    first = int(np.r_[0, np.cumsum(shows_mask - 0.5)].argmin())
    if lead - first >= _LEAD_SAMPLES:
        return None
    driven, shows_in_time = states[lead:].var(), first <= lead + 2
    first = min(first, lead + 2)
    has_no_room = first <= 2 if shows_in_time else lead <= comparison.periods
    if first == 0 or (has_no_room and states[0].var() > 0.1 * driven):
        return -lead  # the trace begins with the drive
    idle = slice(max(first - _LEAD_SAMPLES, 0), first - min(first // 2, comparison.periods))
    if np.median(np.abs(likeness[idle])) > 0.6:
        return None  # the generator repeats its drive

    # A laser that is switched on with the drive stirs before it shows the mask.
    unrest = np.square(states[:first, : nodes - nodes // 4] - np.median(states[idle])).mean(axis=1)
    usual = max(np.median(unrest[idle]), 1e-3 * driven)
    stirred = int(np.r_[unrest[::-1] > (1.5 + 16 / nodes) * usual, False].argmin())
    shift = first - stirred - lead
    is_credible = shift <= (1 if usual < 0.25 * driven else 0)
    return shift if is_credible and stirred <= 2 * comparison.periods else None
