"""The store's layout, its format version, and writing so that what exists is complete."""

import errno
import json
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from laser_rc.validation import InputError

FORMAT = 1


class Damaged(InputError):
    """A cube or a score file that does not hold what was written."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(path, str(cause))
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path} is damaged ({self.cause}); running the study makes it again"


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            os.fsync(descriptor)
        except OSError as error:
            # Some network mounts cannot flush a folder. Seals catch what a crash then loses.
            if not (path.is_dir() and error.errno in (errno.EINVAL, errno.ENOTSUP, errno.EBADF)):
                raise
        if hasattr(os, "posix_fadvise"):  # gigabytes that are seldom read need not fill the cache
            os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
    finally:
        os.close(descriptor)


@dataclass(frozen=True)
class Store:
    path: Path

    @property
    def cubes(self) -> Path:
        return self.path / "cubes"

    @property
    def scores(self) -> Path:
        return self.path / "scores"

    @property
    def unfinished(self) -> Path:
        return self.path / "unfinished"

    @property
    def searches(self) -> Path:
        return self.path / "searches"

    @property
    def audits(self) -> Path:
        return self.path / "audits"

    @property
    def _marker(self) -> Path:
        return self.path / "format.json"

    def check_format(self) -> None:
        if not self._marker.exists():
            return
        try:
            found = int(json.loads(self._marker.read_bytes())["format"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._marker} is unreadable; restore or delete it") from None
        if found > FORMAT:
            raise InputError(
                f"the store {self.path} has format {found}, but this laser-rc reads up to "
                f"format {FORMAT}; upgrade laser-rc or use another store"
            )

    def free_bytes(self) -> int:
        existing = next(path for path in (self.path, *self.path.parents) if path.exists())
        return shutil.disk_usage(existing).free

    def create(self) -> None:
        if not self._marker.exists():
            with self.adding(self._marker) as draft:
                draft.write_text(json.dumps({"format": FORMAT}))

    def new_name(self, folder: Path, suffix: str) -> Path:
        """Names are random, so jobs never race for one. A run stored twice does no harm."""
        return folder / f"{uuid.uuid4().hex}{suffix}"

    @contextmanager
    def adding(self, final: Path) -> Iterator[Path]:
        """A temporary path, flushed and renamed to `final` unless the block fails."""
        draft = self.new_name(self.unfinished, final.suffix)
        try:
            for folder in self.unfinished, final.parent:
                folder.mkdir(parents=True, exist_ok=True)
            yield draft
            for path in *draft.rglob("*"), draft:
                _flush(path)
            draft.rename(final)
            _flush(final.parent)
        except OSError as error:
            raise InputError(
                f"cannot write to the store {self.path}: {error.strerror}. What it holds is "
                "safe; make room or fix the cause, and run the same command again"
            ) from None
        finally:
            with suppress(OSError):
                remove(draft)

    def discard(self, path: Path) -> None:
        """Take an entry out in one step, so that no reader finds half of it."""
        doomed = self.new_name(self.unfinished, path.suffix)
        with suppress(OSError):  # another job was first, or the store is read-only
            self.unfinished.mkdir(exist_ok=True)
            path.rename(doomed)
            remove(doomed)

    def discard_damaged(self, damage: Damaged) -> None:
        print(
            f"laser-rc: {damage.path} is damaged ({damage.cause}); making it again", file=sys.stderr
        )
        self.discard(damage.path)
