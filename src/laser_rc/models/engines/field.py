"""A run's complex field, read many times in a slot. Two lanes each read one quadrature of it."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.equations.heun import heun
from laser_rc.equations.numbers import operand
from laser_rc.equations.system import Equations, parameter
from laser_rc.models.engines.lane_kernel import LaneProgram
from laser_rc.models.engines.on_lanes import check_state, lane_run
from laser_rc.models.engines.pilot import find_steppings
from laser_rc.models.simulated import PIECE_SLOTS, Simulated, Stepping

_MOST_READINGS = 256
_IN_PHASE = "laser.in_phase"


@cache
def _program(system: Equations, **options: bool) -> LaneProgram:
    program, in_phase = heun(system, "instant", whole=False, **options), parameter(_IN_PHASE)
    program.reading = operand(in_phase * system.light.real + (1 - in_phase) * system.light.imag)
    return LaneProgram(program)


def record_field(
    laser: Simulated,
    u: Floats,
    extent: Extent,
    warmup: int,
    fewest_readings: int,
    take: Callable[[Any], None],
) -> Iterator[None]:
    """Hand `take` the field after `warmup` samples, in pieces of shape (slot, reading)."""
    (usual,) = yield from find_steppings([laser], [extent])
    readings = min(max(usual.steps, fewest_readings), _MOST_READINGS)
    steps, first = readings * math.ceil(usual.steps / readings), laser.swing(u[:1]).item(0)
    program = _program(laser.system, noisy=laser.method == "langevin", compensated=laser.may_creep)
    stepping = Stepping(steps, steps)
    runs = [lane_run(program, laser, stepping, first, **{_IN_PHASE: part}) for part in (1, 0)]
    pool, swings = program.pool(runs), laser.swing(u).astype(np.float32).ravel()
    length = max(1, PIECE_SLOTS // steps)
    for start in range(0, len(swings), length):
        real = np.repeat(swings[start : start + length], steps)
        imaginary = real.copy()
        yield from pool.advance([iter([real]), iter([imaginary])])
        # Means and not samples, so that light beyond the readings' reach is not folded in.
        field = (real + 1j * imaginary).reshape(-1, readings, steps // readings).mean(axis=2)
        take(field[max(0, warmup * laser.nodes - start) :])
    check_state(program, laser, runs[0], stepping.steps)
