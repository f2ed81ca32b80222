"""The keys under which runs and scores are stored. They hash values, never spellings or places.

A key names the physics and not the engine's revision, so a faster engine that keeps the accuracy
contract keeps the keys.
"""

from collections.abc import Iterable
from functools import lru_cache

from laser_rc.digest import digest
from laser_rc.models.base import Reservoir
from laser_rc.readout.options import Readout
from laser_rc.tasks import TaskData

MODEL_VERSION = 1
"""Part of every run's key. Raise it only if runs come to mean something else."""
SCORE_VERSION = 1
"""Part of every score's key. Raise it only if scores come to mean something else."""


_spelled = lru_cache(maxsize=4096)(repr)
"""Spelling floats is most of a key's cost, and a grid repeats them."""


def point_key(reservoir: Reservoir, data: TaskData) -> str:
    """What the runs of one reservoir and input share, whatever their seeds."""
    items = sorted(reservoir.identity().items())
    spelled = [_spelled(item) if type(item[1]) is float else repr(item) for item in items]
    return digest(f"{MODEL_VERSION} {data.input_key} [{', '.join(spelled)}]")


def run_key(point: str, seeds: Iterable[int | None]) -> str:
    return digest(f"{point} {' '.join(map(str, seeds))}")


def scoring_key(measure: str, data: TaskData, readout: Readout) -> str:
    """What all scores of one measure, target and readout share."""
    options = sorted({**data.task.identity(), **readout.model_dump(exclude_defaults=True)}.items())
    return digest(f"{SCORE_VERSION} {measure} {data.task.kind} {data.target_key} {options}", 8)


def score_key(run: str, scoring: str) -> str:
    return f"{run}-{scoring}"


def split_score_key(key: str) -> list[str]:
    return key.split("-")
