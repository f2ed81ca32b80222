"""Find one column of numbers in a file as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import charset_normalizer
import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files.numerals import is_gap, is_numeral, to_numbers
from laser_rc.validation import InputError, unknown

MAX_FILE_BYTES = 500_000_000
Row = tuple[int, list[str]]
"""A line's number, from 1, and its fields."""

_COMMA_DECIMAL = re.compile(r"[-+−]?\d+(,\d+)?([eE][-+]?\d+)?")


def read_column(
    path: Path, column: int | str | None = None, decimal: str | None = None
) -> tuple[Floats, Sequence[int]]:
    """The finite values of a column, by header name or number from 1, and the row of each.

    Titles, comments, empty rows and footers are passed over.
    """
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is past the limit of {MAX_FILE_BYTES:,} bytes")
        if path.suffix.lower() == ".npy":
            return _read_array(path, column)
        return _read_table(read_text(path), column, decimal)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def read_text(path: Path) -> str:
    return str(charset_normalizer.from_path(path).best() or "")


def _position(column: int | str | None, width: int, headers: Sequence[list[str]]) -> int:
    def plain(name: str) -> str:
        return " ".join(name.casefold().split())

    if isinstance(column, str):
        for header in headers:
            found = [i for i, name in enumerate(header) if name == column]
            found = found or [i for i, name in enumerate(header) if plain(name) == plain(column)]
            if len(found) > 1:
                raise InputError(f"{len(found)} columns are named {column!r}; give a number")
            if found:
                return found[0]
        if not headers:
            raise InputError(f"no header row names a column {column!r}; give a number from 1")
        raise InputError(unknown("column", column, headers[0]))
    if column is None and width > 1:
        raise InputError(f"it has {width} columns; add `column:` with a name or a number from 1")
    if (column or 1) > width:
        raise InputError(f"there is no column {column}; it has {width}, counted from 1")
    return (column or 1) - 1


def _read_array(path: Path, column: int | str | None) -> tuple[Floats, Sequence[int]]:
    try:
        with path.open("rb") as file:
            table = np.lib.format.read_array(file, allow_pickle=False)
    except ValueError:
        raise InputError("this is not an array of numbers as numpy.save writes it") from None
    if table.dtype.kind not in "biuf" or table.ndim not in (1, 2) or not table.size:
        raise InputError(f"give rows of real numbers, not {table.dtype} of shape {table.shape}")
    table = table.reshape(-1, 1) if table.ndim == 1 or len(table) == 1 else table
    values = table[:, _position(column, table.shape[1], [])].astype(float)
    if not (finite := np.isfinite(values)).all():
        row = int(finite.argmin())
        raise InputError(f"row {row + 1} has a gap ({values[row]}); fill it or cut the series")
    return values, range(1, len(values) + 1)


@lru_cache(maxsize=2)  # an axis of horizons asks for the same columns many times
def _read_table(
    text: str, column: int | str | None, decimal: str | None
) -> tuple[Floats, Sequence[int]]:
    numbered = enumerate(re.split(r"\r\n|\r|\n", text), 1)
    lines = [(row, line) for row, line in numbered if line.strip(" \t,;|\x1a\xa0\ufeff")]
    if not lines:
        raise InputError("it holds no text; give a text, CSV or .npy file")
    separator = _separator([line for _, line in lines if not _is_comment(line)], column, decimal)
    rows = [(row, _fields(line, separator)) for row, line in lines]
    comments = {row for row, line in lines if _is_comment(line)}
    first, last, width = _find_body([row for row in rows if row[0] not in comments])

    headers = [fields for row, fields in reversed(rows) if row < first and len(fields) >= width]
    headers = [fields[:width] for fields in headers if not any(fields[width:])]
    position = _position(column, width, headers)
    body = [(row, fields) for row, fields in rows if first <= row <= last and row not in comments]
    for row, fields in body:
        # With spaces between fields, a missing one would shift the others unnoticed.
        if any(fields[width:]) or (separator == " " and len(fields) < width):
            raise InputError(
                f"row {row} has {len(fields)} fields where the others have {width}: "
                "a gap, a stray separator or a non-number"
            )
    cells = [fields[position] if position < len(fields) else "" for _, fields in body]
    row_numbers = [row for row, _ in body]
    return to_numbers(cells, row_numbers, decimal, separator), row_numbers


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%", "//")) and not re.match(r"\s*#[A-Z/0]+[!?A]", line)


