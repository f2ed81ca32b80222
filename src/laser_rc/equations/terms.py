"""Terms: single operations on other terms. Equal ones are one object, so none is computed twice."""

from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np


class Pace(IntEnum):
    """How often a term changes."""

    NEVER = 0
    EACH_SLOT = 1
    EACH_STEP = 2


class Term:
    """A leaf has no operands. Its operation is its kind, and its name tells it from the others."""

    __slots__ = ("depth", "name", "operands", "operation", "pace")

    def __init__(self, operation: str, operands: tuple["Operand", ...], name: Any, pace: Pace):
        self.operation, self.operands, self.name, self.pace = operation, operands, name, pace
        inner = [part.depth for part in operands if isinstance(part, Term)]
        self.depth: int = 1 + max(inner, default=0)


Operand: TypeAlias = Term | float

_SPELLINGS = {
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "rounded({} * {})",
    "divide": "{} / {}",
    "add_product": "{} + {} * {}",
    "subtract_product": "{} - {} * {}",
    "if_above": "where({} > {}, {}, {})",
}
_ELEMENTARY = ("sqrt", "exp", "log", "sin", "cos", "tanh", "absolute", "floor")
IN_NUMPY: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in _ELEMENTARY},
    "rounded": lambda product: product,
    "where": lambda condition, chosen, other: np.float64(chosen if condition else other),
}
"""What spellings call, for double-precision numbers."""

_KNOWN: dict[Any, Term] = {}


def leaf(kind: str, name: Any = "", pace: Pace = Pace.EACH_STEP) -> Term:
    return _KNOWN.setdefault((kind, name), Term(kind, (), name, pace))


def pace_of(operand: Operand) -> Pace:
    return operand.pace if isinstance(operand, Term) else Pace.NEVER


def apply(operation: str, *operands: Operand) -> Operand:
    """Plain numbers are worked out at once, and so are sums with 0 and products with 0 or 1."""
    if not any(isinstance(operand, Term) for operand in operands):
        values = {f"x{i}": np.float64(number) for i, number in enumerate(operands)}  # type: ignore[arg-type]
        with np.errstate(all="ignore"):
            return float(eval(_spelled(operation, list(values)), IN_NUMPY | values))
    if operation in ("add", "multiply"):
        for one, other in operands, operands[::-1]:
            if one == (operation == "multiply"):
                return other
            if one == 0:
                return 0.0
    pace = max(map(pace_of, operands))
    return _KNOWN.setdefault((operation, operands), Term(operation, operands, "", pace))


def _spelled(operation: str, operands: list[str]) -> str:
    spelling = _SPELLINGS.get(operation)
    return spelling.format(*operands) if spelling else f"{operation}({', '.join(operands)})"


def in_order(results: Iterable[Operand], is_given: Callable[[Term], bool]) -> list[Term]:
    """All that `results` need, each term after its operands. Given terms are not looked into."""
    found: dict[Term, None] = {}
    waiting = [(result, False) for result in list(results)[::-1]]
    while waiting:
        term, is_ready = waiting.pop()
        if not isinstance(term, Term) or term in found:
            continue
        if is_ready or is_given(term):
            found[term] = None
        else:
            waiting += [(term, True), *((operand, False) for operand in term.operands[::-1])]
    return list(found)


def leaves(*results: Operand) -> list[Term]:
    return [term for term in in_order(results, lambda _: False) if not term.operands]


def substituted(result: Operand, values: Mapping[Term, Operand]) -> Operand:
    """`result`, with `values` in the place of some terms."""
    new: dict[Any, Operand] = dict(values)
    for term in in_order([result], values.__contains__):
        if term.operands and term not in values:
            new[term] = apply(term.operation, *(new.get(part, part) for part in term.operands))
    return new.get(result, result)


def as_source(
    results: Iterable[Operand], spell_given: Callable[[Term], str | None], prefix: str = "t"
) -> tuple[list[str], list[str]]:
    """Lines of Python that compute `results`, and what stands for each of those afterwards."""
    results = list(results)
    lines: list[str] = []
    names: dict[Term, str] = {}

    def name_of(operand: Operand) -> str:
        return names[operand] if isinstance(operand, Term) else f"({operand!r})"

    for term in in_order(results, lambda term: spell_given(term) is not None):
        if (given := spell_given(term)) is not None:
            names[term] = given
            continue
        assert term.operands, (term.operation, term.name)
        names[term] = f"{prefix}{len(lines)}"
        operands = list(map(name_of, term.operands))
        lines.append(f"{names[term]} = {_spelled(term.operation, operands)}")
    return lines, list(map(name_of, results))


def define(name: str, arguments: str, lines: Iterable[str], functions: Mapping[str, Any]) -> Any:
    """A function with these lines. They hold only our own names, and never a user's text."""
    names = {"inf": np.inf, "nan": np.nan, "__name__": __name__, **functions}
    exec("\n    ".join([f"def {name}({arguments}):", *lines]), names)
    return names[name]


def evaluator(results: Iterable[Operand]) -> Callable[[Mapping[str, float]], Any]:
    """From the values of leaves, by name, to an array of `results` in double precision."""
    results = list(results)
    given = leaves(*results)
    spellings = {term: f"x[{number}]" for number, term in enumerate(given)}
    lines, names = as_source(results, spellings.get)
    compute = define("compute", "x", [*lines, f"return [{', '.join(names)}]"], IN_NUMPY)

    def evaluate(values: Mapping[str, float]) -> Any:
        with np.errstate(all="ignore"):  # `where` may drop what has no value
            return np.array(compute(np.array([values[term.name] for term in given], float)))

    return evaluate
