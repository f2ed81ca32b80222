"""Snakemake's SLURM executor, with our own watch on the queue.

The plugin builds and sends each `sbatch`. Left to itself, it waits for ever on a job that is
preempted, forgotten, hidden or too large, and spends a retry on each refusal of a full queue.
"""

import re
import shlex
import shutil
import threading
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import snakemake_executor_plugin_slurm as plugin
from snakemake_interface_common.exceptions import WorkflowError
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from laser_rc.jobs import slurm
from laser_rc.jobs.failures import cause_in
from laser_rc.jobs.plan import Plan
from laser_rc.report.progress import say

_MOST_REFUSALS = 3
_MOST_SECONDS_UNANSWERED = 1800
_ADVICE = "check the account and partition, or lower shard_minutes or shard_cores"


def replace_slurm_executor() -> None:
    """Make `executor: slurm` mean ours, in any profile."""
    ExecutorPluginRegistry().get_plugin("slurm").executor = WatchfulExecutor


def _clusters(job: Any) -> list[str]:
    names = (job.resources.get(key) for key in ("cluster", "clusters", "slurm_cluster"))
    return [str(name) for name in names if name][:1]


def _seconds_left(job: Any) -> float | None:
    return Plan.of_this_job().seconds_left(job.params.name)


class WatchfulExecutor(plugin.Executor):
    def __init__(self, workflow: Any, logger: Any) -> None:
        for command in "sbatch", "squeue":
            if not shutil.which(command):
                raise WorkflowError(f"there is no {command} here; use a cluster's login node")
        self._unsent: deque[Any] = deque()
        self._sending = threading.RLock()
        self._refusal, self._refusals = "", 0
        self._is_stopped = False
        self._clusters: set[str] = set()
        self._offers: dict[tuple[str, ...], list[slurm.Size]] = {}
        self._cut_short: dict[Any, float | None] = {}
        """The work that was left when a job was sent with less time than it asked for."""
        self._silent_since: float | None = None
        self._said: set[str] = set()
        super().__init__(workflow, logger)  # last, because it starts the thread that polls

    def run_job(self, job: Any) -> None:
        with self._sending:
            self._clusters.update(_clusters(job))
            self._unsent.append(job)
            if not self._refusal:
                self._send()

    def _send(self) -> None:
        """Submit jobs until SLURM refuses one. That one is tried again after the next poll."""
        self._refusal = ""
        while self._unsent and not self._is_stopped:
            self._fit(self._unsent[0])
            super().run_job(self._unsent[0])
            if self._refusal:
                return
            self._unsent.popleft()
            self._refusals = 0

    def report_job_error(self, job_info: Any, msg: str = "", **details: Any) -> None:
        if job_info.external_jobid is None and self._unsent and job_info.job is self._unsent[0]:
            self.logger.info(msg)
            complaint = re.search(r"message was '(.*)'\.\n\s+sbatch call", msg, re.S)
            self._refusal = " ".join((complaint[1] if complaint else msg).split()) or "no reason"
        else:
            super().report_job_error(job_info, msg, **details)

    def _fit(self, job: Any) -> None:
        """Ask for no more than the partition has. A job adapts to what it is given."""
        resources = job.resources
        # If anything is amiss here, `sbatch` will say what.
        with suppress(slurm.NoAnswer, WorkflowError, OSError):
            partition = "".join(shlex.split(self.get_partition_arg(job))[1:])
            if (key := (partition, *_clusters(job))) not in self._offers:
                self._offers[key] = slurm.offers(partition, _clusters(job))
            cores = resources.get("cpus_per_task") or job.threads
            wanted = slurm.Size(resources.mem_mb, resources.runtime, cores)
            given = wanted.within(self._offers[key])
            if given.minutes < wanted.minutes or job in self._cut_short:
                self._cut_short[job] = _seconds_left(job)
            if given != wanted:
                resources.mem_mb, resources.runtime, resources.cpus_per_task = given
                self._say(f"Jobs are cut to fit the partition, to {given}.", topic="cut")

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        queue = self._poll() if active_jobs or self._unsent else None
        for info in active_jobs:
            if queue is None or self._is_stopped or self._is_active(info, queue):
                yield info
        if queue is not None:
            self._send_again(queue)

    def _poll(self) -> dict[str, slurm.Queued] | None:
        try:
            queue = slurm.queue(sorted(self._clusters))
        except slurm.NoAnswer as error:
            self._say(f"SLURM does not answer ({error}); still trying.", topic="no answer")
            self._silent_since = self._silent_since or time.monotonic()
            if time.monotonic() - self._silent_since > _MOST_SECONDS_UNANSWERED:
                self._stop(f"SLURM has stopped answering ({error}); run the same command later")
            return None
        self._silent_since = None
        return queue

    def _send_again(self, queue: dict[str, slurm.Queued]) -> None:
        with self._sending:
            self._send()
            if not self._refusal:
                return
            is_busy = any(job.state not in slurm.ENDINGS for job in queue.values())
            if is_busy and slurm.is_submit_limit(self._refusal):
                self._say("SLURM's submit limit is reached; more jobs go in as others end.")
                return
            self._refusals += 1
            if self._refusals == _MOST_REFUSALS:
                self._stop(f"SLURM refuses the jobs ({self._refusal}); {_ADVICE}")

    def _is_active(self, info: Any, queue: dict[str, slurm.Queued]) -> bool:
        number = info.external_jobid
        state, reason = queue.get(number) or (self._state_of_forgotten(info), "")
        if state in slurm.ENDINGS:
            self._settle(info, state)
            return False
        if state == "PENDING" and slurm.is_hopeless(reason):
            self._stop(f"SLURM job {number} can never start ({reason}); {_ADVICE}")
        elif state == "PENDING" and reason != "None":
            self._say(f"Jobs are waiting in SLURM's queue ({reason}).")
        elif state in ("SUSPENDED", "STOPPED", "REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT"):
            self._say(f"SLURM job {number} is on hold ({state}).", topic=state)
        return True

    def _state_of_forgotten(self, info: Any) -> str:
        if all(Path(output).exists() for output in info.job.output):
            return "COMPLETED"
        state = slurm.ending_in(self._log(info))
        # A shared file system may show the outputs late.
        missed_at = info.aux.setdefault("missed_at", time.monotonic())
        is_early = time.monotonic() - missed_at < self.workflow.execution_settings.latency_wait
        return "COMPLETING" if state == "GONE" and is_early else state

    def _settle(self, info: Any, state: str) -> None:
        job, log = info.job, info.aux["slurm_logfile"]
        if state == "COMPLETED":
            self.report_job_success(info)
            if not self.workflow.executor_settings.keep_successful_logs:
                with suppress(OSError):
                    log.unlink()
            return
        message = f"SLURM job {info.external_jobid} {slurm.ENDINGS[state]}"
        has_advanced = job in self._cut_short and _seconds_left(job) != self._cut_short[job]
        if state == "PREEMPTED" or (state == "TIMEOUT" and has_advanced):
            # The job is not at fault, so this spends no retry.
            self._say(f"{message}; such jobs go in again for their missing runs.", topic=state)
            self.run_job(job)
            return
        if state in ("FAILED", "GONE") and (cause := cause_in(self._log(info))):
            message += f": {cause}"
        if job.attempt <= job.restart_times:
            self._say(f"{message}; trying again.", topic=state)
        self.report_job_error(info, f"{message}.\n", aux_logs=[str(log)])

    @staticmethod
    def _log(info: Any) -> str:
        with suppress(OSError):
            return info.aux["slurm_logfile"].read_text(errors="replace")
        return ""

    def _say(self, message: str, topic: str = "") -> None:
        """Once for each topic, since a study may have thousands of jobs."""
        if (topic or message) not in self._said:
            self._said.add(topic or message)
            say(message)

    def _stop(self, cause: str) -> None:
        self.cancel_jobs([])
        self.workflow.scheduler.executor_error_callback(WorkflowError(cause))

    def cancel_jobs(self, active_jobs: list[Any]) -> None:
        """By name, because the list leaves out the jobs that are being polled or sent."""
        with self._sending:
            self._is_stopped = True
        try:
            slurm.cancel(self.run_uuid, sorted(self._clusters))
        except slurm.NoAnswer as error:
            self._say(f"The jobs could not be cancelled ({error}).")
