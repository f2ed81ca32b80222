"""Collect the wanted values of a table, and account for every row from the first of data on."""

import math
from array import array
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files.blocks import Plain, parse_plain
from laser_rc.files.cells import Kind, is_comment, to_number
from laser_rc.files.decimals import decimal_mark, shows_no_mark
from laser_rc.files.headers import renames_columns
from laser_rc.files.layout import Layout
from laser_rc.files.limits import MAX_TEXT_ROWS, check_count
from laser_rc.files.pattern import Pattern, Row, is_statistic
from laser_rc.files.reading import Found
from laser_rc.files.separators import SPACE, is_blank, split
from laser_rc.validation import InputError

_END_OF_LABVIEW_HEADER = "***End_of_Header***"
_ROWS_FOR_A_MARK = 2000


class Body:
    """Takes a table's lines in order, from its first row of data."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self._pattern = layout, layout.pattern
        self.next_row = layout.first_row
        self._values = array("d")  # grows in place, where joining arrays would double the memory
        self._rows: range | array[int] = range(0)
        self._text: list[Row] = []
        """The rows since the last of data: a footer, unless more data follow."""
        self._recent: deque[Row] = deque(maxlen=50)
        """The last rows of data, as far as they were read one by one."""
        self._first_short: Row | None = None
        """Of the short rows at the end of the data so far. Only a column's end explains them."""
        self._has_full_row = False
        self._other_header: Row | None = None
        self._was_decimal_open = layout.is_decimal_open

    def add_block(self, block: str, plain: Plain | None) -> None:
        """Take whole lines at once if they are all plain data, or else one by one."""
        if plain is None and self._was_decimal_open:
            self._settle_decimal(block)
            if not self.layout.is_decimal_open:
                plain = parse_plain(block, self.layout)
        if plain is None or self._text or self._first_short or self._other_header:
            self._add_by_line(block)
            return
        self._values.frombytes(plain.values.tobytes())
        self._add_rows(plain.rows(self.next_row))
        self._recent.clear()
        self._has_full_row = True
        self.next_row += plain.lines

    def add_lines(self, block: str) -> None:
        self._settle_decimal(block)
        self._add_by_line(block)

    def _add_by_line(self, block: str) -> None:
        lines, layout = block.split("\n")[:-1], self.layout
        for number, line in enumerate(lines, self.next_row):
            if is_blank(line):
                continue
            if is_comment(line):
                comment = Row(number, line, [])
                if renames_columns(comment, layout.header, self._pattern, layout.separator):
                    self._other_header = self._other_header or comment
                continue
            row = Row(number, line, split(line, layout.separator))
            is_header = not row.cell(0) and row.fields == layout.header  # such as pandas's ',0,1'
            if not self._rows or (self._pattern.is_data(row) and not is_header):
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
        layout = self.layout
        values: Floats = np.frombuffer(self._values)
        if layout.is_one_row and len(self._rows) == 1:
            return [Found(layout.names[0], values, array("i", self._rows) * len(values))]
        if layout.is_one_row and len(layout.positions) > 1:
            raise InputError(f"row {self._rows[1]} is a second row of data; add `column:`")
        table = values.reshape(len(self._rows), -1)
        return [Found(name, table[:, i], self._rows) for i, name in enumerate(layout.names)]

    def _settle_decimal(self, block: str) -> None:
        """From the first rows that have more than whole numbers."""
        layout = self.layout
        if not layout.is_decimal_open:
            return
        lines = enumerate(block.split("\n"), self.next_row)
        rows = (
            Row(n, line, split(line, layout.separator)) for n, line in lines if not is_comment(line)
        )
        telling = (
            r for r in rows if not shows_no_mark([r], layout.positions) and self._pattern.is_data(r)
        )
        if found := list(islice(telling, _ROWS_FOR_A_MARK)):
            known = [*self._pattern.usual, *found]
            mark = decimal_mark(known, layout.positions, self._pattern, layout.separator)
            self.layout = replace(layout, decimal=mark, is_decimal_open=False)

    def _interruption(self, text: Row, following: Row) -> InputError:
        return InputError(
            f"{text} interrupts the data; add {self._end_here()} to read the part above "
            f"it, or `first_row: {following.number}` to read the part below"
        )

    def _settle_text(self, following: Row) -> None:
        """Text between rows of data is the header of a further segment, or is data itself."""
        if self._other_header and self._rows:
            raise self._interruption(self._other_header, following)
        if not self._text:
            return
        text, self._text = self._text, []
        above = [row.fields for row in self.layout.above]
        is_labview = any(row.cell(0) == _END_OF_LABVIEW_HEADER for row in text)
        repeats = is_labview or all(row.fields in above for row in text)
        if repeats and [text[-1].fields] == above[-1:]:
            return
        if following.number - self._rows[-1] > len(text) + 1 or any(map(is_statistic, text)):
            raise self._interruption(text[0], following)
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
                unlabelled = takewhile(lambda row: not row.cell(0), reversed(recent))
                raise _in_doubt([recent[-1], *unlabelled][-1], through=rows[-1])
        if self._first_short and self._first_short.number == rows[-1]:
            raise InputError(
                f"{self._first_short} may be cut off; add `last_row: {rows[-2]}` if it is, "
                f"or `last_row: {rows[-1]}` if it is whole"
            )

    def _take(self, row: Row, resume_at: int | None = None) -> None:
        layout = self.layout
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
        self._watch_length(row)
        self._values.extend(values)
        self._add_rows(range(row.number, row.number + 1))
        self._recent.append(row)

    def _watch_length(self, row: Row) -> None:
        """A row that lost a value has the next column's in its place."""
        if not self.layout.are_rows_full:
            return
        is_short = self._pattern.is_short(row, self.layout.separator)
        if is_short and self._has_full_row and not self._first_short:
            self._first_short = row
            is_at_fault = row.number > self._rows[-1] + 1  # another table
        else:
            is_at_fault = not is_short
        self._has_full_row |= not is_short
        if is_at_fault and (first := self._first_short):
            raise InputError(
                f"{first} has fewer fields than the rows above it; mend it, or leave it out with "
                f"`last_row: {first.number - 1}` or `first_row: {row.number}`"
            )

    def _misfit(self, row: Row) -> str | None:
        """Why a row's fields may not be in their columns. A flag or a note after them is fine."""
        width, numeric = self.layout.width, self._pattern.numeric
        if len(row.fields) == width:
            return None
        if len(row.fields) > width or self.layout.separator == SPACE:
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


def _in_doubt(row: Row, through: int | None = None) -> InputError:
    return InputError(
        f"{row} could be a footer or data; add `last_row: {row.number - 1}` if it is a footer, "
        f"or `last_row: {through or row.number}` if it is data"
    )


def _describe(row: Row, position: int) -> str:
    cell = f"{row.cell(position)!r:.40} in column {position + 1}"
    if row.kind(position) in (Kind.EMPTY, Kind.GAP):
        return f"a gap ({cell})"
    if row.kind(position) is Kind.NUMBER:
        return f"a number that is too large, or has another `decimal:` mark than the rest ({cell})"
    return f"a value that is not a number ({cell})"
