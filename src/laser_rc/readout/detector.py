"""A real detector, applied to responses that an ideal one recorded."""

import numpy as np
from numpy.typing import ArrayLike

from laser_rc.arrays import Floats
from laser_rc.readout.options import Readout
from laser_rc.validation import InputError

DETECTOR_STREAM = 3
_NORMAL_FROM_VARIANCE = 16


def _thinned(counts: Floats, chance: float, rng: np.random.Generator) -> Floats:
    """Binomial counts. Large ones are drawn as rounded normals, which is five times faster."""
    mean = np.multiply(counts, chance, dtype=float)
    variance = mean * (1 - chance)
    spread = np.sqrt(np.maximum(variance - 1 / 12, 0))  # rounding adds the twelfth
    kept = np.clip(np.rint(mean + spread * rng.standard_normal(counts.shape)), 0, counts)
    few = variance < _NORMAL_FROM_VARIANCE
    kept[few] = rng.binomial(counts[few].astype(np.int64), chance)
    return kept


def adc_scale(low: float, high: float, bits: int) -> float:
    """The distance between an ADC's levels."""
    return (high - low) / (2**bits - 1) or 1.0


def detect(
    responses: ArrayLike,
    readout: Readout,
    *,
    training: slice = slice(None),
    counts: bool = True,
    seed: int = 0,
) -> Floats:
    """Responses (sample, node) after loss, added noise and an ADC.

    Loss keeps each photon with the chance `efficiency`, or scales values that are not `counts`.
    The ADC spans the range of the `training` samples.
    """
    if readout.bandwidth is not None:
        raise InputError("bandwidth acts on the light, before it is sampled; give it to `simulate`")
    signal = np.asarray(responses)
    if readout.efficiency < 1 or readout.noise:
        rng = np.random.default_rng([seed, DETECTOR_STREAM])
    if readout.efficiency < 1 and counts:
        signal = _thinned(signal, readout.efficiency, rng)
    elif readout.efficiency < 1:
        signal = signal * readout.efficiency
    if readout.noise:
        signal = signal + rng.normal(0, readout.noise, signal.shape)
    if readout.adc_bits is not None:
        low, high = float(signal[training].min()), float(signal[training].max())
        step = adc_scale(low, high, readout.adc_bits)
        signal = low + step * np.rint((np.clip(signal, low, high).astype(float) - low) / step)
    return signal
