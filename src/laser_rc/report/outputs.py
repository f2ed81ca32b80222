"""Where a study's results and the store lie."""

import json
import os
import re
import uuid
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from laser_rc.store.folder import Store
from laser_rc.study.schema import STORE_FOLDER, Study
from laser_rc.validation import InputError

DEFAULT_RESULTS = "results"
FIGURE_FORMATS = ("png", "pdf")
MAP_FORMATS = ("nc", "csv")


def find_store(results: str | Path | None, store: str | Path | None) -> Store:
    path = Path(store or Path(results or DEFAULT_RESULTS, STORE_FOLDER))
    return Store(path.expanduser().absolute())


def require_writable(name: str, path: Path) -> None:
    existing = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{name}: {existing} is not a folder that you can write to")


def write_whole(path: Path, content: bytes) -> None:
    """Readers find the old content or the new, and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


@dataclass(frozen=True)
class Outputs:
    """The files of `results/NAME`."""

    folder: Path

    @classmethod
    def of(cls, results: str | Path | None, name: str) -> "Outputs":
        # Snakemake reads braces as wildcards and puts these paths into cluster commands.
        if found := re.search(r"[{}$`\"'\\\n]", str(results or "")):
            raise InputError(f"results: {results} has {found[0]!r} in it; use another folder")
        return cls(Path(results or DEFAULT_RESULTS).expanduser() / name)

    def map(self, sweep: str, extension: str = "nc") -> Path:
        return self.folder / "maps" / f"{sweep}.{extension}"

    def confirmed(self, sweep: str, extension: str = "nc") -> Path:
        return self.folder / "confirmed" / f"{sweep}.{extension}"

    def search(self, name: str, extension: str = "nc") -> Path:
        return self.folder / "searches" / f"{name}.{extension}"

    def figure(self, name: str, extension: str = "png") -> Path:
        return self.folder / "figures" / f"{name}.{extension}"

    def partial_figure(self, sweep: str) -> Path:
        return self.partial / f"{sweep}.png"

    def files(
        self,
        sweeps: Collection[str],
        figures: Collection[str],
        confirmed: Collection[str],
        *,
        claims: bool,
    ) -> set[Path]:
        """The files that come and go with the parts of a study."""
        return {
            *(self.map(name, end) for name in sweeps for end in MAP_FORMATS),
            *(self.figure(name, end) for name in (*sweeps, *figures) for end in FIGURE_FORMATS),
            *(self.confirmed(name, end) for name in confirmed for end in MAP_FORMATS),
            *[self.claims] * claims,
        }

    def files_of(self, study: Study) -> set[Path]:
        confirmed = [name for name, sweep in study.sweeps.items() if sweep.confirm]
        figures, confirmed = [*study.figures, *study.searches], [*confirmed, *study.searches]
        searches = {self.search(name, end) for name in study.searches for end in ("nc", "yaml")}
        return self.files(study.sweeps, figures, confirmed, claims=bool(study.claims)) | searches

    @property
    def partial(self) -> Path:
        return self.folder / "partial"

    @property
    def claims(self) -> Path:
        return self.folder / "claims.csv"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def study(self) -> Path:
        return self.folder / "study.yaml"

    @property
    def plans(self) -> Path:
        return self.folder / ".plans"

    @property
    def owner(self) -> Path:
        return self.folder / ".owner"

    @property
    def made(self) -> Path:
        return self.folder / ".made.json"

    @property
    def running(self) -> Path:
        return self.folder / ".running"

    def frozen_studies(self) -> list[dict[str, Any]]:
        """What the folder's plans say of their studies, the newest last."""
        found = {}
        for path in self.plans.glob("*/study.json"):
            with suppress(OSError, ValueError):
                found[path.stat().st_mtime, path] = json.loads(path.read_bytes())
        return [found[key] for key in sorted(found)]
