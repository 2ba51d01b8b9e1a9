"""Common maths functions. Results are exact where they can be, and otherwise the same decimals on every machine."""

import math
import statistics
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from quizgen.model.phrases import Message
from quizgen.model.values import Number, divide, exponent_of, round_half_up, with_figures

MAX_DIGITS = 60
MAX_COUNT = 1000
MAX_WHOLE = 10**9
_WORKING, _KEPT = Context(prec=45), Context(prec=25)
_FLOAT_PLACES = 13
"""Fewer than a float holds, so that the last bits, on which systems differ, do not show."""
_SMALLEST_PLACE = 45


def _decimal(number: Number) -> Decimal:
    return _WORKING.divide(number.numerator, number.denominator)


def _kept(result: Decimal) -> Number:
    if not result.is_finite() or result.adjusted() > MAX_DIGITS:
        raise OverflowError(Message("a result has more than {max_digits} digits", max_digits=MAX_DIGITS))
    return 0 if result.adjusted() < -_SMALLEST_PLACE else round_half_up(Fraction(_KEPT.plus(result)), _SMALLEST_PLACE)


def _positive(number: Number) -> Decimal:
    if number <= 0:
        raise ValueError(Message("{number} has no logarithm, root or fractional power", number=number))
    return _decimal(number)


def power(base: Number, exponent: Number) -> Number:
    size = max(base.numerator, -base.numerator, base.denominator).bit_length() - 1
    if exponent.denominator == 1 and size * abs(exponent.numerator) <= 3 * MAX_DIGITS:
        result: Number = base ** abs(exponent.numerator)
        return divide(1, result) if exponent < 0 else result
    if base == 0 < exponent:
        return 0
    if base.denominator == exponent.denominator == 1 and exponent > 0:
        raise OverflowError(Message("a power has more than {max_digits} digits", max_digits=MAX_DIGITS))
    # Too long to keep exactly, as with interest over 360 months, or irrational.
    sign = -1 if base < 0 and exponent.denominator == 1 else 1
    found = exp(Fraction(_WORKING.ln(_positive(sign * base))) * exponent)
    exact = Fraction(found).limit_denominator(10**6)
    if (
        max(abs(exponent.numerator), exponent.denominator) <= 12
        and exact**exponent.denominator == base**exponent.numerator
    ):
        return divide(exact, 1)
    return -found if sign < 0 and exponent % 2 else found


def exp(number: Number) -> Number:
    if number > 3 * MAX_DIGITS:
        raise OverflowError(Message("a power has more than {max_digits} digits", max_digits=MAX_DIGITS))
    return _kept(_WORKING.exp(_decimal(max(number, -3 * MAX_DIGITS))))


def ln(number: Number) -> Number:
    return _kept(_WORKING.ln(_positive(number)))


def log(number: Number, base: Number) -> Number:
    return _kept(_WORKING.divide(_WORKING.ln(_positive(number)), _WORKING.ln(_positive(base))))


def _through_floats(function: Callable[[float], float]) -> Callable[[Number], Number]:
    return lambda number: round_half_up(Fraction(function(float(+number))), _FLOAT_PLACES)


def whole_number(value: Number, least: int = 1, most: int = MAX_WHOLE) -> int:
    """The value as an int, if it is a whole number within the limits."""
    if value.denominator != 1 or not least <= value <= most:
        raise ValueError(
            Message("{value} is not a whole number from {least:,} to {most:,}", value=value, least=least, most=most)
        )
    return value.numerator


def _count(number: Number) -> int:
    return whole_number(number, 0, MAX_COUNT)


def _exactly(function: Callable[[list[Fraction]], Fraction]) -> Callable[[Sequence[Number]], Number]:
    return lambda items: divide(function([Fraction(+item) for item in items]), 1)


def significant(number: Number, figures: Number) -> Number:
    if figures.denominator != 1 or not 1 <= figures <= 10:
        raise ValueError(Message("significant figures go from 1 to 10"))
    rounded = round_half_up(number, figures.numerator - 1 - exponent_of(+number))
    return with_figures(rounded, figures.numerator)


def _sqrt(number: Number) -> Number:
    return power(number, Fraction(1, 2))


CONSTANTS: dict[str, Number] = {"pi": Fraction("3.141592653589793238462643"), "e": exp(1)}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "significant": significant,
    "sqrt": _sqrt,
    "exp": exp,
    "ln": ln,
    "log": log,
    "log2": lambda number: log(number, 2),
    "log10": lambda number: log(number, 10),
    **{name: _through_floats(getattr(math, name)) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    "radians": lambda degrees: divide(+degrees * CONSTANTS["pi"], 180),
    "degrees": lambda radians: round_half_up(divide(+radians * 180, CONSTANTS["pi"]), _FLOAT_PLACES - 3),
    "factorial": lambda count: math.factorial(_count(count)),
    "comb": lambda count, chosen: math.comb(_count(count), _count(chosen)),
    "perm": lambda count, chosen: math.perm(_count(count), _count(chosen)),
    "gcd": math.gcd,
    "lcm": lambda first, second: math.lcm(first, second),
    "mean": _exactly(statistics.mean),
    "median": _exactly(statistics.median),
    "variance": _exactly(statistics.variance),
    "population_variance": _exactly(statistics.pvariance),
    "normal_cdf": _through_floats(statistics.NormalDist().cdf),
    "normal_quantile": _through_floats(statistics.NormalDist().inv_cdf),
}
