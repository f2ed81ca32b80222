"""The optical spectrum, for models that have a field."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import BatchScorer, Dimension, Finish, Measure, Quantity, Run
from laser_rc.models.base import Reservoir
from laser_rc.models.simulated import Simulated
from laser_rc.readout.options import Readout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.validation import InputError

_SEGMENT_SLOTS, _POINTS = 256, 4096
_MOST_SLOTS = 128 * _SEGMENT_SLOTS


def _frequencies(count: int, laser: Any) -> Floats:
    return (np.arange(count) - _POINTS // 2) / (_SEGMENT_SLOTS * laser.node_spacing)


def _density(field: Any, node_spacing: float) -> Floats:
    """Welch's two-sided density of `field` (slot, reading), about its own carrier."""
    from scipy.signal import welch  # slow to import and seldom needed

    readings = field.shape[1]
    options = {"nperseg": _SEGMENT_SLOTS * readings, "detrend": False, "return_onesided": False}
    _, density = welch(field.ravel(), readings / node_spacing, **options)
    return np.roll(density, _POINTS // 2)[:_POINTS].astype(float)


class OpticalSpectrum(Measure):
    name = "optical_spectrum"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        along = Dimension("optical_frequency", "optical frequency", "Hz", None, _frequencies)
        return {self.name: Quantity("optical density", "photons/Hz", along, {"scale": "log"})}

    def further_runs(self, task: Task) -> tuple[int, int]:
        return 32, task.warmup + min(task.samples, _MOST_SLOTS // 32)  # it fills few lanes

    def stored_values(self, data: TaskData) -> int:
        return _POINTS

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        if not (issubclass(model, Simulated) and model.has_field()):
            raise InputError(f"measure {self.name} needs a model with a field, such as coherent")
        for option in readout.model_dump(exclude_defaults=True, exclude={"ridge"}):
            raise InputError(f"measure {self.name} is taken before the detector; remove {option}")

    def prepare_batch(self, data: TaskData, readout: Readout) -> BatchScorer:
        from laser_rc.models.engines.field import record_field  # imports numba

        def score(runs: Sequence[Run], finish: Finish) -> Score:
            laser: Any = runs[0].reservoir
            warmup, pieces = data.task.warmup, list[Any]()
            u = data.input[: warmup + -(-_MOST_SLOTS // laser.nodes)]
            fewest = _POINTS // _SEGMENT_SLOTS
            finish(record_field(laser, u, data.extent, warmup, fewest, pieces.append))
            field = np.concatenate(pieces)
            if len(field) < _SEGMENT_SLOTS:
                raise InputError(f"{self.name} needs {_SEGMENT_SLOTS} slots; raise train or test")
            return {self.name: _density(field, laser.node_spacing)}

        def score_all(trials: Iterable[Sequence[Run]], finish: Finish) -> list[Score]:
            return [score(runs, finish) for runs in trials]

        return score_all
