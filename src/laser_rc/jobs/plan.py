"""The frozen plan: all that jobs read, so that editing the study changes nothing in flight."""

import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from laser_rc.report.outputs import Outputs, write_whole
from laser_rc.runs.batches import Batch
from laser_rc.runs.costs import job_memory
from laser_rc.store.folder import Store
from laser_rc.study.grids import Grids
from laser_rc.study.recordings import FrozenRecordings
from laser_rc.study.schema import Study
from laser_rc.study.task_data import FrozenTaskCache

CONFIRMATION = "confirmation"
"""The name of the job that scores best cells and winners afresh."""
LEG = "search-"
"""How the name of a job begins that takes a search through some of its rounds."""
# Jobs get these from the environment, so no user's text is ever part of a shell command.
PLAN_VARIABLE = "LASER_RC_PLAN"
SCHEDULER_VARIABLE = "LASER_RC_SCHEDULER"
STUDY_VARIABLE = "LASER_RC_STUDY"

_SLOWEST_NODE = 3
_START_UP_MINUTES = 5


class Needs(NamedTuple):
    """What a job asks of the cluster. Each retry asks for twice the time and memory."""

    seconds: float
    threads: int
    thread_memory: float

    @classmethod
    def of(cls, batches: list[Batch], most_cores: int) -> "Needs":
        return cls(
            sum(batch.seconds for batch in batches),
            min(most_cores, len(batches)),
            max(batch.memory for batch in batches),
        )

    def megabytes(self, attempt: int) -> int:
        return math.ceil(job_memory(self.thread_memory, self.threads) / 1e6) << (attempt - 1)

    def minutes(self, attempt: int) -> int:
        expected = self.seconds / self.threads / 60
        return math.ceil(_START_UP_MINUTES + _SLOWEST_NODE * expected) << (attempt - 1)


def _write_json(path: Path, content: Any) -> None:
    write_whole(path, json.dumps(content).encode())


@dataclass(frozen=True)
class Plan:
    """A folder named by the digest of the study, its inputs, its store and this package."""

    folder: Path

    @classmethod
    def of_this_job(cls) -> "Plan":
        return cls(Path(os.environ[PLAN_VARIABLE]))

    @property
    def outputs(self) -> Outputs:
        return Outputs(self.folder.parents[1])

    @property
    def summary(self) -> Path:
        """What the terminal shows of the maps. It exists only while the maps are this plan's."""
        return self.folder / "summary.json"

    def receipt(self, shard: str) -> Path:
        return self.folder / f"{shard}.done"

    def receipts(self) -> list[Path]:
        return sorted(self.folder.glob("*.done"))

    def write_receipt(self, shard: str, **facts: float) -> None:
        _write_json(self.receipt(shard), facts)

    @staticmethod
    def read_receipt(path: Path) -> dict[str, float]:
        return dict(json.loads(path.read_bytes()))

    def progress(self, job: str) -> Path:
        return self.folder / f"{job}.left"

    def note_seconds_left(self, job: str, seconds: float) -> None:
        _write_json(self.progress(job), seconds)

    def seconds_left(self, job: str) -> float | None:
        """The estimate of a job's remaining work, once it has finished a batch."""
        try:
            return float(self.progress(job).read_bytes())
        except (OSError, ValueError):
            return None

    def needs(self, job: str) -> Needs:
        return Needs(*self.read("needs")[job])

    def freeze(self, grids: Grids, store: Store) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / "study.json").exists():
            grids.tasks.freeze(self.folder)
            grids.tasks.recordings.freeze(self.folder)
            frozen = {
                "study": grids.study.model_dump(mode="json", exclude_unset=True),
                "study_folder": str(grids.folder),
                "mask_readings": grids.mask_readings,
                "store": str(store.path),
            }
            self.write("study", frozen)

    def study(self) -> Study:
        return Study.model_validate(self.read("study")["study"])

    def thaw(self) -> tuple[Grids, Store]:
        tasks = FrozenTaskCache(self.folder)
        tasks.recordings = FrozenRecordings(self.folder)
        frozen, grids = self.read("study"), Grids(self.study(), tasks)
        grids.folder, grids.mask_readings = Path(frozen["study_folder"]), frozen["mask_readings"]
        return grids, Store(Path(frozen["store"]))

    def write(self, name: str, content: Any) -> None:
        _write_json(self.folder / f"{name}.json", content)

    def read(self, name: str) -> Any:
        return json.loads((self.folder / f"{name}.json").read_bytes())

    def add_shard(self, name: str, batches: list[Batch]) -> None:
        self.write(f"{name}.shard", sorted(p for batch in batches for p in batch.positions()))

    def shard(self, name: str) -> list[int]:
        """The positions of its trials among the study's."""
        return list(self.read(f"{name}.shard"))

    def add_leg(self, name: str, search: str, rounds: range) -> None:
        self.write(f"{name}.shard", [search, rounds.start, rounds.stop])

    def leg(self, name: str) -> tuple[str, int, int]:
        """Its search, its first round, and the one after its last."""
        search, first, stop = self.read(f"{name}.shard")
        return search, first, stop

    def receipts_before(self, leg: str) -> list[Path]:
        """That of its search's previous leg, if any. A leg's name ends in its place among them."""
        stem, _, place = leg.rpartition("-")
        return [self.receipt(f"{stem}-{int(place) - 1}")] if int(place) else []

    def is_withdrawn(self, shard: str) -> bool:
        return not (self.folder / f"{shard}.shard.json").exists()

    def withdraw_shards(self) -> None:
        """Make this study's jobs stop, wherever they run, including those of a killed call."""
        for shard in self.outputs.plans.glob("*/*.shard.json"):
            shard.unlink(missing_ok=True)
