"""From a run's responses to its score: the detector, and then the measure."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import tee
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

    def whatever_is_measured(run: Run) -> Score:
        reservoir, responses = run
        found: Score = {**reservoir.diagnostics(data.input)}
        if scoring.wavelength:
            found |= energies(reservoir, data, responses, scoring.wavelength)
        return found

    def score(given: Iterable[Sequence[Run]], finish: Finish) -> list[Score]:
        trials, in_turn = tee(given)  # one at a time, as the job may stop between them
        scores = measure(([detected(run) for run in runs] for runs in in_turn), finish)
        return [
            {name: found[name] for name in quantities} | whatever_is_measured(runs[0])
            for runs, found in zip(trials, scores, strict=True)
        ]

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
