"""A search as labelled data: all of its trials, and its winner's fresh scores."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from laser_rc.models import model_named
from laser_rc.study.grids import Grids
from laser_rc.study.search.history import History
from laser_rc.study.search.space import Interval
from laser_rc.version import RELEASE


def winning_parameters(history: History) -> dict[str, Any]:
    """All that it takes to run the winner: what was searched, and what the study fixes."""
    parameters = history.course.study_at(history.winner).parameters
    # A study's parameters may be meant for other models too, which `simulate` would refuse.
    own = set(model_named(parameters.given().get("model")).model_fields)
    dumped = parameters.model_dump(mode="json", include=own, exclude_unset=True, exclude_none=True)
    return dict(sorted(dumped.items(), key=lambda item: isinstance(item[1], list)))


def bounds_touched(history: History) -> dict[str, dict[str, int]]:
    """For each parameter of the winner that is at a bound, how many of its values are at each."""
    parts, winner = history.course.space.parts, history.winner
    found = {name: part.sides_touched(winner[name]) for name, part in parts.items()}
    return {name: sides for name, sides in found.items() if sides}


def trials_dataset(history: History) -> xr.Dataset:
    """Every trial so far, of a search that has begun. The final round is the last generation."""
    course, rounds = history.course, history.rounds
    variables: dict[str, Any] = {
        name: ("trial", np.concatenate([each.scores[name] for each in rounds]), q.attributes())
        for name, q in course.quantities.items()
        if all(name in each.scores for each in rounds)
    }
    columns = course.space.columns(np.concatenate([each.points for each in rounds]))
    for name, part in course.space.parts.items():
        values, attributes = columns[name], dict[str, Any](course.space.annotations(name))
        if isinstance(part, Interval):
            scale = "log" if part.is_log else "linear"
            attributes |= {"low": part.low, "high": part.high, "scale": scale}
        if values.ndim > 1 and "nodes" in columns:
            nodes = columns["nodes"].reshape(-1, *[1] * (values.ndim - 1))
            values = np.where(np.arange(values.shape[-1]) < nodes, values, np.nan)
        dims = ("trial", *("channel", "node")[3 - values.ndim :])
        variables[name] = (dims, values, attributes)
    generation = np.repeat(np.arange(len(rounds)), [len(each.points) for each in rounds])
    coordinates = {
        "generation": ("trial", generation),
        "is_final": ("trial", generation == course.generations),
    }
    attributes = {
        "search": course.name,
        "task": course.task.kind,
        "measure": course.measure.name,
        "goal": course.goal.quantity,
        "best": course.goal.best,
        "searched": " ".join(course.space.parts),
        "laser_rc_version": RELEASE,
    }
    if history.final:
        attributes |= {
            "winner": json.dumps(winning_parameters(history)),
            "winner_trial": len(generation) - len(history.final.points) + history.winner_position,
            "bounds_touched": json.dumps(bounds_touched(history)),
        }
    return xr.Dataset(variables, coordinates, attributes)


def winner_maps(grids: Grids, maps: Mapping[str, xr.Dataset]) -> dict[str, xr.Dataset]:
    """The maps of `grids.winners()`. Their inputs are replicates, of which none is the best."""
    return {
        name: found.drop_attrs(deep=False).assign_attrs(
            {key: value for key, value in found.attrs.items() if not key.startswith("best_")},
            winner=json.dumps(winning_parameters(grids.histories[name])),
        )
        for name, found in maps.items()
    }
