"""A closed loop around delay lines: with the readout, an autoregressive model."""

from typing import Any

from laser_rc.kernels.compiling import kernel
from laser_rc.kernels.feedback import Loop, feed_back


@kernel
def go_round(loop: Loop, run: int, first: int, stop: int, latest: Any) -> None:
    """Take one run from sample `first` to `stop`. `latest` has its inputs, the newest first."""
    channels, response = min(loop.inputs.shape[2], len(latest)), latest.copy()
    for sample in range(first, stop):
        for node in range(channels):
            response[node] = loop.inputs[run, sample, node]
        for node in range(channels, len(latest)):
            response[node] = latest[node - channels]
        for node in range(len(latest)):
            latest[node] = response[node]
        feed_back(loop, run, sample, response)
