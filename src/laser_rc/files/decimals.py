"""Tell a table's decimal mark from its cells."""

import re
from collections.abc import Sequence

from laser_rc.files.cells import Kind, kind_of, settled_mark
from laser_rc.files.pattern import Pattern, Row, is_whole
from laser_rc.validation import InputError


def shows_no_mark(rows: Sequence[Row], positions: Sequence[int]) -> bool:
    cells = (row.cell(i) for row in rows for i in positions)
    return all(is_whole(cell) or kind_of(cell) is not Kind.NUMBER for cell in cells)


def decimal_mark(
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
