"""The distinct runs that cells ask for, and their packing into batches and shards."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from laser_rc.models.counting.stepping import LANES, Shape
from laser_rc.study import costs
from laser_rc.study.grid import Grid
from laser_rc.study.suitability import count_targets

_BATCH_SECONDS = 2.0
_BATCH_BYTES, _MAX_BATCH_BYTES = 128e6, 1e9
_MAX_BATCH_RUNS = 16 * LANES
_MAX_SHARD_RUNS = 25_000

Place = tuple[str, int, int]
"""A sweep's name, a cell's flat index and a seed."""


class Cost(NamedTuple):
    """Per run."""

    shape: Shape
    simulation_seconds: float
    scoring_seconds: float
    stored_bytes: float
    targets: int


@dataclass(slots=True)
class Demand:
    """A run, with any replicates that must be at hand with it, and the scores wanted of it."""

    run_keys: list[str]
    cost: Cost
    places: dict[str, Place]
    """One place that asks for it, for each scoring key."""
    unscored: int = 0
    unsimulated: int = 0
    """Runs that must be simulated, to be stored or to be scored."""
    cube: str = ""


def every_place(grids: Mapping[str, Grid]) -> Iterator[Place]:
    for name, grid in grids.items():
        for index in range(grid.size):
            for seed in grid.seeds:
                yield name, index, seed


def collect_demands(grids: Mapping[str, Grid], places: Iterable[Place]) -> dict[str, Demand]:
    """By run key, so that a point that several sweeps share is simulated once."""
    demands: dict[str, Demand] = {}
    last = None
    for place in places:
        if place[:2] != last:
            last, cell = place[:2], grids[place[0]].cell(place[1])
            cost = Cost(
                cell.shape,
                costs.simulation_seconds(cell),
                costs.scoring_seconds(cell),
                costs.stored_bytes(cell),
                count_targets(cell.scoring.measure, cell.scoring.input.task),
            )
        keys = cell.run_keys(place[2])
        demand = demands.get(keys[0])
        if demand is None:
            demands[keys[0]] = Demand(keys, cost, {cell.scoring.key: place})
            continue
        demand.places.setdefault(cell.scoring.key, place)
        demand.run_keys = max(demand.run_keys, keys, key=len)
        demand.cost = max(demand.cost, cost, key=lambda cost: cost.targets)
    return demands


class Batch:
    """Demands of one shape: one dask task, and at most one cube."""

    def __init__(self, demands: list[Demand]) -> None:
        self.demands, self.shape = demands, demands[0].cost.shape
        self.runs = sum(len(demand.run_keys) for demand in demands)
        self.unsimulated = sum(demand.unsimulated for demand in demands)
        simulation = sum(d.unsimulated * d.cost.simulation_seconds for d in demands)
        if self.shape.in_lanes and self.unsimulated:
            simulation *= max(1, 0.75 * LANES / self.unsimulated)  # empty lanes take time too
        self.seconds = 0.02 + simulation + sum(d.unscored * d.cost.scoring_seconds for d in demands)
        targets = max(demand.cost.targets for demand in demands)
        self.memory = costs.thread_memory(self.shape, self.runs, targets)


def _capacity(cost: Cost) -> int:
    seconds, size = cost.simulation_seconds + cost.scoring_seconds, cost.shape.response_bytes
    runs = int(min(_BATCH_SECONDS / seconds, _BATCH_BYTES / size, _MAX_BATCH_RUNS))
    unit = LANES if cost.shape.in_lanes else 1
    return max(1, min(max(unit, runs // unit * unit), int(_MAX_BATCH_BYTES / size)))


def pack_batches(demands: Iterable[Demand]) -> list[Batch]:
    """The longest first. Dim runs go together, since one dim lane slows its neighbours."""
    groups: dict[tuple[Shape, bool], list[Demand]] = defaultdict(list)
    for demand in demands:
        groups[demand.cost.shape, demand.unsimulated > 0].append(demand)
    batches = []
    for group in groups.values():
        group.sort(key=lambda demand: (demand.cube, -demand.cost.simulation_seconds))
        first, room = 0, _capacity(group[0].cost)
        for position, demand in enumerate(group):
            if room < len(demand.run_keys) and position > first:
                batches.append(Batch(group[first:position]))
                first, room = position, _capacity(demand.cost)
            room -= len(demand.run_keys)
        batches.append(Batch(group[first:]))
    return sorted(batches, key=lambda batch: -batch.seconds)


def pack_shards(batches: list[Batch], core_seconds: float) -> list[list[Batch]]:
    """Shards of about equal cost, near `core_seconds` each: each batch joins the lightest."""
    by_time = sum(batch.seconds for batch in batches) / core_seconds
    by_size = sum(batch.runs for batch in batches) / _MAX_SHARD_RUNS
    shards: list[list[Batch]] = [
        [] for _ in range(min(len(batches), math.ceil(max(by_time, by_size))))
    ]
    loads = [(0.0, number) for number in range(len(shards))]
    for batch in batches:
        load, number = loads[0]
        shards[number].append(batch)
        heapq.heapreplace(loads, (load + batch.seconds, number))
    return shards
