"""The number that steers a search."""

from typing import Literal, NamedTuple

from laser_rc.arrays import Floats
from laser_rc.measures.base import Measure, Quantity
from laser_rc.study.schema import Search
from laser_rc.tasks import Task
from laser_rc.validation import InputError, located, named


class Goal(NamedTuple):
    quantity: str
    best: Literal["lowest", "highest"]
    meaning: Quantity

    def badness(self, scores: Floats) -> Floats:
        return scores if self.best == "lowest" else -scores


def choose_goal(search: Search, measure: Measure, task: Task) -> Goal:
    """A measure that trains a readout offers only what it finds on validation samples."""
    numbers = {n: q for n, q in measure.quantities(task).items() if not (q.along or q.across)}
    allowed = {name: q for name, q in numbers.items() if name.startswith("validation_")} or numbers
    if search.minimise and search.maximise:
        raise InputError("give minimise or maximise, not both")
    name = search.minimise or search.maximise
    if name is None and measure.chosen_by:
        return Goal(measure.chosen_by, measure.best, numbers[measure.chosen_by])
    if not allowed:
        raise InputError(f"measure {measure.name} gives no single number to steer by; use another")
    if name is None:
        raise InputError(
            f"say what is best for measure {measure.name}: add `minimise:` or `maximise:` with "
            f"one of: {', '.join(allowed)}"
        )
    with located("minimise" if search.minimise else "maximise"):
        if name in numbers and name not in allowed:
            raise InputError(
                f"only validation samples may steer a search; use {' or '.join(allowed)}"
            )
        meaning = named("quantity", name, allowed)
    return Goal(name, "lowest" if search.minimise else "highest", meaning)
