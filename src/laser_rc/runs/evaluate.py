"""Evaluate trials: ask the store what is missing, run that on dask, and give the scores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from laser_rc.machine import free_memory
from laser_rc.runs.batches import Batch, pack_shards
from laser_rc.runs.threads import run_on_threads
from laser_rc.runs.trial import Trial
from laser_rc.runs.upgrade import OldEntries
from laser_rc.runs.work import Work
from laser_rc.store.folder import Store
from laser_rc.store.scores import Score, score_files
from laser_rc.validation import InputError

Scores = Iterator[tuple[int, Score]]
"""Each score with the position of its trial, in any order."""


class Workers(NamedTuple):
    cores: int
    scheduler: str = ""
    """A dask cluster to use in place of this machine's cores."""
    worker_minutes: float = 0
    on_progress: Callable[[float], None] = lambda _: None
    """Gets the estimated seconds of each batch as it is finished."""


def evaluate(work: Work, workers: Workers) -> Scores:
    """Store what is missing. The scores are read from the store only as they are asked for."""
    if work.batches:
        threads = workers.cores if workers.scheduler else threads_that_fit(work, workers.cores)
        work.store.create()
        for damage in work.damage:
            work.store.discard_damaged(damage)
        # In parts, since a task holds far more than its place in the plan does.
        for batches in pack_shards(work.batches):
            _run(batches, work, workers._replace(cores=threads))
    return read_scores(work.trials, work.store)


def threads_that_fit(work: Work, cores: int) -> int:
    """Refuses work of which even one batch would not fit into the memory that is free."""
    needed, free = max((batch.memory for batch in work.batches), default=1), free_memory()
    if needed > free:
        raise InputError(
            f"a batch of runs needs about {needed / 1e9:.2g} GB of memory, but "
            f"{free / 1e9:.2g} GB is free; lower nodes, the samples or max_lag, or use a larger "
            "machine"
        )
    return min(cores, int(free / needed))


def _run(batches: list[Batch], work: Work, workers: Workers) -> None:
    from laser_rc.runs.batch_task import BatchTask  # planning needs none of these
    from laser_rc.runs.cluster import run_on_cluster
    from laser_rc.runs.scoring import one_blas_thread

    def finished(number: int) -> None:
        workers.on_progress(batches[number].seconds)

    tasks = [BatchTask(batch, work) for batch in batches]
    if workers.scheduler:
        run_on_cluster(tasks, workers.scheduler, workers.worker_minutes, finished)
        return
    with one_blas_thread():
        run_on_threads(tasks, workers.cores, finished)


def read_scores(trials: Sequence[Trial], store: Store, *, partial: bool = False) -> Scores:
    """A score that the store lacks is an error, unless `partial`."""
    wanted: dict[str, list[int]] = defaultdict(list)
    for position, trial in enumerate(trials):
        wanted[trial.score_key()].append(position)
    old = OldEntries(store)
    for file in score_files(store, []):
        for row, key in enumerate(file.keys):
            if key not in wanted:
                continue
            score = file.score(row)
            if not (file.is_old and old.is_spoiled_score(score, trials[wanted[key][0]])):
                for position in wanted.pop(key):
                    yield position, score
    if wanted and not partial:
        raise InputError(
            f"{len(wanted):,} scores have gone from {store.path} since this run began; "
            "run the same command again"
        )
