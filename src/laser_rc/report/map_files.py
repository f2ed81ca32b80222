"""A map as others read it: NetCDF and CSV."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from laser_rc.report.outputs import write_whole
from laser_rc.study.selection import best_cell


def escape_formula(value: Any) -> Any:
    """Keep a spreadsheet from running a user's text as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def netcdf_bytes(dataset: xr.Dataset) -> bytes:
    """Made in memory, because HDF5 meets a full disk with a crash."""
    memory = io.BytesIO()
    dataset.to_netcdf(memory, engine="h5netcdf")
    return memory.getvalue()


def write_map(dataset: xr.Dataset, netcdf: Path, csv: Path) -> None:
    """Everything as NetCDF, and as CSV a row for each value of the main quantity."""
    write_whole(netcdf, netcdf_bytes(dataset))
    dims = dataset[dataset.attrs["measure"]].dims
    flat = dataset.drop_dims([dim for dim in dataset.dims if dim not in dims])
    table = flat.to_dataframe(dim_order=list(dims)).reset_index()
    if best := best_cell(dataset):
        table["best"] = np.all([table[axis] == value for axis, value in best.items()], axis=0)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(escape_formula)
    write_whole(csv, table.to_csv(index=False).encode())


def read_map(path: Path) -> xr.Dataset:
    return xr.load_dataset(path, engine="h5netcdf", decode_timedelta=False)
