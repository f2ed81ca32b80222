"""Find the row at which a table's data begin, or ask."""

from collections.abc import Sequence

from laser_rc.files.cells import Kind
from laser_rc.files.names import matches
from laser_rc.files.pattern import Pattern, Row, is_statistic, is_whole
from laser_rc.validation import InputError


def find_first_row(rows: Sequence[Row], pattern: Pattern, wanted: Sequence[str]) -> Row:
    """`rows` has no comments, and `wanted` are names to be found in it."""

    def is_named(row: Row) -> bool:
        return any(matches(name, row.fields) for name in wanted) and not pattern.is_data(row)

    def first_whole(start: int) -> int | None:
        return next((i for i in range(start, len(rows)) if pattern.is_whole_row(rows[i])), None)

    if (start := first_whole(0)) is None:
        raise InputError("no row is clearly data; add `first_row:`")
    # What looks like data above the first header with the wanted name is another table.
    header = next((i for i, row in enumerate(rows) if is_named(row)), 0)
    start = first_whole(header) or start
    # A broken row is data, to be reported; passing over it would shift the series.
    while start and pattern.is_data(rows[start - 1]) and not _is_date(rows[start - 1]):
        start -= 1

    first = rows[start]
    has_header = start > 0 and len(rows[start - 1].fields) >= pattern.width
    if start + 1 < len(rows) and _is_header(first, rows[start + 1], pattern, has_header):
        return rows[start + 1]
    # The text just above may be damaged data.
    for i in reversed(range(max(start - 3, 0), start)):
        row = rows[i]
        if is_named(row) or row.number + 1 < rows[i + 1].number:
            break
        # Among rows that have labels, 'Max' may be one more.
        has_numbers = all(row.kind(column) is Kind.NUMBER for column in pattern.numeric)
        may_be_labelled = bool(pattern.labels) and is_statistic(row) and has_numbers
        if may_be_labelled or pattern.resembles_data(row, may_be_header=True):
            raise _in_doubt(row, first)
        if len(row.fields) >= pattern.width > 1:
            break
    return first


def _is_date(row: Row) -> bool:
    return len(row.fields) == 1 and row.kind(0) is Kind.STAMP


def _is_header(row: Row, following: Row, pattern: Pattern, has_header: bool) -> bool:
    """Whether the first row that looks like data is a header. A doubt is left to the user."""
    has_empty_corner = pattern.is_first_column_full and not row.cell(0)
    is_numbered = _is_numbered_header(row, pattern, has_empty_corner)
    is_from_pandas = is_numbered and has_empty_corner  # which gives its index no name
    if is_from_pandas and not has_header:
        return True
    # Above rows that have labels, a title such as 'Run 7' differs only by standing apart.
    stands_apart = row.cell(0) in pattern.labels and following.number > row.number + 1
    if is_from_pandas or (not has_header and (is_numbered or has_empty_corner or stands_apart)):
        raise _in_doubt(row, following)
    return False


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
