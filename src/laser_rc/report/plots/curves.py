"""Curves: the mean over seeds in a band that spans them."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import colormaps, rcParams
from matplotlib.axes import Axes

from laser_rc.report.plots.labels import equation, label, literal, wants_log_scale
from laser_rc.report.plots.legends import with_value
from laser_rc.report.plots.rulers import Ruler, linked_with
from laser_rc.report.plots.shown import Shown
from laser_rc.study.views import Mark

_MOST_MARKERS, _MOST_IN_LEGEND, _MOST_IN_CYCLE = 45, 10, 5
_MOST_YARDSTICK_CURVES = 4
_DASHES = {"linear": ":", "esn": "-."}
_MARK_COLOUR = "#c0272d"


def _is_series(points: xr.DataArray) -> bool:
    return points.attrs.get("curve") == "series"


def _draw_line(axes: Axes, ruler: Ruler, by_seed: Any, **style: Any) -> Any:
    """Gives its colour."""
    if _is_series(ruler.linked[0]):
        width = 0.6 * rcParams["lines.linewidth"]
        return axes.plot(ruler.places, by_seed[:, 0], linewidth=width, **style)[0].get_color()
    mean, low, high = by_seed.mean(axis=1), by_seed.min(axis=1), by_seed.max(axis=1)
    if not ruler.has_order:
        spread = np.maximum([mean - low, high - mean], 0)
        bars = axes.errorbar(ruler.places, mean, spread, fmt="o", capsize=3, markersize=5, **style)
        return bars[0].get_color()
    marker = "o" if len(mean) <= _MOST_MARKERS else None
    colour = axes.plot(ruler.places, mean, marker=marker, **style)[0].get_color()
    axes.fill_between(ruler.places, low, high, color=colour, alpha=0.2, linewidth=0)
    return colour


def _draw_family(axes: Axes, ruler: Ruler, shown: Shown, curves: Any) -> list[Any]:
    count, linked = len(curves), linked_with(shown.values[shown.other])
    named = np.linspace(0, count - 1, min(count, _MOST_IN_LEGEND)).round()
    colours = [None] * count
    if shown.panel.cmap or count > _MOST_IN_CYCLE:
        colour_map = colormaps[shown.panel.cmap or rcParams["image.cmap"]]
        colours = list(map(tuple, colour_map(np.linspace(0, 0.9, count))))  # type: ignore[arg-type]
    for index, curve in enumerate(curves):
        name = ", ".join(equation(points[index]) for points in linked) if index in named else None
        colours[index] = _draw_line(axes, ruler, curve, color=colours[index], label=name)
    return colours


def _within_reach(axes: Axes, shown: Shown, log: bool) -> tuple[float, float]:
    """Where a yardstick can lie without flattening the curves."""
    low, high = axes.dataLim.intervaly
    if log:
        low, high = low / 8, high * 8
    elif shown.values.attrs.get("scale") == "log":
        low, high = low / 8, high * 2
    else:
        low, high = min(2 * low - high, low / 2), 2 * high - low / 2
    bottom, top = shown.side("y").limits
    return low if bottom is None else bottom, high if top is None else top


def _draw_yardsticks(
    axes: Axes, ruler: Ruler, shown: Shown, colours: Sequence[Any], log: bool
) -> list[str]:
    """Gives the values of those that are not drawn."""
    (low, high), left_out = _within_reach(axes, shown, log), []
    for yardstick in shown.yardsticks:
        dashes = _DASHES.get(str(yardstick.name).partition("_")[0], "--")
        curves = _curves(yardstick, shown.x).mean(axis=-1)
        if np.allclose(curves, curves[0], atol=0):
            curves = curves[:1]
        if not low <= np.median(curves) <= high or len(curves) > _MOST_YARDSTICK_CURVES:
            left_out.append(with_value(yardstick))
            continue
        style: dict[str, Any] = {"linestyle": dashes, "linewidth": 1}
        if np.ptp(curves) <= 1e-9 * abs(curves[0, 0]) + 1e-12:
            axes.axhline(curves[0, 0], color="0.45", label=with_value(yardstick), **style)
            continue
        # Each curve of a family has its own, in its colour. The legend names the first.
        names = [yardstick.attrs["short_name"], *[None] * len(curves)]
        for curve, colour, name in zip(
            curves, colours if len(curves) > 1 else ["0.45"], names, strict=False
        ):
            axes.plot(ruler.places, curve, color=colour, label=name, **style)
    return list(filter(None, left_out))


def draw_marks(
    axes: Axes, marks: Sequence[Mark], x_unit: float = 1, y_unit: float = 1, **look: Any
) -> None:
    for mark in marks:
        style: dict[str, Any] = {"color": _MARK_COLOUR, "label": literal(mark.label) or None} | look
        if mark.x is not None and mark.y is not None:
            axes.plot(mark.x / x_unit, mark.y / y_unit, "D", markersize=5, **style)
        elif mark.x is not None:
            axes.axvline(mark.x / x_unit, linewidth=0.9, linestyle="-.", **style)
        elif mark.y is not None:
            axes.axhline(mark.y / y_unit, linewidth=0.9, linestyle="-.", **style)


def _curves(values: xr.DataArray, x: str) -> Any:
    """Shape (curve, point, seed)."""
    ordered = values.variable.transpose(..., x, "seed").values
    return ordered.reshape(-1, *ordered.shape[-2:])


def draw_curves(axes: Axes, shown: Shown) -> list[str]:
    """One curve, or a family along `shown.other`. Gives a note of what is not drawn."""
    values, panel, ink = shown.values, shown.panel, rcParams["text.color"]
    ruler, curves = Ruler(values[shown.x], shown.side("x")), _curves(values, shown.x)
    if shown.other:
        colours = _draw_family(axes, ruler, shown, curves)
    else:
        name = values.attrs["long_name"] if panel.beside else None
        colours = [_draw_line(axes, ruler, curves[0], label=name)]
        others = map(shown.chosen, panel.beside)
        for other, colour in zip(others, itertools.cycle((ink, "C1", "C2", "C4"))):
            name = other.attrs["long_name"]
            _draw_line(axes, ruler, _curves(other, shown.x)[0], label=name, color=colour)

    is_main = values.name == shown.dataset.attrs["measure"] and not panel.relative_to
    if is_main and curves[..., 0].size > 1 and (point := ruler.find(shown.best)) is not None:
        curve = Ruler(values[shown.other], shown.side("c")).find(shown.best) if shown.other else 0
        if curve is not None:
            place = ruler.places[point], curves[curve, point].mean()
            axes.plot(*place, "*", color=ink, markersize=8, zorder=3)

    wanted = shown.side("y")
    log = wanted.is_log(not _is_series(values[shown.x]) and wants_log_scale(values))
    left_out = _draw_yardsticks(axes, ruler, shown, colours, log)
    draw_marks(axes, panel.marks, ruler.unit)
    ruler.lay_out(axes, "x")
    wanted.apply(axes, "y", label(values), log=log)
    return [f"not drawn: {left_out[0]}", *left_out[1:]] if left_out else []
