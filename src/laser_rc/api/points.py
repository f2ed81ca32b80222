"""From the arguments of `simulate` and `start` to reservoirs, and the labels of their responses."""

import itertools
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models import model_named, read_model
from laser_rc.models.base import Reservoir, require_effect
from laser_rc.models.recorded import Recorded
from laser_rc.models.recorded.reading import read_recording
from laser_rc.study.axes import axis_labels
from laser_rc.units import Current, as_text
from laser_rc.validation import (
    InputError,
    annotations,
    located,
    lower_case_keys,
    validated,
)

MAX_RUNS_IN_MEMORY = 1_000_000


def _plain(value: Any) -> Any:
    """Arrays and other iterables as nested lists."""
    value = as_text(value)
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return value
    return [_plain(item) for item in itertools.islice(value, MAX_RUNS_IN_MEMORY + 1)]


def _is_one_mask(values: list[Any], channels: int) -> bool:
    if channels > 1 and all(isinstance(row, list) for row in values):
        values = [item for row in values for item in row]
    return not any(isinstance(item, str | list) for item in values)


def _model_of(values: Mapping[str, Any]) -> type[Reservoir]:
    return model_named(values.get("model"))


def _value(name: str, given: Any) -> Any:
    value = _plain(given)
    if str(name).lower() != "model":
        return value
    if isinstance(value, list):
        return [read_model(item, Path()) for item in value]
    return read_model(value, Path())


class Points:
    """Every combination of the listed points, if any, and the parameters that are lists."""

    def __init__(self, points: Any, parameters: dict[str, Any], channels: int) -> None:
        self._fixed: dict[str, Any] = {}
        self._axes: dict[str, list[Any]] = {}
        for name, given in lower_case_keys(parameters).items():
            value = _value(name, given)
            if value == []:
                raise InputError(f"{name}: the list is empty; give at least one value")
            is_axis = isinstance(value, list) and not (
                name == "mask" and _is_one_mask(value, channels)
            )
            (self._axes if is_axis else self._fixed)[name] = value
        self._points = [{}] if points is None else self._checked(points)
        self.sizes = {} if points is None else {"point": len(self._points)}
        self.sizes |= {name: len(values) for name, values in self._axes.items()}
        if math.prod(self.sizes.values()) > MAX_RUNS_IN_MEMORY:
            raise InputError(
                f"the grid is past the limit of {MAX_RUNS_IN_MEMORY:,} runs; use a study"
            )
        self._scattered = dict.fromkeys(name for point in self._points for name in point)
        self.reservoirs = self._reservoirs()

    def _checked(self, given: Any) -> list[dict[str, Any]]:
        points = _plain(given)
        if not (
            isinstance(points, list) and points and all(isinstance(p, Mapping) for p in points)
        ):
            raise InputError("points: give a list of mappings, such as [{'eta': 0.1}]")
        points = [lower_case_keys({k: _value(k, v) for k, v in point.items()}) for point in points]
        for name in self._axes.keys() & {name for point in points for name in point}:
            raise InputError(f"{name} is both in `points` and a list of its own; keep one")
        return points

    def _reservoirs(self) -> list[Reservoir]:
        varied = {name: [p[name] for p in self._points if name in p] for name in self._scattered}
        varied |= self._axes
        shared = self._fixed.keys() | self._axes.keys()
        places = [
            dict(zip(self._axes, v, strict=True)) for v in itertools.product(*self._axes.values())
        ]
        models = {_model_of(self._fixed | {"model": name}) for name in varied.get("model", ())}
        # A shared parameter is passed over by the models that lack it, if another one has it.
        optional = {name for name in shared if any(name in m.model_fields for m in models)}
        if "model" in self._scattered:
            optional |= shared & _model_of(self._fixed).model_fields.keys()
        found = []
        for number, point in enumerate(self._points):
            with located(f"points[{number}]" if "point" in self.sizes else ""):
                for place in places:
                    model = _model_of(self._fixed | place | point)
                    lacking = optional - model.__pydantic_fields__.keys()
                    own = {k: v for k, v in (self._fixed | place).items() if k not in lacking}
                    found.append(validated(model, model.comparable(own | point, varied)))
        given = {name for name, value in self._fixed.items() if value is not None} | varied.keys()
        for name in given:
            require_effect(name, found)
        return found

    def read_recordings(self, u: Floats) -> None:
        """There is no split here, so all of the input serves to align them."""
        for number, each in enumerate(self.reservoirs):
            if isinstance(each, Recorded):
                self.reservoirs[number] = each.holding(
                    read_recording(each, Path(), u, slice(0, len(u)))
                )

    def coordinates(self) -> dict[str, Any]:
        """The values as validation understood them."""
        found = {}
        strides = {
            dim: math.prod([*self.sizes.values()][i + 1 :]) for i, dim in enumerate(self.sizes)
        }
        for name in *self._scattered, *self._axes:
            dim = name if name in self._axes else "point"
            along = self.reservoirs[: strides[dim] * self.sizes[dim] : strides[dim]]
            values = [getattr(reservoir, name, None) for reservoir in along]
            if None in values:
                values = self._axes.get(name) or [np.nan if v is None else v for v in values]
            owner = next(type(r) for r in self.reservoirs if hasattr(r, name))
            given = [owner.in_si(name, value) for value in self._axes.get(name, ())]
            if given and all(isinstance(value, Current) for value in given):
                values = given
            found[name] = (dim, axis_labels(name, values), annotations(owner, name, values[0]))
        return found
