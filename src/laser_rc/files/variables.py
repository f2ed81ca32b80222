"""Read columns from named arrays."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files.containers import Variable, Variables, in_memory
from laser_rc.files.limits import check_count
from laser_rc.files.names import listed, matches, position, unknown_name
from laser_rc.files.reading import Found
from laser_rc.files.source import Column, ColumnInFile, Onward, Wanted
from laser_rc.validation import InputError

_REAL = "biuf"


def read_variables(variables: Variables, source: ColumnInFile, columns: Wanted) -> list[Found]:
    variables = variables | _fields(variables)
    variables = {name: item for name, item in variables.items() if not item.dtype.names}
    if isinstance(columns, Onward):
        return _read_onward(*_choose(variables, columns.first), columns.count, source)
    return [_read(*_choose(variables, column), source) for column in columns]


def _read_onward(
    name: str, variable: Variable, first: int | None, count: int, source: ColumnInFile
) -> list[Found]:
    lengths = [length for length in variable.shape if length > 1]
    width = lengths[1] if len(lengths) > 1 else 1
    if lengths and width > lengths[0]:
        raise InputError(
            f"{name!r} has {lengths[0]} rows and {width} columns; transpose it, so that each "
            "sample has a row"
        )
    check_count(prod(variable.shape))
    whole = in_memory(np.asarray(variable.read((slice(None),) * len(variable.shape))))
    whole = whole._replace(attributes=variable.attributes)
    last = max(min(first + count - 1, width), first) if first else width
    return [_read(name, whole, number, source) for number in range(first or 1, last + 1)]


def _fields(variables: Variables) -> Variables:
    """Each field of an array of records, as an array of its own."""

    def field(variable: Variable, key: str) -> Variable:
        return Variable(variable.shape, variable.dtype[key], lambda at: variable.read(at)[key])

    prefix = "{}/" if list(variables) != ["array"] else ""
    return {
        prefix.format(name) + key: field(variable, key)
        for name, variable in variables.items()
        for key in variable.dtype.names or ()
    }


def _choose(variables: Variables, column: Column) -> tuple[str, Variable, int | None]:
    """The variable that is meant, and the number of its column if one was given."""
    names = list(variables)
    series = [
        n for n, item in variables.items() if item.dtype.kind in _REAL and prod(item.shape) > 1
    ]
    if not names:
        raise InputError("it holds no array of numbers; save tables and objects as plain arrays")
    if not isinstance(column, str):
        if len(series) > 1:
            raise InputError(f"it holds {listed(series)}; give `column:` one of these names")
        name = (series or names)[0]
        return name, variables[name], column
    for path in column.strip("/"), column.replace(".", "/"):  # MATLAB spells it run.drive
        parent, _, number = path.rpartition("/")
        if matches(path, names):
            name = names[position("column", path, names)]
            return name, variables[name], None
        if number.isdecimal() and int(number) and matches(parent, names):
            name = names[position("column", parent, names)]
            return name, variables[name], int(number)
    raise InputError(unknown_name("column", column, series or names))


def _read(name: str, variable: Variable, number: int | None, source: ColumnInFile) -> Found:
    shape = variable.shape
    long_axes = [axis for axis, length in enumerate(shape) if length > 1] or [0]
    if variable.dtype.kind not in _REAL or len(long_axes) > 2 or not shape or not prod(shape):
        raise InputError(
            f"{name!r} is {variable.dtype} of shape {shape}; give rows of real numbers"
        )
    index: list[Any] = [0] * len(shape)
    width = shape[long_axes[1]] if len(long_axes) > 1 else 1
    if width > 1 and number is None:
        raise InputError(
            f"{name!r} has {shape[long_axes[0]]} rows and {width} columns; "
            f"choose one, as in `column: {name}/1`"
        )
    index[long_axes[-1]] = position("column", number, [""] * min(width, number or 1))
    length = shape[long_axes[0]]
    rows = range(source.first_row or 1, min(source.last_row or length, length) + 1)
    if not rows:
        raise InputError(f"{name!r} ends at row {length}, before `first_row`")
    check_count(len(rows))
    index[long_axes[0]] = slice(rows[0] - 1, rows[-1])
    values = _unpacked(np.asarray(variable.read(tuple(index))), variable.attributes)
    return Found(repr(name) + (f", column {number}" if width > 1 else ""), values, rows)


def _unpacked(stored: Any, attributes: Mapping[str, Any]) -> Floats:
    """The values that are meant, by NetCDF's conventions for gaps and for packing."""
    values = stored.astype(float)
    for key in "_FillValue", "missing_value":
        if key in attributes:
            values[np.isin(stored, attributes[key])] = np.nan
    if "scale_factor" in attributes:
        values *= attributes["scale_factor"]
    if "add_offset" in attributes:
        values += attributes["add_offset"]
    return values
