"""Heatmaps of the mean over seeds, with missing cells hatched."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patheffects import withStroke

from laser_rc.report.plots.curves import draw_marks
from laser_rc.report.plots.labels import label, panel_points, plain_log_ticks, wants_log_scale
from laser_rc.report.plots.legends import with_value
from laser_rc.report.plots.rulers import Ruler
from laser_rc.report.plots.shown import Shown
from laser_rc.study.rivalry import FILTER, beats

_ON_ANY_COLOUR: dict[str, Any] = {"color": "white", "markeredgecolor": "black"}


def _means(values: xr.DataArray, shown: Shown) -> Any:
    return values.variable.transpose(shown.other, shown.x, "seed").values.mean(axis=-1)


def _all_means(group: Sequence[Shown]) -> Any:
    means = np.concatenate([_means(shown.values, shown).ravel() for shown in group])
    return means[np.isfinite(means)]


def scale_key(shown: Shown) -> object:
    """Heatmaps with the same key share a colour scale."""
    return label(shown.values), shown.side("c"), shown.panel.cmap


def colour_scale(group: Sequence[Shown]) -> Normalize:
    means, wanted = _all_means(group), group[0].side("c")
    together = xr.DataArray(means[:, None], dims=("cell", "seed"), attrs=group[0].values.attrs)
    log = wanted.is_log(wants_log_scale(together))
    means = means[means > 0] if log else means
    ends = wanted.ends(*((means.min(), means.max()) if means.size else (0.1, 1)))
    return (LogNorm if log else Normalize)(*ends)


def _mark_wins(axes: Axes, shown: Shown, across: Ruler, up: Ruler) -> list[str]:
    """A dot in each cell that beats the linear filter. Gives a note if there is none."""
    linear = next((y for y in shown.yardsticks if y.attrs["short_name"] == FILTER), None)
    if linear is None or np.isnan(theirs := _means(linear, shown)).all():
        return []
    wins = beats(_means(shown.values, shown), theirs, shown.dataset.attrs["measure"])
    rows, columns = wins.nonzero()
    if not rows.size:
        return [f"no cell beats the {FILTER}"]
    size = min(4, 0.25 * panel_points(axes) / max(wins.shape))
    look: dict[str, Any] = _ON_ANY_COLOUR | {"markersize": size, "mew": size / 8, "zorder": 3}
    axes.plot(across.places[columns], up.places[rows], "o", label=f"beats the {FILTER}", **look)
    return []


def draw_heatmap(axes: Axes, shown: Shown, scale: Normalize) -> list[str]:
    """`shown.other` runs upwards. Gives a note of the yardsticks."""
    across = Ruler(shown.values[shown.x], shown.side("x"))
    up = Ruler(shown.values[shown.other], shown.side("y"))
    means = _means(shown.values, shown)
    if np.isnan(means).any():
        axes.patch.set(hatch="////", edgecolor="0.6")
    axes.grid(False)
    if isinstance(scale, LogNorm):  # zero lies below any such scale, and is not missing
        means = np.where(means <= 0, 1e-30, means)
    axes.pcolormesh(
        across.edges(),
        up.edges(),
        np.ma.masked_invalid(means),
        norm=scale,
        cmap=shown.panel.cmap,
        rasterized=True,  # as vectors, the cells would show seams in PDF viewers
    )
    notes = _mark_wins(axes, shown, across, up)
    outlined = [withStroke(linewidth=2, foreground="white")]
    draw_marks(axes, shown.panel.marks, across.unit, up.unit, path_effects=outlined)
    column, row = across.find(shown.best), up.find(shown.best)
    if column is not None and row is not None:
        axes.plot(across.places[column], up.places[row], "*", ms=12, mew=0.5, **_ON_ANY_COLOUR)
    across.lay_out(axes, "x", of_cells=True)
    up.lay_out(axes, "y", of_cells=True)
    return [*filter(None, map(with_value, shown.yardsticks)), *notes]


def draw_colour_bar(beside: Sequence[Axes], group: Sequence[Shown]) -> None:
    """An end is pointed if cells lie beyond it."""
    mesh, means, name = beside[0].collections[0], _all_means(group), group[0].side("c").label
    low, high = mesh.get_clim()
    extend = ["neither", "min", "max", "both"][any(means < low) + 2 * any(means > high)]
    name = label(group[0].values) if name is None else name
    bar = beside[0].figure.colorbar(mesh, ax=list(beside), label=name, aspect=25, extend=extend)
    if isinstance(mesh.norm, LogNorm):
        plain_log_ticks(bar.ax.yaxis, *bar.ax.get_ylim())
