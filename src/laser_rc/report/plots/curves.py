"""Curves: the mean over seeds in a band that spans them."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from laser_rc.report.plots.labels import (
    equation,
    in_handy_unit,
    is_log_spaced,
    is_numeric,
    label,
    literal,
    plain_log_ticks,
    wants_log_scale,
)
from laser_rc.study.measures import BASELINE_NAMES
from laser_rc.study.views import Mark

_ONE_SEED_ALONG = ("sample", "time", "node")
_MOST_MARKERS, _MOST_IN_LEGEND = 45, 10
_MARK_COLOUR = "#c0272d"


def _positions(points: xr.DataArray) -> Any:
    return (
        points.values / in_handy_unit(points)[0] if is_numeric(points) else np.arange(points.size)
    )


def _draw_line(axes: Axes, values: xr.DataArray, x: str, **style: Any) -> None:
    positions, by_seed = _positions(values[x]), values.transpose(x, "seed").values
    if x in _ONE_SEED_ALONG:
        axes.plot(positions, by_seed[:, 0], linewidth=0.8, **style)
        return
    mean, low, high = by_seed.mean(axis=1), by_seed.min(axis=1), by_seed.max(axis=1)
    if not is_numeric(values[x]) or len(positions) == 1:
        spread = np.maximum([mean - low, high - mean], 0)
        axes.errorbar(positions, mean, spread, fmt="o", capsize=3, markersize=5, **style)
        return
    marker = "o" if len(positions) <= _MOST_MARKERS else None
    (line,) = axes.plot(positions, mean, marker=marker, **style)
    axes.fill_between(positions, low, high, color=line.get_color(), alpha=0.2, linewidth=0)


def _draw_family(axes: Axes, values: xr.DataArray, x: str, hue: str) -> None:
    count = values.sizes[hue]
    named = np.linspace(0, count - 1, min(count, _MOST_IN_LEGEND)).round()
    for index in range(count):
        member = values.isel({hue: index})
        colour = colormaps["viridis"](0.9 * index / (count - 1)) if count > 5 else None
        _draw_line(
            axes, member, x, color=colour, label=equation(member[hue]) if index in named else None
        )


def _draw_baselines(axes: Axes, baselines: Sequence[xr.DataArray], x: str, log: bool) -> None:
    """One that lies far off the scale is only named, so that it does not flatten the curve."""
    low, high = axes.dataLim.intervaly
    low, high = (low / 5, high * 5) if log else (max(2 * low - high, low / 9), 2 * high - low)
    for baseline, dashes in zip(baselines, ("--", ":", "-."), strict=False):
        others = [dim for dim in baseline.dims if dim != x]
        curve = baseline.isel(dict.fromkeys(others, 0))
        if not np.allclose(baseline.mean("seed") - curve, 0, atol=1e-9):
            continue
        name, level = BASELINE_NAMES[str(baseline.name)], float(curve.mean())
        style: dict[str, Any] = {"color": "0.35", "linestyle": dashes, "linewidth": 1}
        if np.ptp(curve.values) > 1e-9:
            axes.plot(_positions(curve[x]), curve.values, label=name, **style)
        elif low <= level <= high:
            axes.axhline(level, label=f"{name}: {level:.2g}", **style)
        else:
            axes.plot([], [], " ", label=f"{name}: {level:.2g}" if level > 1e-12 else f"{name}: 0")


def draw_marks(axes: Axes, marks: Sequence[Mark], x_unit: float = 1, y_unit: float = 1) -> None:
    for mark in marks:
        style: dict[str, Any] = {"color": _MARK_COLOUR, "label": literal(mark.label) or None}
        if mark.x is not None and mark.y is not None:
            axes.plot(mark.x / x_unit, mark.y / y_unit, "D", markersize=5, **style)
        elif mark.x is not None:
            axes.axvline(mark.x / x_unit, linewidth=0.9, linestyle="-.", **style)
        elif mark.y is not None:
            axes.axhline(mark.y / y_unit, linewidth=0.9, linestyle="-.", **style)


def draw_curves(
    axes: Axes,
    values: xr.DataArray,
    x: str,
    *,
    beside: Sequence[xr.DataArray] = (),
    baselines: Sequence[xr.DataArray] = (),
    marks: Sequence[Mark] = (),
    best: Any = None,
) -> None:
    """`values` has the dimensions `x`, `seed` and at most one more, which makes a family."""
    hue = next((str(dim) for dim in values.dims if dim not in (x, "seed")), None)
    if hue is not None:
        _draw_family(axes, values, x, hue)
    else:
        _draw_line(axes, values, x, label=values.attrs["long_name"] if beside else None)
        for other, colour in zip(beside, itertools.cycle(("black", "C1", "C2", "C4"))):
            _draw_line(axes, other, x, label=other.attrs["long_name"], color=colour)
    positions = _positions(values[x])
    if hue is None and values.sizes[x] > 1 and best in values[x].values.tolist():
        index = values[x].values.tolist().index(best)
        axes.plot(positions[index], values.isel({x: index}).values.mean(), "k*", markersize=8)
    log = x not in _ONE_SEED_ALONG and wants_log_scale(values)
    _draw_baselines(axes, baselines, x, log)
    draw_marks(axes, marks, in_handy_unit(values[x])[0])

    if not is_numeric(values[x]):
        axes.set_xticks(positions, [literal(point) for point in values[x].values])
        axes.set_xlim(-0.5, len(positions) - 0.5)
    elif is_log_spaced(positions):
        axes.set_xscale("log")
        plain_log_ticks(axes.xaxis, positions[0], positions[-1])
    elif values[x].dtype.kind != "f":
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if log:
        axes.set_yscale("log")
        plain_log_ticks(axes.yaxis, *axes.get_ylim())
    axes.set(xlabel=label(values[x]), ylabel=label(values))
    axes.grid(alpha=0.25, linewidth=0.5)
