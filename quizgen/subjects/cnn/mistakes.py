"""Each mistake as the rules that it replaces. Its name and feedback are in the bank, in `mistakes/<id>.md`."""

from collections.abc import Callable, Sequence
from math import isqrt
from operator import add, floordiv
from typing import Any

from quizgen.model.values import Number, divide
from quizgen.subjects.cnn.rules import RIGHT, Rows, ceildiv, mean


def _transposed(rows: Rows) -> Rows:
    return tuple(zip(*rows, strict=True))


def _run_of_cells(rows: Rows, top: int, left: int, height: int, width: int) -> list[Number]:
    """The window's number of cells, taken in reading order instead of as a block."""
    cells = [cell for row in rows for cell in row]
    start = min(top * len(rows[0]) + left * height, len(cells) - height * width)
    return cells[start : start + height * width]


def _median(cells: Sequence[Number]) -> Number:
    ordered = sorted(cells)
    return divide(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2], 2)


def _field(rule: Callable[[int, int, int, int], int]) -> dict[str, Any]:
    return {"conv_field": rule, "pool_field": rule}


WRONG_RULES: dict[str, dict[str, Any]] = {
    # Size
    "forgot-plus-one": {"first_stop": lambda stride: 0},
    "subtracted-one": {"first_stop": lambda stride: -1},
    "added-one-per-end": {"first_stop": lambda stride: 2},
    "added-stride": {"first_stop": lambda stride: stride},
    "plus-one-before-dividing": {"room": lambda size, span: size - span + 1, "first_stop": lambda stride: 0},
    "ignored-stride": {"step": lambda kernel, stride: 1},
    "divided-by-window": {"step": lambda kernel, stride: kernel},
    "stride-as-gap": {"step": lambda kernel, stride: stride + 1},
    "stride-as-skip": {"step": lambda kernel, stride: max(stride - 1, 1)},
    "omitted-window": {"room": lambda size, span: size},
    "divided-size-by-stride": {"padding": lambda per_side: 0, "room": lambda size, span: size - 1},
    "added-window": {"room": lambda size, span: size + span},
    "window-off-both-ends": {"room": lambda size, span: size - 2 * span},
    "rounded-up": {"round_down": ceildiv},
    "left-unrounded": {"round_down": divide},
    "rounded-down": {"round_up": floordiv, "same_size": floordiv},
    "ignored-padding": {"padding": lambda per_side: 0},
    "padded-one-side": {"padding": lambda per_side: per_side},
    "padded-four-sides": {"padding": lambda per_side: 4 * per_side},
    "subtracted-padding": {"padding": lambda per_side: -2 * per_side},
    "same-keeps-size": {"same_size": lambda size, stride: size},
    "ignored-dilation": {"span": lambda kernel, dilation: kernel},
    "dilation-times-kernel": {"span": lambda kernel, dilation: dilation * kernel},
    "dilation-as-gap": {"span": lambda kernel, dilation: kernel + (kernel - 1) * dilation * (dilation > 1)},
    "swapped-axes": {"axes": lambda height, width, input_height: (width, height)},
    "shrank-one-axis": {"axes": lambda height, width, input_height: (input_height, width)},
    "transposed-always-scales": {
        "spread": lambda size, stride, span: size * stride,
        "trim": lambda padding: 0,
        "output_padding": lambda extra: 0,
    },
    "transposed-forgot-minus-one": {"spread": lambda size, stride, span: size * stride + span},
    "transposed-forgot-kernel": {"spread": lambda size, stride, span: (size - 1) * stride + 1},
    "transposed-added-padding": {"trim": lambda padding: padding},
    "ignored-output-padding": {"output_padding": lambda extra: 0},
    "output-padding-both-sides": {"output_padding": lambda extra: 2 * extra},
    # Depth
    "halved-channels": {"pooled_depth": lambda channels: divide(channels, 2)},
    "doubled-channels": {"pooled_depth": lambda channels: 2 * channels},
    "merged-channels": {"pooled_depth": lambda channels: 1, "conv_depth": lambda channels, filters, padding: 1},
    "kept-input-depth": {"conv_depth": lambda channels, filters, padding: channels},
    "depth-times-filters": {"conv_depth": lambda channels, filters, padding: channels * filters},
    "added-depths": {"conv_depth": lambda channels, filters, padding: channels + filters},
    "padded-depth": {"conv_depth": lambda channels, filters, padding: filters + 2 * padding},
    "dense-without-flatten": {"flat_size": lambda height, width, channels: channels},
    "flatten-ignores-depth": {"flat_size": lambda height, width, channels: height * width},
    "flatten-one-side": {"flat_size": lambda height, width, channels: width * channels},
    "added-dimensions": {"flat_size": lambda height, width, channels: height + width + channels},
    # Values
    "sum-pooling": {"maximum": sum, "average": sum},
    "averaged-instead-of-max": {"maximum": mean},
    "max-instead-of-average": {"average": max},
    "took-minimum": {"maximum": min},
    "kept-corner": {"maximum": lambda cells: cells[0], "average": lambda cells: cells[0]},
    "largest-magnitude": {"maximum": lambda cells: max(max(cells), -min(cells))},
    "divided-by-side": {"average": lambda cells: divide(sum(cells), isqrt(len(cells)))},
    "averaged-extremes": {"average": lambda cells: divide(min(cells) + max(cells), 2)},
    "took-median": {"average": _median},
    "dropped-remainder": {"average": lambda cells: sum(cells) // len(cells)},
    "dropped-cell": {"window": lambda rows, *place: [*RIGHT.window(rows, *place)[:-1], 0]},
    "pooled-rows": {"window": _run_of_cells},
    "pooled-columns": {
        "window": lambda rows, top, left, height, width: _run_of_cells(_transposed(rows), top, left, height, width)
    },
    "window-too-large": {
        "window": lambda rows, top, left, height, width: RIGHT.window(rows, top, left, height + 1, width + 1)
    },
    "slid-one-cell": {"hop": lambda step: 1},
    "filled-by-columns": {"arrange": _transposed},
    "flipped-kernel": {"orient": lambda kernel: tuple(row[::-1] for row in kernel[::-1])},
    "transposed-kernel": {"orient": _transposed},
    "ignored-signs": {"product": lambda cell, weight: abs(cell * weight)},
    "lost-sign-of-input": {"product": lambda cell, weight: abs(cell) * weight},
    "negative-times-negative": {"product": lambda cell, weight: (abs(cell) if weight < 0 else cell) * weight},
    "ignored-weights": {"product": lambda cell, weight: cell},
    "added-weights": {"product": add},
    "averaged-products": {"accumulate": mean},
    "kept-largest-product": {"accumulate": max},
    "first-channel-only": {"over_channels": lambda sums: sums[0]},
    "averaged-channels": {"over_channels": mean},
    "subtracted-bias": {"offset": lambda bias, channels, area: -bias},
    "bias-per-product": {"offset": lambda bias, channels, area: bias * channels * area},
    "forgot-relu": {"activate": add},
    "relu-before-bias": {"activate": lambda total, bias: max(total, 0) + bias},
    "relu-as-absolute": {"activate": lambda total, bias: abs(total + bias)},
    # Parameters
    "no-bias": {"biases": lambda outputs, inputs, positions: 0, "offset": lambda bias, channels, area: 0},
    "one-bias-per-layer": {"biases": lambda outputs, inputs, positions: 1},
    "bias-per-input": {"biases": lambda outputs, inputs, positions: inputs},
    "bias-per-channel-pair": {
        "biases": lambda outputs, inputs, positions: inputs * outputs,
        "offset": lambda bias, channels, area: bias * channels,
    },
    "bias-per-position": {"biases": lambda outputs, inputs, positions: outputs * positions},
    "bias-on-both-ends": {"biases": lambda outputs, inputs, positions: inputs + outputs},
    "counted-absent-bias": {"has_bias": lambda stated: True},
    "no-input-depth": {"filter_depth": lambda channels, groups, filters: 1},
    "filters-as-depth": {"filter_depth": lambda channels, groups, filters: filters // groups},
    "always-three-channels": {"filter_depth": lambda channels, groups, filters: 3},
    "ignored-groups": {"filter_depth": lambda channels, groups, filters: channels},
    "divided-by-groups-twice": {"filter_depth": lambda channels, groups, filters: divide(channels, groups * groups)},
    "kernel-side-not-area": {"area": lambda height, width: width},
    "added-kernel-sides": {"area": lambda height, width: height + width},
    "cubed-kernel": {"area": lambda height, width: height * width * width},
    "one-filter-only": {"filter_count": lambda filters, positions, stride: 1},
    "no-weight-sharing": {"filter_count": lambda filters, positions, stride: filters * positions},
    "stride-changes-parameters": {"filter_count": lambda filters, positions, stride: divide(filters, stride)},
    "added-instead-of-multiplied": {"dense_weights": add},
    "pooling-has-weights": {"pool_parameters": lambda area, channels: area * channels},
    "counted-hyperparameters": {"pool_parameters": lambda area, channels: 2},
    "counted-running-statistics": {"norm_parameters": lambda channels, positions: 4 * channels},
    "norm-scale-only": {"norm_parameters": lambda channels, positions: channels},
    "norm-per-position": {"norm_parameters": lambda channels, positions: 2 * channels * positions},
    "norm-per-layer": {"norm_parameters": lambda channels, positions: 2},
    "norm-learns-nothing": {"norm_parameters": lambda channels, positions: 0},
    # Cost
    "macs-as-flops": {"layer_macs": lambda products, outputs: 2 * products},
    "halved-macs": {"layer_macs": lambda products, outputs: divide(products, 2)},
    "macs-count-bias": {"layer_macs": add},
    "macs-count-additions": {"layer_macs": lambda products, outputs: products - outputs},
    "macs-equal-weights": {"positions": lambda height, width, input_positions: 1},
    "macs-on-input-size": {"positions": lambda height, width, input_positions: input_positions},
    "macs-one-side": {"positions": lambda height, width, input_positions: width},
    # Receptive field
    "field-stays-kernel": {"conv_field": lambda field, span, jump, stride: span},
    "pooling-doubles-field": {
        "pool_field": lambda field, span, jump, stride: field * stride,
        "jump": lambda jump, stride: 1,
    },
    "field-skips-pooling": {"pool_field": lambda field, span, jump, stride: field},
    "field-ignores-stride": {"jump": lambda jump, stride: 1},
    "field-last-stride-only": {"jump": lambda jump, stride: stride},
    "field-adds-strides": {"jump": add},
    "field-uses-own-stride": _field(lambda field, span, jump, stride: field + (span - 1) * jump * stride),
    "field-forgot-overlap": _field(lambda field, span, jump, stride: field + span * jump),
    "field-multiplies-kernels": _field(lambda field, span, jump, stride: field * span),
    "field-grows-one-side": _field(lambda field, span, jump, stride: field + span // 2 * jump),
    "field-forgot-centre": {"first_field": 0},
    "field-adds-padding": {"field_padding": lambda per_side: 2 * per_side},
}
