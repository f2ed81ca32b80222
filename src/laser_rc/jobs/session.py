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

from laser_rc.digest import digest
from laser_rc.jobs.plan import (
    CONFIRMATION,
    LEG,
    PLAN_VARIABLE,
    SCHEDULER_VARIABLE,
    STUDY_VARIABLE,
    Needs,
    Plan,
)
from laser_rc.jobs.progress import showing_progress
from laser_rc.machine import collect_garbage_seldom, usable_cores
from laser_rc.report.lock import locked
from laser_rc.report.outputs import Outputs, find_store
from laser_rc.report.ownership import take_ownership
from laser_rc.report.preflight import check_outputs, check_room
from laser_rc.report.progress import say
from laser_rc.report.summary import score_lines
from laser_rc.runs.batches import pack_batches
from laser_rc.runs.evaluate import threads_that_fit
from laser_rc.runs.work import collect_demands
from laser_rc.study.grids import Grids
from laser_rc.study.outlook import Outlook
from laser_rc.validation import InputError, unknown
from laser_rc.version import source_digest

OPTIONS = ("results", "store", "scheduler")
_MAX_JOBS = 10_000
_MOST_THREADS = 4
_NO_NEEDS = Needs(0.0, 1, 0.0)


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
        self._grids = grids = Grids.read(given)
        self.study = grids.study
        self.outputs = Outputs.of(options.get("results"), self.study.name)
        check_outputs(self.outputs, grids.file)
        self._work = work = grids.work(find_store(options.get("results"), options.get("store")))
        self._outlook = outlook = Outlook(grids, work)
        check_room(work, outlook)
        self._is_on_dask = "scheduler" in options
        self._processes, self._threads_each = self._share_machine()
        shards = grids.shards(work, fewest=self._processes)
        if (jobs := outlook.count_jobs()) > _MAX_JOBS:
            raise InputError(
                f"{jobs:,} jobs is past the limit of {_MAX_JOBS:,}; raise shard_minutes"
            )

        identity = f"{grids.identity()} {grids.file} {work.store.path} {source_digest()}"
        self.plan = Plan(self.outputs.plans / digest(identity, 8))
        # New names every time, so that no old receipt can vouch for work that is missing now.
        token = uuid.uuid4().hex[:8]
        self._shards = {f"{token}-{i}": batches for i, batches in enumerate(shards)}
        cores = self.study.shard_cores
        self._needs = {name: Needs.of(batches, cores) for name, batches in self._shards.items()}
        self._legs: dict[str, tuple[str, range]] = {}
        self._plan_legs(token)
        if self.confirms:
            self._needs[CONFIRMATION] = self._to_confirm()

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

    def _share_machine(self) -> tuple[int, int]:
        """Processes, and the threads of each. More threads than a few would queue for the GIL."""
        cores = min(usable_cores(), self._workflow.resource_settings.cores or 1)
        if self._is_on_dask or not self._workflow.local_exec or cores <= _MOST_THREADS:
            return 1, usable_cores()
        cores = threads_that_fit(self._work, cores)
        processes = math.ceil(cores / _MOST_THREADS)
        return processes, cores // processes

    def _plan_legs(self, token: str) -> None:
        outlook = self._outlook
        legs = {search: outlook.legs(search) for search in outlook.histories}
        has_lost_runs = outlook.afterwards and outlook.afterwards.batches
        if has_lost_runs and not any(legs.values()) and self.plan.receipt(CONFIRMATION).exists():
            legs[next(iter(legs))] = [range(0)]  # its new receipt has the winners run again
        for number, (search, history) in enumerate(outlook.histories.items()):
            for place, rounds in enumerate(legs[search]):
                name = f"{LEG}{token}-{number}-{place}"
                self._legs[name] = search, rounds
                each = Needs.of(history.batches, self.study.shard_cores)
                self._needs[name] = each._replace(
                    seconds=history.round_seconds * max(1, len(rounds))
                )

    def cores_of(self, job: str) -> int:
        """What a job can fill of this machine. The rest goes to other jobs."""
        if job in self._shards:
            return self._threads_each
        return self._leg_cores(job) if job.startswith(LEG) else usable_cores()

    def _leg_cores(self, leg: str) -> int:
        if leg not in self._legs:
            return 1
        return len(self._outlook.histories[self._legs[leg][0]].batches)

    def _to_confirm(self) -> Needs:
        """The best cells are not known yet, so this asks for what the dearer corner would need."""
        grids, needs = self._grids, []
        of_winners = self._outlook.afterwards.batches if self._outlook.afterwards else []
        for corner in 0, -1:
            cells = {name: corner % sweep.grid.size for name, sweep in grids.sweeps.items()}
            demands = collect_demands(enumerate(grids.confirmations(cells).trials))
            batches = pack_batches(demands.values()) + of_winners
            needs.append(Needs.of(batches, self.study.shard_cores) if batches else _NO_NEEDS)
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
            if self._workflow.local_exec and not self._is_on_dask:
                threads_that_fit(self._work, 1)
            held.enter_context(locked(self.outputs))
            take_ownership(self.outputs, self._grids.file)
            self._freeze()
            self._held.enter_context(held.pop_all())
        signal.signal(signal.SIGINT, self._interrupt)
        say(self._describe_work())
        if shards := {name: self._needs[name].seconds for name in self._working_jobs}:
            interval = 0.25 if self._workflow.local_exec else 2.0
            self._held.enter_context(showing_progress(self.study.name, self.plan, shards, interval))

    def _freeze(self) -> None:
        for damage in self._work.damage:
            self._work.store.discard_damaged(damage)
        self.plan.withdraw_shards()
        self.plan.freeze(self._grids, self._work.store)
        for name, batches in self._shards.items():
            self.plan.add_shard(name, batches)
        for name, (search, rounds) in self._legs.items():
            self.plan.add_leg(name, search, rounds)
        self.plan.write("needs", self._needs)

    @property
    def _working_jobs(self) -> list[str]:
        afterwards = self._outlook.afterwards
        return [
            *self._shards,
            *self._legs,
            *[CONFIRMATION] * bool(afterwards and afterwards.batches),
        ]

    def _describe_work(self) -> str:
        counts, count = self._outlook.summary(), len(self._working_jobs)
        stored = f"{self.study.name}: {counts['done']:,} of {counts['total']:,} runs are stored"
        if not count:
            return f"{stored}; bringing the maps, figures and report up to date."
        jobs = f"{count:,} job{'s' * (count > 1)}"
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
            print(*score_lines(*self.plan.read("summary")), sep="\n", flush=True)
            if self.outputs.report.exists():
                print(f"The report is {self.outputs.report}", flush=True)

    def _interrupt(self, *_: object) -> None:
        self.was_interrupted = True
        # Snakemake waits for local jobs, which a signal to it alone does not reach.
        self.plan.withdraw_shards()
        raise KeyboardInterrupt

    def needs(self, job: str) -> Needs:
        return self._needs.get(job, _NO_NEEDS)

    @property
    def receipts(self) -> list[Path]:
        """Earlier ones stay listed, or Snakemake would see a changed input and start again."""
        earlier = [path for path in self.plan.receipts() if path.stem != CONFIRMATION]
        return earlier + [self.plan.receipt(name) for name in (*self._shards, *self._legs)]

    @property
    def confirms(self) -> bool:
        return bool(self.study.searches) or any(
            sweep.confirm for sweep in self.study.sweeps.values()
        )

    @property
    def files(self) -> list[Path]:
        """Those of the results folder, but for the page."""
        return [*sorted(self.outputs.files_of(self.study)), self.outputs.study]
