"""The data of a study's tasks, made once each."""

import json
from pathlib import Path
from typing import Self

import numpy as np

from laser_rc.digest import digest
from laser_rc.study.recordings import Recordings
from laser_rc.tasks import Task, TaskData
from laser_rc.tasks.base import Source, SourcedTask


class TaskCache:
    """Reads files from the study's folder, or from the copies that `freeze` left there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.recordings = Recordings(folder)
        self._made: dict[Task, TaskData] = {}
        self._sources: dict[str, Source] = {}

    def data(self, task: Task) -> TaskData:
        if task not in self._made:
            self._made[task] = self._make(task)
        return self._made[task]

    def _make(self, task: Task) -> TaskData:
        if not isinstance(task, SourcedTask):
            return task.data(self.folder)
        if task.origin() not in self._sources:
            self._sources[task.origin()] = self._fetch(task)
        return task.data_from(self._sources[task.origin()])

    def _fetch(self, task: SourcedTask) -> Source:
        return task.fetch(self.folder)

    def passing(self) -> Self:
        """Knows all that this one does, and takes what it makes with it when it goes."""
        other = type(self)(self.folder)
        vars(other).update(vars(self), _made=dict(self._made))
        return other

    def content_keys(self) -> list[str]:
        return [data.input_key + data.target_key for data in self._made.values()]

    def readings(self) -> list[str]:
        return [line for data in self._made.values() for line in data.readings]

    def freeze(self, folder: Path) -> None:
        """Copy what came from files and functions, so that jobs need neither."""
        for origin, source in self._sources.items():
            np.savez(_copy(origin, folder), **source)
        for task, data in self._made.items():
            if data.readings and not isinstance(task, SourcedTask):
                copy = _copy(task.model_dump_json(), folder)
                np.savez(copy, *data.series, json.dumps(data.readings))


class FrozenTaskCache(TaskCache):
    def _make(self, task: Task) -> TaskData:
        if not (copy := _copy(task.model_dump_json(), self.folder)).exists():
            return super()._make(task)
        with np.load(copy) as arrays:
            *series, readings = arrays.values()
        return TaskData(task, series, json.loads(readings.item()))

    def _fetch(self, task: SourcedTask) -> Source:
        with np.load(_copy(task.origin(), self.folder)) as arrays:
            return dict(arrays)


def _copy(description: str, folder: Path) -> Path:
    return folder / f"{digest(description)}.npz"
