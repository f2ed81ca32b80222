"""The laser event by event (Gillespie's method with a delay line): the reference for the others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.stepping import Shape
from laser_rc.models.drive import noise_seed

_EVENTS_PER_CALL = 5_000_000


@kernel
def _advance(
    rates: tuple[float, ...],
    every_photon: bool,
    instant: bool,
    photodiode: bool,
    pumps: Any,
    first_slot: int,
    rng: Any,
    state: tuple[Any, ...],
    returns: Any,
) -> tuple[Any, ...]:
    """Go on until the pumps end, the call's events are spent or the delay line is full.

    Each pump is replaced by its slot's light. Time is counted in slots.
    `returns` is a ring of arrival times, from `head` to `tail`.
    """
    g, k, beta, eta, delay = rates
    time, n, stimulated, spontaneous, left, slot, head, tail = state
    wrap = len(returns) - 1
    pump = pumps[slot - first_slot]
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
            pumps[slot - first_slot] = stimulated + spontaneous if instant else left
            time, slot, left = slot + 1.0, slot + 1, 0
            if slot - first_slot == len(pumps):
                break
            pump = pumps[slot - first_slot]
            continue

        level = rng.random() * total
        if level < up_to_pump:
            n += 1
        elif level < up_to_leaving:
            stimulated, left = stimulated - 1, left + 1
            if level - up_to_pump < eta * (up_to_leaving - up_to_pump):
                returns[tail & wrap], tail = time + delay, tail + 1
                left -= photodiode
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


class Events:
    """One run, event by event."""

    dtype = np.float64

    def __init__(self, laser: Laser, shape: Shape, carriers: float) -> None:
        theta = laser.node_spacing / shape.bins
        self.threshold = laser.threshold_pump * theta
        g, k = laser.carrier_decay * theta, laser.cavity_decay * theta
        rates = (g, k, laser.beta, laser.eta, laser.delay / theta)
        detector = (laser.detector == "instant", laser.detector == "photodiode")
        self._constants = (rates, laser.every_photon, *detector)
        self._rng = np.random.default_rng(noise_seed(laser))
        self._state = (0.0, round(carriers), 0, 0, 0, 0, 0, 0)
        self._returns = np.empty(1024)

    def advance(self, pumps: Floats) -> Iterator[None]:
        first = slot = self._state[-3]
        while slot < first + len(pumps):
            self._state = _advance(
                *self._constants, pumps, first, self._rng, self._state, self._returns
            )
            *_, slot, head, tail = self._state
            if tail - head == len(self._returns):
                # Every entry keeps its place in a ring twice as long.
                self._returns = np.tile(self._returns, 2)
            yield
