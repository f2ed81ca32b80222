"""Take a search through its rounds. It only makes trials, which `evaluate` runs."""

from collections.abc import Sequence

import numpy as np

from laser_rc.arrays import Floats
from laser_rc.runs.evaluate import Workers, evaluate
from laser_rc.runs.scoring import one_blas_thread
from laser_rc.runs.trial import FailedRun, Trial
from laser_rc.runs.work import Work
from laser_rc.store.folder import Store
from laser_rc.store.generations import Generation, Generations
from laser_rc.store.scores import Score
from laser_rc.study.search.course import Course, Population
from laser_rc.study.search.history import History, count_finalists, round_name
from laser_rc.study.search.optimiser import Optimiser
from laser_rc.validation import InputError

_FINAL_INPUTS = 5_000_000
"""The number of the final round's first input, which no generation reaches."""


def steer(course: Course, store: Store, workers: Workers, rounds: int | None = None) -> int:
    """Go on until `rounds` are stored, or all. Gives the number of runs that this took.

    `workers.on_progress` gets a 1 for each round that was missing.
    """
    stored, history, runs = Generations(store, course.key), History(course, [], []), 0
    store.check_format()
    with one_blas_thread():  # so that the optimiser's bits do not follow the cores
        optimiser = Optimiser(course.space.grains(), course.population)
        for number in range(course.generations + 1)[:rounds]:
            name = round_name(course, number)
            # The stored points, and not what this processor would draw, are the path so far.
            if (found := stored.read(name, history.damage)) is None:
                while history.damage:
                    store.discard_damaged(history.damage.pop())
                population = _next_round(history, optimiser)
                found, simulated = _finish(course, population, stored, name, workers)
                runs += simulated
                workers.on_progress(1)
            if stored.workspace(name).path.exists():
                store.discard(stored.workspace(name).path)
            history.rounds.append(found)
            if number < course.generations:
                optimiser.tell(found.points, history.badness(found))
    return runs


def _next_round(history: History, optimiser: Optimiser) -> Population:
    course, number = history.course, len(history.rounds)
    if number < course.generations:
        return course.draw(number, optimiser.draw) if number else course.first
    finalists = _finalists(history, optimiser.centre)
    inputs = range(course.population // len(finalists))
    heats = [course.trials(finalists, _FINAL_INPUTS + i) for i in inputs]
    trials = [trial for heat in heats for trial in heat.trials]
    return Population(np.tile(finalists, (len(heats), 1)), trials)


def _finalists(history: History, centre: Floats) -> Floats:
    """The best trial owes much to luck, so several meet again on new inputs.

    The optimiser's centre averages the luck out. With it go the best of the latest generation,
    and the best of all, in case the search has left a better place behind.
    """
    points = np.concatenate([each.points for each in history.rounds])
    badness = np.concatenate([history.badness(each) for each in history.rounds])
    order, count = np.argsort(badness, kind="stable"), count_finalists(history.course)
    is_latest = (order >= len(order) - history.course.population) & ~np.isnan(badness[order])
    chosen = dict.fromkeys([order[0], *order[is_latest][: count // 2], *order[:count]])
    return np.vstack([centre, points[list(chosen)[: count - 1]]])


def _finish(
    course: Course, population: Population, stored: Generations, name: str, workers: Workers
) -> tuple[Generation, int]:
    """Nothing that test samples decide is kept, so it can never steer."""
    trials = {place: trial for place, trial in enumerate(population.trials) if trial}
    quiet = workers._replace(on_progress=lambda _: None)
    try:
        outcomes, simulated = _attempt(list(trials.values()), stored.workspace(name), quiet)
    except InputError:
        # Another job with the same search was first, and has cleared the workspace away.
        if theirs := stored.read(name, []):
            return theirs, 0
        raise
    failures = [str(outcome) for outcome in outcomes if isinstance(outcome, FailedRun)]
    if population is course.first and len(failures) == len(trials):
        raise InputError(f"{course.where}: every run of the first generation failed: {failures[0]}")
    kept = {quantity: np.full(len(population.trials), np.nan) for quantity in course.quantities}
    for place, outcome in zip(trials, outcomes, strict=True):
        if isinstance(outcome, dict):
            for quantity in kept.keys() & outcome.keys():
                kept[quantity][place] = outcome[quantity]
    reason = population.reason or "".join(failures[:1])
    generation = Generation(population.points, kept, population.refused + len(failures), reason)
    stored.write(name, generation)
    return generation, simulated


def _attempt(
    trials: Sequence[Trial], workspace: Store, workers: Workers
) -> tuple[list[Score | FailedRun], int]:
    """Each trial's outcome, and the runs simulated. One failed run must not end the search."""
    work = Work(trials, workspace, keep_responses=False)
    try:
        scores = dict(evaluate(work, workers))
    except FailedRun as failure:
        if len(trials) == 1:
            return [failure], 1
        halves = trials[: len(trials) // 2], trials[len(trials) // 2 :]
        parts = [_attempt(half, workspace, workers)[0] for half in halves]
        return parts[0] + parts[1], work.unsimulated
    return [scores[position] for position in range(len(trials))], work.unsimulated
