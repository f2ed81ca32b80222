"""The coherent laser's own parameters, its limits and its likely step."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.equations.heun import RADIANS_PER_STEP
from laser_rc.models.base import Layout
from laser_rc.models.coherent.equations import lang_kobayashi
from laser_rc.models.device import Device
from laser_rc.models.simulated import whole_steps
from laser_rc.validation import ANY_CASE, InputError, Number, described

FEWEST_AT_THRESHOLD, FEWEST_ABOVE_TRANSPARENCY, FEWEST_PRESENT = 150, 40, 15
"""With fewer carriers, Gaussian noise leaves the counting model by more than the contract."""


class CoherentLaser(Device):
    """Lang–Kobayashi: a field with a phase, coherent feedback, injection and quantum noise."""

    equations = staticmethod(lang_kobayashi)

    model: Annotated[Literal["coherent"], ANY_CASE] = described("coherent", "model")
    engine: Annotated[Literal["fast", "rate-equations"], ANY_CASE] = described("fast", "engine")
    alpha: Number = described(0.0, "linewidth enhancement factor", "α", ge=-20, le=20)
    gain_compression: Number = described(0.0, "gain compression: per photon", "ε", ge=0, le=1)
    feedback_rate: Number = described(0.0, "feedback rate", "κ", "1/s", ge=0, le=1e16)
    feedback_phase: Number = described(0.0, "feedback phase", "φ", "rad", ge=-1e6, le=1e6)
    injection_rate: Number = described(0.0, "injection rate", "κ_inj", "1/s", ge=0, le=1e16)
    injection_photons: Number = described(0.0, "injected light", "S_inj", "photons", ge=0, le=1e12)
    detuning: Number = described(
        0.0, "detuning: the injected light less the solitary laser", "Δν", "Hz", ge=-1e15, le=1e15
    )
    drive: Annotated[Literal["pump", "intensity", "phase"], ANY_CASE] = described(
        "pump", "what the input drives: the pump, or the injected light"
    )

    @model_validator(mode="after")
    def _has_a_steady_state(self) -> Self:
        if 2 * self.feedback_rate >= self.cavity_decay:
            raise ValueError(
                "feedback_rate would bring back all the light that is lost; "
                f"keep it under half of cavity_decay, {self.cavity_decay / 2:.3g} / s"
            )
        return self

    @property
    def compresses(self) -> bool:
        return self.gain_compression > 0

    @property
    def has_feedback(self) -> bool:
        return self.feedback_rate > 0

    @property
    def has_injection(self) -> bool:
        return self.injection_rate > 0 and self.injection_photons > 0

    @property
    def drives_pump(self) -> bool:
        return self.drive == "pump"

    def waveform(self, u: Floats) -> Floats:
        """The pump in units of P_th, the injected light's relative intensity, or its phase."""
        if self.drives_pump:
            return super().waveform(u)
        return self.swing(u) if self.drive == "phase" else (1 + self.swing(u)).clip(min=0)

    def unused(self) -> Mapping[str, str]:
        needs = {} if self.has_feedback else {"feedback_phase": "feedback_rate"}
        if not self.has_injection:
            needs |= {"injection_rate": "injection_photons", "injection_photons": "injection_rate"}
            needs |= dict.fromkeys(("detuning", "drive"), "injection_rate` and `injection_photons")
        # To say that something is off is no mistake.
        asked = {name: needs[name] for name in needs if getattr(self, name) not in (0, "pump")}
        return {**super().unused(), **asked}

    def identity(self) -> dict[str, Any]:
        return {**super().identity(), "model": self.model}

    @property
    def caution(self) -> float:
        """`make soak` finds the largest errors under injection, in dim light and near threshold.

        There, the light is the small excess of what feedback makes of the gain.
        """
        lowering = 2 * self.feedback_rate / (self.cavity_decay + self.absorption)
        rounding = math.sqrt(self.cavity_decay / self.threshold_pump)
        magnified = lowering / (abs(self.p_dc - 1 + lowering) + rounding)
        magnified *= math.sqrt(1 + self.alpha * self.alpha)
        is_plain = not self.has_injection and self.steady_photons(self.p_dc) > 1000
        return math.sqrt(min(max(magnified, 1), 16)) * (1 if is_plain and magnified < 0.3 else 1.3)

    def guess_steps(self, extent: Extent) -> int:
        pump, swing = self.usual_pump(extent), math.hypot(1, self.alpha)
        photons = self.steady_photons(pump)
        relaxation = math.sqrt(self.coupling * self.cavity_decay * photons)
        # A dim laser's field is renewed as quickly as spontaneous emission replaces it.
        renewal = (self.cavity_decay + self.absorption) / (1 + photons) / 2
        rate = swing * (0.5 * relaxation + renewal + self.feedback_rate)
        if self.has_injection:
            rate += math.pi * abs(self.detuning) + self.injection_rate
        steps = whole_steps(self.node_spacing * rate * self.caution / RADIANS_PER_STEP)
        return max(self.fewest_steps, steps)

    def _check_carriers(self, extent: Extent) -> None:
        threshold = self.threshold_carriers
        for carriers, fewest, where in (
            (threshold, FEWEST_AT_THRESHOLD, "at threshold"),
            (threshold - self.transparency, FEWEST_ABOVE_TRANSPARENCY, "above transparency"),
            (threshold * self.usual_pump(extent), FEWEST_PRESENT, "at its usual pump"),
        ):
            if 0 < carriers < fewest:
                raise InputError(
                    f"the laser has {carriers:.3g} carriers {where}, and a field with Gaussian "
                    f"noise is right only with {fewest} or more; use model: counting"
                )

    def layout(self, extent: Extent) -> Layout:
        self.check_size(extent)
        self.check_count(self.peak_pump(extent))
        if self.engine == "fast":
            self._check_carriers(extent)
        return self.estimate_layout(extent, self.guess_steps(extent))
