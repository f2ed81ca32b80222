"""From a run's responses to its score: the detector, and then the measure."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import tee
from operator import or_
from typing import Any

from threadpoolctl import ThreadpoolController

from laser_rc.measures.base import BatchScorer, Finish, Run
from laser_rc.measures.energy import energies
from laser_rc.readout.detector import detect
from laser_rc.runs.trial import Scoring
from laser_rc.store.scores import Score

_MOST_CACHED_TARGET_VALUES = 2_000_000


def _prepare(scoring: Scoring) -> BatchScorer:
    data, readout = scoring.data, scoring.readout
    measure = scoring.measure.prepare_batch(data, readout)
    quantities = scoring.measure.quantities(data.task)

    def detected(run: Run) -> Run:
        reservoir, responses = run
        options = {"counts": reservoir.counts_photons, "seed": reservoir.seed}
        return Run(reservoir, detect(responses, readout, training=data.task.training, **options))  # type: ignore[arg-type]

    def score(given: Iterable[Sequence[Run]], finish: Finish) -> list[Score]:
        trials, in_turn = tee(given)  # one at a time, as the job may stop between them
        scores = measure(([detected(run) for run in runs] for runs in in_turn), finish)
        firsts = [runs[0] for runs in trials]
        kept = [
            {name: found[name] for name in quantities} | run.reservoir.diagnostics(data.input)
            for run, found in zip(firsts, scores, strict=True)
        ]
        if scoring.wavelength:
            return list(map(or_, kept, energies(firsts, data, scoring.wavelength, finish)))
        return kept

    return score


_prepare_once = lru_cache(maxsize=4)(_prepare)


def make_scorer(scoring: Scoring) -> BatchScorer:
    data = scoring.data
    is_small = scoring.measure.targets(data) * data.task.samples <= _MOST_CACHED_TARGET_VALUES
    return (_prepare_once if is_small else _prepare)(scoring)


class _OneBlasThread:
    """Batches are the parallelism, and a fixed thread count keeps a score's bits fixed.

    The setting belongs to the whole process, so the last user to leave puts it back.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._limit: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._limit = self._limit if self._users else _thread_pools().limit(limits=1)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.restore_original_limits()
                    _prepare_once.cache_clear()


_thread_pools = cache(ThreadpoolController)
one_blas_thread = _OneBlasThread()
