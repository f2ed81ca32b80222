"""Heatmaps of the mean over seeds, with missing cells hatched."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure

from laser_rc.report.plots.curves import draw_marks
from laser_rc.report.plots.labels import (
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

_MOST_TICKED_POINTS = 7


def colour_scale(values: xr.DataArray) -> Normalize:
    means = values.mean("seed", skipna=False).values
    finite = means[np.isfinite(means)]
    if not finite.size:
        return Normalize(0, 1)
    return (LogNorm if wants_log_scale(values) else Normalize)(finite.min(), finite.max())


def _lay_out(axes: Axes, side: str, points: xr.DataArray) -> tuple[Any, Any]:
    """Set up one axis, and give the centres and edges of its cells."""
    axis = axes.xaxis if side == "x" else axes.yaxis
    axis.set_label_text(label(points))
    if not is_numeric(points) or points.size == 1:
        size = in_handy_unit(points)[0]
        names = [f"{p / size:.3g}" if is_numeric(points) else literal(p) for p in points.values]
        axis.set_ticks(np.arange(points.size), names)
        return np.arange(points.size), np.arange(points.size + 1) - 0.5
    centres = points.values / in_handy_unit(points)[0]
    log = is_log_spaced(centres)
    even = np.log(centres) if log else centres
    padded = np.pad(even, 1, mode="reflect", reflect_type="odd")
    edges = (padded[1:] + padded[:-1]) / 2
    if log:
        axes.set(**{f"{side}scale": "log"})
        plain_log_ticks(axis, centres[0], centres[-1])
    if points.size <= _MOST_TICKED_POINTS:
        axis.set_ticks(centres, [f"{centre:.3g}" for centre in centres])
        axis.set_ticks([], minor=True)
    return centres, np.exp(edges) if log else edges


def draw_heatmap(
    axes: Axes,
    values: xr.DataArray,
    x: str,
    scale: Normalize,
    *,
    marks: Sequence[Mark] = (),
    yardsticks: Sequence[xr.DataArray] = (),
    best: Mapping[str, Any],
) -> QuadMesh:
    """`values` has the dimensions `x`, `seed` and one more, which runs upwards."""
    y = next(str(dim) for dim in values.dims if dim not in (x, "seed"))
    means = values.transpose(y, x, "seed").values.mean(axis=-1)
    (xs, x_edges), (ys, y_edges) = _lay_out(axes, "x", values[x]), _lay_out(axes, "y", values[y])
    if np.isnan(means).any():
        axes.patch.set(hatch="////", edgecolor="0.6")
    # As vectors, the cells would show seams in PDF viewers.
    mesh = axes.pcolormesh(
        x_edges, y_edges, np.ma.masked_invalid(means), norm=scale, rasterized=True
    )
    across, up = values[x].values.tolist(), values[y].values.tolist()
    if best.get(x) in across and best.get(y) in up:
        place = xs[across.index(best[x])], ys[up.index(best[y])]
        axes.plot(
            *place, "*", color="white", markeredgecolor="black", markersize=10, markeredgewidth=0.5
        )
    draw_marks(axes, marks, in_handy_unit(values[x])[0], in_handy_unit(values[y])[0])
    for yardstick in yardsticks:
        name_yardstick(axes, yardstick)
    return mesh


def draw_colour_bar(
    figure: Figure, mesh: QuadMesh, beside: Sequence[Axes], values: xr.DataArray
) -> None:
    bar = figure.colorbar(mesh, ax=list(beside), label=label(values), aspect=25)
    if isinstance(mesh.norm, LogNorm):
        plain_log_ticks(bar.ax.yaxis, *bar.ax.get_ylim())
