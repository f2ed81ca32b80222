"""What every measure is: named quantities, and a way to get them from responses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.base import Reservoir
from laser_rc.readout.options import Readout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.validation import InputError


class Dimension(NamedTuple):
    """What a curve runs along."""

    name: str
    label: str
    unit: str = "1"
    length: Callable[[Reservoir, Task], int] | None = None
    """How many points a run has. Without it, `where:` selects the nearest point."""
    points: Callable[[int, Any], Any] = lambda count, _reservoir: np.arange(count)
    is_series: bool = False
    """Whether a mean over seeds says nothing, so that figures show one seed."""

    def attributes(self) -> dict[str, str]:
        curve = "series" if self.is_series else "mean"
        return {"long_name": self.label, "units": self.unit, "curve": curve}


class Categories(NamedTuple):
    """A dimension whose points the task's data names. With one point, it is left out."""

    name: str
    label: str
    points: Callable[[TaskData], Sequence[Any]]


class Quantity(NamedTuple):
    label: str
    unit: str = "1"
    along: Dimension | None = None
    """None for one number per run."""
    shown: Mapping[str, str] = {}
    """Hints to figures: `scale` (log or linear), `drawn_as` (curves), `beside` (a quantity), and
    for a yardstick, `against` (a quantity) with its `short_name`."""
    across: tuple[Categories, ...] = ()
    """Further dimensions, after `along`."""

    def categories(self, data: TaskData) -> dict[str, list[Any]]:
        points = {each.name: list(each.points(data)) for each in self.across}
        return {name: own for name, own in points.items() if len(own) > 1}

    def attributes(self) -> dict[str, str]:
        return {"long_name": self.label, "units": self.unit, **self.shown}

    def yardstick(self, of: str, name: str) -> "Quantity":
        """This quantity, as what `name` gets, to be shown against the quantity `of`."""
        shown = {**self.shown, "against": of, "short_name": name}
        return self._replace(label=f"{self.label}, {name}", shown=shown)


class Run(NamedTuple):
    reservoir: Reservoir
    responses: Floats
    """As the detector gives them, shape (sample, node)."""


Scorer = Callable[[Sequence[Run]], Score]
"""Takes a run, and then its replicates."""
Finish = Callable[[Iterator[None]], None]
"""Takes a reservoir through its blocks of work, unless the job is stopped."""
BatchScorer = Callable[[Iterable[Sequence[Run]], Finish], list[Score]]
"""Takes the runs of several trials, whose layouts let them be advanced together."""


class Measure:
    name: ClassVar[str]
    chosen_by: ClassVar[str | None] = None
    """The quantity that picks a best cell, without looking at test samples."""
    best: ClassVar[Literal["lowest", "highest"]] = "lowest"
    replicates: ClassVar[int] = 1
    """Runs that a score needs, which differ in their noise alone."""
    options: ClassVar[tuple[str, ...]] = ()
    """Those that it reads of the options that only some measures read, such as `ridge`."""
    reads_target: ClassVar[bool] = False
    compared: ClassVar[Mapping[str, str]] = {}
    """Baselines give `linear_KEY` and `esn_KEY`, from their own quantity VALUE."""

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        """What a score holds, the main one first."""
        raise NotImplementedError

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        """What runs share is worked out here, once."""
        raise NotImplementedError

    def prepare_batch(self, data: TaskData, readout: Readout) -> BatchScorer:
        """A measure that drives the reservoirs again writes this in place of `prepare`."""
        score = self.prepare(data, readout)
        return lambda trials, _finish: list(map(score, trials))

    def further_runs(self, task: Task) -> tuple[int, int]:
        """How many runs scoring a trial takes, and their samples each."""
        return 0, 0

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        """Raise `InputError` if the measure would mean nothing here."""

    def targets(self, data: TaskData) -> int:
        """How many series the readout is trained on."""
        return data.target.shape[1]

    def stored_values(self, data: TaskData) -> int:
        """About how many numbers a score holds."""
        return self.targets(data)

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        """Yardsticks that follow from the task alone."""
        return {}

    def control(self, task: Task) -> "Measure | None":
        """A yardstick: the reservoir is fed another draw, and the true input is the target."""
        return None

    def for_baselines(self) -> "Measure":
        """The measure by which baselines are tuned and scored."""
        return self

    def spoiled_by_first_release(
        self, score: Score, reservoir: Reservoir, readout: Readout
    ) -> bool:
        """Whether a score that release 0.1.0 stored differs from what it would be now."""
        return False


def require_series(measure: Measure, data: TaskData) -> None:
    """Sequences each turn the laser on anew, which would pass for signal or for noise."""
    if data.episodes:
        raise InputError(f"measure {measure.name} needs one series; sequences take `accuracy`")
