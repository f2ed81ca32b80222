"""Find, from the top of a table, where its data begin and which columns are wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from laser_rc.files.cells import Kind, is_comment, kind_of, settled_mark
from laser_rc.files.names import matches, position
from laser_rc.files.pattern import Pattern, Row, is_label, is_whole
from laser_rc.files.separators import SPACE, find_separator, is_blank, split
from laser_rc.files.source import Column, ColumnInFile
from laser_rc.validation import InputError

_UNIT = re.compile(
    r"[(\[].*[)\]]|-*|[pnuµμmkMG]?(s|V|A|W|m|Hz)|dBm?|°?[CK]|a\.? ?u\.?"
    r"|(?i:sec(ond)?s?|volts?|sequence)"
)
_HEADER_ROWS = 100


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    pattern: Pattern
    above: list[Row]
    """The titles, settings and headers."""
    first_row: int
    width: int
    """The most numbers that a row of data may have."""
    positions: list[int]
    names: list[str]
    is_one_row: bool
    """Whether the values lie along a row, with a position each."""


def find_layout(
    lines: Sequence[tuple[int, str]], source: ColumnInFile, columns: Sequence[Column]
) -> Layout:
    """`lines` are the first of a file, with their numbers."""
    start = source.first_row or 1
    if all(is_blank(line) for number, line in lines if number >= start):
        place = " from `first_row` on" if source.first_row else ""
        raise InputError(f"it holds no text{place}")
    separator = find_separator([line for n, line in lines if n >= start], source, columns)
    rows = [Row(n, line, split(line, separator)) for n, line in lines if not is_blank(line)]
    body = [row for row in rows if row.number >= start and not is_comment(row.line)]
    wanted = [column for column in columns if isinstance(column, str)]

    pattern = Pattern(body)
    first = body[0] if source.first_row else _first_row(body, pattern, wanted)
    above = [row for row in rows if row.number < first.number]
    headers = _headers(above, pattern, separator)
    width = pattern.width
    data = [row for row in body if row.number >= first.number and pattern.is_data(row)]
    if separator != SPACE:  # a last column that is mostly empty shows by its name or its separator
        usual = pattern.usual[0].line.count(separator)
        full = (row.fields for row in data if row.line.count(separator) == usual)
        width = max(width, *map(len, headers[:2]), *map(len, full), 0)

    is_one_row = len(data) == 1 and list(columns) in ([[None]] if headers else [[None], [1]])
    if is_one_row:
        positions, names = _along_row(first, headers), ["one row"]
    else:
        titles = [*(headers[0] if headers else []), *[""] * width][:width]
        positions = [_position(column, headers, titles, pattern) for column in columns]
        names = [_name(column, i, titles) for column, i in zip(columns, positions, strict=True)]
    decimal = source.decimal or _decimal_mark(data, positions, pattern, separator)
    return Layout(
        separator, decimal, pattern, above, first.number, width, positions, names, is_one_row
    )


def _along_row(row: Row, headers: Sequence[list[str]]) -> list[int]:
    """The positions of a row's values, after its label, pandas's index or a sheet's margin."""
    start = next((i for i, cell in enumerate(row.fields) if cell and row.number > 1), 0)
    has_label = is_label(row.cell(start)) or any(not names[start] for names in headers[:1])
    return list(range(start + has_label, len(row.fields)))


def _first_row(rows: Sequence[Row], pattern: Pattern, wanted: Sequence[str]) -> Row:
    def is_named(row: Row) -> bool:
        return any(matches(name, row.fields) for name in wanted)

    start = next((i for i, row in enumerate(rows) if pattern.is_whole_row(row)), None)
    if start is None:
        raise InputError("no row is clearly data; add `first_row:`")
    # What looks like data above the only header with the wanted name is another table.
    header = next(
        (i for i, row in enumerate(rows) if is_named(row) and not pattern.is_data(row)), 0
    )
    if header > start:
        later = (i for i in range(header, len(rows)) if pattern.is_whole_row(rows[i]))
        start = next(later, start)
    # A broken row is data, to be reported; passing over it would shift the series.
    while start and pattern.is_data(rows[start - 1]):
        if len(rows[start - 1].fields) == 1 and rows[start - 1].kind(0) is Kind.STAMP:
            break  # a date as a title
        start -= 1

    first, following = rows[start], rows[start + 1 : start + 2]
    if following:
        has_header = start > 0 and len(rows[start - 1].fields) >= pattern.width
        has_empty_corner = pattern.is_first_column_full and not first.cell(0)
        is_numbered = _is_numbered_header(first, pattern, has_empty_corner)
        if is_numbered and has_empty_corner and not has_header:
            return following[0]  # as pandas writes it, with no name for the index
        if (is_numbered and has_empty_corner) or (
            (is_numbered or has_empty_corner) and not has_header
        ):
            raise _in_doubt(first, following[0])
        # Above rows that have labels, a title such as 'Run 7' differs only by standing apart.
        if (
            first.cell(0) in pattern.labels
            and following[0].number > first.number + 1
            and not has_header
        ):
            raise _in_doubt(first, following[0])
    # Between a header and the first whole row, there may be several broken ones.
    for i in reversed(range(max(start - 3, 0), start)):
        row = rows[i]
        if is_named(row) or row.number + 1 < rows[i + 1].number:
            break
        if pattern.resembles_data(row, may_be_header=True):
            raise _in_doubt(row, first)
        if len(row.fields) >= pattern.width > 1:
            break
    return first


