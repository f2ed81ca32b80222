"""The keys under which runs and scores are stored. They hash values, never spellings or places.

A value at its default is left out, so adding a parameter with a neutral default keeps old keys.
Changing a default therefore needs a new model or score version.
"""

import hashlib

from laser_rc.models.counting.parameters import MODEL_VERSION, Laser, Parameters
from laser_rc.readout.options import SCORE_VERSION, Readout
from laser_rc.tasks.options import AnyTask

_PER_RUN = ("seed", "mask_seed")
_DEFAULTS = sorted(item for item in Parameters() if item[0] not in _PER_RUN)
_PLACE_OF_DATA = {"path", "column", "target_column", "decimal"}


def digest(content: str | bytes, size: int = 16) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.blake2b(data, digest_size=size).hexdigest()


def point_key(laser: Laser, input_key: str) -> str:
    """What the replicates of a point share."""
    values = vars(laser)
    changed = [(name, values[name]) for name, default in _DEFAULTS if values[name] != default]
    return digest(f"{MODEL_VERSION} {input_key} {changed}")


def run_key(point: str, seed: int, mask_seed: int | None) -> str:
    return digest(f"{point} {seed} {mask_seed}")


def scoring_key(measure: str, task: AnyTask, target_key: str, readout: Readout) -> str:
    """What all scores of one measure, target and readout share."""
    options = task.model_dump(exclude_defaults=True, exclude=_PLACE_OF_DATA)
    options |= readout.model_dump(exclude_defaults=True)
    described = f"{SCORE_VERSION} {measure} {task.kind} {target_key} {sorted(options.items())}"
    return digest(described, 8)


def score_key(run: str, scoring: str) -> str:
    return f"{run}-{scoring}"


def split_score_key(key: str) -> list[str]:
    return key.split("-")
