"""A detector's loss and first-order low-pass, acting on the light of any engine.

The engine reads each slot in short bins, and the filter is solved exactly across each bin.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.drive import loss_seed
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import Shape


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


def _constants(laser: Laser, bins: int) -> tuple[float, ...]:
    width, efficiency = laser.node_spacing / bins, laser.efficiency
    radians = max(2 * math.pi * (laser.bandwidth or math.inf) * width, 1e-300)
    noisy, instant = laser.engine != "rate-equations", laser.detector == "instant"
    return (
        efficiency,
        efficiency * (1 - efficiency) * noisy,
        (1 - _lost_in(laser.cavity_decay * width)) * instant,
        _lost_in(radians),
        min(_lost_in(radians) / radians, 1.0),  # the share of an even input still held at the end
    )


def _slot_per_bin(laser: Laser, shape: Shape) -> Laser:
    """The same laser under the same pump, read once in each bin."""
    mask = np.repeat(laser.mask_values(shape.channels), shape.bins, axis=1)
    changes = {
        "nodes": laser.nodes * shape.bins,
        "node_spacing": laser.node_spacing / shape.bins,
        "mask": tuple(map(tuple, mask.tolist())),
    }
    return laser.model_copy(update=changes)


class Filtered:
    """The runs of an `engine`, each behind its own bandwidth."""

    def __init__(
        self, engine: Any, lasers: Sequence[Laser], inputs: Sequence[Floats], shape: Shape
    ) -> None:
        self._shape = shape
        binned = shape._replace(
            nodes=shape.nodes * shape.bins, steps=shape.steps // shape.bins, bins=1
        )
        self._engine = engine([_slot_per_bin(laser, shape) for laser in lasers], inputs, binned)
        self._detectors = [
            (
                _constants(a, shape.bins),
                a.detector == "instant",
                np.random.default_rng(loss_seed(a)),
            )
            for a in lasers
        ]
        self._states = [(0.0,) * 5] * len(lasers)

    def fill(self, inputs: Sequence[Floats], responses: Floats) -> Iterator[None]:
        light = np.empty((*responses.shape, self._shape.bins), np.float32)
        yield from self._engine.fill(inputs, light.reshape(len(light), -1))
        for run, detector in enumerate(self._detectors):
            self._states[run] = _filter(*detector, self._states[run], light[run], responses[run])
