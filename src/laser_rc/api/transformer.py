"""The laser as a step of a scikit-learn pipeline."""

import inspect
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from laser_rc.api.simulation import simulate
from laser_rc.arrays import Floats
from laser_rc.models import model_named
from laser_rc.models.base import require_effect
from laser_rc.models.coherent import CoherentLaser
from laser_rc.models.counting import Laser
from laser_rc.validation import unknown, validated

_DEFAULTS = {
    name: field.default
    for model in (CoherentLaser, Laser)
    for name, field in model.model_fields.items()
} | {"nodes": None}  # left out, it follows from a mask's values


def _is_default(name: str, value: Any) -> bool:
    return value is None or (isinstance(value, str | int | float) and value == _DEFAULTS[name])


class LaserReservoir(TransformerMixin, BaseEstimator):
    """Turn a series (samples, channels) into node responses (samples, nodes).

    Takes the parameters of the counting or the coherent laser, one value each. Rows are times:
    split them in order, as `TimeSeriesSplit` does.

    Each `transform` starts from a dark laser with the same mask and
    noise stream, so its first rows are a warm-up.

    Examples
    --------
    >>> LaserReservoir(nodes=20).fit_transform([[0.1], [-0.2], [0.3]]).shape
    (3, 20)
    """

    def __init__(self, **parameters: Any) -> None:
        for name in parameters.keys() - _DEFAULTS.keys():
            raise TypeError(unknown("parameter", name, _DEFAULTS))
        self.__dict__.update(_DEFAULTS | parameters)

    # scikit-learn reads an estimator's parameters from this signature.
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in _DEFAULTS.items()
        ]
    )

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Check the parameters and the input's shape; there is nothing to learn."""
        validate_data(self, X)
        given = {k: value for k, value in self.get_params().items() if not _is_default(k, value)}
        self.laser_ = validated(model_named(given.get("model")), given)
        for name in given:
            require_effect(name, [self.laser_])
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        signal = validate_data(self, X, reset=False)
        return simulate(signal, points=[self.laser_.given()]).values[0].astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"node{node}" for node in range(self.laser_.nodes)], dtype=object)
