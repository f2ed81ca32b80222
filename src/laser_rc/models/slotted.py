"""What all time-multiplexed reservoirs share: slots, a delay and a mask."""

import math
from collections.abc import Mapping
from functools import lru_cache
from types import NoneType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import ValidationError, WrapValidator, model_validator

from laser_rc.arrays import Floats
from laser_rc.models import drive
from laser_rc.models.base import MAX_NODES, Reservoir
from laser_rc.validation import Number, Whole, described, lower_case

if TYPE_CHECKING:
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
def to_digits(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


class Slotted(Reservoir):
    """Each sample is held for `nodes` slots, in each of which it is scaled by the mask."""

    input_parameters = ("gamma", "amplitude", "mask", "mask_seed")
    derived: ClassVar[tuple[str, ...]] = ("seed", "mask_seed", "delay_ratio")
    """What stays out of the identity."""

    gamma: Number = described(0.81, "input scaling factor", "γ", ge=0)
    amplitude: Number = described(1.0, "modulation depth", "A", ge=0)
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
    mask: Mask = described("uniform", "input mask: a kind, a list of values, or {path, column}")
    mask_seed: Whole | None = described(None, "seed of the mask: `seed` by default", ge=0, lt=2**63)

    @model_validator(mode="before")
    @classmethod
    def _none_means_unset(cls, values: Any) -> Any:
        if not isinstance(values, dict) or NoneType not in map(type, values.values()):
            return values
        return {name: value for name, value in values.items() if value is not None}

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        self._fill_in_nodes()
        self._fill_in_times()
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
            found = to_digits(delay / (self.nodes * spacing), 10)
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
            values[name] = to_digits(time, 12)
            if not _SHORTEST_TIME <= values[name] <= _LONGEST_TIME:
                raise ValueError(
                    f"{name} would be {time:.3g} s, outside {_SHORTEST_TIME} to {_LONGEST_TIME} s; "
                    "change nodes, delay_ratio, or the time that is given (it is in seconds)"
                )

    @property
    def depth(self) -> float:
        """The swing per unit of mask × input."""
        return self.amplitude * self.gamma

    @property
    def mask_rows(self) -> tuple[tuple[float, ...], ...]:
        """Each channel's values if the mask is explicit, and otherwise none."""
        mask: Any = self.mask
        if isinstance(mask, str):
            return ()
        return mask if mask and isinstance(mask[0], tuple) else (mask,)

    @property
    def mask_bound(self) -> float:
        """The largest magnitude that the mask can have, whatever its seed."""
        if isinstance(self.mask, str):
            return 1.0
        return max(max(map(abs, row)) for row in self.mask_rows)

    def mask_values(self, channels: int = 1) -> Floats:
        """The mask, shape (channel, node). A shorter mask is a prefix of a longer one."""
        return drive.mask_values(self, channels)

    def swing(self, u: Floats) -> Floats:
        """amplitude · gamma · mask · u, summed over the channels of `u`; shape (sample, node)."""
        return drive.swing(self, u.reshape(len(u), -1))

    def waveform(self, u: Floats) -> Floats:
        """What drives the device in each slot, as a generator would play it; (sample, node)."""
        return self.swing(u)

    def unused(self) -> Mapping[str, str]:
        return {"mask_seed": "mask: uniform or binary"} if self.mask_rows else {}

    def identity(self) -> Mapping[str, Any]:
        return {name: value for name, value in self if name not in self.derived}

    def seeds(self, seed: int, replicate: int = 0) -> dict[str, int | None]:
        mask_seed = seed if self.mask_seed is None else self.mask_seed
        return {
            "seed": seed + replicate * _REPLICATE_OFFSET,
            "mask_seed": mask_seed if isinstance(self.mask, str) else None,
        }
