"""The functions that belong to no subject. Each function checks what it is given and caps what it makes."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from quizgen.bank import maths
from quizgen.bank.diagram import diagram
from quizgen.bank.maths import MAX_DIGITS, MAX_WHOLE, whole_number
from quizgen.model.phrases import Message
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Rounded, Shape, grid_of, round_half_up

MAX_ITEMS = 400
MAX_LOOP = 2000
MAX_CHARACTERS = 200_000
MAX_GRID_SIDE = 12
_LIMIT = 10**MAX_DIGITS

Item = TypeVar("Item")


def bounded(value: Any) -> Any:
    """The value, if it is within the limits. Each step goes through this, so no chain of steps grows without end."""
    # By exact type, because `isinstance` is slow for an abstract class such as Fraction.
    if type(value) is int:
        fits = -_LIMIT < value < _LIMIT
    elif type(value) in (Fraction, Rounded):
        top, bottom = Fraction.as_integer_ratio(value)
        fits = -_LIMIT < top < _LIMIT and bottom < _LIMIT
    else:
        if type(value) is tuple:
            _measure(value)
        return value
    if not fits:
        raise OverflowError(Message("a number has more than {max_digits} digits", max_digits=MAX_DIGITS))
    return value


def _measure(items: tuple[object, ...]) -> tuple[int, int]:
    """How many items and characters a list holds at any depth, which must be within the limits."""
    count, characters = 1 + len(items), 0
    for item in items:
        if type(item) is int and -_LIMIT < item < _LIMIT:
            continue
        if isinstance(item, tuple):
            inner_count, inner_characters = _measure(item)
            count += inner_count - 1
            characters += inner_characters
        elif isinstance(item, str):
            characters += len(item)
        else:
            bounded(item)
    if count > MAX_ITEMS:
        raise OverflowError(Message("a list has more than {max_items} items", max_items=MAX_ITEMS))
    if characters > MAX_CHARACTERS:
        raise OverflowError(
            Message("a list holds more than {max_characters:,} characters", max_characters=MAX_CHARACTERS)
        )
    return count, characters


def walked(items: Any) -> Any:
    """The items, if they are few enough to go through one by one. A text can be far longer than a list."""
    if len(items) > MAX_LOOP:
        raise OverflowError(Message("this goes through more than {max_loop:,} items or letters", max_loop=MAX_LOOP))
    return items


def _of_list_or_values(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda first, *more: function((first, *more) if more else walked(first))


def _numbers(values: tuple[Number, ...]) -> tuple[Number, ...]:
    return tuple([+value for value in bounded(values)])


def integer(dice: Dice, low: Number, high: Number, step: Number = 1) -> Number:
    if high < low or step <= 0:
        raise ValueError(
            Message("there is no number from {low} to {high} in steps of {step}", low=low, high=high, step=step)
        )
    return low + step * dice.below((high - low) // step + 1)


def one_of(dice: Dice, *choices: Item) -> Item:
    return dice.pick(choices)


def random_grid(dice: Dice, height: int, width: int, low: int, high: int) -> Grid:
    rows, columns = (range(whole_number(side, 1, MAX_GRID_SIDE)) for side in (height, width))
    low, unit = whole_number(low, -MAX_WHOLE), dice.unit
    choices = whole_number(high, low) - low + 1
    return Grid(tuple([tuple([low + int(unit() * choices) for _ in columns]) for _ in rows]))


def random_list(dice: Dice, count: int, low: int, high: int) -> tuple[Number, ...]:
    return tuple([integer(dice, low, high) for _ in range(whole_number(count, 1, MAX_ITEMS - 1))])


def shape(*dims: Number) -> Shape:
    whole_number(len(dims), 1, 5)
    return Shape(tuple(map(whole_number, dims)))


def grid(rows: tuple[tuple[Number, ...], ...]) -> Grid:
    if len({whole_number(len(row), 1, MAX_GRID_SIDE) for row in rows}) != 1:
        raise ValueError(Message("the rows of a grid need one length"))
    whole_number(len(rows), 1, MAX_GRID_SIDE)
    return grid_of(map(_numbers, rows))


def chain(*items: Number) -> Chain:
    whole_number(len(items), 1, MAX_ITEMS)
    return Chain(_numbers(items))


def shift(source: Grid, down: int, right: int) -> Grid:
    """The grid's contents moved over, with zeros coming in behind them."""
    rows, columns = range(source.height), range(source.width)
    return grid_of(
        [
            source.rows[row - down][column - right] if row - down in rows and column - right in columns else 0
            for column in columns
        ]
        for row in rows
    )


def differences(first: Grid, second: Grid) -> int:
    """In how many cells two grids of one size differ."""
    return sum([one != other for one, other in zip(first.cells, second.cells, strict=True)])


PLAIN: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": _of_list_or_values(min),
    "max": _of_list_or_values(max),
    "sum": lambda items: sum(items),
    "len": len,
    "sorted": lambda items: tuple(sorted(walked(items))),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number, places=0: round_half_up(number, whole_number(places, -MAX_DIGITS, MAX_DIGITS)),
    "whole": lambda number: number.denominator == 1,
    **maths.FUNCTIONS,
    "shape": shape,
    "grid": grid,
    "chain": chain,
    "shift": shift,
    "differences": differences,
    "diagram": diagram,
}
RANDOM: dict[str, Callable[..., Any]] = {
    "integer": integer,
    "one_of": one_of,
    "random_list": random_list,
    "random_grid": random_grid,
}
"""Called with the dice first. Allowed under `given` only."""

ATTRIBUTES = frozenset({"height", "width", "channels", "size", "dims", "rows", "cells", "items"})
"""What a template may read from a shape, a grid or a chain."""
