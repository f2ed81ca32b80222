"""Write stored responses for other programs."""

import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import xarray as xr
from zarr.errors import ZarrUserWarning

from laser_rc.models.counting.drive import mask_values
from laser_rc.pipeline.responses import grid_responses
from laser_rc.store.cubes import COMPRESSOR
from laser_rc.store.folder import Store
from laser_rc.study.grid import Grid
from laser_rc.validation import InputError, unknown


def export(grid: Grid, store: Store, target: Path, at: Mapping[str, str]) -> None:
    """A sweep or a slice of it as `.zarr`, or one run as `.nc` or `.mat`. Never overwrites."""
    if target.suffix not in (".zarr", ".nc", ".mat"):
        raise InputError(f"{target}: end the name in .zarr for a sweep, or .nc or .mat for a run")
    if target.exists():
        raise InputError(f"{target} exists; remove it or choose another name")
    if not target.parent.is_dir():
        raise InputError(f"{target.parent} is not a folder; make it first")
    positions = _positions(grid, at, one_run=target.suffix != ".zarr")
    responses = grid_responses(grid, store).isel(positions)

    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as folder:
        draft = Path(folder, target.name)
        if target.suffix == ".zarr":
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ZarrUserWarning)
                warnings.filterwarnings("ignore", ".*does not have a Zarr V3 specification")
                encoding = {"response": {"compressors": [COMPRESSOR]}}
                responses.to_zarr(draft, consolidated=False, encoding=encoding)
        elif target.suffix == ".nc":
            _one_run(grid, positions, responses).to_netcdf(draft, engine="h5netcdf")
        else:
            run = _one_run(grid, positions, responses)
            variables = {name: array.values for name, array in run.items()}
            scipy.io.savemat(draft, variables | {"parameters": run.attrs}, oned_as="column")
        draft.rename(target)


def _positions(grid: Grid, at: Mapping[str, str], *, one_run: bool) -> dict[str, int]:
    axes = grid.points
    positions = {dim: 0 for dim, values in axes.items() if one_run and len(values) == 1}
    for dim, text in at.items():
        if dim not in axes:
            raise InputError("--at: " + unknown("axis", dim, axes))
        found = [i for i, value in enumerate(axes[dim]) if _is_spelled(value, text)]
        if not found:
            raise InputError(f"--at: {dim} has no value {text}; choose from {axes[dim]!r:.200}")
        positions[dim] = found[0]
    if one_run and (free := [dim for dim in axes if dim not in positions]):
        example = " ".join(f"--at {dim}={axes[dim][0]}" for dim in free)
        raise InputError(f"this format holds one run; choose it, for example with {example}")
    return positions


def _is_spelled(value: Any, text: str) -> bool:
    try:
        return bool(value == float(text))
    except ValueError:
        return str(value).casefold() == text.casefold()


def _one_run(grid: Grid, positions: Mapping[str, int], responses: xr.DataArray) -> xr.Dataset:
    index = (
        np.ravel_multi_index([positions[dim] for dim in grid.dims], grid.shape) if grid.dims else 0
    )
    cell = grid.cell(int(index))
    laser = cell.lasers(grid.seeds[positions["seed"]])[0]
    series = cell.scoring.input.series
    response = responses.values[: cell.shape.samples, : laser.nodes]
    variables = {
        "response": (("sample", "node"), response, responses.attrs),
        "input": ("sample", series.input),
        "target": ("sample", series.target),
        "mask": ("node", mask_values(laser)),
    }
    split = cell.scoring.input.task.model_dump(include={"warmup", "train", "test"})
    return xr.Dataset(
        variables, attrs=laser.model_dump(exclude={"mask"}, exclude_none=True) | split
    )
