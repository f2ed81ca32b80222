"""The laser event by event (Gillespie's method with a delay line): the reference for the others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.drive import initial_carriers, modulation, noise_seed
from laser_rc.models.counting.parameters import Laser

_EVENTS_PER_CALL = 5_000_000


@kernel
def _advance(
    rates: tuple[float, ...],
    every_photon: bool,
    integrate: bool,
    swings: Any,
    u: Any,
    rng: Any,
    state: tuple[Any, ...],
    returns: Any,
    response: Any,
) -> tuple[Any, ...]:
    """Go on until the run ends, the call's events are spent or the delay line is full.

    Time is counted in slots. `returns` is a ring of arrival times, from `head` to `tail`.
    """
    bias, g, k, beta, eta, delay = rates
    time, n, stimulated, spontaneous, left, slot, head, tail = state
    wrap = len(returns) - 1
    pump = max(0.0, bias + swings[slot % len(swings)] * u[slot // len(swings)])
    for _ in range(_EVENTS_PER_CALL):
        on_axis = beta * g * n
        # The rates, stacked in the order of the branches below.
        up_to_pump = pump
        up_to_leaving = up_to_pump + k * stimulated
        up_to_stimulated = up_to_leaving + on_axis * stimulated
        up_to_off_axis = up_to_stimulated + (g * n - on_axis)
        up_to_on_axis = up_to_off_axis + on_axis
        up_to_escape = up_to_on_axis + k * spontaneous
        total = up_to_escape + (on_axis * spontaneous if stimulated == 0 else 0.0)

        time += rng.standard_exponential() / total
        arrival = returns[head & wrap] if head < tail else np.inf
        # Waiting times have no memory, so one that passes a fixed instant is simply dropped.
        if not time < min(arrival, slot + 1.0):
            if arrival < slot + 1.0:
                time, stimulated, head = arrival, stimulated + 1, head + 1
                continue
            response[slot] = left if integrate else stimulated + spontaneous
            time, slot, left = slot + 1.0, slot + 1, 0
            if slot == len(response):
                break
            pump = max(0.0, bias + swings[slot % len(swings)] * u[slot // len(swings)])
            continue

        level = rng.random() * total
        if level < up_to_pump:
            n += 1
        elif level < up_to_leaving:
            stimulated, left = stimulated - 1, left + 1
            if level - up_to_pump < eta * (up_to_leaving - up_to_pump):
                returns[tail & wrap], tail = time + delay, tail + 1
                if tail - head == len(returns):
                    break
        elif level < up_to_stimulated:
            n, stimulated = n - 1, stimulated + 1
        elif level < up_to_off_axis:
            n -= 1
        elif level < up_to_on_axis:
            n -= 1
            stimulated, spontaneous = stimulated + every_photon, spontaneous + (not every_photon)
        elif level < up_to_escape:
            spontaneous, left = spontaneous - 1, left + 1
        else:
            spontaneous, stimulated = spontaneous - 1, stimulated + 1
    return time, n, stimulated, spontaneous, left, slot, head, tail


def run_events(laser: Laser, u: Floats, response: Floats) -> Iterator[None]:
    """Fill `response` (slot,), yielding between bounded blocks of work."""
    theta = laser.node_spacing
    pump = laser.threshold_pump * theta
    g, k = laser.carrier_decay * theta, laser.cavity_decay * theta
    rates = (laser.p_dc * pump, g, k, laser.beta, laser.eta, laser.delay / theta)
    options = (laser.seeding == "every-photon", laser.detector == "integrate")
    swings, rng = modulation(laser) * pump, np.random.default_rng(noise_seed(laser))
    state = (0.0, round(initial_carriers(laser, u)), 0, 0, 0, 0, 0, 0)
    returns = np.empty(1024)
    while True:
        state = _advance(rates, *options, swings, u, rng, state, returns, response)
        *_, slot, head, tail = state
        if slot == len(response):
            return
        if tail - head == len(returns):
            returns = np.tile(returns, 2)  # every entry keeps its place in a ring twice as long
        yield
