"""A ridge classifier: a readout for each class, of which the largest output wins."""

from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.readout.ridge import PENALTIES


def one_hot(numbers: Any) -> Floats:
    return np.eye(numbers.max() + 1)[numbers]


def commonest(labels: Any) -> Any:
    values, counts = np.unique(labels, return_counts=True)
    return values[counts.argmax()]


class Classified(NamedTuple):
    guesses: Any
    """The class of each test example."""
    ridge: float
    validation_accuracy: float
    validation_r2: float
    """The share of the one-hot labels' variance that is explained."""


def classify(trained: Floats, numbers: Any, tested: Floats, ridge: float | None) -> Classified:
    """Train on examples (example, node) of the classes `numbers`, and guess those of `tested`.

    Examples are few and have no order, so validation leaves each out in turn, in closed form. The
    result is that of scikit-learn's `StandardScaler` and `RidgeClassifierCV`.
    """
    mean, scale = trained.mean(axis=0), trained.std(axis=0)
    scale[scale <= 1e-12 * np.abs(mean)] = np.inf  # a constant node tells nothing
    y = one_hot(numbers)
    shares, count = y.mean(axis=0), len(y)
    left, singular, right = np.linalg.svd((trained - mean) / scale, full_matrices=False)
    is_real = singular > 1e-10 * singular[0]
    left, singular, right = left[:, is_real], singular[is_real], right[is_real]
    projected, leverages = left.T @ (y - shares), np.square(left)
    beyond_reach = y - shares - left @ projected
    room = np.maximum(1 - 1 / count - leverages.sum(axis=1), 0)

    def left_out(penalty: float) -> tuple[float, float, float]:
        """The squared error and the accuracy of guesses that are trained on all the others."""
        lost = max(penalty, 1e-12 * count) / (singular**2 + max(penalty, 1e-12 * count))
        errors = beyond_reach + left @ (lost[:, None] * projected)
        errors /= (room + leverages @ lost)[:, None]
        return np.square(errors).mean(), np.mean((y - errors).argmax(axis=1) == numbers), penalty

    error, accuracy, penalty = min(map(left_out, PENALTIES if ridge is None else [ridge]))
    gains = singular / (singular**2 + max(penalty, 1e-12 * count))
    outputs = (tested - mean) / scale @ (right.T @ (gains[:, None] * projected)) + shares
    return Classified(outputs.argmax(axis=1), penalty, accuracy, 1 - error / y.var(axis=0).mean())
