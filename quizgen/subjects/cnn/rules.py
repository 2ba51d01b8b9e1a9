"""The right rules of layer arithmetic, cut into the small steps at which people go wrong.

A mistake (see `mistakes.py`) replaces one or two of them, and so carries through any layer or network.
"""

from collections.abc import Callable, Sequence
from operator import floordiv, mul, sub

from msgspec import Struct

from quizgen.model.values import Number, divide

Reduce = Callable[[Sequence[Number]], Number]
Rows = tuple[tuple[Number, ...], ...]


def ceildiv(top: int, bottom: int) -> int:
    return -(-top // bottom)


def mean(cells: Sequence[Number]) -> Number:
    return divide(sum(cells), len(cells))


def _square_window(rows: Rows, top: int, left: int, height: int, width: int) -> list[Number]:
    return [cell for row in rows[top : top + height] for cell in row[left : left + width]]


class Rules(Struct, frozen=True, eq=False):
    """Each step of layer arithmetic as a function. The defaults are the right ones."""

    # Size along one axis: rounding(room(n + padding(p), span(k, d)), step(k, s)) + first_stop(s)
    padding: Callable[[int], int] = lambda per_side: 2 * per_side
    span: Callable[[int, int], int] = lambda kernel, dilation: dilation * (kernel - 1) + 1
    room: Callable[[int, int], int] = sub
    step: Callable[[int, int], int] = lambda kernel, stride: stride
    round_down: Callable[[int, int], int] = floordiv
    round_up: Callable[[int, int], int] = ceildiv
    first_stop: Callable[[int], int] = lambda stride: 1
    same_size: Callable[[int, int], int] = ceildiv
    axes: Callable[[int, int, int], tuple[int, int]] = lambda height, width, input_height: (height, width)

    # Transposed size: spread(n, s, span) + trim(padding(p)) + output_padding(extra)
    spread: Callable[[int, int, int], int] = lambda size, stride, span: (size - 1) * stride + span
    trim: Callable[[int], int] = lambda padding: -padding
    output_padding: Callable[[int], int] = lambda extra: extra

    # Depth
    pooled_depth: Callable[[int], Number] = lambda channels: channels
    conv_depth: Callable[[int, int, int], int] = lambda channels, filters, padding: filters
    flat_size: Callable[[int, int, int], int] = lambda height, width, channels: height * width * channels

    # Values
    hop: Callable[[int], int] = lambda step: step
    window: Callable[[Rows, int, int, int, int], list[Number]] = _square_window
    maximum: Reduce = max
    average: Reduce = mean
    arrange: Callable[[Rows], Rows] = lambda rows: rows
    orient: Callable[[Rows], Rows] = lambda kernel: kernel
    product: Callable[[Number, Number], Number] = mul
    accumulate: Reduce = sum
    over_channels: Reduce = sum
    offset: Callable[[Number, int, int], Number] = lambda bias, channels, area: bias
    activate: Callable[[Number, Number], Number] = lambda total, bias: max(total + bias, 0)

    # Parameters: area × filter_depth × filter_count + biases
    area: Callable[[int, int], int] = mul
    filter_depth: Callable[[int, int, int], Number] = lambda channels, groups, filters: channels // groups
    filter_count: Callable[[int, int, int], Number] = lambda filters, positions, stride: filters
    has_bias: Callable[[bool], bool] = lambda stated: stated
    biases: Callable[[int, int, int], int] = lambda outputs, inputs, positions: outputs
    dense_weights: Callable[[int, int], int] = mul
    pool_parameters: Callable[[int, int], int] = lambda area, channels: 0
    norm_parameters: Callable[[int, int], int] = lambda channels, positions: 2 * channels

    # Cost
    positions: Callable[[int, int, int], int] = lambda height, width, input_positions: height * width
    layer_macs: Callable[[int, int], Number] = lambda products, outputs: products

    # Receptive field
    first_field: int = 1
    conv_field: Callable[[int, int, int, int], int] = lambda field, span, jump, stride: field + (span - 1) * jump
    pool_field: Callable[[int, int, int, int], int] = conv_field
    field_padding: Callable[[int], int] = lambda per_side: 0
    jump: Callable[[int, int], int] = mul


RIGHT = Rules()
