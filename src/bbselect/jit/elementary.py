"""Computes the exponential, logarithm and sine on lanes, with polynomials good to about 1e-15.

They use base 2 and measure angles in turns, which makes every range reduction exact.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from bbselect.jit.decorators import inline
from bbselect.jit.lanes import (
    Lanes,
    absolute,
    as_bits,
    fma,
    from_bits,
    maximum,
    minimum,
    polynomial,
    rint,
)

_TAYLOR_TERMS = 16
_PI = Fraction("3.14159265358979323846264338")
_LN_2 = Fraction("0.69314718055994530941723212")


def _economize(
    taylor: Callable[[int], Fraction], low: float, high: float, terms: int
) -> tuple[float, ...]:
    """Shorten a power series on [low, high] by Chebyshev economization, in exact arithmetic."""
    middle, radius = (Fraction(high) + Fraction(low)) / 2, (Fraction(high) - Fraction(low)) / 2
    series = np.array([taylor(k) for k in range(_TAYLOR_TERMS)])
    chebyshev = [np.array([Fraction(1)]), np.array([-middle / radius, 1 / radius])]
    while len(chebyshev) < _TAYLOR_TERMS:
        chebyshev.append(2 * np.convolve(chebyshev[1], chebyshev[-1]) - [*chebyshev[-2], 0, 0])
    for highest in reversed(chebyshev[terms:]):
        series = (series - series[-1] / highest[-1] * highest)[:-1]
    return tuple(map(float, series))


def _exp2_term(k: int) -> Fraction:
    return _LN_2**k / math.factorial(k)


SMALL_EXPONENT = 0.15
_EXP2 = _economize(_exp2_term, -0.5, 0.5, terms=12)
_SMALL_EXP2 = _economize(_exp2_term, -SMALL_EXPONENT, SMALL_EXPONENT, terms=9)
# log2((1 + s) / (1 - s)) / s and sin(πs) / s, both in powers of s².
_LOG2 = _economize(lambda k: 2 / _LN_2 / (2 * k + 1), 0, 0.03, terms=7)
_SINE = _economize(lambda k: _PI * (-(_PI**2)) ** k / math.factorial(2 * k + 1), 0, 0.25, terms=8)

_MANTISSA_BITS = 52
_MANTISSA = 2**_MANTISSA_BITS - 1
_BIAS = 1023
# Added to this, a small integer lands in the lowest bits of the mantissa.
_INTEGER_SHIFT = 2.0**_MANTISSA_BITS
_INTEGER_SHIFT_BITS = (_BIAS + _MANTISSA_BITS) << _MANTISSA_BITS
_ONE_BITS = _BIAS << _MANTISSA_BITS
_SQRT_2 = math.sqrt(2)


@inline
def exp2(x: Lanes) -> Lanes:
    """Return 2^x, limited to the range from 2^-1022 to 2^1023."""
    x = minimum(_BIAS, maximum(1 - _BIAS, x))
    whole = rint(x)
    scale = from_bits(as_bits(whole + (_INTEGER_SHIFT + _BIAS)) << _MANTISSA_BITS)
    return polynomial(x - whole, _EXP2) * scale


@inline
def small_exp2(x: Lanes) -> Lanes:
    """Return 2^x for |x| <= SMALL_EXPONENT."""
    return polynomial(x, _SMALL_EXP2)


@inline
def log2(x: Lanes) -> Lanes:
    """Return log2 |x|, whose error is small in absolute but not in relative terms.

    The result is always finite: -1023 at 0, and about 1024 at inf and NaN.
    """
    bits = as_bits(absolute(x))
    exponent = from_bits(bits >> _MANTISSA_BITS | _INTEGER_SHIFT_BITS) - (_INTEGER_SHIFT + _BIAS)
    mantissa = from_bits(bits & _MANTISSA | _ONE_BITS)
    s = (mantissa - _SQRT_2) / (mantissa + _SQRT_2)
    return fma(s, polynomial(s * s, _LOG2), exponent + 0.5)


@inline
def _sin_pi(x: Lanes) -> Lanes:
    """Return sin(πx) for |x| <= 1/2."""
    return x * polynomial(x * x, _SINE)


@inline
def haversine(turns: Lanes) -> Lanes:
    """Return (1 - cos(2π turns)) / 2, without losing digits near whole turns."""
    root = _sin_pi(turns - rint(turns))
    return root * root


@inline
def sine(turns: Lanes) -> Lanes:
    """Return sin(2π turns), whose error is small in absolute but not in relative terms."""
    from_peak = turns - 0.25
    return _sin_pi(fma(absolute(from_peak - rint(from_peak)), -2.0, 0.5))
