from typing import Literal

import numpy as np

from laser_rc.models.base import Layout, Reservoir
from laser_rc.validation import Number, described


class Powers(Reservoir):
    """Node j gives the input to the power j + 1."""

    model: Literal["powers"] = "powers"
    gain: Number = described(1.0, "gain", gt=0)

    def layout(self, extent):
        return Layout(shared=None, seconds=1e-8 * extent.samples * self.nodes)

    @classmethod
    def start(cls, batch, extents):
        return batch

    @classmethod
    def advance(cls, state, inputs, responses):
        for run, u, response in zip(state, inputs, responses, strict=True):
            response[:] = run.gain * u ** np.arange(1, run.nodes + 1)
            yield
