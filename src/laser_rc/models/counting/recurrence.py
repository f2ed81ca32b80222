"""The published recurrence: a Poisson count of each process in each short, fixed step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import Shape, delay_in_steps
from laser_rc.models.drive import noise_seed

_STEPS_PER_CALL = 1_000_000


@kernel
def _advance(
    rates: tuple[float, ...],
    every_photon: bool,
    instant: bool,
    photodiode: bool,
    rng: Any,
    state: tuple[Any, ...],
    line: Any,
    steps: int,
    pumps: Any,
) -> tuple[Any, ...]:
    """Each pump is replaced by its slot's light. Rates are per step.

    No count may take more than there is.
    """
    g, k, beta, eta = rates
    n, stimulated, spontaneous, oldest = state
    for slot, pump in enumerate(pumps):
        left = 0
        for _ in range(steps):
            gain = beta * g * n
            emitted = min(n, rng.poisson(gain * stimulated))
            on_axis = min(n - emitted, rng.poisson(gain))
            off_axis = min(n - emitted - on_axis, rng.poisson((1 - beta) * g * n))
            leaving = min(stimulated, rng.poisson(k * stimulated))
            escaping = min(spontaneous, rng.poisson(k * spontaneous))
            seeding = rng.poisson(gain * spontaneous) if stimulated == 0 else 0
            seed = min(1, spontaneous - escaping, seeding)

            n += rng.poisson(pump) - emitted - on_axis - off_axis
            stimulated += emitted - leaving + seed + line[oldest]
            spontaneous -= escaping + seed
            if every_photon:
                stimulated += on_axis
            else:
                spontaneous += on_axis
            line[oldest] = rng.binomial(leaving, eta)
            left += leaving + escaping - photodiode * line[oldest]
            oldest = (oldest + 1) % len(line)
        pumps[slot] = stimulated + spontaneous if instant else left
    return n, stimulated, spontaneous, oldest


class Recurrence:
    """One run, step by step."""

    dtype = np.float64

    def __init__(self, laser: Laser, shape: Shape, carriers: float) -> None:
        self._steps = shape.steps // shape.bins
        step = laser.node_spacing / shape.steps
        self.threshold = laser.threshold_pump * step
        rates = (laser.carrier_decay * step, laser.cavity_decay * step, laser.beta, laser.eta)
        detector = (laser.detector == "instant", laser.detector == "photodiode")
        self._constants = (rates, laser.every_photon, *detector)
        self._rng = np.random.default_rng(noise_seed(laser))
        self._state = (round(carriers), 0, 0, 0)
        self._line = np.zeros(round(delay_in_steps(laser, shape.steps)), np.int64)

    def advance(self, pumps: Floats) -> Iterator[None]:
        block = max(1, _STEPS_PER_CALL // self._steps)
        for first in range(0, len(pumps), block):
            slots = pumps[first : first + block]
            self._state = _advance(
                *self._constants, self._rng, self._state, self._line, self._steps, slots
            )
            yield
