"""The laser as a step of a scikit-learn pipeline."""

import inspect
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from laser_rc.arrays import Floats
from laser_rc.models.counting.parameters import Laser, Parameters
from laser_rc.simulation import simulate
from laser_rc.validation import InputError, unknown, validated

_DEFAULTS = dict(Parameters())


class LaserReservoir(TransformerMixin, BaseEstimator):
    """Turn a series (samples, 1) into node responses (samples, nodes).

    Takes the parameters of `simulate`, one value each. Rows are times: split them in order, as
    `TimeSeriesSplit` does. Each `transform` starts from a dark laser with the same mask and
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
        if validate_data(self, X).shape[1] != 1:
            raise InputError("X: the laser has one input; give shape (samples, 1)")
        parameters = self.get_params()
        if parameters["nodes"] == _DEFAULTS["nodes"]:
            del parameters["nodes"]  # so that a mask's values can set it
        self.laser_ = validated(Laser, parameters)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        signal = validate_data(self, X, reset=False)
        return simulate(signal, **dict(self.laser_)).values.astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"node{node}" for node in range(self.laser_.nodes)], dtype=object)
