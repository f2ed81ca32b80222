"""How well the readout gives the task's target."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from laser_rc.measures.base import Dimension, Measure, Quantity, Run, Scorer
from laser_rc.models.base import Reservoir
from laser_rc.readout import metrics
from laser_rc.readout.options import VALIDATION_PARTS, Readout
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.tasks.forecasts import Pattern
from laser_rc.tasks.generators import waveforms
from laser_rc.validation import InputError

CHOSEN_RIDGE = Quantity("ridge penalty")
_NMSE = Quantity("NMSE", shown={"scale": "log"})
_SAMPLE = Dimension("sample", "test sample", length=lambda _, task: task.test, is_series=True)
_NODE = Dimension("node", "node", length=lambda reservoir, _: reservoir.nodes, is_series=True)


def require_input(measure: Measure, data: TaskData) -> None:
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
        # NMSE divides by the target's variance, on the validation and on the test samples.
        task, target = data.task, data.series.target
        validation = target[task.training][-(task.train // VALIDATION_PARTS) :]
        for key, values in ("train", validation), ("test", target[-task.test :]):
            if values.min() == values.max():
                raise InputError(f"the target is constant over the last {key} samples; raise {key}")

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        test = slice(-data.task.test, None)
        repeated = metrics.nmse(data.series.target[test], data.input[test, 0])
        return {"repeat_nmse": (_NMSE.yardstick("nmse", "repeat last input"), repeated)}

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        task, target = data.task, data.series.target
        ridge = RidgeReadout(target, warmup=task.warmup, train=task.train, ridge=readout.ridge)
        wanted = ridge.test_targets[:, 0]

        def score(runs: Sequence[Run]) -> Score:
            fit = ridge.fit(runs[0].responses)
            output = fit.prediction[:, 0]
            found: Score = {
                "nmse": metrics.nmse(wanted, output),
                "validation_nmse": fit.validation_nmse[0],
                "chosen_ridge": fit.ridge[0],
                "output": output,
                "target": wanted,
                "error": output - wanted,
                "weights": fit.weights[:, 0],
                "intercept": fit.intercept[0],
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


class ErrorRate(Nmse):
    name = "error_rate"
    compared: ClassVar[Mapping[str, str]] = {"error_rate": name, "nmse": "nmse"}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {self.name: Quantity(self.name.replace("_", " ")), **super().quantities(task)}

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        if not data.task.levels:
            raise InputError(
                f"measure {self.name} needs a task of kind sine-square, channel or parity"
            )
        super().check(data, readout, model)


class SymbolErrorRate(ErrorRate):
    name = "symbol_error_rate"
    compared: ClassVar[Mapping[str, str]] = {name: name, "error_rate": name, "nmse": "nmse"}


class Output(Nmse):
    name = "output"
    chosen_by = None

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "output": Quantity("output", along=_SAMPLE, shown={"beside": "target"}),
            "target": Quantity("target", along=_SAMPLE),
            "error": Quantity("output − target", along=_SAMPLE),
            "weights": Quantity("readout weight", "1/photon", _NODE),
            "intercept": Quantity("readout intercept"),
            **super().quantities(task),
        }

    def for_baselines(self) -> Measure:
        return Nmse()

    def spoiled_by_first_release(
        self, score: Score, reservoir: Reservoir, readout: Readout
    ) -> bool:
        return "intercept" not in score
