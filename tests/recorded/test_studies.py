import shutil

import numpy as np
import pytest
import scipy.io

import laser_rc
from laser_rc.cli import main
from laser_rc.models.counting import Laser
from laser_rc.report.resolved import resolved_yaml
from laser_rc.study.grids import Grids
from laser_rc.tasks import make_series
from laser_rc.validation import InputError
from tests.lab import wait_until
from tests.recorded.bench import LEAD, NODES, SLOTS, SPACING, SPLIT, laser_run, scope, study


def record(lab, kind="narma", name="scope.npy", **parameters):
    np.save(lab.folder / name, scope(laser_run(kind, **parameters)[1]))


def export(lab, *arguments):
    main(["export", str(lab.folder / "study.yaml"), *map(str, arguments)])


@pytest.mark.parametrize("kind", ["narma", "mackey-glass"])
def test_round_trip__scores_within_15_percent_of_the_responses(lab, kind):
    lab.write(study(kind))
    export(lab, "map", lab.folder / "drive.csv", "--sample-rate", "48 GSa/s")
    played = np.loadtxt(lab.folder / "drive.csv", delimiter=",", skiprows=1)[::3, 1]
    # The laser knows only the file: one node, whose input is the drive.
    loop = {"delay": NODES * SPACING, "node_spacing": SPACING, "gamma": 1}
    responses = laser_rc.simulate(played, mask=[1], threads=1, **loop).values.reshape(-1, NODES)
    np.save(lab.folder / "scope.npy", scope(responses))
    np.save(lab.folder / "states.npy", responses)

    found = lab.compute(study(kind))
    behind = lab.compute(study(kind, path="states.npy", sample_rate=None))["map"]
    assert found["map"].nmse.item() == pytest.approx(behind.nmse.item(), rel=0.15)
    assert found["map"].linear_nmse.item() == found["simulated"].linear_nmse[0]
    assert found["map"].trace_start.item() == pytest.approx(LEAD, abs=SPACING / 10)
    assert found["map"].trace_start.units == "s"


