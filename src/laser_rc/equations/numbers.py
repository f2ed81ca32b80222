"""Stand-ins for numbers, which note what is done with them.

A real one is kept as a weighted sum for as long as it can be. All that depends on the parameters
alone then gathers in the weights, which are worked out once for a run, in double precision.
"""

import numbers
import operator
from collections.abc import Callable, Mapping
from functools import partial
from math import nan
from typing import Any, NoReturn, TypeAlias, TypeGuard

from laser_rc.equations.terms import Operand, Pace, Term, apply, pace_of
from laser_rc.validation import InputError

_MOST_FACTORS = 16


def _is_product(term: Operand, pace: Pace) -> TypeGuard[Term]:
    """One that changes at this pace or quicker, and so can be fused with a sum at no cost."""
    return isinstance(term, Term) and term.operation == "multiply" and term.pace >= pace


def _is_mild(weight: Operand) -> bool:
    return isinstance(weight, float) and 0.01 <= abs(weight) <= 100


class _Number:
    """What real and complex numbers do alike."""

    real: "Real"
    imag: "Real"

    def __add__(self, other: Any) -> Any:
        other = number(other)
        if isinstance(self, Real) and isinstance(other, Real):
            return self.plus(other)
        return Complex(self.real + other.real, self.imag + other.imag)

    def __mul__(self, other: Any) -> Any:
        other = number(other)
        if isinstance(self, Real) and isinstance(other, Real):
            return self.times(other)
        a, b, c, d = self.real, self.imag, other.real, other.imag
        return Complex(a * c - b * d, a * d + b * c)

    def __truediv__(self, other: Any) -> Any:
        other = number(other)
        if isinstance(other, Complex):
            return self * other.conjugate() / abs(other) ** 2
        if isinstance(self, Real) and other.parts:
            return _applied("divide", self, other)
        return self * _applied("divide", 1.0, other)

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, _Number) or 2 * exponent % 1 or abs(exponent) > _MOST_FACTORS:
            half = number(exponent) / 2
            below_zero = where(half == floor(half), 1, where(half - 0.5 == floor(half), -1, nan))
            return exp(exponent * _applied("log", _applied("absolute", self))) * where(
                self < 0, below_zero, 1
            )
        if exponent < 0:
            return 1 / self**-exponent
        if exponent < 2:
            return (self if exponent >= 1 else number(1)) * (sqrt(self) if exponent % 1 else 1)
        return self.squared() * self ** (exponent - 2)

    def squared(self) -> Any:
        return self * self

    def conjugate(self) -> Any:
        return Complex(self.real, -self.imag) if isinstance(self, Complex) else self

    conj = conjugate
    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    def __sub__(self, other: Any) -> Any:
        return self + -number(other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __rtruediv__(self, other: Any) -> Any:
        return number(other) / self

    def __rpow__(self, base: Any) -> Any:
        return exp(self * _applied("log", base))

    def __gt__(self, other: Any) -> "Real":
        return _applied("if_above", self, other, 1, 0)

    def __lt__(self, other: Any) -> "Real":
        return _applied("if_above", other, self, 1, 0)

    def __ge__(self, other: Any) -> "Real":
        return _applied("if_above", other, self, 0, 1)

    def __le__(self, other: Any) -> "Real":
        return _applied("if_above", self, other, 0, 1)

    def __eq__(self, other: Any) -> Any:
        return _applied("if_above", _applied("absolute", self - other), 0, 0, 1)

    def __ne__(self, other: Any) -> Any:
        return 1 - (self == other)

    def __and__(self, other: Any) -> "Real":
        return where(self, other, 0)

    def __or__(self, other: Any) -> "Real":
        return where(self, 1, other)

    def __invert__(self) -> "Real":
        return where(self, 0, 1)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "`if`, `and`, `or`, `max` and `min` cannot look at a state or a numeric parameter, "
            "which differs from run to run; use np.where, np.maximum or np.minimum"
        )

    def __float__(self) -> NoReturn:
        raise InputError(
            "a state or a numeric parameter has no one value here; "
            "use NumPy's functions, such as np.sqrt, and not those of math"
        )

    __complex__ = __float__

    def __index__(self) -> NoReturn:
        raise InputError("a parameter cannot count or index; make it a constant of the file")

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **options: Any) -> Any:
        name = function.__name__ if method == "__call__" and not options else method
        return _numpy_function(name)(*operands)

    def __array_function__(self, function: Any, _: Any, operands: Any, options: Any) -> Any:
        return _numpy_function(function.__name__)(*operands, **options)


