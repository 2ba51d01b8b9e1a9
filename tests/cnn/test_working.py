"""The sums shown in solutions, and the edges of what fits."""

import pytest

from quizgen.model.values import Shape, grid_of
from quizgen.subjects.cnn import working
from quizgen.subjects.cnn.arithmetic import layer_macs, layer_parameters, shape_after
from quizgen.subjects.cnn.convolution import convolve, convolve_working
from quizgen.subjects.cnn.figures import Window
from quizgen.subjects.cnn.layers import BatchNorm, Conv, ConvTranspose, Dense, DoesNotFit, Flatten, GlobalPool, Pool
from quizgen.subjects.cnn.rules import RIGHT
from quizgen.subjects.cnn.windows import pool, pool_working

IMAGE = grid_of([[1, -2, 0, 3], [4, 5, -6, 2], [0, 1, 2, 3]])


@pytest.mark.parametrize(
    ("layer", "description", "size", "parameters", "macs"),
    [
        (
            Conv(8, (3, 5), (2, 1), (1, 0)),
            "conv 3×5, 8 filters, stride (2,1), padding (1,0)",
            "⌊(9 + 2 × 1 − 3)/2⌋ + 1 = 5; ⌊(11 − 5)/1⌋ + 1 = 7",
            "(3 × 5 × 6 + 1) × 8 = 728",
            "(3 × 5 × 6) × 8 × (5 × 7) = 25,200",
        ),
        (
            Conv(4, (3, 3), dilation=(2, 2), groups=2, bias=False),
            "conv 3×3, 4 filters, stride 1, padding 0, dilation 2, 2 groups, no bias",
            "⌊(9 − 5)/1⌋ + 1 = 5; ⌊(11 − 5)/1⌋ + 1 = 7",
            "3 × 3 × (6/2) × 4 = 108",
            "(3 × 3 × (6/2)) × 4 × (5 × 7) = 3,780",
        ),
        (
            Conv(1, (1, 1), (2, 2), "same"),
            "conv 1×1, 1 filter, stride 2, padding same",
            "⌈9/2⌉ = 5; ⌈11/2⌉ = 6",
            "(1 × 1 × 6 + 1) × 1 = 7",
            "(1 × 1 × 6) × 1 × (5 × 6) = 180",
        ),
        (
            ConvTranspose(2, (3, 3), (2, 2), (1, 0), output_padding=(1, 0)),
            "transposed conv 3×3, 2 filters, stride 2, padding (1,0), output padding (1,0)",
            "(9 − 1) × 2 + 3 − 2 × 1 + 1 = 18; (11 − 1) × 2 + 3 = 23",
            "(3 × 3 × 6 + 1) × 2 = 110",
            "(3 × 3 × 6) × 2 × (9 × 11) = 10,692",
        ),
        (
            ConvTranspose(2, (3, 3), (3, 3), "same"),
            "transposed conv 3×3, 2 filters, stride 3, padding same",
            "9 × 3 = 27; 11 × 3 = 33",
            "(3 × 3 × 6 + 1) × 2 = 110",
            "(3 × 3 × 6) × 2 × (9 × 11) = 10,692",
        ),
        (
            Pool("max", (2, 3), (2, 2), (1, 1), ceil=True),
            "max pool 2×3, stride 2, padding 1, ceil mode",
            "⌈(9 + 2 × 1 − 2)/2⌉ + 1 − 1 = 5; ⌈(11 + 2 × 1 − 3)/2⌉ + 1 = 6",
            "",
            "",
        ),
        (Dense(10), "dense, 10 units", "", "(594 + 1) × 10 = 5,950", "594 × 10 = 5,940"),
        (Dense(1, bias=False), "dense, 1 unit, no bias", "", "594 × 1 = 594", "594 × 1 = 594"),
        (BatchNorm(), "batch norm", "", "2 × 6 = 12", ""),
        (Flatten(), "flatten", "9 × 11 × 6 = 594", "", ""),
        (GlobalPool(), "global average pool", "", "", ""),
    ],
)
def test_a_layers_sums(layer, description, size, parameters, macs):
    before = Shape((9, 11, 6))
    after = shape_after(RIGHT, before, layer)
    assert working.describe(layer) == description
    assert working.size(layer, before, after) == size
    assert working.parameters(layer, before, layer_parameters(RIGHT, layer, before, after)) == parameters
    assert working.macs(layer, before, after, layer_macs(RIGHT, layer, before, after)) == macs


