"""Exact values that a question can give or ask for. Equal values compare and hash equal, however they were made."""

import re
from collections.abc import Iterable
from decimal import Context
from fractions import Fraction
from math import prod
from typing import Any

from msgspec import Struct

Number = int | Fraction

CURRENCIES = ("$", "£", "€", "¥", "₹")
"""Units that are written before their number."""
POWER = re.compile("⁻?[⁰¹²³⁴-⁹]+")
FROM_SUPERSCRIPT = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_MOST_FIGURES = 10
_TO_SUPERSCRIPT = {plain: raised for raised, plain in FROM_SUPERSCRIPT.items()}


class Rounded(Fraction):
    """A number that is written to all of its `places`, as in 2.50. Arithmetic on it gives a plain number."""

    places: int

    @classmethod
    def to(cls, places: int, number: Number) -> "Rounded":
        rounded = cls(number)
        rounded.places = places
        return rounded

    def __neg__(self) -> "Rounded":
        return Rounded.to(self.places, -Fraction(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Rounded.to, (self.places, Fraction(self))


class Shape(Struct, frozen=True):
    """Height × width × channels, or fewer dimensions."""

    dims: tuple[int, ...]

    @property
    def height(self) -> int:
        return self.dims[0]

    @property
    def width(self) -> int:
        return self.dims[1]

    @property
    def channels(self) -> int:
        return self.dims[-1]

    @property
    def size(self) -> int:
        return prod(self.dims)


class Grid(Struct, frozen=True):
    rows: tuple[tuple[Number, ...], ...]

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def cells(self) -> tuple[Number, ...]:
        return tuple(cell for row in self.rows for cell in row)


class Chain(Struct, frozen=True):
    """Numbers in order, such as the width after each layer."""

    items: tuple[Number, ...]


class Labels(Struct, frozen=True):
    """The options picked, in order, where several may be right."""

    items: tuple[str, ...]


Value = Number | Shape | Grid | Chain | Labels | str


def grid_of(rows: Iterable[Iterable[Number]]) -> Grid:
    return Grid(tuple(tuple(row) for row in rows))


def divide(top: Number, bottom: Number) -> Number:
    """The exact quotient, as an int when it is whole, because ints are many times faster than fractions."""
    whole, remainder = divmod(top, bottom)
    return Fraction(top, bottom) if remainder else whole


def round_half_up(number: Number, places: int = 0) -> Number:
    """Rounding as taught in school, where Python's own sends 2.5 to 2."""
    scale: Number = Fraction(10) ** places if places < 0 else 10**places
    rounded = (2 * max(number, -number) * scale + 1) // 2
    return divide(-rounded if number < 0 else rounded, scale)


def exponent_of(number: Number) -> int:
    """The power of ten of the number's first digit."""
    return Context(prec=150).divide(number.numerator, number.denominator).adjusted()


def with_figures(number: Number, figures: int) -> Rounded:
    """The same number, written with at least so many significant figures."""
    return Rounded.to(figures - 1 - exponent_of(number), number)


def figures_of(number: Rounded) -> int:
    return number.places + 1 + exponent_of(number)


def written_like(key: object, value: Value) -> Value:
    """A wrong answer with as many figures as the key, which trailing zeros would otherwise give away."""
    if type(key) is Rounded and isinstance(value, Number) and type(value) is not Rounded:
        return with_figures(value, figures_of(key))
    return value


def decimal_places(number: Number) -> int | None:
    """How many decimals write the number exactly, or None when they never end."""
    denominator = number.denominator
    return next((places for places in range(denominator.bit_length()) if 10**places % denominator == 0), None)


def format_number(number: Number, grouping: str = ",", minus: str = "−", decimals: int | None = None) -> str:
    """Zeros fill it out to `decimals` places. It is never rounded."""
    top, bottom = number.numerator, number.denominator
    if type(number) is Rounded:
        decimals = max(number.places, decimals or 0)
    sign = ""
    if top < 0:
        sign, top = minus, -top
    if bottom == 1 and not decimals:
        return f"{sign}{top:{grouping}}"
    places = decimal_places(number)
    if places is None:
        return f"{sign}{top}/{bottom}"
    places = max(places, decimals or 0)
    whole, part = divmod(top * 10**places // bottom, 10**places)
    return f"{sign}{whole:{grouping}}.{part:0{places}}"


def typable(value: Value) -> str:
    """The value without its unit, so the same in every language, and with a keyboard's - for the − sign."""
    return value if isinstance(value, str) else format_value(value).replace("−", "-")


def format_value(value: Value, unit: str = "", decimals: int | None = None) -> str:
    """The value as people write it. `reading` accepts every text that this returns."""
    if type(value) is int and not (unit or decimals) and 0 <= value < 10**15:
        return f"{value:,}"
    if isinstance(value, Shape):
        return " × ".join([str(size) if type(size) is int else format_number(size, "") for size in value.dims])
    if isinstance(value, Grid):
        rows = (", ".join([format_number(cell, "", "-") for cell in row]) for row in value.rows)
        return "[[" + "], [".join(rows) + "]]"
    if isinstance(value, Chain):
        return " → ".join([format_number(item, "") for item in value.items])
    if isinstance(value, Labels):
        return ", ".join(value.items)
    if not isinstance(value, Number):
        return str(value)
    if unit not in CURRENCIES:
        return with_unit(scientific(value) or format_number(value, decimals=decimals), unit)
    cents = 2 if decimals is None and value.denominator > 1 else decimals
    return "−" * (value < 0) + unit + format_number(max(value, -value), decimals=cents)


def with_unit(number: str, unit: str) -> str:
    return number + unit if unit in ("", "%") else f"{number} {unit}"


def scientific(number: Number) -> str | None:
    """As `6.02 × 10²³`, for a number that would otherwise be a few digits among many zeros."""
    top, bottom = abs(number.numerator), number.denominator
    if (top < 10**15 * bottom and 10**6 * top >= bottom) or not top or (places := decimal_places(number)) is None:
        return None
    digits = str(top * 10**places // bottom)
    if len(figures := digits.rstrip("0")) > _MOST_FIGURES:
        return None
    if type(number) is Rounded and figures_of(number) <= _MOST_FIGURES:
        figures = figures.ljust(figures_of(number), "0")
    mantissa = f"{'−' * (number < 0)}{figures[0]}.{figures[1:]}".removesuffix(".")
    return f"{mantissa} × 10{str(len(digits) - 1 - places).translate(_TO_SUPERSCRIPT)}"
