"""A recording, once it has been read and cut into slots."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.digest import digest


@dataclass(frozen=True, eq=False)
class Recording:
    states: Floats
    """float32 of shape (sample, node)."""
    alignment: Mapping[str, float]
    readings: list[str]
    """What was read and found, in words."""
    curves: Mapping[str, Floats] = field(default_factory=dict)
    """For a picture of the alignment. Each holds times and values, shape (2, point)."""

    @cached_property
    def key(self) -> str:
        """Of all that a score takes from it, and so not of the file's name or format."""
        return digest(f"{digest(self.states.tobytes())} {self.states.shape} {self.alignment}")

    def save(self, path: Path) -> None:
        words = json.dumps([self.alignment, self.readings])
        np.savez(path, states=self.states, words=words, allow_pickle=False, **self.curves)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        alignment, readings = json.loads(arrays.pop("words").item())
        return cls(arrays.pop("states"), alignment, readings, arrays)
