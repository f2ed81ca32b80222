"""Ridge regression with an intercept, its penalty chosen on the end of the training samples."""

import zipfile
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats
from laser_rc.readout.options import VALIDATION_PARTS, Readout
from laser_rc.validation import InputError, validated

PENALTIES = (1e-8, 1e-5, 1e-2, 1.0, 10.0, 1e2, 1e3, 1e4)


class Fit(NamedTuple):
    """A trained readout; the last axis of each array runs over the targets."""

    prediction: Floats
    """On the test samples."""
    weights: Floats
    """Per unit of response, shape (node, target)."""
    ridge: Floats
    """The penalty that was used."""
    validation_nmse: Floats
    """On the last fifth of the training samples, after training on the others."""
    intercept: Floats
    """The output where all responses are 0."""

    def predict(self, responses: ArrayLike) -> Floats:
        """`responses @ weights + intercept`: (..., sample, node) gives (..., sample, target)."""
        given = np.asarray(responses, float)
        if given.shape[-1:] != self.weights.shape[:1]:
            raise InputError(
                f"responses: give shape (samples, {len(self.weights)}), not {given.shape}"
            )
        _require_finite(given)
        return given @ self.weights + self.intercept

    def save(self, path: str | Path) -> None:
        """Write the arrays as `numpy.savez` does. Nothing is pickled."""
        with Path(path).open("wb") as file:
            np.savez(file, **self._asdict())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read what `save` wrote."""
        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                return cls(*(arrays[name] for name in cls._fields))
        except (KeyError, ValueError, zipfile.BadZipFile):
            raise InputError(f"{path}: this is not a readout as `Fit.save` writes it") from None


def _require_finite(values: Floats) -> None:
    if not np.isfinite(values).all():
        raise InputError("responses: give finite numbers; drop the NaN of padded nodes")


class _Sums(NamedTuple):
    """All that least squares needs to know of a stretch of samples."""

    samples: int
    x: Floats
    y: Floats
    xx: Floats
    xy: Floats

    def about(self, x_mean: Floats, y_mean: Floats) -> tuple[Floats, Floats]:
        """`xx` and `xy` as they would be with these means taken off."""
        x_column, x_rest = x_mean[:, None], (self.x - self.samples * x_mean)[:, None]
        xx = self.xx - x_column * self.x - x_rest * x_mean
        return xx, self.xy - x_column * self.y - x_rest * y_mean

    def standardised(self, scale: Floats) -> tuple[Floats, Floats]:
        """The normal equations of centred responses divided by `scale`."""
        x_mean, column = (self.x / self.samples)[:, None], scale[:, None]
        return (self.xx - x_mean * self.x) / (column * scale), (self.xy - x_mean * self.y) / column

    @property
    def least_penalty(self) -> float:
        """Anything less is lost in rounding."""
        return 1e-12 * self.samples


def _less(x: Floats, origin: Floats) -> Floats:
    shifted = x.astype(float)
    shifted -= origin
    return shifted


def _sums(x: Floats, origin: Floats, y: Floats, y_sum: Floats) -> _Sums:
    # Unlike `@`, `dot` lets other threads run even when its result is small.
    if np.can_cast(x.dtype, np.float32) and (origin == np.rint(origin)).all():
        from laser_rc.kernels.gram import sums_of_counts  # imports numba

        if exact := sums_of_counts(x.astype(np.float32, copy=False), origin.astype(np.float32)):
            xy = np.dot(x.astype(float).T, y) - origin[:, None] * y_sum
            return _Sums(len(x), exact[0], y_sum, exact[1], xy)
    x = _less(x, origin)
    return _Sums(len(x), np.dot(np.ones(len(x)), x), y_sum, np.dot(x.T, x), np.dot(x.T, y))


def _penalty_path(sums: _Sums, scale: Floats, penalties: Floats) -> Floats:
    """Weights (penalty, node, target). In the eigenbasis, each penalty costs one division."""
    xx, xy = sums.standardised(scale)
    eigenvalues, basis = np.linalg.eigh(xx)
    shrunk = eigenvalues + np.maximum(penalties, sums.least_penalty)[:, None]
    return np.asarray((basis / scale[:, None]) @ (basis.T @ xy / shrunk[:, :, None]))


def _train(sums: _Sums, scale: Floats, penalties: Floats) -> Floats:
    """Weights (node, target), given each target's penalty."""
    xx, xy = sums.standardised(scale)
    weights, diagonal = np.empty_like(xy), xx.diagonal().copy()
    for penalty in set(penalties.tolist()):
        own, shrinkage = penalties == penalty, max(penalty, sums.least_penalty)
        xx.flat[:: len(xx) + 1] = diagonal + shrinkage
        weights[:, own] = np.linalg.solve(xx, xy[:, own])
    return weights / scale[:, None]


