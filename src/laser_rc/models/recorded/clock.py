"""How far the oscilloscope's clock is from the generator's.

Ten parts in a million move the last of 100,000 slots by a whole slot.
"""

import math
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.recorded.comparison import Comparison
from laser_rc.models.recorded.resampling import Timing, centred_slots, fft_size

MOST_CLOCK_ERROR = 1e-3
STEADY_SLOTS = 1 << 19
"""Over so many slots, `rough_clock_error` leaves a drift of less than one."""
_MOST_HARMONICS = 64
_PIECES = 12
_NEGLIGIBLE_SLOTS = 0.02


def rough_clock_error(trace: Floats, slot: float, mask: Floats) -> float:
    """From the rhythm of the mask, which repeats in every sample wherever the drive begins."""
    slots, nodes = int(len(trace) / slot), len(mask)
    count = min(slots, 2 * STEADY_SLOTS)
    size = fft_size(2 * count)
    matched = np.fft.rfft(mask / np.abs(mask).max(), size).conj()
    power = np.zeros(size // 2 + 1)
    for first in range(0, slots, count):
        spectrum = np.fft.rfft(centred_slots(trace, slot, first, count), size) * matched
        strength = np.abs(np.fft.irfft(spectrum)[:count])
        power += np.abs(np.fft.rfft(strength - strength.mean(), size)) ** 2
    harmonics = np.arange(1, min((nodes + 1) // 2, _MOST_HARMONICS + 1)) / nodes
    errors = np.linspace(-1, 1, 2 * math.ceil(MOST_CLOCK_ERROR * size) + 1) * MOST_CLOCK_ERROR
    lines = np.interp(size * harmonics / (1 + errors[:, None]), np.arange(len(power)), power)
    evidence = np.log1p(lines / (np.median(lines, axis=0) + 1e-300)).sum(axis=1)
    return float(errors[evidence.argmax()]) if len(harmonics) else 0


def without_drift(comparison: Comparison, timing: Timing, nominal: float) -> Timing:
    """Follow the response over ever more training samples. A drift that may be chance is none."""
    span = STEADY_SLOTS // 4
    while span == STEADY_SLOTS // 4 or span < comparison.drive.size:
        span *= 4
        probes = comparison.probes(span)
        middle = comparison.first_slot + float(probes.mean())
        for _ in range(3):
            drift, doubt = _drift(comparison, timing, probes)
            timing = Timing(timing.position(middle), timing.slot * (1 + drift)).later(-middle)
    if abs(timing.slot / nominal - 1) < max(5 * doubt, _NEGLIGIBLE_SLOTS / comparison.slots):
        timing = Timing(timing.position(middle), nominal).later(-middle)
    # On a grid, so that how the drive was first found leaves no mark.
    return Timing(0, timing.slot).later(round(2 * timing.start / timing.slot) / 2)


def _drift(comparison: Comparison, timing: Timing, probes: Any) -> tuple[float, float]:
    """By how many slots the response slips in each slot, and the standard error of that."""
    if len(probes) < 4 * _PIECES:
        return 0, math.inf
    offsets = np.arange(-1.5, 2.6, 0.25)
    products = comparison.seen(timing, probes, offsets) * comparison.lagged(probes, [0])
    curves = np.array([piece.sum(axis=1) for piece in np.array_split(products, _PIECES, axis=1)])
    shape = curves.mean(axis=0) / (np.abs(curves).max() or 1)
    basis = np.c_[shape, -np.gradient(shape, offsets), np.ones_like(shape)]
    gains, slips, _ = np.linalg.lstsq(basis, curves.T)[0]
    times = np.array([piece.mean() for piece in np.array_split(probes, _PIECES)])
    design = gains[:, None] * np.c_[times - times.mean(), np.ones(_PIECES)]
    (drift, _), residue, rank, _ = np.linalg.lstsq(design, slips)
    if rank < 2:
        return 0, math.inf
    doubt = math.sqrt(residue[0] / (_PIECES - 2)) / float(np.linalg.norm(design[:, 0]))
    return float(np.clip(drift, -1 / np.ptp(times), 1 / np.ptp(times))), doubt
