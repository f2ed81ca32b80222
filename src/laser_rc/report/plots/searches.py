"""A search's figure: its progress, its score against each parameter, and the winner's mask."""

import json
import math
import textwrap
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.ticker import MaxNLocator

from laser_rc.report.plots.canvas import StyledFigure, styled, write_figure
from laser_rc.report.plots.labels import (
    in_handy_unit,
    is_numeric,
    label,
    literal,
    plain_log_ticks,
)
from laser_rc.study.schema import Study
from laser_rc.study.selection import yardsticks

_WIDTH, _ROW_INCHES = 8.0, 2.0
_MOST_COLUMNS, _MOST_DOTS, _LABEL_LETTERS = 4, 10_000, 24
_WINNER, _TRIALS = "#d55e00", "#0072b2"
_SIDES = {"low": np.min, "high": np.max}


def _levels(trials: xr.Dataset, fresh: xr.Dataset | None) -> dict[str, float]:
    """The winner's fresh score and its yardsticks, in the quantity that the goal estimates."""
    name = trials.attrs["goal"].removeprefix("validation_")
    if fresh is None or name not in fresh:
        return {}
    others = {fresh[n].attrs["short_name"]: fresh[n] for n in yardsticks(fresh, name)}
    means = {n: float(v.mean()) for n, v in ({"winner, afresh": fresh[name]} | others).items()}
    return {name: mean for name, mean in means.items() if math.isfinite(mean)}


def _scale_scores(axes: Axes, trials: xr.Dataset, levels: dict[str, float]) -> None:
    """The worst few trials are left off, or they would flatten all the others."""
    scores = trials[trials.attrs["goal"]]
    axes.set_ylabel(textwrap.fill(label(scores), _LABEL_LETTERS))
    finite = scores.values[np.isfinite(scores.values)]
    if not finite.size:
        return
    shares = (0, 0.99) if trials.attrs["best"] == "lowest" else (0.01, 1)
    low, high = np.quantile(finite, shares).tolist()
    near = [level for level in levels.values() if low / 10 <= level <= 1.5 * high]
    low, high = min([low, *near]), max([high, *near])
    if scores.attrs.get("scale") == "log" and 0 < 2 * low <= high:
        axes.set(yscale="log", ylim=(low / 1.1, high * 1.1))
        plain_log_ticks(axes.yaxis, low, high)
    elif low < high:
        axes.set_ylim(low - 0.05 * (high - low), high + 0.05 * (high - low))


def _draw_progress(axes: Axes, trials: xr.Dataset, levels: dict[str, float]) -> None:
    scores = trials[trials.attrs["goal"]].values[~trials["is_final"].values]
    rows = scores.reshape(-1, int((trials["generation"] == 0).sum()))
    runs = rows.shape[1] * np.arange(1, len(rows) + 1)
    has_scores = np.isfinite(rows).any(axis=1)
    _scale_scores(axes, trials, levels)
    if has_scores.any():
        shares = [0.25, 0.5, 0.75, float(trials.attrs["best"] == "highest")]
        low, middle, high, best = np.nanquantile(rows[has_scores], shares, axis=1)
        runs, marker = runs[has_scores], "o" if len(rows) < 20 else ""
        axes.fill_between(runs, low, high, color=_TRIALS, alpha=0.2, lw=0, label="middle half")
        axes.plot(runs, middle, color=_TRIALS, marker=marker, label="median of a generation")
        axes.plot(runs, best, color="0.15", lw=0.7, marker=marker, label="best of a generation")
    bottom, top = axes.get_ylim()
    for number, (name, level) in enumerate(levels.items()):
        if bottom <= level <= top:
            dashes = ("-", "--", ":", "-.")[number % 4]
            colour = "0.4" if number else _WINNER
            axes.axhline(level, color=colour, ls=dashes, lw=1, label=f"{name}: {level:.3g}")
    axes.set(xlabel="trials", xlim=(0, None))
    axes.set_title(literal(trials.attrs["search"]))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)


