"""The one way into the engines: a batch of runs that keeps its state between inputs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.models.counting.bandwidth import Filtered
from laser_rc.models.counting.exact import Events
from laser_rc.models.counting.fast.launch import Leaps
from laser_rc.models.counting.laser import Laser
from laser_rc.models.counting.recurrence import Recurrence
from laser_rc.models.counting.stepping import PIECE_SLOTS, Shape


class Engine(Protocol):
    """Up to `shape.lanes` runs, started under the first sample of their inputs."""

    def fill(self, inputs: Sequence[Floats], responses: Floats) -> Iterator[None]:
        """Fill `responses` (run, slot), yielding after each bounded block of work."""


_ENGINES: dict[str, Callable[[Sequence[Laser], Sequence[Floats], Shape], Engine]] = {
    "fast": Leaps,
    "rate-equations": Leaps,
    "exact": Events,
    "recurrence": Recurrence,
}


def _start(lasers: Sequence[Laser], inputs: Sequence[Floats], shape: Shape) -> Engine:
    engine = _ENGINES[shape.method]
    return (
        Filtered(engine, lasers, inputs, shape) if shape.filtered else engine(lasers, inputs, shape)
    )


class Batch:
    """Any number of runs of one shape."""

    def __init__(self, lasers: Sequence[Laser], shape: Shape) -> None:
        self._lasers, self._shape = list(lasers), shape
        self._engines: dict[int, Engine] = {}

    def advance(self, inputs: Sequence[Floats], responses: Sequence[Floats]) -> Iterator[None]:
        shape, samples = self._shape, len(inputs[0])
        for _, u, response in zip(self._lasers, inputs, responses, strict=True):
            # Compiled code checks no index.
            if (u.shape, response.shape) != ((samples, shape.channels), (samples, shape.nodes)):
                raise ValueError(
                    f"input {u.shape} and response {response.shape} do not fit {shape}"
                )
        length = max(1, PIECE_SLOTS // max(shape.nodes * shape.bins, shape.channels))
        for first in range(0, len(self._lasers), shape.lanes):
            runs = slice(first, first + shape.lanes)
            for start in range(0, samples, length):
                piece = [u[start : start + length] for u in inputs[runs]]
                if first not in self._engines:
                    self._engines[first] = _start(self._lasers[runs], piece, shape)
                filled = np.empty((len(piece), len(piece[0]) * shape.nodes), np.float32)
                yield from self._engines[first].fill(piece, filled)
                for response, values in zip(responses[runs], filled, strict=True):
                    response[start : start + length] = values.reshape(-1, shape.nodes)
