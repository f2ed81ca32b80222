"""From a task's options to the laser's input and the readout's target."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.files import read_columns
from laser_rc.tasks import generators, options
from laser_rc.validation import InputError, validated


class Series(NamedTuple):
    """Both have shape (warmup + train + test,). `target[i]` is wanted after `input[i]`."""

    input: Floats
    target: Floats


def make_series(kind: str, **settings: Any) -> Series:
    """The series of a task, given as in a study.

    >>> make_series("narma", train=500, test=200).input.shape
    (800,)
    """
    return task_series(validated(options.kind_named(kind.lower()), settings))


def task_series(task: options.AnyTask, folder: Path = Path()) -> Series:
    """The series of a task whose file, if it has one, is relative to `folder`."""
    u, target = _unrounded(task, folder)
    # Single precision hides last-digit differences between machines from the runs' keys.
    return Series(u.astype(np.float32).astype(float), target.astype(np.float32).astype(float))


def _unrounded(task: options.AnyTask, folder: Path) -> tuple[Floats, Floats]:
    samples, seed = task.samples, task.input_seed
    match task:
        case options.MackeyGlass():
            return _predict(generators.mackey_glass(samples + task.horizon, task.step, seed), task)
        case options.Pattern():
            wave, _ = generators.sine_square(samples + task.horizon, task.period, seed)
            return _predict(wave, task)
        case options.Memory():
            u = generators.random_stream(seed).uniform(-0.5, 0.5, samples)
            return u, u
        case options.Narma():
            drive, target = generators.narma(samples, task.order, seed)
            return 2 * drive - 0.5, target
        case options.SineSquare():
            wave, is_square = generators.sine_square(samples, task.period, seed)
            return wave - 0.5, is_square
        case options.Channel():
            received, sent = generators.channel(samples, task.snr, seed)
            return received / 8, _delayed(sent, task.target_lag)
        case options.Parity():
            bits, odd = generators.parity(samples, task.order, seed)
            return bits - 0.5, _delayed(odd, task.target_lag)
        case options.Constant():
            return np.zeros(samples), np.zeros(samples)
        case options.File():
            return _from_file(task, folder / Path(task.path).expanduser())


def _training(values: Floats, task: options.BaseTask) -> Floats:
    return values[task.warmup : task.warmup + task.train]


def _centred(values: Floats, task: options.BaseTask) -> Floats:
    return values - math.fsum(_training(values, task)) / task.train


def _predict(values: Floats, task: options.MackeyGlass | options.Pattern) -> tuple[Floats, Floats]:
    values = _centred(values, task) if task.centre else values
    return values[: task.samples], values[task.horizon :]


def _delayed(values: Floats, lag: int) -> Floats:
    return np.pad(values, (lag, 0), mode="edge")[: len(values)]


def _from_file(task: options.File, path: Path) -> tuple[Floats, Floats]:
    has_target = task.target_column is not None
    horizon = int(not has_target) if task.horizon is None else task.horizon
    u = _usable_column(task, path, task.column, horizon)
    target = _usable_column(task, path, task.target_column, horizon) if has_target else u
    return u[: task.samples], target[horizon:]


def _usable_column(task: options.File, path: Path, column: Any, horizon: int) -> Floats:
    (reading,) = read_columns(task.model_copy(update={"path": str(path)}), Path(), [column])
    values, rows = reading.values, reading.rows
    needed = task.samples + horizon
    if len(values) < needed:
        raise InputError(
            f"{path}: too few rows: it ends at row {rows[-1]} with {len(values)} values, but "
            f"warmup + train + test + horizon is {task.warmup} + {task.train} + {task.test} + "
            f"{horizon} = {needed}; lower them"
        )
    end_of_training = task.warmup + task.train
    for part, first, last in (
        ("train", task.warmup, end_of_training),
        ("test", end_of_training, needed),
    ):
        if np.ptp(values[first:last]) == 0:
            raise InputError(
                f"{path}, rows {rows[first]} to {rows[last - 1]}: the series is constant "
                f"({values[first]:g}) over its {part} samples; choose another column or split"
            )
    if not task.normalise:
        return values[:needed]
    centred = _centred(values[:needed], task)
    return centred * (0.5 / np.abs(_training(centred, task)).max())
