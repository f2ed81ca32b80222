"""Let reservoirs continue a series by themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.feedback import Loop
from laser_rc.measures.base import Finish
from laser_rc.models.base import Reservoir
from laser_rc.readout.detector import DETECTOR_STREAM, adc_scale
from laser_rc.readout.options import Readout
from laser_rc.tasks import TaskData

_MOST_AT_ONCE, _VALUES_AT_ONCE = 128, 8_000_000


class Attempt(NamedTuple):
    """One forecast, by a reservoir that starts afresh."""

    reservoir: Reservoir
    """With noise of its own."""
    weights: Floats
    """Shape (node, channel)."""
    intercept: Floats
    span: tuple[float, float]
    """The lowest and highest response of training, which an ADC spans."""
    start: int
    """The last sample that it is told."""
    limit: float
    """The largest magnitude that is fed back."""


def forecast(
    attempts: Sequence[Attempt], data: TaskData, readout: Readout, length: int, finish: Finish
) -> Iterator[Floats]:
    """The next `length` samples (sample, channel) after each attempt's `start`."""
    nodes, channels = max(a.reservoir.nodes for a in attempts), data.extent.channels
    values = nodes * (data.task.warmup + channels) + 2 * length * channels
    count = max(1, min(_MOST_AT_ONCE, _VALUES_AT_ONCE // values))
    for first in range(0, len(attempts), count):
        some = attempts[first : first + count]
        reservoirs = [attempt.reservoir for attempt in some]
        model, loop = type(reservoirs[0]), make_loop(some, data.input, readout, length)
        # The same extent gives the same time step as in training.
        state = model.start(reservoirs, [data.extent] * len(some))
        inputs = [_lead_in(attempt, data) for attempt in some]
        unused = [
            np.empty((len(u), reservoir.nodes), np.float32)
            for u, reservoir in zip(inputs, reservoirs, strict=True)
        ]
        finish(model.advance(state, inputs, unused))
        finish(model.close_loop(state, loop))
        yield from loop.inputs[:, 1:]


def _lead_in(attempt: Attempt, data: TaskData) -> Floats:
    samples = max(data.task.warmup, attempt.reservoir.least_warmup(data.extent.channels))
    return data.input[max(0, attempt.start - samples) : attempt.start]


def make_loop(attempts: Sequence[Attempt], u: Floats, readout: Readout, length: int) -> Loop:
    nodes = np.array([attempt.reservoir.nodes for attempt in attempts])
    inputs = np.zeros((len(attempts), 1 + length, u.shape[1]))
    inputs[:, 0] = u[[attempt.start for attempt in attempts]]
    weights = np.zeros((len(attempts), u.shape[1], nodes.max()))
    detectors, random = np.zeros((len(attempts), 6)), np.zeros(len(attempts), np.uint64)
    for run, (reservoir, own, _, span, _, _) in enumerate(attempts):
        weights[run, :, : len(own)] = own.T
        detectors[run, :3] = readout.efficiency, reservoir.counts_photons, readout.noise
        if readout.adc_bits:
            detectors[run, 3:] = *span, adc_scale(*span, readout.adc_bits)
        if readout.efficiency < 1 or readout.noise:
            seeds = np.random.SeedSequence([reservoir.seed, DETECTOR_STREAM, attempts[run].start])
            random[run] = seeds.generate_state(1, np.uint64)[0]
    limits = np.array([attempt.limit for attempt in attempts])
    intercepts = np.array([attempt.intercept for attempt in attempts])
    return Loop(inputs, limits, nodes, weights, intercepts, detectors, random)
