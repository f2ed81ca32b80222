"""One dask task: read or simulate a batch's runs, store the new ones, and score them."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  numba and scikit-learn must not race to import it
from threadpoolctl import threadpool_limits

from laser_rc.arrays import Floats
from laser_rc.models.counting.engines import respond
from laser_rc.models.counting.parameters import MODEL_VERSION, Laser
from laser_rc.pipeline.survey import Survey
from laser_rc.store.cubes import read_runs, write_cube
from laser_rc.store.folder import Damaged, Store
from laser_rc.store.scores import Score, write_scores
from laser_rc.study.grid import Scoring
from laser_rc.study.inputs import Input
from laser_rc.study.keys import score_key
from laser_rc.study.project import Project
from laser_rc.study.work import Batch

_per_thread = threading.local()


class _Run(NamedTuple):
    laser: Laser
    input: Input


def load_scoring() -> ModuleType:
    """Import scikit-learn late: it takes a second, in which another thread can simulate."""
    from laser_rc.pipeline import scoring

    _use_one_blas_thread()
    return scoring


@cache
def _use_one_blas_thread() -> None:
    """The tasks are the parallelism, and a fixed thread count keeps a score's bits fixed."""
    threadpool_limits(1)


def _workspace(*shape: int) -> Floats:
    """Memory that this thread keeps between batches, since fresh pages cost a third of a run."""
    size = int(np.prod(shape))
    if len(getattr(_per_thread, "memory", ())) < size:
        _per_thread.memory = np.empty(size, np.float32)
    return np.reshape(_per_thread.memory[:size], shape)


class BatchTask:
    """Carries all that it needs, so a worker must share only the store with the job."""

    def __init__(self, batch: Batch, project: Project, survey: Survey, store: Store) -> None:
        self._store, self._shape = store, batch.shape
        self._keep = project.study.keep_responses
        self._runs: dict[str, _Run] = {}
        self._wanted: dict[Scoring, list[list[str]]] = defaultdict(list)
        for demand in batch.demands:
            for sweep, index, seed in demand.places.values():
                cell = project.grids[sweep].cell(index)
                keys = cell.run_keys(seed)
                for key, laser in zip(keys, cell.lasers(seed), strict=True):
                    self._runs[key] = _Run(laser, cell.scoring.input)
                if score_key(keys[0], cell.scoring.key) not in survey.scored:
                    self._wanted[cell.scoring].append(keys)
        self._stored: dict[Path, dict[str, int]] = defaultdict(dict)
        for key in self._runs.keys() & survey.locations.keys():
            self._stored[survey.locations[key].cube][key] = survey.locations[key].row

    def __call__(self) -> None:
        responses = self._read()
        responses |= self._simulate([key for key in self._runs if key not in responses])
        scores: dict[str, Score] = {}
        for scoring, runs in self._wanted.items():
            score = load_scoring().make_scorer(scoring)
            for keys in runs:
                lasers = [self._runs[key].laser for key in keys]
                scores[score_key(keys[0], scoring.key)] = score(
                    lasers, [responses[key] for key in keys]
                )
        if scores:
            write_scores(self._store, scores)

    def _read(self) -> dict[str, Floats]:
        responses: dict[str, Floats] = {}
        for cube, rows in self._stored.items():
            try:
                stored = read_runs(cube, list(rows.values()))
                responses.update(zip(rows, stored, strict=True))
            except Damaged as damage:
                self._store.discard_damaged(damage)
        return responses

    def _simulate(self, keys: list[str]) -> dict[str, Floats]:
        if not keys:
            return {}
        runs = [self._runs[key] for key in keys]
        responses = _workspace(len(keys), self._shape.samples, self._shape.nodes)
        lasers = [run.laser for run in runs]
        respond(lasers, [run.input.series.input for run in runs], self._shape, responses)
        if self._keep:
            described = [
                dict(run.laser, input=run.input.key, model_version=MODEL_VERSION) for run in runs
            ]
            write_cube(self._store, responses, keys, described, counts=lasers[0].counts_photons)
        return dict(zip(keys, responses, strict=True))
