"""The data of a study's tasks, made once each."""

import json
from pathlib import Path

import numpy as np

from laser_rc.digest import digest
from laser_rc.tasks import Task, TaskData


class TaskCache:
    """Reads files from the study's folder, or from the copies that `freeze` left there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._made: dict[Task, TaskData] = {}

    def data(self, task: Task) -> TaskData:
        if task not in self._made:
            self._made[task] = self._make(task)
        return self._made[task]

    def _make(self, task: Task) -> TaskData:
        return task.data(self.folder)

    def content_keys(self) -> list[str]:
        return [data.input_key + data.target_key for data in self._made.values()]

    def readings(self) -> list[str]:
        return [line for data in self._made.values() for line in data.readings]

    def freeze(self, folder: Path) -> None:
        """Copy what was read from files, so that editing them changes nothing in flight."""
        for task, data in self._made.items():
            if data.readings:
                np.savez(_copy(task, folder), *data.series, json.dumps(data.readings))


class FrozenTaskCache(TaskCache):
    def _make(self, task: Task) -> TaskData:
        if not _copy(task, self.folder).exists():
            return task.data(self.folder)
        with np.load(_copy(task, self.folder)) as arrays:
            *series, readings = arrays.values()
        return TaskData(task, series, json.loads(readings.item()))


def _copy(task: Task, folder: Path) -> Path:
    return folder / f"{digest(task.model_dump_json())}.npz"
