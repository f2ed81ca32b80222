"""A semiconductor laser's parameters, in numbers of photons and carriers, and what follows."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.models import drive
from laser_rc.models.simulated import MAX_COUNT, Simulated
from laser_rc.models.slotted import to_digits
from laser_rc.units import Current
from laser_rc.validation import InputError, Number, Pump, described

_CHARGE, LIGHT_SPEED = 1.602176634e-19, 299_792_458.0
_RATES = {"ge": 1, "le": 1e16}


class Device(Simulated):
    diagnosed: ClassVar[Mapping[str, str]] = {
        "clipped_share": "share of slots with the pump clipped"
    }

    p_dc: Pump = described(2.5, "bias: or a current", "P_DC", "P_th", ge=0)
    amplitude: Pump = described(5.0, "modulation depth: or a current", "A", "P_th", ge=0)
    beta: Number = described(0.01, "spontaneous emission factor", "β", gt=0, le=1)
    carrier_decay: Number = described(2.5e9, "carrier decay rate", "γ∥", "1/s", **_RATES)
    cavity_decay: Number = described(1e11, "cavity decay rate", "Γc", "1/s", **_RATES)
    transparency: Number = described(0.0, "carriers at transparency", "n_tr", ge=0, le=1e15)
    nonradiative_decay: Number = described(
        0.0, "non-radiative decay rate", "γ_nr", "1/s", ge=0, le=1e16
    )
    wavelength: Number | None = described(
        None, "wavelength: with it, maps hold power and energy", "λ", "m", ge=1e-8, le=1e-2
    )
    q_factor: Number | None = described(
        None, "quality factor: with `wavelength`, it gives `cavity_decay`", "Q", gt=0
    )

    @model_validator(mode="after")
    def _from_data_sheet(self) -> Self:
        values = self.__dict__
        if self.q_factor:
            if self.wavelength is None:
                raise ValueError("q_factor needs a wavelength; add one, such as 1550 nm")
            decay = to_digits(2 * math.pi * LIGHT_SPEED / (self.wavelength * self.q_factor), 12)
            if "cavity_decay" in self.model_fields_set and decay != self.cavity_decay:
                raise ValueError("q_factor stands for cavity_decay; keep one")
            if not _RATES["ge"] <= decay <= _RATES["le"]:
                raise ValueError(f"q_factor gives a cavity_decay of {decay:.3g} / s; check it")
            values["cavity_decay"] = decay
        for name in "p_dc", "amplitude":
            if isinstance(values[name], Current):
                if name == "amplitude" and not self.drives_pump:
                    raise ValueError("amplitude can be a current only with drive: pump")
                values[name] = to_digits(values[name] / self.threshold_current, 12)
        return self

    @property
    def coupling(self) -> float:
        """β g: the gain of one carrier."""
        return self.beta * self.carrier_decay

    @property
    def absorption(self) -> float:
        """β g n_tr: the rate at which one photon is absorbed."""
        return self.coupling * self.transparency

    @property
    def total_decay(self) -> float:
        """Γ = g + g_nr."""
        return self.carrier_decay + self.nonradiative_decay

    @property
    def threshold_carriers(self) -> float:
        """n_th, at which gain equals loss."""
        return self.transparency + self.cavity_decay / self.beta / self.carrier_decay

    @property
    def threshold_pump(self) -> float:
        """P_th = Γ n_th, in carriers per second."""
        ideal = self.cavity_decay / self.beta
        return (ideal + self.carrier_decay * self.transparency) * (
            self.total_decay / self.carrier_decay
        )

    @property
    def threshold_current(self) -> float:
        return _CHARGE * self.threshold_pump

    @property
    def escaping(self) -> float:
        """The share of the photons that leave and are not fed back."""
        return 1.0

    def steady_photons(self, pump: float) -> float:
        """Of the solitary laser's rate equations, at a pump in units of P_th."""
        supply, loss = pump * self.threshold_pump, self.cavity_decay
        # The pump less the light is Γ' n, with n from (β g n)(S + 1) = (k + β g n_tr) S.
        idle = (self.total_decay / self.coupling - 1) * (loss + self.absorption)
        middle = (supply - idle - loss) / (2 * loss)
        root = math.sqrt(middle * middle + supply / loss)
        return middle + root if middle > 0 else supply / loss / (root - middle)

    def characteristics(self) -> dict[str, float]:
        photons = self.steady_photons(self.p_dc)
        relaxation = math.sqrt(self.coupling * self.cavity_decay * photons) / (2 * math.pi)
        return {
            "threshold_current": self.threshold_current,
            "threshold_carriers": self.threshold_carriers,
            "photons": photons,
            "relaxation_frequency": relaxation if self.p_dc > 1 else 0.0,
        }

    @property
    def drives_pump(self) -> bool:
        return True

    def peak_pump(self, extent: Extent) -> float:
        # The mask's bound and not its draw, so that replicates share a step and a batch.
        return self.p_dc + self.drives_pump * self.depth * self.mask_bound * extent.peak

    def usual_pump(self, extent: Extent) -> float:
        return self.usual_below(self.peak_pump(extent))

    def usual_below(self, peak_pump: float) -> float:
        """A swing is clipped, and seldom at its peak."""
        return self.p_dc + (peak_pump - self.p_dc) / 8

    def waveform(self, u: Floats) -> Floats:
        """The pump in each slot, in units of P_th."""
        return (self.p_dc + self.swing(u)).clip(min=0)

    def diagnostics(self, u: Floats) -> dict[str, float]:
        share = drive.clipped_share(self, self.p_dc, u.reshape(len(u), -1))
        return {"clipped_share": share if self.drives_pump else 0.0}

    def pumped_per_sample(self, u: Floats) -> float:
        pump = drive.clipped_mean(self, self.p_dc, u) if self.drives_pump else self.p_dc
        return pump * self.threshold_pump * self.nodes * self.node_spacing

    def check_count(self, peak_pump: float) -> None:
        lifetimes = self.cavity_decay * self.node_spacing if self.detector != "instant" else 1
        photons = peak_pump * self.threshold_pump / self.cavity_decay / self.escaping
        if (count := photons * max(1, lifetimes)) > MAX_COUNT:
            raise InputError(
                f"the laser would reach {count:.2g} photons, past the limit of {MAX_COUNT:.0e}; "
                "raise beta, or lower p_dc, amplitude, eta or the input"
            )

    def identity(self) -> dict[str, Any]:
        """Defaults are left out, so that a new parameter with a neutral one keeps old keys."""
        values = self.__dict__
        return {
            name: values[name] for name, usual in _defaults(type(self)) if values[name] != usual
        }


@cache
def _defaults(model: type[Device]) -> list[tuple[str, Any]]:
    fields, derived = model.model_fields, (*model.derived, "wavelength", "q_factor")
    return [(name, field.default) for name, field in fields.items() if name not in derived]
