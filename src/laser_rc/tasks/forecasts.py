"""Generated series whose target is their own future."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from laser_rc.arrays import Floats
from laser_rc.tasks import generators
from laser_rc.tasks.base import Task, horizon_field
from laser_rc.validation import ANY_CASE, Number, Whole, described

# The largest Lyapunov exponents, per unit of each system's own time.
MACKEY_GLASS_EXPONENT, LORENZ_EXPONENT = 0.0051, 0.906


class Continuable(Task):
    """A series that a reservoir can continue by itself, in a closed loop."""

    forecasts: Whole = described(10, "closed-loop forecasts that are averaged", ge=1, le=1000)
    forecast_length: Whole | None = described(
        None,
        "length of a forecast: by default a tenth of `train`, or half of `test` if that is less",
        unit="samples",
        ge=1,
        le=100_000,
    )
    valid_error: Number = described(
        0.4, "error at which a forecast fails: in standard deviations of the series", gt=0, le=100
    )

    @property
    def lyapunov_samples(self) -> float | None:
        """The samples in which a small error grows e-fold, if that is known."""
        return None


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


class MackeyGlass(_Forecast, Continuable):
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

    @property
    def lyapunov_samples(self) -> float:
        return 1 / (MACKEY_GLASS_EXPONENT * self.step)

    def _values(self, samples: int) -> Floats:
        return generators.mackey_glass(samples, self.step, self.input_seed)


def _some_of_xyz(letters: str) -> str:
    if not (letters and set(letters) <= set("xyz") and len(set(letters)) == len(letters)):
        raise ValueError(f"give some of the letters x, y and z, such as xz, not {letters!r:.20}")
    return letters


_Variables = Annotated[str, AfterValidator(_some_of_xyz), ANY_CASE]


class Lorenz(Continuable):
    """Predict the Lorenz system, or one of its variables from another."""

    target_options = ("horizon", "predicted")

    kind: Literal["lorenz"] = "lorenz"
    step: Number = described(0.02, "Lorenz sampling step", ge=0.001, le=10)
    horizon: Whole = horizon_field(1)
    observed: _Variables = described("xyz", "variables in the input")
    predicted: _Variables | None = described(
        None, "variables in the target: those observed by default"
    )

    @model_validator(mode="after")
    def _short_enough(self) -> Self:
        if self.step * (self.samples + self.horizon) > 1e5:
            raise ValueError("step × samples is past the limit of 1e5 time units; lower either")
        return self

    @property
    def lyapunov_samples(self) -> float:
        return 1 / (LORENZ_EXPONENT * self.step)

    def target_names(self, count: int) -> list[Any]:
        return list(self.predicted or self.observed)

    def series(self) -> tuple[Floats, Floats]:
        path = generators.lorenz(self.samples + self.horizon, self.step, self.input_seed)
        scaled = dict(zip("xyz", map(self.scaled, path.T), strict=True))
        inputs, targets = (
            np.column_stack([scaled[letter] for letter in letters])
            for letters in (self.observed, self.predicted or self.observed)
        )
        return inputs[: self.samples], targets[self.horizon :]


class Pattern(_Forecast):
    """Give back a random sequence of sine and square periods."""

    kind: Literal["pattern"] = "pattern"
    period: Whole = described(48, "period", unit="samples", ge=4, le=10_000)
    horizon: Whole = horizon_field(0)
    centre: bool = described(False, "subtract the training mean")

    def _values(self, samples: int) -> Floats:
        return generators.sine_square(samples, self.period, self.input_seed)[0]
