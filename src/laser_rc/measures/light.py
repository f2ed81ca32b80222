"""Statistics of the light itself. Each slot after the warm-up is one sample of it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import Dimension, Measure, Quantity, Run, Scorer, require_series
from laser_rc.models.base import Reservoir
from laser_rc.readout import light
from laser_rc.readout.options import SPECTRUM_SLOTS, Readout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.validation import InputError

_G2_DELAYS, _TRACE_DELAYS, _LEAST_SLOTS = 2.5, 5, 64
_AS_CURVES = {"drawn_as": "curves"}
_PHOTONS = Quantity("mean count", "photons", shown=_AS_CURVES)
_G2 = Quantity("g²(0)", shown=_AS_CURVES)


def _times(count: int, laser: Any) -> Floats:
    return np.arange(count) * laser.node_spacing


def _frequencies(count: int, laser: Any) -> Floats:
    return np.arange(1, count + 1) / (SPECTRUM_SLOTS * laser.node_spacing)


def _slots(delays: float, laser: Any) -> int:
    return round(delays * max(laser.delay / laser.node_spacing, _LEAST_SLOTS))


def _g2(signal: Floats, lags: int, laser: Any, readout: Readout) -> Floats:
    """NaN where the detector has lost the pairs of photons."""
    if getattr(laser, "bandwidth", None) or readout.adc_bits:
        return np.full(lags + 1, np.nan)
    return light.g2(signal, lags, counts=laser.counts_photons, noise=readout.noise)


class _OfTheLight(Measure):
    def of(self, signal: Floats, laser: Any, readout: Readout) -> Score:
        raise NotImplementedError

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        require_series(self, data)
        if model.unit != "photons":
            raise InputError(f"measure {self.name} needs a model that gives light")

    def prepare(self, data: TaskData, readout: Readout) -> Scorer:
        def score(runs: Sequence[Run]) -> Score:
            laser, responses = runs[0]
            return self.of(responses[data.task.warmup :].ravel(), laser, readout)

        return score


class Photons(_OfTheLight):
    name = "photons"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {"photons": _PHOTONS, "g2": _G2}

    def of(self, signal: Floats, laser: Any, readout: Readout) -> Score:
        return {"photons": np.mean(signal, dtype=float), "g2": _g2(signal, 0, laser, readout)[0]}

    def spoiled_by_first_release(
        self, score: Score, reservoir: Reservoir, readout: Readout
    ) -> bool:
        return bool(readout.noise or readout.adc_bits)  # it took their noise for bunching


class G2(Photons):
    name = "g2"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {"g2": _G2, "photons": _PHOTONS}

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        super().check(data, readout, model)
        for option in "bandwidth", "adc_bits":
            if getattr(readout, option):
                raise InputError(
                    f"measure {self.name} counts pairs of photons, which cannot be told behind "
                    f"`{option}`; remove it, or set it to null for this sweep"
                )


class G2Lag(G2):
    name = "g2_lag"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "g2_lag": Quantity("g²(τ)", along=Dimension("lag_time", "lag τ", "s", None, _times))
        }

    def of(self, signal: Floats, laser: Any, readout: Readout) -> Score:
        lags = min(_slots(_G2_DELAYS, laser), len(signal) // 2)
        return {"g2_lag": _g2(signal, lags, laser, readout)}


class Spectrum(_OfTheLight):
    name = "spectrum"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        frequency = Dimension("frequency", "frequency", "Hz", None, _frequencies)
        return {"spectrum": Quantity("power density", "photons²/Hz", frequency)}

    def of(self, signal: Floats, laser: Any, readout: Readout) -> Score:
        return {"spectrum": light.spectrum(signal, laser.node_spacing)}


class Trace(_OfTheLight):
    name = "trace"

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        time = Dimension("time", "time", "s", None, _times, is_series=True)
        return {"trace": Quantity("count", "photons", time)}

    def of(self, signal: Floats, laser: Any, readout: Readout) -> Score:
        return {"trace": signal[: _slots(_TRACE_DELAYS, laser)].astype(float)}
