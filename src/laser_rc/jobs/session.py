"""What the workflow's main process works out before Snakemake builds its graph of jobs."""

import gc
import os
import signal
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path

from laser_rc.jobs.locks import clear_dead_locks
from laser_rc.jobs.plan import PLAN_VARIABLE, SCHEDULER_VARIABLE, STUDY_VARIABLE, Needs, Plan
from laser_rc.machine import collect_garbage_seldom
from laser_rc.pipeline.survey import Survey
from laser_rc.report.outputs import (
    FIGURE_FORMATS,
    MAP_FORMATS,
    Outputs,
    find_store,
    require_writable,
)
from laser_rc.study.keys import digest
from laser_rc.study.project import Project
from laser_rc.study.work import collect_demands, every_place, pack_batches
from laser_rc.validation import InputError, located, unknown

OPTIONS = ("results", "store", "scheduler")
_MAX_JOBS = 10_000


def _options(config_args: Sequence[str]) -> dict[str, str]:
    """From the arguments as typed, because Snakemake turns `results=007` into 7."""
    options = dict(argument.partition("=")[::2] for argument in config_args)
    for key, value in options.items():
        if key not in OPTIONS:
            raise InputError(
                f"--config: {unknown('key', key, OPTIONS)}. Other settings go in the study"
            )
        if not value:
            raise InputError(f"--config: {key} is empty; give it a value or leave it out")
    return options


def _package_source() -> bytes:
    files = sorted(Path(__file__).parents[1].rglob("*"))
    return b"".join(path.read_bytes() for path in files if path.suffix in (".py", ".html"))


class Session:
    """Checks everything and plans the work that is left. Only `start` writes results."""

    def __init__(self, study_files: Sequence[str | Path], config_args: Sequence[str]) -> None:
        if len(study_files) > 1:
            raise InputError("--configfile: give one study; studies are not merged")
        options = _options(config_args)
        given = study_files[0] if study_files else os.environ.pop(STUDY_VARIABLE, "paper")
        self._project = Project.read(given)
        self.study = self._project.study
        self.outputs = Outputs.of(options.get("results"), self.study.name)
        self._store = find_store(options.get("results"), options.get("store"))
        self._check_folders(Path(given))
        with located(str(given)):
            self._survey = Survey(self._project, self._store)
        self._check_size()

        name = digest(
            f"{self._project.identity()} {self._store.path}".encode() + _package_source(), 8
        )
        self.plan = Plan(self.outputs.plans / name)
        # New names every time, so that no old receipt can vouch for work that is missing now.
        token = uuid.uuid4().hex[:8]
        self._shards = {f"{token}-{i}": batches for i, batches in enumerate(self._survey.shards())}
        cores = self.study.shard_cores
        self._needs = {name: Needs.of(batches, cores) for name, batches in self._shards.items()}
        self._needs |= {f"confirm-{sweep}": self._to_confirm(sweep) for sweep in self.confirmed}

        os.environ[PLAN_VARIABLE] = str(self.plan.folder)
        os.environ[SCHEDULER_VARIABLE] = options.get("scheduler", "")
        gc.freeze()  # or exiting would walk a large plan several more times
        self._alive = clear_dead_locks(self.outputs.folder)

    @classmethod
    def or_exit(cls, study_files: Sequence[str | Path], config_args: Sequence[str]) -> "Session":
        collect_garbage_seldom()
        try:
            return cls(study_files, config_args)
        except (InputError, OSError) as error:
            print(f"laser-rc: {error}", file=sys.stderr, flush=True)
            os._exit(2)  # Snakemake would answer any exception, even SystemExit, with a traceback

    def _check_folders(self, study_file: Path) -> None:
        require_writable("results", self.outputs.folder)
        self._store.check_format()
        if study_file.resolve() == self.outputs.study.resolve():
            raise InputError(f"{study_file} would be overwritten by its own results; run a copy")

    def _check_size(self) -> None:
        summary = self._survey.summary()
        if summary["jobs"]:
            require_writable("store", self._store.path)
        if summary["bytes"] > (free := self._store.free_bytes()):
            raise InputError(
                f"the study needs about {summary['bytes'] / 1e9:.3g} GB in {self._store.path}, but "
                f"{free / 1e9:.3g} GB is free; move the store, or set `keep_responses: false`"
            )
        if summary["jobs"] > _MAX_JOBS:
            raise InputError(
                f"{summary['jobs']:,} jobs is past the limit of {_MAX_JOBS:,}; raise shard_minutes"
            )

    def _to_confirm(self, sweep: str) -> Needs:
        """The best cell is not known yet, so this asks for what the dearest corner would need."""
        grid, needs = self._project.grids[sweep], []
        for corner in 0, grid.size - 1:
            grids = self._project.confirmation(sweep, grid.place(corner)).grids
            demands = collect_demands(grids, every_place(grids)).values()
            for demand in demands:
                demand.unscored = demand.unsimulated = 1
            needs.append(Needs.of(pack_batches(demands), self.study.shard_cores))
        return max(needs, key=lambda need: need.seconds)

    def start(self) -> None:
        """Freeze the plan. Called once Snakemake holds its lock, and never in a dry run."""
        for damage in self._survey.damage:
            self._store.discard_damaged(damage)
        self.plan.withdraw_shards()
        self.plan.freeze(self._project, self._store)
        all_seconds = sum(batch.seconds for batch in self._survey.batches)
        for name, batches in self._shards.items():
            self.plan.add_shard(name, batches, all_seconds)
        self.plan.write("needs", self._needs)
        signal.signal(signal.SIGINT, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        # Snakemake waits for local jobs, which a signal to it alone does not reach.
        self.plan.withdraw_shards()
        raise KeyboardInterrupt

    def needs(self, job: str) -> Needs:
        return self._needs.get(job, Needs(0.0, 1, 0.0))

    @property
    def receipts(self) -> list[Path]:
        """Earlier ones stay listed, or Snakemake would see a changed input and start again."""
        return self.plan.receipts() + [self.plan.receipt(name) for name in self._shards]

    @property
    def confirmed(self) -> list[str]:
        return [name for name, sweep in self.study.sweeps.items() if sweep.confirm]

    @property
    def maps(self) -> list[Path]:
        return [self.outputs.map(sweep, end) for sweep in self.study.sweeps for end in MAP_FORMATS]

    @property
    def figures(self) -> list[Path]:
        names = [*self.study.figures, *self.study.sweeps]
        return [self.outputs.figure(name, end) for name in names for end in FIGURE_FORMATS]

    @property
    def conclusions(self) -> list[Path]:
        """The claims and confirmations, if the study has any."""
        confirmed = [self.outputs.confirmed(s, end) for s in self.confirmed for end in MAP_FORMATS]
        return confirmed + [self.outputs.claims] * bool(self.study.claims)
