"""A detector's loss and first-order low-pass, acting on the light of any engine.

The engine reads each slot in short bins, and the filter is solved exactly across each bin.
"""

import math
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.drive import loss_seed
from laser_rc.models.simulated import Simulated


@kernel
def _filter(
    constants: tuple[float, ...],
    instant: bool,
    rng: Any,
    state: tuple[float, ...],
    light: Any,
    response: Any,
) -> tuple[float, ...]:
    """Turn `light` (slot, bin) into `response` (slot,)."""
    efficiency, loss_variance, staying, leak, late = constants
    held, last_light, last_seen, loss_noise, owed = state
    for slot in range(len(response)):
        passed = 0.0
        for value in light[slot]:
            if loss_variance:
                # A photon is seen or lost for as long as it stays, so only new ones add noise.
                # Variance cannot be taken back, so a fall is set against the next rise.
                owed += value - staying * staying * last_light
                fresh = max(owed, 0.0)
                owed -= fresh
                spread = math.sqrt(12 * loss_variance * fresh)
                loss_noise = staying * loss_noise + spread * (rng.random() - 0.5)
            seen = efficiency * value + loss_noise
            if instant:  # the light moves in a straight line across the bin
                held += leak * (last_seen - held) + (1 - late) * (seen - last_seen)
            else:  # the bin's photons arrive evenly, and `held` of them have yet to pass
                passing = leak * held + (1 - late) * seen
                held, passed = held + seen - passing, passed + passing
            last_light, last_seen = value, seen
        response[slot] = held if instant else passed
    return held, last_light, last_seen, loss_noise, owed


def _lost_in(lifetimes: float) -> float:
    """1 - exp(-lifetimes), to few enough digits that every library agrees on them."""
    return float(f"{-math.expm1(-lifetimes):.9g}")


def _constants(laser: Simulated, bins: int) -> tuple[float, ...]:
    width, efficiency = laser.node_spacing / bins, laser.efficiency
    radians = max(2 * math.pi * (laser.bandwidth or math.inf) * width, 1e-300)
    noisy, instant = laser.has_shot_noise, laser.detector == "instant"
    return (
        efficiency,
        efficiency * (1 - efficiency) * noisy,
        (1 - _lost_in(getattr(laser, "cavity_decay", math.inf) * width)) * instant,
        _lost_in(radians),
        min(_lost_in(radians) / radians, 1.0),  # the share of an even input still held at the end
    )


class LowPass:
    def __init__(self, laser: Simulated, bins: int) -> None:
        rng = np.random.default_rng(loss_seed(laser))
        self._settings = _constants(laser, bins), laser.detector == "instant", rng
        self._bins, self._state = bins, (0.0,) * 5

    def __call__(self, light: Floats) -> Floats:
        """From (sample, node × bin) to (sample, node)."""
        by_slot = light.reshape(-1, self._bins)
        response = np.empty(len(by_slot), np.float32)
        self._state = _filter(*self._settings, self._state, by_slot, response)
        return response.reshape(len(light), -1)
