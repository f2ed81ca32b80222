"""Reduce scores to a labelled map for each sweep."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from laser_rc.arrays import Floats
from laser_rc.measures.base import Measure, Quantity
from laser_rc.runs.evaluate import Scores
from laser_rc.runs.keys import MODEL_VERSION
from laser_rc.store.scores import Score
from laser_rc.study.grid import Grid
from laser_rc.study.grids import Grids
from laser_rc.study.trials import Block, SweepTrials
from laser_rc.version import RELEASE

Table = dict[str, Floats]
"""A block's scores by quantity, a row for each trial. NaN stands for what is missing."""


def grid_coordinates(grid: Grid) -> dict[str, Any]:
    """Every axis and the seed; a linked axis lies along the first of its group."""
    along = {axis: dim for dim, group in grid.dims.items() for axis in group}
    coordinates = {a: (along[a], grid.labels[a], grid.annotations(a)) for a in grid.axes}
    return coordinates | {"seed": ("seed", grid.seeds, grid.annotations("seed"))}


def _empty_table(block: Block) -> Table:
    rows = block.size * len(block.seeds)
    return {
        name: np.full((rows, 0) if quantity.along or quantity.across else rows, np.nan)
        for name, quantity in block.quantities.items()
    }


def _put(table: Table, row: int, score: Score) -> None:
    """A curve's array grows to the longest."""
    for name in table.keys() & score.keys():
        value = score[name]
        if table[name].ndim == 1:
            table[name][row] = value
            continue
        value = np.ravel(value)
        if (short := len(value) - table[name].shape[1]) > 0:
            table[name] = np.pad(table[name], ((0, 0), (0, short)), constant_values=np.nan)
        table[name][row, : len(value)] = value


def _best(measure: Measure, validation: Floats) -> Any:
    """The position of the best along the last axis."""
    badness = validation if measure.best == "lowest" else -validation
    return np.where(np.isnan(badness), np.inf, badness).argmin(axis=-1)


def _yardsticks(sweep: SweepTrials, tables: Mapping[str, Table]) -> Table:
    """The floors, and each baseline's best candidate, for each yardstick cell."""
    measure, cells = sweep.grid.measure, math.prod(sweep.yardstick_shape)
    floors = [measure.floors(sweep.yardstick_cell(i).scoring.data) for i in range(cells)]
    found = {n: np.array([f[n][1] if n in f else np.nan for f in floors]) for n in floors[0]}
    tuning = measure.for_baselines()
    for name, table in tables.items():
        best = _best(tuning, table[tuning.chosen_by or tuning.name].reshape(cells, -1))
        for suffix, source in measure.compared.items():
            found[f"{name}_{suffix}"] = table[source].reshape(cells, -1)[np.arange(cells), best]
    return found


def _same_for_all_seeds(control: Table, grid: Grid) -> Table:
    """A control has fewer seeds than its sweep, so each cell takes their mean."""
    spread = {}
    for name, rows in control.items():
        by_cell = rows.reshape(grid.size, len(rows) // grid.size, *rows.shape[1:])
        spread[name] = by_cell.mean(axis=1).repeat(len(grid.seeds), axis=0)
    return spread


def _unflattened(
    rows: Floats, shape: tuple[int, ...], quantity: Quantity, categories: Mapping[str, list[Any]]
) -> Floats:
    inner = [len(points) for points in categories.values()]
    if quantity.along:
        return rows.reshape(*shape, rows.shape[1] // math.prod(inner), *inner)
    return rows.reshape(*shape, *inner) if rows.size else np.full((*shape, *inner), np.nan)


def _dataset(sweep: SweepTrials, measured: Table, yardsticks: Table) -> xr.Dataset:
    grid = sweep.grid
    shape, variables, coordinates = (*grid.shape, len(grid.seeds)), {}, grid_coordinates(grid)
    for name, quantity in sweep.quantities().items():
        dims = [*grid.dims, "seed"]
        if name in yardsticks:
            values = np.broadcast_to(
                yardsticks[name].reshape(*sweep.yardstick_shape, 1), shape
            ).copy()
        else:
            values = _unflattened(measured[name], shape, quantity, sweep.categories(quantity))
        if along := quantity.along:
            points = along.points(values.shape[len(dims)], grid.cell(0).reservoir)
            coordinates[along.name] = (along.name, points, along.attributes())
            dims.append(along.name)
        labels = {each.name: each.label for each in quantity.across}
        for dim, points in sweep.categories(quantity).items():
            coordinates[dim] = (dim, points, {"long_name": labels[dim], "units": "1"})
            dims.append(dim)
        variables[name] = (dims, values, quantity.attributes())
    attributes: dict[str, Any] = {
        "sweep": grid.name,
        "task": grid.task.kind,
        "measure": grid.measure.name,
        "model_version": MODEL_VERSION,
        "laser_rc_version": RELEASE,
    }
    if grid.measure.chosen_by:
        means = measured[grid.measure.chosen_by].reshape(grid.size, -1).mean(axis=1)
        if not np.isnan(means).all():
            index = int(_best(grid.measure, means))
            attributes["best_cell"] = json.dumps(grid.place(index, grid.labels))
            attributes["best_index"] = index
    return xr.Dataset(variables, coordinates, attributes)


def make_maps(grids: Grids, scores: Scores) -> dict[str, xr.Dataset]:
    """Each sweep's map, from the scores of `grids.trials`."""
    tables = [_empty_table(block) for block in grids.trials.blocks]
    for position, score in scores:
        number, row = grids.trials.find(position)
        _put(tables[number], row, score)
    maps, in_order = {}, iter(tables)
    for name, sweep in grids.sweeps.items():
        measured = next(in_order)
        for _ in sweep.measured[1:]:
            measured |= _same_for_all_seeds(next(in_order), sweep.grid)
        baselines = {baseline: next(in_order) for baseline in sweep.baselines}
        maps[name] = _dataset(sweep, measured, _yardsticks(sweep, baselines))
    return maps


def best_indices(maps: Mapping[str, xr.Dataset]) -> dict[str, int]:
    """The flat index of the best cell of each map that has one."""
    return {n: int(m.attrs["best_index"]) for n, m in maps.items() if "best_index" in m.attrs}
