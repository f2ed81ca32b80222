import numpy as np
import pandas as pd
import pytest
import xarray as xr

import laser_rc
from laser_rc import open_responses, simulate
from laser_rc.models.counting import Laser
from laser_rc.readout.memory import MemoryCapacity
from laser_rc.readout.metrics import nmse
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.runs.evaluate import read_scores
from laser_rc.study.grids import Grids
from laser_rc.study.selection import best_cell
from laser_rc.tasks import make_series
from laser_rc.validation import InputError
from tests.lab import SHORT, small_study


def test_toy_response__lands_in_the_cell_of_its_digits(lab, monkeypatch):
    def digits(lasers, inputs, responses):
        for laser, response in zip(lasers, responses, strict=True):
            response[:] = 1000 * laser.p_dc + 100 * laser.nodes + 10 * laser.gamma + laser.seed
            yield

    monkeypatch.setattr(Laser, "start", lambda lasers, _: lasers)
    monkeypatch.setattr(Laser, "advance", digits)
    axes = {
        "nodes": [5, 2, 3],
        "seed": [7, 1],
        "p_dc": [2, 1],
        "gamma": [4, 3, 6],
        "beta": [0.1, 0.2],
    }
    study = small_study(axes, sweep={"measure": "photons", "linked": [["p_dc", "beta"]]})
    found = lab.compute(study)["map"]
    expected = 1000 * found.p_dc + 100 * found.nodes + 10 * found.gamma + found.seed
    assert found.photons.dims == ("nodes", "p_dc", "gamma", "seed")
    assert (found.photons == expected).all()
    assert found.beta.sel(p_dc=1) == 0.2
    cube = open_responses(lab.folder / "study.yaml", "map", results=lab.results)
    assert (cube.mean(["sample", "node"]) == expected).all()
    assert (cube.count("node") == cube.nodes).all()


def test_map__is_simulate_and_the_readout_on_plain_arrays(lab):
    found = lab.compute(small_study())["map"].sel(eta=0.2, seed=1)
    u, target = make_series("mackey-glass", **SHORT)
    response = simulate(u, nodes=8, delay=5e-10, seed=1)
    stored = open_responses(lab.folder / "study.yaml", "map", store=lab.store.path)
    np.testing.assert_array_equal(stored.sel(eta=0.2, seed=1), response)
    fit = RidgeReadout(target, warmup=20, train=200).fit(response)
    assert found.nmse == pytest.approx(nmse(target[220:], fit.prediction))
    assert found.repeat_nmse == nmse(target[220:], u[220:])
    assert found.linear_nmse < 1e-6 < found.nmse


def test_best_cell__is_chosen_on_validation_samples(lab):
    found = lab.compute(small_study({"gamma": [0.3, 1, 0], "p_dc": [2, 3]}))["map"]
    means = found.validation_nmse.mean("seed")
    assert means.sel(best_cell(found)) == means.min()
    assert best_cell(found)["gamma"] == 1


def test_shared_point__is_simulated_once_and_new_readouts_simulate_nothing(lab):
    study = small_study()
    study["sweeps"]["again"] = {
        "task": "task",
        "measure": "memory_capacity",
        "axes": {"max_lag": [3, 5]},
    }
    lab.compute(study)
    lab.compute(study | {"readout": {"efficiency": 0.5, "noise": 1, "adc_bits": 4}})
    lab.assert_nothing_was_repeated(4)


def test_extending_a_grid__scores_only_the_new_runs(lab):
    lab.compute(small_study())
    lab.write(small_study({"eta": [0, 0.1, 0.2]}, seeds=3))
    assert lab.work().summary().items() >= {"total": 9, "done": 4, "unscored": 5}.items()


def test_scores_alone__give_the_same_map_and_are_not_repeated(lab):
    light = lab.compute(small_study(keep_responses=False))["map"]
    assert not lab.cubes()
    assert not lab.work().batches
    with pytest.raises(InputError, match="keep_responses"):
        open_responses(lab.folder / "study.yaml", "map", results=lab.results)
    xr.testing.assert_equal(light, lab.compute(small_study({"eta": [0, 0.2]}, readout={}))["map"])
    lab.assert_nothing_was_repeated(4)


def test_missing_score__is_an_error_and_never_a_silent_gap(lab):
    with pytest.raises(InputError, match="4 scores have gone"):
        list(read_scores(Grids.read(small_study(baselines=[])).trials, lab.store))


