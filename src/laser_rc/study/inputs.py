"""The series of a study's tasks, made once each."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from laser_rc.models.counting.stepping import Extent
from laser_rc.study.keys import digest
from laser_rc.tasks import Series, task_series
from laser_rc.tasks.options import AnyTask, File


@dataclass(frozen=True, eq=False)
class Input:
    task: AnyTask
    series: Series
    extent: Extent
    key: str
    """Of the samples themselves, so that no name, path or target changes a run's key."""
    target_key: str


class Inputs:
    """Reads files from the study's folder, or from the copies that `freeze` left there."""

    def __init__(self, folder: Path, *, frozen: bool = False) -> None:
        self.folder, self._frozen = folder, frozen
        self._made: dict[AnyTask, Input] = {}

    def of(self, task: AnyTask) -> Input:
        if task not in self._made:
            if self._frozen and isinstance(task, File):
                series = Series(*np.load(self.folder / _copy_name(task)))
            else:
                series = task_series(task, self.folder)
            keys = (digest(values.astype("<f4").tobytes()) for values in series)
            self._made[task] = Input(task, series, Extent.of(series.input), *keys)
        return self._made[task]

    def content_keys(self) -> list[str]:
        return [made.key + made.target_key for made in self._made.values()]

    def freeze(self, folder: Path) -> None:
        """Copy what was read from files, so that editing them changes nothing in flight."""
        for task, made in self._made.items():
            if isinstance(task, File):
                np.save(folder / _copy_name(task), made.series)


def _copy_name(task: File) -> str:
    return f"{digest(task.model_dump_json(exclude={'input_seed'}))}.npy"
