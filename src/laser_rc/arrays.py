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
    """The most that the channels' magnitudes add up to in one sample."""
    rms: float
    channels: int = 1

    @classmethod
    def of(cls, u: Floats) -> "Extent":
        """`u` has shape (sample,) or (sample, channel)."""
        table = u.reshape(len(u), -1)
        rms = math.sqrt(float(np.square(table).sum()) / len(u))
        return cls(len(u), float(np.abs(table).sum(axis=1).max()), rms, table.shape[1])


def as_signal(u: ArrayLike) -> Floats:
    """A user's series as float64 of shape (sample,)."""
    try:
        signal = np.asarray(u)
        signal = signal.astype(float, casting="unsafe" if signal.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError("u: give real numbers, one for each sample") from None
    if signal.ndim == 2 and signal.shape[1] == 1:
        signal = signal[:, 0]
    if signal.ndim != 1 or not signal.size:
        raise InputError(f"u: give shape (samples,) or (samples, 1), not {signal.shape}")
    if not (finite := np.isfinite(signal)).all():
        raise InputError(f"u: sample {finite.argmin()} is not a finite number")
    return np.ascontiguousarray(signal)
