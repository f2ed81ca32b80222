"""The field's benchmark series, each to its published definition."""

import itertools
import math

import numpy as np

from laser_rc.arrays import Floats


def random_stream(seed: int, stream: int = 0) -> np.random.RandomState:
    # NumPy has frozen RandomState's distributions, so an input stays the same in later versions.
    return np.random.RandomState(np.random.PCG64([seed, stream, 2]))


def mackey_glass(samples: int, step: float = 0.3, seed: int = 0) -> Floats:
    """dx/dt = 0.2 x(t−17) / (1 + x(t−17)¹⁰) − 0.1 x, sampled every `step` (Mackey and Glass 1977).

    Integrated by the trapezoid rule at 0.05 from a random history, less 1,020 units of transient.
    Only + × ÷ are used, because chaos would magnify any difference between maths libraries.
    """
    dt, per_delay, transient = 0.05, 340, 60
    kept, gained = (1 - 0.05 * dt) / (1 + 0.05 * dt), dt / 2 / (1 + 0.05 * dt)
    past = random_stream(seed).uniform(0.5, 1.3, per_delay + 1)
    delays = []
    for _ in range(transient + math.ceil(samples * step / 17) + 1):
        fifth = past * past * past * past * past
        forcing = 0.2 * past / (1 + fifth * fifth)
        pushes = (gained * (forcing[:-1] + forcing[1:])).tolist()
        path = itertools.accumulate(
            pushes, lambda x, push: kept * x + push, initial=float(past[-1])
        )
        past = np.fromiter(path, float)
        delays.append(past[:-1])
    x = np.concatenate(delays[transient:])
    position = np.arange(samples) * (step / dt)
    before = position.astype(int)
    return x[before] + (position - before) * (x[before + 1] - x[before])


def _lorenz_step(x: float, y: float, z: float, dt: float) -> tuple[float, float, float]:
    a = b = c = sum_a = sum_b = sum_c = 0.0
    for ahead, weight in (0.0, 1.0), (dt / 2, 2.0), (dt / 2, 2.0), (dt, 1.0):
        p, q, r = x + ahead * a, y + ahead * b, z + ahead * c
        a, b, c = 10 * (q - p), p * (28 - r) - q, p * q - 8 / 3 * r
        sum_a, sum_b, sum_c = sum_a + weight * a, sum_b + weight * b, sum_c + weight * c
    return x + dt / 6 * sum_a, y + dt / 6 * sum_b, z + dt / 6 * sum_c


def lorenz(samples: int, step: float = 0.02, seed: int = 0) -> Floats:
    """x′ = 10 (y − x), y′ = x (28 − z) − y, z′ = x y − 8 z / 3, every `step` (Lorenz 1963).

    Integrated by fourth-order Runge-Kutta at 0.01 or less from a random point, less 30 units of
    transient. The shape is (sample, 3).
    """
    x, y, z = random_stream(seed).uniform((-15, -15, 5), (15, 15, 40)).tolist()
    for _ in range(3000):
        x, y, z = _lorenz_step(x, y, z, 0.01)
    parts, path = math.ceil(step / 0.01 - 1e-9), np.empty((samples, 3))
    for sample in range(samples):
        path[sample] = x, y, z
        for _ in range(parts):
            x, y, z = _lorenz_step(x, y, z, step / parts)
    return path


def waveforms(period: int) -> Floats:
    """One period of the sine and of the square wave, on [0, 1]; shape (2, period)."""
    phase = np.arange(period) / period
    return np.array([0.5 + 0.5 * np.sin(2 * np.pi * phase), phase < 0.5])


def sine_square(samples: int, period: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Random sine and square periods on [0, 1], and 1 where it is a square (Paquot et al. 2012)."""
    is_square = random_stream(seed).random_sample(samples // period + 1) < 0.5
    wave = waveforms(period)[is_square.astype(int)].ravel()
    return wave[:samples], np.repeat(is_square, period)[:samples].astype(float)


def narma(samples: int, order: int = 10, seed: int = 0) -> tuple[Floats, Floats]:
    """u[t], uniform on [0, 0.5], and y[t+1] (Atiya and Parlos 2000), with n = `order`:

    y[t+1] = 0.3 y[t] + 0.05 y[t] (y[t] + … + y[t−n+1]) + 1.5 u[t−n+1] u[t] + 0.1

    Orders 11 to 20 have the constant 0.01 and are wrapped in tanh. Higher ones have 0.2, 0.04 and
    0.001 for 0.3, 0.05 and 0.1. Where y diverges, the 10 n samples that led there are drawn again.
    """
    kept, mixed, constant = (0.2, 0.04, 0.001) if order > 20 else (0.3, 0.05, 0.1)
    stream = random_stream(seed)
    u = [0.0] * order + stream.uniform(0, 0.5, samples).tolist()
    y = [0.0] * (order + samples + 1)
    t = order
    while t < order + samples:
        value = y[t] * (kept + mixed * math.fsum(y[t - order + 1 : t + 1]))
        value += 1.5 * u[t - order + 1] * u[t]
        y[t + 1] = math.tanh(value + 0.01) if 10 < order <= 20 else value + constant
        t += 1
        if y[t] > 1.5:
            start = max(order, t - 10 * order)
            u[start:t], t = stream.uniform(0, 0.5, t - start).tolist(), start
    return np.array(u[order:]), np.array(y[order + 1 :])


_ECHOES = (0.08, -0.12, 1.0, 0.18, -0.1, 0.091, -0.05, 0.04, 0.03, 0.01)


def channel(samples: int, snr: float, seed: int = 0) -> tuple[Floats, Floats]:
    """What is received and the symbols d sent, from {−3, −1, 1, 3} (Jaeger and Haas 2004).

    q[n] = 0.08 d[n+2] − 0.12 d[n+1] + d[n] + 0.18 d[n−1] − 0.1 d[n−2] + 0.091 d[n−3]
    − 0.05 d[n−4] + 0.04 d[n−5] + 0.03 d[n−6] + 0.01 d[n−7] is received as
    q + 0.036 q² − 0.011 q³ plus Gaussian noise, `snr` dB below that signal's variance.
    """
    symbols = 2.0 * np.floor(random_stream(seed).uniform(0, 4, samples + 9)) - 3
    q = sum(echo * symbols[9 - lag : samples + 9 - lag] for lag, echo in enumerate(_ECHOES))
    clean = np.asarray(q + 0.036 * q * q - 0.011 * q * q * q)
    noise = random_stream(seed, 1).standard_normal(samples) * clean.std() * 10 ** (-snr / 20)
    return clean + noise, symbols[7:-2]


def parity(samples: int, order: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Random bits b[t], and (b[t] + … + b[t−order+1]) mod 2 (Bertschinger and Natschläger 2004)."""
    bits = (random_stream(seed).random_sample(samples) < 0.5).astype(float)
    return bits, np.convolve(bits, np.ones(order))[:samples] % 2
