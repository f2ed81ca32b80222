"""The fast way through a table: pandas parses a block in which every line is plain data."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from laser_rc.arrays import Floats
from laser_rc.files.cells import Kind
from laser_rc.files.layout import Layout
from laser_rc.files.separators import SPACE


class Plain(NamedTuple):
    lines: int
    filled: NDArray[np.intp]
    """The lines that are not empty, counted from 0."""
    values: Floats

    def rows(self, start: int) -> Sequence[int]:
        if len(self.filled) == self.lines:
            return range(start, start + self.lines)
        return (start + self.filled).tolist()


def parse_plain(block: str, layout: Layout) -> Plain | None:
    """The wanted values of whole lines, or None if any line is unusual."""
    import pandas as pd

    separator, pattern = layout.separator, layout.pattern
    if any(mark in block for mark in "#%\0") or ("/" in block and "//" in block):
        return None
    if layout.decimal == "," and separator != ",":
        block = block.replace(".", "_").replace(",", ".")
    elif layout.decimal == ",":
        return None
    data = block.encode()
    fields = _count_fields(data, layout)
    filled = np.flatnonzero(fields)
    fewest = pattern.width if separator == SPACE else 1
    if not filled.size or fields.max() > layout.width or fields[filled].min() < fewest:
        return None

    types: dict[int, type] = {pattern.lead: object if pattern.lead_kind is Kind.STAMP else float}
    types |= dict.fromkeys(layout.positions, float)
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == SPACE else separator,
            header=None,
            index_col=False,
            usecols=list(types),
            dtype=types,
            skipinitialspace=separator != SPACE,
            low_memory=False,
        )
    except ValueError:
        return None
    values, lead = frame[layout.positions].to_numpy(float), frame[pattern.lead]
    if pattern.lead_kind is Kind.STAMP:
        leads_as_data = np.strings.isdigit(lead.to_numpy().astype("U1")).all()
    else:
        leads_as_data = (lead.isna() == (pattern.lead_kind is Kind.EMPTY)).all()
    if len(values) != len(filled) or not leads_as_data or not np.isfinite(values).all():
        return None
    return Plain(len(fields), filled, values)


def _count_fields(data: bytes, layout: Layout) -> np.ndarray:
    """The fields of each line, which pandas does not check when it reads only some columns."""
    characters = np.frombuffer(data, np.uint8)
    is_end = characters == ord("\n")
    if layout.separator == SPACE:
        ends = np.flatnonzero(is_end)
        is_printed = characters > ord(" ")
        field_ends = np.flatnonzero(is_printed[:-1] > is_printed[1:])
        return np.diff(np.searchsorted(field_ends, ends), prepend=0)
    is_separator = characters == ord(layout.separator)
    marks = np.flatnonzero(is_separator | is_end)
    last_marks = np.flatnonzero(is_end[marks])
    ends, counts = marks[last_marks], np.diff(last_marks, prepend=-1) - 1
    counts += np.diff(ends, prepend=-1) > 1
    # Separators at the end of a line make no fields.
    padded = np.flatnonzero(counts > layout.width)
    while padded.size:
        ends[padded] -= 1
        padded = padded[is_separator[ends[padded]]]
        counts[padded] -= 1
        padded = padded[counts[padded] > layout.width]
    return counts
