"""What a run's seeds and input make: the mask, the pump and the noise stream.

An input `u` has shape (sample, channel).
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.validation import InputError

if TYPE_CHECKING:
    from laser_rc.models.counting.laser import Laser

_NOISE_STREAM, _MASK_STREAM, _LOSS_STREAM = 0, 1, 2


def noise_seed(laser: Laser) -> np.random.SeedSequence:
    return np.random.SeedSequence(laser.seed, spawn_key=[_NOISE_STREAM])


def loss_seed(laser: Laser) -> np.random.SeedSequence:
    return np.random.SeedSequence(laser.seed, spawn_key=[_LOSS_STREAM])


@lru_cache(maxsize=1024)
def _uniform_mask(seed: int, channel: int, nodes: int) -> Floats:
    stream = [_MASK_STREAM, channel] if channel else [_MASK_STREAM]
    # Raw words, because NumPy promises to keep those and not its distributions.
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=stream))
    return ((bits.random_raw(nodes) >> np.uint64(12)) + 0.5) * 2.0**-51 - 1


def check_channels(laser: Laser, channels: int) -> None:
    if (rows := len(laser.mask_rows)) and rows != channels:
        raise InputError(
            f"mask is for {rows} channel{'s' * (rows > 1)} but the input has {channels}; "
            "give one list of values for each channel"
        )


def mask_values(laser: Laser, channels: int) -> Floats:
    check_channels(laser, channels)
    if laser.mask_rows:
        return np.array(laser.mask_rows, float)
    seed = laser.seed if laser.mask_seed is None else laser.mask_seed
    uniform = np.array([_uniform_mask(seed, channel, laser.nodes) for channel in range(channels)])
    return np.sign(uniform) if laser.mask == "binary" else uniform


def modulation(laser: Laser, channels: int) -> Floats:
    """The pump's swing (channel, node) per unit of input, in units of P_th."""
    return laser.depth * mask_values(laser, channels)


def unclipped_pump(laser: Laser, u: Floats, threshold: float = 1.0) -> Floats:
    """The pump in each slot, in units in which P_th is `threshold`."""
    pump = np.full((len(u), laser.nodes), laser.p_dc * threshold)
    # Not a matrix product, whose rounding depends on the processor.
    for values, swings in zip(u.T, modulation(laser, u.shape[1]) * threshold, strict=True):
        pump += np.outer(values, swings)
    return pump.ravel()


def initial_carriers(laser: Laser, u: Floats) -> float:
    """The steady state without photons under the first slot's pump, but no more than threshold."""
    return min(max(float(unclipped_pump(laser, u[:1])[0]), 0.0), 1.0) * laser.threshold_carriers


def clipped_share(laser: Laser, u: Floats) -> float:
    """The share of slots in which the pump would be negative and is held at zero."""
    swings = modulation(laser, u.shape[1])
    if np.abs(swings).max(axis=1) @ np.abs(u).max(axis=0) <= laser.p_dc:
        return 0.0
    if u.shape[1] > 1:
        return float(np.mean([np.mean(u @ node < -laser.p_dc) for node in swings.T]))
    ordered = np.sort(u[:, 0])
    too_low = np.searchsorted(ordered, -laser.p_dc / swings[swings > 0], side="left")
    too_high = len(u) - np.searchsorted(ordered, -laser.p_dc / swings[swings < 0], side="right")
    return float((too_low.sum() + too_high.sum()) / (len(u) * laser.nodes))
