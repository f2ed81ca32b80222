"""A study, laid out: a grid for each sweep, a course for each search, and their trials."""

import copy
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from laser_rc.runs.batches import Batch, pack_shards
from laser_rc.runs.work import Work
from laser_rc.store.folder import Store
from laser_rc.study.checks import check_study
from laser_rc.study.grid import Grid
from laser_rc.study.loading import find_study, load_study, study_from
from laser_rc.study.parameters import Surroundings
from laser_rc.study.recordings import UnreadRecordings
from laser_rc.study.schema import Study
from laser_rc.study.search.course import Course
from laser_rc.study.search.history import History
from laser_rc.study.task_data import TaskCache
from laser_rc.study.trials import SweepTrials, Trials
from laser_rc.validation import InputError, located, named


class Grids:
    def __init__(self, study: Study, tasks: TaskCache, grids: Iterable[Grid] | None = None) -> None:
        self.study, self.tasks = study, tasks
        self.file: Path | None = None
        self.folder = tasks.folder
        """What the study's paths are relative to."""
        self._source = ""
        self.mask_readings: list[str] = []
        self.searches: dict[str, Course] = {}
        self.histories: dict[str, History] = {}
        """Of each search; empty until `after_searches`."""
        if grids is None:
            self.searches = {name: Course(study, name, tasks) for name in study.searches}
            grids = map(self._grid, study.sweeps)
        self.sweeps = {grid.name: SweepTrials(grid, study.baselines) for grid in grids}

    def _grid(self, name: str) -> Grid:
        if (search := self.study.sweeps[name].winner) is None:
            return Grid(self.study, name, self.tasks)
        with located(f"sweeps.{name}.winner"):
            course = named("search", search, self.searches)
        return Grid(course.study_at(self._winner(search)), name, self.tasks)

    def _winner(self, search: str) -> Mapping[str, Any]:
        """Until it is known, a typical point stands in, for checks and estimates."""
        history = self.histories.get(search)
        return history.winner if history and history.final else self.searches[search].typical

    def after_searches(self, store: Store) -> Self:
        """The same study, with the winners that the store has."""
        if not self.searches:
            return self
        later = copy.copy(self)
        vars(later).pop("trials", None)
        later.histories = {name: History.read(c, store) for name, c in self.searches.items()}
        later.sweeps = self.sweeps | {
            name: SweepTrials(later._grid(name), self.study.baselines) for name in self._waiting
        }
        return later

    @property
    def _waiting(self) -> list[str]:
        """The sweeps that start from a winner."""
        return [name for name, sweep in self.sweeps.items() if sweep.grid.sweep.winner]

    def require_winners(self, store: Store, searches: Iterable[str] | None = None) -> None:
        for name in self.searches if searches is None else searches:
            if not self.histories[name].final:
                raise InputError(f"search {name} is not finished in {store.path}; run the study")

    def winners(self) -> "Grids":
        """Each search's winner, on fresh seeds and inputs."""
        fresh = [course.afresh(self._winner(name)) for name, course in self.searches.items()]
        return Grids(self.study, self.tasks, fresh)

    def from_winners(self) -> "Grids":
        """All that waits for the searches, but for the confirmations of sweeps."""
        fresh = [sweep.grid for sweep in self.winners().sweeps.values()]
        return Grids(self.study, self.tasks, [*fresh, *map(self.grid, self._waiting)])

    @classmethod
    def read(cls, given: str | Path | Mapping[str, Any], *, with_recordings: bool = True) -> Self:
        """A study from a file, by name or as a mapping. Most cells are checked by `work`."""
        file = None if isinstance(given, Mapping) else find_study(given)
        around = Surroundings((file.parent if file else Path()).absolute(), [])
        source = str(given) if file else ""
        with located(source):
            study = load_study(file, around) if file else study_from(given, around)
            tasks = TaskCache(around.folder)
            if not with_recordings:
                tasks.recordings = UnreadRecordings(around.folder)
            grids = cls(study, tasks)
            check_study(study, grids.sweeps, list(grids.searches.values()))
        grids.file = file and file.absolute()
        grids._source, grids.mask_readings = source, around.readings
        return grids

    def grid(self, sweep: str) -> Grid:
        return named("sweep", sweep, self.sweeps).grid

    def stored_grid(self, name: str, store: Store) -> Grid:
        """The grid whose responses go by this name: a sweep's, or a search's winner afresh."""
        named(
            "sweep or search" if self.searches else "sweep", name, {**self.sweeps, **self.searches}
        )
        search = name if name in self.searches else self.study.sweeps[name].winner
        if search is None:
            return self.grid(name)
        later = self.after_searches(store)
        later.require_winners(store, [search])
        return later.from_winners().grid(name)

    @cached_property
    def trials(self) -> Trials:
        return Trials([block for sweep in self.sweeps.values() for block in sweep.blocks])

    def work(self, store: Store, positions: Iterable[int] | None = None) -> Work:
        """Before `after_searches`, this leaves out the sweeps that start from a winner."""
        keep = self.study.keep_responses
        if positions is None and self.searches and not self.histories:
            waits = [n in self._waiting for n, sweep in self.sweeps.items() for _ in sweep.blocks]
            positions = self.trials.positions_in(i for i, wait in enumerate(waits) if not wait)
        with located(self._source):
            return Work(self.trials, store, keep_responses=keep, positions=positions)

    def shards(self, work: Work, fewest: int = 0) -> list[list[Batch]]:
        return pack_shards(
            work.batches, self.study.shard_minutes * 60 * self.study.shard_cores, fewest
        )

    def confirmations(self, best: Mapping[str, int]) -> "Grids":
        """For each sweep with `confirm`, the cell whose flat index is in `best`, afresh."""
        grids = ((self.grid(name), index) for name, index in best.items())
        fresh = [grid.afresh(i, grid.sweep.confirm) for grid, i in grids if grid.sweep.confirm]
        return Grids(self.study, self.tasks, fresh)

    def readings(self) -> list[str]:
        """What was read from users' files for the cells that were asked for so far."""
        recorded = [line for each in self.tasks.recordings.made.values() for line in each.readings]
        return list(dict.fromkeys(self.tasks.readings() + self.mask_readings + recorded))

    def identity(self) -> str:
        """All that decides the results. It covers the data of the cells asked for so far."""
        # A default that a sweep spells out overrides the study, so it differs from one left out.
        given = self.study.model_dump_json(exclude_unset=True)
        contents = self.tasks.content_keys() + [r.key for r in self.tasks.recordings.made.values()]
        return f"{given} {self.tasks.folder} {contents} {self.readings()}"
