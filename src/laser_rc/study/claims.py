"""Check claims against maps.

Each claim gives one number per seed and a range that would bear it out. It is reproduced if the
95% interval of that number's mean lies inside the range, and not reproduced if it lies outside.
Where a claim covers several cells or curves, the one least in its favour decides. A trend must
also hold between its ends.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import xarray as xr
from scipy.special import stdtrit

from laser_rc.study.selection import select
from laser_rc.study.turns import find_turn
from laser_rc.study.views import Claim, Tolerances


class Verdict(NamedTuple):
    figure: str | int
    claim: str
    paper: str
    ours: float
    spread: float
    """Half the width of the 95% interval."""
    verdict: str
    statistic: str
    seeds: int
    remark: str
    """Where the deciding cell lies, or where a trend turns back."""


class _Test(NamedTuple):
    statistic: str
    values: xr.DataArray
    low: float = -math.inf
    high: float = math.inf
    falling: xr.DataArray | None = None
    """The curves of a trend, upside down if they should rise."""


def _over_cells(values: xr.DataArray) -> xr.DataArray:
    return values.mean([dim for dim in values.dims if dim != "seed"], skipna=False)


def _range_over_mean(values: xr.DataArray, along: str) -> xr.DataArray:
    # The mean curve picks the extremes, so that one seed's noise does not count as a slope.
    curve = values.mean("seed").fillna(0)
    highest, lowest = (
        values.isel(pick([along]), drop=True) for pick in (curve.argmax, curve.argmin)
    )
    return (highest - lowest) / abs(values.mean(along, skipna=False))


def _test(claim: Claim, maps: Mapping[str, xr.Dataset], tolerances: Tolerances) -> _Test:
    values = select(maps[claim.sweep], claim)
    name, along, quoted = values.attrs["long_name"], claim.along or "", claim.paper or 0.0
    if not values.size:
        return _Test(name, values)
    if along:
        values = values.sortby(along)
    match claim.kind:
        case "value":
            margin = tolerances.value * abs(quoted)
            return _Test(name, _over_cells(values), quoted - margin, quoted + margin)
        case "below":
            return _Test(f"highest {name}", values, high=quoted)
        case "above":
            return _Test(f"lowest {name}", values, low=quoted)
        case "falls" | "rises":
            first, last = (values.isel({along: end}, drop=True) for end in (0, -1))
            change = _Test(f"relative change of {name}", (last - first) / abs(first))
            if claim.kind == "falls":
                return change._replace(high=-tolerances.trend, falling=values)
            return change._replace(low=tolerances.trend, falling=values.copy(data=-values.values))
        case "plateau":
            flatness = _range_over_mean(values, along)
            return _Test(f"range of {name} over its mean", flatness, high=tolerances.plateau)
        case "minimum":
            margin = tolerances.minimum * float(np.ptp(values[along].values))
            place = values.idxmin(along)
            return _Test(f"{along} at the lowest {name}", place, quoted - margin, quoted + margin)
        case "ordering":
            assert claim.lower_than is not None
            lower = _over_cells(values)
            higher = _over_cells(select(maps[claim.lower_than.sweep], claim.lower_than))
            excess = (higher - lower) / abs(lower)
            return _Test(f"relative excess of {name}", excess, low=tolerances.ordering)


def check_claim(claim: Claim, maps: Mapping[str, xr.Dataset], tolerances: Tolerances) -> Verdict:
    test = _test(claim, maps, tolerances)
    seeds = test.values.sizes["seed"]
    mean, spread, remark = math.nan, math.nan, ""
    if test.values.size:
        by_seed = test.values.transpose(..., "seed").values.reshape(-1, seeds)
        means = by_seed.mean(axis=1)
        cell = int(np.argmin(np.minimum(means - test.low, test.high - means)))
        worst, remark = by_seed[cell], _place(test.values, cell)
        mean = float(worst.mean())
        if seeds > 1:
            spread = float(stdtrit(seeds - 1, 0.975) * worst.std(ddof=1) / math.sqrt(seeds))

    if test.low <= mean - spread and mean + spread <= test.high:
        verdict = "reproduced"
    elif mean + spread < test.low or mean - spread > test.high:
        verdict = "not reproduced"
    else:
        verdict = "inconclusive"

    along = claim.along or ""
    turn = None if test.falling is None else find_turn(test.falling, along, tolerances)
    if turn and verdict != "not reproduced":
        verdict = "not reproduced" if turn.is_certain else "inconclusive"
        remark = f"{turn.in_words(along)} {_place(test.values, turn.curve)}".strip()
    wanted = _wanted(claim, test)
    return Verdict(
        claim.figure, claim.text, wanted, mean, spread, verdict, test.statistic, seeds, remark
    )


def _place(values: xr.DataArray, cell: int) -> str:
    """Such as 'at eta = 0.1', if there are several cells."""
    dims = [dim for dim in values.dims if dim != "seed"]
    positions = np.unravel_index(cell, [values.sizes[dim] for dim in dims])
    points = {dim: values[dim].values[i] for dim, i in zip(dims, positions, strict=True)}
    named = (f"{d} = {p:g}" if isinstance(p, float) else f"{d} = {p}" for d, p in points.items())
    return f"at {', '.join(named)}" if values.size > values.sizes["seed"] else ""


def _wanted(claim: Claim, test: _Test) -> str:
    if claim.kind in ("value", "minimum"):
        return f"{claim.paper:g} ± {(test.high - test.low) / 2:.2g}"
    return f"≥ {test.low:g}" if math.isinf(test.high) else f"≤ {test.high:g}"
