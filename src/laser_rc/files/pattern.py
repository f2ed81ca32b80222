"""What the rows of data in a table look like, and whether another row is one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from laser_rc.files.cells import Kind, kind_of, possible_marks, settled_mark, to_number
from laser_rc.validation import InputError

_STATISTIC = re.compile(
    r"(totale?|sum(me|ma|a)?|somm[ea]|gesamt|mean|average|avg|median|mittelwert|moyenne|media"
    r"|promedio|m(in|ax)(imum)?|st(d|\.? ?dev|andard ?\w+)|std\.? ?dev|sd|rms|count|anzahl)\b",
    re.IGNORECASE,
)
_MOST_SUMS = 10
_RULE = re.compile(r"[-=_#*]{3,}")
_NUMBER_IN_WORDS = re.compile(r"(?<![\w.,])[-−]?\d+([.,]\d+)?([eE][-+]?\d+)?")


class Row(NamedTuple):
    number: int
    """From 1."""
    line: str
    fields: list[str]

    def cell(self, position: int) -> str:
        return self.fields[position] if position < len(self.fields) else ""

    def kind(self, position: int) -> Kind:
        return kind_of(self.cell(position))

    def __str__(self) -> str:
        return f"row {self.number} ({self.line.strip()!r:.50})"


def is_whole(cell: str) -> bool:
    return cell.lstrip("+-−").isdigit()


class Pattern:
    """The commonest arrangement of numbers in a sample of rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        places = [
            tuple(i for i, cell in enumerate(row.fields) if possible_marks(cell)) for row in rows
        ]
        shapes = [(here, row.kind(0) is Kind.WORD) for row, here in zip(rows, places, strict=True)]
        counts = Counter(shape for shape in reversed(shapes) if shape[0])  # the later wins a tie
        votes: Counter[tuple[int, ...]] = Counter()
        for (numeric, begins_with_word), count in counts.items():
            # Settings can outnumber the data, but they begin with a word.
            votes[numeric] += count * (1 if begins_with_word or count == 1 else 10) + len(numeric)
        if not votes:
            fix = "; if they begin far down, add `first_row:`" if len(rows) > 100 else ""
            raise InputError(f"it holds no rows of numbers{fix}")
        self.numeric = votes.most_common(1)[0][0]
        """The columns that hold numbers."""
        self.usual = [row for row, here in zip(rows, places, strict=True) if here == self.numeric]
        self.width = Counter(len(row.fields) for row in self.usual).most_common(1)[0][0]
        self.lead, self.lead_kind = self._lead()
        """The column that tells data from text, and what it holds in rows of data."""
        self.labels = self._labels()
        """Words with which rows of data begin."""
        self.usual = [row for row in self.usual if self.is_data(row)] or self.usual
        # A sheet's sums and means may stand below it without a label.
        full = next(
            (i for i, row in reversed([*enumerate(rows)]) if row.cell(0) and self.is_data(row)), 0
        )
        above = rows[:full] if len(rows) - full <= min(_MOST_SUMS, full) else rows
        self.is_first_column_full = sum(self.is_data(row) for row in above if not row.cell(0)) <= 1

    def _labels(self) -> set[str]:
        ordinary = list(dropwhile(is_statistic, reversed(self.usual)))
        counts = Counter(row.cell(0) for row in ordinary if self.lead and row.kind(0) is Kind.WORD)
        common = {label for label, count in counts.items() if 4 * count > len(ordinary)}
        return {label for label in counts if label in common or not names_statistic(label)}

    def _lead(self) -> tuple[int, Kind]:
        first = Counter(row.kind(0) for row in self.usual).most_common(1)[0][0]
        # LabVIEW leaves one empty column for its labels. Tektronix leaves three, and fills them
        # with settings beside the data.
        if first is Kind.STAMP or (first is Kind.EMPTY and self.numeric[0] == 1):
            return 0, first
        return self.numeric[0], Kind.NUMBER

    def is_data(self, row: Row) -> bool:
        """Whether a row begins as data do. It may still be broken."""
        lead = row.kind(self.lead)
        if self.lead and is_statistic(row) and row.cell(0) not in self.labels:
            return False
        if lead is (Kind.STAMP if self.lead_kind is Kind.STAMP else Kind.NUMBER):
            return True
        if lead not in (Kind.EMPTY, Kind.GAP):
            return False
        kinds = {row.kind(i) for i in self.numeric}
        if Kind.NUMBER in kinds:
            return True
        gaps = [row.cell(i) for i in self.numeric if row.kind(i) is Kind.GAP]
        # Dashes also underline a header, or say that a column has no unit.
        has_gap = any(gap.strip("-") or (self.width == 1 and len(gap) < 3) for gap in gaps)
        is_lone_word = self.width > 1 and row.line.strip() == row.cell(0)  # such as '#END'
        return (has_gap and Kind.WORD not in kinds and not is_lone_word) or not row.fields

    def is_short(self, row: Row, separator: str) -> bool:
        """Whether a row lacks the separators to reach the last column of numbers."""
        return row.line.count(separator) < self.numeric[-1]

    def is_rule(self, row: Row) -> bool:
        """Whether a row is only a line drawn across the table."""
        return self.width > 1 and bool(_RULE.fullmatch(row.line.strip()))

    def is_whole_row(self, row: Row) -> bool:
        """Whether a row is data, with a number wherever data have one."""
        return self.is_data(row) and all(row.kind(i) is Kind.NUMBER for i in self.numeric)

    def is_unlike_data(self, row: Row, *, is_set_apart: bool) -> bool:
        """Whether a last row only begins as data do, such as '20 rows' or a sum."""
        others = [other for other in self.usual[:100] if other.number != row.number]
        new_kinds = {
            row.kind(i)
            for i in range(self.width)
            if others and all(other.kind(i) is not row.kind(i) for other in others)
        }
        if is_set_apart and (Kind.EMPTY in new_kinds or row.kind(0) is Kind.WORD):
            return True
        has_one_number = sum(row.kind(i) is Kind.NUMBER for i in range(self.width)) == 1
        lacks_first = self.is_first_column_full and not row.cell(0)
        return lacks_first or (has_one_number and Kind.WORD in new_kinds)

    def cells(self, position: int, beside: Row | None = None) -> list[str]:
        return [row.cell(position) for row in self.usual if row is not beside]

    def is_in_range(self, row: Row, position: int, cell: str) -> bool:
        others = self.cells(position, beside=row) or ["0"]
        mark = settled_mark([*others, cell]) or "."
        values = [to_number(other, mark) for other in others]
        low, high = min(values), max(values)
        return 2 * low - high <= to_number(cell, mark) <= 2 * high - low

    def is_spelled_alike(self, row: Row, position: int, cell: str) -> bool:
        return not is_whole(cell) or any(map(is_whole, self.cells(position, beside=row)))

    def resembles_data(self, row: Row, *, may_be_header: bool) -> bool:
        """Whether a row of text could be a damaged row of data, such as 'oops,0.5' or '0.5 V'."""

        def fits(position: int, cell: str) -> bool:
            is_name = may_be_header and not self.is_spelled_alike(row, position, cell)
            return not is_name and self.is_in_range(row, position, cell)

        def holds_number(position: int) -> bool:
            cell = row.cell(position)
            found = _NUMBER_IN_WORDS.search(cell)
            is_setting = found and cell[: found.start()].rstrip().endswith((":", "="))
            if not found or is_setting or row.kind(position) is not Kind.WORD:
                return False
            if not found.start():
                return len(row.fields) == self.width
            is_title = is_whole(found[0]) and (row.number == 1 or len(found[0]) == 1)  # 'Channel 1'
            return not (is_title and cell[0].isalpha()) and fits(position, found[0])

        if is_statistic(row) or len(row.fields) > self.width:
            return False
        numbers = [i for i in self.numeric if row.kind(i) is Kind.NUMBER]
        return any(fits(i, row.cell(i)) for i in numbers) or all(map(holds_number, self.numeric))


def is_label(cell: str) -> bool:
    return kind_of(cell) is Kind.WORD and not _NUMBER_IN_WORDS.search(cell)


def names_statistic(cell: str) -> bool:
    return bool(_STATISTIC.match(cell))


def is_statistic(row: Row) -> bool:
    return names_statistic(row.cell(0))
