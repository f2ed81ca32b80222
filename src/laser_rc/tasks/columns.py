"""What tasks on the user's own series share: columns become an input and a target."""

from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files import Reading
from laser_rc.tasks.base import TaskData, horizon_field
from laser_rc.tasks.forecasts import Continuable
from laser_rc.validation import InputError, Number, Whole, described


class FromColumns(Continuable):
    is_random = False

    horizon: Whole | None = horizon_field(None, ": 1 by default, or 0 with a target of its own")
    normalise: bool = described(True, "centre and scale to ±0.5 by the training samples")
    lyapunov_time: Number | None = described(
        None, "Lyapunov time: the unit of `valid_time`, if you know it", unit="samples", gt=0
    )

    @property
    def lyapunov_samples(self) -> float | None:
        return self.lyapunov_time

    def from_columns(self, inputs: Sequence[Reading], targets: Sequence[Reading]) -> TaskData:
        """Without `targets`, the inputs are their own."""
        horizon = int(not targets) if self.horizon is None else self.horizon
        u = self._table(inputs, horizon)
        target = self._table(targets, horizon) if targets else u
        summaries = [reading.summary() for reading in (*inputs, *targets)]
        return TaskData(self, (u[: self.samples], target[horizon:]), summaries)

    def _table(self, readings: Sequence[Reading], horizon: int) -> Floats:
        return np.column_stack([self._usable(reading, horizon) for reading in readings])

    def _usable(self, reading: Reading, horizon: int) -> Floats:
        values, rows, needed = reading.values, reading.rows, self.samples + horizon
        if len(values) < needed:
            raise InputError(
                f"{reading.path}: too few rows: it ends at row {rows[-1]} with {len(values)} "
                f"values, but warmup + train + test + horizon is {self.warmup} + {self.train} + "
                f"{self.test} + {horizon} = {needed}; lower them"
            )
        for part, span in ("train", self.training), ("test", slice(self.training.stop, needed)):
            if np.ptp(values[span]) == 0:
                raise InputError(
                    f"{reading.path}, rows {rows[span.start]} to {rows[span.stop - 1]}: the series "
                    f"is constant ({values[span.start]:g}) over its {part} samples, in "
                    f"{reading.name}; choose another column or split"
                )
        return self.scaled(values[:needed]) if self.normalise else values[:needed]
