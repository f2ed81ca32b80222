"""Find what a store holds that no given study needs."""

import time
from collections.abc import Iterable
from pathlib import Path

from laser_rc.runs.evaluate import read_scores
from laser_rc.store.folder import Store
from laser_rc.store.index import list_cubes
from laser_rc.study.grids import Grids
from laser_rc.study.maps import best_indices, make_maps

_DAY = 24 * 3600


def _run_keys(grids: Grids, store: Store) -> set[str]:
    grids = grids.after_searches(store)
    maps = make_maps(grids, read_scores(grids.trials, store, partial=True))
    parts = grids, grids.confirmations(best_indices(maps)), grids.winners()
    return {key for each in parts for trial in each.trials for key in trial.run_keys()}


def _everything_in(path: Path) -> list[Path]:
    return [path, *path.rglob("*")]


def size_of(path: Path) -> int:
    return sum(part.stat().st_size for part in _everything_in(path) if part.is_file())


def find_unused(studies: Iterable[Grids], store: Store) -> list[Path]:
    """Cubes and searches that none of these studies has, and what jobs left a day or more ago."""
    studies = list(studies)
    searched = {course.key for grids in studies for course in grids.searches.values()}
    searches = [path for path in sorted(store.searches.glob("*")) if path.name not in searched]
    used = set().union(*(_run_keys(grids, store) for grids in studies))
    cubes = [cube for cube, found in list_cubes(store, []) if used.isdisjoint(found["keys"])]
    leftovers = [
        path
        for path in sorted(store.unfinished.glob("*"))
        if max(part.stat().st_mtime for part in _everything_in(path)) < time.time() - _DAY
    ]
    return cubes + searches + leftovers