class RidgeReadout:
    """Fits any number of responses to the same targets, shape (sample,) or (sample, target).

    After `warmup` samples come `train` for training; the rest are for the test. Each target's
    penalty is chosen on the last fifth of the training samples, unless `ridge` fixes it. The
    result is that of scikit-learn's `StandardScaler` and `Ridge(alpha=ridge)`. Targets that are
    `pooled`, such as the classes of one label, share a penalty and a validation NMSE.

    >>> x = np.random.default_rng(0).normal(size=(300, 4))
    >>> RidgeReadout(3 * x[:, 1], warmup=0, train=200).fit(x).weights[1].round(6)
    array([3.])
    """

    def __init__(
        self,
        targets: ArrayLike,
        *,
        warmup: int,
        train: int,
        ridge: float | None = None,
        pooled: bool = False,
    ) -> None:
        ridge = validated(Readout, {"ridge": ridge}).ridge
        y = np.asarray(targets, float)
        y = y.reshape(len(y), -1)
        if not (warmup >= 0 and train >= 2 * VALIDATION_PARTS and warmup + train + 1 < len(y)):
            raise InputError(
                f"warmup {warmup} and train {train} do not fit {len(y)} samples; "
                "train on at least 10 and leave at least 2 for the test"
            )
        if not np.isfinite(y).all():
            raise InputError("targets: give finite numbers")
        self._samples, self._warmup, self._train = len(y), warmup, train
        self._penalties = np.array(PENALTIES if ridge is None else [ridge])
        self._offset = y[warmup : warmup + train].mean(axis=0)
        self._y = y[warmup : warmup + train] - self._offset
        cut = train - train // VALIDATION_PARTS
        self._stretches = [(s, self._y[s].sum(axis=0)) for s in (slice(cut), slice(cut, train))]
        self._validation_variance = self._y[cut:].var(axis=0)
        self._pooled = pooled
        self.test_targets: Floats = y[warmup + train :]

    def fit(self, responses: ArrayLike) -> Fit:
        """Train on `responses` (sample, node) and predict the test samples."""
        given = np.asarray(responses)
        if given.ndim != 2 or len(given) != self._samples:
            raise InputError(f"responses: give shape ({self._samples}, nodes), not {given.shape}")
        # Any row near the mean keeps the sums of squares from cancelling.
        x = given[self._warmup :]
        origin = x[self._train // 2].astype(float)
        early, late = (_sums(x[s], origin, self._y[s], y_sum) for s, y_sum in self._stretches)
        whole = _Sums(*(a + b for a, b in zip(early, late, strict=True)))  # type: ignore[operator]
        variance = np.diag(whole.xx) / whole.samples - (whole.x / whole.samples) ** 2
        scale = np.sqrt(np.where(variance > 0, variance, 1.0))
        _require_finite(whole.x)

        errors = self._validation_errors(early, late, scale)
        unexplained = self._validation_variance
        if self._pooled:
            errors[:], unexplained = errors.mean(axis=1, keepdims=True), unexplained.mean()
        chosen = self._penalties[errors.argmin(axis=0)]
        weights = _train(whole, scale, chosen)
        prediction = np.dot(_less(x[self._train :], origin), weights)
        at_origin = self._offset - whole.x / whole.samples @ weights
        prediction += at_origin
        _require_finite(prediction[:, 0])
        with np.errstate(divide="ignore", invalid="ignore"):
            validation_nmse = np.maximum(errors.min(axis=0), 0) / unexplained
        return Fit(prediction, weights, chosen, validation_nmse, at_origin - origin @ weights)

    def _validation_errors(self, early: _Sums, late: _Sums, scale: Floats) -> Floats:
        """Mean squared errors (penalty, target) on `late` of readouts trained on `early`."""
        weights = _penalty_path(early, scale, self._penalties)
        y_mean = early.y / early.samples
        xx, xy = late.about(early.x / early.samples, y_mean)
        without_readout = self._validation_variance + (late.y / late.samples - y_mean) ** 2
        change = np.einsum("pnt,pnt->pt", weights, xx @ weights - 2 * xy)
        return np.asarray(without_readout + change / late.samples)
