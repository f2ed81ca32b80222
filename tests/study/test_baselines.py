import numpy as np
import pytest
from reservoirpy.nodes import Reservoir, Ridge

from laser_rc import simulate
from laser_rc.models.esn import EchoStateNetwork
from laser_rc.readout.memory import taps
from laser_rc.readout.metrics import nmse
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.study.baselines import BASELINES
from laser_rc.tasks import make_series
from tests.lab import SHORT, small_study


def test_taps__are_the_last_inputs_with_channels_in_turn():
    found = simulate([[1, 10], [2, 20], [3, 30]], model="taps", nodes=5)
    assert found.values.tolist() == [[1, 10, 0, 0, 0], [2, 20, 1, 10, 0], [3, 30, 2, 20, 1]]


@pytest.mark.parametrize(("nodes", "channels", "scaling"), [(1, 1, 0.5), (40, 3, 0.3), (20, 1, 30)])
def test_network__has_the_states_of_reservoirpy_with_the_same_weights(nodes, channels, scaling):
    settings = {"nodes": nodes, "leak_rate": 0.6, "input_scaling": scaling, "seed": 3}
    u = np.random.default_rng(0).uniform(-0.5, 0.5, (900, channels))
    weights = EchoStateNetwork(**settings).weights(channels)
    assert np.abs(np.linalg.eigvals(weights.matrix())).max() == pytest.approx(0.9, rel=1e-4)
    theirs = Reservoir(W=weights.matrix(), Win=weights.input, bias=weights.bias, lr=0.6)
    np.testing.assert_allclose(simulate(u, model="esn", **settings), theirs.run(u), atol=5e-6)


def test_baselines__on_narma10_are_as_good_as_reservoirpys_network(lab):
    split = {"warmup": 100, "train": 5000, "test": 2000}
    study = small_study({}, {"kind": "narma", **split}, parameters={"model": "taps"}, seeds=1)
    found = lab.compute(study)["map"]
    u, target = (values[:, None] for values in make_series("narma", **split))
    theirs = []
    for seed in range(4):
        network = Reservoir(
            64, sr=0.9, input_scaling=0.1, input_connectivity=1, bias=0.2, seed=seed
        )
        output = (network >> Ridge(1e-8)).fit(u[:5100], target[:5100], warmup=100).run(u[5100:])
        theirs.append(nmse(target[5100:], output))
    assert found.esn_nmse < np.mean(theirs) + 3 * np.std(theirs, ddof=1)
    assert found.esn_nmse < found.linear_nmse == found.nmse


def test_linear_baseline__has_each_cells_nodes_and_target_but_no_detector(lab):
    axes = {"eta": [0, 0.2], "nodes": [3, 12], "order": [2, 10], "noise": [0, 50]}
    found = lab.compute(small_study(axes, {"kind": "narma"}))["map"].linear_nmse
    for nodes in axes["nodes"]:
        for order in axes["order"]:
            u, target = make_series("narma", order=order, **SHORT)
            fit = RidgeReadout(target, warmup=20, train=200).fit(taps(u, nodes))
            expected = nmse(target[220:], fit.prediction)
            np.testing.assert_allclose(found.sel(nodes=nodes, order=order), expected)


@pytest.mark.parametrize(
    ("kind", "measure", "pick"),
    [("narma", "nmse", "argmin"), ("memory", "memory_capacity", "argmax")],
)
def test_network_baseline__is_the_best_of_its_grid_on_validation_samples(lab, kind, measure, pick):
    grid = {axis: list(values) for axis, values in BASELINES["esn"].tuned_over.items()}
    study = small_study(grid, {"kind": kind}, parameters={"model": "esn", "nodes": 12}, seeds=1)
    found = lab.compute(study)["map"]
    chosen = getattr(found[f"validation_{measure}"].values, pick)()
    assert (found[f"esn_{measure}"] == found[measure].values.flat[chosen]).all()


def test_model__can_be_an_axis_beside_parameters_that_only_one_has(lab):
    axes = {"model": ["counting", "taps", "esn"], "eta": [0, 0.2]}
    found = lab.compute(small_study(axes))["map"]
    assert (found.nmse.sel(model="taps") == found.linear_nmse).all()
    assert found.clipped_share.notnull().all(["eta", "seed"]).values.tolist() == [
        True,
        False,
        False,
    ]
    lab.assert_nothing_was_repeated(4 + 2 + 2)
