"""How far a search has come, from the store alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.runs.batches import Batch
from laser_rc.store.folder import Damaged, Store
from laser_rc.store.generations import Generation, Generations
from laser_rc.study.search.course import Course, batches_of

_MOST_FINALISTS = 8
_SECONDS_PER_ROUND, _SECONDS_PER_TRIAL = 0.02, 7e-4


def round_name(course: Course, number: int) -> str:
    return f"final-{number}" if number == course.generations else str(number)


def count_finalists(course: Course) -> int:
    return min(_MOST_FINALISTS, math.isqrt(course.population))


def _seconds(batch: Batch) -> float:
    """Unlike a grid's, these runs differ widely, and lanes wait for the longest."""
    lanes = batch.demands[0].cost.layout.lanes
    each = sorted(d.cost.layout.seconds for d in batch.demands for _ in range(d.runs))
    waiting = max(0.0, lanes * sum(each[::-lanes]) - sum(each)) * (len(each) >= lanes / 2)
    return batch.seconds + waiting + _SECONDS_PER_TRIAL * len(batch.demands)


@dataclass
class History:
    course: Course
    rounds: list[Generation]
    """The generations so far, and after the last of them the final round."""
    damage: list[Damaged]

    @classmethod
    def read(cls, course: Course, store: Store) -> Self:
        history, stored = cls(course, [], []), Generations(store, course.key)
        store.check_format()
        for number in range(course.generations + 1):
            if (found := stored.read(round_name(course, number), history.damage)) is None:
                break
            history.rounds.append(found)
        return history

    @property
    def rounds_left(self) -> int:
        return self.course.generations + 1 - len(self.rounds)

    @property
    def final(self) -> Generation | None:
        return None if self.rounds_left else self.rounds[-1]

    def badness(self, generation: Generation) -> Floats:
        goal = self.course.goal
        return goal.badness(generation.scores[goal.quantity])

    @cached_property
    def winner_position(self) -> int:
        """In the final round: the finalist whose mean over that round's inputs is best."""
        assert self.final
        badness = self.badness(self.final).reshape(-1, count_finalists(self.course))
        # One that could not be run on some input loses to all that could.
        failures = np.isnan(badness).sum(axis=0)
        return int(np.lexsort((np.nansum(badness, axis=0), failures))[0])

    @property
    def winner(self) -> dict[str, Any]:
        """The values of the parameters that were searched."""
        assert self.final
        return self.course.space.values(self.final.points[[self.winner_position]])[0]

    @cached_property
    def batches(self) -> list[Batch]:
        """Of one round to come, judged by the latest."""
        course, number = self.course, len(self.rounds) - 1
        latest = course.trials(self.rounds[-1].points, number) if number > 0 else course.first
        return batches_of(latest.trials) or batches_of(course.first.trials)

    @property
    def round_seconds(self) -> float:
        return _SECONDS_PER_ROUND + sum(map(_seconds, self.batches))

    @property
    def seconds_left(self) -> float:
        return self.rounds_left and self.rounds_left * self.round_seconds
