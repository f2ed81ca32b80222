"""The workflow on a real SLURM. `make test-slurm` starts the cluster."""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

import laser_rc
from laser_rc.report.map_files import read_map
from laser_rc.store.folder import Store
from tests.equations.test_own_models import own_study
from tests.lab import ROOT, long_study, small_study, wait_until
from tests.recorded import bench
from tests.search.studies import assert_same_path, run, search_study, trials
from tests.tasks.test_own import MINE

pytestmark = pytest.mark.system

RUNS = 16 * 32
PROFILE = ("--profile", ROOT / "workflow/profiles/slurm")
IMPATIENT = ("--seconds-between-status-checks", 1)
DO_NOTHING = ("--output=/dev/null", "--wrap=true")
needs_accounting = pytest.mark.skipif(os.environ.get("ACCOUNTING") == "no", reason="it is off")


def slurm(*command):
    return subprocess.check_output(command, text=True).strip()


@pytest.fixture
def jobs():
    """The test's jobs so far, each as a dict, oldest first."""

    def listed():
        lines = slurm("scontrol", "--all", "--oneliner", "show", "jobs").splitlines()
        found = [dict(pair.split("=", 1) for pair in line.split() if "=" in pair) for line in lines]
        return sorted(filter(None, found), key=lambda job: int(job["JobId"]))

    earlier = len(listed())
    yield lambda: listed()[earlier:]
    slurm("scancel", "--user", str(os.getuid()))


def test_study__spreads_over_a_hidden_partition_and_gives_the_local_map(lab, jobs):
    study = long_study(shard_minutes=0.008, shard_cores=2)
    study["sweeps"]["a map"] = study["sweeps"]["map"] | {"axes": {"nodes": [4, 5]}, "confirm": 2}
    lab.write(study, "my study")
    planned = len(lab.shards("my study"))
    site = ("--default-resources", "slurm_partition=hidden")
    process = lab.start_snakemake(*PROFILE, *IMPATIENT, *site, study="my study.yaml", cores=None)
    wait_until(jobs)
    lab.write("broken: [", "my study")
    lab.finish(process)

    assert planned > 1
    assert [job["JobState"] for job in jobs()] == ["COMPLETED"] * (planned + 1)
    assert {job["NodeList"] for job in jobs()} == {"n1", "n2"}
    assert {(job["Partition"], job["NumCPUs"]) for job in jobs()[:planned]} == {("hidden", "2")}
    lab.assert_nothing_was_repeated(RUNS + 2)
    lab.assert_map_is_right(study, "my study")
    assert (lab.results / "my study/confirmed/a map.nc").exists()


def start(lab, study, *arguments):
    lab.write(study)
    return lab.start("laser_rc", "run", "study.yaml", "--slurm", "--", *IMPATIENT, *arguments)


def start_one_job(lab, *arguments):
    process = start(lab, long_study(shard_cores=1), *arguments)
    wait_until(lambda: len(lab.cubes()) >= 2)
    return process


def simulating_processes():
    processes = psutil.process_iter(["cmdline"])
    return [each for each in processes if "laser_rc.jobs" in (each.info["cmdline"] or ())]


def test_scancel__is_resumed_by_the_same_command(lab, jobs):
    process = start_one_job(lab, "--retries", 0)
    slurm("scancel", jobs()[0]["JobId"])
    assert f"job {jobs()[0]['JobId']} was cancelled" in lab.finish(process, succeeds=False)
    assert len(lab.stored_runs()) < RUNS

    lab.finish(start_one_job(lab, "--retries", 0))
    lab.assert_nothing_was_repeated(RUNS)
    lab.assert_map_is_right(long_study())


def test_preempted_job__goes_in_again_and_spends_no_retry(lab, jobs):
    process = start_one_job(lab, "--retries", 0)
    simulating_processes()[0].suspend()  # so that it cannot finish first
    slurm("sbatch", "--partition=urgent", "--nodes=2", "--exclusive", *DO_NOTHING)
    assert "was preempted" in lab.finish(process)
    assert [job["JobState"] for job in jobs()] == ["PREEMPTED", "COMPLETED", "COMPLETED"]
    lab.assert_nothing_was_repeated(RUNS)


