"""Everything that an expression can call. Each function checks what it is given and caps what it makes."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, TypeVar

from quizgen.bank import maths
from quizgen.bank.maths import MAX_DIGITS
from quizgen.bank.networks import built_in_network
from quizgen.cnn import arithmetic, layers, sliding, stacks
from quizgen.cnn.network import Network, part_of
from quizgen.cnn.rules import Rules
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Rounded, Shape, grid_of, round_half_up

MAX_ITEMS = 400
MAX_LOOP = 2000
MAX_CHARACTERS = 200_000
MAX_GRID_SIDE = 12
MAX_SIZE = 10**9
_LIMIT = 10**MAX_DIGITS

Item = TypeVar("Item")


def bounded(value: Any) -> Any:
    """Applied to each step, so that no chain of steps can grow without limit."""
    # By exact type, because `isinstance` is slow for an abstract class such as Fraction.
    if type(value) is int:
        fits = -_LIMIT < value < _LIMIT
    elif type(value) in (Fraction, Rounded):
        top, bottom = Fraction.as_integer_ratio(value)
        fits = -_LIMIT < top < _LIMIT and bottom < _LIMIT
    elif type(value) is tuple and _count_items(value) > MAX_ITEMS:
        raise OverflowError(f"a list has more than {MAX_ITEMS} items")
    elif type(value) is tuple and _count_characters(value) > MAX_CHARACTERS:
        raise OverflowError(f"a list holds more than {MAX_CHARACTERS:,} characters")
    else:
        return value
    if not fits:
        raise OverflowError(f"a number has more than {MAX_DIGITS} digits")
    return value


def _count_items(value: object) -> int:
    if isinstance(value, tuple):
        return 1 + sum(map(_count_items, value))
    bounded(value)
    return 1


def _count_characters(value: object) -> int:
    if isinstance(value, tuple):
        return sum(map(_count_characters, value))
    return len(value) if isinstance(value, str) else 0


def walked(items: Any) -> Any:
    """Applied to whatever is gone through item by item, since a text can be far longer than a list."""
    if len(items) > MAX_LOOP:
        raise OverflowError(f"this goes through more than {MAX_LOOP:,} items or letters")
    return items


def _of_list_or_values(function: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda first, *more: function((first, *more) if more else walked(first))


def _size(value: Number, least: int = 1, most: int = MAX_SIZE) -> int:
    if value.denominator != 1 or not least <= value <= most:
        raise ValueError(f"{value} is not a whole number from {least:,} to {most:,}")
    return value.numerator


def _pair(value: Any, least: int = 1) -> layers.Pair:
    if isinstance(value, tuple):
        down, across = value
        return _size(down, least), _size(across, least)
    size = _size(value, least)
    return size, size


def _padding(value: Any) -> layers.Padding:
    return "same" if value == "same" else _pair(0 if value == "valid" else value, 0)


def _numbers(values: tuple[Number, ...]) -> tuple[Number, ...]:
    return tuple([+value for value in bounded(values)])


def integer(dice: Dice, low: Number, high: Number, step: Number = 1) -> Number:
    if high < low or step <= 0:
        raise ValueError(f"there is no number from {low} to {high} in steps of {step}")
    return low + step * dice.below((high - low) // step + 1)


def one_of(dice: Dice, *choices: Item) -> Item:
    return dice.pick(choices)


def random_grid(dice: Dice, height: int, width: int, low: int, high: int) -> Grid:
    rows, columns = (range(_size(side, 1, MAX_GRID_SIDE)) for side in (height, width))
    low, unit = _size(low, -MAX_SIZE), dice.unit
    choices = _size(high, low) - low + 1
    return Grid(tuple([tuple([low + int(unit() * choices) for _ in columns]) for _ in rows]))


def random_list(dice: Dice, count: int, low: int, high: int) -> tuple[Number, ...]:
    return tuple([integer(dice, low, high) for _ in range(_size(count, 1, MAX_ITEMS - 1))])


def shape(*dims: Number) -> Shape:
    _size(len(dims), 1, 5)
    return Shape(tuple(map(_size, dims)))


def grid(rows: tuple[tuple[Number, ...], ...]) -> Grid:
    if len({_size(len(row), 1, MAX_GRID_SIDE) for row in rows}) != 1:
        raise ValueError("the rows of a grid need one length")
    _size(len(rows), 1, MAX_GRID_SIDE)
    return grid_of(map(_numbers, rows))


def chain(*items: Number) -> Chain:
    _size(len(items), 1, MAX_ITEMS)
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


@lru_cache(maxsize=1024)
def conv(
    filters: int, kernel: Any, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1, bias: bool = True
) -> layers.Conv:
    return layers.Conv(
        _size(filters), _pair(kernel), _pair(stride), _padding(padding), _pair(dilation), _size(groups), bool(bias)
    )


def conv_transpose(
    filters: int, kernel: Any, stride: Any = 1, padding: Any = 0, output_padding: Any = 0, bias: bool = True
) -> layers.ConvTranspose:
    return layers.ConvTranspose(
        _size(filters), _pair(kernel), _pair(stride), _padding(padding), (1, 1), 1, bool(bias), _pair(output_padding, 0)
    )


def _pooling(kind: Literal["max", "average"]) -> Callable[..., layers.Pool]:
    @lru_cache(maxsize=256)
    def pooling(kernel: Any, stride: Any = None, padding: Any = 0, ceil: bool = False) -> layers.Pool:
        return layers.Pool(
            kind, _pair(kernel), _pair(kernel if stride is None else stride), _padding(padding), bool(ceil)
        )

    return pooling


def output_size(rules: Rules, size: int, kernel: int, stride: int = 1, padding: int = 0, dilation: int = 1) -> int:
    return arithmetic.slid_size(rules, _size(size), _size(kernel), _size(stride), _size(padding, 0), _size(dilation))


def kernel_span(rules: Rules, kernel: int, dilation: int) -> int:
    return rules.span(_size(kernel), _size(dilation))


@lru_cache(maxsize=256)
def enlarged(network: Network | str, extra: int) -> Network:
    """A network, or a built-in one by name, on an image `extra` pixels taller and wider than its own."""
    if isinstance(network, str):
        network = built_in_network(network)
    if not _size(extra, 0):
        return network
    height, width, channels = network.input.dims
    return Network(network.name, shape(height + extra, width + extra, channels), network.layers)


PLAIN: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": _of_list_or_values(min),
    "max": _of_list_or_values(max),
    "sum": lambda items: sum(items),
    "len": len,
    "sorted": lambda items: tuple(sorted(walked(items))),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number, places=0: round_half_up(number, _size(places, -MAX_DIGITS, MAX_DIGITS)),
    "whole": lambda number: number.denominator == 1,
    **maths.FUNCTIONS,
    "shape": shape,
    "grid": grid,
    "chain": chain,
    "shift": shift,
    "differences": differences,
    "conv": conv,
    "conv_transpose": conv_transpose,
    "max_pool": _pooling("max"),
    "avg_pool": _pooling("average"),
    "global_pool": lambda: layers.GlobalPool(),
    "batch_norm": layers.BatchNorm,
    "relu": lambda: layers.Activation(),
    "flatten": layers.Flatten,
    "dense": lambda units, bias=True: layers.Dense(_size(units), bool(bias)),
    "enlarged": enlarged,
    "part_of": part_of,
    "pool_working": sliding.pool_working,
    "convolve_working": sliding.convolve_working,
}
RANDOM: dict[str, Callable[..., Any]] = {
    "integer": integer,
    "one_of": one_of,
    "random_list": random_list,
    "random_grid": random_grid,
}
"""Called with the dice first. Allowed under `given` only."""

RULED: dict[str, Callable[..., Any]] = {
    "output_size": output_size,
    "kernel_span": kernel_span,
    "output_shape": stacks.output_shape,
    "widths": stacks.widths,
    "parameters": stacks.parameters,
    "macs": stacks.macs,
    "receptive_field": stacks.receptive_field,
    "pool": sliding.pool,
    "convolve": sliding.convolve,
}
"""Called with the rules in force first, right or wrong."""

ATTRIBUTES = frozenset(
    {"height", "width", "channels", "size", "dims", "rows", "cells", "items"}
    | {"name", "input", "output", "layers", "spatial", "diagram", "description"}
    | {"size_working", "parameter_working", "mac_working", "field_working"}
)
