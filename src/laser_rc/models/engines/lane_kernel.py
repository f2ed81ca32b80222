"""Compile a program for lanes: its terms become source, inside one time loop."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.digest import digest
from laser_rc.equations.jumps import CHOICE, WAIT
from laser_rc.equations.program import COLLECTED, Program, Update
from laser_rc.equations.system import DRIVE
from laser_rc.equations.terms import Operand, Pace, Term, as_source, define, evaluator, leaves
from laser_rc.kernels import elementary, lanes, streams, variates
from laser_rc.kernels.compiling import inlined, kernel
from laser_rc.kernels.lanes import WIDEST, align_stack, any_lane, load, store, where
from laser_rc.kernels.pool import LaneRun, Pool
from laser_rc.kernels.streams import exchange, load_generator, next_row, store_rows
from laser_rc.kernels.variates import event_stream, poisson

_FUNCTIONS = {**vars(lanes), **vars(elementary), **vars(streams), **vars(variates)}
_VARIATES_PER_WORD = 4
_MOST_REPEATS = 2**14


class Row(IntEnum):
    """The first rows of the table. Carried values, probes and constants follow."""

    STEPS_PER_SLOT = 0
    STEPS_LEFT = 1
    DRIVE = 2
    PROBING = 3


_FIRST_CARRIED = len(Row)


class LaneProgram:
    """A program's source, and the table that goes with it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._names = {term: f"c{number}" for number, term in enumerate(program.starts)}
        self.carried = slice(_FIRST_CARRIED, _FIRST_CARRIED + len(self._names))
        self.probes = slice(self.carried.stop, self.carried.stop + len(program.probes))
        self._constants: dict[Operand, int] = {}
        self._held: dict[Operand, int] = {0.0: 0}
        self._sources = self._write_functions()
        lines = [part for line in program.lines for part in (line.steps, line.history)]
        self._evaluate = evaluator([*program.starts.values(), *self._constants, *lines])
        self.idle = np.zeros(self.probes.stop + len(self._constants), np.float32)
        self.idle[Row.STEPS_LEFT] = np.inf

    def column(self, values: Mapping[str, float], steps_per_slot: int) -> tuple[Floats, Floats]:
        """A run's column at its start, and for each line its steps and history."""
        found, column = self._evaluate({**self.program.scales, **values}), np.zeros_like(self.idle)
        starts, constants = len(self._names), len(self._constants)
        column[Row.STEPS_PER_SLOT] = steps_per_slot
        with np.errstate(over="ignore"):
            column[self.carried] = found[:starts]
            column[self.probes.stop :] = found[starts : starts + constants]
        return column, found[starts + constants :].reshape(-1, 2)

    def _constant(self, value: Operand) -> str:
        return f"fixed[{self._constants.setdefault(value, len(self._constants))}]"

    def _in_slot(self, term: Term) -> str | None:
        if term.pace == Pace.NEVER:
            return self._constant(term)
        return "drive" if term is DRIVE else None

    def _in_step(self, term: Term) -> str | None:
        if term.pace == Pace.EACH_SLOT:
            return f"held[{self._held.setdefault(term, len(self._held))}]"
        if term.operation in ("noise", "read"):
            return f"{term.operation}{term.name}"
        special = {WAIT: "rounded(wait * (1 / WAIT))", CHOICE: "(choice - 1.0)"}
        return self._names.get(term) or special.get(term) or self._in_slot(term)

    def _compute(
        self, results: Iterable[Operand], prefix: str, spell: Any = None
    ) -> tuple[list[str], list[str]]:
        results = list(results)
        lines, names = as_source(results, spell or self._in_step, prefix)
        pairs = zip(results, names, strict=True)
        return lines, [name if isinstance(r, Term) else self._constant(r) for r, name in pairs]

    def _update(self, update: Update, prefix: str) -> list[str]:
        if not update:
            return []
        lines, names = self._compute(update.values(), prefix)
        return [*lines, f"{_listed(map(self._names.get, update))} = {_listed(names)}"]

    def _step(self) -> Iterator[str]:
        program = self.program
        yield "word, generator = next_word(generator)"
        noises = [term for term in leaves(*program.first.values()) if term.operation == "noise"]
        for number, noise in enumerate(noises):
            if number and not number % _VARIATES_PER_WORD:
                yield "word, generator = next_word(generator)"
            yield f"noise{noise.name} = normal(word, {number % _VARIATES_PER_WORD})"
        for line in range(count := len(program.lines)):
            place = f"newest, {line}, {count}, delays[{line}]"
            yield f"read{line} = read_line(ring, words, {place}, WIDEST)"

        lines, names = self._compute(program.probes.values(), "p")
        for row, name in enumerate(names, self.probes.start):
            lines.append(f"store(table, {row}, load(table, {row}, WIDEST) + {name})")
        yield from _block("if probing:", lines)

        yield from self._update(program.first, "f")
        if program.goes_on:
            repeat = ["wait, choice, stream = next_event(stream)"]
            repeat += self._update(program.repeated, "r")
            repeat.append(f"if not any_lane({self._names[program.goes_on]} > 0.0): break")
            yield "stream = event_stream(word)"
            yield from _block(f"for _ in range({_MOST_REPEATS}):", repeat)
        yield from self._update(program.last, "l")

        lines, names = self._compute([line.written for line in program.lines], "w")
        yield from lines
        yield from (f"store(ring, newest + {line}, {name})" for line, name in enumerate(names))

    def _write_functions(self) -> tuple[tuple[str, str, tuple[str, ...]], ...]:
        """The name, the arguments and the lines of each."""
        carried = _listed(self._names.values())
        unpack = f"{carried} = carried"
        step = unpack, *self._step(), f"return {carried}, generator, word"
        lines, (reading,) = self._compute([self.program.reading], "t")
        read = unpack, *lines, f"return {reading}"
        lines, names = self._compute(self._held, "t", self._in_slot)
        clear = (
            [f"{self._names[COLLECTED]} = where(begins, 0.0, {self._names[COLLECTED]})"]
            if (COLLECTED in self._names)
            else []
        )
        begin = unpack, *lines, *clear, f"return {carried}, {_listed(names)}"
        constants = slice(self.probes.stop, self.probes.stop + len(self._constants))
        loads = (
            _listed(f"load(table, {row}, WIDEST)" for row in range(rows.start, rows.stop))
            for rows in (constants, self.carried)
        )
        state = "fixed, carried, held, generator, probing"
        return (
            ("restore", "table", (f"return {_listed(loads)}",)),
            ("begin_slot", "fixed, carried, drive, begins", begin),
            ("step", f"table, words, ring, newest, delays, {state}", step),
            ("read", "fixed, carried, held", read),
        )

    def pool(self, runs: Sequence[LaneRun], draws_photons: bool = False) -> Pool:
        """Always of full width, so that a pilot and its runs need one compilation."""
        compiled = _compile(self._sources, len(self.program.lines), draws_photons)
        return Pool(runs, compiled, WIDEST, self.idle)


