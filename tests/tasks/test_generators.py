import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.signal import lfilter

from laser_rc.tasks import generators, make_series
from laser_rc.tasks.forecasts import LORENZ_EXPONENT, MACKEY_GLASS_EXPONENT


def test_mackey_glass__solves_its_equation_on_the_known_attractor():
    x = generators.mackey_glass(20_000, step=0.1)
    delayed, now = x[:-170], x[170:]
    slope = 0.2 * delayed / (1 + delayed**10) - 0.1 * now
    np.testing.assert_allclose(
        now[1:500] - now[0], cumulative_trapezoid(slope[:500], dx=0.1), atol=1e-4
    )
    assert (x.min(), x.max()) == pytest.approx((0.42, 1.32), abs=0.02)


@pytest.mark.parametrize("kind", ["mackey-glass", "pattern"])
@pytest.mark.parametrize("horizon", [1, 7])
def test_horizon__shifts_the_target_and_leaves_the_input(kind, horizon):
    u, target = make_series(kind, horizon=horizon)
    np.testing.assert_array_equal(u, make_series(kind, horizon=0).input)
    np.testing.assert_array_equal(target[:-horizon], u[horizon:])
    assert len(u) == len(target) == 7100


def test_mackey_glass__is_centred_on_its_training_samples():
    assert make_series("mackey-glass").input[100:5100].mean() == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize(
    ("order", "kept", "mixed", "finish"),
    [
        (10, 0.3, 0.05, lambda v: v + 0.1),
        (20, 0.3, 0.05, lambda v: np.tanh(v + 0.01)),
        (30, 0.2, 0.04, lambda v: v + 0.001),
    ],
)
def test_narma__follows_its_recurrence_even_where_it_was_redrawn(order, kept, mixed, finish):
    u, following = generators.narma(200_000, order)
    y = np.r_[0, following[:-1]]
    t = np.arange(order, len(u))
    recent = np.convolve(y, np.ones(order))[t]
    expected = finish(kept * y[t] + mixed * y[t] * recent + 1.5 * u[t - order + 1] * u[t])
    np.testing.assert_allclose(following[t], expected, rtol=1e-12)
    assert following.max() <= 1.5
    assert 0 <= u.min() < u.max() <= 0.5


def test_sine_square__labels_each_period_by_its_shape():
    u, target = make_series("sine-square", warmup=0, train=600, test=600)
    for wave, labels in zip(u.reshape(-1, 12), target.reshape(-1, 12), strict=True):
        square, sine = np.repeat([0.5, -0.5], 6), 0.5 * np.sin(np.arange(12) * np.pi / 6)
        np.testing.assert_allclose(wave, square if labels.all() else sine, atol=1e-7)
        assert labels.all() or not labels.any()
    assert abs(target.mean() - 0.5) < 4 * 0.5 / np.sqrt(100)


def test_channel__has_the_published_echoes_distortion_and_noise():
    clean, d = generators.channel(20_000, snr=300)
    n = np.arange(7, len(d) - 2)
    q = 0.08 * d[n + 2] - 0.12 * d[n + 1] + d[n] + 0.18 * d[n - 1] - 0.1 * d[n - 2]
    q += 0.091 * d[n - 3] - 0.05 * d[n - 4] + 0.04 * d[n - 5] + 0.03 * d[n - 6] + 0.01 * d[n - 7]
    np.testing.assert_allclose(clean[n], q + 0.036 * q**2 - 0.011 * q**3, atol=1e-9)
    noise = generators.channel(20_000, snr=20)[0] - clean
    assert noise.var() / clean.var() == pytest.approx(0.01, rel=4 * np.sqrt(2 / 20_000))
    assert set(d) == {-3, -1, 1, 3}
    np.testing.assert_array_equal(make_series("channel").target[2:], d[:7098])


def test_parity__is_that_of_the_bits_before_the_lag():
    u, target = make_series("parity", order=3, target_lag=2)
    bits = u > 0
    np.testing.assert_array_equal(target[4:], bits[2:-2] ^ bits[1:-3] ^ bits[:-4])


def assert_mean_growth_is(expected, growths):
    """The growths are those of a small error over successive stretches, per unit of time."""
    means = np.reshape(growths, (20, -1)).mean(axis=1)
    error = means.std(ddof=1) / np.sqrt(len(means))
    assert abs(means.mean() - expected) < 3 * error < 0.1 * expected


def test_lorenz__has_the_lyapunov_exponent_that_forecasts_assume():
    point, error, growths = generators.lorenz(1)[0].tolist(), np.array([1e-8, 0, 0]), []
    for _ in range(610):
        other = (point + error).tolist()
        for _ in range(50):
            point, other = (generators._lorenz_step(*each, 0.02) for each in (point, other))
        error = np.subtract(other, point)
        growths.append(np.log(growth := np.linalg.norm(error) / 1e-8))
        error /= growth
    assert_mean_growth_is(LORENZ_EXPONENT, growths[10:])


def mackey_glass_growths(seed):
    """By the linearised equation, one delay at a time."""
    x = generators.mackey_glass(170 * 20_020, step=0.1, seed=seed)
    slopes = 0.2 * (1 - 9 * x**10) / (1 + x**10) ** 2
    error, growths, kept = np.ones(171), [], 0.995 / 1.005
    for first in range(0, len(x) - 170, 170):
        push = slopes[first : first + 171] * error
        pushes = np.r_[error[-1], 0.05 / 1.005 * (push[1:] + push[:-1])]
        error = lfilter([1], [1, -kept], pushes)
        growths.append(np.log(growth := np.linalg.norm(error)) / 17)
        error /= growth
    return growths[-20_000:]


@pytest.mark.system
def test_mackey_glass__has_the_lyapunov_exponent_that_forecasts_assume():
    assert_mean_growth_is(MACKEY_GLASS_EXPONENT, list(map(mackey_glass_growths, range(3))))
