"""Write stored responses for other programs."""

import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import scipy.io
import xarray as xr
from zarr.codecs import BloscCodec
from zarr.errors import ZarrUserWarning

from laser_rc.report.map_files import netcdf_bytes
from laser_rc.store.cubes import BLOSC
from laser_rc.store.folder import Store
from laser_rc.study.grid import Grid
from laser_rc.study.positions import cell_at, find_positions
from laser_rc.study.responses import grid_responses
from laser_rc.validation import InputError

_EXACT_IN_A_DOUBLE = 2**53


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """A path to write to, which becomes `target` only when it is complete."""
    if target.exists():
        raise InputError(f"{target} exists; remove it or choose another name")
    if not target.parent.is_dir():
        raise InputError(f"{target.parent} is not a folder; make it first")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as folder:
        yield Path(folder, target.name)
        Path(folder, target.name).rename(target)


def export(grid: Grid, store: Store, target: Path, at: Mapping[str, str]) -> None:
    """A sweep or a slice of it as `.zarr`, or one run as `.nc` or `.mat`. Never overwrites."""
    if target.suffix not in (".zarr", ".nc", ".mat"):
        raise InputError(
            f"{target}: end the name in .zarr for a sweep, or .nc or .mat for a run; "
            "for the drive as .csv or .mat, add --sample-rate"
        )
    with drafting(target) as draft:
        positions = find_positions(grid, at, one_run=target.suffix != ".zarr")
        responses = grid_responses(grid, store).isel(positions)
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
            parameters = {name: for_matlab(value) for name, value in run.attrs.items()}
            scipy.io.savemat(draft, variables | {"parameters": parameters}, oned_as="column")


def for_matlab(value: Any) -> Any:
    """Its integers round whatever they touch: `delay / nodes` would be 0."""
    return float(value) if isinstance(value, int) and value <= _EXACT_IN_A_DOUBLE else value


def _one_run(grid: Grid, positions: Mapping[str, int], responses: xr.DataArray) -> xr.Dataset:
    cell = cell_at(grid, positions)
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
