"""The arrays that all layers pass around."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from laser_rc.validation import InputError

Floats = NDArray[np.floating]


class Extent(NamedTuple):
    """What a reservoir needs to know of an input before it starts."""

    samples: int
    peak: float
    """A bound on the sum of a sample's magnitudes: the largest one, times the channels."""
    rms: float
    channels: int = 1

    @classmethod
    def of(cls, u: Floats) -> "Extent":
        """`u` has shape (sample,) or (sample, channel)."""
        table = u.reshape(len(u), -1)
        rms = math.sqrt(float(np.square(table).sum()) / len(u))
        return cls(len(u), float(np.abs(u).max()) * table.shape[1], rms, table.shape[1])


def as_channels(u: ArrayLike) -> Floats:
    """A user's input as float64 of shape (sample, channel)."""
    try:
        signal = np.asarray(u)
        signal = signal.astype(float, casting="unsafe" if signal.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError("u: give real numbers, one for each sample") from None
    if signal.ndim not in (1, 2) or not signal.size:
        raise InputError(f"u: give shape (samples,) or (samples, channels), not {signal.shape}")
    signal = signal.reshape(len(signal), -1)
    if not (finite := np.isfinite(signal).all(axis=1)).all():
        raise InputError(f"u: sample {finite.argmin()} is not a finite number")
    return np.ascontiguousarray(signal)


def as_signal(u: ArrayLike) -> Floats:
    """A user's series as float64 of shape (sample,)."""
    signal = as_channels(u)
    if signal.shape[1] != 1:
        raise InputError(f"u: give shape (samples,) or (samples, 1), not {signal.shape}")
    return signal[:, 0]
