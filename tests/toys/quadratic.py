import itertools
from typing import Literal

import numpy as np

from laser_rc.models.base import Layout, Reservoir


class Quadratic(Reservoir):
    """The last two inputs of three channels, and all their products."""

    model: Literal["quadratic"] = "quadratic"
    nodes: int = 27

    def layout(self, extent):
        return Layout(shared=None, seconds=1e-8 * extent.samples * self.nodes)

    @classmethod
    def start(cls, batch, extents):
        return np.zeros((len(batch), 1, 3))

    @classmethod
    def advance(cls, state, inputs, responses):
        for before, u, response in zip(state, inputs, responses, strict=True):
            last = np.hstack([u, np.vstack([before, u[:-1]])])
            response[:] = np.hstack([last, last[:, _FIRST] * last[:, _SECOND]])
            before[:] = u[-1]
            yield


_FIRST, _SECOND = map(list, zip(*itertools.combinations_with_replacement(range(6), 2), strict=True))