def _in_doubt(row: Row, following: Row) -> InputError:
    return InputError(
        f"{row} could be a header or data; add `first_row: {following.number}` if it is a header, "
        f"or `first_row: {row.number}` if it is data"
    )


def _is_numbered_header(row: Row, pattern: Pattern, has_empty_corner: bool) -> bool:
    """Whether a row such as ',0', '0,1,2' or '0,850,1550' names columns of other numbers."""
    cells = {i: row.cell(i) for i in pattern.numeric if row.cell(i)}
    if not cells or not all(map(is_whole, cells.values())):
        return False
    counting = [str(i) for i in range(len(cells) + 1)]
    from_zero = list(cells.values()) == counting[:-1]
    if from_zero and has_empty_corner:
        return True
    counts = from_zero or (len(cells) > 2 and list(cells.values()) == counting[1:])
    is_small = len(pattern.usual) * len(pattern.numeric) < 8  # too few to tell what is unusual
    return not is_small and any(
        counts or not pattern.is_in_range(row, i, cell)
        for i, cell in cells.items()
        if not pattern.is_spelled_alike(row, i, cell)
    )


def _headers(above: Sequence[Row], pattern: Pattern, separator: str) -> list[list[str]]:
    """The rows that have a name for each column, from the data upwards."""
    headers = []
    widths = {len(row.fields) for row in pattern.usual}
    for row in reversed(above[-_HEADER_ROWS:]):
        line = re.sub(r"^\s*([#%]+|//) *", "", row.line)
        if separator == SPACE:
            # A name may hold spaces: 'time (s)  drive current (mA)'.
            cuts = r"\s*,\s*", r"\s{2,}|\t", r"\s+(?![\s(\[])"
            ways = [split(line, SPACE), *(re.split(cut, line.strip()) for cut in cuts)]
            ways = ways[1:] if ways[0] and ways[0][0].endswith(",") else ways
            headers += [names for names in ways if len(names) in widths][:1]
        elif len(names := split(line, separator)) > pattern.numeric[-1]:
            headers.append(names)
    # Units come after the names above them.
    if len(headers) > 1 and all(map(_UNIT.fullmatch, headers[0][: pattern.width])):
        headers[:2] = headers[1], headers[0]
    return headers


def _position(
    column: Column, headers: Sequence[list[str]], titles: list[str], pattern: Pattern
) -> int:
    if isinstance(column, str):
        titles = next((names for names in headers if matches(column, names)), titles)
    elif column is None and len(pattern.numeric) == 1:
        only = pattern.numeric[0]
        if not any(titles[only + 1 :]) and all(
            sum(map(bool, r.fields)) == 1 for r in pattern.usual
        ):
            return only
    return position("column", column, titles)


def _name(column: Column, position: int, titles: Sequence[str]) -> str:
    title = column if isinstance(column, str) else titles[position]
    return f"column {position + 1}" + (f" {title!r}" if title else "")


def _decimal_mark(
    rows: Sequence[Row], positions: Sequence[int], pattern: Pattern, separator: str
) -> str | None:
    """The mark that the wanted cells settle, or failing them the other columns."""
    cells = [(row, row.cell(i)) for row in rows for i in positions]
    if own := settled_mark(cell for _, cell in cells):
        return own
    others = settled_mark(row.cell(i) for row in rows for i in pattern.numeric)
    marked = ((row, cell) for row, cell in cells if not cell.isdigit() and re.search("[.,]", cell))
    for row, cell in marked:
        if kind_of(cell) is not Kind.NUMBER:
            continue
        if "," in cell and others == ",":
            return ","
        # '1.234' is a plain decimal, unless the rest of the table hints at thousands.
        hints_at_thousands = separator == ";" and any(other.isdigit() for _, other in cells)
        if "," in cell or others == "," or (hints_at_thousands and others is None):
            raise InputError(
                f"row {row.number}: {cell!r} could have decimals or thousands; "
                "add `decimal: ','` or `decimal: '.'`"
            )
        return None
    return "," if others == "," else None
