"""Arrays that hold one run in each lane."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_CACHE_LINE = 64


def lane_table(columns: Sequence[Any], width: int, dtype: type = np.float32) -> Any:
    """Columns side by side, on a cache line. Spare lanes repeat the last run."""
    size = len(columns[0]) * width
    memory = np.empty(size + _CACHE_LINE, dtype)  # type: ignore[var-annotated]
    start = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    table = memory[start : start + size].reshape(-1, width)
    table[:, : len(columns)] = np.transpose(columns)
    table[:, len(columns) :] = table[:, len(columns) - 1, None]
    return table
