"""What a run prints."""

import errno
import sys
from concurrent.futures.process import BrokenProcessPool
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from laser_rc.jobs import __main__ as steps
from laser_rc.jobs.plan import PLAN_VARIABLE, Plan
from laser_rc.jobs.progress import noting_progress, share_done
from laser_rc.report import progress
from laser_rc.report.summary import score_lines, summarise
from tests.lab import long_study, small_study, wait_until


def test_command__is_quiet_unless_snakemake_is_asked_for_output(lab):
    lab.write(small_study())
    work, *bar, score, report = lab.command("run", "study.yaml").splitlines()
    assert work.startswith("study: 0 of 4 runs are stored; 4 to simulate")
    assert len(bar) <= 10
    assert bar[-1].startswith("study: 100%")
    assert score.startswith("map: NMSE")
    assert report == "The report is results/study/report.html"
    (log,) = lab.folder.glob(".snakemake/log/*")
    assert "simulate_shard" in log.read_text()

    again = lab.command("run", "study.yaml").splitlines()
    assert again == ["study: everything is up to date.", score, report]
    assert "Unlocked" in lab.command("run", "study.yaml", "--", "--unlock")

    (lab.folder / "b").mkdir()
    lab.write(small_study(), "b/study")
    assert "another `name:`" in lab.command("run", "b/study.yaml", succeeds=False)


def test_killed_job__is_explained(lab):
    lab.write(long_study())
    process = lab.start("laser_rc", "run", "study.yaml")
    wait_until(lambda: "to simulate" in process.log.read_text())
    children = psutil.Process(process.pid).children
    wait_until(children)
    children()[0].kill()  # as the kernel does when memory runs out
    *_, cause, _, log = lab.finish(process, succeeds=False).splitlines()
    assert "lack of memory" in cause
    assert log.startswith("Snakemake's log is")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError("Unable to allocate 9 GiB"), "ran out of memory (Unable to allocate 9 GiB)"),
        (BrokenProcessPool(), "lack of memory"),
        (OSError(errno.ENOSPC, "No space left on device"), "No space left"),
    ],
)
def test_step_without_room__ends_in_its_cause(monkeypatch, capsys, error, words):
    monkeypatch.setenv(PLAN_VARIABLE, "plan")
    monkeypatch.setattr(steps, "prepare_process", Mock())
    monkeypatch.setattr(Plan, "thaw", Mock(side_effect=error))
    assert steps.main("reduce_maps", "1") == 1
    assert words in capsys.readouterr().err


def test_progress__adds_up_finished_running_and_waiting_shards(tmp_path):
    plan, shards = Plan(tmp_path), {"finished": 10.0, "retried": 20.0, "waiting": 70.0}
    assert share_done(plan, shards) == 0
    plan.write_receipt("finished")
    noting_progress(plan, "retried", 8.0)(3.0)
    assert share_done(plan, shards) == 0.25


@pytest.mark.parametrize(("seconds", "lines"), [(1, 1), (100_000, 10)])
def test_bar__is_sparse_in_a_file(monkeypatch, capsys, seconds, lines):
    clock = SimpleNamespace(monotonic=lambda: share * seconds)
    monkeypatch.setattr(progress, "time", clock)
    share = 0
    bar = progress.ProgressBar("study")
    for share in (step / 1000 for step in range(1001)):
        bar.show(share)
    assert len(capsys.readouterr().err.splitlines()) == lines


def test_bar__keeps_to_one_line_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    bar = progress.ProgressBar("study")
    for share in 0.5, 1 + 1e-9:
        bar.show(share)
    bar.close()
    shown = capsys.readouterr().err
    assert shown.count("\n") == 1
    assert "study:  50%|" in shown


def test_score_lines__put_the_best_cell_beside_its_baselines(lab):
    study = small_study({"gamma": [0, 0.8]}, {"kind": "narma"}, seeds=1)
    study["sweeps"]["light"] = {"task": "task", "measure": "trace"}
    maps = lab.compute(study)
    best = {name: f"{values.item():.3g}" for name, values in maps["map"].sel(gamma=0.8).items()}
    assert score_lines({name: summarise(found) for name, found in maps.items()}, {}, {}) == [
        "map: NMSE {nmse} at gamma = 0.8 (repeat last input {repeat_nmse}, "
        "linear filter {linear_nmse}, echo state network {esn_nmse})".format(**best),
        "light: count; see the figure",
    ]
