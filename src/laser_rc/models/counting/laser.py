"""The parameters of one run: names, defaults, units and valid values."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import ValidationError, WrapValidator, model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.models.base import MAX_NODES, Layout, Reservoir
from laser_rc.models.counting import drive
from laser_rc.models.counting.costs import estimate_layout
from laser_rc.models.counting.first_release import may_be_spoiled
from laser_rc.models.counting.stepping import choose_shape
from laser_rc.validation import ANY_CASE, Number, Whole, described, lower_case

if TYPE_CHECKING:
    from laser_rc.models.counting.engines import Batch

    Derived = float  # validation fills it in
else:
    Derived = Number | None

DEFAULT_DELAY = 4e-9
_SHORTEST_TIME, _LONGEST_TIME = 1e-18, 1
_REPLICATE_OFFSET = 2**32


def _explain_mask(value: Any, validate: Any) -> Any:
    try:
        mask = validate(lower_case(value))
    except ValidationError:
        raise ValueError(
            "give 'uniform', 'binary', or one finite number for each node, "
            "in one list for each channel if there are several"
        ) from None
    # One channel has one spelling, and so one key.
    return mask[0] if len(mask) == 1 and isinstance(mask[0], tuple) else mask


Mask = Annotated[
    Literal["uniform", "binary"] | tuple[Number, ...] | tuple[tuple[Number, ...], ...],
    WrapValidator(_explain_mask),
]


@lru_cache(maxsize=1024)
def _to_digits(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


class Laser(Reservoir):
    """A laser with delayed feedback, its mask and its detector. Units are SI."""

    unit: ClassVar[str] = "photons"
    diagnosed: ClassVar[Mapping[str, str]] = {
        "clipped_share": "share of slots with the pump clipped"
    }
    input_parameters = ("gamma", "amplitude", "mask", "mask_seed")

    model: Annotated[Literal["counting"], ANY_CASE] = described("counting", "model")
    gamma: Number = described(0.81, "input scaling factor", "γ", ge=0)
    eta: Number = described(0.2, "feedback fraction", "η", ge=0, lt=1)
    p_dc: Number = described(2.5, "bias", "P_DC", "P_th", ge=0)
    amplitude: Number = described(5.0, "modulation depth", "A", "P_th", ge=0)
    beta: Number = described(0.01, "spontaneous emission factor", "β", gt=0, le=1)
    carrier_decay: Number = described(2.5e9, "carrier decay rate", "γ∥", "1/s", ge=1, le=1e16)
    cavity_decay: Number = described(1e11, "cavity decay rate", "Γc", "1/s", ge=1, le=1e16)
    delay: Derived = described(
        None,
        "feedback delay: from θ if that is given, else 4e-9",
        "τ",
        "s",
        ge=_SHORTEST_TIME,
        le=_LONGEST_TIME,
    )
    node_spacing: Derived = described(
        None, "node spacing: from τ by default", "θ", "s", ge=_SHORTEST_TIME, le=_LONGEST_TIME
    )
    delay_ratio: Derived = described(
        None, "delay over input period: 1 unless τ and θ are both given", "τ/Nθ", gt=0
    )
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
    mask: Mask = described("uniform", "input mask: a kind, a list of values, or {path, column}")
    mask_seed: Whole | None = described(None, "seed of the mask: `seed` by default", ge=0, lt=2**63)

    @model_validator(mode="before")
    @classmethod
    def _none_means_unset(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if value is not None}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self._fill_in_nodes()
        self._fill_in_times()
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

    def _fill_in_nodes(self) -> None:
        for row in self.mask_rows:
            if "nodes" not in self.model_fields_set and 0 < len(self.mask_rows[0]) <= MAX_NODES:
                self.__dict__["nodes"] = len(self.mask_rows[0])
            if len(row) != self.nodes:
                raise ValueError(
                    f"mask has {len(row)} values but nodes is {self.nodes}; make them equal"
                )

    def _fill_in_times(self) -> None:
        values = self.__dict__
        delay, spacing, ratio = values["delay"], values["node_spacing"], values["delay_ratio"]
        if delay and spacing:
            found = _to_digits(delay / (self.nodes * spacing), 10)
            if ratio and not math.isclose(ratio, found, rel_tol=1e-8):
                raise ValueError(
                    f"delay_ratio is {ratio:g}, but delay, nodes and node_spacing make it "
                    f"{found:g}; leave out delay_ratio, delay or node_spacing"
                )
            ratio = ratio or found
        else:
            ratio = ratio or 1.0
            delay = delay or (spacing * self.nodes * ratio if spacing else DEFAULT_DELAY)
            spacing = spacing or delay / (self.nodes * ratio)
        values["delay_ratio"] = ratio
        for name, time in ("delay", delay), ("node_spacing", spacing):
            values[name] = _to_digits(time, 12)
            if not _SHORTEST_TIME <= values[name] <= _LONGEST_TIME:
                raise ValueError(
                    f"{name} would be {time:.3g} s, outside {_SHORTEST_TIME} to {_LONGEST_TIME} s; "
                    "change nodes, delay_ratio, or the time that is given (it is in seconds)"
                )

    @property
    def threshold_pump(self) -> float:
        """P_th = k/β, in carriers per second."""
        return self.cavity_decay / self.beta

    @property
    def threshold_carriers(self) -> float:
        """The carriers at which gain equals loss."""
        return self.threshold_pump / self.carrier_decay

    @property
    def depth(self) -> float:
        """The pump's swing per unit of mask × input, in units of P_th."""
        return self.amplitude * self.gamma

    @property
    def every_photon(self) -> bool:
        """Whether spontaneous photons join the stimulated ones. A mean field has no first one."""
        return self.seeding != "first-photon"

    @property
    def counts_photons(self) -> bool:
        return self.engine != "rate-equations" and self.bandwidth is None

    @property
    def mask_rows(self) -> tuple[tuple[float, ...], ...]:
        """Each channel's values if the mask is explicit, and otherwise none."""
        mask: Any = self.mask
        if isinstance(mask, str):
            return ()
        return mask if mask and isinstance(mask[0], tuple) else (mask,)

    def mask_values(self, channels: int = 1) -> Floats:
        """The mask, shape (channel, node). A shorter mask is a prefix of a longer one."""
        return drive.mask_values(self, channels)

    @classmethod
    def comparable(cls, values: dict[str, Any], varied: Mapping[str, Any]) -> dict[str, Any]:
        """Beside the rate equations, other engines simulate the laser whose mean field they are."""
        beside = "rate-equations" in map(lower_case, varied.get("engine", ()))
        counting = lower_case(values.get("engine")) != "rate-equations"
        if beside and counting and values.get("seeding") is None:
            return values | {"seeding": "every-photon"}
        return values

    def unused(self) -> Mapping[str, str]:
        needs = {}
        if self.engine != "recurrence":
            needs["time_step"] = "engine: recurrence"
        if self.mask_rows:
            needs["mask_seed"] = "mask: uniform or binary"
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

    def seeds(self, seed: int, replicate: int = 0) -> dict[str, int | None]:
        mask_seed = seed if self.mask_seed is None else self.mask_seed
        return {
            "seed": seed + replicate * _REPLICATE_OFFSET,
            "mask_seed": mask_seed if isinstance(self.mask, str) else None,
        }

    def diagnostics(self, u: Floats) -> dict[str, float]:
        return {"clipped_share": drive.clipped_share(self, u.reshape(len(u), -1))}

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
