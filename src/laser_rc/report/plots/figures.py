"""Whole figures: one for each sweep, and those that a study composes."""

import itertools
import math
import string
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import matplotlib
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from laser_rc.report.plots.curves import draw_curves
from laser_rc.report.plots.heatmaps import colour_scale, draw_colour_bar, draw_heatmap
from laser_rc.report.plots.labels import STYLE, equation, is_numeric, literal
from laser_rc.study import views
from laser_rc.study.measures import DIMENSIONS, MEASURES
from laser_rc.study.selection import best_cell, select

_PANEL_INCHES = (3.7, 2.9)
_MOST_PANELS = 36
_DRAWN_AS_CURVES = ("photons", "g2")


def _sorted(values: xr.DataArray) -> xr.DataArray:
    unsorted = (d for d in values.dims if not values.indexes[d].is_monotonic_increasing)
    dims = [dim for dim in unsorted if is_numeric(values[dim])]
    return values.sortby(dims) if dims else values


def _draw_panel(
    axes: Axes, dataset: xr.Dataset, panel: views.Panel, scale: Normalize | None = None
) -> QuadMesh | None:
    def chosen(quantity: str | None) -> xr.DataArray:
        return _sorted(select(dataset, panel.model_copy(update={"quantity": quantity})))

    values = chosen(panel.quantity)
    dims = [str(dim) for dim in values.dims if dim != "seed"]
    curve_dims = [dim for dim in dims if dim in DIMENSIONS]
    best = best_cell(dataset) or {}
    if any(values[a].ndim == 0 and values[a].item() != value for a, value in best.items()):
        best = {}
    if not dims:
        values = values.rename(seed="replicate").expand_dims("seed")
        values["replicate"] = values["replicate"].astype(str)
        dims = ["replicate"]
    x = panel.x or (curve_dims or dims)[0]

    mesh = None
    if len(dims) == 2 and not (panel.curves or curve_dims or values.name in _DRAWN_AS_CURVES):
        mesh = draw_heatmap(
            axes, values, x, scale or colour_scale(values), marks=panel.marks, best=best
        )
    else:
        measure = dataset.attrs["measure"]
        is_main = values.name == measure and not panel.relative_to and x != "replicate"
        names = MEASURES[measure].baselines if is_main and not curve_dims else ()
        draw_curves(
            axes,
            values,
            x,
            beside=[chosen(name) for name in panel.beside],
            baselines=[chosen(name) for name in names],
            marks=panel.marks,
            best=best.get(x) if is_main else None,
        )
    if axes.get_legend_handles_labels()[0]:
        # A heatmap or a long series has no empty corner, so its legend goes above it.
        above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 2, "borderaxespad": 0.2}
        axes.legend(**above if mesh or panel.beside else {})
    return mesh


def _grid(count: int, columns: int, enlarge: float = 1) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    width, height = (inches * enlarge for inches in _PANEL_INCHES)
    if columns == 1 and rows > 1:
        width, height = 2 * width, 0.7 * height
    figure = Figure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def _composed(spec: views.Figure, maps: Mapping[str, xr.Dataset]) -> Figure:
    figure, all_axes = _grid(len(spec.panels), spec.columns)
    for axes, panel, letter in zip(all_axes, spec.panels, string.ascii_letters, strict=False):
        if mesh := _draw_panel(axes, maps[panel.sweep], panel):
            draw_colour_bar(figure, mesh, [axes], select(maps[panel.sweep], panel))
        axes.set_title(f"({letter}) " * (len(all_axes) > 1) + literal(panel.title))
    return figure


def _of_sweep(name: str, dataset: xr.Dataset) -> Figure:
    """A curve for one axis, a heatmap for two, and a panel for each value of any others."""
    values = dataset[dataset.attrs["measure"]]
    dims = [str(dim) for dim in values.dims if dim != "seed"]
    dims.sort(key=lambda dim: (dim not in DIMENSIONS, values.sizes[dim] == 1))
    outer = dims[max(1, min(2, sum(values.sizes[dim] > 1 for dim in dims))) :]
    all_places = itertools.product(*(values[dim].values.tolist() for dim in outer))
    places = list(itertools.islice(all_places, _MOST_PANELS))
    columns = len(places) if len(places) <= 3 else math.ceil(math.sqrt(len(places)))
    figure, all_axes = _grid(len(places), columns, enlarge=1.3 if len(places) == 1 else 1)

    scale, mesh = colour_scale(values), None
    for axes, place in zip(all_axes, places, strict=True):
        where: dict[str, Any] = dict(zip(outer, place, strict=True))
        beside = ("target",) if values.name == "output" else ()
        mesh = _draw_panel(
            axes, dataset, views.Panel(sweep=name, where=where, beside=beside), scale
        )
        title = ", ".join(equation(values[dim].sel({dim: value})) for dim, value in where.items())
        axes.set_title(title or literal(name), wrap=True)
    if mesh:
        draw_colour_bar(figure, mesh, all_axes, values)
    if outer:
        total = math.prod(values.sizes[dim] for dim in outer)
        shown = f" (the first {len(places)} of {total} panels)" if total > len(places) else ""
        figure.suptitle(literal(name) + shown)
    return figure


def save_figure(
    name: str, spec: views.Figure | None, maps: Mapping[str, xr.Dataset], paths: Iterable[Path]
) -> None:
    """Draw `spec`, or without one the sweep called `name`, to each of `paths`."""
    with matplotlib.rc_context(STYLE):
        figure = _of_sweep(name, maps[name]) if spec is None else _composed(spec, maps)
        # Laying out once serves every format; savefig would draw twice for each.
        FigureCanvasAgg(figure)
        engine = figure.get_layout_engine()
        assert engine is not None
        engine.execute(figure)
        figure.set_layout_engine(None)
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            options = {"pil_kwargs": {"compress_level": 3}} if path.suffix == ".png" else {}
            figure.savefig(path, **options)  # type: ignore[arg-type]
