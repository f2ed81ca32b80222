"""Collect the wanted values of a table, and account for every row from the first of data on."""

import math
from array import array
from collections import deque
from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files.blocks import Plain
from laser_rc.files.cells import Kind, is_comment, to_number
from laser_rc.files.layout import Layout
from laser_rc.files.limits import MAX_TEXT_ROWS, check_count
from laser_rc.files.pattern import Pattern, Row, is_statistic
from laser_rc.files.reading import Found
from laser_rc.files.separators import SPACE, is_blank, split
from laser_rc.validation import InputError

_END_OF_LABVIEW_HEADER = "***End_of_Header***"


class Body:
    """Takes a table's lines in order, from its first row of data."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._pattern = layout, layout.pattern
        self.next_row = layout.first_row
        self._values = array("d")  # grows in place, where joining arrays would double the memory
        self._rows: range | array[int] = range(0)
        self._text: list[Row] = []
        """The rows since the last of data: a footer, unless more data follow."""
        self._recent: deque[Row] = deque(maxlen=50)
        """The last rows of data, as far as they were read one by one."""

    def add_block(self, block: str, plain: Plain | None) -> None:
        """Take whole lines at once if they are all plain data, or else one by one."""
        if plain is None or self._text:
            self.add_lines(block)
            return
        self._values.frombytes(plain.values.tobytes())
        self._add_rows(plain.rows(self.next_row))
        self._recent.clear()
        self.next_row += plain.lines

    def add_lines(self, block: str) -> None:
        lines = block.split("\n")[:-1]
        for number, line in enumerate(lines, self.next_row):
            if is_blank(line) or is_comment(line):
                continue
            row = Row(number, line, split(line, self._layout.separator))
            if not self._rows or self._pattern.is_data(row):
                self._settle_text(row)
                self._take(row)
            elif self._pattern.is_rule(row):
                continue
            elif len(self._text) < MAX_TEXT_ROWS:
                self._text.append(row)
            else:
                raise InputError(f"{self._text[0]} begins a long text; add {self._end_here()}")
        self.next_row += len(lines)

    def finish(self, *, may_have_footer: bool) -> list[Found]:
        if may_have_footer:
            self._check_footer()
        else:
            for row in self._text:
                self._take(row)
        layout = self._layout
        values: Floats = np.frombuffer(self._values)
        if layout.is_one_row and len(self._rows) == 1:
            return [Found(layout.names[0], values, array("i", self._rows) * len(values))]
        if layout.is_one_row and len(layout.positions) > 1:
            raise InputError(f"row {self._rows[1]} is a second row of data; add `column:`")
        table = values.reshape(len(self._rows), -1)
        return [Found(name, table[:, i], self._rows) for i, name in enumerate(layout.names)]

    def _settle_text(self, following: Row) -> None:
        """Text between rows of data is the header of a further segment, or is data itself."""
        if not self._text:
            return
        text, self._text = self._text, []
        above = [row.fields for row in self._layout.above]
        is_labview = any(row.cell(0) == _END_OF_LABVIEW_HEADER for row in text)
        repeats = is_labview or all(row.fields in above for row in text)
        if repeats and [text[-1].fields] == above[-1:]:
            return
        if following.number - self._rows[-1] > len(text) + 1 or any(map(is_statistic, text)):
            raise InputError(
                f"{text[0]} interrupts the data; add {self._end_here()} to read the part above "
                f"it, or `first_row: {following.number}` to read the part below"
            )
        for row in text:
            self._take(row, resume_at=following.number)

    def _check_footer(self) -> None:
        pattern, recent, rows = self._pattern, list(self._recent), self._rows
        if self._text and self._text[0].number == rows[-1] + 1:
            # A series that drifts ends far from where it began.
            for known in pattern, Pattern(recent or pattern.usual):
                if known.resembles_data(self._text[0], may_be_header=False):
                    raise _in_doubt(self._text[0])
        if len(rows) > 1 and recent:
            is_set_apart = rows[-2] < rows[-1] - 1 and rows[1] == rows[0] + 1
            if pattern.is_unlike_data(recent[-1], is_set_apart=is_set_apart):
                raise _in_doubt(recent[-1])

    def _take(self, row: Row, resume_at: int | None = None) -> None:
        layout = self._layout
        values = [to_number(row.cell(i), layout.decimal) for i in layout.positions]
        fault = self._misfit(row)
        for position, value in zip(layout.positions, values, strict=True):
            if not fault and not math.isfinite(value):
                fault = _describe(row, position)
        if fault:
            keys = [self._end_here()] if self._rows else []
            keys.append(f"`first_row: {resume_at or row.number + 1}`")
            raise InputError(
                f"row {row.number} has {fault}; mend it, or leave it out with {' or '.join(keys)}"
            )
        self._values.extend(values)
        self._add_rows(range(row.number, row.number + 1))
        self._recent.append(row)

    def _misfit(self, row: Row) -> str | None:
        """Why a row's fields may not be in their columns. A flag or a note after them is fine."""
        width, numeric = self._layout.width, self._pattern.numeric
        if len(row.fields) == width:
            return None
        if len(row.fields) > width or self._layout.separator == SPACE:
            in_place = all(row.kind(i) in (Kind.NUMBER, Kind.GAP) for i in numeric)
            if not in_place or row.kind(width) is Kind.NUMBER:
                return f"{len(row.fields)} fields where the others have {width}"
        return None

    def _end_here(self) -> str:
        return f"`last_row: {self._rows[-1]}`"

    def _add_rows(self, rows: Sequence[int]) -> None:
        known = self._rows
        check_count(len(known) + len(rows))
        first = known[0] if known else rows[0]
        if rows[-1] - first + 1 == len(known) + len(rows):
            self._rows = range(first, rows[-1] + 1)
        else:
            self._rows = array("i", known) if isinstance(known, range) else known
            self._rows.extend(rows)


def _in_doubt(row: Row) -> InputError:
    return InputError(
        f"{row} could be a footer or data; add `last_row: {row.number - 1}` if it is a footer, "
        f"or `last_row: {row.number}` if it is data"
    )


def _describe(row: Row, position: int) -> str:
    cell = f"{row.cell(position)!r:.40} in column {position + 1}"
    if row.kind(position) in (Kind.EMPTY, Kind.GAP):
        return f"a gap ({cell})"
    if row.kind(position) is Kind.NUMBER:
        return f"a number that is too large, or has another `decimal:` mark than the rest ({cell})"
    return f"a value that is not a number ({cell})"
