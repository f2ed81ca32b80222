"""Read a trace between its samples, and average it over slots.

Positions count the trace's samples from 0. Between two samples, a trace is a straight line.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats

FIRST_EDGE = -0.5
"""Where a trace begins, since each of its samples stands for the time around it."""
_BLOCK_SAMPLES = 1 << 20


class Timing(NamedTuple):
    """Where the drive's slots lie in a trace."""

    start: float
    """The position at which the first slot begins."""
    slot: float
    """The length of a slot, in samples of the trace."""

    def position(self, slots: Any) -> Any:
        return self.start + slots * self.slot

    def later(self, slots: float) -> "Timing":
        return self._replace(start=self.position(slots))


def values_at(trace: Floats, positions: Floats) -> Floats:
    """Beyond its ends, a trace keeps its first or last value."""
    inside = np.clip(positions, 0, len(trace) - 1)
    before = np.minimum(inside.astype(np.int64), len(trace) - 2)
    first = trace[before]
    return first + (inside - before) * (trace[before + 1] - first)


def slot_means(trace: Floats, timing: Timing, slots: int, margin: float = 0) -> Floats:
    """The mean of each slot without `margin` samples at either end, or else its middle value."""
    half = timing.slot / 2 - margin
    means = np.empty(slots, np.float32)
    block = max(1, int(_BLOCK_SAMPLES / timing.slot))
    for first in range(0, slots, block):
        middles = timing.position(np.arange(first, min(first + block, slots)) + 0.5)
        means[first : first + block] = (
            _window_means(trace, middles, half) if half > 0.01 else values_at(trace, middles)
        )
    return means


def centred_slots(trace: Floats, slot: float, first: int, count: int) -> Floats:
    """Slots from number `first` on, less their mean. Those outside the trace are 0."""
    low, high = max(first, 0), min(first + count, int(len(trace) / slot))
    values = np.zeros(count)
    if low < high:
        inside = slot_means(trace, Timing(FIRST_EDGE, slot).later(low), high - low)
        values[low - first : high - first] = inside - inside.mean(dtype=float)
    return values


def fft_size(count: int) -> int:
    return 1 << math.ceil(math.log2(count))


def _window_means(trace: Floats, middles: Floats, half: float) -> Floats:
    middles = np.clip(middles, half, len(trace) - 1 - half)
    first = max(int(middles[0] - half), 0)
    part = trace[first : int(middles[-1] + half) + 2]
    sums = np.cumsum(part - part[0])

    def integral(positions: Floats) -> Floats:
        before = positions.astype(np.int64)
        start, end = part[before] - part[0], values_at(part, positions) - part[0]
        return sums[before] - start / 2 + (positions - before) * (start + end) / 2

    middles = middles - first
    return part[0] + (integral(middles + half) - integral(middles - half)) / (2 * half)
