import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import eval_legendre
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from laser_rc.kernels.gram import sums_of_counts
from laser_rc.readout.memory import MemoryCapacity, ProcessingCapacity, taps
from laser_rc.readout.metrics import consistency, error_rate, nmse, recognition
from laser_rc.readout.ridge import PENALTIES, Fit, RidgeReadout
from laser_rc.tasks.generators import waveforms
from laser_rc.validation import InputError

SPLIT = {"warmup": 100, "train": 3000}
TEST = 2000
U = np.random.default_rng(0).uniform(-0.5, 0.5, 3100 + TEST)


def noise(*shape, seed=1):
    return np.random.default_rng(seed).normal(size=shape)


def test_nmse__is_1_for_the_mean_and_0_for_the_target():
    assert nmse(U, np.full_like(U, U.mean())) == pytest.approx(1)
    assert nmse(U, U[:, None]) == 0
    two = np.c_[U, U + 100]
    assert nmse(two, 0 * two + two.mean(axis=0)) == pytest.approx(1)


@given(st.integers(0, 10**6), st.integers(1, 12), st.floats(0.1, 10))
@settings(derandomize=True, deadline=None, max_examples=20, database=None)
def test_readout__is_a_scaler_and_ridge_with_the_best_validated_penalty(seed, nodes, spread):
    x = noise(150, nodes, seed=seed) * np.arange(1, nodes + 1) + 1000
    y = x[:, :1] + spread * noise(150, 3, seed=seed + 1)
    fit = RidgeReadout(y, warmup=10, train=100).fit(x)
    scaled = StandardScaler().fit(x[10:110]).transform(x)
    for column, target in enumerate(y.T):
        tried = [
            nmse(
                target[90:110],
                Ridge(alpha).fit(scaled[10:90], target[10:90]).predict(scaled[90:110]),
            )
            for alpha in PENALTIES
        ]
        assert fit.validation_nmse[column] == pytest.approx(min(tried))
        model = make_pipeline(StandardScaler(), Ridge(fit.ridge[column])).fit(
            x[10:110], target[10:110]
        )
        np.testing.assert_allclose(fit.prediction[:, column], model.predict(x[110:]))


def test_readout__learns_nothing_from_test_samples():
    x, y = noise(200, 5), noise(200, seed=2)
    before = RidgeReadout(y, warmup=0, train=150).fit(x)
    x[150:], y[150:] = 99, -99
    after = RidgeReadout(y, warmup=0, train=150).fit(x)
    np.testing.assert_array_equal(before.weights, after.weights)


@pytest.mark.parametrize("ridge", [None, 0])
def test_readout__copes_with_dark_and_repeated_nodes(ridge):
    readout = RidgeReadout(U, ridge=ridge, **SPLIT)
    np.testing.assert_allclose(readout.fit(np.zeros((len(U), 3))).prediction, U[100:3100].mean())
    assert nmse(U[3100:], readout.fit(np.c_[U, U, 0 * U]).prediction) < 1e-12


def test_readout__refuses_padding():
    with pytest.raises(InputError, match="NaN"):
        RidgeReadout(U, **SPLIT).fit(np.c_[U, np.nan * U])


@pytest.mark.parametrize("lags", [1, 7])
def test_perfect_taps__have_a_memory_of_their_number(lags):
    recall = MemoryCapacity(U, max_lag=lags + 5, **SPLIT).score(taps(U, lags + 1)[:, 1:])
    np.testing.assert_allclose(recall.by_lag[:lags], 1)
    assert abs(recall.total - lags - 5 / TEST) < 4 * np.sqrt(2 * 5) / TEST


def test_noise__scores_the_floor():
    memory = MemoryCapacity(U, max_lag=100, **SPLIT)
    totals = [memory.score(noise(len(U), 64, seed=seed)).total for seed in range(8)]
    assert abs(np.mean(totals) - memory.floor) < 4 * np.sqrt(2 * 100 / 8) / TEST
    assert memory.floor == pytest.approx(0.05, rel=0.001)


CAPACITY = {"max_lag": 10, "terms_per_degree": 60, **SPLIT}


