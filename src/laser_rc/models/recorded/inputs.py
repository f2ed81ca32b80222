"""What the past of an input (sample, channel) leaves open."""

import numpy as np

from laser_rc.arrays import Floats

_LAGS = 8
_LEAST_SURPRISE = 0.01


def unexplained(values: Floats, by: Floats) -> Floats:
    """What least squares on the columns of `by` leaves of `values`."""
    values, by = values - values.mean(axis=0), by - by.mean(axis=0)
    return values - by @ np.linalg.lstsq(by, values)[0]


def _past(u: Floats) -> Floats:
    """The last few inputs, side by side, for all but the first samples."""
    lags = max(1, min(_LAGS, len(u) // (16 * u.shape[1])))
    return np.hstack([u[lags - lag : len(u) - lag] for lag in range(1, lags + 1)])


def is_smooth(u: Floats) -> bool:
    """Whether its past all but gives the next sample, so that a shift by one hardly shows."""
    past = _past(u)
    left = unexplained(u[-len(past) :], past)
    return bool(left.var(axis=0).sum() < _LEAST_SURPRISE * u.var(axis=0).sum())


def surprises(u: Floats) -> Floats:
    """What the last few inputs and their squares do not foretell of each, scaled to length 1."""
    past, news = _past(u), np.zeros(u.shape)
    news[-len(past) :] = unexplained(u[-len(past) :], np.c_[past, past**2])
    return news / (np.linalg.norm(news, axis=0) + 1e-300)
