"""What a run's seeds and input make: the mask, the swing and the noise stream.

An input `u` has shape (sample, channel).
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.validation import InputError

if TYPE_CHECKING:
    from laser_rc.models.slotted import Slotted

_NOISE_STREAM, _MASK_STREAM, _LOSS_STREAM = 0, 1, 2


def noise_seed(laser: Slotted) -> np.random.SeedSequence:
    return np.random.SeedSequence(laser.seed, spawn_key=[_NOISE_STREAM])


def loss_seed(laser: Slotted) -> np.random.SeedSequence:
    return np.random.SeedSequence(laser.seed, spawn_key=[_LOSS_STREAM])


@lru_cache(maxsize=1024)
def _uniform_mask(seed: int, channel: int, nodes: int) -> Floats:
    stream = [_MASK_STREAM, channel] if channel else [_MASK_STREAM]
    # Raw words, because NumPy promises to keep those and not its distributions.
    bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=stream))
    return ((bits.random_raw(nodes) >> np.uint64(12)) + 0.5) * 2.0**-51 - 1


def check_channels(laser: Slotted, channels: int) -> None:
    if (rows := len(laser.mask_rows)) and rows != channels:
        raise InputError(
            f"mask is for {rows} channel{'s' * (rows > 1)} but the input has {channels}; "
            "give one list of values for each channel"
        )


def mask_values(laser: Slotted, channels: int) -> Floats:
    check_channels(laser, channels)
    if laser.mask_rows:
        return np.array(laser.mask_rows, float)
    seed = laser.seed if laser.mask_seed is None else laser.mask_seed
    uniform = np.array([_uniform_mask(seed, channel, laser.nodes) for channel in range(channels)])
    return np.sign(uniform) if laser.mask == "binary" else uniform


def modulation(laser: Slotted, channels: int) -> Floats:
    """The swing (channel, node) per unit of input."""
    return laser.depth * mask_values(laser, channels)


def swing(laser: Slotted, u: Floats) -> Floats:
    return modulated(modulation(laser, u.shape[1]), u)


def modulated(per_input: Floats, u: Floats) -> Floats:
    """The swing (sample, node), given a `modulation`."""
    found = np.zeros((len(u), per_input.shape[1]))
    # Not a matrix product, whose rounding depends on the processor.
    for values, swings in zip(u.T, per_input, strict=True):
        found += np.outer(values, swings)
    return found


def clipped_share(laser: Slotted, bias: float, u: Floats) -> float:
    """The share of slots in which the pump would be negative and is held at zero."""
    if laser.depth * laser.mask_bound * np.abs(u).max() * u.shape[1] <= bias:
        return 0.0
    swings = modulation(laser, u.shape[1])
    if u.shape[1] > 1:
        return float(np.mean([np.mean(u @ node < -bias) for node in swings.T]))
    ordered = np.sort(u[:, 0])
    too_low = np.searchsorted(ordered, -bias / swings[swings > 0], side="left")
    too_high = len(u) - np.searchsorted(ordered, -bias / swings[swings < 0], side="right")
    return float((too_low.sum() + too_high.sum()) / (len(u) * laser.nodes))


def clipped_mean(laser: Slotted, bias: float, u: Floats) -> float:
    """The mean over all slots of max(0, bias + swing)."""
    if u.shape[1] > 1:
        nodes = modulation(laser, u.shape[1]).T
        return float(np.mean([np.maximum(bias + u @ node, 0).mean() for node in nodes]))
    swings, ordered = modulation(laser, 1)[0], np.sort(u[:, 0])
    sums = np.concatenate([[0], ordered.cumsum()])
    cut = np.searchsorted(ordered, -bias / np.where(swings, swings, np.inf))
    first, end = np.where(swings > 0, cut, 0), np.where(swings < 0, cut, len(u))
    return float(np.mean(bias * (end - first) + swings * (sums[end] - sums[first])) / len(u))