def test_toy_system__has_its_known_capacity_in_each_degree():
    x = 2 * taps(U, 4)
    nodes = np.c_[x[:, :3], x[:, 0] * x[:, 3], eval_legendre(2, x[:, 1]), eval_legendre(3, x[:, 2])]
    mixed = np.c_[nodes @ noise(6, 6), noise(len(U), 4)]
    by_degree = ProcessingCapacity(U[:, None], **CAPACITY).score(mixed).by_degree
    np.testing.assert_allclose(by_degree, [3, 2, 1], atol=1e-3)


def test_capacity__of_a_noise_free_system_scatters_about_its_nodes():
    totals = []
    for seed in range(24):
        u = np.random.default_rng(seed).uniform(-0.5, 0.5, len(U))
        capacity = ProcessingCapacity(u, **CAPACITY | {"max_degree": 1})
        totals.append(capacity.score(taps(u, 6) @ noise(6, 3, seed=seed)).total)
    assert abs(np.mean(totals) - 3) < 4 * np.std(totals, ddof=1) / np.sqrt(24) < 0.03
    assert max(totals) > 3.001  # as measured, and not scaled back


def test_fit__predicts_new_responses_and_survives_saving(tmp_path):
    x = noise(400, 3) + 1000
    y = np.c_[x @ [1, -2, 0.5] + 7, x[:, 0]]
    fit = RidgeReadout(y[:300], warmup=0, train=200).fit(x[:300])
    np.testing.assert_allclose(fit.intercept, [7, 0], atol=1e-4)
    np.testing.assert_allclose(fit.predict(x[200:300]), fit.prediction)
    fit.save(tmp_path / "readout")
    np.testing.assert_allclose(Fit.load(tmp_path / "readout").predict(x[300:]), y[300:])
    with pytest.raises(InputError, match=r"give shape \(samples, 3\)"):
        fit.predict(x[:, :2])


def test_saved_readout__is_never_unpickled(tmp_path):
    np.savez(tmp_path / "readout.npz", **dict.fromkeys(Fit._fields, np.array([{}])))
    with pytest.raises(InputError, match="not a readout"):
        Fit.load(tmp_path / "readout.npz")


def test_capacity__of_noise_is_under_the_threshold():
    assert not ProcessingCapacity(U, **CAPACITY).score(noise(len(U), 30))[0].any()


def test_consistency__is_the_share_of_variance_that_the_input_explains():
    signal = noise(5000, 4) + np.array([0, 10, 20, 30])
    found = consistency(signal + noise(5000, 4, seed=2), signal + noise(5000, 4, seed=3))
    assert abs(found - 0.5) < 4 * 0.75 / np.sqrt(20_000)


def test_error_rate__decides_for_the_nearest_level():
    assert error_rate([-3, -1, 1, 3], [-9, -0.1, 2.1, 2.1], (-3, -1, 1, 3)) == 0.25


def test_recognition__counts_whole_periods():
    shapes = waveforms(8)
    target, output = shapes[[0, 1, 1, 0, 0]].ravel()[:-1], shapes[[0, 1, 0, 0, 1]].ravel()[:-1]
    assert recognition(target, output, shapes) == 0.75


@given(st.integers(0, 10**6), st.integers(1, 700), st.integers(1, 40), st.integers(0, 8191))
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
def test_sums_of_counts__are_exact_up_to_their_limit(seed, samples, nodes, largest):
    differences = np.random.default_rng(seed).choice([-largest, 1, largest], (samples, nodes))
    origin = np.arange(9000, 9000 + nodes, dtype=np.float32)
    sums, products = sums_of_counts(np.float32(differences + origin), origin)
    np.testing.assert_array_equal(sums, differences.sum(axis=0))
    np.testing.assert_array_equal(products, differences.T @ differences)


@pytest.mark.parametrize("odd_one", [3, 0.5, 9000, 1e12])
def test_counts__give_the_fit_of_the_same_numbers_in_double_precision(odd_one):
    counts = np.random.default_rng(0).poisson(200 + 100 * taps(U, 20)).astype(np.float32)
    counts[777, 5] = odd_one
    readout = RidgeReadout(np.c_[U, np.roll(U, 3)], **SPLIT)
    for found, expected in zip(readout.fit(counts), readout.fit(counts.astype(float)), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-10)
