"""What every simulated laser is: equations, a detector, and a choice of engine."""

import inspect
import math
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import model_validator

from laser_rc.arrays import Extent, Floats
from laser_rc.equations.numbers import Complex
from laser_rc.equations.program import STEP
from laser_rc.equations.system import DRIVE, Equations, trace
from laser_rc.equations.terms import evaluator
from laser_rc.models import drive
from laser_rc.models.base import Layout
from laser_rc.models.slotted import Slotted
from laser_rc.validation import ANY_CASE, InputError, Number, described

if TYPE_CHECKING:
    from laser_rc.kernels.feedback import Loop
    from laser_rc.models.engines.batch import Batch, Engine

MAX_SAMPLES = 10_000_000
MAX_SLOTS = 250_000_000
MAX_STEPS_PER_SLOT = 1_000_000
MAX_DELAY_STEPS = 2_000_000
MAX_BINS_PER_SAMPLE = 1_000_000
MAX_COUNT = 1e9

LANES = 32
"""Runs that a kernel advances side by side."""
PIECE_SLOTS = 131_072
"""Engines take an input in pieces of about this many slots, which bounds their memory."""
ONE_BY_ONE = ("exact", "recurrence")

# One core's time for one run's share of the work.
SECONDS_PER_EVENT, SECONDS_PER_RECURRENCE_STEP = 2e-8, 1.5e-7
SECONDS_PER_LANE_EVENT, SECONDS_PER_HEUN_STEP, SECONDS_PER_BIN = 1e-9, 6e-10, 5e-9
_STEPS_PER_DELAY, _RECURRENCE_STEPS_PER_STEP = 4, 50


class Stepping(NamedTuple):
    steps: int
    """In a slot."""
    bins: int
    """Readings of the light in a slot: one, unless it is filtered."""


def whole_steps(steps: float) -> int:
    return max(1, math.ceil(min(steps, 1e18) - 1e-9))


