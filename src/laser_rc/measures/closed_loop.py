"""How long a reservoir follows a series when its own output is its next input."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.measures.base import BatchScorer, Dimension, Finish, Measure, Quantity, Run
from laser_rc.measures.prediction import CHOSEN_RIDGE, VARIABLES, Nmse
from laser_rc.models.base import Reservoir
from laser_rc.readout import metrics
from laser_rc.readout.options import VALIDATION_PARTS, Readout
from laser_rc.readout.ridge import RidgeReadout
from laser_rc.store.scores import Score
from laser_rc.tasks import Task, TaskData
from laser_rc.tasks.forecasts import Continuable
from laser_rc.validation import InputError

_LEAST_TRAIN, _USUAL_MOST_LENGTH = 15, 100_000


def _length(task: Any) -> int:
    usual = min(task.train // (2 * VALIDATION_PARTS), task.test // 2, _USUAL_MOST_LENGTH)
    return task.forecast_length or usual


def _lyapunov_samples(task: Task) -> float | None:
    return task.lyapunov_samples if isinstance(task, Continuable) else None


def _time(task: Task, label: str = "valid prediction time") -> Quantity:
    unit = "Lyapunov times" if _lyapunov_samples(task) else "samples"
    return Quantity(label, unit, shown={"scale": "linear"})


class _Course:
    """Where a task's forecasts start, and how they are judged. Those of validation come first."""

    def __init__(self, data: TaskData) -> None:
        self.task = task = cast(Continuable, data.task)
        self.length, self.unit = _length(task), task.lyapunov_samples or 1.0
        self._target, self._spread = data.target, data.target[task.training].std(axis=0)
        end = task.training.stop
        self.cut = end - task.train // VALIDATION_PARTS
        self.starts = [
            np.linspace(first, stop - self.length, task.forecasts).round().astype(int).tolist()
            for first, stop in ((self.cut, end), (end, task.samples))
        ]
        # The time step was chosen for the input's peak. Validation must not learn the test's.
        self.limits = [float(np.abs(data.input[:stop]).max()) for stop in (end, task.samples)]

    def truth(self, start: int) -> Floats:
        return self._target[start : start + self.length]

    def valid_samples(self, start: int, forecast: Floats) -> float:
        errors = (forecast - self.truth(start)) / self._spread
        return metrics.valid_samples(errors, self.task.valid_error)


