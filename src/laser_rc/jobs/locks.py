"""Snakemake's locks name no process, so a killed run leaves them for ever. Ours dies with it."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from typing import IO

from laser_rc.study.keys import digest

_STATE = Path(".snakemake")


def clear_dead_locks(study_folder: Path) -> IO[str]:
    """Remove Snakemake's locks on this study unless another run of it is alive.

    This run counts as alive for as long as the returned file stays open.
    """
    _STATE.mkdir(exist_ok=True)
    alive = (_STATE / f"{digest(str(study_folder.resolve()), 8)}.alive").open("a+")
    # Either another run holds it, or the file system has no locks and we cannot know.
    with suppress(OSError):
        fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for lock in (_STATE / "locks").glob("*.lock"):
            if lock.read_text().startswith(f"{study_folder}{os.sep}"):
                lock.unlink()
    with suppress(OSError):
        fcntl.flock(alive, fcntl.LOCK_SH)
    return alive
