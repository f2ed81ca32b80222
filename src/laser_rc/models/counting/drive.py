"""What a run's seeds and input make: the mask, the pump and the noise stream."""

from functools import lru_cache

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.counting.parameters import Laser

_NOISE_STREAM, _MASK_STREAM = 0, 1


def noise_seed(laser: Laser) -> np.random.SeedSequence:
    return np.random.SeedSequence(laser.seed, spawn_key=[_NOISE_STREAM])


@lru_cache(maxsize=1024)
def _uniform_mask(seed: int, nodes: int) -> Floats:
    # Raw words, because NumPy promises to keep those and not its distributions.
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=[_MASK_STREAM]))
    return ((bits.random_raw(nodes) >> np.uint64(12)) + 0.5) * 2.0**-51 - 1


def mask_values(laser: Laser) -> Floats:
    """The mask, shape (node,). A shorter mask is a prefix of a longer one."""
    if isinstance(laser.mask, tuple):
        return np.array(laser.mask)
    uniform = _uniform_mask(laser.seed if laser.mask_seed is None else laser.mask_seed, laser.nodes)
    return np.sign(uniform) if laser.mask == "binary" else uniform.copy()


def modulation(laser: Laser) -> Floats:
    """The pump's swing in each slot per unit of input, in units of P_th."""
    return laser.depth * mask_values(laser)


def initial_carriers(laser: Laser, u: Floats) -> float:
    """The steady state without photons under the first slot's pump, but no more than threshold."""
    pump = laser.p_dc + float(modulation(laser)[0] * u[0])
    return min(max(pump, 0.0), 1.0) * laser.threshold_carriers


def clipped_share(laser: Laser, u: Floats) -> float:
    """The share of slots in which the pump would be negative and is held at zero."""
    swings = modulation(laser)
    if np.abs(swings).max() * np.abs(u).max() <= laser.p_dc:
        return 0.0
    ordered = np.sort(u)
    too_low = np.searchsorted(ordered, -laser.p_dc / swings[swings > 0], side="left")
    too_high = len(u) - np.searchsorted(ordered, -laser.p_dc / swings[swings < 0], side="right")
    return float((too_low.sum() + too_high.sum()) / (len(u) * laser.nodes))