class Real(_Number):
    """offset + Σ weight · term, for each term and weight in `parts`."""

    def __init__(self, parts: Mapping[Term, Operand], offset: Operand = 0.0) -> None:
        self.parts = {term: weight for term, weight in parts.items() if weight != 0}
        self.offset = offset

    @classmethod
    def of(cls, operand: Operand) -> "Real":
        if isinstance(operand, Term) and operand.pace != Pace.NEVER:
            return cls({operand: 1.0})
        return cls({}, operand)

    @property
    def real(self) -> "Real":  # type: ignore[override]
        return self

    @property
    def imag(self) -> "Real":  # type: ignore[override]
        return Real({})

    def plus(self, other: "Real") -> "Real":
        parts = dict(self.parts)
        for term, weight in other.parts.items():
            parts[term] = apply("add", parts.get(term, 0.0), weight)
        return Real(parts, apply("add", self.offset, other.offset))

    def times(self, other: "Real") -> "Real":
        if self.parts and other.parts:
            # Other weights stay inside, or a product of two densities would overflow.
            (a, x), (b, y) = (each._factored(only=_is_mild) for each in (self, other))
            return Real.of(apply("multiply", x, y))._scaled(apply("multiply", a, b))
        return self._scaled(other.offset) if self.parts else other._scaled(self.offset)

    def _scaled(self, factor: Operand) -> "Real":
        # Whole numbers are summed first, so that a rate such as p (5 − n) is exactly 0 at n = 5.
        if factor not in (1, -1) and any(term.operation == "count" for term in self.parts):
            weight, term = self._factored()
            return Real({term: apply("multiply", weight, factor)})
        parts = {term: apply("multiply", weight, factor) for term, weight in self.parts.items()}
        return Real(parts, apply("multiply", self.offset, factor))

    def _factored(self, only: Callable[[Operand], bool] = bool) -> tuple[Operand, Any]:
        if len(self.parts) == 1 and self.offset == 0 and only(*self.parts.values()):
            return next(iter(self.parts.items()))[::-1]
        return 1.0, self.operand()

    def operand(self) -> Operand:
        """The sum as one term. What is known soonest is added first."""
        total = self.offset
        for term in sorted(self.parts, key=lambda term: (term.pace, term.depth)):
            weight = self.parts[term]
            sign = "subtract" if weight == -1 else "add"
            if total == 0:
                total = apply("multiply", weight, term)
            elif weight not in (1, -1):
                total = apply("add_product", total, weight, term)
            elif _is_product(term, pace_of(total)):
                total = apply(f"{sign}_product", total, *term.operands)
            elif weight == 1 and _is_product(total, term.pace):
                total = apply("add_product", term, *total.operands)
            else:
                total = apply(sign, total, term)
        return total

    def squared(self) -> Any:
        whole = self.operand()
        if isinstance(whole, Term) and whole.operation == "sqrt":  # as in abs(field) ** 2
            return Real.of(whole.operands[0])
        return self * self

    def __abs__(self) -> "Real":
        return _applied("absolute", self)


class Complex(_Number):
    def __init__(self, real: Any, imag: Any) -> None:
        self.real, self.imag = number(real), number(imag)

    def __abs__(self) -> "Real":
        return sqrt(self.real * self.real + self.imag * self.imag)


Number: TypeAlias = Any
"""A plain number or a stand-in, real or complex."""


def number(value: Any) -> Any:
    if isinstance(value, _Number):
        return value
    value = value.item() if getattr(value, "shape", None) == () else value
    if isinstance(value, numbers.Real):
        return Real({}, float(value))
    if isinstance(value, numbers.Complex):
        return Complex(value.real, value.imag)
    raise InputError(f"give one number, not {value!r:.40}")


def operand(value: Number) -> Operand:
    value = number(value)
    if isinstance(value, Complex):
        raise InputError("this needs a real number; take abs(...) or .real of a complex one")
    return value.operand()


def components(value: Number) -> list[Real]:
    value = number(value)
    return [value.real, value.imag] if isinstance(value, Complex) else [value]


def _applied(operation: str, *values: Number) -> Real:
    return Real.of(apply(operation, *map(operand, values)))


sqrt: Callable[[Number], Real] = partial(_applied, "sqrt")
floor: Callable[[Number], Real] = partial(_applied, "floor")


def exp(value: Number) -> Number:
    value = number(value)
    size = _applied("exp", value.real)
    if isinstance(value, Real):
        return size
    return size * Complex(_applied("cos", value.imag), _applied("sin", value.imag))


def where(condition: Number, chosen: Number, other: Number) -> Number:
    chosen, other, test = number(chosen), number(other), operand(condition)
    if not isinstance(test, Term):
        return chosen if test else other
    if isinstance(chosen, Complex) or isinstance(other, Complex):
        parts = (chosen.real, other.real), (chosen.imag, other.imag)
        return Complex(*(where(condition, *pair) for pair in parts))
    if isinstance(test, Term) and test.operation == "if_above":
        compared, outcomes = list(map(Real.of, test.operands[:2])), test.operands[2:]
        if not any(isinstance(outcome, Term) for outcome in outcomes):
            return _applied("if_above", *compared, *(chosen if o else other for o in outcomes))
    return _applied("if_above", abs(condition), 0, chosen, other)


def maximum(value: Number, least: Number) -> Real:
    """A NaN in `value` stays one, as it does in `minimum`."""
    return _applied("if_above", least, value, least, value)


def minimum(value: Number, most: Number) -> Real:
    return _applied("if_above", value, most, most, value)


def _arithmetic(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*map(number, operands))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(_applied, name) for name in ("sqrt", "log", "sin", "cos", "tanh", "floor")},
    "exp": exp,
    "abs": abs,
    "maximum": maximum,
    "minimum": minimum,
    "clip": lambda value, least, most: minimum(maximum(value, least), most),
    "where": where,
    "square": lambda value: value**2,
    "power": lambda base, exponent: number(base) ** exponent,
    "real": lambda value: value.real,
    "imag": lambda value: value.imag,
    "conj": _Number.conjugate,
}
"""Those of NumPy that equations can use."""
_ALIASES = {"absolute": "abs", "conjugate": "conj", "divide": "truediv", "negative": "neg"}
_ALIASES |= {"subtract": "sub", "multiply": "mul", "add": "add", "equal": "eq", "not_equal": "ne"}
_ALIASES |= {"greater": "gt", "less": "lt", "greater_equal": "ge", "less_equal": "le"}


def _numpy_function(name: str) -> Callable[..., Any]:
    if found := FUNCTIONS.get(_ALIASES.get(name, name)):
        return found
    if name in _ALIASES:  # NumPy's scalars turn operators into functions
        return _arithmetic(getattr(operator, _ALIASES[name]))
    raise InputError(f"np.{name} is not available in equations; these are: {', '.join(FUNCTIONS)}")
