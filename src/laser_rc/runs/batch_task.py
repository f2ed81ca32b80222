"""One dask task: read or simulate a batch's runs, store the new ones, and score them."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import Run
from laser_rc.models.base import Reservoir
from laser_rc.runs.batches import Batch
from laser_rc.runs.driving import drive
from laser_rc.runs.keys import MODEL_VERSION, score_key
from laser_rc.runs.scoring import make_scorer, one_blas_thread
from laser_rc.runs.threads import Submit, finish, in_background, until_stopped
from laser_rc.runs.trial import Scoring, blaming_the_runs
from laser_rc.runs.work import Work
from laser_rc.store.cubes import read_runs, write_cube
from laser_rc.store.folder import Damaged
from laser_rc.store.scores import Score, write_scores
from laser_rc.tasks import TaskData

_per_thread = threading.local()


def _workspace(size: int) -> Floats:
    """Memory that this thread keeps between batches, since fresh pages cost a third of a run."""
    if len(getattr(_per_thread, "memory", ())) < size:
        _per_thread.memory = np.empty(size, np.float32)
    return _per_thread.memory


class BatchTask:
    """Carries all that it needs, so a worker must share only the store with the job."""

    def __init__(self, batch: Batch, work: Work) -> None:
        self._store, self._keep = work.store, work.keeps(batch.demands[0])
        self._runs: dict[str, tuple[Reservoir, TaskData]] = {}
        self._wanted: dict[Scoring, list[list[str]]] = defaultdict(list)
        for position in batch.positions():
            trial = work.trials[position]
            keys, scoring = trial.run_keys(), trial.setup.scoring
            for key, reservoir in zip(keys, trial.reservoirs(), strict=True):
                self._runs[key] = reservoir, scoring.data
            if score_key(keys[0], scoring.key) not in work.scored:
                self._wanted[scoring].append(keys)
        self._stored: dict[Path, dict[str, int]] = defaultdict(dict)
        for key in self._runs.keys() & work.locations.keys():
            self._stored[work.locations[key].cube][key] = work.locations[key].row

    def __call__(self, stop: threading.Event | None = None) -> None:
        with one_blas_thread(), in_background() as commit:
            responses = self._read()
            missing = [key for key in self._runs if key not in responses]
            responses |= self._simulate(missing, stop, commit) if missing else {}
            scores = self._score(responses, stop)
        if scores:
            write_scores(self._store, scores)

    def _score(
        self, responses: dict[str, Floats], stop: threading.Event | None
    ) -> dict[str, Score]:
        scores: dict[str, Score] = {}
        for scoring, wanted in self._wanted.items():
            trials = (
                [Run(self._runs[key][0], responses[key]) for key in keys]
                for keys in until_stopped(wanted, stop)
            )
            with blaming_the_runs():
                found = make_scorer(scoring)(trials, partial(finish, stop=stop))
            for keys, score in zip(wanted, found, strict=True):
                scores[score_key(keys[0], scoring.key)] = score
        return scores

    def _read(self) -> dict[str, Floats]:
        responses: dict[str, Floats] = {}
        for cube, rows in self._stored.items():
            try:
                responses.update(zip(rows, read_runs(cube, list(rows.values())), strict=True))
            except Damaged as damage:
                self._store.discard_damaged(damage)
        return responses

    def _cube_of(self, key: str) -> tuple[int, int, bool]:
        """What the runs of one cube share: samples, nodes, and whether they are counts."""
        reservoir, data = self._runs[key]
        return data.extent.samples, reservoir.nodes, reservoir.counts_photons

    def _simulate(
        self, keys: list[str], stop: threading.Event | None, commit: Submit
    ) -> dict[str, Floats]:
        free = _workspace(sum(samples * nodes for samples, nodes, _ in map(self._cube_of, keys)))
        cubes = []
        responses: dict[str, Floats] = {}
        for (samples, nodes, _), group in groupby(sorted(keys, key=self._cube_of), self._cube_of):
            own = list(group)
            cube, free = np.split(free, [len(own) * samples * nodes])
            cubes.append((own, cube.reshape(-1, samples, nodes)))
            responses.update(zip(*cubes[-1], strict=True))

        with blaming_the_runs():
            finish(drive([(*self._runs[key], responses[key]) for key in keys]), stop)
        for own, cube in cubes if self._keep else ():
            self._write(own, cube, commit)
        return responses

    def _write(self, keys: Sequence[str], responses: Floats, commit: Submit) -> None:
        runs = [self._runs[key] for key in keys]
        described = [
            dict(r, model=str(r.model), input=data.input_key, model_version=MODEL_VERSION)
            for r, data in runs
        ]
        first = runs[0][0]
        options = {"counts": first.counts_photons, "unit": first.unit, "commit": commit}
        write_cube(self._store, responses, list(keys), described, **options)  # type: ignore[arg-type]
