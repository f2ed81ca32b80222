"""What a run shows while it works."""

import shutil
import sys
import time

from tqdm import tqdm

_WORDS = "{elapsed} gone, {remaining} left"
_LINES = 10
_SECONDS_BETWEEN_LINES = 10


def say(message: str) -> None:
    """Print a line above any progress bar."""
    tqdm.write(message, file=sys.stderr)


class ProgressBar:
    """A bar on a terminal. Elsewhere, as in a log file, at most a line for each tenth."""

    def __init__(self, name: str) -> None:
        self._name, self._started = name, time.monotonic()
        self._printed_at, self._printed_part = self._started, 0
        self._bar = None
        if sys.stderr.isatty():
            layout = "{desc}: {percentage:3.0f}%|{bar}| " + _WORDS
            columns, rows = shutil.get_terminal_size()  # tqdm draws nothing if they are unset
            self._bar = tqdm(desc=name, total=1.0, bar_format=layout, ncols=columns - 1, nrows=rows)

    def show(self, share: float) -> None:
        """`share` is the part of the work that is done, from 0 to 1."""
        share, now = min(max(share, 0.0), 1.0), time.monotonic()
        if self._bar is not None:
            self._bar.n = share
            self._bar.refresh()
            return
        is_due = share == 1 or now - self._printed_at >= _SECONDS_BETWEEN_LINES
        if is_due and int(share * _LINES) > self._printed_part:
            self._printed_at, self._printed_part = now, int(share * _LINES)
            layout = "{desc}: {percentage:.0f}%, " + _WORDS
            elapsed = now - self._started
            say(tqdm.format_meter(share, 1.0, elapsed, prefix=self._name, bar_format=layout))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
