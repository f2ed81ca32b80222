"""A trace beside the drive that made it, seen at training slots only."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.recorded.resampling import Timing, values_at

MOST_PROBES = 1 << 16
_MOST_PERIODS = 8


class Comparison:
    """`u` has shape (sample, channel), and `drive` (sample, node).

    A probe is a slot, numbered from the first of the training samples.
    """

    def __init__(self, trace: Floats, u: Floats, drive: Floats, training: slice) -> None:
        self.trace, self.u, self.training = trace, u, training
        self.nodes, self.slots = drive.shape[1], drive.size
        self.drive = (drive[training] - drive[training].mean(axis=0)).astype(np.float32)
        self.first_slot = training.start * self.nodes
        self.periods = min(_MOST_PERIODS, len(self.drive) // 8)
        """The drive can be seen at lags of so many samples, to either side."""

    def probes(self, span: float = math.inf) -> Any:
        """In order, among the first `span` training slots."""
        low = (self.periods + 1) * self.nodes
        count = int(min(self.drive.size - low, low + span)) - low
        if count <= MOST_PROBES:
            return low + np.arange(count)
        # The golden ratio spreads them evenly over the nodes, whatever their number.
        steps = np.arange(MOST_PROBES)
        return low + ((steps + steps * (math.sqrt(5) - 1) / 2 % 1) * count / MOST_PROBES).astype(
            int
        )

    def seen(self, timing: Timing, probes: Any, offsets: Iterable[float]) -> Floats:
        """The trace (offset, probe), `offsets` slots after each probe, less each node's mean."""
        node, slots = probes % self.nodes, self.first_slot + probes
        counts = np.maximum(np.bincount(node), 1)
        rows = (values_at(self.trace, timing.position(slots + offset)) for offset in offsets)
        return np.array([row - (np.bincount(node, row) / counts)[node] for row in rows])

    def lagged(self, probes: Any, lags: Any) -> Floats:
        """The drive (lag, probe), `lags` slots before each probe."""
        return self.drive.ravel()[probes - np.asarray(lags)[:, None]].astype(float)
