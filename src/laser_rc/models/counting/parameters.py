"""The parameters of one run: names, defaults, units and valid values."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import ValidationError, WrapValidator, model_validator

from laser_rc.validation import ANY_CASE, Number, Settings, Whole, described, lower_case

MODEL_VERSION = 1
"""Part of every run's key. Raise it with any change that alters a response or an input."""

DEFAULT_DELAY = 4e-9
MAX_NODES = 10_000


def _explain_mask(value: Any, validate: Any) -> Any:
    try:
        return validate(lower_case(value))
    except ValidationError:
        raise ValueError("give 'uniform', 'binary', or one finite number for each node") from None


Mask = Annotated[Literal["uniform", "binary"] | tuple[Number, ...], WrapValidator(_explain_mask)]


class Parameters(Settings):
    """Laser parameters as a user gives them. Units are SI; any of them can be an axis."""

    gamma: Number = described(0.81, "input scaling factor", "γ", ge=0)
    nodes: Whole = described(64, "virtual nodes", "N", ge=1, le=MAX_NODES)
    eta: Number = described(0.2, "feedback fraction", "η", ge=0, lt=1)
    p_dc: Number = described(2.5, "bias", "P_DC", "P_th", ge=0)
    amplitude: Number = described(5.0, "modulation depth", "A", "P_th", ge=0)
    beta: Number = described(0.01, "spontaneous emission factor", "β", gt=0, le=1)
    carrier_decay: Number = described(2.5e9, "carrier decay rate", "γ∥", "1/s", ge=1, le=1e16)
    cavity_decay: Number = described(1e11, "cavity decay rate", "Γc", "1/s", ge=1, le=1e16)
    delay: Number | None = described(
        None, "feedback delay: Nθ if θ is given, else 4e-9", "τ", "s", ge=1e-18, le=1
    )
    node_spacing: Number | None = described(
        None, "node spacing: τ/N by default", "θ", "s", ge=1e-18, le=1
    )
    seeding: Annotated[Literal["first-photon", "every-photon"], ANY_CASE] = described(
        "first-photon", "seeding rule"
    )
    detector: Annotated[Literal["instant", "integrate"], ANY_CASE] = described(
        "instant", "detector"
    )
    engine: Annotated[Literal["fast", "recurrence", "exact", "rate-equations"], ANY_CASE] = (
        described("fast", "engine")
    )
    time_step: Number | None = described(
        None, "step of the recurrence: from the rates by default", "Δt", "s", ge=1e-21
    )
    mask: Mask = described("uniform", "input mask: a kind, a list of values, or {path, column}")
    mask_seed: Whole | None = described(None, "seed of the mask: `seed` by default", ge=0, lt=2**63)
    seed: Whole = described(0, "replicate", ge=0, lt=2**63)


@lru_cache(maxsize=1024)
def _to_12_digits(value: float) -> float:
    return float(f"{value:.12g}")


class Laser(Parameters):
    """Parameters that have been checked together, with τ and θ both filled in."""

    delay: Number = Parameters.model_fields["delay"]  # type: ignore[assignment]
    node_spacing: Number = Parameters.model_fields["node_spacing"]  # type: ignore[assignment]

    @model_validator(mode="before")
    @classmethod
    def _none_means_unset(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not None}

    @model_validator(mode="after")
    def _fill_in(self) -> Self:
        values = self.__dict__
        if isinstance(self.mask, tuple):
            if "nodes" not in self.model_fields_set and 0 < len(self.mask) <= MAX_NODES:
                values["nodes"] = len(self.mask)
            if len(self.mask) != self.nodes:
                raise ValueError(
                    f"mask has {len(self.mask)} values but nodes is {self.nodes}; make them equal"
                )
        if values["delay"] is None:
            spacing = values["node_spacing"]
            values["delay"] = DEFAULT_DELAY if spacing is None else spacing * self.nodes
        if values["node_spacing"] is None:
            values["node_spacing"] = self.delay / self.nodes
        values["delay"] = _to_12_digits(self.delay)
        values["node_spacing"] = _to_12_digits(self.node_spacing)
        if self.engine != "recurrence":
            values["time_step"] = None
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
    def depth(self) -> float:
        """The pump's swing per unit of mask × input, in units of P_th."""
        return self.amplitude * self.gamma

    @property
    def counts_photons(self) -> bool:
        """Whether responses are whole counts, with their shot noise."""
        return self.engine != "rate-equations"

    def reseeded(self, seed: int, mask_seed: int | None) -> Self:
        return self.model_copy(update={"seed": seed, "mask_seed": mask_seed})
