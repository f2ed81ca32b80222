"""Run outstanding batches as a dask graph, on threads or on a cluster that exists."""

import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import dask.threaded
from dask.callbacks import Callback

from laser_rc.machine import free_memory
from laser_rc.pipeline.batch_task import BatchTask, load_scoring
from laser_rc.pipeline.survey import Survey
from laser_rc.store.folder import Store
from laser_rc.study.project import Project
from laser_rc.validation import InputError

Graph = Mapping[str, tuple[BatchTask]]
_CONNECT_SECONDS = 20


def execute(
    project: Project,
    store: Store,
    survey: Survey,
    *,
    threads: int,
    scheduler: str = "",
    on_progress: Callable[[float], None] = lambda seconds: None,
) -> None:
    """Do the survey's batches. `on_progress` gets each finished one's estimated seconds."""
    if not survey.batches:
        return
    store.create()
    for damage in survey.damage:
        store.discard_damaged(damage)
    # dask's threads take the last name first. Names must be unique on a shared cluster.
    job = uuid.uuid4().hex
    batches = {
        f"batch-{job}-{number:06}": batch for number, batch in enumerate(survey.batches[::-1])
    }
    graph = {name: (BatchTask(batch, project, survey, store),) for name, batch in batches.items()}

    def finished(name: str, *_: Any) -> None:
        if name in batches:
            on_progress(batches[name].seconds)

    if scheduler:
        _on_cluster(graph, scheduler, finished)
    else:
        that_fit = int(free_memory() / max(batch.memory for batch in survey.batches))
        local: dict[str, Any] = {"load-scoring": (load_scoring,), **graph}
        with Callback(posttask=finished):
            dask.threaded.get(local, list(local), num_workers=max(1, min(threads, that_fit)))


def _on_cluster(graph: Graph, scheduler: str, finished: Callable[[str], None]) -> None:
    from distributed import Client, as_completed  # slow to import and seldom needed

    is_address = ":" in scheduler and not Path(scheduler).exists()
    if not is_address and not Path(scheduler).is_file():
        raise InputError(f"scheduler: {scheduler} is neither an address nor a scheduler file")
    try:
        place = {"address" if is_address else "scheduler_file": scheduler}
        client = Client(**place, timeout=_CONNECT_SECONDS)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"scheduler: cannot reach {scheduler} ({error})") from None
    with client:
        for future in as_completed(client.get(graph, list(graph), sync=False)):
            future.result()
            finished(future.key)
            future.release()  # or the death of its worker would make dask run it again
