"""What a cell of a table holds, as people, instruments and spreadsheets spell it."""

import math
import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

# Typeset and full-width signs, marks for thousands, and Fortran's 1.5D+00.
_SPELLINGS = str.maketrans("−–－＋．，\xa0\u202f\u2009'’dD", "---+.,     ee")
_NUMERAL = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([ {groups}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?"
    )
    for mark, groups in ((".", ","), (",", "."))
}
_USUAL_DECIMAL = re.compile(
    r"-?\d+\.(\d\d?|\d{4,})([eE][-+]?\d+)?"
)  # three digits could be thousands
_PLAIN = {mark: str.maketrans({" ": "", ".": "", ",": ""} | {mark: "."}) for mark in ".,"}
_GAP = re.compile(
    r"[-+]?(nan(\(\w*\))?|inf(inity)?|∞|1[.,]#\w+)|n[./]?[ad]\.?|<na>|null|none|missing"
    r"|err(or|: ?\d+)?|over(load|flow|range)?|ovld?|[-–—?*#.]+",
    re.IGNORECASE,
)
# In every language these are capitals after '#': #N/A, #NV, #DIV/0!, #¡VALOR!, #ЗНАЧ!
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/.]*[!?]?")
_STAMP = re.compile(r"\d+([-/.:])\w+(\1\d|[ T]\d|$)")


class Kind(Enum):
    EMPTY = auto()
    NUMBER = auto()
    GAP = auto()
    """What is written in place of a number, such as NaN or #DIV/0!"""
    STAMP = auto()
    """A date or a time of day."""
    WORD = auto()


def kind_of(cell: str) -> Kind:
    if not cell:
        return Kind.EMPTY
    if possible_marks(cell):
        return Kind.NUMBER
    if _GAP.fullmatch(cell) or (_SPREADSHEET_ERROR.fullmatch(cell) and cell.isupper()):
        return Kind.GAP
    return Kind.STAMP if _STAMP.match(cell) else Kind.WORD


def is_comment(line: str) -> bool:
    line = line.strip()
    if not line.startswith("#"):
        return line.startswith(("%", "//"))
    first_cell = re.split(r"[,;|\s]", line, maxsplit=1)[0]
    if first_cell.strip("#"):
        return kind_of(first_cell) is not Kind.GAP
    # A spreadsheet fills a cell that is too narrow with hashes.
    return not re.match(r"#{3,20}([,;|]|\s+[-+]?\d|$)", line)


@lru_cache(maxsize=1 << 14)  # finding the layout asks about each cell at the top several times
def possible_marks(cell: str) -> str:
    """The decimal marks with which the cell is a number: both for '1,234', none for a word."""
    if _USUAL_DECIMAL.fullmatch(cell):
        return "."
    spelled = cell.translate(_SPELLINGS).strip()
    return "".join(mark for mark, numeral in _NUMERAL.items() if numeral.fullmatch(spelled))


def settled_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that some cell settles: '1,5' and '1.234,5' do, '1,234' does not."""
    return next((marks for marks in map(possible_marks, cells) if len(marks) == 1), None)


def to_number(cell: str, mark: str | None) -> float:
    """The cell's value, or NaN. While the decimal mark is unknown, a comma has no meaning."""
    if mark is None and "," in cell:
        return math.nan
    spelled, mark = cell.translate(_SPELLINGS).strip(), mark or "."
    return float(spelled.translate(_PLAIN[mark])) if _NUMERAL[mark].fullmatch(spelled) else math.nan
