"""What a panel's score is compared with, and the legend that names it all."""

import re
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

_ROUNDING = 1e-12


def _rounded(value: float) -> str:
    return f"{value:.2g}" if abs(value) < 10 else f"{value:.0f}"


def name_yardstick(axes: Axes, yardstick: xr.DataArray) -> None:
    """Give its value, or its range over the panel, in the legend alone."""
    means = yardstick.mean("seed").values
    if np.isnan(means).all():
        return
    ends = (0 if abs(end) < _ROUNDING else end for end in (np.nanmin(means), np.nanmax(means)))
    span = " to ".join(dict.fromkeys(map(_rounded, ends)))
    axes.plot([], [], " ", label=f"{yardstick.attrs['short_name']}: {span}")


def draw_legend(axes: Axes, *, is_wide: bool) -> None:
    """Below the panel, where it covers no data."""
    labels = axes.get_legend_handles_labels()[1]
    if not labels:
        return
    longest = max(len(re.sub(r"\$.*?\$", "xxx", label)) for label in labels)
    options: dict[str, Any] = {"frameon": False, "columnspacing": 1.0, "handletextpad": 0.4}
    offset = ScaledTranslation(0, -0.42, axes.figure.dpi_scale_trans)
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=axes.transAxes + offset,
        ncols=max(1, min(len(labels), (120 if is_wide else 68) // (longest + 5))),
        handlelength=1.6,
        **options,
    )