def _draw_parameter(axes: Axes, trials: xr.Dataset, name: str) -> PathCollection:
    values, scores = trials[name], trials[trials.attrs["goal"]].values
    if is_numeric(values):
        size = in_handy_unit(values)[0]
        exact = x = values.values / size
        axes.set_xlabel(label(values))
        ends = [values.attrs.get(side, pick(values.values)) / size for side, pick in _SIDES.items()]
        if values.attrs.get("scale") == "log":
            axes.set_xscale("log")
            axes.set_xticks(ends, [f"{end:g}" for end in ends])  # the panel has room for no more
            axes.tick_params(axis="x", which="minor", labelbottom=False)
        elif values.dtype.kind == "i":
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        touched = json.loads(trials.attrs.get("bounds_touched", "{}")).get(name, {})
        for side, end in zip(_SIDES, ends, strict=True):
            axes.axvline(end, color=_WINNER if side in touched else "0.75", lw=1, zorder=0)
        for side in touched:
            axes.set_title(f"the winner is at {side}", color=_WINNER)
    else:
        names, exact = np.unique(values.values, return_inverse=True)
        x = exact + np.arange(len(exact)) * 0.2287 % 0.6 - 0.3  # spread out sideways
        axes.set_xticks(range(len(names)), list(map(literal, names)))
        axes.set(xlabel=name, xlim=(-0.5, len(names) - 0.5))
    some = slice(None, None, math.ceil(len(x) / _MOST_DOTS))
    colours = trials["generation"].values[some]
    area = 3 if len(x) > 1000 else 9
    dots = axes.scatter(x[some], scores[some], area, colours, lw=0, rasterized=True)
    if (winner := trials.attrs.get("winner_trial")) is not None:
        same = np.all([_equals(trials[n].values, winner) for n in _searched(trials)], axis=0)
        own = trials[trials.attrs["goal"]][same & trials["is_final"].values].mean()
        axes.plot(exact[winner], own, "*", ms=11, color=_WINNER, mec="white", mew=0.6)
    return dots


def _searched(trials: xr.Dataset) -> list[str]:
    return list(trials.attrs["searched"].split())


def _equals(values: np.ndarray, position: int) -> np.ndarray:
    rows = values.reshape(len(values), -1)
    return np.asarray(((rows == rows[position]) | (rows != rows)).all(axis=1))


def _draw_mask(axes: Axes, trials: xr.Dataset) -> None:
    """Channels lie end to end."""
    masks, searching = trials["mask"], trials["generation"][~trials["is_final"]]
    rows = masks.values.reshape(len(masks), -1)
    latest = rows[trials["generation"] == searching.max()]
    edges = np.arange(rows.shape[1] + 1) - 0.5
    low, high = np.quantile(np.nan_to_num(latest), [0.25, 0.75], axis=0)
    band = axes.stairs(high, edges, baseline=low, fill=True, color=_TRIALS, alpha=0.2)
    band.set_label("middle half, at the end")
    if (winner := trials.attrs.get("winner_trial")) is not None:
        axes.stairs(rows[winner], edges, baseline=None, color=_WINNER, lw=1.3, label="winner")
    for side in _SIDES:
        axes.axhline(masks.attrs[side], color="0.75", lw=1, zorder=0)
    margin = 0.05 * (masks.attrs["high"] - masks.attrs["low"])
    axes.set_ylim(masks.attrs["low"] - margin, masks.attrs["high"] + margin)
    along = "node, one channel after another" if masks.ndim > 2 else "node"
    axes.set(xlabel=along, ylabel="mask", xlim=(edges[0], edges[-1]))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, borderaxespad=0)


def _draw(trials: xr.Dataset, fresh: xr.Dataset | None) -> StyledFigure:
    single = [name for name in _searched(trials) if trials[name].ndim == 1]
    has_mask, levels = len(single) < len(_searched(trials)), _levels(trials, fresh)
    rows = math.ceil(len(single) / _MOST_COLUMNS)
    heights = [1.15, *[rows] * bool(rows), *[0.75] * has_mask]
    figure = StyledFigure((_WIDTH, _ROW_INCHES * sum(heights)))
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    _draw_progress(parts[0].add_subplot(), trials, levels)
    all_axes: list[Axes] = []
    for number, name in enumerate(single):
        columns = math.ceil(len(single) / rows)
        all_axes.append(axes := parts[1].add_subplot(rows, columns, number + 1))
        _scale_scores(axes, trials, {})
        dots = _draw_parameter(axes, trials, name)
        if number % columns:
            axes.set_ylabel("")
            axes.tick_params(which="both", labelleft=False)
    if single:
        ticks = MaxNLocator(5, integer=True)
        parts[1].colorbar(dots, ax=all_axes, label="generation", ticks=ticks, pad=0.01)
    if has_mask:
        _draw_mask(parts[-1].add_subplot(), trials)
    return figure


def draw_search(study: Study, trials: xr.Dataset, fresh: xr.Dataset | None) -> StyledFigure:
    """`fresh` holds the winner's fresh scores, once there are any."""
    with styled(study.style):
        figure = _draw(trials, fresh)
    figure.styles = study.style
    return figure


def save_search(
    study: Study, trials: xr.Dataset, fresh: xr.Dataset | None, paths: Iterable[Path]
) -> None:
    figure = draw_search(study, trials, fresh)
    with styled(figure.styles):
        write_figure(figure, paths)
