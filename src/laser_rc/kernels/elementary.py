"""Elementary functions on lanes, to single precision. A library's would differ by processor."""

import math

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.lanes import (
    Lanes,
    bits_of,
    from_bits,
    maximum,
    minimum,
    nearest,
    signed_value,
    where,
)

_WHOLE_IN_LOW_BITS = 1.5 * 2**23
"""Adding this to a whole number leaves it in the low bits."""
# Constants in two parts, the first of which single precision holds exactly.
_LN2, _PI = 0.693359375, 3.140625
_LN2_REST, _PI_REST = math.log(2) - _LN2, math.pi - _PI
_ROOT_HALF_BITS = 0x3F3504F3


@inlined
def absolute(x: Lanes) -> Lanes:
    return from_bits(bits_of(x) & 0x7FFFFFFF)


@inlined
def exp(x: Lanes) -> Lanes:
    twos = nearest(minimum(maximum(x * (1 / math.log(2)), -127.0), 128.0))
    r = (x - twos * _LN2) - twos * _LN2_REST
    series = 1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))
    scale = from_bits(bits_of(twos + (_WHOLE_IN_LOW_BITS + 127)) << 23)
    return where(x < -87.0, 0.0, (1.0 + r * (1.0 + r * (0.5 + r * series))) * scale)


@inlined
def log(x: Lanes) -> Lanes:
    above = bits_of(x) - _ROOT_HALF_BITS
    twos = signed_value(above & 0xFF800000) * 2.0**-23
    mantissa = from_bits((above & 0x007FFFFF) + _ROOT_HALF_BITS)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    square = s * s
    series = s * (2.0 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))
    return where(x > 0.0, twos * math.log(2) + series, where(x < 0.0, math.nan, x - math.inf))


@inlined
def _sine_from(x: Lanes, half_turns: Lanes, parity: Lanes) -> Lanes:
    r = (x - half_turns * _PI) - half_turns * _PI_REST
    square = r * r
    series = 1 / 120 + square * (-1 / 5040 + square * (1 / 362880 - square * (1 / 39916800)))
    sine = r + (r * square) * (square * series - 1 / 6)
    return from_bits(bits_of(sine) ^ (bits_of(parity + _WHOLE_IN_LOW_BITS) << 31))


@inlined
def sin(x: Lanes) -> Lanes:
    half_turns = nearest(x * (1 / math.pi))
    return _sine_from(x, half_turns, half_turns)


@inlined
def cos(x: Lanes) -> Lanes:
    half_turns = nearest(x * (1 / math.pi) + 0.5)
    return _sine_from(x, half_turns - 0.5, half_turns)


@inlined
def tanh(x: Lanes) -> Lanes:
    """Lambert's continued fraction at x/2, doubled."""
    half = minimum(maximum(x * 0.5, -4.75), 4.75)
    square = half * half
    above = half * (135135.0 + square * (17325.0 + square * (378.0 + square)))
    below = 135135.0 + square * (62370.0 + square * (3150.0 + square * 28.0))
    return (above * below) * 2.0 / (above * above + below * below)
