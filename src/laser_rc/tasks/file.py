"""A task from the columns of a user's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files import Column, ColumnInFile, Reading, read_columns
from laser_rc.tasks.base import Task, TaskData, horizon_field
from laser_rc.validation import InputError, Whole, described


class File(ColumnInFile, Task):
    """Predict a series from a file, or another of its columns."""

    target_options = ("target_column", "horizon")
    is_random = False

    kind: Literal["file"] = "file"
    target_column: Column = described(None, "column of the target")
    horizon: Whole | None = horizon_field(None, ": 1 by default, or 0 with a target column")
    normalise: bool = described(True, "centre and scale to ±0.5 by the training samples")

    def identity(self) -> Mapping[str, Any]:
        place = {*ColumnInFile.model_fields, "target_column"}
        return self.model_dump(exclude_defaults=True, exclude=place)

    def data(self, folder: Path) -> TaskData:
        has_target = self.target_column is not None
        horizon = int(not has_target) if self.horizon is None else self.horizon
        readings = read_columns(self, folder, [self.column, self.target_column][: 1 + has_target])
        columns = [self._usable(reading, horizon) for reading in readings]
        series = columns[0][: self.samples], columns[-1][horizon:]
        return TaskData(self, series, [reading.summary() for reading in readings])

    def _usable(self, reading: Reading, horizon: int) -> Floats:
        values, rows, needed = reading.values, reading.rows, self.samples + horizon
        if len(values) < needed:
            raise InputError(
                f"{self.path}: too few rows: it ends at row {rows[-1]} with {len(values)} values, "
                f"but warmup + train + test + horizon is {self.warmup} + {self.train} + "
                f"{self.test} + {horizon} = {needed}; lower them"
            )
        for part, span in ("train", self.training), ("test", slice(self.training.stop, needed)):
            if np.ptp(values[span]) == 0:
                raise InputError(
                    f"{self.path}, rows {rows[span.start]} to {rows[span.stop - 1]}: the series is "
                    f"constant ({values[span.start]:g}) over its {part} samples; "
                    "choose another column or split"
                )
        if not self.normalise:
            return values[:needed]
        centred = self.centred(values[:needed])
        return centred * (0.5 / np.abs(centred[self.training]).max())
