import numpy as np
import pytest

from laser_rc.readout import light
from laser_rc.readout.detector import detect
from laser_rc.readout.options import Readout
from laser_rc.validation import InputError

STEADY = np.full((1000, 50), 100.0)


def through(signal, training=slice(None), **options):
    return detect(signal, Readout(**options), training=training)


@pytest.mark.parametrize(
    ("options", "mean", "variance"),
    [({"efficiency": 0.3}, 30, 21), ({"efficiency": 0.02}, 2, 1.96), ({"noise": 5}, 100, 25)],
)
def test_detector__adds_its_known_noise(options, mean, variance):
    seen = through(STEADY, **options)
    assert abs(seen.mean() - mean) < 4 * np.sqrt(variance / seen.size)
    assert seen.var() == pytest.approx(variance, rel=4 * np.sqrt(2 / seen.size))


def test_bandwidth__is_refused_on_responses_that_are_already_sampled():
    with pytest.raises(InputError, match="acts on the light"):
        through(STEADY, bandwidth=1e8)


def test_adc__has_its_levels_over_the_training_range():
    ramp = np.arange(40.0)[:, None]
    assert np.unique(through(ramp, slice(31), adc_bits=2)).tolist() == [0, 10, 20, 30]


@pytest.mark.parametrize(
    ("distribution", "parameter", "expected"), [("poisson", 3, 1), ("geometric", 0.25, 2)]
)
def test_g2__tells_coherent_from_thermal_light(distribution, parameter, expected):
    counts = getattr(np.random.default_rng(0), distribution)(parameter, (20, 10_000))
    found = np.array([light.g2(run - (distribution == "geometric"), 2) for run in counts])
    assert (abs(found.mean(axis=0) - [expected, 1, 1]) < 4 * found.std(axis=0) / np.sqrt(19)).all()


def test_spectrum__of_white_noise_integrates_to_its_variance():
    density = light.spectrum(np.random.default_rng(0).normal(50, 3, 200_000), 1e-10)
    assert density.mean() * 5e9 == pytest.approx(9, rel=4 * np.sqrt(2 / 200_000))
