import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from laser_rc import LaserReservoir, simulate
from laser_rc.models.counting.drive import mask_values
from laser_rc.models.counting.parameters import Laser
from laser_rc.models.counting.stepping import Extent, choose_shape, estimate_seconds
from laser_rc.tasks import make_series
from laser_rc.validation import InputError

U = np.sin(np.arange(30.0))


def test_simulate__makes_a_labelled_dimension_of_each_list():
    cube = simulate(U, eta=[0, "2e-1"], nodes=np.array([4, 6]), seed=range(3))
    assert cube.sizes == {"eta": 2, "nodes": 2, "seed": 3, "sample": 30, "node": 6}
    narrow = cube.sel(eta=0.2, nodes=4, seed=2)
    np.testing.assert_array_equal(narrow[:, :4], simulate(U, eta=0.2, nodes=4, seed=2))
    assert narrow[:, 4:].isnull().all()


def test_mask__is_a_prefix_of_a_longer_one_and_follows_its_own_seed():
    long = mask_values(Laser(nodes=4000, seed=3))
    np.testing.assert_array_equal(mask_values(Laser(nodes=10, seed=7, mask_seed=3)), long[:10])
    assert abs(long.mean()) < 4 / np.sqrt(3 * 4000)
    assert 0.99 < np.abs(long).max() < 1
    assert set(mask_values(Laser(mask="binary"))) == {-1, 1}


def test_slow_laser__follows_the_pump_formula_slot_by_slot():
    mask, u = np.array([1, -0.5, 0.25]), np.array([0.2, -0.1, 0.3])
    options = {"engine": "rate-equations", "eta": 0, "beta": 1e-4, "node_spacing": 1e-8}
    response = simulate(u, mask=mask, p_dc=3, amplitude=4, gamma=0.5, **options)
    np.testing.assert_allclose(response, (3 + 4 * 0.5 * np.outer(u, mask) - 1) / 1e-4, rtol=1e-3)


@pytest.mark.parametrize("engine", ["fast", "exact", "recurrence"])
def test_pulse__comes_back_one_delay_later(engine):
    u = np.zeros(400)
    u[100:110] = 1
    options = {"p_dc": 0, "amplitude": 40, "gamma": 1, "eta": 0.5, "beta": 0.1}
    timing = {"node_spacing": 2e-11, "delay": 150.5 * 2e-11, "seed": range(8)}
    light = simulate(u, mask=[1], engine=engine, **options, **timing).mean(["seed", "node"]).values
    assert not light[:100].any()
    assert light[:200].argmax() + 150 <= 200 + light[200:].argmax() <= light[:200].argmax() + 153


@given(st.floats(0, 3), st.integers(0, 1000))
@settings(derandomize=True, deadline=None, max_examples=25, database=None)
def test_clipped_share__counts_the_slots_with_a_negative_pump(p_dc, seed):
    pump = p_dc + 5 * 0.81 * np.outer(U, mask_values(Laser(nodes=9, seed=seed)))
    assert simulate(U, nodes=9, seed=seed, p_dc=p_dc).clipped_share == np.mean(pump < 0)


def powers(low, high):
    return st.floats(low, high).map(lambda exponent: 10**exponent)


@given(
    st.fixed_dictionaries(
        {
            "beta": powers(-6, 0),
            "carrier_decay": powers(7, 11),
            "p_dc": st.just(0) | powers(-3, 2),
            "amplitude": st.just(0) | powers(-1, 3),
            "eta": st.floats(0, 0.99),
            "node_spacing": powers(-13, -9),
            "delay": powers(-12, -8),
            "detector": st.sampled_from(["instant", "integrate"]),
            "seeding": st.sampled_from(["first-photon", "every-photon"]),
        }
    )
)
@settings(derandomize=True, deadline=None, max_examples=150, database=None)
def test_fast__gives_whole_counts_whatever_validation_accepts(values):
    laser, extent = Laser(nodes=5, **values), Extent.of(U)
    try:
        shape = choose_shape(laser, extent)
    except InputError:
        assume(False)
    assume(estimate_seconds(laser, extent, shape) < 0.003)
    counts = simulate(U, nodes=5, **values).values
    assert ((counts >= 0) & (counts < 2**32) & (counts == np.rint(counts))).all()


@pytest.mark.parametrize(
    ("u", "parameters", "words"),
    [
        (U, {"etta": 0.1}, "unknown key 'etta'; did you mean 'eta'"),
        (U, {"eta": 1}, "eta: must be less than 1"),
        (U, {"beta": float("nan")}, "beta: must be a finite number"),
        (U, {"nodes": True}, "nodes: give a number"),
        (U, {"nodes": 10**5}, "nodes: must be less than or equal to 10000"),
        (U, {"seed": []}, "seed: the list is empty"),
        (U, {"mask": [1, 2], "nodes": 3}, "mask has 2 values but nodes is 3"),
        (U, {"delay": 1e-3, "node_spacing": 1e-10}, "delay would span"),
        (U, {"beta": 1e-12}, "photons, past the limit"),
        (U, {"engine": "recurrence", "time_step": 1e-9}, "time_step must be below"),
        (U, {"threads": 0}, "threads"),
        ([0, np.nan], {}, "sample 1 is not a finite number"),
        (np.ones((3, 2)), {}, "give shape"),
        (["a"], {}, "real numbers"),
        ([1j], {}, "real numbers"),
    ],
)
def test_simulate__names_what_it_refuses(u, parameters, words):
    with pytest.raises(InputError, match=words):
        simulate(u, **parameters)


def test_reservoir__is_simulate_and_survives_cloning():
    reservoir = clone(LaserReservoir(mask=[1, -1, 0.5], seed=2)).set_params(eta=0.1)
    expected = simulate(U, mask=[1, -1, 0.5], seed=2, eta=0.1)
    np.testing.assert_array_equal(reservoir.fit_transform(U[:, None]), expected)
    assert list(reservoir.get_feature_names_out()) == ["node0", "node1", "node2"]


def test_grid_search__prefers_the_laser_that_gets_an_input():
    u, target = make_series("mackey-glass", train=800, test=100)
    pipeline = make_pipeline(LaserReservoir(nodes=32), StandardScaler(), Ridge())
    search = GridSearchCV(pipeline, {"laserreservoir__gamma": [0, 0.8]}, cv=TimeSeriesSplit(2))
    search.fit(u[:, None], target)
    assert search.best_params_ == {"laserreservoir__gamma": 0.8}
    assert search.best_score_ > 0.5