def test_drive__is_each_slots_value_at_each_time(lab, capsys):
    both = study()
    both["sweeps"]["simulated"]["axes"] = {"eta": [0, 0.2], "gamma": [0.4, 2]}
    lab.write(both)
    export(
        lab, "simulated", lab.folder / "a.mat", "--sample-rate=25e9", "--at=gamma=2", "--at=seed=1"
    )
    assert "mask_seed: 1" in capsys.readouterr().out
    file = scipy.io.loadmat(lab.folder / "a.mat", squeeze_me=True)
    u, mask = make_series("narma", **SPLIT).input, Laser(seed=1, **SLOTS).mask_values()[0]
    steps = np.arange(930 * 25)
    pump = np.maximum(2.5 + 5 * 2 * np.outer(u, mask), 0).ravel()
    np.testing.assert_allclose(file["value"], pump[steps * 16 // 25], atol=1e-12)
    np.testing.assert_array_equal(file["time"], steps / 25e9)
    drive = laser_rc.make_drive(both, "simulated", sample_rate=25e9, at={"gamma": 2, "seed": 1})
    np.testing.assert_array_equal(drive, file["value"])
    assert not lab.results.exists()


@pytest.mark.parametrize(
    ("sweep", "rate", "words"),
    [
        ({}, 15e9, "would skip slots"),
        ({}, 0, "sample_rate: must be greater than 0"),
        ({}, 1e15, "past the limit of 100,000,000"),
        ({"axes": {"eta": [0, 0.1], "gamma": [1, 2]}}, 16e9, "example with --at gamma=1.0$"),
        ({"parameters": {"model": "taps"}}, 16e9, "has no slots"),
    ],
)
def test_wrong_drive__is_refused(sweep, rate, words):
    both = study()
    both["sweeps"]["simulated"] |= sweep
    with pytest.raises(InputError, match=words):
        laser_rc.make_drive(both, "simulated", sample_rate=rate)


def test_key__holds_the_content_and_not_the_path(lab):
    record(lab)
    first = lab.compute(study())["map"]
    scipy.io.savemat(lab.folder / "moved.mat", {"CH1": np.load(lab.folder / "scope.npy")})
    lab.write(study(path="moved.mat"))
    assert not lab.work().batches
    record(lab, eta=0.5)
    assert lab.compute(study())["map"].nmse.item() != first.nmse.item()


def test_beside_the_laser__each_seed_has_the_one_recording(lab):
    record(lab, seed=3)
    both = study(mask_seed=3)
    del both["sweeps"]["simulated"], both["sweeps"]["map"]["parameters"]["model"]
    both["sweeps"]["map"]["axes"] = {"model": ["counting", "recorded"]}
    found = lab.compute(both)["map"].nmse
    assert [len(set(found.sel(model=m).values)) for m in ("counting", "recorded")] == [2, 1]
    lab.assert_nothing_was_repeated(3)


def test_linked_axes__take_a_trace_for_each_mask(lab):
    for seed in 0, 3:
        record(lab, name=f"{seed}.npy", seed=seed)
    both = study(path=None)
    axes = {"mask_seed": [0, 3], "path": ["0.npy", "3.npy"]}
    both["sweeps"]["map"] |= {"axes": axes, "linked": [list(axes)]}
    assert (lab.compute(both)["map"].input_match > 0.8).all()


def test_memory_floor__is_not_the_recordings_own_memory(lab):
    record(lab)
    both = study()
    both["tasks"]["task"]["max_lag"] = 10
    both["sweeps"]["map"]["measure"] = "memory_capacity"
    found = lab.compute(both)["map"]
    assert found.memory_capacity.item() > 1
    assert found.memory_floor.item() < 0.15


@pytest.mark.parametrize(
    ("sweep", "words"),
    [
        ({"seeds": 2}, "a recording is one run"),
        ({"axes": {"seed": [0, 1]}}, "a recording is one run"),
        ({"confirm": 2}, "remove `confirm`"),
        ({"measure": "consistency"}, "needs several runs"),
        ({"measure": "g2"}, "needs a model that gives"),
        ({"readout": {"noise": 3}}, "passed its own detector"),
        ({"axes": {"gamma": [1, 2]}}, "cannot change a recording"),
        ({"axes": {"eta": [0, 0.1]}}, "no such parameter"),
        ({"parameters": {"model": "recorded"}}, "needs a `path`"),
        ({"parameters": {"model": "recorded", "sample_rate": 80}}, "less than one sample"),
    ],
)
def test_what_a_recording_cannot_do__is_refused(lab, sweep, words):
    record(lab)
    both = study()
    both["sweeps"]["map"] |= sweep
    with pytest.raises(InputError, match=words):
        Grids.read(lab.write(both))


@pytest.mark.system
def test_command__outlasts_an_edit_shows_the_alignment_and_can_be_copied(lab, tmp_path):
    record(lab)
    lab.write(study())
    assert "scope.npy: the drive begins at 4.137" in lab.command("plan", "study.yaml")
    process = lab.start("laser_rc", "run", "study.yaml")
    wait_until(lambda: list(lab.results.glob("study/.plans/*/needs.json")))
    (lab.folder / "scope.npy").write_text("spoiled")
    lab.finish(process)
    page = (lab.results / "study/report.html").read_text()
    assert 'alt="alignment"' in page
    assert "scope.npy: &#39;array&#39;, rows 1 to" in page

    record(lab)
    lab.assert_map_is_right(study())
    copy = shutil.copy(lab.results / "study/study.yaml", tmp_path)
    assert not Grids.read(copy).work(lab.store).batches


def test_search_of_a_recording__is_refused():
    both = study()
    search = both.pop("sweeps")["map"] | {"over": {"gamma": {"low": 1, "high": 2}}, "runs": 64}
    with pytest.raises(InputError, match="cannot be searched"):
        Grids.read(both | {"searches": {"best": search}})


def test_sequences__are_classified_from_one_trace(lab):
    rng = np.random.default_rng(0)
    labels = np.arange(40) % 2
    sequences = [rng.uniform(-1, 1, rng.integers(8, 16)) + label for label in labels]
    both = study(path=lab.folder / "scope.npy")
    both["tasks"]["task"] = {"kind": "sequences", "sequences": sequences, "labels": labels}
    drive = laser_rc.make_drive(both, "map", sample_rate=1 / SPACING).values
    np.save(lab.folder / "scope.npy", scope(np.tanh(3 * drive)))
    del both["sweeps"]["simulated"]
    found = laser_rc.run(both, store=lab.store.path, progress=False)["map"]
    assert found.trace_start.item() == pytest.approx(LEAD, abs=SPACING / 10)
    assert found.accuracy.item() > 0.9


def test_tables__set_the_size_of_their_baselines_and_of_a_copied_study(lab):
    for nodes in 4, 16:
        np.save(lab.folder / f"{nodes}.npy", laser_run()[1][:, :nodes])
    tables = study() | {"parameters": {"model": "recorded"}}
    tables["sweeps"] = {"map": {"task": "task", "axes": {"path": ["4.npy", "16.npy"]}}}
    few, many = lab.compute(tables)["map"].linear_nmse.values.ravel()
    assert many < 0.5 * few
    lab.write(resolved_yaml(lab.grids()), "copy")
    assert not lab.work("copy").batches