class Simulated(Slotted):
    unit: ClassVar[str] = "photons"
    may_creep: ClassVar[bool] = False
    """Whether a state may change by less in a step than single precision can hold."""
    equations: ClassVar[Callable[..., Any]]
    """The model's function. After the first, its arguments are attributes of the laser."""

    detector: Annotated[Literal["instant", "integrate", "photodiode"], ANY_CASE] = described(
        "instant", "detector"
    )
    efficiency: Number = described(1.0, "detector efficiency", gt=0, le=1)
    bandwidth: Number | None = described(None, "detector bandwidth", unit="Hz", gt=0)
    engine: Annotated[
        Literal["fast", "recurrence", "exact", "langevin", "rate-equations"], ANY_CASE
    ] = described("fast", "engine")
    time_step: Number | None = described(
        None, "longest step: chosen from the rates by default", "Δt", "s", ge=1e-21
    )

    @model_validator(mode="after")
    def _efficiency_has_a_place(self) -> Self:
        if self.efficiency < 1 and self.bandwidth is None:
            raise ValueError(
                "efficiency acts on the light only before a bandwidth; "
                "give one, or give the efficiency to the readout"
            )
        return self

    @classmethod
    def arguments(cls) -> tuple[str, ...]:
        return _arguments(cls.equations)

    @classmethod
    def by_default(cls) -> Equations:
        """Its equations with every option at its default."""
        return cls.model_construct().system

    @classmethod
    def has_field(cls) -> bool:
        return isinstance(cls.by_default().light, Complex)

    @property
    def kernel_key(self) -> tuple[Any, ...]:
        """What runs must share to be simulated side by side."""
        return self.method, self.detector, self.bandwidth is None, self._options

    @property
    def _options(self) -> tuple[Any, ...]:
        """Text and truth values shape the equations. None stands for each number."""
        values = (getattr(self, name) for name in self.arguments())
        return tuple(value if isinstance(value, bool | str) else None for value in values)

    @classmethod
    def trace(cls, arguments: Mapping[str, Any]) -> Equations:
        return trace(cls.equations, arguments)

    @property
    def system(self) -> Equations:
        return _traced(type(self), self._options)

    def values(self, steps: int = 1, first_drive: float = 0) -> dict[str, float]:
        """The numbers that the terms of its equations stand for."""
        names = (*self.arguments(), "delay", "node_spacing")
        step: Any = STEP.offset
        own = {name: getattr(self, name) for name in names}
        return own | {step.name: self.node_spacing / steps, DRIVE.name: first_drive}

    @property
    def delays(self) -> list[float]:
        return list(_delays_of(self.system)(self.values()))

    @property
    def method(self) -> str:
        """The engine, with `fast` spelled out."""
        if self.engine != "fast":
            return self.engine
        return "events" if self.system.events else "langevin"

    @property
    def has_shot_noise(self) -> bool:
        """Whether the light is read as whole photons, before any filter."""
        return self.engine != "rate-equations" and (bool(self.system.events) or self.draws_photons)

    @property
    def draws_photons(self) -> bool:
        """A photodiode on a field counts photons at random."""
        return (
            self.detector == "photodiode" and self.method == "langevin" and not self.system.events
        )

    @property
    def counts_photons(self) -> bool:
        return self.bandwidth is None and self.has_shot_noise

    def describe(self) -> str:
        """Names the run in a message."""
        given = self.given().keys() - {"model", "mask", "seed", "mask_seed"}
        values = ", ".join(f"{name} = {value}" for name, value in self if name in given)
        return f"model {self.model}" + (f" at {values}" if values else "")

    @property
    def fewest_steps(self) -> int:
        """Whatever the equations do, delays and a filter need this many in a slot."""
        of_delays = [_STEPS_PER_DELAY * self.node_spacing / delay for delay in self.delays]
        return whole_steps(max([self.fewest_bins, *of_delays]))

    @property
    def fewest_bins(self) -> float:
        """A photon's time within its bin is lost. So many give the filtered variance to 1%."""
        if self.bandwidth is None or self.detector == "instant":
            return 1
        return min(12.0, 1 + 3 * math.sqrt(2 * math.pi * self.bandwidth * self.node_spacing))

    @property
    def caution(self) -> float:
        """How many times the pilot's usual steps it needs, where small errors are magnified."""
        return 1.0

    def guess_steps(self, extent: Extent) -> int:
        """Where the pilot starts from."""
        return self.fewest_steps

    def stepping(self, extent: Extent, piloted: int | None = None) -> Stepping | None:
        """None if it takes a pilot's steps to tell."""
        if self.engine == "exact" and self.bandwidth is None:
            return Stepping(1, 1)
        if self.time_step:
            steps = max(self.fewest_steps, whole_steps(self.node_spacing / self.time_step))
            return Stepping(steps, steps if self.bandwidth else 1)
        if piloted is None:
            return None
        finer = _RECURRENCE_STEPS_PER_STEP if self.engine == "recurrence" else 1
        return Stepping(piloted * finer, piloted if self.bandwidth else 1)

    def check_size(self, extent: Extent) -> None:
        drive.check_channels(self, extent.channels)
        if extent.samples > MAX_SAMPLES or extent.samples * self.nodes > MAX_SLOTS:
            raise InputError(
                f"{extent.samples:,} samples × {self.nodes:,} nodes is past the limit of "
                f"{MAX_SAMPLES:,} samples or {MAX_SLOTS:,} values in a run; use fewer of either"
            )

    def check_steps(self, stepping: Stepping, delay: float | None = None) -> None:
        steps = stepping.steps
        if steps > MAX_STEPS_PER_SLOT:
            raise InputError(
                f"a slot would take {steps:,} steps, past the limit of {MAX_STEPS_PER_SLOT:,}; "
                "shorten node_spacing or delay (both are in seconds), or lower the pump"
            )
        delay = max(self.delays, default=0) if delay is None else delay
        if (spanned := int(delay / self.node_spacing * steps)) > MAX_DELAY_STEPS:
            raise InputError(
                f"the delay would span {spanned:,} steps, past the limit of "
                f"{MAX_DELAY_STEPS:,}; shorten delay (it is in seconds), or lower the pump"
            )
        if (bins := stepping.bins * self.nodes) > MAX_BINS_PER_SAMPLE:
            raise InputError(
                f"a bandwidth would read the light {bins:,} times in a sample, past the limit of "
                f"{MAX_BINS_PER_SAMPLE:,}; shorten node_spacing or delay, or use fewer nodes"
            )

    def check_probes(self, means: Mapping[Any, float]) -> None:
        """Refuse equations that the pilot has shown to be at fault."""

    def check_light(self, readings: Floats) -> None:
        """Refuse readings that have no value."""

    def estimate_layout(self, extent: Extent, steps: int, events: float = 0) -> Layout:
        """From the likely `steps` and `events` in a slot."""
        stepping = self.stepping(extent, steps)
        assert stepping is not None
        self.check_steps(stepping)
        return self.layout_of(extent, self.method, stepping, events)

    def layout_of(self, extent: Extent, method: str, stepping: Stepping, events: float) -> Layout:
        steps, bins = stepping
        per_slot = {
            "exact": (events + bins) * SECONDS_PER_EVENT,
            "recurrence": steps * SECONDS_PER_RECURRENCE_STEP,
            "events": (events + 2 * steps) * SECONDS_PER_LANE_EVENT,
        }.get(method, (steps + 2) * SECONDS_PER_HEUN_STEP)
        per_slot += bool(self.bandwidth) * bins * SECONDS_PER_BIN
        slots, delayed = extent.samples * self.nodes, sum(self.delays) / self.node_spacing * steps
        return Layout(
            shared=self.kernel_key,
            seconds=slots * per_slot,
            lanes=1 if self.engine in ONE_BY_ONE else LANES,
            stored_bits=14 if self.counts_photons else 26,
            memory=8 * delayed + 4 * max(PIECE_SLOTS, 12 * self.nodes * bins),
            order=(slots * steps, steps, int(delayed)),
        )

    @classmethod
    def make_engine(
        cls, lasers: Sequence[Self], extents: Sequence[Extent], first_drives: Sequence[float]
    ) -> Generator[None, None, "Engine"]:
        """Yields while it flies the pilots."""
        from laser_rc.models.engines.on_lanes import lane_engine
        from laser_rc.models.engines.one_by_one import scalar_engine
        from laser_rc.models.engines.pilot import find_steppings

        steppings = yield from find_steppings(lasers, extents)
        make = scalar_engine if lasers[0].engine in ONE_BY_ONE else lane_engine
        return make(lasers, steppings, first_drives)

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> "Batch":
        from laser_rc.models.engines.batch import Batch  # imports numba

        return Batch(batch, extents)

    @classmethod
    def advance(
        cls, state: "Batch", inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        return state.advance(inputs, responses)

    @classmethod
    def close_loop(cls, state: "Batch", loop: "Loop") -> Iterator[None]:
        return state.close_loop(loop)


@cache
def _arguments(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)[1:]


@cache
def _traced(model: type[Simulated], options: tuple[Any, ...]) -> Equations:
    return model.trace(dict(zip(model.arguments(), options, strict=True)))


@cache
def _delays_of(system: Equations) -> Callable[[Mapping[str, float]], Any]:
    return evaluator(system.delays)
