"""A closed loop: the detector and the readout turn each response into the next input.

Each run has its own sums and random numbers, so it has the same bits in any batch.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import inlined, kernel

_NORMAL_FROM_VARIANCE = 16


class Loop(NamedTuple):
    """The first axis of each array runs over the runs."""

    inputs: Floats
    """Shape (run, sample, channel). The first sample is given, and the others are filled in."""
    limits: Floats
    """Inputs are clipped to ± these."""
    nodes: Any
    weights: Floats
    """Shape (run, channel, node)."""
    intercepts: Floats
    """Shape (run, channel)."""
    detectors: Floats
    """Rows of: efficiency, 1 for counts, noise, and the ADC's low, high and step (0 for none)."""
    random: Any
    """The detector's generator: one 64-bit word."""


@inlined
def _uniform(random: Any, run: int) -> float:
    """On (0, 1), by SplitMix64."""
    random[run] += np.uint64(0x9E3779B97F4A7C15)
    word = random[run]
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (((word ^ (word >> np.uint64(31))) >> np.uint64(12)) + 0.5) * 2.0**-52


@inlined
def _normal(random: Any, run: int) -> float:
    radius = math.sqrt(-2 * math.log(_uniform(random, run)))
    return radius * math.cos(2 * math.pi * _uniform(random, run))


@inlined
def _thinned(count: float, chance: float, random: Any, run: int) -> float:
    variance = count * chance * (1 - chance)
    if variance >= _NORMAL_FROM_VARIANCE:
        drawn = count * chance + math.sqrt(variance - 1 / 12) * _normal(random, run)
        return min(max(np.rint(drawn), 0.0), count)
    rare = min(chance, 1 - chance)
    share, left, found = (1 - rare) ** count, _uniform(random, run), 0.0
    while left > share and found < count:
        left -= share
        share *= (count - found) / (found + 1) * rare / (1 - rare)
        found += 1
    return found if rare == chance else count - found


@kernel
def _detect(detector: Any, random: Any, run: int, response: Any) -> None:
    """As `readout.detector.detect` does to whole runs, but in place."""
    efficiency, counts, noise, low, high, step = detector
    for node in range(len(response)):
        value = float(response[node])
        if efficiency < 1:
            value = _thinned(value, efficiency, random, run) if counts else value * efficiency
        if noise:
            value += noise * _normal(random, run)
        if step:
            value = low + step * np.rint((min(max(value, low), high) - low) / step)
        response[node] = value


@inlined
def feed_back(loop: Loop, run: int, sample: int, response: Any) -> None:
    """From the `response` (node,) to this sample, which is used up, write the next input."""
    inputs, limits, all_nodes, weights, intercepts, detectors, random = loop
    nodes, limit = all_nodes[run], limits[run]
    if detectors[run, 0] < 1 or detectors[run, 2] or detectors[run, 5]:
        _detect(detectors[run], random, run, response[:nodes])
    for channel in range(inputs.shape[2]):
        a = b = c = d = 0.0  # four sums, so that the additions need not wait for each other
        for quarter in range(nodes // 4):
            node = 4 * quarter
            a += weights[run, channel, node] * response[node]
            b += weights[run, channel, node + 1] * response[node + 1]
            c += weights[run, channel, node + 2] * response[node + 2]
            d += weights[run, channel, node + 3] * response[node + 3]
        for node in range(nodes - nodes % 4, nodes):
            a += weights[run, channel, node] * response[node]
        output = intercepts[run, channel] + ((a + b) + (c + d))
        inputs[run, sample + 1, channel] = max(output, -limit) if output < limit else limit


@kernel
def _feed_back_all(loop: Loop, sample: int, responses: Any, inputs: Any) -> None:
    for run in range(len(responses)):
        feed_back(loop, run, sample, responses[run, 0])
        for channel in range(inputs.shape[2]):
            inputs[run, 0, channel] = loop.inputs[run, sample + 1, channel]


def sample_by_sample(
    advance: Callable[[Sequence[Floats], Sequence[Floats]], Iterator[None]], loop: Loop
) -> Iterator[None]:
    """Close the loop around a model's `advance`."""
    inputs = loop.inputs[:, :1].copy()
    responses = np.empty((len(inputs), 1, loop.weights.shape[2]), np.float32)
    views = list(inputs), [row[:, :nodes] for row, nodes in zip(responses, loop.nodes, strict=True)]
    for sample in range(loop.inputs.shape[1] - 1):
        yield from advance(*views)
        _feed_back_all(loop, sample, responses, inputs)
