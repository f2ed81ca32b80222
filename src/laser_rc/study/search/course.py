"""A search laid out: its generations, the trial at any point, and its key."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.digest import digest
from laser_rc.measures import MEASURES
from laser_rc.measures.base import Quantity
from laser_rc.readout.options import Readout
from laser_rc.runs.batches import Batch, pack_batches
from laser_rc.runs.trial import Trial
from laser_rc.runs.work import collect_demands
from laser_rc.study.grid import Grid
from laser_rc.study.parameters import Parameters
from laser_rc.study.schema import Study, Sweep
from laser_rc.study.search.goal import choose_goal
from laser_rc.study.search.optimiser import random_stream, spread_evenly
from laser_rc.study.search.space import Space
from laser_rc.study.task_data import TaskCache
from laser_rc.tasks import Task
from laser_rc.validation import InputError, located, named, validated

SEARCH_VERSION = 1
"""Part of every search's key. Raise it if stored points come to mean other values."""

_FRESH_INPUT, _SEEDS_OF_A_SEARCH = 1000, 10_000_000
_MOST_DRAWS = 10
_MOST_STORED_NUMBERS = 50_000_000
_TOKEN_TEST = 50
_BLIND_TO_THE_TEST = ("validation_nmse", "validation_memory_capacity")


class Population(NamedTuple):
    points: Floats
    trials: list[Trial | None]
    """None for a point that cannot be run."""
    refused: int = 0
    reason: str = ""


