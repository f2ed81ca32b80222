"""Echo state networks side by side, one in each lane."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.elementary import tanh
from laser_rc.kernels.feedback import Loop, feed_back
from laser_rc.kernels.lanes import load, store
from laser_rc.kernels.tables import lane_table
from laser_rc.models.esn import LANES, EchoStateNetwork

_VALUES_PER_CALL = 16_000


@kernel
def _advance(
    sources: Any, recurrent: Any, inputs: Any, bias: Any, leak: Any, u: Any, history: Any
) -> None:
    """`history` holds the nodes before the first sample, and gets those after each."""
    nodes, links = sources.shape
    channels = len(inputs) // nodes
    leak_rate = load(leak, 0, LANES)
    for sample in range(len(u) // channels):
        before = sample * nodes
        for node in range(nodes):
            drive = load(bias, node, LANES)
            for channel in range(channels):
                weight = load(inputs, node * channels + channel, LANES)
                drive += weight * load(u, sample * channels + channel, LANES)
            for link in range(links):
                weight = load(recurrent, node * links + link, LANES)
                drive += weight * load(history, before + sources[node, link], LANES)
            old = load(history, before + node, LANES)
            store(history, before + nodes + node, old + leak_rate * (tanh(drive) - old))


@kernel
def _go_round(
    settings: Any, u: Any, history: Any, loop: Loop, runs: tuple[int, int], samples: tuple[int, int]
) -> None:
    """`runs` and `samples` are ranges. `u` has room for one sample."""
    sources, recurrent, inputs, bias, leak = settings
    nodes = len(sources)
    response = np.empty(nodes, np.float32)
    for sample in range(*samples):
        for lane, run in enumerate(range(*runs)):
            for channel in range(len(u)):
                u[channel, lane] = loop.inputs[run, sample, channel]
        _advance(sources, recurrent, inputs, bias, leak, u, history)
        for node in range(nodes):
            store(history, node, load(history, nodes + node, LANES))
        for lane, run in enumerate(range(*runs)):
            for node in range(nodes):
                response[node] = history[node, lane]
            feed_back(loop, run, sample, response)


class Networks:
    def __init__(self, batch: Sequence[EchoStateNetwork], channels: int) -> None:
        sources, *weights = zip(*(network.weights(channels) for network in batch), strict=True)
        leaks = [np.array([network.leak_rate]) for network in batch]
        tables = (lane_table([part.ravel() for part in kind], LANES) for kind in (*weights, leaks))
        self._settings = (sources[0], *tables)
        self._nodes = batch[0].nodes
        self._block = max(1, _VALUES_PER_CALL // self._nodes)
        self._history = lane_table([np.zeros((self._block + 1) * self._nodes)], LANES)

    def advance(self, inputs: Sequence[Floats], responses: Sequence[Floats]) -> Iterator[None]:
        by_sample = self._history.reshape(-1, self._nodes, LANES)
        for first in range(0, len(inputs[0]), self._block):
            block = slice(first, first + self._block)
            pieces = [u[block] for u in inputs]
            _advance(*self._settings, lane_table([u.ravel() for u in pieces], LANES), self._history)
            count = len(pieces[0])
            for lane, response in enumerate(responses):
                response[block] = by_sample[1 : count + 1, :, lane]
            by_sample[0] = by_sample[count]
            yield

    def close_loop(self, loop: Loop, first_run: int) -> Iterator[None]:
        count, length, channels = loop.inputs.shape
        u = lane_table([np.zeros(channels)], LANES)
        runs = first_run, min(first_run + LANES, count)
        for first in range(0, length - 1, self._block):
            samples = first, min(first + self._block, length - 1)
            _go_round(self._settings, u, self._history, loop, runs, samples)
            yield
