"""A delay line: with the readout, a linear filter."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.models.base import Layout, Reservoir

_VALUES_PER_CALL = 10_000_000


class Taps(Reservoir):
    """The last `nodes` inputs, newest first. Several channels take the nodes in turn."""

    model: Literal["taps"] = "taps"

    def layout(self, extent: Extent) -> Layout:
        return Layout(shared=None, seconds=5e-10 * extent.samples * self.nodes)

    def least_warmup(self, channels: int) -> int:
        return -(-self.nodes // channels)

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> list[Floats]:
        return [np.zeros(taps.nodes, np.float32) for taps in batch]

    @classmethod
    def advance(
        cls, state: list[Floats], inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        for latest, u, response in zip(state, inputs, responses, strict=True):
            newest_first = np.concatenate([u[::-1].ravel(), latest], dtype=np.float32)
            windows = np.lib.stride_tricks.sliding_window_view(newest_first, len(latest))
            response[::-1] = windows[: u.size : u.shape[1]]
            latest[:] = response[-1]
            yield

    @classmethod
    def close_loop(cls, state: list[Floats], loop: Any) -> Iterator[None]:
        from laser_rc.kernels.delay_line import go_round  # imports numba

        length, block = loop.inputs.shape[1] - 1, 1 + _VALUES_PER_CALL // loop.weights[0].size
        for run, latest in enumerate(state):
            for first in range(0, length, block):
                go_round(loop, run, first, min(first + block, length), latest)
                yield