def _usual_population(runs: int) -> int:
    """Two sets of lanes. It cannot follow the cores, or the winner would too."""
    return 64 if runs >= 640 else min(32, runs // 4)


class Course:
    """`generations` of `population` trials, and then a final round of as many."""

    def __init__(self, study: Study, name: str, tasks: TaskCache) -> None:
        self.name, self.where, self.search = name, f"searches.{name}", study.searches[name]
        self._study, self._tasks, search = study, tasks, self.search
        self._sweep = Sweep(task=search.task, measure=search.measure, readout=search.readout)
        self._fixed = study.parameters.given() | search.parameters.given()
        self._fixed.pop("seed", None)
        with located(f"{self.where}.readout"):
            self.readout = validated(Readout, study.readout.given() | search.readout.given())
        self._check_names()
        with located(f"{self.where}.task"):
            self.task = named("task", search.task, study.tasks)
            channels = tasks.data(self.task).extent.channels
        self.measure = MEASURES[search.measure or self.task.default_measure]
        with located(self.where):
            self.goal = choose_goal(search, self.measure, self.task)
        with located(f"{self.where}.over"):
            nodes = self._fixed.get("nodes") or Parameters.model_fields["nodes"].default
            self.space = Space(search.over, nodes, channels, type(study.parameters))
        self.population = search.population or _usual_population(search.runs)
        self.generations = search.runs // (self.population * self.measure.replicates) - 1
        self._check_size()

        self.first = self.draw(0, lambda s, count: spread_evenly(s, count, self.space.size), tasks)
        if not any(self.first.trials):
            raise InputError(
                f"{self.where}: {self.first.reason} (none of {self.first.refused} points within "
                "the bounds can be run)"
            )

    def _check_names(self) -> None:
        given = self.search.parameters.given().keys()
        for section, names in ("over", self.search.over), ("parameters", given):
            if "seed" in names:
                raise InputError(
                    f"{self.where}.{section}.seed: a search takes a new seed in each generation, "
                    "and its winner fresh ones; use mask_seed or search_seed"
                )
        for name in self.search.over.keys() & Readout.model_fields.keys():
            raise InputError(
                f"{self.where}.over.{name}: this is an option of `readout:`, which a search keeps "
                "fixed; give it there, or make it an axis of a sweep with `winner:`"
            )
        for name in self.search.over.keys() & given:
            raise InputError(f"{self.where}.parameters.{name}: `over:` replaces it; keep one")

    def _check_size(self) -> None:
        if self.generations < 1:
            raise InputError(
                f"{self.where}.runs: one generation and the final round take "
                f"{2 * self.runs_per_round} runs; raise runs, or lower population"
            )
        if self.runs * self.space.size > _MOST_STORED_NUMBERS:
            raise InputError(
                f"{self.where}: runs × numbers searched is past the limit of "
                f"{_MOST_STORED_NUMBERS:,}; lower runs"
            )

    @property
    def runs_per_round(self) -> int:
        return self.population * self.measure.replicates

    @property
    def runs(self) -> int:
        return (self.generations + 1) * self.runs_per_round

    @cached_property
    def key(self) -> str:
        """All that decides the path. More `runs` go further along the same one."""
        first = [trial and trial.score_key() for trial in self.first.trials]
        return digest(f"{SEARCH_VERSION} {self.space.identity()} {self.goal[:2]} {first}")

    def parameters(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """`values` of those that are searched, with all that the study fixes."""
        return self._fixed | dict(values)

    def study_at(self, values: Mapping[str, Any]) -> Study:
        """The study with these parameters, and with the search's detector and readout."""
        parameters = validated(type(self._study.parameters), self.parameters(values))
        return self._study.model_copy(update={"parameters": parameters, "readout": self.readout})

    def _grid(self, values: Mapping[str, Any], sweep: Sweep, task: Task, tasks: TaskCache) -> Grid:
        alone = {"sweeps": {self.name: sweep}, "tasks": {sweep.task: task}}
        return Grid(self.study_at(values).model_copy(update=alone), self.name, tasks, "searches")

    def afresh(self, values: Mapping[str, Any]) -> Grid:
        """One point, on seeds and inputs that the search never sees."""
        count, task = self.search.confirm, self.task
        inputs = tuple(task.input_seed + _FRESH_INPUT + i for i in range(count))
        fresh = {"axes": {"input_seed": inputs}} if task.is_random else {"seeds": count}
        return self._grid(values, self._sweep.model_copy(update=fresh), task, self._tasks)

    def seed(self, number: int) -> int:
        """Of the noise in this generation, and what is added to the task's `input_seed`."""
        return (1 + self.search.search_seed) * _SEEDS_OF_A_SEARCH + number

    def _task(self, number: int, tasks: TaskCache) -> Task:
        """A new input, so that the search cannot fit one. A file stays the same."""
        if not self.task.is_random:
            return self.task
        seed = (self.task.input_seed + self.seed(number)) % 2**63
        task = self.task.model_copy(update={"input_seed": seed})
        if self.goal.quantity not in _BLIND_TO_THE_TEST or task.test <= _TOKEN_TEST:
            return task
        # Test samples would cost time and steer nothing. Scorers want a few that differ.
        short = task.model_copy(update={"test": _TOKEN_TEST})
        return short if np.ptp(tasks.data(short).series.target[-_TOKEN_TEST:], 0).all() else task

    def trials(self, points: Floats, number: int, tasks: TaskCache | None = None) -> Population:
        """`points` on the input and seed of generation `number`."""
        tasks = tasks or self._tasks.passing()
        task, trials, reason = self._task(number, tasks), [], ""
        for values in self.space.values(points):
            try:
                setup = self._grid(values, self._sweep, task, tasks).cell(0)
            except InputError as error:
                setup, reason = None, reason or str(error).removeprefix(f"{self.where}: ")
            trials.append(setup and Trial(setup, self.seed(number)))
        return Population(points, trials, trials.count(None), reason)

    def draw(
        self, number: int, sample: Callable[[Any, int], Floats], tasks: TaskCache | None = None
    ) -> Population:
        """A generation. A point that cannot be run is drawn again, so that the lanes stay full."""
        tasks = tasks or self._tasks.passing()
        stream = random_stream(self.search.search_seed, number)
        points, trials, refused, reason = self.trials(
            sample(stream, self.population), number, tasks
        )
        for _ in range(_MOST_DRAWS - 1):
            if not (empty := [place for place, trial in enumerate(trials) if trial is None]):
                break
            again = self.trials(sample(stream, len(empty)), number, tasks)
            points[empty], refused = again.points, refused + again.refused
            for place, trial in zip(empty, again.trials, strict=True):
                trials[place] = trial
        return Population(points, trials, refused, reason)

    @cached_property
    def _first_values(self) -> list[tuple[Trial, dict[str, Any]]]:
        both = zip(self.first.trials, self.space.values(self.first.points), strict=True)
        return [(trial, values) for trial, values in both if trial]

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        """What is kept of each trial's score: the goal, and what the models tell of a run."""
        diagnosed = {
            name: Quantity(label, model.diagnosed_units.get(name, "1"))
            for model in (trial.setup.reservoir for trial, _ in self._first_values)
            for name, label in model.diagnosed.items()
        }
        return {self.goal.quantity: self.goal.meaning} | diagnosed

    @cached_property
    def first_grids(self) -> list[Grid]:
        """One for each point of the first generation."""
        return [self._grid(v, self._sweep, self.task, self._tasks) for _, v in self._first_values]

    @property
    def typical(self) -> dict[str, Any]:
        """A point of middling cost."""
        by_cost = sorted(self._first_values, key=lambda each: each[0].setup.layout.seconds)
        return by_cost[len(by_cost) // 2][1]


def batches_of(trials: Iterable[Trial | None]) -> list[Batch]:
    return pack_batches(collect_demands(enumerate(filter(None, trials))).values())
