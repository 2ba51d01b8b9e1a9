"""Exact values that a question can give or ask for. Equal values compare and hash equal, however they were made."""

from collections.abc import Iterable
from fractions import Fraction
from math import prod

from msgspec import Struct

Number = int | Fraction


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


def decimal_places(number: Number) -> int | None:
    """How many decimals write the number exactly, or None when they never end."""
    denominator = number.denominator
    return next((places for places in range(denominator.bit_length()) if 10**places % denominator == 0), None)


def format_number(number: Number, grouping: str = ",", minus: str = "−") -> str:
    top, bottom = number.numerator, number.denominator
    sign = ""
    if top < 0:
        sign, top = minus, -top
    if bottom == 1:
        return f"{sign}{top:{grouping}}"
    places = decimal_places(number)
    if places is None:
        return f"{sign}{top}/{bottom}"
    whole, part = divmod(top * 10**places // bottom, 10**places)
    return f"{sign}{whole:{grouping}}.{part:0{places}}"


def format_value(value: Value, unit: str = "") -> str:
    """The value as people write it. `reading` accepts every text that this returns."""
    if isinstance(value, Shape):
        return " × ".join(map(str, value.dims))
    if isinstance(value, Grid):
        rows = (", ".join([format_number(cell, "", "-") for cell in row]) for row in value.rows)
        return "[[" + "], [".join(rows) + "]]"
    if isinstance(value, Chain):
        return " → ".join([format_number(item, "") for item in value.items])
    if isinstance(value, Labels):
        return ", ".join(value.items)
    if isinstance(value, str):
        return value
    text = format_number(value)
    return text + unit if unit in ("", "%") else f"{text} {unit}"


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its English noun."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
