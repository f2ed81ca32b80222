"""Arrays from the user's Python: given under a task's keys, or returned by a function."""

from collections.abc import Callable, Mapping
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import PlainSerializer, PlainValidator, model_validator

from laser_rc.arrays import Floats
from laser_rc.digest import digest
from laser_rc.files.python import PythonName
from laser_rc.tasks.base import Source, SourcedTask
from laser_rc.validation import InputError, described, located, unknown

_STAND_IN = "given in Python, "
_LARGEST = 1e38
_MOST_CHANNELS = 1000


def as_table(given: Any) -> Floats:
    """Numbers of shape (sample,) or (sample, channel), as the latter."""
    try:
        values = np.ma.filled(np.ma.asarray(given).astype(float, casting="same_kind"), np.nan)
    except (TypeError, ValueError):
        raise InputError(f"give an array of real numbers, not {given!r:.40}") from None
    if values.ndim not in (1, 2) or not values.size or values[0].size > _MOST_CHANNELS:
        raise InputError(
            f"give shape (samples,), or (samples, channels) with up to {_MOST_CHANNELS:,} "
            f"channels, not {values.shape}"
        )
    table = np.array(values, order="C").reshape(len(values), -1)
    if not (usable := (np.abs(table) < _LARGEST).all(axis=1)).all():
        raise InputError(f"the sample at index {usable.argmin()} is not a finite number below 1e38")
    return table


@dataclass(frozen=True)
class Given:
    """An array in a task's settings. Where those are written down, its digest stands in for it."""

    text: str
    value: Any = field(default=None, compare=False, repr=False)


def _digest(value: Any) -> str:
    arrays = value if isinstance(value, list) else [value]
    return digest(b"".join(f"{a.dtype} {a.shape}".encode() + a.tobytes() for a in arrays))


class Holds:
    """Annotates a `Given` field with the function that checks and converts its value."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self.convert = convert

    def _validate(self, given: Any) -> Given | None:
        if given is None or isinstance(given, Given):
            return given
        if isinstance(given, str) and given.startswith(_STAND_IN):
            return Given(given)
        value = self.convert(given)
        return Given(_STAND_IN + _digest(value), value)

    def __get_pydantic_core_schema__(self, _: Any, handler: Any) -> Any:
        checked = PlainValidator(self._validate, json_schema_input_type=list[Any] | str | None)
        written = PlainSerializer(lambda given: given and given.text)
        return handler.generate_schema(Annotated[Any, checked, written])


class FromPython(SourcedTask):
    """Takes its `array_options` from the study, or from what `function` returns."""

    needed: ClassVar[tuple[str, ...]]

    function: str | None = described(
        None, "function that returns the arrays: FILE:NAME, relative to the study"
    )

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [name for name in self.array_options if getattr(self, name)]
        if self.function and given:
            raise ValueError(f"give `function` or `{given[0]}`, not both")
        if not self.function and not set(self.needed) <= set(given):
            arrays = " and ".join(f"`{name}`" for name in self.needed)
            raise ValueError(f"give `function: FILE:NAME`, or {arrays}")
        return self

    @property
    def source_options(self) -> set[str]:
        return {"function", *self.array_options}

    def packed(self, arrays: Mapping[str, Any]) -> Source:
        """Check the converted arrays against each other, and give what `data_from` takes."""
        raise NotImplementedError

    def fetch(self, folder: Path) -> Source:
        if self.function:
            name = PythonName.read(self.function, folder)
            with chdir((folder / Path(name.file).expanduser()).parent):  # its data lie beside it
                function = name.load()
                with name.blamed():
                    returned = function()
            with located(self.function):
                return self.packed(self._converted(returned))
        held = {key: given for key in self.array_options if (given := getattr(self, key))}
        for key in [key for key, given in held.items() if given.value is None]:
            raise InputError(
                f"{key}: a written study does not hold this array; "
                "give it to `run` again, or return it from a `function`"
            )
        return self.packed({key: given.value for key, given in held.items()})

    def _converted(self, returned: Any) -> dict[str, Any]:
        """A function returns a dict of the keys, a tuple in their order, or the first alone."""
        keys = self.array_options
        if not isinstance(returned, Mapping):
            parts = returned if isinstance(returned, tuple) else (returned,)
            if len(parts) > len(keys):
                raise InputError(f"return ({', '.join(keys)}), not {len(parts)} values")
            returned = dict(zip(keys, parts, strict=False))
        for name in returned.keys() - set(keys):
            raise InputError(unknown("key", name, keys))
        for name in [name for name in self.needed if returned.get(name) is None]:
            raise InputError(f"it returns no `{name}`; return ({', '.join(self.needed)})")
        converted = {}
        for name in [name for name in keys if returned.get(name) is not None]:
            (holds,) = type(self).model_fields[name].metadata
            with located(name):
                converted[name] = holds.convert(returned[name])
        return converted
