"""Any model's equations on lanes: event by event, or by Heun's method."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.equations.heun import heun
from laser_rc.equations.jumps import jumps
from laser_rc.equations.system import Equations
from laser_rc.kernels.lane_loop import LaneLoop
from laser_rc.kernels.pool import LaneRun
from laser_rc.models.drive import noise_seed
from laser_rc.models.engines.batch import Engine, Feed
from laser_rc.models.engines.lane_kernel import LaneProgram
from laser_rc.models.simulated import Simulated, Stepping
from laser_rc.validation import InputError

LARGEST_COUNT = 2**24
"""Single precision holds every whole number up to this."""


@cache
def _heun_program(system: Equations, detector: str, **options: bool) -> LaneProgram:
    return LaneProgram(heun(system, detector, **options))


@cache
def _jumps_program(system: Equations, detector: str, resolves: bool) -> LaneProgram:
    return LaneProgram(jumps(system, detector, resolves=resolves))


def program_of(laser: Simulated) -> LaneProgram:
    """For an engine that takes runs one by one, that of its pilot."""
    system, method = laser.system, laser.method
    if method not in ("langevin", "rate-equations"):
        resolves = bool(laser.bandwidth) or method == "recurrence"
        return _jumps_program(system, laser.detector, resolves)
    whole = laser.counts_photons and not laser.draws_photons
    options = {"noisy": method == "langevin", "compensated": laser.may_creep}
    return _heun_program(system, laser.detector, whole=whole, **options)


def lane_run(
    program: LaneProgram, laser: Simulated, stepping: Stepping, first_drive: float, **extra: float
) -> LaneRun:
    per_bin = stepping.steps // stepping.bins
    column, lines = program.column(laser.values(stepping.steps, first_drive) | extra, per_bin)
    in_flight = [np.full(int(steps), history, np.float32) for steps, history in lines]
    return LaneRun(column, noise_seed(laser).generate_state(4), per_bin, in_flight)


def check_state(program: LaneProgram, laser: Simulated, run: LaneRun, steps: int) -> None:
    """Refuses a state that would give wrong responses."""
    state = run.column[program.carried]
    if not np.isfinite(state).all():
        raise InputError(
            f"{laser.describe()}: the state is no longer finite at steps of "
            f"{laser.node_spacing / steps:.3g} s; give a shorter time_step, or check the equations"
        )
    if program.program.goes_on and state.max() >= LARGEST_COUNT:
        raise InputError(
            f"{laser.describe()}: a count is past the limit of {LARGEST_COUNT:,} for events; "
            "use engine: langevin"
        )


def lane_engine(
    lasers: Sequence[Simulated], steppings: Sequence[Stepping], first_drives: Sequence[float]
) -> Engine:
    program = program_of(lasers[0])
    runs = list(map(partial(lane_run, program), lasers, steppings, first_drives))
    pool = program.pool(runs, lasers[0].draws_photons)

    def advance(
        pieces: Sequence[Iterator[Floats]], closed: LaneLoop | None = None
    ) -> Iterator[None]:
        yield from pool.advance(pieces, closed)
        for laser, run, stepping in zip(lasers, runs, steppings, strict=True):
            check_state(program, laser, run, stepping.steps)

    return Engine(
        [Feed(stepping.bins, np.float32) for stepping in steppings], advance, in_lanes=True
    )
