"""Whole figures: one for each sweep, and those that a study composes."""

import io
import itertools
import json
import math
import string
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import matplotlib
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from laser_rc.report.outputs import write_whole
from laser_rc.report.plots.curves import draw_curves
from laser_rc.report.plots.heatmaps import colour_scale, draw_colour_bar, draw_heatmap
from laser_rc.report.plots.labels import STYLE, equation, is_numeric, literal
from laser_rc.report.plots.legends import draw_legend
from laser_rc.report.plots.task_figures import sweep_figure
from laser_rc.study import views
from laser_rc.study.selection import best_cell, select, yardsticks

_PANEL_INCHES = (3.8, 3.3)
_MOST_PANELS = 36
Labelled = TypeVar("Labelled", xr.DataArray, xr.Dataset)


def _is_curve(points: xr.DataArray) -> bool:
    return "curve" in points.attrs


def _linked_with(values: xr.DataArray | xr.Dataset, dim: Hashable) -> list[xr.DataArray]:
    others = (points for name, points in values.coords.items() if name != dim)
    return [values[dim], *(points for points in others if points.dims == (dim,))]


def _with_distinct_points(values: Labelled, best: dict[str, Any]) -> Labelled:
    """Name the points of linked axes that repeat a value by all of their values; `best` too."""
    for dim in [dim for dim, index in values.indexes.items() if not index.is_unique]:
        linked = _linked_with(values, dim)
        rows = list(zip(*(points.values.tolist() for points in linked), strict=True))
        names = ["\n".join(f"{v:.3g}" if isinstance(v, float) else str(v) for v in r) for r in rows]
        if (chosen := tuple(best.pop(str(points.name), None) for points in linked)) in rows:
            best[str(dim)] = names[rows.index(chosen)]
        title = ", ".join(str(points.name) for points in linked)
        values = values.assign_coords({dim: (dim, names, {"long_name": title})})
    return values


def _sorted(values: xr.DataArray) -> xr.DataArray:
    unsorted = (d for d in values.dims if not values.indexes[d].is_monotonic_increasing)
    dims = [dim for dim in unsorted if is_numeric(values[dim])]
    return values.sortby(dims) if dims else values


def _draw_panel(
    axes: Axes, dataset: xr.Dataset, panel: views.Panel, scale: Normalize | None = None
) -> QuadMesh | None:
    def chosen(quantity: str | None, best: dict[str, Any]) -> xr.DataArray:
        selected = select(dataset, panel.model_copy(update={"quantity": quantity}))
        selected = _sorted(_with_distinct_points(selected, best))
        if selected.ndim > 1:
            return selected
        return (
            selected.assign_coords(seed=selected["seed"].astype(str))
            .rename(seed="replicate")
            .expand_dims("seed")
        )

    best = best_cell(dataset) or {}
    values = chosen(panel.quantity, best)
    if any(values[a].ndim == 0 and values[a].item() != value for a, value in best.items()):
        best = {}
    dims = [str(dim) for dim in values.dims if dim != "seed"]
    curve_dims = [dim for dim in dims if _is_curve(values[dim])]
    x = panel.x or (curve_dims or dims)[0]
    compared = [] if panel.relative_to else yardsticks(dataset, values.name)
    shown: dict[str, Any] = {"marks": panel.marks, "yardsticks": [chosen(n, {}) for n in compared]}

    mesh = None
    if len(dims) == 2 and not (panel.curves or curve_dims or "drawn_as" in values.attrs):
        mesh = draw_heatmap(axes, values, x, scale or colour_scale(values), best=best, **shown)
    else:
        is_main = values.name == dataset.attrs["measure"] and not panel.relative_to
        beside = [chosen(name, {}) for name in panel.beside]
        draw_curves(axes, values, x, beside=beside, best=best.get(x) if is_main else None, **shown)
    draw_legend(axes, is_wide=axes.bbox.width > 1.5 * _PANEL_INCHES[0] * axes.figure.dpi)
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
    best = best_cell(dataset) or {}
    dataset = _with_distinct_points(dataset, best).assign_attrs(best_cell=json.dumps(best))
    values = dataset[dataset.attrs["measure"]]
    dims = [str(dim) for dim in values.dims if dim != "seed"]
    dims.sort(key=lambda dim: (not _is_curve(values[dim]), values.sizes[dim] == 1))
    outer = dims[max(1, min(2, sum(values.sizes[dim] > 1 for dim in dims))) :]
    all_places = itertools.product(*(values[dim].values.tolist() for dim in outer))
    places = list(itertools.islice(all_places, _MOST_PANELS))
    columns = len(places) if len(places) <= 3 else math.ceil(math.sqrt(len(places)))
    figure, all_axes = _grid(len(places), columns, enlarge=1.3 if len(places) == 1 else 1)

    scale, mesh = colour_scale(values), None
    for axes, place in zip(all_axes, places, strict=True):
        where: dict[str, Any] = dict(zip(outer, place, strict=True))
        beside = tuple(values.attrs.get("beside", "").split())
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
        if spec is None:
            figure = sweep_figure(name, maps[name], lambda: _of_sweep(name, maps[name]))
        else:
            figure = _composed(spec, maps)
        # Laying out once serves every format; savefig would draw twice for each.
        FigureCanvasAgg(figure)
        engine = figure.get_layout_engine()
        assert engine is not None
        engine.execute(figure)
        figure.set_layout_engine(None)
        for path in paths:
            picture = io.BytesIO()
            options = {"pil_kwargs": {"compress_level": 3}} if path.suffix == ".png" else {}
            figure.savefig(picture, format=path.suffix[1:], **options)  # type: ignore[arg-type]
            write_whole(path, picture.getvalue())
