"""A job's process. Dying at any moment is safe, because of how the store is written."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from laser_rc.machine import collect_garbage_seldom


def stop_when(is_unwanted: Callable[[], bool]) -> None:
    def watch() -> None:
        while not is_unwanted():
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def prepare_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = os.getppid()
    stop_when(lambda: os.getppid() != parent)
    collect_garbage_seldom()


_chores: list[Callable[[], None]] = []


def _do_chore(number: int) -> None:
    _chores[number]()


def in_processes(count: int, chores: list[Callable[[], None]]) -> None:
    """For work that holds the GIL, as drawing does. Forked processes inherit all that it needs."""
    if count == 1 or sys.platform != "linux":  # elsewhere, forking is not safe
        for chore in chores:
            chore()
        return
    _chores[:] = chores
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(min(count, len(chores)), context, prepare_process) as pool:
        list(pool.map(_do_chore, range(len(chores))))
