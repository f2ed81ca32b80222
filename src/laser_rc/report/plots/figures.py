"""Whole figures: one for each sweep, and those that a study composes."""

import itertools
import math
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import xarray as xr
from matplotlib.axes import Axes

from laser_rc.report.plots.canvas import StyledFigure, make_room, panel_grid, styled, write_figure
from laser_rc.report.plots.curves import draw_curves
from laser_rc.report.plots.heatmaps import colour_scale, draw_colour_bar, draw_heatmap, scale_key
from laser_rc.report.plots.labels import CLOSE_LINES, letters_across, literal, points_of, wrapped
from laser_rc.report.plots.legends import draw_legends
from laser_rc.report.plots.shown import Shown, is_curve
from laser_rc.report.plots.task_figures import sweep_figure
from laser_rc.study import views
from laser_rc.study.schema import Study

_MOST_PANELS = 36
_MM_PER_INCH = 25.4
Maps = Mapping[str, xr.Dataset]


def _draw_panels(
    panels: Mapping[Axes, Shown], hidden: Collection[str] = (), *, may_grow: bool = True
) -> None:
    heatmaps: dict[object, dict[Axes, Shown]] = defaultdict(dict)
    notes = {}
    for axes, shown in panels.items():
        if shown.is_heatmap:
            heatmaps[scale_key(shown)][axes] = shown
        else:
            notes[axes] = draw_curves(axes, shown)
    for group in heatmaps.values():
        together = list(group.values())
        scale = colour_scale(together)
        notes |= {axes: draw_heatmap(axes, shown, scale) for axes, shown in group.items()}
        for beside in [list(group)] if len(group) == len(panels) else [[a] for a in group]:
            draw_colour_bar(beside, together)
    if "legend" not in hidden:
        depths = draw_legends(list(panels), [notes[axes] for axes in panels])
        if may_grow:
            make_room(list(panels), depths)


def _set_title(axes: Axes, words: Sequence[str], start: str = "") -> None:
    letters = letters_across(axes, points_of("axes.titlesize")) * 3 // 4 - len(start)
    axes.set_title((start + wrapped(list(filter(None, words)), letters)).strip(), **CLOSE_LINES)


def _composed(spec: views.Figure, maps: Maps) -> StyledFigure:
    width, height = (mm and mm / _MM_PER_INCH for mm in (spec.width, spec.height))
    figure, all_axes = panel_grid(len(spec.panels), spec.columns, width, height)
    panels = [Shown(maps[panel.sweep], panel, spec.hide) for panel in spec.panels]
    _draw_panels(dict(zip(all_axes, panels, strict=True)), spec.hide, may_grow=not height)

    looks = [(s.panel.title, s.values.name, s.x, s.other, *s.selection()) for s in panels]
    sweeps = Counter(look for look, _ in {*zip(looks, (p.sweep for p in spec.panels), strict=True)})
    has_letters = len(panels) > 1 and "letters" not in spec.hide
    for axes, shown, look, letter in zip(
        all_axes, panels, looks, string.ascii_letters, strict=False
    ):
        words = [literal(shown.panel.title)]
        if "selection" not in spec.hide:
            # The sweep's name, where nothing else would tell two panels apart.
            words += [literal(shown.panel.sweep) * (sweeps[look] > 1), *shown.selection()]
        _set_title(axes, words, f"({letter}) " * has_letters)
    return figure


def _of_sweep(name: str, dataset: xr.Dataset) -> StyledFigure:
    """A curve for one axis, a heatmap for two, and a panel for each value of any others."""
    values = dataset[dataset.attrs["measure"]]
    dims = [str(dim) for dim in values.dims if dim != "seed"]
    dims.sort(key=lambda dim: (not is_curve(values[dim]), values.sizes[dim] == 1))
    outer = dims[max(1, min(2, sum(values.sizes[dim] > 1 for dim in dims))) :]
    all_places = itertools.product(*(range(values.sizes[dim]) for dim in outer))
    places = list(itertools.islice(all_places, _MOST_PANELS))
    columns = len(places) if len(places) <= 3 else math.ceil(math.sqrt(len(places)))
    figure, all_axes = panel_grid(len(places), columns)

    panel = views.Panel(sweep=name, beside=tuple(values.attrs.get("beside", "").split()))
    parts = (dataset.isel(dict(zip(outer, place, strict=True))) for place in places)
    panels = {axes: Shown(part, panel) for axes, part in zip(all_axes, parts, strict=True)}
    _draw_panels(panels)
    for axes, shown in panels.items():
        _set_title(axes, shown.selection() or [literal(name)])
    if outer:
        total = math.prod(values.sizes[dim] for dim in outer)
        part = f" (the first {len(places)} of {total} panels)" if total > len(places) else ""
        figure.suptitle(literal(name) + part)
    return figure


def draw_figure(study: Study, name: str, maps: Maps) -> StyledFigure:
    """The composed figure or the sweep called `name`."""
    spec = study.figures.get(name)
    styles = (*study.style, *(spec.style if spec else ()))
    with styled(styles):
        if spec:
            figure = _composed(spec, maps)
        else:
            figure = sweep_figure(name, maps[name], lambda: _of_sweep(name, maps[name]))
    figure.styles = styles
    return figure


def save_figure(study: Study, name: str, maps: Maps, paths: Iterable[Path]) -> None:
    figure = draw_figure(study, name, maps)
    with styled(figure.styles):
        write_figure(figure, paths)
