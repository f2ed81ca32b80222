"""The trials that a grid asks for: its cells, their controls, and its baselines."""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from laser_rc.measures.base import Measure, Quantity
from laser_rc.measures.energy import ENERGIES
from laser_rc.models.device import Device
from laser_rc.readout.options import Readout
from laser_rc.runs.trial import Scoring, Setup, Trial
from laser_rc.study.baselines import BASELINES
from laser_rc.study.grid import Grid
from laser_rc.tasks import TaskData
from laser_rc.validation import InputError

_DETECTOR_OPTIONS = Readout.model_fields.keys() - {"ridge"}
_CONTROL_DRAWS = 4
_SIZING_PARAMETERS = ("nodes", "mask", "model", "path", "column")  # a table of states sets nodes


class Block(NamedTuple):
    """Each of `size` cells at each seed. Setups are made when asked for: there may be millions."""

    size: int
    setups: Callable[[int], Sequence[Setup]]
    """A cell's one setup, or several, which its seeds take in turn."""
    seeds: Sequence[int]
    quantities: Mapping[str, Quantity]
    """What is kept of its scores."""
    all_setups: Callable[[], Iterable[Sequence[Setup]]] | None = None
    """Those of each cell in turn, if there is a quicker way to them than one by one."""

    def in_turn(self) -> Iterable[Sequence[Setup]]:
        return self.all_setups() if self.all_setups else map(self.setups, range(self.size))


class Trials(Sequence[Trial]):
    """Blocks, end to end."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._starts = [0, *itertools.accumulate(b.size * len(b.seeds) for b in blocks)]
        self._latest: tuple[tuple[int, int], Sequence[Setup]] | None = None

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Trial]:
        for block in self.blocks:
            for setups in block.in_turn():
                yield from map(Trial, itertools.cycle(setups), block.seeds)

    def positions_in(self, blocks: Iterable[int]) -> Iterator[int]:
        for number in blocks:
            yield from range(self._starts[number], self._starts[number + 1])

    def find(self, position: int) -> tuple[int, int]:
        """The number of a trial's block, and its position there."""
        number = bisect.bisect_right(self._starts, position) - 1
        return number, position - self._starts[number]

    def __getitem__(self, position: Any) -> Any:
        number, within = self.find(position)
        block = self.blocks[number]
        index, place = divmod(within, len(block.seeds))
        if self._latest is None or self._latest[0] != (number, index):
            self._latest = (number, index), block.setups(index)
        setups = self._latest[1]
        return Trial(setups[place % len(setups)], block.seeds[place])


class SweepTrials:
    def __init__(self, grid: Grid, baselines: Sequence[str]) -> None:
        self.grid, measure = grid, grid.measure
        self._checked: set[TaskData] = set()
        diagnosed = {
            name: Quantity(label, model.diagnosed_units.get(name, "1"))
            for model in grid.models.values()
            for name, label in model.diagnosed.items()
        }
        if grid.says("wavelength") and any(issubclass(m, Device) for m in grid.models.values()):
            diagnosed |= ENERGIES
        main = Block(
            grid.size,
            lambda i: [self._like_the_first(grid.cell(i))],
            grid.seeds,
            {**measure.quantities(grid.task), **diagnosed},
            lambda: ([self._like_the_first(cell)] for cell in grid.cells()),
        )
        control = measure.control(grid.task)
        self.measured = [main, self._control(control)] if control else [main]

        # A yardstick depends on the task, the penalty and the size, and so not on most axes.
        idle = _DETECTOR_OPTIONS | set(grid.parameter_axes) - set(_SIZING_PARAMETERS)
        self.yardstick_shape = tuple(
            1 if idle.issuperset(group) else size
            for group, size in zip(grid.dims.values(), grid.shape, strict=True)
        )
        self.baselines = {name: self._baseline(name) for name in baselines if measure.compared}

    @property
    def blocks(self) -> list[Block]:
        return [*self.measured, *self.baselines.values()]

    def categories(self, quantity: Quantity) -> dict[str, list[Any]]:
        """The points of a quantity's further dimensions, which all cells share."""
        return quantity.categories(self.grid.cell(0).scoring.data)

    def _like_the_first(self, cell: Setup) -> Setup:
        """Refuses a cell whose scores would not fit the labels and units of the map."""
        if (data := cell.scoring.data) not in self._checked:
            own = self.grid.measure.quantities(data.task)
            for name, usual in self.grid.measure.quantities(self.grid.task).items():
                if (own[name].unit, usual.categories(data)) != (usual.unit, self.categories(usual)):
                    raise InputError(
                        f"sweeps.{self.grid.name}: its cells differ in the labels or unit of "
                        f"`{name}`, so one map cannot hold them; give each its own task and sweep"
                    )
            self._checked.add(data)
        return cell

    def yardstick_cell(self, index: int) -> Setup:
        """A cell that stands for all those with the same yardsticks."""
        position = np.unravel_index(index, self.yardstick_shape)
        return self.grid.cell(int(np.ravel_multi_index(position, self.grid.shape)) if index else 0)

    def quantities(self) -> dict[str, Quantity]:
        """All that the sweep's map holds, the main one first."""
        measure = self.grid.measure
        found = {name: q for block in self.measured for name, q in block.quantities.items()}
        floors = measure.floors(self.grid.cell(0).scoring.data)
        found |= {name: quantity for name, (quantity, _) in floors.items()}
        for name, block in self.baselines.items():
            for suffix, source in measure.compared.items():
                quantity = block.quantities[source].yardstick(suffix, BASELINES[name].label)
                found[f"{name}_{suffix}"] = quantity
        return found

    def _control(self, measure: Measure) -> Block:
        """The first seeds take different draws, since one draw can resemble the input by luck."""

        @cache
        def controlled(scoring: Scoring) -> list[Scoring]:
            draws = map(scoring.data.fed_another_draw, range(_CONTROL_DRAWS))
            return [Scoring.of(data, measure, scoring.readout) for data in draws]

        def setups(index: int) -> list[Setup]:
            cell = self.grid.cell(index)
            control = cell.reservoir.as_control()
            return [Setup.of(control, s, is_baseline=True) for s in controlled(cell.scoring)]

        seeds = self.grid.seeds[:_CONTROL_DRAWS]
        return Block(self.grid.size, setups, seeds, measure.quantities(self.grid.task))

    def _baseline(self, name: str) -> Block:
        """Every candidate for every yardstick cell, all with the weights of seed 0."""
        model, candidates = BASELINES[name].model, BASELINES[name].candidates()
        measure = self.grid.measure.for_baselines()

        @cache
        def without_detector(scoring: Scoring) -> Scoring:
            return Scoring.of(scoring.data, measure, Readout(ridge=scoring.readout.ridge))

        def setups(index: int) -> list[Setup]:
            place, candidate = divmod(index, len(candidates))
            cell = self.yardstick_cell(place)
            reservoir = model(nodes=cell.reservoir.nodes, **candidates[candidate])
            return [Setup.of(reservoir, without_detector(cell.scoring), is_baseline=True)]

        size = math.prod(self.yardstick_shape) * len(candidates)
        all_of_them = measure.quantities(self.grid.task).items()
        quantities = {name: q for name, q in all_of_them if not (q.along or q.across)}
        return Block(size, setups, [0], quantities)
