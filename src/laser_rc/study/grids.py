"""A study, laid out: a grid for each sweep, and the trials of them all."""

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
from laser_rc.study.schema import Study
from laser_rc.study.task_data import TaskCache
from laser_rc.study.trials import SweepTrials, Trials
from laser_rc.validation import located, named


class Grids:
    def __init__(self, study: Study, tasks: TaskCache, grids: Iterable[Grid] | None = None) -> None:
        self.study, self.tasks = study, tasks
        self.file: Path | None = None
        self.folder = tasks.folder
        """What the study's paths are relative to."""
        self._source = ""
        self.mask_readings: list[str] = []
        grids = (Grid(study, name, tasks) for name in study.sweeps) if grids is None else grids
        self.sweeps = {grid.name: SweepTrials(grid, study.baselines) for grid in grids}

    @classmethod
    def read(cls, given: str | Path | Mapping[str, Any]) -> Self:
        """A study from a file, by name or as a mapping. Most cells are checked by `work`."""
        file = None if isinstance(given, Mapping) else find_study(given)
        around = Surroundings((file.parent if file else Path()).absolute(), [])
        source = str(given) if file else ""
        with located(source):
            study = load_study(file, around) if file else study_from(given, around)
            grids = cls(study, TaskCache(around.folder))
            check_study(study, grids.sweeps)
        grids.file = file and file.absolute()
        grids._source, grids.mask_readings = source, around.readings
        return grids

    def grid(self, sweep: str) -> Grid:
        return named("sweep", sweep, self.sweeps).grid

    @cached_property
    def trials(self) -> Trials:
        return Trials([block for sweep in self.sweeps.values() for block in sweep.blocks])

    def work(self, store: Store, positions: Iterable[int] | None = None) -> Work:
        keep = self.study.keep_responses
        with located(self._source):
            return Work(self.trials, store, keep_responses=keep, positions=positions)

    def shards(self, work: Work) -> list[list[Batch]]:
        return pack_shards(work.batches, self.study.shard_minutes * 60 * self.study.shard_cores)

    def confirmations(self, best: Mapping[str, int]) -> "Grids":
        """For each sweep with `confirm`, the cell whose flat index is in `best`, afresh."""
        grids = ((self.grid(name), index) for name, index in best.items())
        fresh = [grid.afresh(i, grid.sweep.confirm) for grid, i in grids if grid.sweep.confirm]
        return Grids(self.study, self.tasks, fresh)

    def readings(self) -> list[str]:
        """What was read from users' files for the cells that were asked for so far."""
        return list(dict.fromkeys(self.tasks.readings() + self.mask_readings))

    def identity(self) -> str:
        """All that decides the results. It covers the data of the cells asked for so far."""
        # A default that a sweep spells out overrides the study, so it differs from one left out.
        given = self.study.model_dump_json(exclude_unset=True)
        return f"{given} {self.tasks.folder} {self.tasks.content_keys()} {self.readings()}"
