"""The field's other standard tasks."""

from typing import Any, Literal

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.tasks import generators
from laser_rc.tasks.base import Task
from laser_rc.validation import Number, Whole, described


def _target_lag(default: int) -> Any:
    return described(default, "lag of the target", unit="samples", ge=0, le=1000)


def _delayed(values: Floats, lag: int) -> Floats:
    return np.pad(values, (lag, 0), mode="edge")[: len(values)]


class Memory(Task):
    """Recall independent samples, uniform on ±0.5."""

    default_measure = "memory_capacity"

    kind: Literal["memory"] = "memory"
    max_degree: Whole = described(3, "highest degree of capacity", ge=1, le=9)
    terms_per_degree: Whole = described(500, "most targets of one degree", ge=1, le=20_000)

    def series(self) -> tuple[Floats, Floats]:
        u = generators.random_stream(self.input_seed).uniform(-0.5, 0.5, self.samples)
        return u, u


class Narma(Task):
    """Follow a nonlinear autoregressive moving average."""

    target_options = ("order",)

    kind: Literal["narma"] = "narma"
    order: Whole = described(10, "order", ge=2, le=30)

    def series(self) -> tuple[Floats, Floats]:
        drive, target = generators.narma(self.samples, self.order, self.input_seed)
        return 2 * drive - 0.5, target


class SineSquare(Task):
    """Tell, sample by sample, a square period (1) from a sine (0)."""

    default_measure = "error_rate"
    levels = (0.0, 1.0)

    kind: Literal["sine-square"] = "sine-square"
    period: Whole = described(12, "period", unit="samples", ge=4, le=10_000)

    def series(self) -> tuple[Floats, Floats]:
        wave, is_square = generators.sine_square(self.samples, self.period, self.input_seed)
        return wave - 0.5, is_square


class Channel(Task):
    """Recover four-level symbols from a nonlinear channel with echoes and noise."""

    default_measure = "symbol_error_rate"
    levels = (-3.0, -1.0, 1.0, 3.0)
    target_options = ("target_lag",)

    kind: Literal["channel"] = "channel"
    snr: Number = described(24.0, "signal-to-noise ratio", unit="dB", ge=-30, le=300)
    target_lag: Whole = _target_lag(2)

    def series(self) -> tuple[Floats, Floats]:
        received, sent = generators.channel(self.samples, self.snr, self.input_seed)
        return received / 8, _delayed(sent, self.target_lag)


class Parity(Task):
    """Give the parity of the last few bits, after a lag."""

    default_measure = "error_rate"
    levels = (0.0, 1.0)
    target_options = ("order", "target_lag")

    kind: Literal["parity"] = "parity"
    order: Whole = described(3, "order", ge=1, le=100)
    target_lag: Whole = _target_lag(0)

    def series(self) -> tuple[Floats, Floats]:
        bits, odd = generators.parity(self.samples, self.order, self.input_seed)
        return bits - 0.5, _delayed(odd, self.target_lag)


class Constant(Task):
    """No input: the laser at constant pump, for characterising it."""

    default_measure = "photons"
    is_random = False

    kind: Literal["constant"] = "constant"

    def series(self) -> tuple[Floats, Floats]:
        return np.zeros(self.samples), np.zeros(self.samples)
