"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.validation import InputError

_GAPS = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "--", "?", "inf", "-inf"}
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "\xa0": " ", "\u202f": " ", "'": " ", "’": " "})
_NUMERAL = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([ {groups}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?"
    )
    for mark, groups in ((".", ","), (",", "."))
}


def is_gap(cell: str) -> bool:
    return cell.casefold() in _GAPS


def is_numeral(cell: str) -> bool:
    spelled = cell.translate(_SPELLINGS).strip()
    return any(pattern.fullmatch(spelled) for pattern in _NUMERAL.values())


def _decimal_mark(cells: Sequence[str], rows: Sequence[int], separator: str) -> str:
    """The mark that the column's own cells settle: '1,5' and '1.234,5' do, '1,234' does not."""
    unsettled = None
    for row, cell in zip(rows, cells, strict=True):
        if "," in cell or "." in cell:
            marks = [mark for mark, pattern in _NUMERAL.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            unsettled = unsettled or (marks and (row, cell))
    # '1.234' is a plain decimal, unless semicolons and whole numbers hint at thousands.
    if unsettled and (
        "," in unsettled[1] or (separator == ";" and any(cell.isdigit() for cell in cells))
    ):
        raise InputError(
            f"row {unsettled[0]}: {unsettled[1]!r} could have decimals or thousands; "
            "add `decimal: ','` or `decimal: '.'`"
        )
    return "."


def to_numbers(
    cells: Sequence[str], rows: Sequence[int], decimal: str | None, separator: str
) -> Floats:
    """Parse a column, or name the first row that is not a finite number."""
    spelled = [cell.translate(_SPELLINGS).strip() for cell in cells]
    mark = decimal or _decimal_mark(spelled, rows, separator)
    plain = str.maketrans({" ": "", ".": "", ",": ""} | {mark: "."})
    values = []
    for row, cell in zip(rows, spelled, strict=True):
        value = float(cell.translate(plain)) if _NUMERAL[mark].fullmatch(cell) else math.nan
        if not abs(value) < 1e38:
            cause = "a gap" if is_gap(cell) else "a value that is not a number"
            raise InputError(f"row {row} has {cause} ({cell!r:.40}); mend it or cut the series")
        values.append(value)
    return np.array(values)
