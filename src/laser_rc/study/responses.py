"""A sweep's stored responses as one lazy, labelled cube."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import dask.array
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from laser_rc.runs.trial import Trial
from laser_rc.runs.upgrade import OldEntries
from laser_rc.store.cubes import read_runs
from laser_rc.store.folder import Damaged, Store
from laser_rc.store.index import locate
from laser_rc.study.grid import Grid
from laser_rc.study.maps import grid_coordinates
from laser_rc.validation import InputError

_CHUNK_BYTES = 16e6


def grid_responses(grid: Grid, store: Store) -> xr.DataArray:
    keys: list[str] = []
    samples = nodes = 0
    for cell in grid.cells():
        keys += [Trial(cell, seed).run_keys()[0] for seed in grid.seeds]
        samples = max(samples, cell.scoring.data.extent.samples)
        nodes = max(nodes, cell.reservoir.nodes)
    damage: list[Damaged] = []
    wanted = set(keys)
    locations, old = locate(store, wanted, damage), OldEntries(store)
    if missing := len(wanted - locations.keys()):
        cause = damage[0] if damage else "run the study first, with `keep_responses: true`"
        raise InputError(f"{missing:,} runs of {grid.name} are not in {store.path}: {cause}")
    for position, key in enumerate(keys):
        index, seed = divmod(position, len(grid.seeds))
        if locations[key].is_old and old.is_spoiled_run(
            key, Trial(grid.cell(index), grid.seeds[seed])
        ):
            raise InputError(
                f"release 0.1.0 gave wrong counts for runs of {grid.name}; "
                "run the study, which makes just those again"
            )

    places = np.fromiter((locations[key] for key in keys), object, len(keys))
    places = places.reshape(*grid.shape, len(grid.seeds))
    limit = max(1, int(_CHUNK_BYTES / (4 * samples * nodes)))
    chunks = dask.array.core.normalize_chunks("auto", places.shape, limit=limit, dtype="u1")
    lazy = dask.array.from_array(places, chunks=chunks, name=False).map_blocks(
        _read_block,
        store,
        samples,
        nodes,
        new_axis=[places.ndim, places.ndim + 1],
        chunks=(*chunks, samples, nodes),
        meta=np.empty((0,) * (places.ndim + 2), np.float32),
    )
    dims = [*grid.dims, "seed", "sample", "node"]
    units = {"units": grid.cell(0).reservoir.unit}
    return xr.DataArray(lazy, grid_coordinates(grid), dims, "response", units)


def _read_block(places: NDArray[Any], store: Store, samples: int, nodes: int) -> NDArray[Any]:
    block = np.full((places.size, samples, nodes), np.nan, np.float32)
    by_cube: dict[Path, dict[int, int]] = defaultdict(dict)
    for position, (cube, row, _) in enumerate(places.flat):
        by_cube[cube][position] = row
    for cube, rows in by_cube.items():
        try:
            stored = read_runs(cube, list(rows.values()))
        except Damaged:
            store.discard(cube)  # so that the next run of the study makes it again
            raise
        block[list(rows), : stored.shape[1], : stored.shape[2]] = stored
    return block.reshape(*places.shape, samples, nodes)
