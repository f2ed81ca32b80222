"""Figures that only some tasks have: series against their truth, and a confusion matrix."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from laser_rc.report.plots.canvas import StyledFigure
from laser_rc.report.plots.labels import equation, literal
from laser_rc.study.selection import best_positions

_MOST_CELLS, _MOST_VARIABLES, _MOST_NAMED_CLASSES, _MOST_COUNTED_CLASSES = 4, 6, 25, 12
_MOST_MARKERS = 30
_MATRIX_INCHES, _MATRIX_MARGIN = 2.9, 0.9


def sweep_figure(name: str, dataset: xr.Dataset, usual: Callable[[], StyledFigure]) -> StyledFigure:
    """A sweep's own figure. `usual` draws the one that most measures have."""
    main = dataset[dataset.attrs["measure"]]
    if main.name == "forecast" or "variable" in main.dims:
        return _against_truth(name, dataset)
    figure = usual()
    if "confusion" in dataset:
        _add_confusion(figure, dataset)
    return figure


def _place(cell: xr.Dataset) -> list[str]:
    """The value of each axis, once all have been selected."""
    fixed = (points for name, points in cell.coords.items() if name not in ("seed", "variable"))
    return [equation(points) for points in fixed if not points.ndim]


def _against_truth(name: str, dataset: xr.Dataset) -> StyledFigure:
    """A column for each cell and a row for each variable, at the first seed."""
    dims = dataset[dataset.attrs["measure"]].dims
    axes_dims = dims[: dims.index("seed")]
    sizes = [dataset.sizes[dim] for dim in axes_dims]
    places = list(itertools.islice(np.ndindex(*sizes), _MOST_CELLS))
    variables = dataset.sizes.get("variable", 1)
    rows = min(variables, _MOST_VARIABLES)
    size = (max(6.4, 3.6 * len(places)), 1.6 + 1.2 * rows)
    figure = StyledFigure(size)
    grid = figure.subplots(rows, len(places), sharex="col", sharey="row", squeeze=False)
    for column, place in zip(grid.T, places, strict=True):
        cell = dataset.isel(dict(zip(axes_dims, place, strict=True))).isel(seed=0)
        for row, axes in enumerate(column):
            _draw_series(axes, cell.isel(variable=row, missing_dims="ignore"))
            axes.label_outer()
        column[0].set_title(", ".join(_place(cell)), wrap=True)
    parts = (len(places), math.prod(sizes), "cells"), (rows, variables, "variables")
    cut = "".join(f", the first {some} of {of} {what}" for some, of, what in parts if some < of)
    figure.suptitle(f"{literal(name)}: seed {dataset['seed'].values[0]}{cut}")
    lines = {line.get_label(): line for axes in grid.flat for line in axes.lines}
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw_series(axes: Axes, run: xr.Dataset) -> None:
    values = run[run.attrs["measure"]]
    truth, (along,) = run[values.attrs["beside"]], values.dims
    unit, label = 1.0, str(run[along].attrs["long_name"])
    if "lyapunov_samples" in run:
        unit, label = float(run["lyapunov_samples"]), f"{label} (Lyapunov times)"
    elif run[along].attrs["units"] != "1":
        label += f" ({run[along].attrs['units']})"
    times = run[along].values / unit
    marker = "o" if values.count() <= _MOST_MARKERS else None
    for line, colour in (truth, "black"), (values, "C0"):
        axes.plot(times, line, color=colour, lw=0.9, marker=marker, label=line.attrs["long_name"])
    if "first_valid_samples" in run and run["first_valid_samples"] < values.count():
        style: dict[str, Any] = {"color": "C3", "linestyle": "--", "linewidth": 1}
        axes.axvline(float(run["first_valid_samples"]) / unit, label="valid until", **style)
    variable = literal(run["variable"].item()) if "variable" in run.coords else "series"
    axes.set(xlabel=label, ylabel=variable)
    axes.margins(x=0.01)


def _add_confusion(figure: Figure, dataset: xr.Dataset) -> None:
    """To the right of what is there, for the best cell."""
    width, height = figure.get_size_inches()
    side = min(_MATRIX_INCHES, 0.7 * height)
    wider = width + side + _MATRIX_MARGIN + 0.2
    figure.set_size_inches(wider, height)
    engine: Any = figure.get_layout_engine()
    engine.set(rect=(0, 0, width / wider, 1))
    left, bottom = (width + _MATRIX_MARGIN) / wider, 0.52 - side / height / 2
    axes = figure.add_axes((left, bottom, side / wider, side / height))

    cell = dataset.isel(best_positions(dataset))
    counts = cell["confusion"].mean("seed", skipna=False).values
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.grid(False)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="nearest")
    if len(counts) <= _MOST_COUNTED_CLASSES:
        for (label, guess), count in np.ndenumerate(counts):
            text = f"{count:.0f}" if count >= 10 else f"{count:.2g}" if count > 0 else ""
            colour = "white" if shares[label, guess] > 0.55 else "black"
            axes.text(guess, label, text, color=colour, ha="center", va="center", fontsize=8)
    ticks = range(0, len(counts), math.ceil(len(counts) / _MOST_NAMED_CLASSES))
    names = [literal(f"{dataset['label'].values[tick]!s:.10}") for tick in ticks]
    is_crowded = len(names) * (1 + max(map(len, names))) > 45
    axes.set_xticks(ticks, names, fontsize=8, rotation=90 * is_crowded)
    axes.set_yticks(ticks, names, fontsize=8)
    axes.set(xlabel="guess", ylabel="true label")
    axes.set_title(
        "test sequences" + " in the best cell" * bool(_place(cell)) + ", mean over seeds"
    )
