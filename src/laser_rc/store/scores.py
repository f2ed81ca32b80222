"""Scores, one small file per batch."""

import io
import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from laser_rc.store.folder import Damaged, Store
from laser_rc.version import RELEASE

Score = dict[str, Any]
"""Numbers and curves, by quantity."""


def write_scores(store: Store, scores: Mapping[str, Score]) -> None:
    layouts = [
        json.dumps({name: np.shape(value) for name, value in score.items()})
        for score in scores.values()
    ]
    distinct, which = np.unique(layouts, return_inverse=True)
    values = np.concatenate([np.ravel(v) for score in scores.values() for v in score.values()])
    with store.adding(store.new_name(store.scores, ".npz")) as draft:
        keys = np.array(list(scores), "S")
        arrays: dict[str, Any] = {
            "layouts": distinct,
            "layout": which,
            "values": values.astype(float),
        }
        np.savez(draft, keys=keys, release=RELEASE, **arrays)


class ScoreFile:
    """Read whole, so that the archive's checksums are checked."""

    def __init__(self, path: Path) -> None:
        content = io.BytesIO(path.read_bytes())  # a failure to read is no sign of damage
        try:
            with np.lib.npyio.NpzFile(content) as file:
                self.keys: list[str] = file["keys"].astype(str).tolist()
                self._layouts = [json.loads(layout) for layout in file["layouts"]]
                self._which, self._values = file["layout"], file["values"]
                self.is_old = "release" not in file
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
            raise Damaged(path, f"{error!s:.80}") from None
        sizes = np.array([sum(map(math.prod, layout.values())) for layout in self._layouts])
        self._starts = np.cumsum(sizes[self._which]) - sizes[self._which]

    def score(self, row: int) -> Score:
        found, start = {}, int(self._starts[row])
        for name, shape in self._layouts[self._which[row]].items():
            stop = start + math.prod(shape)
            found[name] = self._values[start:stop] if shape else self._values[start]
            start = stop
        return found


def score_files(store: Store, damage: list[Damaged]) -> Iterator[ScoreFile]:
    """Every whole file; the others go to `damage`."""
    store.check_format()
    for path in sorted(store.scores.glob("*.npz")):
        try:
            yield ScoreFile(path)
        except FileNotFoundError:
            continue  # another study has just discarded it
        except Damaged as error:
            damage.append(error)
