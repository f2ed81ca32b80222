"""One bar for all shards, wherever they run: each job notes in the plan how far it has come."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from laser_rc.jobs.plan import Plan
from laser_rc.report.progress import ProgressBar

_SECONDS_BETWEEN_NOTES = 0.25


def noting_progress(plan: Plan, job: str, seconds: float) -> Callable[[float], None]:
    """What a job with `seconds` of estimated work calls with each finished batch's estimate."""
    noted_at = -_SECONDS_BETWEEN_NOTES

    def finished(batch_seconds: float) -> None:
        nonlocal seconds, noted_at
        seconds -= batch_seconds
        if time.monotonic() - noted_at >= _SECONDS_BETWEEN_NOTES:
            noted_at = time.monotonic()
            with suppress(OSError):  # the work matters more than the bar
                plan.note_seconds_left(job, seconds)

    return finished


def share_done(plan: Plan, shards: Mapping[str, float]) -> float:
    """`shards` has each one's estimated seconds. One listing serves thousands of them."""
    present = {path.name for path in plan.folder.iterdir()}

    def left(shard: str) -> float:
        if plan.receipt(shard).name in present:
            return 0.0
        noted = plan.seconds_left(shard) if plan.progress(shard).name in present else None
        return shards[shard] if noted is None else noted

    return 1 - sum(map(left, shards)) / sum(shards.values())


@contextmanager
def showing_progress(
    name: str, plan: Plan, shards: Mapping[str, float], interval: float
) -> Iterator[None]:
    bar, ended = ProgressBar(name), threading.Event()

    def show() -> None:
        with suppress(OSError):
            bar.show(share_done(plan, shards))

    def follow() -> None:
        while not ended.wait(interval):
            show()

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        ended.set()
        follower.join()
        show()
        bar.close()