def test_masks__can_be_an_axis_of_kinds_values_and_files(lab):
    (lab.folder / "mask.txt").write_text("1\n-1\n0.5\n0.25\n")
    masks = ["binary", [1, -1, 0.5], {"path": "mask.txt"}]
    study = small_study({"mask": masks}, parameters={"delay": 5e-10}, sweep={"confirm": 2})
    assert lab.compute(study)["map"]["mask"].values.tolist() == ["binary", "mask 2", "mask 3"]
    stored = open_responses(lab.folder / "study.yaml", "map", store=lab.store.path).sel(seed=1)
    u = make_series("mackey-glass", **SHORT).input
    for found, mask in zip(stored, [*masks[:2], [1, -1, 0.5, 0.25]], strict=True):
        expected = simulate(u, mask=mask, delay=5e-10, seed=1)
        np.testing.assert_array_equal(found.dropna("node"), expected)


def test_linked_axes__can_repeat_a_value_through_to_the_report(lab):
    axes = {"nodes": [4, 8, 8], "delay_ratio": [1, 1, 1.5], "gamma": [0, 0.8]}
    study = small_study(axes, sweep={"linked": [["nodes", "delay_ratio"]], "confirm": 2})
    study["figures"] = {"part": {"panels": [{"sweep": "map", "where": {"nodes": [8]}}]}}
    tree = laser_rc.run(study, results=lab.results, report=True, progress=False)
    found = tree["map"]
    alone = lab.compute(small_study({"delay_ratio": [1.5]}, sweep={"parameters": {"gamma": 0.8}}))
    np.testing.assert_array_equal(found.nmse.isel(nodes=2, gamma=1), alone["map"].nmse[0])
    best = found.validation_nmse.mean("seed").sel(gamma=0.8).argmin("nodes")
    assert tree["confirmed/map"].delay_ratio.item() == found.delay_ratio[best]
    assert pd.read_csv(lab.results / "study/maps/map.csv").best.sum() == 2


def test_rate_equations__are_compared_with_the_laser_whose_mean_field_they_are(lab):
    study = small_study({"engine": ["fast", "rate-equations"]}, {"kind": "constant"})
    study |= {"parameters": {"p_dc": 1, "eta": 0}, "seeds": 8}
    noisy, smooth = lab.compute(study)["map"].photons.mean("seed").values
    assert noisy == pytest.approx(smooth, rel=0.1)  # it is 4.5 against 10 with the first photon


def test_signal_memory__has_a_laser_fed_another_draw_as_its_floor(lab):
    task = {"kind": "pattern", "period": 12, "max_lag": 30, "train": 1500, "test": 600}
    found = lab.compute(small_study({}, task, {"measure": "memory_capacity"}, seeds=6))["map"]
    u, other = (make_series(**SHORT | task, input_seed=seed).input for seed in (0, 77))
    memory = MemoryCapacity(u, warmup=20, train=1500, max_lag=30)
    controls = [memory.score(r).total for r in simulate(other, nodes=8, delay=5e-10, seed=range(4))]
    error = np.std(controls, ddof=1) * np.sqrt(2 / 4)
    assert abs(found.memory_floor.mean() - np.mean(controls)) < 4 * error
    assert found.memory_floor.min() > 100 * memory.floor
    np.testing.assert_allclose(found.memory_floor_by_lag.sum("lag"), found.memory_floor)
    lab.assert_nothing_was_repeated(6)
    four = lab.compute(small_study({}, task, {"measure": "memory_capacity"}, seeds=4))["map"]
    assert set(found.memory_floor.values) == set(four.memory_floor.values)


def test_controls__take_a_draw_each_whatever_the_seeds_are():
    study = small_study(
        {"seed": [0, 4, 8, 12, 16]}, {"kind": "pattern"}, {"measure": "memory_capacity"}
    )
    trials = Grids.read(study).trials
    controls = [trials[position] for position in trials.positions_in([1])]
    assert controls == list(trials)[5:9]
    assert len({trial.setup.scoring.data.input_key for trial in controls}) == 4


def test_bandwidth__acts_on_the_light_before_it_is_sampled(lab):
    task = {"kind": "mackey-glass", "warmup": 100, "train": 3000, "test": 1000}
    study = small_study({}, task, parameters={"nodes": 16}, seeds=8, readout={"bandwidth": 1e9})
    filtered = lab.compute(study)["map"].nmse
    assert filtered.mean() + 4 * filtered.std(ddof=1) / np.sqrt(8) < 0.011  # 0.022 if it acts after
