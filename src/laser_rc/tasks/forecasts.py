"""The paper's two tasks, whose target is their own input, `horizon` samples ahead."""

from typing import Literal, Self

from pydantic import model_validator

from laser_rc.arrays import Floats
from laser_rc.tasks import generators
from laser_rc.tasks.base import Task, horizon_field
from laser_rc.validation import Number, Whole, described


class _Forecast(Task):
    target_options = ("horizon",)

    horizon: Whole
    centre: bool

    def _values(self, samples: int) -> Floats:
        raise NotImplementedError

    def series(self) -> tuple[Floats, Floats]:
        values = self._values(self.samples + self.horizon)
        values = self.centred(values) if self.centre else values
        return values[: self.samples], values[self.horizon :]


class MackeyGlass(_Forecast):
    """Predict the Mackey-Glass series."""

    kind: Literal["mackey-glass"] = "mackey-glass"
    step: Number = described(0.3, "Mackey-Glass sampling step", ge=0.001, le=100)
    horizon: Whole = horizon_field(1)
    centre: bool = described(True, "subtract the training mean")

    @model_validator(mode="after")
    def _short_enough(self) -> Self:
        if self.step * (self.samples + self.horizon) > 5e6:
            raise ValueError("step × samples is past the limit of 5e6 time units; lower either")
        return self

    def _values(self, samples: int) -> Floats:
        return generators.mackey_glass(samples, self.step, self.input_seed)


class Pattern(_Forecast):
    """Give back a random sequence of sine and square periods."""

    kind: Literal["pattern"] = "pattern"
    period: Whole = described(48, "period", unit="samples", ge=4, le=10_000)
    horizon: Whole = horizon_field(0)
    centre: bool = described(False, "subtract the training mean")

    def _values(self, samples: int) -> Floats:
        return generators.sine_square(samples, self.period, self.input_seed)[0]
