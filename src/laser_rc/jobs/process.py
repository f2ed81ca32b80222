"""A job's process. Dying at any moment is safe, because of how the store is written."""

import os
import signal
import threading
import time
from collections.abc import Callable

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
