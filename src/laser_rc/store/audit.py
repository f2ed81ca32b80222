"""Find the negative counts that release 0.1.0 stored, wrapped round to the type's maximum."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from laser_rc.store.folder import Damaged, Store
from laser_rc.store.index import list_cubes
from laser_rc.validation import InputError

_RUNS_AT_ONCE = 8


class Audit:
    """Reads each old cube once, when first asked about it, and notes the verdict in the store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._wrapped: dict[Path, set[str]] = {}

    @cached_property
    def _telling_cubes(self) -> dict[str, tuple[Path, list[str]]]:
        """By run. Only `instant` shows the fault, since `integrate` clipped its counts at zero."""
        found = {}
        for cube, attributes in list_cubes(self._store, []):
            shared = attributes["shared_parameters"]
            if "release" not in attributes and shared.get("detector") == "instant":
                found.update(dict.fromkeys(attributes["keys"], (cube, attributes["keys"])))
        return found

    def has_negative_count(self, key: str) -> bool | None:
        """Of this run as 0.1.0 made it; None if the store cannot tell."""
        if key not in self._telling_cubes:
            return None
        cube, keys = self._telling_cubes[key]
        if cube not in self._wrapped:
            self._wrapped[cube] = self._verdict(cube, keys)
        return key in self._wrapped[cube]

    def _verdict(self, cube: Path, keys: list[str]) -> set[str]:
        note = self._store.audits / f"{cube.stem}.json"
        with suppress(OSError, ValueError):
            return set(json.loads(note.read_bytes()))
        try:
            wrapped = _wrapped_runs(cube, keys)
        except Damaged as damage:
            self._store.discard_damaged(damage)
            return set(keys)
        with suppress(InputError), self._store.adding(note) as draft:  # the store may be read-only
            draft.write_text(json.dumps(wrapped))
        return set(wrapped)


def _wrapped_runs(cube: Path, keys: list[str]) -> list[str]:
    from laser_rc.store.cubes import read_runs  # planning seldom needs its compressors

    wrapped = []
    for first in range(0, len(keys), _RUNS_AT_ONCE):
        rows = range(first, min(first + _RUNS_AT_ONCE, len(keys)))
        for row, run in zip(rows, read_runs(cube, rows), strict=True):
            if run.dtype.kind == "u" and run.max() == np.iinfo(run.dtype).max:
                wrapped.append(keys[row])
    return wrapped
