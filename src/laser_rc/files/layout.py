"""Find, from the top of a table, how to read the rest of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from laser_rc.files.cells import is_comment
from laser_rc.files.decimals import decimal_mark, shows_no_mark
from laser_rc.files.headers import find_column, find_headers, uncommented
from laser_rc.files.names import matches
from laser_rc.files.pattern import Pattern, Row, is_label
from laser_rc.files.separators import SPACE, find_separator, is_blank, split
from laser_rc.files.source import ColumnInFile, Onward, Wanted, named_columns
from laser_rc.files.start import find_first_row
from laser_rc.validation import InputError


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    is_decimal_open: bool
    """Whether only whole numbers have come, so that later rows must tell the mark."""
    pattern: Pattern
    above: list[Row]
    """The titles, settings and headers."""
    header: list[str]
    first_row: int
    width: int
    """The most numbers that a row of data may have."""
    are_rows_full: bool
    """Whether rows keep their separators, so that one with fewer may have lost a value."""
    positions: list[int]
    names: list[str]
    is_one_row: bool
    """Whether the values lie along a row, with a position each."""


def find_layout(lines: Sequence[tuple[int, str]], source: ColumnInFile, asked: Wanted) -> Layout:
    """`lines` are the first of a file, with their numbers."""
    start, columns = source.first_row or 1, named_columns(asked)
    if all(is_blank(line) for number, line in lines if number >= start):
        place = " from `first_row` on" if source.first_row else ""
        raise InputError(f"it holds no text{place}")
    separator = find_separator(lines, source, columns)
    rows = [Row(n, line, split(line, separator)) for n, line in lines if not is_blank(line)]
    body = [row for row in rows if row.number >= start and not is_comment(row.line)]
    comments = [split(uncommented(row.line), separator) for row in rows if is_comment(row.line)]
    wanted = [column for column in columns if isinstance(column, str)]
    in_body = [name for name in wanted if not any(matches(name, cells) for cells in comments)]

    pattern = Pattern(body)
    first = body[0] if source.first_row else find_first_row(body, pattern, in_body)
    above = _without_data([row for row in rows if row.number < first.number], pattern, wanted)
    headers = find_headers(above, pattern, separator)
    data = [row for row in body if row.number >= first.number and pattern.is_data(row)]
    width = pattern.width
    if separator != SPACE:  # a last column that is mostly empty shows by its name or its separator
        usual = pattern.usual[0].line.count(separator)
        full = (row.fields for row in data if row.line.count(separator) == usual)
        width = max(width, *map(len, headers[:2]), *map(len, full), 0)

    is_one_row = data == [first] and list(columns) in ([[None]] if headers else [[None], [1]])
    if is_one_row:
        positions, names = _along_row(first, headers), ["one row"]
    else:
        if isinstance(asked, Onward):
            low, high = pattern.numeric[0], pattern.numeric[-1] + 1
            if asked.first is not None:
                low = find_column(asked.first, headers, width, pattern)[0]
                high = max(min(high, low + asked.count), low + 1)
            columns = range(low + 1, high + 1)
        found = [find_column(column, headers, width, pattern) for column in columns]
        positions, names = [index for index, _ in found], [name for _, name in found]
    decimal = source.decimal or decimal_mark(data, positions, pattern, separator)
    return Layout(
        separator=separator,
        decimal=decimal,
        is_decimal_open=not decimal and separator != "," and shows_no_mark(data, pattern.numeric),
        pattern=pattern,
        above=above,
        header=headers[0] if headers else [],
        first_row=first.number,
        width=width,
        are_rows_full=_are_rows_full(data, pattern, separator),
        positions=positions,
        names=names,
        is_one_row=is_one_row,
    )


def _are_rows_full(data: Sequence[Row], pattern: Pattern, separator: str) -> bool:
    """Some programs leave out the separator of each empty cell at a row's end."""
    short = [pattern.is_short(row, separator) for row in data]
    recoveries = sum(before and not after for before, after in pairwise(short))
    return separator != SPACE and recoveries < min(3, len(data) / 5)


def _without_data(rows: Sequence[Row], pattern: Pattern, wanted: Sequence[str]) -> list[Row]:
    """Leave out the data above `first_row`. The first of them may be a header of numbers."""
    text = [row for row in rows if is_comment(row.line) or not pattern.is_data(row)]
    numbers = {row.number for row in text}
    top = next((row for row in rows if row.number not in numbers), None)
    if top and not any(matches(name, row.fields) for name in wanted for row in text):
        is_header = any(matches(name, top.fields) for name in wanted)
        return [*text, top] if is_header or (top is rows[-1] and not top.cell(0)) else text
    return text


def _along_row(row: Row, headers: Sequence[list[str]]) -> list[int]:
    """The positions of a row's values, after its label, pandas's index or a sheet's margin."""
    start = next((i for i, cell in enumerate(row.fields) if cell and row.number > 1), 0)
    has_index = any(names[start : start + 1] == [""] for names in headers[:1])
    has_label = is_label(row.cell(start)) or has_index
    return list(range(start + has_label, len(row.fields))) or [start]
