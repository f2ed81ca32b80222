"""What every task is: frozen settings that make an input and a target."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.digest import digest
from laser_rc.validation import Settings, Whole, described

LONGEST = 10_000_000
MOST_CLASSES = 100

Source = Mapping[str, Any]
"""Arrays that came from the user's Python or file, by name."""


class Series(NamedTuple):
    """Both have warmup + train + test samples. `target[i]` is wanted after `input[i]`."""

    input: Floats
    """Shape (sample,), or (sample, channel)."""
    target: Floats
    """Shape (sample,), or (sample, column)."""


class Episodes(NamedTuple):
    """Labelled sequences, end to end in an input. Each begins with the task's `warmup` zeros."""

    edges: tuple[int, ...]
    """The sample at which each begins, and then the end of the last."""
    train: int
    """How many are for training. They come first."""
    classes: tuple[Any, ...]
    """The labels. The target holds positions among them."""


class Task(Settings):
    """What every task takes."""

    default_measure: ClassVar[str] = "nmse"
    levels: ClassVar[tuple[float, ...]] = ()
    """The values that the target can take, if it is a class."""
    target_options: ClassVar[tuple[str, ...]] = ()
    """The options that shape the target and leave the input alone."""
    is_random: ClassVar[bool] = True
    """Whether `input_seed` draws the input."""
    array_options: ClassVar[tuple[str, ...]] = ()
    """The options that hold the user's arrays, which cannot be axes."""

    kind: str
    warmup: Whole = described(100, "warm-up samples", ge=0, le=LONGEST)
    train: Whole = described(5000, "training samples", ge=10, le=LONGEST)
    test: Whole = described(2000, "test samples", ge=3, le=LONGEST)
    input_seed: Whole = described(0, "seed of the input", ge=0, lt=2**63)
    max_lag: Whole = described(100, "longest lag of memory and capacity", ge=1, le=10_000)

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.samples > LONGEST:
            raise ValueError(f"warmup + train + test is past the limit of {LONGEST:,} samples")
        return self

    @property
    def samples(self) -> int:
        return self.warmup + self.train + self.test

    @property
    def training(self) -> slice:
        return slice(self.warmup, self.warmup + self.train)

    def centred(self, values: Floats) -> Floats:
        return values - math.fsum(values[self.training]) / self.train

    def scaled(self, values: Floats) -> Floats:
        """One column, centred and scaled to ±0.5 by its training samples."""
        centred = self.centred(values)
        return centred * (0.5 / np.abs(centred[self.training]).max())

    def target_names(self, count: int) -> list[Any]:
        """What a map calls the columns of a target that has several."""
        return list(range(1, count + 1))

    def identity(self) -> Mapping[str, Any]:
        """The options that enter the key of a score."""
        return self.model_dump(exclude_defaults=True)

    def series(self) -> tuple[Floats, Floats]:
        """The input and the target."""
        raise NotImplementedError

    def data(self, folder: Path) -> "TaskData":
        """A task that reads files, which lie relative to `folder`, overrides this instead."""
        return TaskData(self, self.series())


class SourcedTask(Task):
    """A task whose arrays are fetched once, in the main process, whatever its other options."""

    is_random = False

    @model_validator(mode="after")
    def _has_no_seed(self) -> Self:
        if self.input_seed:
            raise ValueError(f"a task of kind {self.kind} has no seed; remove input_seed")
        return self

    @property
    def source_options(self) -> set[str]:
        """The options that say where the arrays come from."""
        raise NotImplementedError

    def identity(self) -> Mapping[str, Any]:
        options = self.model_dump(exclude_defaults=True, exclude=self.source_options)
        return options | {"train": self.train}

    def origin(self) -> str:
        """The same for all tasks that would fetch the same arrays."""
        return self.model_dump_json(include=self.source_options)

    def fetch(self, folder: Path) -> Source:
        raise NotImplementedError

    def data_from(self, source: Source) -> "TaskData":
        raise NotImplementedError

    def data(self, folder: Path) -> "TaskData":
        return self.data_from(self.fetch(folder))


class TaskData:
    """A task's samples, and the keys of their values. Names and paths never enter those."""

    def __init__(
        self,
        task: Task,
        series: Sequence[Floats],
        readings: Sequence[str] = (),
        episodes: Episodes | None = None,
    ) -> None:
        self.task, self.episodes = task, episodes
        self.readings = list(readings)
        """What was read from files, in words. Such data cannot be made again from the task."""
        # Single precision hides last-digit differences between machines from the keys.
        rounded = [np.asarray(values, "<f4") for values in series]
        rounded = [v[:, 0] if v.shape[1:] == (1,) else v for v in rounded]
        self.series = Series(*(values.astype(float) for values in rounded))
        self.input = self.series.input.reshape(task.samples, -1)
        self.target = self.series.target.reshape(task.samples, -1)

    @cached_property
    def extent(self) -> Extent:
        return Extent.of(self.input)

    @cached_property
    def input_key(self) -> str:
        channels = b"%d" % self.extent.channels if self.extent.channels > 1 else b""
        edges = repr(self.episodes.edges).encode() if self.episodes else b""
        return digest(self.input.astype("<f4").tobytes() + channels + edges)

    @cached_property
    def target_key(self) -> str:
        return digest(self.target.astype("<f4").tobytes())

    @cached_property
    def distinct_targets(self) -> int:
        return len(np.unique(self.target))

    def fed_another_draw(self, draw: int) -> "TaskData":
        """An unrelated input of the same kind, with this one as its target."""
        task, own = self.task, self.series.input
        if not task.is_random:  # there is no other draw, so the series starts halfway
            return TaskData(task, (np.roll(own, task.samples // 2, axis=0), own))
        seed = task.input_seed + 1 + draw
        return TaskData(task, (task.model_copy(update={"input_seed": seed}).series()[0], own))


def horizon_field(default: int | None, note: str = "") -> Any:
    return described(default, f"prediction horizon{note}", unit="samples", ge=0, le=100_000)
