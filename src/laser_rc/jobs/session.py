"""What the workflow's main process works out before Snakemake builds its graph of jobs."""

import atexit
import gc
import math
import os
import signal
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from laser_rc.jobs.plan import PLAN_VARIABLE, SCHEDULER_VARIABLE, STUDY_VARIABLE, Needs, Plan
from laser_rc.jobs.progress import showing_progress
from laser_rc.machine import collect_garbage_seldom
from laser_rc.pipeline.survey import Survey
from laser_rc.report.lock import locked
from laser_rc.report.outputs import (
    FIGURE_FORMATS,
    MAP_FORMATS,
    Outputs,
    find_store,
    require_writable,
)
from laser_rc.report.ownership import check_owner, take_ownership
from laser_rc.report.progress import say
from laser_rc.report.summary import score_lines
from laser_rc.study.keys import digest
from laser_rc.study.loading import find_study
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


def _duration(hours: float) -> str:
    if hours >= 1.5:
        return f"{hours:,.1f} h"
    seconds = math.ceil(hours * 3600)
    return f"{seconds} s" if seconds < 100 else f"{seconds / 60:.0f} min"


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"laser-rc: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would answer any exception, even SystemExit, with a traceback


class Session:
    """Checks everything and plans the work that is left. Only `start` writes results."""

    current: ClassVar["Session | None"] = None
    """The one that the Snakefile made, for the command that called Snakemake."""

    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        study_files = workflow.config_settings.configfiles
        if len(study_files) > 1:
            raise InputError("--configfile: give one study; studies are not merged")
        options = _options(workflow.config_settings.config_args)
        given = study_files[0] if study_files else os.environ.pop(STUDY_VARIABLE, "paper")
        self._project = Project.read(given)
        self.study = self._project.study
        self.outputs = Outputs.of(options.get("results"), self.study.name)
        self._store = find_store(options.get("results"), options.get("store"))
        self._file = find_study(given).absolute()
        self._check_folders()
        with located(str(given)):
            self._survey = Survey(self._project, self._store)
        self._counts = self._survey.summary()
        self._check_size()

        identity = f"{self._project.identity()} {self._file.name} {self._store.path}"
        name = digest(identity.encode() + _package_source(), 8)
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
        self._held = ExitStack()
        self._has_started = self._has_finished = False
        self.was_interrupted = False
        self.logs: list[str] = []

    @classmethod
    def or_exit(cls, workflow: Any) -> "Session":
        collect_garbage_seldom()
        with _exiting_on_error():
            cls.current = cls(workflow)
        return cls.current

    def _check_folders(self) -> None:
        require_writable("results", self.outputs.folder)
        self._store.check_format()
        if self._file.resolve() == self.outputs.study.resolve():
            raise InputError(f"{self._file} would be overwritten by its own results; run a copy")
        check_owner(self.outputs, self._file)

    def _check_size(self) -> None:
        summary = self._counts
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

    @property
    def is_executing(self) -> bool:
        """False if Snakemake was asked for something else, such as a dry run or its report."""
        return self._workflow.executor_plugin is not None and not self._workflow.dryrun

    def start(self, logs: list[str]) -> None:
        """Take the folder and freeze the plan. Never called in a dry run, or with nothing to do."""
        self._has_started, self.logs = True, logs
        atexit.register(self._held.close)
        with _exiting_on_error(), ExitStack() as held:
            held.enter_context(locked(self.outputs))
            take_ownership(self.outputs, self._file)
            self._freeze()
            self._held.enter_context(held.pop_all())
        signal.signal(signal.SIGINT, self._interrupt)
        say(self._describe_work())
        if shards := {name: self._needs[name].seconds for name in self._shards}:
            interval = 0.25 if self._workflow.local_exec else 2.0
            self._held.enter_context(showing_progress(self.study.name, self.plan, shards, interval))

    def _freeze(self) -> None:
        for damage in self._survey.damage:
            self._store.discard_damaged(damage)
        self.plan.withdraw_shards()
        self.plan.freeze(self._project, self._store)
        for name, batches in self._shards.items():
            self.plan.add_shard(name, batches)
        self.plan.write("needs", self._needs)

    def _describe_work(self) -> str:
        counts = self._counts
        stored = f"{self.study.name}: {counts['done']:,} of {counts['total']:,} runs are stored"
        if not self._shards:
            return f"{stored}; bringing the maps, figures and report up to date."
        jobs = f"{counts['jobs']:,} job{'s' * (counts['jobs'] > 1)}"
        return (
            f"{stored}; {counts['total'] - counts['done']:,} to simulate and "
            f"{counts['unscored']:,} to score, in {jobs} "
            f"(about {_duration(counts['core_hours'])} of one core)."
        )

    def finish(self, succeeded: bool) -> None:
        """Let go of the folder, and show the scores. Only the first call does anything."""
        if self._has_finished:
            return
        self._has_finished = True
        self._held.close()
        # Snakemake may have been asked for only some of the files.
        if succeeded and self.plan.summary.exists():
            if not self._has_started:
                say(f"{self.study.name}: everything is up to date.")
            print(*score_lines(self.plan.read("summary")), sep="\n", flush=True)
            if self.outputs.report.exists():
                print(f"The report is {self.outputs.report}", flush=True)

    def _interrupt(self, *_: object) -> None:
        self.was_interrupted = True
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
