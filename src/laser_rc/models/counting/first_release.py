"""Which runs release 0.1.0 may have got wrong, so that stores can make them again.

Its `fast` could lose a photon that was not there while the carriers were at zero, and was outside
the accuracy contract with about one carrier or less. Both need a time with few carriers.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from laser_rc.arrays import Extent, Floats

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser

_FEWEST_FOR_LEAPS = 20  # at threshold; with fewer, that release took exact events
_SAFE_CARRIERS = 16  # chance takes so many to zero, and spoils a run, once in 20,000 runs
_LEVELS = np.linspace(0, 1, 9)


def may_be_spoiled(laser: Laser, u: Floats, has_sound_counts: bool) -> bool:
    """`u` has shape (sample, channel). `has_sound_counts` rules out a lost photon."""
    existed = u.shape[1] == 1 and laser.detector != "photodiode" and laser.bandwidth is None
    leapt = laser.engine == "fast" and laser.threshold_carriers >= _FEWEST_FOR_LEAPS
    if not (existed and leapt):
        return False
    if has_sound_counts:
        return 0 < laser.usual_pump(Extent.of(u)) * laser.threshold_carriers < 1
    return _fewest_carriers(laser, u) < _SAFE_CARRIERS


def _fewest_carriers(laser: Laser, u: Floats) -> float:
    """The least that the mean carriers reach, whatever the order of the samples."""
    low, high = float(u.min()), float(u.max())
    levels = np.append(low + (high - low) * _LEVELS, min(max(0.0, low), high))
    pumps = laser.waveform(levels)
    pumps = np.clip(pumps, 1e-30, 1 - laser.eta)  # a higher pump makes photons, not carriers
    # What each slot's pump leaves at the end of each later slot, summed in logarithms.
    decay = laser.carrier_decay * laser.node_spacing
    elapsed = decay * np.arange(1, laser.nodes + 1)
    summed = np.logaddexp.accumulate(np.log(pumps) + elapsed, axis=1)
    pumped = np.exp(summed - elapsed) * -math.expm1(-decay)
    inherited = pumped[:, -1].min() / -math.expm1(-elapsed[-1])
    return float((pumped + inherited * np.exp(-elapsed)).min()) * laser.threshold_carriers
