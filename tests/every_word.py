"""The range of every variate over consecutive random words; `make soak` takes all 2**32."""

import numba
import numpy as np

from laser_rc.kernels.lanes import load, maximum, minimum, store, where
from laser_rc.kernels.variates import (
    WAIT,
    bell,
    fraction,
    next_event,
    normal,
    small_poisson,
    uniform,
)

_OPEN_UNIT = (1e-30, 1 - 2.0**-23)
RANGES = {
    "waiting time": (0, 22),
    "choice": (1 + 2.0**-24, 2 - 2.0**-24),
    "bell": (-3, 3),
    "poisson of mean 100": (0, 6),
    "poisson of mean 0": (0, 0),
    "normal": (-2.38, 2.38),
    **{f"fraction {which}": _OPEN_UNIT for which in range(7)},
    **{f"uniform {which}": (-(2.0**31), 2.0**31) for which in range(7)},
}


@numba.njit
def _scan(first, rows, lowest, highest):
    word, values = load(first, 0, 16), np.empty_like(lowest)
    for _ in range(rows):
        wait, choice, _stream = next_event(word | 1)
        store(values, 0, wait * (1 / WAIT))
        store(values, 1, choice)
        store(values, 2, bell(word))
        store(values, 3, small_poisson(choice * 0.0 + 100.0, fraction(word, 6)))
        store(values, 4, small_poisson(choice * 0.0, fraction(word, 6)))
        store(values, 5, normal(word, 3))
        for which in range(7):
            store(values, 6 + which, fraction(word, which))
            store(values, 13 + which, uniform(word, which))
        for row in range(len(values)):
            value = load(values, row, 16)
            value = where(value > -np.inf, value, -np.inf)  # so that NaN shows
            store(lowest, row, minimum(load(lowest, row, 16), value))
            store(highest, row, maximum(load(highest, row, 16), value))
        word = word + 16


def out_of_range(words):
    """The variates that leave their range in the first `words` words, with what they reach."""
    lowest = np.full((len(RANGES), 16), np.inf, np.float32)
    highest = -lowest
    _scan(np.arange(16, dtype=np.uint32)[None], words // 16, lowest, highest)
    found = zip(RANGES.items(), lowest.min(axis=1), highest.max(axis=1), strict=True)
    return {name: (a, b) for (name, (low, high)), a, b in found if a < low or b > high}
