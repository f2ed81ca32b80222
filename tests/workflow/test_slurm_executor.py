"""Our watch on the queue, against scripted answers. tests/slurm has the real thing."""

import asyncio
import math
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import snakemake_executor_plugin_slurm as plugin

from laser_rc.jobs import slurm, slurm_executor
from laser_rc.jobs.slurm import Queued, Size

FULL = "sbatch: error: QOSMaxSubmitJobPerUserLimit\nJob violates accounting/QOS policy"


class Cluster:
    """An executor whose `sbatch`, `squeue` and `scancel` are this object's attributes."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.queue, self.active, self.refusal = folder, {}, [], ""
        self.sent = 0
        self.scancel, self.failed = Mock(), Mock()
        monkeypatch.setattr(plugin.Executor, "__init__", lambda *_: None)
        monkeypatch.setattr(plugin.Executor, "run_job", self._sbatch)
        monkeypatch.setattr(plugin.Executor, "report_job_error", self.failed)
        monkeypatch.setattr(slurm_executor.WatchfulExecutor, "_fit", lambda *_: None)
        monkeypatch.setattr(slurm_executor.shutil, "which", lambda command: command)
        monkeypatch.setattr(slurm, "queue", self._squeue)
        monkeypatch.setattr(slurm, "cancel", self.scancel)
        self.executor = slurm_executor.WatchfulExecutor(None, None)
        self.workflow = self.executor.workflow = Mock()
        self.executor.logger, self.executor.run_uuid = Mock(), "run"
        self.workflow.execution_settings.latency_wait = 0
        self.finished = self.workflow.scheduler.finish_callback
        self.stopped = self.workflow.scheduler.executor_error_callback

    def _sbatch(self, job):
        if self.refusal:
            message = f"failed. The error message was '{self.refusal}'.\n    sbatch call:\n"
            self.executor.report_job_error(plugin.SubmittedJobInfo(job), msg=message)
            return
        self.sent += 1
        log = {"slurm_logfile": self.folder / "log"}
        self.active.append(plugin.SubmittedJobInfo(job, str(self.sent), log))
        self.queue[str(self.sent)] = Queued("RUNNING", "None")

    def _squeue(self, _):
        if self.queue is None:
            raise slurm.NoAnswer("Unable to contact slurm controller")
        return dict(self.queue)

    def submit(self):
        output = [self.folder / "receipt"]
        self.executor.run_job(Mock(resources={}, output=output, attempt=1, restart_times=0))

    def poll(self, times=1):
        async def once():
            polled, self.active = self.active, []
            still_active = [info async for info in self.executor.check_active_jobs(polled)]
            self.active += still_active

        for _ in range(times):
            asyncio.run(once())


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    cluster = Cluster(tmp_path, monkeypatch)
    cluster.submit()
    return cluster


def test_machine_without_slurm__is_refused_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(plugin.WorkflowError, match="no sbatch here"):
        slurm_executor.WatchfulExecutor(None, None)


def test_forgotten_job__has_finished_if_its_output_shows_in_time(cluster):
    cluster.workflow.execution_settings.latency_wait = math.inf
    cluster.queue.clear()
    cluster.poll()
    assert cluster.active
    (cluster.folder / "receipt").touch()
    cluster.poll()
    assert cluster.finished.called
    assert not cluster.active


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("", "job 1 left the queue unfinished"),
        ("noise\nlaser-rc: No space left on device\nnoise", ": No space left on device"),
        ("slurmstepd: error: Detected 1 oom-kill event(s)", "lack of memory"),
        ("*** JOB 1 CANCELLED AT 12:00 DUE TO TIME LIMIT ***", "ran out of time"),
    ],
)
def test_forgotten_job__without_output_fails_with_its_cause(cluster, log, words):
    (cluster.folder / "log").write_text(log)
    cluster.queue.clear()
    cluster.poll()
    assert words in cluster.failed.call_args.args[1]
    assert not cluster.active


@pytest.mark.parametrize("queue", [{"1": Queued("PREEMPTED", "None")}, {}])
def test_preempted_job__goes_in_again(cluster, queue):
    (cluster.folder / "log").write_text("*** JOB 1 CANCELLED AT 12:00 DUE TO PREEMPTION ***")
    cluster.queue = dict(queue)
    cluster.poll()
    assert [info.external_jobid for info in cluster.active] == ["2"]
    assert not cluster.failed.called


def test_pending_job__is_explained_once_and_stops_the_run_if_hopeless(cluster, capsys):
    cluster.queue["1"] = Queued("PENDING", "Priority")
    cluster.poll(3)
    assert capsys.readouterr().err == "Jobs are waiting in SLURM's queue (Priority).\n"
    assert not cluster.stopped.called
    cluster.queue["1"] = Queued("PENDING", "PartitionTimeLimit")
    cluster.poll()
    assert "can never start (PartitionTimeLimit)" in str(cluster.stopped.call_args.args[0])
    assert cluster.scancel.called


def test_submit_limit__is_waited_out(cluster):
    cluster.refusal = FULL
    cluster.submit()
    cluster.submit()
    cluster.poll(10)
    cluster.refusal = ""
    cluster.poll()
    assert cluster.sent == 3
    assert not cluster.failed.called
    assert not cluster.stopped.called


def test_submit_limit__with_an_empty_queue_stops_the_run(cluster):
    cluster.queue["1"], cluster.refusal = Queued("COMPLETED", "None"), FULL
    cluster.submit()
    cluster.poll(3)
    assert "QOSMaxSubmitJobPerUserLimit" in str(cluster.stopped.call_args.args[0])


def test_silent_controller__loses_no_job_and_in_the_end_stops_the_run(cluster, monkeypatch, capsys):
    cluster.queue = None
    cluster.poll()
    assert "Unable to contact" in capsys.readouterr().err
    assert cluster.active
    assert not cluster.stopped.called
    monkeypatch.setattr(slurm_executor, "_MOST_SECONDS_UNANSWERED", -1)
    cluster.poll()
    assert cluster.stopped.called


@pytest.mark.parametrize(
    ("partition", "expected"),
    [
        ("", Size(8000, 30, 16)),
        ("long", Size(9000, 1565, 4)),
        ("short,open", Size(9000, 9999, 32)),
        ("unknown", Size(9000, 9999, 32)),
    ],
)
def test_size__is_cut_to_a_node_that_exists(monkeypatch, partition, expected):
    nodes = (
        "short*|8000|30:00|16|UNLIMITED\n"
        "long|4000|1-02:05:00|64|UNLIMITED\n"
        "long|64000|1-02:05:00|8|4\n"
        "open|64000|infinite|64|UNLIMITED\n"
    )
    answer = SimpleNamespace(returncode=0, stdout=nodes)
    monkeypatch.setattr(slurm.subprocess, "run", lambda *_, **__: answer)
    assert Size(9000, 9999, 32).within(slurm.offers(partition, [])) == expected
