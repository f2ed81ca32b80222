import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from laser_rc import LaserReservoir, advance, simulate, start
from laser_rc.arrays import Extent
from laser_rc.models.counting import Laser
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
    long = Laser(nodes=4000, seed=3).mask_values()[0]
    np.testing.assert_array_equal(Laser(nodes=10, seed=7, mask_seed=3).mask_values()[0], long[:10])
    assert abs(long.mean()) < 4 / np.sqrt(3 * 4000)
    assert 0.99 < np.abs(long).max() < 1
    assert set(Laser(mask="binary").mask_values()[0]) == {-1, 1}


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
    pump = p_dc + 5 * 0.81 * np.outer(U, Laser(nodes=9, seed=seed).mask_values()[0])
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
        layout = laser.layout(extent)
    except InputError:
        assume(False)
    assume(layout.seconds < 0.003)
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
        (np.ones((3, 2, 2)), {}, "give shape"),
        (U, {"time_step": 1e-13}, "needs `engine: recurrence`"),
        (U, {"mask": [1, -1], "mask_seed": 3}, "mask_seed: this needs"),
        (U, {"model": "esn", "eta": 0.1}, "unknown key 'eta'"),
        (U, {"model": "laser"}, "unknown model 'laser'"),
        (U, {"points": []}, "give a list of mappings"),
        (U, {"points": [{}, {"eta": 2}]}, r"points\[1\]: eta: must be less than 1"),
        (U, {"points": [{"eta": 0}], "eta": [0, 0.1]}, "both in `points`"),
        (U, {"input_peak": 0.5}, "but input_peak is 0.5"),
        (U, {"input_peak": np.nan}, "input_peak: give"),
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


def test_reservoir__refuses_a_mask_that_contradicts_its_nodes():
    with pytest.raises(InputError, match="mask has 3 values but nodes is 64"):
        LaserReservoir(nodes=64, mask=[1, 2, 3]).fit(U[:, None])


def test_points__are_each_what_they_would_be_alone():
    points = [{"eta": 0.1, "delay": 5e-9}, {"nodes": 3, "mask": [1, -1, 1]}, {"model": "taps"}]
    cube = simulate(U, points=points, p_dc=2, seed=[4, 5])
    assert cube.sizes == {"point": 3, "seed": 2, "sample": 30, "node": 64}
    np.testing.assert_array_equal(cube.eta, [0.1, 0.2, np.nan])
    for point, found in zip(points, cube.sel(seed=5), strict=True):
        alone = simulate(U, **point, seed=5, **{} if "model" in point else {"p_dc": 2})
        np.testing.assert_array_equal(found.dropna("node"), alone)


def test_list_of_masks__is_an_axis_unless_it_is_one_for_each_channel():
    masks = [[1, -1, 0], [0.5, 1, 1]]
    np.testing.assert_array_equal(simulate(U, mask=masks)[1], simulate(U, mask=masks[1]))
    smooth = {"engine": "rate-equations", "input_peak": 1}
    second_only = simulate(np.c_[0 * U, U], mask=masks, **smooth)
    np.testing.assert_allclose(second_only, simulate(U, mask=masks[1], **smooth), rtol=0.02)
    assert simulate(np.c_[U, U], mask=[masks, "binary"]).sizes["mask"] == 2


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize(
    "parameters",
    [
        {"eta": [0, 0.3], "p_dc": 1.2},
        {"points": [{"nodes": 5, "delay_ratio": 1.3}, {"detector": "photodiode"}]},
        {"engine": ["exact", "recurrence", "rate-equations"], "nodes": 3, "delay": 1e-10},
        {"model": ["taps", "esn"], "nodes": 7},
    ],
    ids=str,
)
def test_pieces__give_the_bits_of_the_whole(parameters, channels):
    u = np.random.default_rng(0).uniform(-0.5, 0.5, (40, channels))
    laser = start(input_peak=abs(u).max(), **parameters)
    pieces = [advance(laser, piece) for piece in np.split(u, [1, 2, 19])]
    np.testing.assert_array_equal(np.concatenate(pieces, axis=-2), simulate(u, **parameters))


def test_refused_piece__leaves_the_laser_as_it_was():
    laser = start(input_peak=1)
    first = laser.advance(U[:10])
    for piece, words in ([2.0], "input_peak is 1"), (np.zeros((2, 2)), "give 1 channels"):
        with pytest.raises(InputError, match=words):
            laser.advance(piece)
    np.testing.assert_array_equal(np.r_[first, laser.advance(U[10:])], simulate(U, input_peak=1))


def test_grid_search__prefers_the_laser_that_gets_an_input():
    u, target = make_series("mackey-glass", train=800, test=100)
    pipeline = make_pipeline(LaserReservoir(nodes=32), StandardScaler(), Ridge())
    search = GridSearchCV(pipeline, {"laserreservoir__gamma": [0, 0.8]}, cv=TimeSeriesSplit(2))
    search.fit(u[:, None], target)
    assert search.best_params_ == {"laserreservoir__gamma": 0.8}
    assert search.best_score_ > 0.5