def test_job_too_large_for_its_partition__is_cut_to_fit_and_outlasts_the_time_limit(lab, jobs):
    large = ("--set-resources", "simulate_shard:mem_mb=9000", "--retries", 0)
    site = ("--default-resources", "slurm_partition=short")
    process = start(lab, long_study(shard_cores=3), *large, *site)
    wait_until(lambda: list(lab.results.glob("study/.plans/*/*.left")))
    # Hold the job, so that it is still unfinished when SLURM next looks at the clock.
    simulating_processes()[0].suspend()
    slurm("scontrol", "update", f"JobId={jobs()[0]['JobId']}", "TimeLimit=1")
    output = lab.finish(process)

    first, second = jobs()
    assert (first["JobState"], second["JobState"]) == ("TIMEOUT", "COMPLETED")
    asked = [second[key] for key in ("NumCPUs", "MinMemoryNode", "TimeLimit")]
    assert asked == ["2", "8000M", "00:03:00"]
    assert "cut to fit" in output
    lab.assert_nothing_was_repeated(RUNS)


def test_killed_job__has_only_its_allocation_and_is_retried_with_more(lab, jobs):
    process = start_one_job(lab)
    (job,) = simulating_processes()
    threads, environment = job.cmdline()[-1], job.environ()
    job.kill()  # as the kernel does when memory runs out
    output = lab.finish(process)

    first, second = jobs()
    mebibytes = int(first["MinMemoryNode"][:-1])
    probe = "from laser_rc.machine import *; print(usable_cores(), free_memory() >> 20)"
    cores, free = subprocess.check_output([sys.executable, "-c", probe], env=environment).split()
    assert int(threads) == int(cores) == 1
    assert mebibytes - 100 < int(free) < mebibytes
    assert "lack of memory" in output
    assert (second["TimeLimit"], second["MinMemoryNode"]) == ("00:12:00", f"{2 * mebibytes}M")
    lab.assert_nothing_was_repeated(RUNS)


def test_job_that_leaves_the_queue_between_polls__counts_as_finished(lab, jobs, monkeypatch):
    # As with a short MinJobAge, but without waiting a minute for SLURM to purge its jobs.
    forgetful = lab.folder / "squeue"
    forgetful.write_text(f'#!/bin/sh\n"{shutil.which("squeue")}" "$@" | sed /COMPLETED/d\n')
    forgetful.chmod(0o755)
    monkeypatch.setenv("PATH", str(lab.folder), prepend=os.pathsep)
    lab.finish(start(lab, small_study()))
    assert [job["JobState"] for job in jobs()] == ["COMPLETED"]


@needs_accounting
def test_submit_limit__holds_jobs_back_and_spends_no_retry(lab, jobs):
    three_batches = {"detector": ["instant", "integrate", "photodiode"]}
    study = small_study(three_batches, shard_minutes=1e-9, baselines=[])
    site = ("--default-resources", "slurm_account=one-job")
    output = lab.finish(start(lab, study, "--retries", 0, *site))
    assert [job["JobState"] for job in jobs()] == ["COMPLETED"] * 3
    assert "submit limit" in output
    assert "study: 100%" in output
    assert "map: NMSE" in output
    assert len(output.splitlines()) <= 20
    lab.assert_map_is_right(study)


@needs_accounting
@pytest.mark.parametrize(
    ("site", "cause"),
    [
        ("slurm_account=one-minute", "AssocMaxWallDurationPerJobLimit"),
        ("slurm_partition=typo", "invalid partition"),
    ],
)
def test_job_that_can_never_start__stops_the_run_with_the_cause(lab, jobs, site, cause):
    output = lab.finish(start(lab, small_study(), "--default-resources", site), succeeds=False)
    assert cause in output
    assert "Traceback" not in output
    assert {job["JobState"] for job in jobs()} <= {"CANCELLED"}


