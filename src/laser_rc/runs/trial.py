"""A trial: a reservoir, a task, a measure, a readout and a seed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from laser_rc.digest import digest
from laser_rc.measures.base import Measure
from laser_rc.models.base import Layout, Reservoir
from laser_rc.models.device import Device
from laser_rc.readout.options import Readout
from laser_rc.runs.keys import point_key, run_key, score_key, scoring_key
from laser_rc.tasks import TaskData
from laser_rc.validation import InputError


class FailedRun(InputError):
    """A fault of a run itself, such as a state that diverges, and not of the store or machine."""


@contextmanager
def blaming_the_runs() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FailedRun(str(error)) from None


@dataclass(frozen=True)
class Scoring:
    """A task, a measure and a readout: all that turns responses into a score."""

    data: TaskData
    measure: Measure = field(compare=False)
    readout: Readout = field(compare=False)
    key: str
    wavelength: float | None = None
    """It changes no run, and adds the energies to a score."""

    @classmethod
    def of(cls, data: TaskData, measure: Measure, readout: Readout) -> Self:
        return cls(data, measure, readout, scoring_key(measure.name, data, readout))

    def at(self, wavelength: float) -> Self:
        return replace(self, key=digest(f"{self.key} {wavelength}", 8), wavelength=wavelength)


class Setup(NamedTuple):
    """A trial but for its seed, with what is worked out once for all seeds."""

    reservoir: Reservoir
    scoring: Scoring
    layout: Layout
    point: str
    is_baseline: bool
    """Baselines and controls keep only their scores, and are not counted among the runs."""

    @classmethod
    def of(cls, reservoir: Reservoir, scoring: Scoring, *, is_baseline: bool = False) -> Self:
        """Refuses a run that is past its model's limits."""
        return cls.of_each([(reservoir, scoring)], is_baseline=is_baseline)[0]

    @classmethod
    def of_each(
        cls, pairs: Sequence[tuple[Reservoir, Scoring]], *, is_baseline: bool = False
    ) -> list[Self]:
        """Python takes a third less time if it finishes each kind of work for all pairs."""
        layouts = [reservoir.layout(scoring.data.extent) for reservoir, scoring in pairs]
        points = [point_key(reservoir, scoring.data) for reservoir, scoring in pairs]
        setups = []
        for (reservoir, scoring), layout, point in zip(pairs, layouts, points, strict=True):
            own = scoring
            if isinstance(reservoir, Device) and reservoir.wavelength and not is_baseline:
                own = scoring.at(reservoir.wavelength)
            setups.append(cls(reservoir, own, layout, point, is_baseline))
        return setups


class Trial(NamedTuple):
    setup: Setup
    seed: int

    @property
    def _replicates(self) -> range:
        return range(self.setup.scoring.measure.replicates)

    def reservoirs(self) -> list[Reservoir]:
        """The run at this seed, and then any that differ from it in their noise alone."""
        return [self.setup.reservoir.seeded(self.seed, i) for i in self._replicates]

    def run_keys(self) -> list[str]:
        (reservoir, _, _, point, _), seed = self
        return [run_key(point, reservoir.seeds(seed, i).values()) for i in self._replicates]

    def score_key(self) -> str:
        return score_key(self.run_keys()[0], self.setup.scoring.key)
