"""What the terminal and the page say of a map: its best cell's score beside its yardsticks."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from laser_rc.measures.energy import ENERGIES
from laser_rc.study.selection import best_cell, best_positions, yardsticks
from laser_rc.units import with_unit

if TYPE_CHECKING:
    import xarray as xr

Summary = dict[str, Any]


def _mean_and_spread(values: "xr.DataArray") -> list[float]:
    return [
        float(np.mean(values.values)),
        float(np.std(values.values, ddof=min(1, values.size - 1))),
    ]


def summarise(dataset: "xr.Dataset") -> Summary:
    """Plain data, so that a job can hand it on as JSON."""
    chosen, measure = dataset.isel(best_positions(dataset)), dataset.attrs["measure"]
    numbers = {str(name): _mean_and_spread(v) for name, v in chosen.items() if v.dims == ("seed",)}
    # A measure that is a curve is summed up by the number that its yardsticks are for.
    judged = (values.attrs["against"] for values in dataset.values() if "against" in values.attrs)
    headline = next((name for name in (measure, *judged) if name in numbers), measure)
    clipped, unit = dataset.get("clipped_share"), dataset[headline].attrs["units"]
    if np.isnan(numbers.get("clipped_share", 0)).any():  # the best cell's model has no pump
        del numbers["clipped_share"]
    return {
        "measure": dataset[measure].attrs["long_name"],
        "label": dataset[headline].attrs["long_name"] + f" ({unit})" * (unit != "1"),
        "score": numbers.get(headline),
        "yardsticks": {
            dataset[name].attrs["short_name"]: numbers[name]
            for name in yardsticks(dataset, headline)
            if name in numbers
        },
        "numbers": numbers,
        "best": {
            axis: with_unit(value, dataset[axis].attrs.get("units", "1"))
            for axis, value in (best_cell(dataset) or {}).items()
        },
        "energies": {
            quantity.label: with_unit(numbers[name][0], quantity.unit, 3)
            for name, quantity in ENERGIES.items()
            if np.isfinite(numbers.get(name, np.nan)).all()
        },
        "best_index": dataset.attrs.get("best_index"),
        "seeds": dataset.sizes["seed"],
        "most_clipped": None if clipped is None else float(np.nanmax(clipped.values)),
    }


def with_spread(numbers: list[float]) -> str:
    mean, spread = (round(number, 15) for number in numbers)
    return f"{mean:.3g} ± {spread:.2g}" if spread > 1e-9 * abs(mean) else f"{mean:.3g}"


def score_lines(
    sweeps: Mapping[str, Summary], confirmed: Mapping[str, Summary], searches: Mapping[str, Summary]
) -> list[str]:
    lines = []
    for name, search in searches.items():
        lines += _lines(f"{name}, the winner afresh", search, "")
        lines.append("  with " + ", ".join(map(_setting, search["parameters"])))
    for name, sweep in sweeps.items():
        place = ", ".join(f"{axis} = {value}" for axis, value in sweep["best"].items())
        lines += _lines(name, sweep, place and f" at {place}")
        if name in confirmed:
            lines += _lines(f"{name}, on fresh seeds", confirmed[name], "")
    return lines


def _setting(row: Mapping[str, str]) -> str:
    return f"{row['name']} = {row['value']}" + f" ({row['touches']})" * bool(row["touches"])


def _lines(title: str, sweep: Summary, place: str) -> list[str]:
    if sweep["score"] is None:
        return [f"{title}: {sweep['measure']}; see the figure"]
    others = ", ".join(f"{name} {value[0]:.3g}" for name, value in sweep["yardsticks"].items())
    score = f"{title}: {sweep['label']} {with_spread(sweep['score'])}{place}"
    return [f"{score} ({others})" if others else score]
