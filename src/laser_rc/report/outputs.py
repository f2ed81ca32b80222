"""Where a study's results and the store lie."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from laser_rc.store.folder import Store, remove
from laser_rc.study.schema import STORE_FOLDER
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

    @property
    def _confirmations(self) -> Path:
        return self.folder / "confirmed"

    def confirmed(self, sweep: str, extension: str = "nc") -> Path:
        return self._confirmations / f"{sweep}.{extension}"

    def figure(self, name: str, extension: str = "png") -> Path:
        return self.folder / "figures" / f"{name}.{extension}"

    def remove_conclusions(self) -> None:
        """They speak of the old maps, and the study may no longer ask for them."""
        remove(self.claims)
        remove(self._confirmations)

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
