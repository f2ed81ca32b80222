"""A numba type that holds one number per run, so that formulas read as they would for one run.

Each operation becomes LLVM vector instructions, which LLVM maps to whatever the processor has.
Plain numbers stand for the same value in every lane. `a * b + c` is always rounded once: the
source decides what is fused, not the compiler, so all processors give the same bits.
There is no physics in this file.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from llvmlite import ir
from llvmlite.binding import get_host_cpu_features
from numba import config, types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

Lanes: TypeAlias = Any
"""A float32, a uint32 or a truth value in each lane. Exists in compiled code only."""
Emitter: TypeAlias = Callable[..., Any]

_FEATURES = config.CPU_FEATURES if config.CPU_NAME else get_host_cpu_features().flatten()
PART = 16 if "+avx512f" in (_FEATURES or "") else 8
"""Lanes in one of the processor's vectors. No width changes a bit."""
WIDEST = 2 * PART
"""Two parts hide each other's latency. More would not fit in the registers."""

_REALS, _WORDS = ir.VectorType(ir.FloatType(), PART), ir.VectorType(ir.IntType(32), PART)
_PART_TYPES = {
    "real": _REALS,
    "word": _WORDS,
    "truth": ir.VectorType(ir.IntType(1), PART),
    "product": ir.ArrayType(_REALS, 2),  # two factors, waiting for a sum to be fused with
}
_SCALARS = {"real": types.float32, "word": types.uint32}


class _LanesType(types.Type):
    def __init__(self, holds: str, parts: int) -> None:
        self.holds, self.parts = holds, parts
        self.element = "real" if holds == "product" else holds
        self.layout = ir.ArrayType(_PART_TYPES[holds], parts)
        super().__init__(f"Lanes({holds}, {parts})")

    def unify(self, _: Any, other: Any) -> Any:
        if isinstance(other, _LanesType) and other.element == self.element:
            return _LanesType(self.element, self.parts)
        return None


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, lanes.layout)


def _split(context: Any, builder: Any, value: Any, kind: Any, like: _LanesType) -> list[Any]:
    """The parts of an operand; a plain number is spread over all lanes."""
    if isinstance(kind, _LanesType):
        return [builder.extract_value(value, part) for part in range(kind.parts)]
    scalar = context.cast(builder, value, kind, _SCALARS[like.element])
    empty = _PART_TYPES[like.element](ir.Undefined)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    return [builder.shuffle_vector(first, first, _WORDS(None))] * like.parts


def _factors(builder: Any, part: Any) -> list[Any]:
    return cgutils.unpack_tuple(builder, part) if part.type == _PART_TYPES["product"] else []


def _rounded(builder: Any, part: Any) -> Any:
    factors = _factors(builder, part)
    return builder.fmul(*factors) if factors else part


@lower_cast(_LanesType, _LanesType)
def _round_product(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    parts = _split(context, builder, value, source, target)
    return cgutils.pack_array(builder, [_rounded(builder, part) for part in parts])


def _llvm(name: str) -> Emitter:
    def emit(builder: Any, *parts: Any) -> Any:
        signature = ir.FunctionType(_REALS, [_REALS] * len(parts))
        function = cgutils.get_or_insert_function(
            builder.module, signature, f"llvm.{name}.v{PART}f32"
        )
        return builder.call(function, parts)

    return emit


def _fused_add(builder: Any, a: Any, b: Any) -> Any:
    for product, other in (b, a), (a, b):
        if factors := _factors(builder, product):
            return _llvm("fma")(builder, *factors, _rounded(builder, other))
    return builder.fadd(a, b)


def _fused_subtract(builder: Any, a: Any, b: Any) -> Any:
    if factors := _factors(builder, b):
        return _llvm("fma")(builder, builder.fneg(factors[0]), factors[1], _rounded(builder, a))
    return _fused_add(builder, a, builder.fneg(b))


def _operation(function: Any, **by_element: tuple[str, Emitter]) -> Any:
    """Teach numba `function` on lanes: for each element type, what it gives and how."""

    def operand_type(*kinds: Any) -> Any:
        return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)

    def result_type(*kinds: Any) -> Any:
        lanes = operand_type(*kinds)
        if lanes is None or lanes.element not in by_element:
            return None
        return _LanesType(by_element[lanes.element][0], lanes.parts)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = operand_type(*signature.args)
        emit = by_element[lanes.element][1]
        pairs = zip(values, signature.args, strict=True)
        operands = [_split(context, builder, value, kind, lanes) for value, kind in pairs]
        if emit not in (_fused_add, _fused_subtract):
            operands = [[_rounded(builder, part) for part in parts] for parts in operands]
        results = [emit(builder, *parts) for parts in zip(*operands, strict=True)]
        return cgutils.pack_array(builder, results)

    type_callable(function)(lambda _: lambda a: result_type(a))
    type_callable(function)(lambda _: lambda a, b: result_type(a, b))
    lower_builtin(function, _LanesType)(lower)
    for pair in (_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType):
        lower_builtin(function, *pair)(lower)
    return function


def _function(**by_element: tuple[str, Emitter]) -> Any:
    return _operation(lambda *operands: NotImplemented, **by_element)


def _compare(symbol: str) -> Emitter:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


