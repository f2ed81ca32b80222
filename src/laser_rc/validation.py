"""The base of every settings model, and the wording of what it refuses."""

import difflib
import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WrapValidator,
    model_validator,
)

from laser_rc.units import NAMED_UNITS, Current, as_text, in_unit

Found = TypeVar("Found")


class InputError(ValueError):
    """Something that the user can put right; the message says what and how."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def _one_number(value: Any) -> Any:
    if type(value) is float and value:
        return value
    if isinstance(value, bool):
        raise ValueError(f"give a number, not {str(value).lower()}")
    if isinstance(value, list | tuple | dict):
        raise ValueError("give one number; a study takes several under a sweep's `axes:`")
    return 0 if value == 0 else value  # −0.0 and 0.0 must make one key


Number = Annotated[float, BeforeValidator(_one_number)]
Whole = Annotated[int, BeforeValidator(_one_number)]


def _keeping_current(value: Any, validate: Any) -> float:
    return Current(validate(value)) if isinstance(value, Current) else validate(value)


Pump = Annotated[
    Number,
    WrapValidator(_keeping_current),
    PlainSerializer(lambda value: str(value) if isinstance(value, Current) else value),
]
"""In units of the threshold pump, or a current."""


def lower_case(word: Any) -> Any:
    return word.lower() if isinstance(word, str) else word


ANY_CASE = BeforeValidator(lower_case)


def lower_case_keys(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    lowered = {}
    for key, value in values.items():
        if str(key).lower() in lowered:
            raise InputError(f"{key!r} is given twice; keep one")
        lowered[str(key).lower()] = value
    return lowered


def described(default: Any, meaning: str, symbol: str = "", unit: str = "", **limits: Any) -> Any:
    """A field that also carries what plots and the reference page say about it."""
    extra: dict[str, Any] = {"symbol": symbol, "unit": unit}
    return Field(default, description=meaning, json_schema_extra=extra, **limits)


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """A message that names an unknown `what` and the nearest known one."""
    choices = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1)
    fix = f"did you mean {nearest[0]!r}?" if nearest else f"use one of: {', '.join(choices)}"
    return f"unknown {what} {name!r}; {fix if choices else 'there are none'}"


def count_of_cores(name: str, given: Any) -> int | None:
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < 1:
        raise InputError(f"{name}: give a whole number of 1 or more, not {given!r}")
    return int(given)


def listed(package: str, *homes: str) -> list[Any]:
    """The objects of a package, each named as `module:name`, so that listing one takes a line."""
    return [pkgutil.resolve_name(f"{package}.{home}") for home in homes]


def named(what: str, name: Any, known: Mapping[str, Found]) -> Found:
    """What `known` holds under `name`, or an error that suggests the nearest name."""
    if not isinstance(name, str) or name not in known:
        raise InputError(unknown(what, name, known))
    return known[name]


def _unit_of(described: Any) -> str | None:
    """The unit of a field that can be given in others."""
    unit = (described or {}).get("unit", "")
    return None if unit in NAMED_UNITS else unit


def _allow_units(schema: dict[str, Any]) -> None:
    for field in schema["properties"].values():
        for kind in field.get("anyOf", [field]) if _unit_of(field) else ():
            if kind.get("type") == "number":
                kind["type"] = ["number", "string"]


class Settings(BaseModel):
    """Frozen, with no unknown keys and no NaN."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        json_schema_extra=_allow_units,
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys_and_units(cls, values: Any) -> Any:
        known = cls.__pydantic_fields__.keys()
        if isinstance(values, dict) and not values.keys() <= known:
            values = lower_case_keys(values)
            if extra := values.keys() - known:
                raise ValueError(unknown("key", min(extra), known))
        if isinstance(values, dict):
            for name in cls.units().keys() & values.keys():
                if not isinstance(values[name], float):
                    values = values | {name: cls.in_si(name, values[name])}
        return values

    @classmethod
    @cache
    def units(cls) -> dict[str, str]:
        found = {name: _unit_of(f.json_schema_extra) for name, f in cls.__pydantic_fields__.items()}
        return {name: unit for name, unit in found.items() if unit}

    @classmethod
    def in_si(cls, name: str, value: Any) -> Any:
        """A field's value as a plain number, if it came with a unit."""
        if not (isinstance(text := as_text(value), str) and name in cls.units()):
            return value
        try:
            return in_unit(text, cls.units()[name])
        except ValueError as error:
            raise InputError(f"{name}: {error}") from None

    def given(self) -> dict[str, Any]:
        """The values that were set, without the defaults."""
        return {name: value for name, value in self if name in self.model_fields_set}


Model = TypeVar("Model", bound=Settings)


def validated(model: type[Model], values: Mapping[str, Any], context: Any = None) -> Model:
    """Build `model`, or raise one `InputError` that names the first faulty key and the fix."""
    try:
        return model.model_validate(values, context=context)
    except ValidationError as failure:
        error = failure.errors()[0]
        place = ".".join(str(part) for part in error["loc"] if part != "[key]")
        if error["type"] == "value_error":
            message = str(error["ctx"]["error"])
        elif error["type"] == "missing":
            message = "this key is missing; add it"
        elif error["type"] in ("model_type", "dict_type", "model_attributes_type"):
            message = f"give `key: value` pairs, not {error['input']!r:.60}"
        else:
            rule = error["msg"].replace("Input should be", "must be")
            message = f"{rule}, not {error['input']!r:.60}"
        raise InputError(f"{place}: {message}" if place else message) from None


def annotations(model: type[Settings], name: str, value: Any = None) -> dict[str, str]:
    """A field's meaning, symbol and unit, as attributes for a labelled array."""
    field = model.model_fields[name]
    extra: Any = field.json_schema_extra or {}
    found = {
        "long_name": (field.description or "").partition(":")[0],
        "symbol": extra.get("symbol"),
    }
    unit = "A" if isinstance(value, Current) else extra.get("unit") or "1"
    return {key: text for key, text in found.items() if text} | {"units": unit}
