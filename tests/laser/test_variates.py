import numba
import numpy as np
import pytest
from scipy import stats

from laser_rc.kernels.lanes import load, store
from laser_rc.kernels.variates import (
    BELL_KURTOSIS,
    UNIFORM_VARIANCE,
    WAIT,
    bell,
    event_stream,
    fraction,
    next_event,
    next_word,
    small_poisson,
    uniform,
)

STEPS = 50_000
COUNT = 16 * STEPS


@numba.njit
def _draw(words, out):
    generator = load(words, 0, 16), load(words, 1, 16), load(words, 2, 16), load(words, 3, 16)
    for step in range(STEPS):
        word, generator = next_word(generator)
        wait, choice, stream = next_event(event_stream(word))
        unit = UNIFORM_VARIANCE**-0.5
        store(out[0], step, bell(word))
        store(out[1], step, uniform(word, 3) * unit)
        store(out[2], step, uniform(word, 4) * unit)
        store(out[3], step, uniform(word, 5) * unit)
        store(out[4], step, wait * (1 / WAIT))
        store(out[5], step, choice - 1.0)
        store(out[6], step, next_event(stream)[0] * (1 / WAIT))
        store(out[7], step, small_poisson(choice * 0.0 + 0.8, fraction(word, 0)))


@pytest.fixture(scope="module")
def draws():
    out = np.empty((8, STEPS, 16), np.float32)
    _draw(np.random.default_rng(0).integers(2**32, size=(4, 16), dtype=np.uint32), out)
    return out.reshape(8, -1).astype(float)


@numba.njit
def _wait(words, out):
    store(out, 0, next_event(load(words, 0, 16))[0])


def test_waiting_time__is_never_negative_for_the_highest_words():
    streams = [
        sign * (2**31 - 1 - 40 * lane) * pow(0x915F77F5, -1, 2**32) % 2**32
        for lane in range(8)
        for sign in (1, -1)
    ]
    waits = np.empty((1, 16), np.float32)
    _wait(np.array([streams], np.uint32), waits)
    assert ((waits >= 0) & (waits < 1e-6 * WAIT)).all()


def assert_mean(values, expected):
    assert abs(values.mean() - expected) < 4 * values.std() / np.sqrt(len(values))


def test_variates__have_their_distributions_and_are_uncorrelated(draws):
    for values in draws[:4]:
        assert_mean(values, 0)
        assert_mean(values**2, 1)
    assert_mean(draws[0] ** 4, BELL_KURTOSIS)
    assert stats.kstest(draws[4], "expon").pvalue > 1e-4
    assert stats.kstest(draws[5], "uniform").pvalue > 1e-4
    for count in range(4):
        assert_mean(draws[7] == count, stats.poisson.pmf(count, 0.8))
    assert np.abs(np.corrcoef(draws[:7]) - np.eye(7)).max() < 4 / np.sqrt(COUNT)
