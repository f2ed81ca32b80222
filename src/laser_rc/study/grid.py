"""A sweep laid out as a grid, whose cells are setups."""

import copy
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, Self, get_args

from laser_rc.measures import MEASURES
from laser_rc.models import DEFAULT_MODEL, model_named
from laser_rc.models.base import Reservoir
from laser_rc.models.recorded import Recorded
from laser_rc.readout.options import Readout
from laser_rc.runs.trial import Scoring, Setup
from laser_rc.study.axes import MAX_RUNS, axis_labels, axis_values
from laser_rc.study.parameters import Parameters
from laser_rc.study.recordings import seeds_of_recordings
from laser_rc.study.schema import Study
from laser_rc.study.task_data import TaskCache
from laser_rc.validation import InputError, Settings, annotations, located, named, validated

_FRESH_INPUT = 1000
_MOST_KEPT_CELLS, _CELLS_AT_ONCE = 20_000, 128


class Grid:
    """`axes` holds every axis's values; `dims` maps each dimension to the axes that move on it."""

    def __init__(self, study: Study, name: str, tasks: TaskCache, section: str = "sweeps") -> None:
        self.name, self.sweep, self._tasks = name, study.sweeps[name], tasks
        self.where = f"{section}.{name}"
        with located(f"{self.where}.task"):
            self.task = named("task", self.sweep.task, study.tasks)
        self.measure = MEASURES[self.sweep.measure or self.task.default_measure]
        self._parameters = type(study.parameters)
        self._fixed: dict[type[Settings], dict[str, Any]] = {
            self._parameters: study.parameters.given() | self.sweep.parameters.given(),
            type(self.task): self.task.given(),
            Readout: study.readout.given() | self.sweep.readout.given(),
        }
        self._owners = {
            key: owner for owner in self._fixed for key in owner.model_fields if key != "kind"
        }
        with located(f"{self.where}.axes"):
            self.axes = {axis: self._values(axis) for axis in self.sweep.axes}
        self.labels = {axis: axis_labels(axis, values) for axis, values in self.axes.items()}
        """What stands for each value in a map."""
        names = self.axes.get("model") or [
            self._fixed[self._parameters].get("model", DEFAULT_MODEL)
        ]
        self.models = {name: model_named(name) for name in names}
        self._varied = self.axes
        with located(self.where):
            self.seeds = self._take_seeds(study)
            self.seeds = seeds_of_recordings(self)
            self._lay_out(self.sweep.linked)

    def _values(self, axis: str) -> list[Any]:
        owner = named("axis", axis, self._owners)
        annotation = owner.model_fields[axis].annotation
        whole = annotation is int or any(int in get_args(part) for part in get_args(annotation))
        fixed = {} if owner is self._parameters else self._fixed[owner]
        is_a_users = axis in self._parameters.model_fields.keys() - Parameters.model_fields.keys()
        if is_a_users and owner is not self._parameters:
            raise InputError(f"{axis} names an option of the task too; rename the parameter")
        given = axis_values(self.sweep.axes[axis], whole, partial(self.in_si, axis))
        values = [getattr(validated(owner, fixed | {axis: value}), axis) for value in given]
        if len(set(map(type, axis_labels(axis, values)))) > 1:
            raise InputError(f"{axis}: give all names or all numbers, and currents or none")
        return values

    def _take_seeds(self, study: Study) -> list[int]:
        fixed = self._fixed[self._parameters].pop("seed", None)
        count = self.sweep.seeds or study.seeds
        # A sweep's own seed may replace the study's count; anything else is a contradiction.
        study_wide = "seeds" in study.given() and "seed" not in self.sweep.parameters.given()
        if fixed is not None and count > 1 and (self.sweep.seeds or study_wide):
            raise InputError(
                f"`seed: {fixed}` makes one run but `seeds:` asks for {count}; keep one"
            )
        if "seed" not in self.axes:
            return list(range(count)) if fixed is None else [fixed]
        if self.sweep.seeds:
            raise InputError("`seeds:` has no effect beside a `seed` axis; keep one")
        _require_distinct("seed", self.labels.pop("seed"))
        return self.axes.pop("seed")

    def _lay_out(self, groups: Sequence[tuple[str, ...]]) -> None:
        linked = [axis for group in groups for axis in group]
        with located("linked"):
            for axis in linked:
                named("axis", axis, self.axes)
        _require_distinct("linked", linked)
        led = {group[0]: group for group in groups if group}
        self.dims = {a: led.get(a, (a,)) for a in self.axes if a in led or a not in linked}
        for group in self.dims.values():
            lengths = {axis: len(self.axes[axis]) for axis in group}
            if len(set(lengths.values())) > 1:
                raise InputError(f"linked: these axes need as many values each, not {lengths}")
            together = list(zip(*(self.axes[axis] for axis in group), strict=True))
            _require_distinct(", ".join(group), together if group[1:] else self.axes[group[0]])
        self.shape = tuple(len(self.axes[dim]) for dim in self.dims)
        self.size = math.prod(self.shape)
        dim_of = {axis: dim for dim, group in enumerate(self.dims.values()) for axis in group}
        self._strides = [
            (axis, math.prod(self.shape[dim_of[axis] + 1 :]), len(values))
            for axis, values in self.axes.items()
        ]
        if (runs := self.size * len(self.seeds)) > MAX_RUNS:
            raise InputError(
                f"{runs:,} runs is past the limit of {MAX_RUNS:,}; use fewer values or seeds"
            )
        self.parameter_axes = [axis for axis in self.axes if self._owners[axis] is self._parameters]
        self._other_axes = [axis for axis in self.axes if axis not in self.parameter_axes]
        self._scorings: dict[tuple[Any, ...], tuple[Scoring, dict[str, Any]]] = {}
        self._known: dict[type[Reservoir], tuple[dict[str, Any], list[str]]] = {}
        """The fixed values and the axes that each model has."""
        self._cells: dict[int, Setup] = {}

    @property
    def points(self) -> dict[str, list[Any]]:
        """The labels along each dimension, and then the seeds."""
        return {dim: self.labels[dim] for dim in self.dims} | {"seed": self.seeds}

    @property
    def has_mask_values(self) -> bool:
        masks = self.axes.get("mask") or [self._fixed[self._parameters].get("mask")]
        return any(isinstance(mask, tuple) for mask in masks)

    def annotations(self, axis: str) -> dict[str, str]:
        return annotations(self._owners[axis], axis, self.axes.get(axis, [None])[0])

    def in_si(self, axis: str, value: Any) -> Any:
        return self._owners[axis].in_si(axis, value)

    def says(self, parameter: str) -> bool:
        """Whether the study gives this parameter a value here."""
        return parameter in self.axes or self._fixed[self._parameters].get(parameter) is not None

    def place(self, index: int, table: Mapping[str, list[Any]] | None = None) -> dict[str, Any]:
        """Every axis's value in the cell at this flat index, or its entry in `table`."""
        table = table or self.axes
        return {axis: table[axis][index // stride % size] for axis, stride, size in self._strides}

    def cell(self, index: int) -> Setup:
        if index in self._cells:
            return self._cells[index]
        try:
            setup = Setup.of(*self._parts(self.place(index)))
        except InputError as error:
            at = "".join(f", {a} = {label}" for a, label in self.place(index, self.labels).items())
            raise InputError(f"{self.where}{at}: {error}") from None
        if self.size <= _MOST_KEPT_CELLS:
            self._cells[index] = setup
        return setup

    def reservoir(self, index: int) -> Reservoir:
        """Of a cell that has been checked."""
        return self._parts(self.place(index))[0]

    def cells(self) -> Iterator[Setup]:
        if self.size <= _MOST_KEPT_CELLS:
            return map(self.cell, range(self.size))
        return chain.from_iterable(map(self._cells_from, range(0, self.size, _CELLS_AT_ONCE)))

    def _cells_from(self, first: int) -> Iterable[Setup]:
        indices = range(first, min(first + _CELLS_AT_ONCE, self.size))
        try:
            return Setup.of_each([self._parts(self.place(index)) for index in indices])
        except InputError:
            return map(self.cell, indices)  # which names the cell at fault

    def _parts(self, place: Mapping[str, Any]) -> tuple[Reservoir, Scoring]:
        fixed = self._fixed[self._parameters]
        model = self.models[place.get("model") or fixed.get("model", DEFAULT_MODEL)]
        others = tuple(map(place.get, self._other_axes))
        if others not in self._scorings:
            self._scorings[others] = self._scoring(place)
        scoring, on_the_light = self._scorings[others]
        # What no model of the study has was refused beforehand.
        if model not in self._known:
            known = model.model_fields
            axes = [axis for axis in self.parameter_axes if axis in known]
            self._known[model] = {name: fixed[name] for name in fixed if name in known}, axes
        shared, axes = self._known[model]
        own = shared | {axis: place[axis] for axis in axes} | on_the_light
        reservoir = validated(model, model.comparable(own, self._varied))
        if isinstance(reservoir, Recorded):
            reservoir = self._tasks.recordings.loaded(reservoir, scoring, self.seeds[0])
        return reservoir, scoring

    def _scoring(self, place: Mapping[str, Any]) -> tuple[Scoring, dict[str, Any]]:
        """Also the readout's options that act before the light is sampled, and so in the model."""
        data, readout = self._tasks.data(self._at(type(self.task), place)), self._at(Readout, place)
        for name, model in self.models.items():
            self.measure.check(data, readout, model)
            if readout.bandwidth and "bandwidth" not in model.model_fields:
                raise InputError(f"model {name} has no light for `bandwidth` to act on; remove it")
        early = {"efficiency", "bandwidth"} if readout.bandwidth else set()
        late = Readout(**readout.model_dump(exclude=early))
        return Scoring.of(data, self.measure, late), readout.model_dump(include=early)

    def _at(self, owner: Any, place: Mapping[str, Any]) -> Any:
        own = {axis: value for axis, value in place.items() if self._owners[axis] is owner}
        return validated(owner, self._fixed[owner] | own)

    def afresh(self, index: int, seeds: int) -> Self:
        """One cell alone, on seeds and an input that no cell of this grid has seen."""
        fresh = copy.copy(self)
        fresh.axes, fresh.labels = (
            {axis: [value] for axis, value in self.place(index, table).items()}
            for table in (self.axes, self.labels)
        )
        if self.task.is_random:
            used = self.axes.get("input_seed", [self.task.input_seed])
            fresh.axes["input_seed"] = fresh.labels["input_seed"] = [max(used) + _FRESH_INPUT]
        fresh.seeds = [max(self.seeds) + 1 + i for i in range(seeds)]
        fresh._lay_out(())
        return fresh


def _require_distinct(name: str, values: list[Any]) -> None:
    value, count = (Counter(values).most_common(1) or [(None, 0)])[0]
    if count > 1:
        raise InputError(f"{name}: {value!r:.80} is given twice; keep one")
