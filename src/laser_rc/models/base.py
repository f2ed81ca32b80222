"""What every reservoir is: frozen settings that can be started and advanced."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from laser_rc.arrays import Extent, Floats
from laser_rc.validation import InputError, Settings, Whole, described

if TYPE_CHECKING:
    from laser_rc.kernels.feedback import Loop

MAX_NODES = 10_000


class Layout(NamedTuple):
    """How a run fits into a batch. Its estimates size batches and jobs, and touch no result."""

    shared: Hashable
    """What runs must have in common to be advanced together."""
    seconds: float
    """One core's time for the run, in a full batch."""
    lanes: int = 1
    """How many runs cost about as much as one."""
    stored_bits: float = 26
    """The size of a compressed value."""
    memory: float = 0
    """Bytes that the run needs beside its responses."""
    order: tuple[int, ...] = ()
    """Runs are batched from the highest down, so that like ones go side by side."""


class Reservoir(Settings):
    """Turns an input (sample, channel) into responses (sample, node)."""

    unit: ClassVar[str] = "1"
    diagnosed_units: ClassVar[Mapping[str, str]] = {}
    diagnosed: ClassVar[Mapping[str, str]] = {}
    """The label of each of its `diagnostics`."""
    input_parameters: ClassVar[tuple[str, ...]] = ()
    """The parameters that act only through the input."""
    can_be_driven: ClassVar[bool] = True
    """Whether it can be started afresh on any input, as a recording cannot."""

    model: str
    nodes: Whole = described(64, "virtual nodes", "N", ge=1, le=MAX_NODES)
    seed: Whole = described(0, "replicate", ge=0, lt=2**63)

    @classmethod
    def comparable(cls, values: dict[str, Any], varied: Mapping[str, Any]) -> dict[str, Any]:
        """One point's `values`, completed so that it differs from others only in what is `varied`.

        `varied` holds all the values of each axis.
        """
        return values

    def unused(self) -> Mapping[str, str]:
        """The parameters that have no effect here, each with what it would need."""
        return {}

    def identity(self) -> Mapping[str, Any]:
        """All that the responses depend on, but for the seeds."""
        return {name: value for name, value in self if name != "seed"}

    def seeds(self, seed: int, replicate: int = 0) -> dict[str, int | None]:
        """The seeds that a run draws from. Replicates differ in their noise alone."""
        return {"seed": seed}

    def seeded(self, seed: int, replicate: int = 0) -> Self:
        return self.model_copy(update=self.seeds(seed, replicate))

    def as_control(self) -> Self:
        """The reservoir that is fed an unrelated input, to show what chance scores."""
        return self

    @property
    def counts_photons(self) -> bool:
        """Whether responses are whole counts, with their shot noise."""
        return False

    def diagnostics(self, u: Floats) -> dict[str, float]:
        """Numbers that describe a run under the input `u`, whatever is measured."""
        return {}

    def spoiled_by_first_release(self, u: Floats, has_sound_counts: bool = False) -> bool:
        """Whether release 0.1.0 may have given this run a wrong response.

        `has_sound_counts` says that its stored responses show no negative count.
        """
        return False

    def layout(self, extent: Extent) -> Layout:
        """Refuses a run that is past the model's limits."""
        raise NotImplementedError

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> Any:
        """The state, before any input, of runs whose layouts share `shared`."""
        raise NotImplementedError

    @classmethod
    def advance(
        cls, state: Any, inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        """Take each run through its input (sample, channel), and fill its responses.

        Those are float32 of shape (sample, node), and may be the first columns of a wider array.
        Compiled code cannot be interrupted, so this yields between bounded blocks of work.
        """
        raise NotImplementedError

    def least_warmup(self, channels: int) -> int:
        """The samples that it needs after its start to have all that it remembers, if known."""
        return 1

    @classmethod
    def close_loop(cls, state: Any, loop: "Loop") -> Iterator[None]:
        """Go on from `advance`, with each run's readout as its next input.

        This way serves every model. One that has a compiled loop is far quicker.
        """
        from laser_rc.kernels.feedback import sample_by_sample  # imports numba

        return sample_by_sample(partial(cls.advance, state), loop)


def require_effect(parameter: str, reservoirs: Iterable[Reservoir], place: str = "") -> None:
    """Refuse a parameter that acts in none of the reservoirs that have it."""
    needs = None
    for reservoir in reservoirs:
        if hasattr(reservoir, parameter) and not (needs := reservoir.unused().get(parameter)):
            return
    if needs:
        raise InputError(f"{place}{parameter}: this needs `{needs}`; give that, or remove it")
