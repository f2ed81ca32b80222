"""The values along an axis: lists, ranges, or both."""

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from laser_rc.files import ColumnInFile
from laser_rc.files.python import PythonName
from laser_rc.units import Current
from laser_rc.validation import ANY_CASE, InputError, Number, Settings, Whole, validated

MAX_RUNS = 2_000_000
Scalar = bool | int | float | str


def _decimal(value: float) -> Decimal:
    return Decimal(repr(value))


class Range(Settings):
    """From `start` to `stop`, both included, by `step` or in `num` values."""

    start: Number
    stop: Number
    step: Number | None = None
    num: Annotated[Whole, Field(ge=1, le=MAX_RUNS)] | None = None
    scale: Annotated[Literal["linear", "log"], ANY_CASE] = "linear"

    @model_validator(mode="after")
    def _has_values(self) -> Self:
        if (self.step is None) == (self.num is None):
            raise ValueError("give either step or num")
        if self.scale == "log" and (self.num is None or min(self.start, self.stop) <= 0):
            raise ValueError("a log axis needs num, and a start and stop above 0")
        if self.step is not None:
            if self.step == 0 or (self.stop - self.start) / self.step < 0:
                raise ValueError("the axis is empty; give a step that leads from start to stop")
            if (self.stop - self.start) / self.step >= MAX_RUNS:
                raise ValueError(f"the axis is past the limit of {MAX_RUNS:,} runs; widen the step")
        return self

    def values(self, whole: bool) -> list[Scalar]:
        """Worked out in decimal, so that 0.41 on an axis is the 0.41 that one would type."""
        start, stop = _decimal(self.start), _decimal(self.stop)
        if self.step is not None:
            step = _decimal(self.step)
            return [float(start + i * step) for i in range(int((stop - start) / step) + 1)]
        count = self.num or 1
        shares = (Decimal(i) / max(1, count - 1) for i in range(count))
        if self.scale == "log":
            exact = (self.start * (self.stop / self.start) ** float(share) for share in shares)
        else:
            exact = (float(start + (stop - start) * share) for share in shares)
        if whole:
            return list(dict.fromkeys(map(round, exact)))
        return [float(f"{value:.12g}") for value in exact]


class RangeWithUnits(Settings):
    """A range whose ends or step have a unit, such as `4 ns`."""

    start: Number | str
    stop: Number | str
    step: Number | str | None = None
    num: Whole | None = None
    scale: str = "linear"

    def values(self, whole: bool, in_si: Callable[[Any], Any]) -> list[Scalar]:
        given = self.given()
        amounts = {key: in_si(given[key]) for key in ("start", "stop", "step") if given.get(key)}
        currents = [isinstance(amount, Current) for amount in amounts.values()]
        if any(currents) != all(currents):
            raise InputError("give start, stop and step all as currents, or none of them")
        values = validated(Range, given | amounts).values(whole)
        return [Current(value) for value in values] if any(currents) else values


def _range(given: dict[str, Any]) -> Range | RangeWithUnits:
    amounts = (value for key, value in given.items() if str(key).lower() not in ("scale", "num"))
    if str in map(type, amounts):
        return validated(RangeWithUnits, given)
    return validated(Range, given)


Item = Range | RangeWithUnits | PythonName | Scalar | tuple[Any, ...]
"""A tuple is one value that is itself a list, such as a mask."""


def _as_items(given: Any) -> tuple[Item, ...]:
    if not isinstance(given, list | tuple | dict):
        raise ValueError(f"give a list such as [{given}], or {{start, stop, step}}")
    items = [given] if isinstance(given, dict) else given
    if not items:
        raise ValueError("the axis is empty; give at least one value")
    for item in items:
        if not isinstance(item, dict | Scalar | list | tuple | PythonName):
            raise ValueError(f"an axis holds values and ranges, not {item!r:.40}")
    return tuple(_range(item) if isinstance(item, dict) else item for item in items)


Axis = Annotated[
    tuple[Item, ...],
    BeforeValidator(
        _as_items, json_schema_input_type=Range | RangeWithUnits | list[Item | ColumnInFile]
    ),
]


def axis_values(axis: Axis, whole: bool, in_si: Callable[[Any], Any]) -> list[Any]:
    """The values in the order given. Ranges mixed with other items are merged and sorted."""
    values: list[Any] = []
    for item in axis:
        if isinstance(item, RangeWithUnits):
            values += item.values(whole, in_si)
        else:
            values += item.values(whole) if isinstance(item, Range) else [in_si(item)]
    if any(isinstance(value, Current) for value in values):
        values = [Current(0) if value == 0 else value for value in values]
    mixed = len(axis) > 1 and any(isinstance(item, Range | RangeWithUnits) for item in axis)
    if mixed and not any(isinstance(value, str | tuple) for value in values):
        return sorted(set(values), key=float)
    return values


def axis_labels(axis: str, values: list[Any]) -> list[Scalar]:
    """A list of values, such as a mask, is named after its place among the different ones."""
    values = [str(value) if isinstance(value, PythonName) else value for value in values]
    numbers = {value: i for i, value in enumerate(dict.fromkeys(values), 1)}
    return [f"{axis} {numbers[value]}" if isinstance(value, tuple) else value for value in values]
