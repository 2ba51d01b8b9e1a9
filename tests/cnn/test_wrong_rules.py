"""Each mistake gives the answer that its name promises. Every figure here was worked from the name."""

from fractions import Fraction

import pytest

from quizgen.bank.registry import rules_with
from quizgen.model.values import Shape, grid_of
from quizgen.subjects.cnn import SUBJECT
from quizgen.subjects.cnn.arithmetic import field_after, layer_macs, layer_parameters, shape_after
from quizgen.subjects.cnn.convolution import convolve
from quizgen.subjects.cnn.layers import BatchNorm, Conv, ConvTranspose, Dense, Flatten, GlobalPool, Pool
from quizgen.subjects.cnn.mistakes import WRONG_RULES
from quizgen.subjects.cnn.windows import pool

RIGHT = ()
MAX_POOL, MEAN_POOL = Pool("max", (2, 2), (2, 2)), Pool("average", (2, 2), (2, 2))
BLOCK = grid_of([[1, -9], [7, 6]])
SQUARE = grid_of([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]])
KERNEL = grid_of([[2, 3], [-1, 5]])


def shape(layer, *dims):
    return lambda rules: shape_after(rules, Shape(dims), layer).dims


def side(layer, size):
    return lambda rules: shape(layer, size, size, 6)(rules)[0]


def cost(count, layer, *dims):
    return lambda rules: count(rules, layer, Shape(dims), shape_after(rules, Shape(dims), layer))


def field(rules):
    """Of a 3×3 conv with stride 2 and padding 1, a 3×3 pool with stride 3, and a 5×5 conv."""
    seen = rules.first_field, 1
    for layer in (Conv(1, (3, 3), (2, 2), (1, 1)), Pool("max", (3, 3), (3, 3)), Conv(1, (5, 5))):
        seen = field_after(rules, *seen, layer, 0)
    return seen[0]


