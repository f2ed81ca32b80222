"""Random numbers, with one generator in each lane."""

from laser_rc.kernels.compiling import inlined
from laser_rc.kernels.elementary import exp
from laser_rc.kernels.lanes import (
    Lanes,
    any_lane,
    bits_of,
    from_bits,
    maximum,
    nearest,
    rounded,
    signed_value,
    sqrt,
    where,
)

Generator = tuple[Lanes, Lanes, Lanes, Lanes]

# Powers of one multiplier with a good spectral figure. Multiplying a random word by each gives
# a point of a fine lattice: several uncorrelated uniform variates for the price of one word.
_MULTIPLIER = 0x915F77F5
_POWERS = tuple(pow(_MULTIPLIER, power, 2**32) for power in range(7))
UNIFORM_VARIANCE = 2.0**62 / 3
BELL_KURTOSIS = 2.6
WAIT = 2.0**23 / 0.6931471805599453
# For u uniform on ±1, these give a u + b u³ a variance of 1 and a kurtosis of 3.
_LINEAR, _CUBIC = 0.607846107, 1.768569222
_FEW, _MOST_OF_FEW = 10.0, 40


@inlined
def next_word(generator: Generator) -> tuple[Lanes, Generator]:
    """Advance sfc32, the small fast counting generator, whose period is at least 2**32."""
    a, b, c, counter = generator
    word = a + b + counter
    return word, (b ^ (b >> 9), c + (c << 3), ((c << 21) | (c >> 11)) + word, counter + 1)


@inlined
def uniform(word: Lanes, which: int) -> Lanes:
    """The word's variate number `which`, uniform on ±2**31. Callers scale it with their spread."""
    return signed_value(word * _POWERS[which])


@inlined
def fraction(word: Lanes, which: int) -> Lanes:
    """The word's variate number `which`, uniform on (0, 1)."""
    return uniform(word, which) * (0.99999 * 2.0**-32) + 0.5


@inlined
def bell(word: Lanes) -> Lanes:
    """Nearly normal, of unit variance: the sum of the word's variates 0 to 2."""
    return (uniform(word, 0) + uniform(word, 1) + uniform(word, 2)) * 2.0**-31


@inlined
def event_stream(word: Lanes) -> Lanes:
    """The start of a step's events, unrelated to the word's other variates.

    The stream ends with the step, so a lane uses up the same part of its generator however many
    events its neighbours need.
    """
    return ((word ^ (word >> 16)) * 0x7FEB352D) | 1


@inlined
def next_event(stream: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """An exponential waiting time of mean `WAIT`, a choice on (1, 2) and the advanced stream."""
    following = stream * _MULTIPLIER
    return _waiting_time(following), from_bits((stream & 0x007FFFFF) | 0x3F800000), following


@inlined
def _waiting_time(odd: Lanes) -> Lanes:
    """-ln(|odd| / 2**31), to 0.1% even near 0, where the chance of a rare event is decided.

    A float's bits are nearly its logarithm, and a cubic in the mantissa gives the rest.
    """
    below_top = 0x4F000000 - (bits_of(signed_value(odd)) & 0x7FFFFFFF)
    part = signed_value(below_top & 0x007FFFFF)
    series = -0.27865 + part * (0.14365 * 2.0**-23 + part * (0.135 * 2.0**-46))
    return signed_value(below_top) + part * series


@inlined
def small_poisson(mean: Lanes, choice: Lanes) -> Lanes:
    """A Poisson count, cut off at 6, by inversion of `choice` on (0, 1)."""
    term = mean
    up_to_1 = 1.0 + term
    term = term * mean * (1 / 2)
    up_to_2 = up_to_1 + term
    term = term * mean * (1 / 3)
    up_to_3 = up_to_2 + term
    term = term * mean * (1 / 4)
    up_to_4 = up_to_3 + term
    term = term * mean * (1 / 5)
    up_to_5 = up_to_4 + term
    level = choice * (up_to_5 + term * mean * (1 / 6))
    count = where(level > 1.0, 1.0, 0.0)
    for bound in (up_to_1, up_to_2, up_to_3, up_to_4, up_to_5):
        count = where(level > bound, count + 1.0, count)
    return count


@inlined
def normal(word: Lanes, which: int) -> Lanes:
    """The word's variate number `which`, bent to have a normal one's first five moments."""
    u = uniform(word, which)
    return rounded(u * (_LINEAR * 2.0**-31 + (u * u) * (_CUBIC * 2.0**-93)))


@inlined
def poisson(mean: Lanes, word: Lanes, wanted: Lanes) -> Lanes:
    """A Poisson count in the `wanted` lanes. Large ones have its mean, variance and skew."""
    z = bell(word)
    spread = sqrt(maximum(mean - (1 / 12 + 1 / (9 * (BELL_KURTOSIS - 1))), 0.0))
    skewed = (z * z - 1.0) * (1 / (3 * (BELL_KURTOSIS - 1)))
    count = maximum(nearest(mean + (spread * z + skewed)), 0.0)
    few = wanted & (mean < _FEW)
    if not any_lane(few):
        return count
    term = exp(0.0 - mean)
    level, counted = fraction(word, 3) - term, where(few, 0.0, 0.0)
    for k in range(1, _MOST_OF_FEW):
        goes_on = few & (level > 0.0)
        if not any_lane(goes_on):
            break
        counted = where(goes_on, counted + 1.0, counted)
        term = rounded(term * (mean * (1 / k)))
        level = level - term
    return where(few, counted, count)
