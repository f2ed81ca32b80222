"""Run tasks on dask's threads, and leave none behind."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import Any, TypeVar

Item = TypeVar("Item")
Submit = Callable[[Callable[[], None]], None]
Stoppable = Callable[[Event], None]
"""Works in bounded steps, and gives up once the event is set."""


def until_stopped(steps: Iterable[Item], stop: Event | None) -> Iterator[Item]:
    for step in steps:
        if stop is not None and stop.is_set():
            raise InterruptedError
        yield step


def finish(blocks: Iterable[None], stop: Event | None = None) -> None:
    for _ in until_stopped(blocks, stop):
        pass


@contextmanager
def in_background() -> Iterator[Submit]:
    """Chores for a thread of their own. The block ends once they have, and raises their errors."""
    chores = []
    with ThreadPoolExecutor(1) as pool:
        yield lambda chore: chores.append(pool.submit(chore))
    for chore in chores:
        chore.result()


def run_on_threads(
    tasks: Sequence[Stoppable], threads: int, finished: Callable[[int], None] = lambda _: None
) -> None:
    """Start `tasks` in order. After an error or Ctrl-C, those in flight stop at their next step."""
    import dask.threaded  # a single batch in memory need not wait for this import

    stop = Event()
    # dask's threads take the last name first.
    graph = {("batch", -number): (partial(task, stop),) for number, task in enumerate(tasks)}

    def after(name: Any, *_: Any) -> None:
        finished(-name[1])

    with ThreadPoolExecutor(max(1, min(threads, len(tasks)))) as pool:
        try:
            callbacks = [(None, None, None, after, None)]
            dask.threaded.get(graph, list(graph), pool=pool, callbacks=callbacks)
        finally:
            stop.set()
