"""The parameters of one run: names, defaults, units and valid values."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.models import drive
from laser_rc.models.base import Layout
from laser_rc.models.counting.costs import estimate_layout
from laser_rc.models.counting.first_release import may_be_spoiled
from laser_rc.models.counting.stepping import choose_shape
from laser_rc.models.slotted import Slotted
from laser_rc.validation import ANY_CASE, Number, described, lower_case

if TYPE_CHECKING:
    from laser_rc.models.counting.engines import Batch


class Laser(Slotted):
    """A laser with delayed feedback, its mask and its detector. Units are SI."""

    unit: ClassVar[str] = "photons"
    diagnosed: ClassVar[Mapping[str, str]] = {
        "clipped_share": "share of slots with the pump clipped"
    }

    model: Annotated[Literal["counting"], ANY_CASE] = described("counting", "model")
    eta: Number = described(0.2, "feedback fraction", "η", ge=0, lt=1)
    p_dc: Number = described(2.5, "bias", "P_DC", "P_th", ge=0)
    amplitude: Number = described(5.0, "modulation depth", "A", "P_th", ge=0)
    beta: Number = described(0.01, "spontaneous emission factor", "β", gt=0, le=1)
    carrier_decay: Number = described(2.5e9, "carrier decay rate", "γ∥", "1/s", ge=1, le=1e16)
    cavity_decay: Number = described(1e11, "cavity decay rate", "Γc", "1/s", ge=1, le=1e16)
    seeding: Annotated[Literal["first-photon", "every-photon"], ANY_CASE] | None = described(
        None, "seeding rule: `first-photon` by default, but the rate equations take every photon"
    )
    detector: Annotated[Literal["instant", "integrate", "photodiode"], ANY_CASE] = described(
        "instant", "detector"
    )
    efficiency: Number = described(1.0, "detector efficiency", gt=0, le=1)
    bandwidth: Number | None = described(None, "detector bandwidth", unit="Hz", gt=0)
    engine: Annotated[Literal["fast", "recurrence", "exact", "rate-equations"], ANY_CASE] = (
        described("fast", "engine")
    )
    time_step: Number | None = described(
        None, "step of the recurrence: from the rates by default", "Δt", "s", ge=1e-21
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.engine != "rate-equations":
            self.__dict__["seeding"] = self.seeding or "first-photon"
        elif self.seeding == "first-photon":
            raise ValueError(
                "the rate equations have no first photon; "
                "give seeding: every-photon, or leave seeding out"
            )
        if self.efficiency < 1 and self.bandwidth is None:
            raise ValueError(
                "efficiency acts on the light only before a bandwidth; "
                "give one, or give the efficiency to the readout"
            )
        return self

    @property
    def threshold_pump(self) -> float:
        """P_th = k/β, in carriers per second."""
        return self.cavity_decay / self.beta

    @property
    def threshold_carriers(self) -> float:
        """The carriers at which gain equals loss."""
        return self.threshold_pump / self.carrier_decay

    @property
    def every_photon(self) -> bool:
        """Whether spontaneous photons join the stimulated ones. A mean field has no first one."""
        return self.seeding != "first-photon"

    @property
    def counts_photons(self) -> bool:
        return self.engine != "rate-equations" and self.bandwidth is None

    def waveform(self, u: Floats) -> Floats:
        """The pump in each slot, in units of P_th."""
        return (self.p_dc + self.swing(u)).clip(min=0)

    @classmethod
    def comparable(cls, values: dict[str, Any], varied: Mapping[str, Any]) -> dict[str, Any]:
        """Beside the rate equations, other engines simulate the laser whose mean field they are."""
        beside = "rate-equations" in map(lower_case, varied.get("engine", ()))
        counting = lower_case(values.get("engine")) != "rate-equations"
        if beside and counting and values.get("seeding") is None:
            return values | {"seeding": "every-photon"}
        return values

    def unused(self) -> Mapping[str, str]:
        needs = dict(super().unused())
        if self.engine != "recurrence":
            needs["time_step"] = "engine: recurrence"
        return needs

    def identity(self) -> Mapping[str, Any]:
        """Defaults are left out, so that a new parameter with a neutral one keeps old keys."""
        values = self.__dict__
        changed = {name: values[name] for name, usual in _DEFAULTS if values[name] != usual}
        if changed.get("seeding") == "first-photon":
            del changed["seeding"]
        if self.engine != "recurrence":
            changed.pop("time_step", None)
        return changed

    def diagnostics(self, u: Floats) -> dict[str, float]:
        return {"clipped_share": drive.clipped_share(self, self.p_dc, u.reshape(len(u), -1))}

    def spoiled_by_first_release(self, u: Floats, has_sound_counts: bool = False) -> bool:
        """Whether release 0.1.0 may have given this run a wrong response."""
        return may_be_spoiled(self, u.reshape(len(u), -1), has_sound_counts)

    def layout(self, extent: Extent) -> Layout:
        drive.check_channels(self, extent.channels)
        return estimate_layout(self, extent, choose_shape(self, extent))

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> "Batch":
        from laser_rc.models.counting.engines import Batch  # imports numba

        return Batch(batch, list(map(choose_shape, batch, extents)))

    @classmethod
    def advance(
        cls, state: "Batch", inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        return state.advance(inputs, responses)


_DEFAULTS = [
    (name, field.default)
    for name, field in Laser.model_fields.items()
    if name not in ("model", "delay_ratio", "seed", "mask_seed")
]
