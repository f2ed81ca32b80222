"""One run at a time in a results folder, whichever folder or host it was started from.

Each run leaves a mark, and then looks for the marks of others. On its own host, a mark's `flock`
tells at once whether its run lives. Some shared file systems keep `flock` within a host and some
have none, so a run also touches its mark every few seconds.
"""

import fcntl
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from laser_rc.report.outputs import Outputs
from laser_rc.report.progress import say
from laser_rc.validation import InputError

_TOUCH_SECONDS = 5.0
_DEAD_AFTER_SECONDS = 60.0


@contextmanager
def locked(outputs: Outputs) -> Iterator[None]:
    """Hold the folder, or raise `InputError` if a live run does. A killed run holds nothing."""
    outputs.running.mkdir(parents=True, exist_ok=True)
    own = outputs.running.absolute() / f"{uuid.uuid4().hex}@{os.getpid()}@{socket.gethostname()}"
    released = threading.Event()

    def keep_touching() -> None:
        while not released.wait(_TOUCH_SECONDS):
            with suppress(OSError):
                os.utime(own)

    try:
        with own.open("w") as file:
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            threading.Thread(target=keep_touching, daemon=True).start()
            for mark in set(own.parent.glob("*@*@*")) - {own}:
                _clear_or_refuse(mark, outputs, now=_touched(own))
            yield
    finally:
        released.set()
        own.unlink(missing_ok=True)


def _clear_or_refuse(mark: Path, outputs: Outputs, now: float) -> None:
    _, process, host = mark.name.split("@", 2)
    with suppress(FileNotFoundError):  # its run has just ended
        is_alive = _is_flocked(mark) if host == socket.gethostname() else None
        if is_alive is None:
            is_alive = _is_touched_again(mark, host, now)
        if is_alive:
            raise InputError(
                f"another run is writing {outputs.folder} (process {process} on {host}); "
                "wait for it or stop it, or give this one another results folder"
            )
        mark.unlink()


def _is_flocked(mark: Path) -> bool | None:
    """None if the file system cannot tell."""
    with mark.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return True if isinstance(error, BlockingIOError) else None
    return False


def _touched(mark: Path) -> float:
    """By the file system's clock. Opening the file gets past a network client's cache."""
    with mark.open() as file:
        return os.fstat(file.fileno()).st_mtime


def _is_touched_again(mark: Path, host: str, now: float) -> bool:
    last = _touched(mark)
    patience = _DEAD_AFTER_SECONDS - max(0.0, now - last)
    if patience > 0:
        say(f"Waiting up to {patience:.0f} s to see whether a run on {host} is still alive.")
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        time.sleep(_TOUCH_SECONDS / 5)
        if _touched(mark) != last:
            return True
    return False
