import numba
import numpy as np
import pytest
from scipy import stats

from laser_rc.equations.numbers import Real as Traced
from laser_rc.equations.numbers import components, operand
from laser_rc.equations.system import parameter
from laser_rc.equations.terms import evaluator, leaf
from laser_rc.kernels import elementary
from laser_rc.kernels.lanes import load, store
from laser_rc.kernels.variates import normal, poisson

FORMS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: 1.5 - a,
    lambda a, b: np.float64(0.7) * a,
    lambda a, b: a / (2 + abs(b)),
    lambda a, b: a**2 - b**3,
    lambda a, b: (1 + abs(a)) ** -1.5,
    lambda a, b: (1 + abs(a)) ** np.sin(b.real),
    lambda a, b: a.real ** np.floor(2 + np.sin(b.real)),
    lambda a, b: 2 ** np.tanh(a.real),
    lambda a, b: a * np.exp(1j * b.real),
    lambda a, b: np.conj(a) * b / (1 + 2j),
    lambda a, b: abs(a) ** 2,
    lambda a, b: np.where(a.real > b.imag, a, b),
    lambda a, b: np.where((a.real <= 0.3) & (b.real != 0), 1, b),
    lambda a, b: np.clip(a.real, -0.5, np.maximum(b.imag, 0)),
    lambda a, b: np.log(1 + np.sqrt(abs(a))) + np.cos(b.real),
]


@pytest.mark.parametrize("seed", range(40))
def test_traced_formula__gives_what_numpy_does(seed):
    rng = np.random.default_rng(seed)
    given = dict(zip("xyp", rng.normal(size=3), strict=True))
    plain = list(given.values())
    traced = [Traced.of(leaf("state", "x")), Traced.of(leaf("count", "y")), parameter("p")]
    for _ in range(8):
        form, (a, b) = FORMS[rng.integers(len(FORMS))], rng.integers(len(plain), size=2)
        plain.append(form(plain[a], plain[b])[()])
        traced.append(form(traced[a], traced[b]))
    for expected, found in zip(plain, traced, strict=True):
        value = complex(*evaluator(map(operand, components(found)))(given))
        assert value == pytest.approx(expected, rel=1e-9, abs=1e-12)


@numba.njit
def _apply(x, found):
    for row in range(len(x)):
        value = load(x, row, 16)
        store(found[0], row, elementary.exp(value))
        store(found[1], row, elementary.log(value))
        store(found[2], row, elementary.sin(value))
        store(found[3], row, elementary.cos(value))
        store(found[4], row, elementary.tanh(value))
        store(found[5], row, elementary.absolute(value))


def test_functions_on_lanes__are_right_to_single_precision():
    x = np.r_[np.linspace(-80, 80, 1597), np.geomspace(1e-30, 80, 400), 0, -200, np.nan]
    x = x.astype(np.float32).reshape(-1, 16)
    found = np.empty((6, *x.shape), np.float32)
    _apply(x, found)
    for values, function in zip(found, (np.exp, np.log, np.sin, np.cos, np.tanh, abs), strict=True):
        with np.errstate(all="ignore"):
            expected = function(x.astype(float))
        keep = ~np.isnan(x) if function is np.tanh else slice(None)
        least = 1e-38 if function is np.exp else 3e-7
        np.testing.assert_allclose(values[keep], expected[keep], rtol=5e-7, atol=least)


@numba.njit
def _draw(words, means, found):
    mean = load(means, 0, 16)
    for row in range(len(words)):
        word = load(words, row, 16)
        store(found[0], row, poisson(mean, word, mean > -1.0))
        store(found[1], row, normal(word, 1))


def test_variates__have_the_moments_of_poisson_and_normal_ones():
    means = np.array([[0, 0.01, 0.3, 1, 2, 4, 7, 9.9, 10, 11, 15, 30, 100, 1e3, 1e4, 1e5]], "f")
    words = np.random.default_rng(0).integers(2**32, size=(200_000, 16), dtype=np.uint32)
    found = np.empty((2, *words.shape), np.float32)
    _draw(words, means, found)
    counts, z, mean, error = *found.astype(float), means[0], 4.5 / np.sqrt(len(words))
    assert (counts == np.abs(np.rint(counts))).all()
    assert (abs(counts.mean(0) - mean) <= error * np.sqrt(mean)).all()
    assert (abs(counts.var(0) - mean) <= error * np.sqrt(mean + 2 * mean**2)).all()
    np.testing.assert_allclose(stats.skew(counts[:, 4:]), mean[4:] ** -0.5, atol=error * 3)
    for power, moment in enumerate([0, 1, 0, 3], 1):
        assert abs((z**power).mean() - moment) < 4 * stats.sem(z.ravel() ** power)
