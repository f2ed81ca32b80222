"""Statistics of the light itself. Each takes a response and flattens it in time order."""

import numpy as np
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats
from laser_rc.readout.options import SPECTRUM_SLOTS


def g2(response: ArrayLike, max_lag: int = 0, *, counts: bool = True, noise: float = 0) -> Floats:
    """g²(τ) = ⟨n(t) n(t+τ)⟩ / ⟨n⟩² for lags of 0 to `max_lag` slots; NaN if there is no light.

    For photon `counts`, g²(0) is ⟨n(n−1)⟩ / ⟨n⟩², since a photon does not pair with itself.
    `noise` is the rms of any white noise that the detector added, which is taken off too.

    >>> g2([2, 2, 2, 2], 1)
    array([0.5, 1. ])
    """
    n = np.ravel(response).astype(float)
    mean = n.mean()
    if mean == 0:
        return np.full(max_lag + 1, np.nan)
    n -= mean
    if max_lag:
        import scipy.fft  # slow to import and seldom needed

        size = scipy.fft.next_fast_len(len(n) + max_lag, real=True)
        products = scipy.fft.irfft(np.abs(scipy.fft.rfft(n, size)) ** 2, size)[: max_lag + 1]
    else:
        products = np.array([n @ n])
    covariance = products / (len(n) - np.arange(max_lag + 1))
    covariance[0] -= mean * counts + noise**2
    return np.asarray(1 + covariance / mean**2)


def spectrum(response: ArrayLike, node_spacing: float) -> Floats:
    """Welch's one-sided power density in photons²/Hz, at k / (2048 θ) for k from 1 to 1023."""
    from scipy.signal import welch  # slow to import and seldom needed

    n = np.ravel(response).astype(float)
    length = min(SPECTRUM_SLOTS, len(n))
    _, density = welch(
        n - n.mean(), 1 / node_spacing, nperseg=length, nfft=SPECTRUM_SLOTS, detrend=False
    )
    return np.asarray(density[1:-1])
