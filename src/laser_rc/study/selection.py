"""Take from a map the part that a panel or a claim asks for."""

import json
from typing import TYPE_CHECKING, Any

import numpy as np

from laser_rc.study.amounts import plain_places
from laser_rc.study.views import Interval, Selection

if TYPE_CHECKING:
    import xarray as xr


def best_cell(dataset: "xr.Dataset") -> dict[str, Any] | None:
    """Each axis's value in the cell that did best on the validation samples."""
    return json.loads(dataset.attrs["best_cell"]) if "best_cell" in dataset.attrs else None


def best_positions(dataset: "xr.Dataset") -> dict[str, int]:
    """Where the best cell lies along each dimension. Linked axes may repeat a value."""
    if "best_index" not in dataset.attrs:
        return {}
    *dims, _seed = dataset[dataset.attrs["measure"]].dims
    positions = np.unravel_index(dataset.attrs["best_index"], [dataset.sizes[d] for d in dims])
    return {str(dim): int(position) for dim, position in zip(dims, positions, strict=True)}


def yardsticks(dataset: "xr.Dataset", quantity: object) -> list[str]:
    """The floors and baselines to show against a quantity."""
    return [str(name) for name, v in dataset.items() if v.attrs.get("against") == quantity]


def _take(values: "xr.DataArray", dim: str, wanted: Any) -> "xr.DataArray":
    """By position, since xarray would take a list of truth values for a mask."""
    points = values[dim].values
    if isinstance(wanted, Interval):
        return values.isel({dim: (wanted.min <= points) & (points <= wanted.max)})

    def positions(value: Any) -> list[int]:
        if "curve" in values[dim].attrs and points.dtype.kind == "f":  # a time or a frequency
            return [abs(points - value).argmin()]
        return [position for position, point in enumerate(points.tolist()) if point == value]

    if isinstance(wanted, tuple):
        return values.isel({dim: [position for value in wanted for position in positions(value)]})
    return values.isel({dim: positions(wanted)[0]})


def in_plain_numbers(dataset: "xr.Dataset", selection: Selection) -> Selection:
    axes = ((str(n), v) for n, v in dataset.coords.variables.items() if v.dtype.kind in "iuf")
    return plain_places(selection, {name: points.attrs.get("units", "1") for name, points in axes})


def select(dataset: "xr.Dataset", selection: Selection) -> "xr.DataArray":
    """The selected values, with `seed` always among the dimensions."""
    selection = in_plain_numbers(dataset, selection)
    values = reference = dataset[selection.quantity or dataset.attrs["measure"]]
    if selection.relative_to:
        for dim, wanted in selection.relative_to.items():
            reference = _take(reference, dim, wanted)
        values = (values / reference.reset_coords(drop=True)).assign_attrs(
            long_name=f"relative {values.attrs['long_name']}", units="1"
        )
    for dim, chosen in selection.where.items():
        values = _take(values, dim, chosen)
    return values if "seed" in values.dims else values.expand_dims("seed")
