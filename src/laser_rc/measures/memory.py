"""What responses hold of past input."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, cast

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import Dimension, Measure, Quantity, Run, Scorer
from laser_rc.measures.prediction import CHOSEN_RIDGE, MAX_TARGET_VALUES, require_input
from laser_rc.models.base import Reservoir
from laser_rc.readout.memory import MemoryCapacity, ProcessingCapacity, noise_floor
from laser_rc.readout.options import Readout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData, standard
from laser_rc.validation import InputError


def _from_one(count: int, _: Reservoir) -> Any:
    return np.arange(1, count + 1)


_LAG = Dimension("lag", "lag i", "samples", lambda _, task: task.max_lag, _from_one)
_DEGREE = Dimension(
    "degree", "degree", "1", lambda _, task: cast(standard.Memory, task).max_degree, _from_one
)
_BY_LAG = Quantity("m(i)", along=_LAG, shown={"scale": "linear"})  # its tail is noise


def _total(task: Task) -> Quantity:
    return Quantity("MC" if isinstance(task, standard.Memory) else "signal memory")


def _recall(u: Floats, task: Task, readout: Readout) -> MemoryCapacity:
    return MemoryCapacity(
        u, warmup=task.warmup, train=task.train, max_lag=task.max_lag, ridge=readout.ridge
    )


class _OfThePast(Measure):
    best = "highest"

    def targets(self, data: TaskData) -> int:
        return data.task.max_lag

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        task = data.task
        require_input(self, data)
        if data.extent.channels > 1:
            raise InputError(f"measure {self.name} needs an input of one channel")
        if task.max_lag + 10 > task.warmup + task.train:
            raise InputError("max_lag leaves too few training samples; lower it or raise train")
        if self.targets(data) * task.samples > MAX_TARGET_VALUES:
            raise InputError(
                f"targets × samples is past the limit of {MAX_TARGET_VALUES:,}; "
                "lower max_lag, terms_per_degree or the samples"
            )


class Memory(_OfThePast):
    name = "memory_capacity"
    chosen_by = "validation_memory_capacity"
    options = ("ridge", "max_lag")
    compared: ClassVar[Mapping[str, str]] = {name: name}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "memory_capacity": _total(task),
            "memory": _BY_LAG,
            "validation_memory_capacity": Quantity("validation MC"),
            "chosen_ridge": CHOSEN_RIDGE,
        }

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        task = data.task
        if self.control(task):
            return {}
        floor = noise_floor(task.max_lag, task.test)
        return {"memory_floor": (_total(task).yardstick(self.name, "noise floor"), floor)}

    def control(self, task: Task) -> Measure | None:
        return None if isinstance(task, standard.Memory) else _MemoryOfAnotherDraw()

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        memory = _recall(data.input, data.task, readout)

        def score(runs: Sequence[Run]) -> Score:
            recall = memory.score(runs[0].responses)
            return {
                "memory_capacity": recall.total,
                "memory": recall.by_lag,
                "validation_memory_capacity": recall.validation_total,
                "chosen_ridge": recall.ridge,
            }

        return score


class _MemoryOfAnotherDraw(_OfThePast):
    """A smooth signal can be guessed without memory, from a response to any other draw of it."""

    name = "memory_floor"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        name = "unrelated input"
        return {
            "memory_floor": _total(task).yardstick("memory_capacity", name),
            "memory_floor_by_lag": _BY_LAG.yardstick("memory", name),
        }

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        memory = _recall(data.series.target, data.task, readout)

        def score(runs: Sequence[Run]) -> Score:
            recall = memory.score(runs[0].responses)
            return {"memory_floor": recall.total, "memory_floor_by_lag": recall.by_lag}

        return score


class Capacity(_OfThePast):
    name = "capacity"
    chosen_by = "validation_capacity"
    options = ("ridge", "max_lag", "max_degree", "terms_per_degree")
    compared: ClassVar[Mapping[str, str]] = {name: name}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "capacity": Quantity("processing capacity"),
            "capacity_by_degree": Quantity("processing capacity", along=_DEGREE),
            "validation_capacity": Quantity("validation capacity"),
            "capacity_threshold": Quantity("least capacity that counts"),
        }

    def targets(self, data: TaskData) -> int:
        task = data.task
        assert isinstance(task, standard.Memory)
        return task.max_lag + 1 + (task.max_degree - 1) * task.terms_per_degree

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        if not isinstance(data.task, standard.Memory):
            raise InputError("measure capacity needs independent input; use a task of kind memory")
        super().check(data, readout, model)

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        options = data.task.model_dump(include={"warmup", "train", *self.options})
        capacity = ProcessingCapacity(data.series.input, ridge=readout.ridge, **options)

        def score(runs: Sequence[Run]) -> Score:
            found = capacity.score(runs[0].responses)
            return {
                "capacity": found.total,
                "capacity_by_degree": found.by_degree,
                "validation_capacity": found.validation_total,
                "capacity_threshold": capacity.threshold,
            }

        return score

    def spoiled_by_first_release(
        self, score: Score, reservoir: Reservoir, readout: Readout
    ) -> bool:
        return bool(score["capacity"] == reservoir.nodes)  # it was scaled back to that