def _fields(line: str, separator: str) -> list[str]:
    line = line.lstrip("#% ") if _is_comment(line) else line
    if separator == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        fields = [field for field in line.split(separator) if field or separator != " "]
    return [field.strip() for field in fields]


def _sample(items: Sequence[object]) -> slice:
    """Rows from the later part of a file, where titles and headers are rare."""
    return slice(len(items) // 3, None, len(items) // 300 + 1)


def _separator(lines: list[str], column: int | str | None, decimal: str | None) -> str:
    """The separator that splits most rows; ';', which splits none, for a single column."""
    sample = lines[_sample(lines)]
    for separator in ";", "\t", "|", ",", " ":
        split = sum(len(_fields(line.strip(" "), separator)) > 1 for line in sample)
        if separator == "," and split and _commas_are_decimal(lines, column, decimal):
            continue
        if split > len(sample) / 2:
            return separator
    return ";"


def _commas_are_decimal(lines: list[str], column: int | str | None, decimal: str | None) -> bool:
    """Whether '1,5' is one number and not two."""
    rows = [line.split() for line in lines[_sample(lines)]]
    numeric = [row for row in rows if all(_COMMA_DECIMAL.fullmatch(word) for word in row)]
    if len(numeric) <= len(rows) / 2:
        return False
    if decimal:
        return decimal == ","
    if any(len(row) > 1 or "," not in row[0] or row[0].startswith("-0,") for row in numeric):
        return True
    start = next(i for i, line in enumerate(lines) if _COMMA_DECIMAL.fullmatch(line.strip()))
    if start and ("," in lines[start - 1] or isinstance(column, str)):
        return "," not in lines[start - 1]
    if column not in (None, 1):
        return False
    if any(re.search(r",0\d", row[0]) for row in numeric):
        return True
    raise InputError(
        f"{lines[start].strip()!r} could be one number or two; add `decimal: ','` if it is one, "
        "or `decimal: '.'` and a `column:` if it is two"
    )


def _find_body(rows: list[Row]) -> tuple[int, int, int]:
    """The first and last row of data, and its number of fields."""
    sample = [fields for _, fields in rows[_sample(rows)] if any(map(is_numeral, fields))]
    if not sample:
        raise InputError("it holds no rows of numbers")
    width = Counter(map(len, sample)).most_common(1)[0][0]
    usual = [fields for fields in sample if len(fields) == width]
    numeric = [i for i in range(width) if sum(is_numeral(f[i]) for f in usual) > len(usual) / 2]

    def is_data(fields: list[str], after_header: bool) -> bool:
        cells = [fields[i] for i in numeric if i < len(fields)]
        is_units = width > 1 and set(cells) <= {"", "-"}
        if is_units or any(fields[width:]):
            return False
        # A broken row is data, to be reported; passing over it would shift the series.
        numerals = sum(map(is_numeral, cells))
        wordless = all(is_gap(cell) or is_numeral(cell) or cell[0].isdigit() for cell in cells)
        looks_it = len(fields) >= width and (wordless or numerals > len(cells) / 2)
        return looks_it or (after_header and numerals > 0)

    after_header, first = False, rows[-1][0]
    for row, fields in rows:
        if is_data(fields, after_header):
            first = row
            break
        after_header = len(fields) == width and all(fields) and not any(map(is_numeral, fields))
    ends = (row for row, f in reversed(rows) if is_data(f, after_header=f[0][:1].isdigit()))
    last = next(ends, first)
    # A separator at the end of every row makes no column.
    while width > 1 and not any(fields[width - 1] for fields in usual):
        named = (f for row, f in rows if row < first and len(f) >= width and f[width - 1])
        if next(named, None):
            break
        width -= 1
    return first, last, width
