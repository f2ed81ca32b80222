"""What responses hold of past input: linear memory, and capacity by degree."""

import itertools
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats, as_signal
from laser_rc.readout.metrics import correlations, standardised
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.validation import InputError

_FALSE_ALARM = 0.01


def taps(u: ArrayLike, count: int) -> Floats:
    """Column i holds u delayed by i samples, with zeros before its start; shape (sample, count)."""
    padded = np.pad(as_signal(u), (count - 1, 0))
    return np.lib.stride_tricks.sliding_window_view(padded, count)[:, ::-1].copy()


def _readout_of_the_past(
    targets: Floats, longest_lag: int, warmup: int, train: int, ridge: float | None
) -> RidgeReadout:
    # Samples with no past that long cannot be trained on.
    lost = max(0, longest_lag - warmup)
    return RidgeReadout(targets, warmup=warmup + lost, train=train - lost, ridge=ridge)


def _require_positive(**counts: int) -> None:
    for name, count in counts.items():
        if count < 1:
            raise InputError(f"{name}: give 1 or more, not {count}")


def noise_floor(max_lag: int, test: int) -> float:
    """The memory capacity that chance gives on `test` independent samples."""
    return max_lag / (test - 1)


class Recall(NamedTuple):
    """How well responses remember their input."""

    by_lag: Floats
    """m(i) for i from 1 to `max_lag`."""
    total: float
    """Their sum, the memory capacity."""
    validation_total: float
    """Its like on validation samples, for choosing among reservoirs."""
    ridge: float
    """The penalty, as a median over the lags."""


class MemoryCapacity:
    """m(i), the squared correlation on test samples between u[n−i] and its readout, and their sum.

    These are the paper's Eqs. 2 and 3. `floor` is what white noise would score. On a smooth `u`,
    responses to any other draw of it score far more.

    >>> u = np.random.default_rng(0).uniform(-0.5, 0.5, 3000)
    >>> round(MemoryCapacity(u, warmup=100, train=2000, max_lag=5).score(taps(u, 4)).total)
    3
    """

    def __init__(
        self, u: ArrayLike, *, warmup: int, train: int, max_lag: int, ridge: float | None = None
    ) -> None:
        _require_positive(max_lag=max_lag)
        targets = taps(u, max_lag + 1)[:, 1:]
        self._readout = _readout_of_the_past(targets, max_lag, warmup, train, ridge)
        self._standard = standardised(self._readout.test_targets)
        self.floor = noise_floor(max_lag, len(self._standard))

    def score(self, responses: ArrayLike) -> Recall:
        """The `Recall` of `responses` (sample, node)."""
        fit = self._readout.fit(responses)
        by_lag = correlations(self._standard, fit.prediction) ** 2
        validation = np.maximum(1 - fit.validation_nmse, 0).sum()
        return Recall(by_lag, float(by_lag.sum()), float(validation), float(np.median(fit.ridge)))


class Capacity(NamedTuple):
    """How many functions of their input responses can give."""

    by_degree: Floats
    """From degree 1."""
    total: float
    """The sum over the degrees."""
    validation_total: float
    """Its like on validation samples, for choosing among reservoirs."""


def _lag_window(degree: int, max_lag: int, terms: int) -> int:
    """The most lags, from 0, whose products of this degree number no more than `terms`."""
    sizes = range(1, max_lag + 2)
    return max(size for size in sizes if math.comb(size + degree - 1, degree) <= terms)


class ProcessingCapacity:
    """Information processing capacity by degree (Dambre et al., Sci. Rep. 2, 514, 2012).

    `u` must be independent and uniform on ±0.5. The targets are products of Legendre polynomials
    of delayed inputs, and each has the capacity 1 − NMSE on the test samples. One below
    `threshold` counts as 0: chance alone gets any target past it in one run of a hundred.
    N responses have a capacity of N at most, so an excess over N is sampling error.
    """

    def __init__(
        self,
        u: ArrayLike,
        *,
        warmup: int,
        train: int,
        max_lag: int = 100,
        max_degree: int = 3,
        terms_per_degree: int = 500,
        ridge: float | None = None,
    ) -> None:
        from scipy.special import chdtri, eval_legendre  # slow to import and seldom needed

        _require_positive(max_lag=max_lag, max_degree=max_degree, terms_per_degree=terms_per_degree)
        if np.abs(as_signal(u)).max() > 0.5:
            raise InputError("u: capacity needs independent input, uniform on ±0.5")
        degrees = range(1, max_degree + 1)
        windows = [_lag_window(degree, max_lag, terms_per_degree) for degree in degrees]
        delayed = {
            d: taps(eval_legendre(d, 2 * np.asarray(u)), windows[0]).T.copy() for d in degrees
        }
        products = [
            Counter(lags)
            for degree, window in zip(degrees, windows, strict=True)
            for lags in itertools.combinations_with_replacement(range(window), degree)
        ]
        targets = np.array(
            [math.prod(delayed[power][lag] for lag, power in term.items()) for term in products]
        )
        self._degrees = np.array([term.total() for term in products])
        self._readout = _readout_of_the_past(targets.T, windows[0] - 1, warmup, train, ridge)
        self._variance = self._readout.test_targets.var(axis=0)
        tested = len(self._readout.test_targets)
        self.threshold = float(chdtri(1, _FALSE_ALARM / len(products))) / tested

    def score(self, responses: ArrayLike) -> Capacity:
        """The `Capacity` of `responses` (sample, node)."""
        fit = self._readout.fit(responses)
        errors = np.subtract(fit.prediction, self._readout.test_targets, out=fit.prediction)
        capacities = 1 - np.einsum("ij,ij->j", errors, errors) / len(errors) / self._variance
        by_degree: Any = np.bincount(self._degrees, capacities * (capacities > self.threshold))[1:]
        validation = 1 - fit.validation_nmse
        counted = float(validation[validation > self.threshold].sum())
        return Capacity(by_degree, float(by_degree.sum()), counted)
