"""Arithmetic that gives the same bits on every machine.

Only +, −, ×, ÷ and square roots are rounded alike everywhere. The C library's `exp`, `log` and
`pow`, NumPy's vector sums and BLAS are not, and one last bit can turn a tie between two discards.
So whatever decides a move uses these instead. `exp`, `log` and `power` take arrays in Python and
single numbers in kernels. The first two are within two units of the last place.
"""

import math
from typing import Any, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

F = TypeVar("F")


# log 2 in two parts. The first ends in zeros, so that its multiples are exact.
_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
LOG2 = _LOG2_HIGH + _LOG2_LOW
_ROUNDER = 1.5 * 2**52  # adding this pushes a float's fraction off its end
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023  # the layout of a float
_ROOT_HALF_BITS = int(np.sqrt(0.5).view(np.int64))

# Series, the highest power first: of (eʳ − 1 − r) ÷ r², and of (log((1 + s) ÷ (1 − s)) − 2s) ÷ s³.
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(13, 1, -1))
_LOG_SERIES = tuple(2 / n for n in range(21, 1, -2))


def _also_in_kernels(function: F) -> F:
    return register_jitable(error_model="numpy", _nrt=False)(function)


@_also_in_kernels
def exp(x: Any) -> Any:
    """eˣ = 2ᵏ × eʳ, where k is whole and r is small. x is first cut to ±700."""
    x = np.minimum(np.maximum(x, -700.0), 700.0)
    k = (x / LOG2 + _ROUNDER) - _ROUNDER
    r = (x - k * _LOG2_HIGH) - k * _LOG2_LOW
    series = 0.0
    for coefficient in _EXP_SERIES:
        series = series * r + coefficient
    two_to_the_k = np.int64((np.int64(k) + _EXPONENT_BIAS) << _FRACTION_BITS).view(np.float64)
    return (1 + (r + r * r * series)) * two_to_the_k


@_also_in_kernels
def log(x: Any) -> Any:
    """log x = k log 2 + log m, where x = 2ᵏ × m and m is near 1. The log of 0 is about −709."""
    bits = np.float64(x).view(np.int64)
    k = (bits - _ROOT_HALF_BITS) >> _FRACTION_BITS
    excess = np.int64(bits - (k << _FRACTION_BITS)).view(np.float64) - 1
    s = excess / (2 + excess)
    series = 0.0
    for coefficient in _LOG_SERIES:
        series = series * (s * s) + coefficient
    return k * _LOG2_HIGH + (excess - (s * (excess - s * s * series) - k * _LOG2_LOW))


@_also_in_kernels
def power(base: Any, exponent: Any) -> Any:
    """For a base of 0 or more, to about fourteen digits."""
    return exp(exponent * log(base))


def powers(base: ArrayLike, count: int) -> Any:
    """1, base, base² and so on, down the first axis."""
    factors = np.ones((count, *np.shape(base)))
    factors[1:] = base
    return factors.cumprod(axis=0)


def total(values: ArrayLike, axis: int = -1) -> Any:
    """The sum along an axis, added strictly in order."""
    return np.cumsum(values, axis).take(-1, axis)


def dot(values: ArrayLike, weights: ArrayLike) -> Any:
    """The weighted sum along the last axis, in place of `values @ weights`."""
    return total(np.multiply(values, weights))
