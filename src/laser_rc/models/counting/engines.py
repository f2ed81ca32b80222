"""The one way into the engines, for the workflow and the Python interface alike."""

from collections.abc import Iterator, Sequence
from threading import Event

from laser_rc.arrays import Floats
from laser_rc.models.counting.exact import run_events
from laser_rc.models.counting.fast.launch import run_lanes
from laser_rc.models.counting.parameters import Laser
from laser_rc.models.counting.recurrence import run_recurrence
from laser_rc.models.counting.stepping import LANES, Shape


def _blocks(
    lasers: Sequence[Laser], inputs: Sequence[Floats], shape: Shape, responses: Floats
) -> Iterator[None]:
    if shape.in_lanes:
        for first in range(0, len(lasers), LANES):
            group = slice(first, first + LANES)
            yield from run_lanes(lasers[group], inputs[group], shape, responses[group])
        return
    for laser, u, response in zip(lasers, inputs, responses, strict=True):
        if shape.method == "exact":
            yield from run_events(laser, u, response)
        else:
            yield from run_recurrence(laser, u, shape.steps, response)


def respond(
    lasers: Sequence[Laser],
    inputs: Sequence[Floats],
    shape: Shape,
    responses: Floats,
    stop: Event | None = None,
) -> None:
    """Simulate runs of one shape into `responses`, C-ordered float32 (run, sample, node).

    Compiled code cannot be interrupted, so it works in blocks and looks at `stop` between them.
    """
    for _ in _blocks(lasers, inputs, shape, responses.reshape(len(lasers), -1)):
        if stop is not None and stop.is_set():
            raise InterruptedError
