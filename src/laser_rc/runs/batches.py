"""Pack runs into batches, which are advanced together, and batches into shards, which are jobs."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from laser_rc.runs.costs import Cost

_SHORTEST_BATCH, _BATCH_SECONDS = 0.1, 2.0
_USUAL_PARTS = 64
_BATCH_BYTES, _MAX_BATCH_BYTES = 128e6, 1e9
_MAX_BATCH_RUNS = 512
_MAX_SHARD_RUNS = 25_000


@dataclass(slots=True)
class Demand:
    """A run, with any replicates that must be at hand with it, and what is wanted of it."""

    cost: Cost
    wanted_by: dict[str, int]
    """For each scoring's key, the position of a trial that asks for it."""
    run_keys: list[str] = field(default_factory=list)
    unsimulated: int = 1
    unscored: int = 0
    is_baseline: bool = False
    cube: str = ""

    @property
    def runs(self) -> int:
        return len(self.run_keys) or 1

    @property
    def seconds(self) -> float:
        return (
            self.unsimulated * self.cost.layout.seconds + self.unscored * self.cost.scoring_seconds
        )


class Batch:
    """One dask task."""

    def __init__(self, demands: list[Demand]) -> None:
        self.demands = demands
        self.runs = sum(demand.runs for demand in demands)
        self.unsimulated = sum(demand.unsimulated for demand in demands)
        layout = demands[0].cost.layout
        # Empty lanes take time too.
        idle = max(0, 0.75 * layout.lanes - self.unsimulated) * bool(self.unsimulated)
        self.seconds = 0.02 + idle * layout.seconds + sum(demand.seconds for demand in demands)
        self.memory = sum(1.2 * d.runs * d.cost.response_bytes for d in demands)
        self.memory += max(d.cost.scoring_memory for d in demands)
        self.memory += max(d.cost.layout.memory for d in demands) * max(self.runs, layout.lanes)

    def positions(self) -> list[int]:
        return [position for demand in self.demands for position in demand.wanted_by.values()]


def _cut(group: list[Demand], most_seconds: float, most_bytes: float) -> Iterator[list[Demand]]:
    """After whole sets of lanes, unless even one set would take too much memory."""
    lanes = group[0].cost.layout.lanes
    first = runs = size = 0
    seconds = 0.0
    for position, demand in enumerate(group):
        own_runs, own_seconds = demand.runs, demand.seconds
        own_size = own_runs * demand.cost.response_bytes
        opens_a_set = (runs - 1) // lanes < (runs - 1 + own_runs) // lanes
        has_no_room = opens_a_set and (
            seconds + lanes * own_seconds / own_runs > most_seconds
            or size + lanes * demand.cost.response_bytes > most_bytes
            or runs >= _MAX_BATCH_RUNS
        )
        if runs and (has_no_room or size + own_size > _MAX_BATCH_BYTES):
            yield group[first:position]
            first, runs, size, seconds = position, 0, 0, 0.0
        runs, size, seconds = runs + own_runs, size + own_size, seconds + own_seconds
    yield group[first:]


def pack_batches(
    demands: Iterable[Demand], parts: int = _USUAL_PARTS, *, are_stored: bool = True
) -> list[Batch]:
    """About `parts` batches or more, the longest first. Like runs go together.

    Batches that `are_stored` are kept short and small, since an interruption loses one on each
    core. Otherwise, the more runs a batch has, the fuller its lanes stay.
    """
    groups: dict[Hashable, list[Demand]] = defaultdict(list)
    total = 0.0
    for demand in demands:
        cost, total = demand.cost, total + demand.seconds
        kind = cost.model, cost.layout.shared, demand.unsimulated > 0, demand.is_baseline
        groups[kind].append(demand)
    most_seconds, most_bytes = max(1.01 * total / parts, _SHORTEST_BATCH), math.inf
    if are_stored:
        most_seconds, most_bytes = min(most_seconds, _BATCH_SECONDS), _BATCH_BYTES
    batches = []
    for group in groups.values():
        group.sort(key=lambda d: (d.cube, d.cost.layout.order, d.cost.layout.seconds), reverse=True)
        batches += [Batch(part) for part in _cut(group, most_seconds, most_bytes)]
    return sorted(batches, key=lambda batch: -batch.seconds)


def pack_shards(
    batches: Sequence[Batch], core_seconds: float = math.inf, fewest: int = 0
) -> list[list[Batch]]:
    """Shards of about equal cost, near `core_seconds` each: each batch joins the lightest."""
    by_time = sum(batch.seconds for batch in batches) / core_seconds
    by_size = sum(batch.runs for batch in batches) / _MAX_SHARD_RUNS
    count = min(len(batches), math.ceil(max(by_time, by_size, fewest)))
    shards: list[list[Batch]] = [[] for _ in range(count)]
    loads = [(0.0, number) for number in range(count)]
    for batch in batches:
        load, number = loads[0]
        shards[number].append(batch)
        heapq.heapreplace(loads, (load + batch.seconds, number))
    return shards
