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
from laser_rc.report.plots.legends import name_yardstick
from laser_rc.study.views import Mark

_MOST_MARKERS, _MOST_IN_LEGEND = 45, 10
_MOST_YARDSTICK_CURVES = 4
_MARK_COLOUR = "#c0272d"


def _is_series(points: xr.DataArray) -> bool:
    return points.attrs.get("curve") == "series"


def _positions(points: xr.DataArray) -> Any:
    return (
        points.values / in_handy_unit(points)[0] if is_numeric(points) else np.arange(points.size)
    )


def _draw_line(axes: Axes, values: xr.DataArray, x: str, **style: Any) -> None:
    positions, by_seed = _positions(values[x]), values.transpose(x, "seed").values
    if _is_series(values[x]):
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


def _draw_yardsticks(axes: Axes, yardsticks: Sequence[xr.DataArray], x: str, log: bool) -> None:
    """One that lies far off the scale is only named, so that it does not flatten the curve."""
    low, high = axes.dataLim.intervaly
    low, high = (low / 8, high * 8) if log else (min(2 * low - high, low / 2), 2 * high - low / 2)
    colours = [line.get_color() for line in axes.lines]
    for yardstick, dashes in zip(yardsticks, itertools.cycle(("--", ":", "-."))):
        curves = yardstick.mean("seed").transpose(..., x).values.reshape(-1, yardstick.sizes[x])
        if np.allclose(curves, curves[0], atol=0):
            curves = curves[:1]
        if not low <= np.median(curves) <= high or len(curves) > _MOST_YARDSTICK_CURVES:
            name_yardstick(axes, yardstick)
            continue
        name = yardstick.attrs["short_name"]
        style: dict[str, Any] = {"linestyle": dashes, "linewidth": 1}
        if np.ptp(curves) <= 1e-9 * abs(curves[0, 0]):
            axes.axhline(curves[0, 0], color="0.35", label=f"{name}: {curves[0, 0]:.2g}", **style)
            continue
        # Each curve of a family has its own, in its colour.
        axes.plot([], [], color="0.35", label=name, **style)
        for curve, colour in zip(curves, colours if len(curves) > 1 else ["0.35"], strict=False):
            axes.plot(_positions(yardstick[x]), curve, color=colour, **style)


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
    yardsticks: Sequence[xr.DataArray] = (),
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
    log = not _is_series(values[x]) and wants_log_scale(values)
    _draw_yardsticks(axes, yardsticks, x, log)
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
