"""The counting laser's own parameters, and its choice of engine."""

from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.models.base import Layout
from laser_rc.models.counting.costs import estimate_layout
from laser_rc.models.counting.equations import counting_laser
from laser_rc.models.counting.first_release import may_be_spoiled
from laser_rc.models.counting.scales import Scales
from laser_rc.models.counting.stepping import choose_shape
from laser_rc.models.device import Device
from laser_rc.models.simulated import ONE_BY_ONE, Stepping
from laser_rc.validation import ANY_CASE, Number, described, lower_case

if TYPE_CHECKING:
    from laser_rc.models.engines.batch import Engine

_WITHOUT_WHOLE_PHOTONS = ("rate-equations", "langevin")
_TUNED = ("fast", "rate-equations")


class Laser(Device):
    """A laser counted in whole carriers and photons, of which a share is fed back."""

    equations = staticmethod(counting_laser)

    model: Annotated[Literal["counting"], ANY_CASE] = described("counting", "model")
    eta: Number = described(0.2, "feedback fraction", "η", ge=0, lt=1)
    seeding: Annotated[Literal["first-photon", "every-photon"], ANY_CASE] | None = described(
        None, "seeding rule: `first-photon` by default, but the rate equations take every photon"
    )

    @model_validator(mode="after")
    def _fill_in_seeding(self) -> Self:
        if self.engine not in _WITHOUT_WHOLE_PHOTONS:
            self.__dict__["seeding"] = self.seeding or "first-photon"
        elif self.seeding == "first-photon":
            raise ValueError(
                "the rate equations have no first photon; "
                "give seeding: every-photon, or leave seeding out"
            )
        return self

    @property
    def every_photon(self) -> bool:
        """Whether spontaneous photons join the stimulated ones. A mean field has no first one."""
        return self.seeding != "first-photon"

    @property
    def absorbs(self) -> bool:
        return self.transparency > 0

    @property
    def has_feedback(self) -> bool:
        return self.eta > 0

    @property
    def escaping(self) -> float:
        return 1 - self.eta

    @property
    def has_shot_noise(self) -> bool:
        return self.engine != "rate-equations"

    @classmethod
    def comparable(cls, values: dict[str, Any], varied: Mapping[str, Any]) -> dict[str, Any]:
        """Beside the rate equations, other engines simulate the laser whose mean field they are."""
        if "engine" not in varied:
            return values
        beside = any(lower_case(e) in _WITHOUT_WHOLE_PHOTONS for e in varied["engine"])
        counting = lower_case(values.get("engine")) not in _WITHOUT_WHOLE_PHOTONS
        if beside and counting and values.get("seeding") is None:
            return values | {"seeding": "every-photon"}
        return values

    def unused(self) -> Mapping[str, str]:
        needs = {} if self.engine == "recurrence" else {"time_step": "engine: recurrence"}
        return {**super().unused(), **needs}

    def identity(self) -> dict[str, Any]:
        changed = super().identity()
        if changed.get("seeding") == "first-photon":
            del changed["seeding"]
        if self.engine != "recurrence":
            changed.pop("time_step", None)
        return changed

    def spoiled_by_first_release(self, u: Floats, has_sound_counts: bool = False) -> bool:
        return may_be_spoiled(self, u.reshape(len(u), -1), has_sound_counts)

    def layout(self, extent: Extent) -> Layout:
        scales = Scales(self, extent)
        return estimate_layout(self, extent, scales, choose_shape(self, extent, scales))

    def guess_steps(self, extent: Extent) -> int:
        return max(self.fewest_steps, choose_shape(self, extent).steps)

    def stepping(self, extent: Extent, piloted: int | None = None) -> Stepping | None:
        if self.engine in ONE_BY_ONE:
            shape = choose_shape(self, extent)
            return Stepping(shape.steps, shape.bins)
        return Stepping(piloted, piloted if self.bandwidth else 1) if piloted else None

    @classmethod
    def make_engine(
        cls, lasers: Sequence[Self], extents: Sequence[Extent], first_drives: Sequence[float]
    ) -> Generator[None, None, "Engine"]:
        if lasers[0].engine not in _TUNED:
            return (yield from super().make_engine(lasers, extents, first_drives))
        from laser_rc.models.counting.fast.runs import tuned_engine

        return tuned_engine(lasers, list(map(choose_shape, lasers, extents)), first_drives)
