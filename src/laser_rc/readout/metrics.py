"""Scores of a prediction against its target."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats
from laser_rc.validation import InputError


def _paired(target: ArrayLike, prediction: ArrayLike) -> tuple[Floats, Floats]:
    wanted, got = np.squeeze(np.asarray(target, float)), np.squeeze(np.asarray(prediction, float))
    if wanted.shape != got.shape:
        raise InputError(f"the target has shape {wanted.shape} but the prediction {got.shape}")
    return wanted, got


def nmse(target: ArrayLike, prediction: ArrayLike) -> float:
    """Mean squared error over the target's variance (the paper's Eq. 1), averaged over targets.

    >>> nmse([0, 2], [1, 1])
    1.0
    """
    wanted, got = _paired(target, prediction)
    return float(np.mean(np.mean((wanted - got) ** 2, axis=0) / wanted.var(axis=0)))


def error_rate(target: ArrayLike, prediction: ArrayLike, levels: Sequence[float]) -> float:
    """The share of samples whose nearest level is not the target's.

    >>> error_rate([0, 1, 1, 0], [0.2, 0.9, 0.4, -1], levels=[0, 1])
    0.25
    """
    ordered = np.sort(levels)
    wanted, got = np.digitize(_paired(target, prediction), (ordered[1:] + ordered[:-1]) / 2)
    return float(np.mean(wanted != got))


def valid_samples(errors: Floats, threshold: float) -> float:
    """How long the rms of `errors` (sample, channel) stays within `threshold`.

    It is 0 before the first sample, and is taken as straight from each sample to the next.

    >>> valid_samples(np.array([[0.1], [0.3], [0.5], [0.2]]), 0.4)
    2.5
    """
    rms = np.sqrt(np.square(errors).mean(axis=1))
    if not (fails := rms > threshold).any():
        return float(len(rms))
    first = int(fails.argmax())
    before = rms[first - 1] if first else 0.0
    return float(first + (threshold - before) / (rms[first] - before))


def recognition(target: Floats, prediction: Floats, shapes: Floats) -> float:
    """The share of periods whose output is nearer the right one of `shapes` (shape, period).

    Both series start with a period; an unfinished one at the end is left out.
    """
    period = shapes.shape[1]
    periods = np.array(_paired(target, prediction))[:, : len(target) // period * period]
    distances = ((periods.reshape(2, -1, 1, period) - shapes) ** 2).sum(axis=-1)
    wanted, got = distances.argmin(axis=-1)
    return float(np.mean(wanted == got)) if len(wanted) else np.nan


def standardised(columns: ArrayLike) -> Floats:
    """Columns with mean 0 and length 1; a constant one becomes 0."""
    values = np.asarray(columns, float)
    centred = values - values.mean(axis=0)
    length = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    return np.asarray(centred / np.where(length > 0, length, np.inf))


def correlations(standard: Floats, other: Floats) -> Floats:
    """Pearson's r between each `standardised` column and the same column of `other`."""
    shifted = other - other[0]
    power = np.einsum("ij,ij->j", shifted, shifted) - shifted.sum(axis=0) ** 2 / len(other)
    product = np.einsum("ij,ij->j", standard, shifted)
    return np.asarray(np.clip(product / np.sqrt(np.where(power > 0, power, np.inf)), -1, 1))


def consistency(first: ArrayLike, second: ArrayLike) -> float:
    """The correlation between two responses (sample, node) to one input, averaged over nodes."""
    return float(correlations(standardised(first), np.asarray(second, float)).mean())
