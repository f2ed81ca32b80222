"""Inputs and targets, as plain arrays."""

from pathlib import Path
from typing import Any

from laser_rc.tasks.base import Series, Task, TaskData
from laser_rc.validation import listed, lower_case, named, validated

__all__ = ["KINDS", "Series", "Task", "TaskData", "make_series"]

KINDS: dict[str, type[Task]] = {
    task.model_fields["kind"].default: task
    for task in listed(
        __name__,
        "forecasts:MackeyGlass",
        "forecasts:Lorenz",
        "forecasts:Pattern",
        "standard:Memory",
        "standard:Narma",
        "standard:SineSquare",
        "standard:Channel",
        "standard:Parity",
        "standard:Constant",
        "file:File",
        "series:OwnSeries",
        "sequences:OwnSequences",
        "sequences:SequenceFile",
    )
}


def make_series(kind: str, **settings: Any) -> Series:
    """The series of a task, given as in a study.

    >>> make_series("narma", train=500, test=200).input.shape
    (800,)
    """
    return validated(named("kind", lower_case(kind), KINDS), settings).data(Path()).series