def _pick(symbol: str) -> Emitter:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _lower_word(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


def _pair_product(builder: Any, a: Any, b: Any) -> Any:
    halves, wide = (ir.VectorType(ir.IntType(bits), 2 * PART) for bits in (16, 32))
    products = builder.mul(*(builder.sext(builder.bitcast(word, halves), wide) for word in (a, b)))
    low, high = (_WORDS(list(range(half, 2 * PART, 2))) for half in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, pick) for pick in (low, high)))


def _pair(builder: Any, a: Any, b: Any) -> Any:
    return cgutils.pack_array(builder, [a, b])


_Build = ir.IRBuilder
for _add in operator.add, operator.iadd:
    _operation(_add, real=("real", _fused_add), word=("word", _Build.add))
_operation(operator.sub, real=("real", _fused_subtract), word=("word", _Build.sub))
_operation(operator.mul, real=("product", _pair), word=("word", _Build.mul))
_operation(operator.truediv, real=("real", _Build.fdiv))
_operation(operator.lt, real=("truth", _compare("<")))
_operation(operator.gt, real=("truth", _compare(">")))
_operation(operator.and_, truth=("truth", _Build.and_), word=("word", _Build.and_))
_operation(operator.or_, truth=("truth", _Build.or_), word=("word", _Build.or_))
_operation(operator.xor, truth=("truth", _Build.xor), word=("word", _Build.xor))
_operation(operator.invert, truth=("truth", _Build.not_))
_operation(operator.lshift, word=("word", _Build.shl))
_operation(operator.rshift, word=("word", _Build.lshr))

rounded = _function(real=("real", lambda builder, a: a))
"""A product as a number of its own, which no sum is fused with."""
sqrt = _function(real=("real", _llvm("sqrt")))
floor = _function(real=("real", _llvm("floor")))
nearest = _function(real=("real", _llvm("rint")))
maximum = _function(real=("real", _pick(">")))
minimum = _function(real=("real", _pick("<")), word=("word", _lower_word))
pair_product = _function(word=("word", _pair_product))
"""Of words that hold two signed 16-bit numbers each: low × low + high × high."""
signed_value = _function(word=("real", lambda builder, a: builder.sitofp(a, _REALS)))
bits_of = _function(real=("word", lambda builder, a: builder.bitcast(a, _WORDS)))
from_bits = _function(word=("real", lambda builder, a: builder.bitcast(a, _REALS)))


@intrinsic
def where(_: Any, condition: Any, chosen: Any, other: Any) -> Any:
    lanes = _LanesType("real", condition.parts)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        operands = [_split(context, builder, value, kind, lanes) for value, kind in pairs]
        results = [
            builder.select(truth, _rounded(builder, a), _rounded(builder, b))
            for truth, a, b in zip(*operands, strict=True)
        ]
        return cgutils.pack_array(builder, results)

    return lanes(condition, chosen, other), emit


@intrinsic
def any_lane(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        merged = reduce(builder.or_, cgutils.unpack_tuple(builder, values[0]))
        packed = ir.IntType(PART)
        return builder.icmp_unsigned("!=", builder.bitcast(merged, packed), packed(0))

    return types.boolean(condition), emit


def _row_pointer(context: Any, builder: Any, kind: Any, values: Any, lanes: _LanesType) -> Any:
    data = context.make_array(kind)(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, lanes.layout.as_pointer()), [values[1]])


@intrinsic(prefer_literal=True)
def load(_: Any, table: Any, row: Any, width: Any) -> Any:
    """Row `row` of a C-ordered table with `width` columns; `width` must be a constant."""
    holds = "real" if table.dtype == types.float32 else "word"
    lanes = _LanesType(holds, width.literal_value // PART)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _row_pointer(context, builder, table, values, lanes)
        return builder.load(pointer, align=4, typ=lanes.layout)

    return lanes(table, types.intp, width), emit


@intrinsic
def gather(_: Any, table: Any, places: Any) -> Any:
    """For each lane, the number at its own flat place in a C-ordered table of float32."""
    lanes = _LanesType("real", places.parts)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(table)(context, builder, values[0]).data
        parts = []
        for part in cgutils.unpack_tuple(builder, values[1]):
            found = _REALS(ir.Undefined)
            for lane in map(ir.IntType(32), range(PART)):
                place = builder.zext(builder.extract_element(part, lane), ir.IntType(64))
                found = builder.insert_element(
                    found, builder.load(builder.gep(data, [place])), lane
                )
            parts.append(found)
        return cgutils.pack_array(builder, parts)

    return lanes(table, places), emit


@intrinsic
def floats_at(_: Any, address: Any) -> Any:
    """A pointer to float32, so that each lane can have an array of its own."""
    pointer = types.CPointer(types.float32)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(pointer))

    return pointer(types.int64), emit


@intrinsic
def store(_: Any, table: Any, row: Any, values: Any) -> Any:
    lanes = _LanesType(values.element, values.parts)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rounded = _round_product(context, builder, values, lanes, arguments[2])
        builder.store(rounded, _row_pointer(context, builder, table, arguments, lanes), align=4)

    return types.void(table, types.intp, values), emit


@intrinsic
def align_stack(_: Any) -> Any:
    """Keep lanes that do not fit in registers from straddling cache lines on the stack."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        # LLVM aligns a frame only for a variable that needs it, and that it cannot drop.
        variable = cgutils.alloca_once(builder, ir.IntType(8))
        variable.align = 64
        builder.asm(ir.FunctionType(ir.VoidType(), [variable.type]), "", "r", [variable], True)

    return types.void(), emit
