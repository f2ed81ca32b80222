"""How well the readout gives the task's target."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from laser_rc.measures.base import (
    Categories,
    Dimension,
    Measure,
    Quantity,
    Run,
    Scorer,
    require_series,
)
from laser_rc.models.base import Reservoir
from laser_rc.readout import metrics
from laser_rc.readout.classes import commonest, one_hot
from laser_rc.readout.options import VALIDATION_PARTS, Readout
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.tasks.base import MOST_CLASSES
from laser_rc.tasks.columns import FromColumns
from laser_rc.tasks.forecasts import Pattern
from laser_rc.tasks.generators import waveforms
from laser_rc.validation import InputError

MAX_TARGET_VALUES = 200_000_000
CHOSEN_RIDGE = Quantity("ridge penalty")
_NMSE = Quantity("NMSE", shown={"scale": "log"})
_SAMPLE = Dimension("sample", "test sample", length=lambda _, task: task.test, is_series=True)
_NODE = Dimension("node", "node", length=lambda reservoir, _: reservoir.nodes, is_series=True)
VARIABLES = (
    Categories("variable", "variable", lambda data: data.task.target_names(data.target.shape[1])),
)


def require_input(measure: Measure, data: TaskData) -> None:
    require_series(measure, data)
    if not data.extent.peak:
        raise InputError(f"measure {measure.name} needs an input; use a task that is not constant")


class Nmse(Measure):
    name = "nmse"
    chosen_by: ClassVar[str | None] = "validation_nmse"
    options = ("ridge",)
    reads_target = True
    compared: ClassVar[Mapping[str, str]] = {"nmse": "nmse"}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        found = {
            "nmse": _NMSE,
            "validation_nmse": _NMSE._replace(label="validation NMSE"),
            "chosen_ridge": CHOSEN_RIDGE,
        }
        if isinstance(task, Pattern):
            found["recognition"] = Quantity("share of periods recognised")
        return found

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        require_input(self, data)
        if self.targets(data) * data.task.samples > MAX_TARGET_VALUES:
            raise InputError(f"targets × samples is past the limit of {MAX_TARGET_VALUES:,}")
        # NMSE divides by the target's variance, on the validation and on the test samples.
        task, target = data.task, data.target
        validation = target[task.training][-(task.train // VALIDATION_PARTS) :]
        for key, values in ("train", validation), ("test", target[-task.test :]):
            if not np.ptp(values, axis=0).all():
                raise InputError(f"the target is constant over the last {key} samples; raise {key}")

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        test = slice(-data.task.test, None)
        if data.target.shape[1] != data.extent.channels:
            return {}
        repeated = metrics.nmse(data.target[test], data.input[test])
        return {"repeat_nmse": (_NMSE.yardstick("nmse", "repeat last input"), repeated)}

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        task, target = data.task, data.series.target
        ridge = RidgeReadout(target, warmup=task.warmup, train=task.train, ridge=readout.ridge)
        columns = 0 if target.ndim == 1 else slice(None)
        wanted = ridge.test_targets[:, columns]

        def score(runs: Sequence[Run]) -> Score:
            fit = ridge.fit(runs[0].responses)
            output = fit.prediction[:, columns]
            found: Score = {
                "nmse": metrics.nmse(wanted, output),
                "validation_nmse": fit.validation_nmse.mean(),
                "chosen_ridge": np.median(fit.ridge),
                "output": output,
                "target": wanted,
                "error": output - wanted,
                "weights": fit.weights[:, columns],
                "intercept": fit.intercept[columns],
            }
            if task.levels:
                rate = metrics.error_rate(wanted, output, task.levels)
                found |= {"error_rate": rate, "symbol_error_rate": rate}
            if isinstance(task, Pattern):
                start = -(task.warmup + task.train + task.horizon) % task.period
                shapes = waveforms(task.period) + target.min()
                found["recognition"] = metrics.recognition(wanted[start:], output[start:], shapes)
            return found

        return score


def _holds_labels(data: TaskData) -> bool:
    is_own = isinstance(data.task, FromColumns) and data.target.shape[1] == 1
    return is_own and data.distinct_targets <= MOST_CLASSES


class ErrorRate(Nmse):
    name = "error_rate"
    compared: ClassVar[Mapping[str, str]] = {"error_rate": name, "nmse": "nmse"}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {self.name: Quantity(self.name.replace("_", " ")), **super().quantities(task)}

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        require_input(self, data)
        if not data.task.levels and not _holds_labels(data):
            raise InputError(
                f"measure {self.name} needs a task of kind sine-square, channel or parity, or one "
                f"target of your own that holds up to {MOST_CLASSES} different labels"
            )
        super().check(data, readout, model)

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        if data.task.levels:
            return super().floors(data)
        labels, main = data.series.target, self.quantities(data.task)[self.name]
        wrong = labels[-data.task.test :] != commonest(labels[data.task.training])
        return {
            "commonest_error_rate": (main.yardstick(self.name, "commonest label"), wrong.mean())
        }

    def targets(self, data: TaskData) -> int:
        return 1 if data.task.levels else data.distinct_targets

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        """Labels have no order, so each gets a readout of its own, and the largest output wins."""
        task = data.task
        if task.levels:
            return super().prepare(data, readout)
        numbers = np.unique(data.series.target, return_inverse=True)[1]
        split: dict[str, Any] = {"warmup": task.warmup, "train": task.train}
        ridge = RidgeReadout(one_hot(numbers), ridge=readout.ridge, pooled=True, **split)
        wanted = ridge.test_targets

        def score(runs: Sequence[Run]) -> Score:
            fit = ridge.fit(runs[0].responses)
            rate = np.mean(fit.prediction.argmax(axis=1) != numbers[-task.test :])
            return {
                "error_rate": rate,
                "symbol_error_rate": rate,
                "nmse": np.square(fit.prediction - wanted).mean() / wanted.var(axis=0).mean(),
                "validation_nmse": fit.validation_nmse[0],
                "chosen_ridge": fit.ridge[0],
            }

        return score


class SymbolErrorRate(ErrorRate):
    name = "symbol_error_rate"
    compared: ClassVar[Mapping[str, str]] = {name: name, "error_rate": name, "nmse": "nmse"}


class Output(Nmse):
    name = "output"
    chosen_by = None

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "output": Quantity("output", "1", _SAMPLE, {"beside": "target"}, VARIABLES),
            "target": Quantity("target", along=_SAMPLE, across=VARIABLES),
            "error": Quantity("output − target", along=_SAMPLE, across=VARIABLES),
            "weights": Quantity("readout weight", "1/photon", _NODE, across=VARIABLES),
            "intercept": Quantity("readout intercept", across=VARIABLES),
            **super().quantities(task),
        }

    def stored_values(self, data: TaskData) -> int:
        return 3 * data.task.test * data.target.shape[1]

    def for_baselines(self) -> Measure:
        return Nmse()

    def spoiled_by_first_release(
        self, score: Score, reservoir: Reservoir, readout: Readout
    ) -> bool:
        return "intercept" not in score
