"""A sweep as a grid of cells, each a laser, an input and a way to score its runs."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args

from laser_rc.models.counting.parameters import Laser, Parameters
from laser_rc.models.counting.stepping import Shape, choose_shape
from laser_rc.readout.options import Readout
from laser_rc.study.axes import MAX_RUNS, Scalar, axis_values
from laser_rc.study.inputs import Input, Inputs
from laser_rc.study.keys import point_key, run_key, scoring_key
from laser_rc.study.measures import MEASURES, quantities_of
from laser_rc.study.schema import Study
from laser_rc.study.suitability import check_measure, check_target
from laser_rc.validation import InputError, Settings, annotations, located, unknown, validated

_REPLICATE_OFFSET = 2**32


class Scoring(NamedTuple):
    key: str
    measure: str
    input: Input
    readout: Readout


class Cell(NamedTuple):
    laser: Laser
    """Its seed is not yet set."""
    shape: Shape
    point: str
    scoring: Scoring

    def _seeds(self, seed: int) -> list[tuple[int, int | None]]:
        mask_seed = seed if self.laser.mask_seed is None else self.laser.mask_seed
        used = None if isinstance(self.laser.mask, tuple) else mask_seed
        replicates = MEASURES[self.scoring.measure].replicates
        return [(seed + i * _REPLICATE_OFFSET, used) for i in range(replicates)]

    def run_keys(self, seed: int) -> list[str]:
        """The run at this seed, then any that differ from it in their noise alone."""
        return [run_key(self.point, *seeds) for seeds in self._seeds(seed)]

    def lasers(self, seed: int) -> list[Laser]:
        return [self.laser.reseeded(*seeds) for seeds in self._seeds(seed)]


class Grid:
    """`axes` holds every axis's values; `dims` maps each dimension to the axes that move on it."""

    def __init__(self, study: Study, name: str, inputs: Inputs) -> None:
        self.name, self.sweep, self._inputs = name, study.sweeps[name], inputs
        if self.sweep.task not in study.tasks:
            raise InputError(
                f"sweeps.{name}.task: " + unknown("task", self.sweep.task, study.tasks)
            )
        self.task = study.tasks[self.sweep.task]
        self.measure = self.sweep.measure or self.task.default_measure
        self.quantities = quantities_of(self.measure, self.task.kind)
        self._fixed: dict[type[Settings], dict[str, Any]] = {
            Parameters: study.parameters.given() | self.sweep.parameters.given(),
            type(self.task): self.task.given(),
            Readout: study.readout.given() | self.sweep.readout.given(),
        }
        with located(f"sweeps.{name}.axes"):
            self._owners = {axis: self._owner(axis) for axis in self.sweep.axes}
            self.axes = {axis: self._values(axis) for axis in self.sweep.axes}
        with located(f"sweeps.{name}"):
            self.seeds = self._take_seeds(study)
            self.dims = self._link()
        self.shape = tuple(len(self.axes[dim]) for dim in self.dims)
        self.size = math.prod(self.shape)
        if self.size * len(self.seeds) > MAX_RUNS:
            raise InputError(
                f"sweeps.{name}: {self.size * len(self.seeds):,} runs is past the limit of "
                f"{MAX_RUNS:,}; use fewer values or seeds"
            )
        self._scorings: dict[tuple[Scalar, ...], Scoring] = {}
        self._laser_axes = [axis for axis in self.axes if self._owners[axis] is Parameters]
        self._other_axes = [axis for axis in self.axes if axis not in self._laser_axes]

    def _owner(self, axis: str) -> type[Settings]:
        owners = {
            key: model for model in self._fixed for key in model.model_fields if key != "kind"
        }
        if axis not in owners:
            raise InputError(unknown("axis", axis, owners))
        return owners[axis]

    def _values(self, axis: str) -> list[Scalar]:
        model = self._owners[axis]
        annotation = model.model_fields[axis].annotation
        whole = annotation is int or any(int in get_args(part) for part in get_args(annotation))
        fixed = {} if model is Parameters else self._fixed[model]
        given = axis_values(self.sweep.axes[axis], whole)
        values = [getattr(validated(model, fixed | {axis: value}), axis) for value in given]
        if len(set(map(type, values))) > 1:
            raise InputError(f"{axis}: give all names or all numbers")
        return values

    def _take_seeds(self, study: Study) -> list[int]:
        fixed = self._fixed[Parameters].pop("seed", None)
        count = self.sweep.seeds or study.seeds
        # A sweep's own seed may replace the study's count; anything else is a contradiction.
        study_wide = "seeds" in study.given() and "seed" not in self.sweep.parameters.given()
        if fixed is not None and count > 1 and (self.sweep.seeds or study_wide):
            raise InputError(
                f"`seed: {fixed}` makes one run but `seeds:` asks for {count}; keep one"
            )
        if "seed" not in self.axes:
            return list(range(count)) if fixed is None else [fixed]
        _require_distinct("seed", self.axes["seed"])
        return [int(seed) for seed in self.axes.pop("seed")]

    def _link(self) -> dict[str, tuple[str, ...]]:
        linked = [axis for group in self.sweep.linked for axis in group]
        for axis in linked:
            if axis not in self.axes:
                raise InputError("linked: " + unknown("axis", axis, self.axes))
        _require_distinct("linked", linked)
        groups = {group[0]: group for group in self.sweep.linked if group}
        dims = {a: groups.get(a, (a,)) for a in self.axes if a in groups or a not in linked}
        for dim, group in dims.items():
            _require_distinct(dim, self.axes[dim])
            lengths = {axis: len(self.axes[axis]) for axis in group}
            if len(set(lengths.values())) > 1:
                raise InputError(f"linked: these axes need as many values each, not {lengths}")
        return dims

    @property
    def points(self) -> dict[str, list[Any]]:
        """The values along each dimension, and then the seeds."""
        return {dim: self.axes[dim] for dim in self.dims} | {"seed": self.seeds}

    def annotations(self, axis: str) -> dict[str, str]:
        return annotations(self._owners.get(axis, Parameters), axis)

    def place(self, index: int) -> dict[str, Scalar]:
        """Every axis's value in the cell at this flat index."""
        values = {}
        for group, size in zip(reversed(self.dims.values()), reversed(self.shape), strict=True):
            index, position = divmod(index, size)
            for axis in group:
                values[axis] = self.axes[axis][position]
        return values

    def cell(self, index: int) -> Cell:
        place = self.place(index)
        try:
            scoring = self._scoring(place)
            laser = validated(
                Laser, self._fixed[Parameters] | {a: place[a] for a in self._laser_axes}
            )
            shape = choose_shape(laser, scoring.input.extent)
        except InputError as error:
            at = "".join(f", {axis} = {place[axis]}" for axis in self.axes)
            raise InputError(f"sweeps.{self.name}{at}: {error}") from None
        return Cell(laser, shape, point_key(laser, scoring.input.key), scoring)

    def cells(self) -> Iterator[Cell]:
        return map(self.cell, range(self.size))

    def _scoring(self, place: Mapping[str, Scalar]) -> Scoring:
        values = tuple([place[axis] for axis in self._other_axes])
        if values not in self._scorings:
            task, readout = self._at(type(self.task), place), self._at(Readout, place)
            check_measure(self.measure, task)
            made = self._inputs.of(task)
            check_target(self.measure, task, made.series.target)
            key = scoring_key(self.measure, task, made.target_key, readout)
            self._scorings[values] = Scoring(key, self.measure, made, readout)
        return self._scorings[values]

    def _at(self, model: Any, place: Mapping[str, Scalar]) -> Any:
        own = {axis: value for axis, value in place.items() if self._owners[axis] is model}
        return validated(model, self._fixed[model] | own)


def grid_named(sweep: str, grids: Mapping[str, Grid]) -> Grid:
    if sweep not in grids:
        raise InputError(unknown("sweep", sweep, grids))
    return grids[sweep]


def _require_distinct(name: str, values: list[Any]) -> None:
    value, count = (Counter(values).most_common(1) or [(None, 0)])[0]
    if count > 1:
        raise InputError(f"{name}: {value!r} is given twice; keep one")
