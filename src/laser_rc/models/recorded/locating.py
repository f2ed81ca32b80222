"""Find where in a whole trace the drive lies, to within the length of the response."""

from typing import NamedTuple

import numpy as np

from laser_rc.models.recorded.clock import STEADY_SLOTS, rough_clock_error, without_drift
from laser_rc.models.recorded.comparison import Comparison
from laser_rc.models.recorded.inputs import unexplained
from laser_rc.models.recorded.resampling import (
    FIRST_EDGE,
    Timing,
    centred_slots,
    fft_size,
    slot_means,
)

_AS_GOOD = 0.95
_MOST_WHITENING = 0.9


class _Peak(NamedTuple):
    height: float
    timing: Timing


def locate(comparison: Comparison, slot: float) -> Timing:
    """The timing at which the trace is most like the drive, whatever its gain, sign and offset.

    `slot` is the nominal length of one. The timing may reach beyond the trace's ends.
    """
    drive, lengths = comparison.drive, [slot]
    error = rough_clock_error(comparison.trace, slot, drive[np.square(drive).sum(axis=1).argmax()])
    if abs(error) * min(drive.size, STEADY_SLOTS) > 0.25:
        lengths.append(slot * (1 + error))
    # Taking off what the last sample foretells leaves what tells one place from another. But a
    # device that spikes may follow the input's jumps less well than its levels.
    head = drive.ravel()[:STEADY_SLOTS].astype(float)
    carried = min(
        head[comparison.nodes :] @ head[: -comparison.nodes] / (head @ head), _MOST_WHITENING
    )
    timings = [
        max(_best_peak(comparison, length, share) for length in lengths).timing
        for share in ([carried, 0] if carried > 0.3 else [0])
    ]
    best = min(timings, key=lambda timing: _unexplained_share(comparison, timing))
    return without_drift(comparison, best, slot)


def _unexplained_share(comparison: Comparison, timing: Timing) -> float:
    """Of the states, by the inputs around them."""
    nodes, u = comparison.nodes, comparison.u[comparison.training]
    u = u[: max(STEADY_SLOTS // nodes, 1000)]
    states = slot_means(comparison.trace, timing.later(comparison.first_slot), len(u) * nodes)
    states = states.reshape(-1, nodes).astype(float)
    near = np.hstack([np.roll(u, lag, axis=0) for lag in range(-2, 5)])
    return float(
        (unexplained(states, np.c_[near, near**2]).var() + 1e-300)
        / (states.var(axis=0).mean() + 1e-300)
    )


def _best_peak(comparison: Comparison, slot: float, carried: float) -> _Peak:
    """A generator may repeat its drive, so a whole copy wins over an equal one that is cut."""
    trace, nodes, total = comparison.trace, comparison.nodes, comparison.slots
    drive = comparison.drive.ravel()[: STEADY_SLOTS + nodes].astype(float)
    pattern = drive[nodes:] - carried * drive[:-nodes]

    slots, length = int(len(trace) / slot), len(pattern)
    size = fft_size(min(slots + 2 * length, 4 * STEADY_SLOTS))
    matched = np.fft.rfft(pattern / np.linalg.norm(pattern), size).conj()
    best = whole = (-1.0, 0)
    for first in range(-length, slots, size - length):
        values = centred_slots(trace, slot, first, size + nodes)
        values = values[nodes:] - carried * values[:-nodes]
        products = np.fft.irfft(np.fft.rfft(values) * matched)[: size - length]
        sums, squares = (np.cumsum(np.r_[0, each[:-1]]) for each in (values, values**2))
        energy = squares[length:] - squares[:-length]
        energy -= (sums[length:] - sums[:-length]) ** 2 / length
        heights = np.abs(products) / np.sqrt(np.maximum(energy, 1e-6 * squares[-1]) + 1e-300)
        starts = np.arange(len(heights)) + first - comparison.first_slot
        best = max(best, (heights.max(), starts[heights.argmax()]))
        heights[(starts < -1) | (starts + total > slots + 1)] = -1
        whole = max(whole, (heights.max(), starts[heights.argmax()]))
    is_a_repeat = whole[0] > _AS_GOOD * best[0] and abs(whole[1] - best[1]) > 0.9 * total
    height, start = whole if is_a_repeat else best
    return _Peak(height, Timing(FIRST_EDGE, slot).later(int(start)))