def test_jobs_of_a_killed_call__make_way_for_the_next(lab, jobs):
    process = start_one_job(lab)
    (orphan,) = simulating_processes()
    orphan.suspend()  # so that it cannot finish while the next call starts
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    process = start_one_job(lab)
    wait_until(lambda: len(jobs()) == 2)
    orphan.resume()
    lab.finish(process)
    assert [job["JobState"] for job in jobs()] == ["FAILED", "COMPLETED"]
    assert len(lab.cubes()) <= 16 + 2
    lab.assert_map_is_right(long_study())


def test_ctrl_c__cancels_the_jobs(lab, jobs):
    process = start_one_job(lab)
    os.killpg(process.pid, signal.SIGINT)
    lab.finish(process, succeeds=False)
    wait_until(lambda: jobs()[0]["JobState"] == "CANCELLED")
    assert 0 < len(lab.stored_runs()) < RUNS


def test_one_sbatch__runs_the_whole_study(lab, jobs):
    lab.write(small_study())
    script = lab.folder / "job.sh"
    script.write_text(
        f'#!/bin/bash\n"{sys.executable}" -m snakemake --snakefile "{ROOT}/Snakefile" '
        '--configfile study.yaml --cores "$SLURM_CPUS_PER_TASK"\n'
    )
    slurm("sbatch", "--wait", "--cpus-per-task=2", f"--chdir={lab.folder}", script)
    assert len(jobs()) == 1
    lab.assert_map_is_right(small_study())


def test_search__runs_as_jobs_in_turn_and_gives_the_local_winner(lab, jobs):
    study = search_study(settings={"shard_minutes": 1.5e-3})
    lab.finish(start(lab, study))
    assert len(jobs()) > 2
    assert {job["JobState"] for job in jobs()} == {"COMPLETED"}
    found = read_map(lab.results / "study/searches/best.nc")
    assert_same_path(found, trials(run(study, lab.folder / "local")))


def test_recording__is_scored_by_a_job_although_its_file_has_gone(lab, jobs):
    np.save(lab.folder / "scope.npy", bench.scope(bench.laser_run()[1]))
    expected = laser_rc.run(lab.write(bench.study()), store=lab.folder / "other")["map"]
    process = start(lab, bench.study())
    wait_until(jobs)
    (lab.folder / "scope.npy").unlink()
    lab.finish(process)
    assert lab.map().identical(expected.to_dataset())


def test_own_tasks__are_scored_by_jobs_although_their_function_has_gone(lab, jobs):
    (lab.folder / "mine.py").write_text(MINE)
    walk = {"kind": "series", "function": "mine.py:walk"}
    study = small_study(task=walk, sweep={"measure": "valid_time", "confirm": 2})
    study["tasks"]["takes"] = {"kind": "sequences", "function": "mine.py:takes"}
    study["sweeps"]["takes"] = {"task": "takes"}
    expected = laser_rc.run(lab.write(study), store=lab.folder / "other")
    process = start(lab, study)
    wait_until(jobs)
    (lab.folder / "mine.py").unlink()
    lab.finish(process)
    assert (lab.folder / "calls").read_text() == "xx"
    for sweep in study["sweeps"]:
        assert lab.map(sweep=sweep).identical(expected[sweep].to_dataset())


def test_own_equations__run_as_jobs_although_their_file_has_gone(lab, jobs):
    study = own_study(lab)
    study["sweeps"]["field"] = {"task": "task", "parameters": {"model": "coherent", "alpha": 3}}
    expected = lab.compute(study, store=Store(lab.folder / "other"))
    process = start(lab, study)
    wait_until(jobs)
    (lab.folder / "my dot.py").unlink()
    lab.finish(process)
    assert all(lab.map(sweep=sweep).identical(found) for sweep, found in expected.items())