def _listed(names: Iterable[str | None]) -> str:
    return f"({''.join(f'{name}, ' for name in names)})"


def _block(header: str, lines: list[str]) -> list[str]:
    return [header, *(f"    {line}" for line in lines or ["pass"])]


@cache
def _compile(sources: Any, lines: int, draws_photons: bool) -> Callable[..., Any]:
    """With `draws_photons`, a reading is the mean of a Poisson count."""
    variant = digest(repr((sources, lines, draws_photons)))
    restore, begin_slot, step, read = (
        inlined(define(f"{name}_{variant}", arguments, body, _FUNCTIONS))
        for name, arguments, body in sources
    )

    def advance(
        table: Any,
        words: Any,
        ring: Any,
        tile: Any,
        slots: Any,
        newest: int,
        delays: Any,
        steps: int,
    ) -> None:
        align_stack()
        generator = load_generator(words, WIDEST)
        steps_left = load(table, Row.STEPS_LEFT.value, WIDEST)
        drive = load(table, Row.DRIVE.value, WIDEST)
        fixed, carried = restore(table)
        carried, held = begin_slot(fixed, carried, drive, steps_left < 0.5)
        probing, some_slot_ended = any_lane(load(table, Row.PROBING.value, WIDEST) > 0.0), True
        for done in range(0, steps, len(tile)):
            rows = min(len(tile), steps - done)
            exchange(tile, rows, slots, done, False)
            for row in range(rows):
                if some_slot_ended:
                    begins = steps_left < 0.5
                    drive = where(begins, load(tile, row, WIDEST), drive)
                    steps_left = where(
                        begins, load(table, Row.STEPS_PER_SLOT.value, WIDEST), steps_left
                    )
                    carried, held = begin_slot(fixed, carried, drive, begins)
                carried, generator, word = step(
                    table, words, ring, newest, delays, fixed, carried, held, generator, probing
                )
                newest = next_row(ring, newest, lines)
                steps_left = steps_left - 1.0
                ends = steps_left < 0.5
                some_slot_ended = any_lane(ends)
                if some_slot_ended:
                    light = read(fixed, carried, held)
                    if draws_photons:
                        light = poisson(light, event_stream(word), ends)
                    store(tile, row, light)
            exchange(tile, rows, slots, done, True)
        store_rows(table, _FIRST_CARRIED, carried)
        store_rows(words, 0, generator)
        store(table, Row.STEPS_LEFT.value, steps_left)
        store(table, Row.DRIVE.value, drive)

    return kernel(advance, f"-{variant}")
