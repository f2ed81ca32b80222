"""Who may write a results folder, and what is removed from it."""

import errno
import fcntl
import json
import os
import shutil
import socket

import pytest
import xarray as xr

from laser_rc.cli import main
from laser_rc.report import lock
from laser_rc.report.lock import locked
from laser_rc.report.outputs import Outputs
from laser_rc.report.ownership import check_owner, take_ownership
from laser_rc.report.stale import clear_old_results, clear_partial_figures
from laser_rc.study.loading import shipped
from laser_rc.study.schema import Study
from laser_rc.validation import InputError
from tests.lab import small_study


@pytest.fixture
def outputs(lab):
    return Outputs(lab.results / "study")


@pytest.fixture
def twins(lab):
    for folder in "ab":
        main(["init", str(lab.folder / folder)])
    return lab.folder / "a/study.yaml", lab.folder / "b/study.yaml"


def touch(outputs, *names):
    for name in names:
        (outputs.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (outputs.folder / name).touch()


def visible(outputs):
    names = (str(path.relative_to(outputs.folder)) for path in outputs.folder.rglob("*.*"))
    return {name for name in names if not name.startswith(".")}


def freeze_as_first_release(outputs, folder, study=None):
    touch(outputs, ".plans/0a1b/study.json")
    frozen = {"study": study or small_study(), "study_folder": str(folder), "store": ""}
    (outputs.plans / "0a1b/study.json").write_text(json.dumps(frozen))


def study_of(*sweeps, **settings):
    return Study.model_validate(
        small_study(sweeps={name: {"task": "task"} for name in sweeps}, **settings)
    )


def test_second_study_of_a_name__is_refused_while_the_first_exists(outputs, twins):
    first, second = twins
    take_ownership(outputs, first)
    take_ownership(outputs, second.parent / "../a/study.yaml")
    for other in second, None:
        with pytest.raises(InputError, match=r"a/study\.yaml\. Give this study another `name:`"):
            take_ownership(outputs, other)
    first.unlink()
    take_ownership(outputs, second)
    first.touch()
    with pytest.raises(InputError, match=r"b/study\.yaml"):
        check_owner(outputs, first)


def test_study_without_a_file__keeps_nobody_out(outputs, twins):
    for study in None, None, twins[0]:
        take_ownership(outputs, study)


def test_copied_project__owns_its_copied_results(lab, outputs, twins, tmp_path):
    take_ownership(outputs, twins[0])
    copy = shutil.copytree(lab.folder, tmp_path / "copy")
    check_owner(Outputs(copy / "results/study"), copy / "a/study.yaml")
    with pytest.raises(InputError):
        check_owner(Outputs(copy / "results/study"), copy / "b/study.yaml")


def test_shipped_study__is_the_same_in_another_installation(outputs, tmp_path):
    other = shutil.copytree(shipped("config"), tmp_path / "config")
    take_ownership(outputs, other / "quick.yaml")
    check_owner(outputs, shipped("config") / "quick.yaml")


def test_results_of_the_first_release__belong_to_the_folder_in_their_plan(lab, outputs, twins):
    first, second = twins
    freeze_as_first_release(outputs, first.parent)
    check_owner(outputs, first)
    with pytest.raises(InputError, match=r"a/study\.yaml"):
        check_owner(outputs, second)
    first.unlink()
    check_owner(outputs, second)
    lab.write(small_study(name="study"), "a/renamed")
    with pytest.raises(InputError, match=r"a/renamed\.yaml"):
        check_owner(outputs, second)


def test_old_results__go_and_the_users_files_stay(outputs):
    before = study_of("kept", "gone", figures={"own": {"panels": [{"sweep": "gone"}]}})
    clear_old_results(outputs, before)
    clear_partial_figures(outputs, study_of("kept", "gone", "never run"))
    mine = {"maps/mine.nc", "figures/gone.svg", "confirmed/notes.txt", "partial/mine.png"}
    touch(outputs, *mine, "maps/gone.nc", "maps/gone.csv", "figures/gone.png", "figures/own.pdf")
    touch(outputs, "partial/kept.png", "partial/gone.png", "partial/never run.png")
    clear_old_results(outputs, study_of("kept"))
    assert visible(outputs) == mine | {"partial/kept.png"}

    touch(outputs, "maps/gone.csv", "maps/kept.nc")  # the first is the user's now
    clear_partial_figures(outputs, study_of("new"))
    assert visible(outputs) == mine | {"maps/gone.csv", "maps/kept.nc"}


def test_old_results_of_the_first_release__are_known_by_its_plan_and_maps(lab, outputs):
    freeze_as_first_release(outputs, lab.folder, small_study(figures={"own": {}}))
    touch(outputs, "maps/map.csv", "figures/own.png", "figures/older.pdf", "maps/empty.nc")
    ours = xr.Dataset(attrs={"sweep": "older", "laser_rc_version": "0.1.0"})
    for name in "older", "my copy":
        ours.to_netcdf(outputs.map(name), engine="h5netcdf")
    clear_old_results(outputs, study_of("new"))
    assert visible(outputs) == {"maps/my copy.nc", "maps/empty.nc"}


def test_list_of_made_files__cannot_reach_outside(lab, outputs):
    study = lab.write("mine")
    touch(outputs, outputs.made.name)
    outputs.made.write_text(json.dumps(["../../study.yaml", str(study)]))
    clear_old_results(outputs, study_of("new"))
    assert study.exists()


def refuse_flock(*_):
    raise OSError(errno.ENOLCK, "No locks available")


@pytest.mark.parametrize("file_system", ["local", "host-local flock", "no flock"])
def test_live_run__keeps_others_out_until_it_ends(outputs, monkeypatch, file_system):
    monkeypatch.setattr(lock, "_TOUCH_SECONDS", 0.02)
    host = socket.gethostname()
    with locked(outputs):
        if file_system == "host-local flock":
            monkeypatch.setattr(socket, "gethostname", lambda: "another")
            monkeypatch.setattr(fcntl, "flock", lambda *_: None)
        elif file_system == "no flock":
            monkeypatch.setattr(fcntl, "flock", refuse_flock)
        for _ in range(2):
            with pytest.raises(InputError, match=f"{os.getpid()} on {host}"), locked(outputs):
                pass
    with locked(outputs):
        pass
    assert not list(outputs.running.iterdir())


@pytest.mark.parametrize("host", [socket.gethostname(), "another"], ids=["here", "elsewhere"])
def test_killed_run__holds_nothing(outputs, monkeypatch, host):
    monkeypatch.setattr(lock, "_TOUCH_SECONDS", 0.02)
    monkeypatch.setattr(lock, "_DEAD_AFTER_SECONDS", 0.1)
    touch(outputs, f".running/0a1b@1@{host}")
    with locked(outputs):
        assert len(list(outputs.running.iterdir())) == 1
