"""Find a run's step by trying it: short runs under a harsh input, which measure their own error.

A pilot depends on the parameters and the input's peak, and not on seeds. So a run's step, and its
bits, are the same in any batch.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.kernels.pool import LaneRun
from laser_rc.models.engines.lane_kernel import LaneProgram, Row
from laser_rc.models.engines.on_lanes import check_state, lane_run, program_of
from laser_rc.models.simulated import MAX_STEPS_PER_SLOT, PIECE_SLOTS, Simulated, Stepping
from laser_rc.validation import InputError

_FIRST_STEPS, _STEPS, _DELAYS, _FEWEST_SAMPLES = 1024, 16384, 8, 4
_MOST_STEPS = 2**22
_LARGEST_JUMP, _SLACK = 6, 1.15
_MOST_FAILURES = 6


@dataclass
class Pilot:
    laser: Simulated
    extent: Extent
    steps: int
    """In a slot."""
    means: Mapping[object, float] = field(default_factory=dict)
    """Of the probes, in the last run."""
    scales: dict[str, float] = field(default_factory=dict)
    _is_near: bool = False
    """Until it is, runs are short, since one with far too long a step tells no more by going on."""
    _long_runs: int = 0
    _failures: int = 0
    _too_few: int = 0

    @classmethod
    def of(cls, laser: Simulated, extent: Extent) -> Self:
        unseeded = laser.model_copy(update={"seed": 0, "mask_seed": 0})
        return cls(unseeded, extent, laser.guess_steps(extent))

    def slots(self) -> int:
        """Enough for turning on, for feedback to act, and for the input to take its extremes."""
        laser = self.laser
        if not self._is_near:
            return math.ceil(_FIRST_STEPS / self.steps)
        delays = _DELAYS * max(laser.delays, default=0) / laser.node_spacing
        slots = max(_FEWEST_SAMPLES * laser.nodes, delays)
        most = _MOST_STEPS / (1 + self.means.get("events", 0))
        return math.ceil(max(_STEPS, min(slots * self.steps, most)) / self.steps)

    def is_settled_by(self, program: LaneProgram, run: LaneRun, slots: int) -> bool:
        """Take in the outcome of a run, and choose the next step."""
        sums = run.column[program.probes].astype(float)
        self.means = dict(zip(program.program.probes, sums / (slots * self.steps), strict=True))
        self.laser.check_probes(self.means)
        if np.isfinite(run.column[program.carried]).all():
            check_state(program, self.laser, run, self.steps)
            if self._rescales(program):
                return False
        if np.isfinite(run.column).all():
            refinement = program.program.refinement(self.means) * self.laser.caution
        else:
            refinement = self._fail()
        self._long_runs += self._is_near
        self._is_near |= refinement < _LARGEST_JUMP
        if self._long_runs and refinement > _SLACK:
            self._too_few = self.steps
        wanted = math.ceil(self.steps * min(refinement, _LARGEST_JUMP))
        wanted = max(wanted, self._too_few + 1, self.laser.fewest_steps)
        # Fewer steps are tried only twice, so that this ends.
        is_no_waste = self._long_runs > 2 or wanted * _SLACK**2 >= self.steps
        if self._long_runs and refinement <= _SLACK and is_no_waste:
            self.steps = max(wanted, self.steps)
            return True
        self.laser.check_steps(Stepping(wanted, 1))
        self.steps = wanted
        return False

    def _rescales(self, program: LaneProgram) -> bool:
        """Whether some probe was out of range, so that the run must be repeated."""
        before = dict(self.scales)
        for name in program.program.scales:
            reach = self.means["reach", name]
            if 1e-37 < reach < 1e37 and not 1e-9 < reach * before.get(name, 1) < 1e9:
                self.scales[name] = 1 / reach
        return self.scales != before

    def _fail(self) -> float:
        self._failures += 1
        if self._failures == _MOST_FAILURES or self.steps == MAX_STEPS_PER_SLOT:
            raise InputError(
                f"{self.laser.describe()}: the state does not stay finite, even at steps of "
                f"{self.laser.node_spacing / self.steps:.3g} s; check the equations' signs, and "
                "for a root, a logarithm or a division that has no value, or a term above 1e38"
            )
        return math.inf


def _harsh_drive(laser: Simulated, extent: Extent, slots: int) -> Floats:
    """The input is held at its peak, jumps about, is held at the other peak, and jumps again."""
    samples = math.ceil(slots / laser.nodes)
    places = np.arange(samples)
    quarter = places * 4 // max(samples, 4)
    u = np.where(quarter % 2, places * places * 0.618034 % 2 - 1, 1 - quarter)
    mask = laser.mask_values(extent.channels)
    if not laser.mask_rows:  # whichever mask is drawn, its mean is seldom further from 0
        mask = np.clip(
            mask - math.fsum(mask.flat) / mask.size + 1.5 / math.sqrt(laser.nodes), -1, 1
        )
    swing = laser.depth * extent.peak / extent.channels * sum(mask)
    return np.outer(u, swing).ravel()[:slots].astype(np.float32)


def _pieces(drive: Floats) -> Iterator[Floats]:
    return (drive[first : first + PIECE_SLOTS] for first in range(0, len(drive), PIECE_SLOTS))


def fly(pilots: Sequence[Pilot]) -> Iterator[None]:
    """Settle pilots that share a kernel. Yields between bounded blocks of work."""
    waiting = pilots
    while waiting:
        program = program_of(waiting[0].laser)
        drives = [_harsh_drive(pilot.laser, pilot.extent, pilot.slots()) for pilot in waiting]
        runs = [
            lane_run(program, pilot.laser, Stepping(pilot.steps, 1), drive.item(0), **pilot.scales)
            for pilot, drive in zip(waiting, drives, strict=True)
        ]
        for pilot, run in zip(waiting, runs, strict=True):
            check_state(program, pilot.laser, run, pilot.steps)
            run.column[Row.PROBING] = 1
        pool = program.pool(runs, waiting[0].laser.draws_photons)
        yield from pool.advance(list(map(_pieces, drives)))
        outcomes = zip(waiting, runs, drives, strict=True)
        waiting = [p for p, run, drive in outcomes if not p.is_settled_by(program, run, len(drive))]


def find_steppings(
    lasers: Sequence[Simulated], extents: Sequence[Extent]
) -> Generator[None, None, list[Stepping]]:
    """Replicates share a pilot."""
    runs = list(zip(lasers, extents, strict=True))
    keys = [(*laser.identity().items(), extent.peak, extent.channels) for laser, extent in runs]
    points = dict(zip(keys, runs, strict=True))
    pilots = {key: Pilot.of(*run) for key, run in points.items() if not run[0].stepping(run[1])}
    yield from fly(list(pilots.values()))
    found: dict[object, Any] = {
        key: laser.stepping(extent, pilots[key].steps if key in pilots else None)
        for key, (laser, extent) in points.items()
    }
    for key in pilots:
        points[key][0].check_steps(found[key])
    return [found[key] for key in keys]
