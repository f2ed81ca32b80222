"""The published recurrence: a Poisson count of each process in each short, fixed step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.drive import initial_carriers, modulation, noise_seed
from laser_rc.models.counting.parameters import Laser
from laser_rc.models.counting.stepping import delay_in_steps

_STEPS_PER_CALL = 1_000_000


@kernel
def _advance(
    rates: tuple[float, ...],
    every_photon: bool,
    integrate: bool,
    swings: Any,
    u: Any,
    rng: Any,
    state: tuple[int, int, int],
    line: Any,
    steps: int,
    slots: tuple[int, int],
    response: Any,
) -> tuple[int, int, int]:
    """Rates are per step. No count may take more than there is."""
    bias, g, k, beta, eta = rates
    n, stimulated, spontaneous = state
    for slot in range(*slots):
        pump = max(0.0, bias + swings[slot % len(swings)] * u[slot // len(swings)])
        left = 0
        for step in range(slot * steps, (slot + 1) * steps):
            gain = beta * g * n
            emitted = min(n, rng.poisson(gain * stimulated))
            on_axis = min(n - emitted, rng.poisson(gain))
            off_axis = min(n - emitted - on_axis, rng.poisson((1 - beta) * g * n))
            leaving = min(stimulated, rng.poisson(k * stimulated))
            escaping = min(spontaneous, rng.poisson(k * spontaneous))
            seeding = rng.poisson(gain * spontaneous) if stimulated == 0 else 0
            seed = min(1, spontaneous - escaping, seeding)

            n += rng.poisson(pump) - emitted - on_axis - off_axis
            stimulated += emitted - leaving + seed + line[step % len(line)]
            spontaneous -= escaping + seed
            if every_photon:
                stimulated += on_axis
            else:
                spontaneous += on_axis
            line[step % len(line)] = rng.binomial(leaving, eta)
            left += leaving + escaping
        response[slot] = left if integrate else stimulated + spontaneous
    return n, stimulated, spontaneous


def run_recurrence(laser: Laser, u: Floats, steps: int, response: Floats) -> Iterator[None]:
    """Fill `response` (slot,), yielding between bounded blocks of work."""
    step = laser.node_spacing / steps
    pump = laser.threshold_pump * step
    g, k = laser.carrier_decay * step, laser.cavity_decay * step
    rates = (laser.p_dc * pump, g, k, laser.beta, laser.eta)
    options = (laser.seeding == "every-photon", laser.detector == "integrate")
    swings, rng = modulation(laser) * pump, np.random.default_rng(noise_seed(laser))
    state = (round(initial_carriers(laser, u)), 0, 0)
    line = np.zeros(round(delay_in_steps(laser, steps)), np.int64)
    block = max(1, _STEPS_PER_CALL // steps)
    for first in range(0, len(response), block):
        slots = (first, min(first + block, len(response)))
        state = _advance(rates, *options, swings, u, rng, state, line, steps, slots, response)
        yield