CASES = [
    (
        side(Conv(8, (7, 7), (3, 3), (5, 5)), 101),
        {
            RIGHT: 104 // 3 + 1,
            "forgot-plus-one": 34,
            "subtracted-one": 33,
            "added-one-per-end": 36,
            "added-stride": 37,
            "ignored-stride": 105,
            "divided-by-window": 104 // 7 + 1,
            "stride-as-gap": 104 // 4 + 1,
            "stride-as-skip": 104 // 2 + 1,
            "omitted-window": 111 // 3 + 1,
            "divided-size-by-stride": 34,  # 101/3, rounded up
            "added-window": 118 // 3 + 1,
            "window-off-both-ends": 97 // 3 + 1,
            "rounded-up": 36,
            "left-unrounded": Fraction(104, 3) + 1,
            "ignored-padding": 94 // 3 + 1,
            "padded-one-side": 99 // 3 + 1,
            "padded-four-sides": 114 // 3 + 1,
            "subtracted-padding": 84 // 3 + 1,
        },
    ),
    (side(Conv(8, (3, 3), padding=(1, 1)), 9), {RIGHT: 9, "ignored-padding": 7, "padded-one-side": 8}),
    (side(Conv(8, (3, 3), (2, 2)), 11), {RIGHT: 5, "plus-one-before-dividing": 9 // 2, "stride-as-skip": 9}),
    (side(Conv(8, (3, 3), (2, 2)), 12), {RIGHT: 5, "plus-one-before-dividing": 10 // 2}),
    (side(Pool("max", (3, 3), (2, 2), ceil=True), 12), {RIGHT: 6, "rounded-down": 5}),
    (side(Conv(8, (3, 3), (2, 2), "same"), 11), {RIGHT: 6, "rounded-down": 5, "same-keeps-size": 11}),
    (
        side(Conv(8, (4, 4), dilation=(2, 2)), 30),
        {RIGHT: 24, "ignored-dilation": 27, "dilation-times-kernel": 23, "dilation-as-gap": 21},
    ),
    (
        side(ConvTranspose(8, (5, 5), (3, 3), (2, 2), output_padding=(1, 1)), 10),
        {
            RIGHT: 27 + 5 - 4 + 1,
            "transposed-always-scales": 30,
            "transposed-forgot-minus-one": 30 + 5 - 4 + 1,
            "transposed-forgot-kernel": 27 + 1 - 4 + 1,
            "transposed-added-padding": 27 + 5 + 4 + 1,
            "ignored-output-padding": 28,
            "output-padding-both-sides": 30,
        },
    ),
    (
        shape(MAX_POOL, 8, 20, 6),
        {
            RIGHT: (4, 10, 6),
            "swapped-axes": (10, 4, 6),
            "shrank-one-axis": (8, 10, 6),
            "halved-channels": (4, 10, 3),
            "doubled-channels": (4, 10, 12),
            "merged-channels": (4, 10, 1),
        },
    ),
    (
        shape(Conv(16, (7, 7), padding=(3, 3)), 9, 9, 5),
        {
            RIGHT: (9, 9, 16),
            "merged-channels": (9, 9, 1),
            "kept-input-depth": (9, 9, 5),
            "depth-times-filters": (9, 9, 80),
            "added-depths": (9, 9, 21),
            "padded-depth": (9, 9, 22),
        },
    ),
    (shape(Conv(16, (3, 3), padding="same"), 9, 9, 5), {"padded-depth": (9, 9, 16)}),
    (
        shape(Flatten(), 3, 5, 7),
        {
            RIGHT: (105,),
            "dense-without-flatten": (7,),
            "flatten-ignores-depth": (15,),
            "flatten-one-side": (35,),
            "added-dimensions": (15,),
        },
    ),
    (
        lambda rules: pool(rules, BLOCK, MAX_POOL).cells[0],
        {
            RIGHT: 7,
            "sum-pooling": 5,
            "averaged-instead-of-max": Fraction(5, 4),
            "took-minimum": -9,
            "kept-corner": 1,
            "largest-magnitude": 9,
        },
    ),
    (
        lambda rules: pool(rules, BLOCK, MEAN_POOL).cells[0],
        {
            RIGHT: Fraction(5, 4),
            "sum-pooling": 5,
            "max-instead-of-average": 7,
            "kept-corner": 1,
            "divided-by-side": Fraction(5, 2),
            "averaged-extremes": -1,
            "took-median": Fraction(7, 2),
            "dropped-remainder": 1,
            "dropped-cell": Fraction(-1, 4),
        },
    ),
    (
        lambda rules: pool(rules, SQUARE, MAX_POOL).cells,
        {
            RIGHT: (6, 8, 14, 16),
            "pooled-rows": (4, 8, 12, 16),
            "pooled-columns": (13, 14, 15, 16),
            "window-too-large": (11, 12, 15, 16),
            "slid-one-cell": (6, 7, 10, 11),
            "filled-by-columns": (6, 14, 8, 16),
        },
    ),
    (
        lambda rules: convolve(rules, grid_of([[-2, -3, 4]]), grid_of([[-5, 7, -1]])).cells[0],
        {RIGHT: 10 - 21 - 4, "negative-times-negative": -10 - 21 - 4},
    ),
    (
        lambda rules: convolve(rules, BLOCK, KERNEL).cells[0],
        {
            RIGHT: 2 - 27 - 7 + 30,
            "flipped-kernel": 5 + 9 + 21 + 12,
            "transposed-kernel": 2 + 9 + 21 + 30,
            "ignored-signs": 2 + 27 + 7 + 30,
            "lost-sign-of-input": 2 + 27 - 7 + 30,
            "ignored-weights": 5,
            "added-weights": 5 + 9,
            "averaged-products": Fraction(-1, 2),
            "kept-largest-product": 30,
        },
    ),
    (
        lambda rules: convolve(rules, [BLOCK, KERNEL], [KERNEL, KERNEL], bias=5).cells[0],
        {
            RIGHT: -2 + 39 + 5,
            "first-channel-only": -2 + 5,
            "averaged-channels": Fraction(37, 2) + 5,
            "subtracted-bias": 37 - 5,
            "bias-per-product": 37 + 8 * 5,
            "bias-per-channel-pair": 37 + 2 * 5,
            "no-bias": 37,
        },
    ),
    (lambda rules: convolve(rules, SQUARE, SQUARE, bias=1).cells[0], {RIGHT: 1496 + 1, "bias-per-product": 1496 + 16}),
    (lambda rules: pool(rules, SQUARE, Pool("max", (3, 3), (1, 1))).cells, {"pooled-rows": (9, 12, 13, 16)}),
    (lambda rules: pool(rules, grid_of([[1, 2], [3, 4], [5, 6]]), Pool("max", (2, 2), (1, 1))).cells, {RIGHT: (4, 6)}),
    (
        lambda rules: convolve(rules, BLOCK, KERNEL, bias=-3, relu=True).cells[0],
        {RIGHT: 0, "forgot-relu": -5, "relu-before-bias": -3, "relu-as-absolute": 5},
    ),
    (
        # The output is 4 × 5.
        cost(layer_parameters, Conv(8, (3, 5), (2, 2)), 9, 13, 6),
        {
            RIGHT: 15 * 6 * 8 + 8,
            "no-bias": 720,
            "one-bias-per-layer": 721,
            "bias-per-input": 726,
            "bias-per-channel-pair": 720 + 48,
            "bias-per-position": 720 + 8 * 20,
            "bias-on-both-ends": 720 + 14,
            "no-input-depth": 15 * 8 + 8,
            "filters-as-depth": 15 * 8 * 8 + 8,
            "always-three-channels": 15 * 3 * 8 + 8,
            "kernel-side-not-area": 5 * 6 * 8 + 8,
            "added-kernel-sides": 8 * 6 * 8 + 8,
            "cubed-kernel": 75 * 6 * 8 + 8,
            "one-filter-only": 15 * 6 + 8,
            "no-weight-sharing": 720 * 20 + 8,
            "stride-changes-parameters": 360 + 8,
        },
    ),
    (
        cost(layer_parameters, Conv(6, (3, 3), groups=3, bias=False), 5, 5, 18),
        {
            RIGHT: 9 * 6 * 6,
            "counted-absent-bias": 324 + 6,
            "ignored-groups": 9 * 18 * 6,
            "divided-by-groups-twice": 9 * 2 * 6,
            "filters-as-depth": 9 * 2 * 6,
        },
    ),
    (
        cost(layer_parameters, Dense(10), 7),
        {RIGHT: 80, "added-instead-of-multiplied": 17 + 10, "bias-per-input": 77, "bias-per-position": 80},
    ),
    (
        cost(layer_parameters, Pool("max", (3, 5), (1, 1)), 9, 9, 6),
        {RIGHT: 0, "pooling-has-weights": 90, "counted-hyperparameters": 2},
    ),
    (cost(layer_parameters, GlobalPool(), 3, 5, 6), {RIGHT: 0, "pooling-has-weights": 90}),
    (
        cost(layer_parameters, BatchNorm(), 3, 5, 6),
        {
            RIGHT: 12,
            "counted-running-statistics": 24,
            "norm-scale-only": 6,
            "norm-per-position": 12 * 15,
            "norm-per-layer": 2,
            "norm-learns-nothing": 0,
        },
    ),
    (
        cost(layer_macs, Conv(8, (3, 5), (2, 2)), 9, 13, 6),
        {
            RIGHT: 720 * 20,
            "macs-as-flops": 28_800,
            "halved-macs": 7_200,
            "macs-count-bias": 14_400 + 160,
            "macs-count-additions": 14_400 - 160,
            "macs-equal-weights": 720,
            "macs-on-input-size": 720 * 9 * 13,
            "macs-one-side": 720 * 5,
        },
    ),
    (
        field,
        {
            RIGHT: 1 + 2 + 2 * 2 + 4 * 6,
            "field-stays-kernel": 5,
            "pooling-doubles-field": 3 * 3 + 4,
            "field-skips-pooling": 3 + 4 * 6,
            "field-ignores-stride": 1 + 2 + 2 + 4,
            "field-last-stride-only": 1 + 2 + 2 * 2 + 4 * 3,
            "field-adds-strides": 1 + 2 + 2 * 3 + 4 * 6,
            "field-uses-own-stride": 1 + 2 * 2 + 2 * 6 + 4 * 6,
            "field-forgot-overlap": 1 + 3 + 3 * 2 + 5 * 6,
            "field-multiplies-kernels": 3 * 3 * 5,
            "field-grows-one-side": 1 + 1 + 2 + 2 * 6,
            "field-forgot-centre": 30,
            "field-adds-padding": 33,
        },
    ),
]
PINNED = [(mistake, work, value) for work, values in CASES for mistake, value in values.items()]


@pytest.mark.parametrize(("mistake", "work", "value"), PINNED, ids=[each[0] or "right" for each in PINNED])
def test_a_mistake_does_what_its_name_says(mistake, work, value):
    assert (
        work(
            rules_with(SUBJECT, mistake)
            if mistake
            else rules_with(
                SUBJECT,
            )
        )
        == value
    )


def test_every_wrong_rule_is_pinned():
    assert WRONG_RULES.keys() - {mistake for mistake, _, _ in PINNED} == set()
