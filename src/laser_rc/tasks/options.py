"""The kinds of task and their options."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from laser_rc.files import Column, ColumnInFile
from laser_rc.validation import (
    InputError,
    Number,
    Settings,
    Whole,
    described,
    lower_case,
    lower_case_keys,
    unknown,
)

_LONGEST = 10_000_000


class BaseTask(Settings):
    """What every task takes."""

    default_measure: ClassVar[str] = "nmse"
    levels: ClassVar[tuple[float, ...]] = ()
    """The values that the target can take, if it is a class."""

    warmup: Whole = described(100, "warm-up samples", ge=0, le=_LONGEST)
    train: Whole = described(5000, "training samples", ge=10, le=_LONGEST)
    test: Whole = described(2000, "test samples", ge=3, le=_LONGEST)
    input_seed: Whole = described(0, "seed of the input", ge=0, lt=2**63)
    max_lag: Whole = described(100, "longest lag of memory and capacity", ge=1, le=10_000)

    @property
    def samples(self) -> int:
        return self.warmup + self.train + self.test

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.samples > _LONGEST:
            raise ValueError(f"warmup + train + test is past the limit of {_LONGEST:,} samples")
        return self


def _horizon(default: int | None, note: str = "") -> Any:
    return described(default, f"prediction horizon{note}", unit="samples", ge=0, le=100_000)


class MackeyGlass(BaseTask):
    """Predict the Mackey-Glass series."""

    kind: Literal["mackey-glass"] = "mackey-glass"
    step: Number = described(0.3, "Mackey-Glass sampling step", ge=0.001, le=100)
    horizon: Whole = _horizon(1)
    centre: bool = described(True, "subtract the training mean")

    @model_validator(mode="after")
    def _short_enough(self) -> Self:
        if self.step * (self.samples + self.horizon) > 5e6:
            raise ValueError("step × samples is past the limit of 5e6 time units; lower either")
        return self


class Pattern(BaseTask):
    """Give back a random sequence of sine and square periods."""

    kind: Literal["pattern"] = "pattern"
    period: Whole = described(48, "period", unit="samples", ge=4, le=10_000)
    horizon: Whole = _horizon(0)
    centre: bool = described(False, "subtract the training mean")


class Memory(BaseTask):
    """Recall independent samples, uniform on ±0.5."""

    default_measure = "memory_capacity"
    kind: Literal["memory"] = "memory"
    max_degree: Whole = described(3, "highest degree of capacity", ge=1, le=9)
    terms_per_degree: Whole = described(500, "most targets of one degree", ge=1, le=20_000)


class Narma(BaseTask):
    """Follow a nonlinear autoregressive moving average."""

    kind: Literal["narma"] = "narma"
    order: Whole = described(10, "order", ge=2, le=30)


class SineSquare(BaseTask):
    """Tell, sample by sample, a square period (1) from a sine (0)."""

    default_measure = "error_rate"
    levels = (0.0, 1.0)
    kind: Literal["sine-square"] = "sine-square"
    period: Whole = described(12, "period", unit="samples", ge=4, le=10_000)


class Channel(BaseTask):
    """Recover four-level symbols from a nonlinear channel with echoes and noise."""

    default_measure = "symbol_error_rate"
    levels = (-3.0, -1.0, 1.0, 3.0)
    kind: Literal["channel"] = "channel"
    snr: Number = described(24.0, "signal-to-noise ratio", unit="dB", ge=-30, le=300)
    target_lag: Whole = described(2, "lag of the target", unit="samples", ge=0, le=1000)


class Parity(BaseTask):
    """Give the parity of the last few bits, after a lag."""

    default_measure = "error_rate"
    levels = (0.0, 1.0)
    kind: Literal["parity"] = "parity"
    order: Whole = described(3, "order", ge=1, le=100)
    target_lag: Whole = described(0, "lag of the target", unit="samples", ge=0, le=1000)


class Constant(BaseTask):
    """No input: the laser at constant pump, for characterising it."""

    default_measure = "photons"
    kind: Literal["constant"] = "constant"


class File(ColumnInFile, BaseTask):
    """Predict a series from a file, or another of its columns."""

    kind: Literal["file"] = "file"
    target_column: Column = described(None, "column of the target")
    horizon: Whole | None = _horizon(None, ": 1 by default, or 0 with a target column")
    normalise: bool = described(True, "centre and scale to ±0.5 by the training samples")


AnyTask = MackeyGlass | Pattern | Memory | Narma | SineSquare | Channel | Parity | Constant | File
KINDS: dict[str, type[AnyTask]] = {
    model.model_fields["kind"].default: model for model in get_args(AnyTask)
}


def kind_named(kind: object) -> type[AnyTask]:
    if kind is None:
        raise InputError(f"the key 'kind' is missing; add one of: {', '.join(KINDS)}")
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(unknown("kind", kind, KINDS))
    return KINDS[kind]


def _known_kind(values: Any) -> Any:
    if isinstance(values, BaseTask):
        return values
    lowered = lower_case_keys(values) if isinstance(values, dict) else {}
    kind = lower_case(lowered.get("kind"))
    kind_named(kind)
    return lowered | {"kind": kind}


Task = Annotated[AnyTask, Field(discriminator="kind"), BeforeValidator(_known_kind)]
