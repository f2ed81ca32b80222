"""Write stored responses for other programs."""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import xarray as xr
from zarr.codecs import BloscCodec
from zarr.errors import ZarrUserWarning

from laser_rc.report.map_files import netcdf_bytes
from laser_rc.store.cubes import BLOSC
from laser_rc.store.folder import Store
from laser_rc.study.grid import Grid
from laser_rc.study.responses import grid_responses
from laser_rc.validation import InputError, unknown

_EXACT_IN_A_DOUBLE = 2**53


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
                encoding = {"response": {"compressors": [BloscCodec(**BLOSC)]}}
                responses.to_zarr(draft, consolidated=False, encoding=encoding)
        elif target.suffix == ".nc":
            draft.write_bytes(netcdf_bytes(_one_run(grid, positions, responses)))
        else:
            run = _one_run(grid, positions, responses)
            variables = {name: array.values.astype(float) for name, array in run.items()}
            parameters = {name: _for_matlab(value) for name, value in run.attrs.items()}
            scipy.io.savemat(draft, variables | {"parameters": parameters}, oned_as="column")
        draft.rename(target)


def _for_matlab(value: Any) -> Any:
    """Its integers round whatever they touch: `delay / nodes` would be 0."""
    return float(value) if isinstance(value, int) and value <= _EXACT_IN_A_DOUBLE else value


def _positions(grid: Grid, at: Mapping[str, str], *, one_run: bool) -> dict[str, int]:
    """Any axis of a linked group can choose the place along its dimension."""
    axes, labels = grid.points, grid.labels | {"seed": grid.seeds}
    along = {axis: dim for dim, group in grid.dims.items() for axis in group} | {"seed": "seed"}
    left: dict[str, Sequence[int]] = {
        dim: [0] for dim, values in axes.items() if one_run and not values[1:]
    }
    for axis, text in at.items():
        if axis not in labels:
            raise InputError("--at: " + unknown("axis", axis, labels))
        among = left.get(along[axis], range(len(labels[axis])))
        left[along[axis]] = [i for i in among if _is_spelled(labels[axis][i], text)]
        if not left[along[axis]]:
            choices = [labels[axis][i] for i in among]
            raise InputError(f"--at: {axis} has no value {text}; choose from {choices!r:.200}")
    for dim in (dim for dim in left if len(left[dim]) > 1):
        raise InputError(
            f"--at: several cells fit; also fix another of {', '.join(grid.dims[dim])}"
        )
    positions = {dim: found[0] for dim, found in left.items()}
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
    reservoir, data = cell.reservoir.seeded(grid.seeds[positions["seed"]]), cell.scoring.data
    response = responses.values[: data.extent.samples, : reservoir.nodes]
    channel = ("channel",) * (data.extent.channels > 1)
    variables: dict[str, Any] = {
        "response": (("sample", "node"), response, responses.attrs),
        "input": (("sample", *channel), data.series.input),
        "target": ("sample", data.series.target),
    }
    if hasattr(reservoir, "mask_values"):
        mask = reservoir.mask_values(data.extent.channels)
        variables["mask"] = ((*channel, "node"), mask if channel else mask[0])
    split = data.task.model_dump(include={"warmup", "train", "test"})
    parameters = reservoir.model_dump(exclude={"mask"}, exclude_none=True)
    return xr.Dataset(variables, attrs=parameters | split)
