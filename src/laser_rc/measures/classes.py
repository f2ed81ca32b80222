"""How well the readout tells the labels of whole sequences."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, cast

import numpy as np

from laser_rc.measures.base import Categories, Measure, Quantity, Run, Scorer
from laser_rc.measures.prediction import CHOSEN_RIDGE
from laser_rc.models.base import Reservoir
from laser_rc.readout.classes import classify, commonest
from laser_rc.readout.options import Readout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.tasks.base import Episodes
from laser_rc.tasks.sequences import Labelled
from laser_rc.validation import InputError

_ACCURACY = Quantity("accuracy", shown={"scale": "linear"})


def _episodes(data: TaskData) -> Episodes:
    return cast(Episodes, data.episodes)


def _classes(data: TaskData) -> Sequence[Any]:
    return _episodes(data).classes


def _numbers(data: TaskData) -> list[Any]:
    """The class of each training sequence, and of each test sequence."""
    edges, train, _ = _episodes(data)
    return np.split(data.series.target[list(edges[:-1])].astype(int), [train])


_LABELS = Categories("label", "true label", _classes), Categories("guess", "guess", _classes)


class Accuracy(Measure):
    name = "accuracy"
    chosen_by = "validation_r2"
    best = "highest"
    options = ("ridge", "pooling")
    reads_target = True
    compared: ClassVar[Mapping[str, str]] = {name: name}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "accuracy": _ACCURACY,
            "confusion": Quantity("test sequences", shown={"scale": "linear"}, across=_LABELS),
            "validation_accuracy": _ACCURACY._replace(label="validation accuracy"),
            "validation_r2": _ACCURACY._replace(label="validation R²"),
            "chosen_ridge": CHOSEN_RIDGE,
        }

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        if not data.episodes:
            raise InputError(
                "measure accuracy needs a task of kind sequences or sequence-file; "
                "labels for each sample take `error_rate`"
            )

    def stored_values(self, data: TaskData) -> int:
        return len(_classes(data)) ** 2

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        trained, tested = _numbers(data)
        right = float(np.mean(tested == commonest(trained)))
        return {"commonest_accuracy": (_ACCURACY.yardstick(self.name, "commonest label"), right)}

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        task, (edges, train, classes) = cast(Labelled, data.task), _episodes(data)
        trained, tested = _numbers(data)
        ends = np.array(edges[1:])
        firsts = ends - 1 if task.pooling == "last" else np.array(edges[:-1]) + task.warmup
        bounds = np.column_stack([firsts, ends]).ravel()[:-1]

        def score(runs: Sequence[Run]) -> Score:
            sums = np.add.reduceat(runs[0].responses, bounds, dtype=float)[::2]
            pooled = sums / (ends - firsts)[:, None]
            found = classify(pooled[:train], trained, pooled[train:], readout.ridge)
            confusion = np.zeros((len(classes), len(classes)))
            np.add.at(confusion, (tested, found.guesses), 1)
            return {
                "accuracy": np.mean(found.guesses == tested),
                "confusion": confusion,
                "validation_accuracy": found.validation_accuracy,
                "validation_r2": found.validation_r2,
                "chosen_ridge": found.ridge,
            }

        return score
