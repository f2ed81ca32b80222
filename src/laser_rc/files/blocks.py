"""The fast way through a table: pandas parses a block in which every line is plain data."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from laser_rc.arrays import Floats
from laser_rc.files.cells import Kind
from laser_rc.files.fields import count_fields
from laser_rc.files.layout import Layout
from laser_rc.files.pattern import names_statistic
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
    fields = count_fields(data, separator, layout.width)
    filled = np.flatnonzero(fields > 0)
    types: dict[int, type] = {pattern.lead: object if pattern.lead_kind is Kind.STAMP else float}
    types |= dict.fromkeys(layout.positions, float)
    has_labels = pattern.lead > 0 and 0 not in types
    types |= {0: object} if has_labels else {}
    fewest = pattern.width if separator == SPACE else max(types) + 1
    fewest = max(fewest, layout.are_rows_full * (pattern.numeric[-1] + 1))
    if not filled.size or fields.max() > layout.width or fields[filled].min() < fewest:
        return None

    inferred = layout.positions if layout.is_decimal_open else []
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == SPACE else separator,
            header=None,
            index_col=False,
            usecols=list(types),
            dtype={column: kind for column, kind in types.items() if column not in inferred},
            skipinitialspace=separator != SPACE and " " in block,  # which takes a quarter longer
            low_memory=False,
        )
    except ValueError:
        return None
    if any(frame[column].dtype.kind != "i" for column in inferred):
        return None
    labels = set(frame[0].dropna().unique()) - pattern.labels if has_labels else ()
    if any(map(names_statistic, labels)):
        return None
    values, lead = frame[layout.positions].to_numpy(float), frame[pattern.lead]
    if pattern.lead_kind is Kind.STAMP:
        leads_as_data = np.strings.isdigit(lead.to_numpy().astype("U1")).all()
    else:
        leads_as_data = (lead.isna() == (pattern.lead_kind is Kind.EMPTY)).all()
    if len(values) != len(filled) or not leads_as_data or not np.isfinite(values).all():
        return None
    return Plain(len(fields), filled, values)
