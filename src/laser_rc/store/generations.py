"""A search's finished generations, one small file each."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.store.folder import Damaged, Store


class Generation(NamedTuple):
    points: Floats
    """As the optimiser sees them, shape (trial, number)."""
    scores: Mapping[str, Floats]
    """By quantity, shape (trial,). NaN stands for a point that could not be run."""
    refused: int
    """How many points were passed over, since they could not be run."""
    reason: str
    """Why the first of those could not."""


@dataclass(frozen=True)
class Generations:
    store: Store
    key: str

    @property
    def folder(self) -> Path:
        return self.store.searches / self.key

    def workspace(self, name: str) -> Store:
        """Holds a generation's scores until it is finished.

        So a generation reads only its own score files, however many the whole store has.
        """
        return Store(self.folder / f"{name}.unfinished")

    def write(self, name: str, generation: Generation) -> None:
        points, scores, refused, reason = generation
        self.store.create()
        with self.store.adding(self.folder / f"{name}.npz") as draft:
            table = {"quantities": list(scores), "scores": list(scores.values())}
            np.savez(draft, points=points, refused=refused, reason=reason, **table)  # type: ignore[arg-type]

    def read(self, name: str, damage: list[Damaged]) -> Generation | None:
        """None if it is missing, or else has gone to `damage`."""
        path = self.folder / f"{name}.npz"
        try:
            content = io.BytesIO(path.read_bytes())  # a failure to read is no sign of damage
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            with np.lib.npyio.NpzFile(content) as file:
                scores = dict(zip(file["quantities"].tolist(), file["scores"], strict=True))
                return Generation(file["points"], scores, int(file["refused"]), str(file["reason"]))
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
            damage.append(Damaged(path, f"{error!s:.80}"))
            return None
