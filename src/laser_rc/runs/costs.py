"""Estimates of time, disk and memory. They size batches and jobs and never touch a result."""

from typing import NamedTuple, Self

from laser_rc.models.base import Layout, Reservoir
from laser_rc.runs.trial import Setup

_BASE_MEMORY, _LOOP_MEMORY = 700e6, 100_000_000
_START_SECONDS = 1e-4
_SECONDS_PER_RUN = 9e-4
"""To validate, start, store and score a run of any size."""


class Cost(NamedTuple):
    """Of one run."""

    model: type[Reservoir]
    layout: Layout
    values: int
    """Samples × nodes."""
    scoring_seconds: float = 0
    scoring_memory: float = 0
    score_bytes: int = 0

    @classmethod
    def of(cls, setup: Setup) -> Self:
        scoring, nodes = setup.scoring, setup.reservoir.nodes
        data, measure, layout = scoring.data, scoring.measure, setup.layout
        samples, targets = data.extent.samples, measure.targets(data)
        per_value, seconds, memory = 1.6e-9, _SECONDS_PER_RUN, 16 * samples * nodes
        per_value += 2e-8 * (scoring.readout.efficiency < 1)
        if "ridge" in scoring.measure.options:
            per_value += 4e-11 * (nodes / 8 + targets)
            seconds += 2e-10 * nodes**3
            memory += 8 * (4 * samples * targets + 10 * nodes**2 + 24 * nodes * targets)
        seconds += samples * nodes * per_value
        runs, length = measure.further_runs(data.task)
        if runs:
            seconds += runs * (_START_SECONDS + 2 * layout.seconds * length / samples)
            memory += _LOOP_MEMORY
        if data.episodes:
            layout = layout._replace(
                seconds=layout.seconds + _START_SECONDS * len(data.episodes.edges)
            )
        score_bytes = 120 + 8 * measure.stored_values(data)
        return cls(type(setup.reservoir), layout, samples * nodes, seconds, memory, score_bytes)

    @property
    def response_bytes(self) -> int:
        return 4 * self.values

    @property
    def stored_bytes(self) -> float:
        return 150 + self.values * self.layout.stored_bits / 8


def job_memory(per_thread: float, threads: int) -> float:
    return _BASE_MEMORY + threads * per_thread
