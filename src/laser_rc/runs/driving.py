"""Take a batch of reservoirs through their tasks' inputs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from laser_rc.arrays import Floats
from laser_rc.models.base import Reservoir
from laser_rc.tasks import TaskData

_SEQUENCES_AT_ONCE = 128

Driven = tuple[Reservoir, TaskData, Floats]
"""A run, and the array for its responses."""


def drive(runs: Sequence[Driven]) -> Iterator[None]:
    """Fill the responses, yielding between bounded blocks of work."""
    straight = []
    by_length: dict[int, list[tuple[Driven, int, slice]]] = defaultdict(list)
    for run in runs:
        reservoir, data, _ = run
        if not (data.episodes and reservoir.can_be_driven):
            straight.append(run)
            continue
        for number, (first, end) in enumerate(pairwise(data.episodes.edges)):
            by_length[end - first].append((run, number, slice(first, end)))
    if straight:
        yield from _from_the_start(straight, [slice(None)] * len(straight))
    # Each sequence is a run of its own, so nothing can leak from one to the next.
    for alike in by_length.values():
        for first in range(0, len(alike), _SEQUENCES_AT_ONCE):
            some = alike[first : first + _SEQUENCES_AT_ONCE]
            fresh = [(_with_own_noise(r, number), data, out) for (r, data, out), number, _ in some]
            yield from _from_the_start(fresh, [span for _, _, span in some])


def _with_own_noise(reservoir: Reservoir, sequence: int) -> Reservoir:
    """Replicates of a run are 1 apart, so its sequences are 2 apart."""
    return reservoir.seeded(reservoir.seed, 2 * sequence)


def _from_the_start(runs: Sequence[Driven], spans: Sequence[slice]) -> Iterator[None]:
    reservoirs, tasks, responses = zip(*runs, strict=True)
    model = type(reservoirs[0])
    state = model.start(reservoirs, [data.extent for data in tasks])
    inputs = [data.input[span] for data, span in zip(tasks, spans, strict=True)]
    return model.advance(state, inputs, [r[span] for r, span in zip(responses, spans, strict=True)])
