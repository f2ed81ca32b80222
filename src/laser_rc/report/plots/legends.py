"""What stands below a panel: a legend of what is drawn, and a note of what is not."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator
from matplotlib.transforms import ScaledTranslation

from laser_rc.report.plots.labels import (
    CLOSE_LINES,
    letters_across,
    points_of,
    printed_length,
    wrapped,
)

_ROUNDING = 1e-12
_HANDLE_LETTERS = 6


def with_value(yardstick: xr.DataArray) -> str:
    """Its name, and its value or its range over the panel; nothing while it is missing."""
    means = yardstick.values.mean(axis=yardstick.get_axis_num("seed"))
    if np.isnan(means).all():
        return ""
    ends = (0 if abs(end) < _ROUNDING else end for end in (np.nanmin(means), np.nanmax(means)))
    span = " to ".join(dict.fromkeys(f"{e:.2g}" if abs(e) < 10 else f"{e:.0f}" for e in ends))
    return f"{yardstick.attrs['short_name']} ({span})"


def _is_in_view(axes: Axes, handle: Any) -> bool:
    line = handle[0] if isinstance(handle, tuple) else handle  # error bars are several artists
    if not isinstance(line, Line2D):
        return True
    points = np.asarray(line.get_xydata())
    points = points[np.isfinite(points).all(axis=1)]
    in_data = line.get_transform().contains_branch_seperately(axes.transData)
    limits = sorted(axes.get_xlim()), sorted(axes.get_ylim())
    return bool(len(points)) and all(
        values.max() >= low and values.min() <= high
        for values, (low, high), counts in zip(points.T, limits, in_data, strict=True)
        if counts
    )


def entries(axes: Axes) -> dict[str, Any]:
    """The labelled artists that can be seen."""
    labelled = zip(*axes.get_legend_handles_labels(), strict=True)
    return {label: handle for handle, label in labelled if _is_in_view(axes, handle)}


def _points_high(texts: Sequence[Any]) -> float:
    return max(
        (text.get_window_extent().height * 72 / text.figure.dpi for text in texts), default=0
    )


def depth_of_axis(axes: Axes) -> float:
    """The points that ticks and their label take below a panel."""
    ticks = points_of("xtick.labelsize")
    if isinstance(axes.xaxis.get_major_locator(), FixedLocator):
        ticks = _points_high(axes.get_xticklabels())
    pads = rcParams["xtick.major.size"] + rcParams["xtick.major.pad"] + rcParams["axes.labelpad"]
    return pads + ticks + _points_high([axes.xaxis.label])


def _draw_below(axes: Axes, named: dict[str, Any], notes: Sequence[str], depth: float) -> float:
    """From `depth` points below the panel. Gives the depth that it reaches."""
    size = points_of("legend.fontsize")
    letters = letters_across(axes, size)
    if named:
        longest = max(map(printed_length, named)) + _HANDLE_LETTERS
        rows = math.ceil(len(named) / max(1, letters // longest))
        if sum(map(printed_length, named)) + _HANDLE_LETTERS * len(named) <= letters:
            rows = 1
        axes.legend(
            named.values(),
            named,
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=axes.transAxes
            + ScaledTranslation(0, -depth / 72, axes.figure.dpi_scale_trans),
            ncols=math.ceil(len(named) / rows),
            frameon=False,
            borderpad=0,
            borderaxespad=0.4,
            labelspacing=0.3,
            columnspacing=1.0,
            handlelength=1.6,
            handletextpad=0.4,
        )
        depth += rows * 1.4 * size
    if notes:
        text = wrapped(notes, letters)
        axes.annotate(
            text,
            (0.5, 0),
            (0, -depth - 0.4 * size),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize=size,
            alpha=0.7,
            **CLOSE_LINES,
        )
        depth += (text.count("\n") + 1) * 1.2 * size
    return depth


def draw_legends(panels: Sequence[Axes], notes: Sequence[Sequence[str]]) -> list[float]:
    """What is the same for every panel stands once, below them all. Gives each panel's depth."""
    named = [entries(axes) for axes in panels]
    looks = [[(label, _look(handle)) for label, handle in each.items()] for each in named]
    several = len(panels) > 1
    shared = named[0] if several and all(look == looks[0] for look in looks) else {}
    common = notes[0] if several and all(each == notes[0] for each in notes) else ()
    if common and not shared and any(named):
        common = ()  # it would have to clear legends of any height
    if shared and not common and any(notes):
        shared = {}
    depths = list(map(depth_of_axis, panels))
    if not (shared or common):
        return list(map(_draw_below, panels, named, notes, depths))
    grid: Any = panels[-1].get_gridspec()
    row = panels[-1].figure.add_subplot(grid[-1, :], label="legend", navigate=False)
    row.set_axis_off()
    return [*depths[:-1], _draw_below(row, shared, common, max(depths[-grid.ncols :]))]


def _look(handle: Any) -> str:
    line = handle[0] if isinstance(handle, tuple) else handle
    return f"{line.get_color()} {line.get_linestyle()} {line.get_marker()}"
