"""Whether a curve that should keep one direction turns back on its way."""

import math
from typing import NamedTuple

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from laser_rc.study.views import Tolerances


class Turn(NamedTuple):
    """A later point that lies on the wrong side of an earlier one."""

    size: float
    spread: float
    """Half the width of the 95% interval."""
    start: float
    end: float
    curve: int
    is_certain: bool
    """It holds even though it was picked from all pairs of points."""

    def in_words(self, along: str) -> str:
        size = f"{self.size:.1%} ± {self.spread:.1%}"
        if self.size <= self.spread:
            size = f"up to {self.size + self.spread:.0%}"
        verb = "turns" if self.is_certain else "may turn"
        return f"{verb} back by {size} from {along} = {self.start:g} to {self.end:g}"


def find_turn(falling: xr.DataArray, along: str, tolerances: Tolerances) -> Turn | None:
    """The turn that speaks most against curves that should fall, or None if they are cleared.

    Each point is set against the lowest one before it. A turn counts from the ordering tolerance
    on. Curves are cleared if none shows, and if none could be as large as a trend of its own.
    """
    count, seeds = falling.sizes[along], falling.sizes["seed"]
    if count < 3 or seeds < 2:
        return None
    curves = falling.transpose(..., along, "seed").values.reshape(-1, count, seeds)
    means = curves.mean(axis=-1)
    is_record = means == np.minimum.accumulate(means, axis=1)
    lowest = np.maximum.accumulate(is_record * np.arange(count), axis=1)[:, :-1]
    earlier = np.take_along_axis(curves, lowest[..., None], axis=1)

    # Dividing by means, since the mean of a ratio of noisy numbers is biased upwards.
    scale = abs(means).mean(axis=1, keepdims=True)
    if falling.attrs.get("scale") == "log":
        scale = abs(earlier.mean(axis=-1))
    rises = (curves[:, 1:] - earlier) / np.maximum(scale, 1e-100)[..., None]
    size, error = rises.mean(axis=-1), rises.std(axis=-1, ddof=1) / math.sqrt(seeds)
    spread = stdtrit(seeds - 1, 0.975) * error
    pairs = len(curves) * math.comb(count, 2)

    certain = size - stdtrit(seeds - 1, 1 - 0.025 / pairs) * error > tolerances.ordering
    showing = size > np.maximum(spread, tolerances.ordering)
    possible = ~(size + spread <= max(tolerances.trend, tolerances.ordering))  # NaN too
    for found in certain, showing, possible:
        if found.any():
            curve, end = np.unravel_index(np.where(found, size, -np.inf).argmax(), size.shape)
            at, points = (curve, end), falling[along].values
            start, stop = points[lowest[at]], points[end + 1]
            return Turn(size[at], spread[at], start, stop, int(curve), found is certain)
    return None