def test_a_sum_that_both_axes_share_is_shown_once():
    layer = Conv(1, (3, 3), dilation=(2, 2))
    assert working.field(layer, (3, 3), (2, 2), (11, 11)) == "3 + (5 − 1) × 2 = 11"
    assert working.size(Flatten(), Shape((7,)), Shape((7,))) == ""


def windows_of(figure):
    return tuple(Window(each.top, each.left, each.height, each.width, line) for each, line in figure.steps())


def test_each_pooling_window_is_placed_and_worked():
    assert windows_of(pool_working(IMAGE, Pool("max", (3, 2), (1, 2)))) == (
        Window(0, 0, 3, 2, "max(1, −2, 4, 5, 0, 1) = 5"),
        Window(0, 2, 3, 2, "max(0, 3, −6, 2, 2, 3) = 3"),
    )
    assert [each.working for each in windows_of(pool_working(IMAGE, Pool("average", (2, 2), (2, 2))))] == [
        "(1 − 2 + 4 + 5)/4 = 2",
        "(0 + 3 − 6 + 2)/4 = −0.25",
    ]


def test_each_convolution_window_is_placed_and_worked():
    kernel = grid_of([[1, 2], [0, -1]])
    assert windows_of(convolve_working(IMAGE, kernel, dilation=2)) == (
        Window(0, 0, 3, 3, "1×1 + 0×2 + 0×0 + 2×(−1) = 1 + 0 + 0 − 2 = −1"),
        Window(0, 1, 3, 3, "(−2)×1 + 3×2 + 1×0 + 3×(−1) = −2 + 6 + 0 − 3 = 1"),
    )
    assert windows_of(convolve_working(IMAGE, kernel, stride=3, padding=1, bias=-1, relu=True)) == (
        Window(0, 0, 2, 2, "ReLU(0×1 + 0×2 + 0×0 + 1×(−1) − 1) = ReLU(−2) = 0"),
        Window(0, 3, 2, 2, "ReLU(0×1 + 0×2 + 0×0 + 3×(−1) − 1) = ReLU(−4) = 0"),
        Window(3, 0, 2, 2, "ReLU(0×1 + 0×2 + 0×0 + 0×(−1) − 1) = ReLU(−1) = 0"),
        Window(3, 3, 2, 2, "ReLU(2×1 + 3×2 + 0×0 + 0×(−1) − 1) = ReLU(7) = 7"),
    )
    assert convolve_working(IMAGE, kernel).panels[-1].cells == (("−8", "4", "4"), ("13", "−9", "−5"))


def test_the_smallest_output_and_the_widest_padding_are_allowed():
    assert shape_after(RIGHT, Shape((3, 3, 1)), Conv(1, (3, 3))) == Shape((1, 1, 1))
    assert shape_after(RIGHT, Shape((1, 1, 1)), ConvTranspose(1, (3, 3), padding=(1, 1))) == Shape((1, 1, 1))
    assert shape_after(RIGHT, Shape((3, 3, 1)), GlobalPool()) == Shape((1, 1, 1))
    assert convolve(RIGHT, IMAGE, grid_of([[1]]), padding=4).width == 12


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: shape_after(RIGHT, Shape((2, 2, 1)), Conv(1, (3, 3))),
        lambda: shape_after(RIGHT, Shape((1, 1, 1)), ConvTranspose(1, (2, 2), padding=(1, 1))),
        lambda: shape_after(RIGHT, Shape((5, 5, 3)), Conv(4, (3, 3), groups=2)),
        lambda: shape_after(RIGHT, Shape((5, 5, 4)), Conv(3, (3, 3), groups=2)),
        lambda: shape_after(RIGHT, Shape((25,)), GlobalPool()),
        lambda: pool(RIGHT, IMAGE, Pool("max", (2, 2), (2, 2), ceil=True)),
        lambda: pool(RIGHT, IMAGE, Pool("max", (2, 2), (2, 2), (0, 1))),
        lambda: convolve(RIGHT, IMAGE, grid_of([[1]]), padding=5),
        lambda: convolve(RIGHT, [IMAGE, IMAGE], [grid_of([[1]])]),
        lambda: convolve(RIGHT, [IMAGE, grid_of([[1]])], [grid_of([[1]])] * 2),
    ],
)
def test_what_does_not_fit_is_refused(attempt):
    with pytest.raises(DoesNotFit):
        attempt()


def test_a_filter_whose_channels_differ_in_size_is_refused():
    image = grid_of([[1, 2], [3, 4]])
    with pytest.raises(DoesNotFit, match="one size"):
        convolve(RIGHT, [image, image], [grid_of([[1]]), grid_of([[1, 1], [1, 1]])])
