"""What a results folder holds of a search: its trials, its winner, a figure and a summary."""

from typing import Any

import numpy as np
import xarray as xr
import yaml

from laser_rc.report.map_files import netcdf_bytes
from laser_rc.report.outputs import FIGURE_FORMATS, Outputs, write_whole
from laser_rc.report.plots.searches import save_search
from laser_rc.report.summary import Summary, summarise
from laser_rc.study.grids import Grids
from laser_rc.study.schema import Study
from laser_rc.study.search.history import History
from laser_rc.study.search.results import bounds_touched, trials_dataset, winning_parameters
from laser_rc.study.search.space import Interval
from laser_rc.units import with_unit


def pool_inputs(fresh: xr.Dataset) -> xr.Dataset:
    """Fresh inputs are replicates just as seeds are."""
    if "input_seed" not in fresh.dims:
        return fresh
    each = [fresh.isel(input_seed=i, drop=True) for i in range(fresh.sizes["input_seed"])]
    return xr.concat(each, "seed")


def write_search(outputs: Outputs, study: Study, history: History, fresh: xr.Dataset) -> None:
    name, trials = history.course.name, trials_dataset(history)
    write_whole(outputs.search(name), netcdf_bytes(trials))
    winner = {"parameters": winning_parameters(history)}
    is_flat = not any(isinstance(value, list) for value in winner["parameters"].values())
    if readout := history.course.readout.model_dump(mode="json", exclude_defaults=True):
        winner["readout"] = readout
    text = yaml.safe_dump(winner, sort_keys=False, default_flow_style=False if is_flat else None)
    write_whole(outputs.search(name, "yaml"), text.encode())
    save_search(
        study, trials, pool_inputs(fresh), [outputs.figure(name, end) for end in FIGURE_FORMATS]
    )


def draw_searches_so_far(outputs: Outputs, grids: Grids) -> None:
    for name, history in grids.histories.items():
        if history.rounds:
            save_search(grids.study, trials_dataset(history), None, [outputs.partial_figure(name)])


def _row(history: History, name: str) -> dict[str, str]:
    """One parameter of the winner, in words."""
    space, sides = history.course.space, bounds_touched(history).get(name, {})
    part, value = space.parts[name], history.winner[name]
    unit = space.annotations(name)["units"]
    is_list = isinstance(value, list | tuple)

    def spelled(each: Any) -> str:
        return with_unit(each, unit).removesuffix(".0")

    if isinstance(part, Interval):
        allowed = f"{spelled(part.low)} to {spelled(part.high)}"
    else:
        allowed = f"{len(part.choices)} lists" if is_list else ", ".join(map(spelled, part.choices))
    ends = [f"{count} at {side}" if is_list else f"at {side}" for side, count in sides.items()]
    return {
        "name": name,
        "value": f"{np.size(value)} values" if is_list else spelled(value),
        "allowed": allowed,
        "touches": ", ".join(ends),
    }


def summarise_search(history: History, fresh: xr.Dataset) -> Summary:
    """That of the winner's fresh scores, and how it was found."""
    course, pooled = history.course, pool_inputs(fresh)
    summary = summarise(pooled)
    if summary["score"] is None or not course.measure.chosen_by:
        goal = course.goal.quantity.removeprefix("validation_")
        if goal in summary["numbers"] and goal != course.measure.name:
            summary = summarise(pooled.assign_attrs(measure=goal))
    return summary | {
        "parameters": [_row(history, name) for name in course.space.parts],
        "goal": f"{course.goal.best} {course.goal.meaning.label}",
        "runs": sum(len(each.points) for each in history.rounds) * course.measure.replicates,
        "generations": course.generations,
        "inputs": fresh.sizes.get("input_seed", 0),
        "seeds": fresh.sizes["seed"],
        "refused": sum(each.refused for each in history.rounds),
        "reason": next((each.reason for each in history.rounds if each.reason), ""),
    }
