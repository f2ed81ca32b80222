"""Reduce stored scores to a labelled map for each sweep."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from laser_rc import __version__
from laser_rc.models.counting.parameters import MODEL_VERSION
from laser_rc.readout.options import SPECTRUM_SLOTS
from laser_rc.store.folder import Store
from laser_rc.store.scores import score_files
from laser_rc.study.grid import Grid
from laser_rc.study.keys import score_key
from laser_rc.study.measures import DIMENSIONS, MEASURES, QUANTITIES, Quantity
from laser_rc.validation import InputError


def grid_coordinates(grid: Grid) -> dict[str, Any]:
    """Every axis and the seed; a linked axis lies along the first of its group."""
    along = {axis: dim for dim, group in grid.dims.items() for axis in group}
    coordinates = {a: (along[a], grid.axes[a], grid.annotations(a)) for a in grid.axes}
    return coordinates | {"seed": ("seed", grid.seeds, grid.annotations("seed"))}


def _described(quantity: Quantity) -> dict[str, str]:
    return {"long_name": quantity.label, "units": quantity.unit}


class _Table:
    """A map while it is being filled, by flat position. A curve's array grows to the longest."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        runs = grid.size * len(grid.seeds)
        self.values = {
            name: np.full((runs, 0) if QUANTITIES[name].along else runs, np.nan)
            for name in grid.quantities
        }

    def put(self, position: int, score: Mapping[str, Any]) -> None:
        for name, value in score.items():
            if not value.ndim:
                self.values[name][position] = value
                continue
            if (short := len(value) - self.values[name].shape[1]) > 0:
                padding = ((0, 0), (0, short))
                self.values[name] = np.pad(self.values[name], padding, constant_values=np.nan)
            self.values[name][position, : len(value)] = value

    def dataset(self) -> xr.Dataset:
        grid = self.grid
        variables, coordinates = {}, grid_coordinates(grid)
        for name, values in self.values.items():
            dims = [*grid.dims, "seed"]
            if along := QUANTITIES[name].along:
                dims.append(along)
                points = _points(along, values.shape[1], grid.cell(0).laser.node_spacing)
                coordinates[along] = (along, points, _described(DIMENSIONS[along]))
            shaped = values.reshape(*grid.shape, len(grid.seeds), *values.shape[1:])
            variables[name] = (dims, shaped, _described(QUANTITIES[name]))
        attributes: dict[str, Any] = {
            "sweep": grid.name,
            "task": grid.task.kind,
            "measure": grid.measure,
            "model_version": MODEL_VERSION,
            "laser_rc_version": __version__,
        }
        if grid.measure == "memory_capacity" and grid.task.kind != "memory":
            variables[grid.measure][2]["long_name"] = "signal memory"
        if (best := self._best_cell()) is not None:
            attributes["best_cell"] = json.dumps(best)
        return xr.Dataset(variables, coordinates, attributes)

    def _best_cell(self) -> dict[str, Any] | None:
        measure = MEASURES[self.grid.measure]
        if measure.chosen_by is None:
            return None
        means = self.values[measure.chosen_by].reshape(self.grid.size, -1).mean(axis=1)
        if np.isnan(means).all():
            return None
        place = self.grid.place(int(np.nanargmin(means if measure.best == "lowest" else -means)))
        return {axis: place[axis] for axis in self.grid.axes}


def _points(dimension: str, count: int, node_spacing: float) -> Any:
    index = np.arange(count)
    if dimension == "frequency":
        return (index + 1) / (SPECTRUM_SLOTS * node_spacing)
    if DIMENSIONS[dimension].unit == "s":
        return index * node_spacing
    return index + 1 if dimension in ("lag", "degree") else index


def reduce_maps(
    grids: Mapping[str, Grid], store: Store, *, partial: bool = False
) -> dict[str, xr.Dataset]:
    """Each grid's map. A missing score is an error, or NaN if `partial`."""
    tables = {name: _Table(grid) for name, grid in grids.items()}
    wanted: dict[str, list[tuple[_Table, int]]] = defaultdict(list)
    for table in tables.values():
        runs = ((cell, seed) for cell in table.grid.cells() for seed in table.grid.seeds)
        for position, (cell, seed) in enumerate(runs):
            wanted[score_key(cell.run_keys(seed)[0], cell.scoring.key)].append((table, position))
    for file in score_files(store, []):
        for row, key in enumerate(file.keys):
            for table, position in wanted.pop(key, ()):
                table.put(position, dict(file.score(row)))
    if wanted and not partial:
        raise InputError(
            f"{len(wanted):,} scores have gone from {store.path} since this run began; "
            "run the same command again"
        )
    return {name: table.dataset() for name, table in tables.items()}