class ValidTime(Measure):
    name = "valid_time"
    chosen_by: ClassVar[str | None] = "validation_valid_time"
    best = "highest"
    options = ("ridge", "forecasts", "forecast_length", "valid_error", "lyapunov_time")
    reads_target = True
    compared: ClassVar[Mapping[str, str]] = {"valid_time": "valid_time"}

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        return {
            "valid_time": _time(task),
            "validation_valid_time": _time(task, "validation time"),
            "valid_samples": _time(task)._replace(unit="samples"),
            "unbroken_share": Quantity("share of forecasts valid to their end"),
            "clipped_feedback": Quantity("share of fed-back values that were clipped"),
            "nmse": Quantity("NMSE one sample ahead", shown={"scale": "log"}),
            "chosen_ridge": CHOSEN_RIDGE,
        }

    def check(self, data: TaskData, readout: Readout, model: type[Reservoir]) -> None:
        task, needs = data.task, f"measure {self.name} feeds the output back as the next input, so"
        if not model.can_be_driven:
            raise InputError(f"{needs} it needs a model that is simulated")
        if not isinstance(task, Continuable):
            raise InputError(
                f"{needs} it needs a task of kind lorenz, mackey-glass, file or series"
            )
        if not np.array_equal(data.target[:-1], data.input[1:]):
            raise InputError(
                f"{needs} the target must be the input one sample ahead; "
                "give `horizon: 1` and no other target"
            )
        if task.train < _LEAST_TRAIN:
            raise InputError(f"measure {self.name} needs {_LEAST_TRAIN} samples to train")
        if _length(task) > (room := min(task.train // VALIDATION_PARTS, task.test)):
            raise InputError(
                "a forecast must fit into the test samples, and into the last fifth of train; "
                f"lower forecast_length to {room}, or raise those"
            )
        Nmse().check(data, readout, model)

    def further_runs(self, task: Task) -> tuple[int, int]:
        return 2 * cast(Continuable, task).forecasts, task.warmup + _length(task)

    def floors(self, data: TaskData) -> Mapping[str, tuple[Quantity, float]]:
        course = _Course(data)
        held = np.mean([course.valid_samples(s, data.input[s]) for s in course.starts[1]])
        against = partial(_time(data.task).yardstick, "valid_time")
        return {
            "repeat_valid_time": (against("repeat last input"), float(held) / course.unit),
            "longest_valid_time": (against("whole forecast"), course.length / course.unit),
        }

    def prepare_batch(self, data: TaskData, readout: Readout) -> BatchScorer:
        from laser_rc.measures.forecasting import Attempt, forecast  # imports numba

        course, task = _Course(data), data.task
        end, common = task.training.stop, {"warmup": task.warmup, "ridge": readout.ridge}
        early = RidgeReadout(data.target[:end], train=course.cut - task.warmup, **common)  # type: ignore[arg-type]
        whole = RidgeReadout(data.target, train=task.train, **common)  # type: ignore[arg-type]

        def trained(run: Run) -> tuple[list[Attempt], Score]:
            reservoir, responses = run
            fits = early.fit(responses[:end]), whole.fit(responses)
            seen = responses[task.training]
            span = (float(seen.min()), float(seen.max())) if readout.adc_bits else (0.0, 0.0)
            attempts: list[Attempt] = []
            for fit, starts, limit in zip(fits, course.starts, course.limits, strict=True):
                for start in starts:
                    fresh = reservoir.seeded(reservoir.seed, 1 + len(attempts))
                    attempts.append(Attempt(fresh, fit.weights, fit.intercept, span, start, limit))
            nmse = metrics.nmse(whole.test_targets, fits[1].prediction)
            return attempts, {"nmse": nmse, "chosen_ridge": np.median(fits[1].ridge)}

        def score(trials: Iterable[Sequence[Run]], finish: Finish) -> list[Score]:
            prepared = [trained(runs[0]) for runs in trials]
            attempts = [attempt for own, _ in prepared for attempt in own]
            forecasts = forecast(attempts, data, readout, course.length, finish)
            return [score | self._judged(course, forecasts) for _, score in prepared]

        return score

    def _judged(self, course: _Course, forecasts: Any) -> Score:
        """Takes one trial's forecasts from the iterator."""
        validation = [course.valid_samples(start, next(forecasts)) for start in course.starts[0]]
        tested, clipped = [], []
        found: Score = {}
        for start in course.starts[1]:
            forecast = next(forecasts)
            tested.append(course.valid_samples(start, forecast))
            clipped.append(np.mean(np.abs(forecast) >= course.limits[1]))
            found = found or self._of_the_first(course, start, forecast)
        return found | {
            "valid_time": np.mean(tested) / course.unit,
            "validation_valid_time": np.mean(validation) / course.unit,
            "valid_samples": np.mean(tested),
            "unbroken_share": np.mean(np.equal(tested, course.length)),
            "clipped_feedback": np.mean(clipped),
        }

    def _of_the_first(self, course: _Course, start: int, forecast: Floats) -> Score:
        return {}


_AHEAD = Dimension(
    "ahead",
    "time ahead",
    "samples",
    lambda _, task: _length(task),
    lambda count, _: np.arange(1, count + 1),
    is_series=True,
)


class Forecast(ValidTime):
    name = "forecast"
    chosen_by = None

    def quantities(self, task: Task) -> Mapping[str, Quantity]:
        found = {
            "forecast": Quantity("forecast", "1", _AHEAD, {"beside": "truth"}, VARIABLES),
            "truth": Quantity("truth", along=_AHEAD, across=VARIABLES),
            "first_valid_samples": Quantity("valid time of the first forecast", "samples"),
        }
        if _lyapunov_samples(task):
            found["lyapunov_samples"] = Quantity("Lyapunov time", "samples")
        return found | dict(super().quantities(task))

    def stored_values(self, data: TaskData) -> int:
        return 2 * _length(data.task) * data.target.shape[1]

    def for_baselines(self) -> Measure:
        return ValidTime()

    def _of_the_first(self, course: _Course, start: int, forecast: Floats) -> Score:
        return {
            "forecast": forecast.copy(),
            "truth": course.truth(start),
            "first_valid_samples": course.valid_samples(start, forecast),
            "lyapunov_samples": course.unit,
        }
