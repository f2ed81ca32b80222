"""One step of a method, as terms. Each method makes one from any model's equations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from laser_rc.equations.numbers import Number, Real, floor, maximum, operand
from laser_rc.equations.system import parameter
from laser_rc.equations.terms import Operand, Term, leaf

STEP = parameter("laser.step")
COLLECTED = leaf("carried", "collected")
"""What the detector has gathered since the slot began."""

Update = dict[Term, Operand]
"""New values, all computed from the old ones."""


class Line(NamedTuple):
    """A delay line. It takes `written` after each step."""

    steps: Operand
    written: Operand
    history: Operand


@dataclass
class Program:
    starts: Update
    """All that is carried from step to step, with its first value."""
    reading: Operand = COLLECTED
    """At the end of a slot."""
    first: Update = field(default_factory=dict)
    repeated: Update = field(default_factory=dict)
    """Goes on while `goes_on` is above 0 in some lane, and must leave other lanes as they are."""
    goes_on: Term | None = None
    last: Update = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    probes: dict[object, Operand] = field(default_factory=dict)
    """Summed over the steps of a pilot run."""
    scales: dict[str, float] = field(default_factory=dict)
    """Parameters of the probes. Each should be about one over the probe `("reach", its name)`."""
    refinement: Callable[[Mapping[object, float]], float] = lambda _: 0.0
    """From the probes' means, how many times as many steps are needed."""

    def carry(self, name: object, start: Operand = 0.0) -> Term:
        self.starts[term := leaf("carried", name)] = start
        return term

    def delayed(self, written: Operand, delay: Operand, history: Operand = 0.0) -> Number:
        """What was written `delay` before this step's end, between the two nearest steps."""
        steps = maximum(Real.of(delay) / STEP, 1)
        whole = floor(steps + 1e-6)
        on_time, late = leaf("read", len(self.lines)), self.carry(len(self.lines), history)
        self.lines.append(Line(operand(whole), written, history))
        self.first[late] = on_time
        difference = Real.of(operand(Real.of(late) - Real.of(on_time)))
        return Real.of(operand(Real.of(on_time) + maximum(steps - whole, 0) * difference))
