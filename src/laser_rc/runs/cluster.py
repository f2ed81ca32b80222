"""Run tasks on a dask cluster that exists."""

import pickle
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from laser_rc.validation import InputError
from laser_rc.version import RELEASE, source_digest

_CONNECT_SECONDS = 20
_LOOK_SECONDS = 2


def _guarded() -> Callable[[str, bytes], str | None]:
    """Runs a task, or gives the worker's version if its code is not ours.

    As a closure, it travels by value. So it works whichever laser-rc a worker has, or none.
    """

    def run(expected: str, task: bytes) -> str | None:
        try:
            import laser_rc.version
        except ImportError:
            return str(getattr(sys.modules.get("laser_rc"), "__version__", "none"))
        if laser_rc.version.source_digest() != expected:
            return laser_rc.version.RELEASE
        pickle.loads(task)()
        return None

    return run


def _connect(scheduler: str) -> Any:
    from distributed import Client  # slow to import and seldom needed

    is_address = ":" in scheduler and not Path(scheduler).exists()
    if not is_address and not Path(scheduler).is_file():
        raise InputError(f"scheduler: {scheduler} is neither an address nor a scheduler file")
    try:
        place = {"address" if is_address else "scheduler_file": scheduler}
        return Client(**place, timeout=_CONNECT_SECONDS)
    except (OSError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"scheduler: cannot reach {scheduler} ({error})") from None


def _await_a_worker(client: Any, scheduler: str, minutes: float) -> None:
    if client.nthreads():
        return
    print(
        f"laser-rc: {scheduler} has no workers; waiting up to {minutes:g} minutes for one",
        file=sys.stderr,
        flush=True,
    )
    deadline = time.monotonic() + 60 * minutes
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise InputError(
                f"scheduler: {scheduler} has had no workers for {minutes:g} minutes; start some "
                "and run the same command again, or raise worker_minutes"
            )
        time.sleep(min(_LOOK_SECONDS, 60 * minutes))


def run_on_cluster(
    tasks: Sequence[Callable[[], None]],
    scheduler: str,
    worker_minutes: float,
    finished: Callable[[int], None],
) -> None:
    from distributed import wait

    # Names must be unique on a shared cluster.
    job, run = uuid.uuid4().hex, _guarded()
    with _connect(scheduler) as client:
        numbers = {
            client.submit(
                run, source_digest(), pickle.dumps(task), key=f"batch-{job}-{i}", priority=-i
            ): i
            for i, task in enumerate(tasks)
        }
        while numbers:
            try:
                done, _ = wait(list(numbers), _LOOK_SECONDS, "FIRST_COMPLETED")
            except TimeoutError:
                _await_a_worker(client, scheduler, worker_minutes)
                continue
            for future in done:
                if (theirs := future.result()) is not None:
                    raise InputError(
                        f"scheduler: a worker has another laser-rc ({theirs}) than this one "
                        f"({RELEASE}), so its runs could differ; install the same code on every "
                        "worker and restart them"
                    )
                finished(numbers.pop(future))
                future.release()  # or the death of its worker would make dask run it again
