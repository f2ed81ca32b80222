"""A function in a user's Python file."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from laser_rc.digest import digest
from laser_rc.files.text import read_text
from laser_rc.validation import InputError, Settings, described, named


class PythonName(Settings):
    """It carries the file's text, so jobs and workers need not see the file."""

    python: str = described(..., "FILE:NAME, a function in a file that is relative to the study")
    source: str = described("", "the file's text: written with the results, and used if given")

    @classmethod
    def read(cls, given: Any, folder: Path) -> Self:
        file, _, name = str(given).rpartition(":")
        if not (file and name.strip().isidentifier()):
            raise InputError(f"python: give FILE:NAME, such as mine.py:laser, not {given!r:.60}")
        try:
            source = read_text(folder / Path(file.strip()).expanduser())
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}; check the path") from None
        return cls(python=f"{file.strip()}:{name.strip()}", source=source)

    @property
    def file(self) -> str:
        return self.python.rpartition(":")[0]

    @property
    def name(self) -> str:
        return self.python.rpartition(":")[2]

    def __str__(self) -> str:
        return self.python

    def load(self) -> Callable[..., Any]:
        """Runs the file, once for each text."""
        with self.blamed():
            names = vars(_module(self.file, self.source))
        functions = {name: value for name, value in names.items() if callable(value)}
        return named(f"function in {self.file}:", self.name, functions)

    def at_line(self, line: int | None) -> str:
        """Where a message about the file should point."""
        if not line:
            return self.python
        text = "".join(self.source.split("\n")[line - 1 : line]).strip()
        return f"{self.file}, line {line} ({text})"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn any exception into a message about the last of the file's lines that led to it."""
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.file]
            cause = str(error)
            if isinstance(error, SyntaxError) and error.filename == self.file:
                lines, cause = [error.lineno], error.msg
            if not isinstance(error, InputError):
                cause = f"{type(error).__name__}: {cause}"
            raise InputError(f"{self.at_line(lines[-1] if lines else None)}: {cause}") from None


@lru_cache(maxsize=64)
def _module(file: str, source: str) -> ModuleType:
    module = ModuleType(f"laser_rc_user_{digest(source, 8)}")
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compile(source, file, "exec"), vars(module))
    return module
