"""A map as others read it: NetCDF, CSV and the report's summary."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from laser_rc.study.selection import best_cell


def summarise(dataset: xr.Dataset) -> dict[str, Any]:
    """What the report says of a map: its numbers in the best cell, or over all if it has none."""
    best = best_cell(dataset)
    chosen = dataset.sel({axis: v for axis, v in (best or {}).items() if axis in dataset.dims})
    numbers = {
        str(name): [float(np.mean(v.values)), float(np.std(v.values, ddof=min(1, v.size - 1)))]
        for name, v in chosen.items()
        if v.dims == ("seed",)
    }
    return {
        "measure": dataset.attrs["measure"],
        "label": dataset[dataset.attrs["measure"]].attrs["long_name"],
        "best": best,
        "numbers": numbers,
        "seeds": dataset.sizes["seed"],
        "most_clipped": float(dataset["clipped_share"].values.max()),
    }


def escape_formula(value: Any) -> Any:
    """Keep a spreadsheet from running a user's text as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def write_map(dataset: xr.Dataset, netcdf: Path, csv: Path) -> None:
    """Everything as NetCDF, and as CSV a row for each value of the main quantity."""
    netcdf.parent.mkdir(parents=True, exist_ok=True)
    dataset.to_netcdf(netcdf, engine="h5netcdf")
    dims = dataset[dataset.attrs["measure"]].dims
    flat = dataset.drop_dims([dim for dim in dataset.dims if dim not in dims])
    table = flat.to_dataframe(dim_order=list(dims)).reset_index()
    if best := best_cell(dataset):
        table["best"] = np.all([table[axis] == value for axis, value in best.items()], axis=0)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(escape_formula)
    table.to_csv(csv, index=False)


def read_map(path: Path) -> xr.Dataset:
    return xr.load_dataset(path, engine="h5netcdf", decode_timedelta=False)
