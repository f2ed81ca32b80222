"""Find values that are no measurements: gaps, and the numbers that stand in for them."""

import re

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files.reading import Found
from laser_rc.validation import InputError

_LARGEST = 1e38  # series are stored in single precision
_CODE = re.compile(r"99+(\.9+)?|9\.99+|(\d)\2\2+|3276[78]|65535|214748364[78]|9\.9\d*e\+\d+")
_FAR = 1000
"""A value that is no known code must be so many times the range of the others away from them."""


def check_values(column: Found, *, keep_outliers: bool) -> None:
    values = column.values
    if not (values.min() > -_LARGEST and values.max() < _LARGEST):
        index = int((np.abs(values) < _LARGEST).argmin())
        cause = "a value that is too large" if np.isfinite(values[index]) else "a gap"
        raise InputError(_message(column, index, f"{cause} ({values[index]:g})", "mend it"))
    if not keep_outliers and (stand_in := _stand_in(values)) is not None:
        cause = f"{stand_in:.10g}, which looks like a stand-in for a missing value"
        fix = "add `outliers: keep` if it is real, or else mend it"
        raise InputError(_message(column, int((values == stand_in).argmax()), cause, fix))


def _message(column: Found, index: int, cause: str, fix: str) -> str:
    rows = column.rows
    if rows[0] == rows[-1]:
        return f"value {index + 1} of row {rows[0]} is {cause}; {fix}"
    keys = [f"`last_row: {rows[index - 1]}`"] if index else []
    # Gaps and stand-ins often come in a run, at the start of an old record above all.
    rest, value = column.values[index:], column.values[index]
    differs = ~np.isnan(rest) if np.isnan(value) else rest != value
    if differs.any():
        keys.append(f"`first_row: {rows[index + int(differs.argmax())]}`")
    cut = f", or leave it out with {' or '.join(keys)}" if keys else ""
    return f"row {rows[index]} has {cause}, in {column.name}; {fix}{cut}"


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{abs(value):.10g}") or _CODE.fullmatch(f"{abs(value):.6g}"))


def _stand_in(values: Floats) -> float | None:
    """The lowest or highest value, if it is apart from the rest as no measurement would be."""
    if len(values) < 5:
        return None
    lowest, highest = float(values.min()), float(values.max())

    def range_between(floor: float, ceiling: float) -> tuple[float, float]:
        inside = (values > floor) & (values < ceiling)
        return values.min(where=inside, initial=np.inf), values.max(where=inside, initial=-np.inf)

    # Both ends are set aside together, so that −999 cannot hide 999.
    low, high = range_between(lowest, highest)
    if low > high:  # a series of two levels has no range to be outside of
        return None
    for value, gap, others in (
        (lowest, low - lowest, (high if _is_code(highest) else highest) - low),
        (highest, highest - high, high - (low if _is_code(lowest) else lowest)),
    ):
        is_only_negative = value < 0 <= low
        if _is_code(value) and (gap > others > 0 or is_only_negative):
            return value
        if len(values) >= 12 and gap > _FAR * others > 0:
            return value
        if value == -1 and is_only_negative and high >= 10:  # as in archives of counts
            return value
    return None
