"""Tell whether states (sample, node) answer to an input (sample, channel), and through which mask.

Both hold training samples only.
"""

import math
from typing import NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.recorded.inputs import surprises, unexplained
from laser_rc.models.recorded.resampling import fft_size

MOST_NEEDED = 0.6
"""Beyond this, a correlation tells a like input from the true one no better."""
_MOST_VALUES = 1 << 21
_MASK_TAPS = 4
_PARTS = 6


class Match(NamedTuple):
    correlation: float
    """Of the input with a weighted sum of the states, on samples that did not set the weights."""
    needed: float
    """What chance cannot give. A smooth input often resembles others, and so needs more."""

    def __str__(self) -> str:
        return f"their correlation is {self.correlation:.2f}, where {self.needed:.2f} is needed"


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean(axis=0, dtype=float)
    return centred / np.where(np.ptp(centred, axis=0) > 0, centred.std(axis=0), np.inf)


def _head(states: Floats, u: Floats) -> tuple[Floats, Floats]:
    count = max(_MOST_VALUES // states.shape[1], 1000)
    return _standardised(states[:count]), _standardised(u[:count])


def _autocorrelation(series: Floats) -> Floats:
    power = np.abs(np.fft.rfft(series, fft_size(2 * len(series)))) ** 2
    return np.fft.irfft(power)[: len(series) // 4 + 1] / len(series)


def match(states: Floats, u: Floats) -> Match:
    """For the channel that the states follow best."""
    states, u = _head(states, u)
    first, second = slice(len(u) // 2), slice(len(u) // 2, None)
    weights = [_standardised(states[half]).T @ u[half] for half in (second, first)]
    weights = [each / (np.linalg.norm(each, axis=0) + 1e-300) for each in weights]
    sums = _standardised(np.r_[states[first] @ weights[0], states[second] @ weights[1]])
    correlations = (sums * u).mean(axis=0)
    best = correlations.argmax()
    # Bartlett's formula: so many samples in a row count as one.
    run = 2 * float(_autocorrelation(sums[:, best]) @ _autocorrelation(u[:, best])) - 1
    return Match(float(correlations[best]), min(5 * math.sqrt(max(run, 1) / len(u)), MOST_NEEDED))


def _strongest_pattern(states: Floats, u: Floats) -> tuple[Floats, Floats]:
    """The weights of the nodes and of the channels that go together best."""
    of_nodes, _, of_channels = np.linalg.svd(states.T @ u, full_matrices=False)
    return of_nodes[:, 0], of_channels[0]


def lost_part(states: Floats, u: Floats) -> slice | None:
    """Samples in which the states do not follow the input, although they do so elsewhere."""
    states, u = _head(states, u)
    of_nodes, of_channels = _strongest_pattern(states, u)
    answer, signal = states @ of_nodes, u @ of_channels
    edges = np.linspace(0, len(u), _PARTS + 1).astype(int)[:-1]
    energy = np.add.reduceat(signal**2, edges) + 1e-9
    gains = np.add.reduceat(answer * signal, edges) / energy
    doubts = 3 * answer.std() / np.sqrt(energy)
    worst = int((gains + doubts).argmin())
    if gains[worst] + doubts[worst] > 0.6 * np.median(gains[gains >= np.median(gains)]):
        return None
    return slice(edges[worst], edges[worst] + len(u) // _PARTS)


def foreign_share(states: Floats, u: Floats) -> float:
    """The share of the mask's pattern in the states that some other input must have put there.

    Noise and a laser's own dynamics spread over all patterns, and so do not count.
    """
    states, u = _head(states, u)
    pattern = _strongest_pattern(states, u)[0]
    shifts = np.unique(np.linspace(0, len(pattern), 8, endpoint=False).astype(int))
    sums = states @ np.transpose([np.roll(pattern, shift) for shift in shifts])
    lags = max(1, min(8, len(u) // (40 * u.shape[1])))
    recent = np.hstack([u[lags - lag : len(u) - lag] for lag in range(lags)])
    left = unexplained(sums[lags:], np.c_[recent, recent**2, recent**3])
    # Noise is also gone by the next sample, which a like but different input is not.
    lasting = (left[1:] * left[:-1]).mean(axis=0)
    excess = lasting[0] - np.median(np.abs(lasting[1:] if len(lasting) > 1 else lasting))
    return float(excess - 4 * left[:, 0].var() / math.sqrt(len(left))) / float(sums[:, 0].var())


def mask_fits(states: Floats, u: Floats, masks: Floats) -> Floats:
    """For each mask (mask, node) of the first channel, the share of the response that it explains.

    A mask may be shifted, and smoothed over a few slots.
    """
    count = max(_MOST_VALUES // states.shape[1], 1000)
    near = u[:count][:-2] + u[:count][1:-1] + u[:count][2:]
    response = np.linalg.lstsq(near - near.mean(axis=0), states[:count][1:-1])[0][0]
    # Taking off what its last two slots foretell undoes the slowness of a laser.
    sharpened = unexplained(response, np.c_[np.roll(response, 1), np.roll(response, 2)])
    return np.array([max(_fit(response, mask), _fit(sharpened, mask)) for mask in masks])


def _fit(response: Floats, mask: Floats) -> float:
    nodes, taps = len(response), np.arange(_MASK_TAPS)
    seen, own = (np.fft.fft(each - each.mean()) for each in (response, mask))
    gram = np.fft.ifft(np.abs(own) ** 2).real[np.abs(taps - taps[:, None]) % nodes]
    products = np.fft.ifft(seen * own.conj()).real[(np.arange(nodes) + taps[:, None]) % nodes]
    explained = (products * (np.linalg.pinv(gram) @ products)).sum(axis=0)
    return float(explained.max() / (nodes * response.var() + 1e-300))


def answered_lags(states: Floats, u: Floats, lags: range) -> Floats:
    """How strongly the states follow what was new in the input at each lag, in standard errors."""
    states, u = _head(states, u)
    news = surprises(u)
    return np.array([np.abs(states.T @ np.roll(news, lag, axis=0)).max() for lag in lags])
