"""An echo state network: the usual reservoir in software."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from laser_rc.arrays import Extent, Floats
from laser_rc.models.base import Layout, Reservoir
from laser_rc.validation import Number, described

LANES = 16
_LINKS = 10
_EIGENVALUES_UP_TO = 1000
_WIRING_STREAM, _WEIGHT_STREAM = 4, 5


class Weights(NamedTuple):
    sources: Any
    """The nodes that each node listens to, shape (node, link)."""
    recurrent: Floats
    """Shape (node, link)."""
    input: Floats
    """Shape (node, channel)."""
    bias: Floats

    def matrix(self) -> Floats:
        """The recurrent weights as (to node, from node)."""
        dense = np.zeros((len(self.sources),) * 2)
        np.put_along_axis(dense, self.sources, self.recurrent, axis=1)
        return dense


@lru_cache(maxsize=32)
def _unscaled_weights(nodes: int, seed: int, channels: int) -> Weights:
    # NumPy has frozen RandomState's distributions. All seeds share a wiring, and so a batch.
    wiring = np.random.RandomState(np.random.PCG64([nodes, _WIRING_STREAM]))
    stream = np.random.RandomState(np.random.PCG64([seed, _WEIGHT_STREAM]))
    links = min(_LINKS, nodes)
    sources = np.array([wiring.choice(nodes, links, replace=False) for _ in range(nodes)])
    recurrent = stream.standard_normal((nodes, links)) / np.sqrt(links)
    bias, *inputs = stream.uniform(-1, 1, (1 + channels, nodes))
    weights = Weights(sources, recurrent, np.transpose(inputs), bias)
    if nodes > _EIGENVALUES_UP_TO:  # by the circular law, the radius is within a few % of 1
        return weights
    # Rounded, since the last digits depend on the processor.
    radius = float(f"{np.abs(np.linalg.eigvals(weights.matrix())).max():.5g}")
    return weights._replace(recurrent=recurrent / radius)


class EchoStateNetwork(Reservoir):
    """x ← (1 − a) x + a tanh(W x + W_in u + b), from x = 0. Each node listens to ten others."""

    model: Literal["esn"] = "esn"
    spectral_radius: Number = described(0.9, "spectral radius", "ρ", ge=0, le=100)
    input_scaling: Number = described(0.5, "input scaling: W_in is uniform on ± this", ge=0, le=1e6)
    bias_scaling: Number = described(0.2, "bias scaling: b is uniform on ± this", ge=0, le=1e6)
    leak_rate: Number = described(1.0, "leak rate", "a", gt=0, le=1)

    def weights(self, channels: int = 1) -> Weights:
        sources, recurrent, inputs, bias = _unscaled_weights(self.nodes, self.seed, channels)
        return Weights(
            sources,
            recurrent * self.spectral_radius,
            inputs * self.input_scaling,
            bias * self.bias_scaling,
        )

    def layout(self, extent: Extent) -> Layout:
        shared = (self.nodes, extent.samples, extent.channels)
        return Layout(shared, seconds=2e-9 * extent.samples * self.nodes, lanes=LANES)

    @classmethod
    def start(cls, batch: Sequence[Self], extents: Sequence[Extent]) -> Any:
        from laser_rc.models.esn.engine import Networks

        groups = (batch[first : first + LANES] for first in range(0, len(batch), LANES))
        return [Networks(group, extents[0].channels) for group in groups]

    @classmethod
    def advance(
        cls, state: Any, inputs: Sequence[Floats], responses: Sequence[Floats]
    ) -> Iterator[None]:
        for number, networks in enumerate(state):
            group = slice(number * LANES, (number + 1) * LANES)
            yield from networks.advance(inputs[group], responses[group])

    @classmethod
    def close_loop(cls, state: Any, loop: Any) -> Iterator[None]:
        for number, networks in enumerate(state):
            yield from networks.close_loop(loop, number * LANES)
