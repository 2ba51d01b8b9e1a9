"""Keys found again with numpy windows, by tracing pixels back to the input, and by reading the printed tables."""

import re
from itertools import count

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from quizgen.app.banks import open_bank
from quizgen.model.content import Table, plain_spans
from quizgen.model.values import Grid
from quizgen.questions.build import build_question


def questions(template_id):
    template = open_bank().find(template_id)
    return [build_question(template, seed) for seed in range(100)]


def plain(value):
    return np.array(value.rows) if isinstance(value, Grid) else value


def windows(image, side, stride=1, padding=0):
    return sliding_window_view(np.pad(image, padding), (side, side))[::stride, ::stride]


def correlate(image, kernel, stride=1, padding=0):
    return (windows(image, len(kernel), stride, padding) * kernel).sum((2, 3))


def over_channels(given, channels):
    return sum(correlate(given[f"x{i}"], np.atleast_2d(given[f"w{i}"])) for i in range(1, channels + 1))


def field(*layers):
    """Each layer is (kernel, stride, dilation)."""
    cells = {0}
    for kernel, stride, dilation in reversed(layers):
        cells = {cell * stride + tap * dilation for cell in cells for tap in range(kernel)}
    return max(cells) - min(cells) + 1


ORACLES = {
    "convolve-small-grid": lambda g: correlate(g["x"], g["w"]),
    "convolve-with-stride": lambda g: correlate(g["x"], g["w"], g["s"]),
    "convolve-zero-padding": lambda g: correlate(g["x"], g["w"], 1, 1)[g["r"] - 1, g["c"] - 1],
    "convolve-bias-relu": lambda g: (correlate(g["x"], g["w"]) + g["b"]).clip(0),
    "convolve-two-channels": lambda g: over_channels(g, 2),
    "convolve-three-channels": lambda g: over_channels(g, 3).item() + g["b"],
    "convolve-one-by-one": lambda g: over_channels(g, 3) + g["b"],
    "convolve-edge-filter": lambda g: correlate(g["x"], g["w"]),
    "field-stacked-convs": lambda g: field(*[(g[f"k{i}"], 1, 1) for i in "1234"]),
    "field-with-pooling": lambda g: field(
        (g["k1"], 1, 1), (g["k2"], 1, 1), (g["f"], g["s"], 1), (g["k3"], 1, 1), (g["k4"], 1, 1)
    ),
    "field-with-strides": lambda g: field(*[(g[f"k{i}"], g[f"s{i}"], 1) for i in "123"]),
    "field-with-dilation": lambda g: field(*[(g[f"k{i}"], 1, g[f"d{i}"]) for i in "123"]),
    "field-layers-needed": lambda g: next(n for n in count(1) if field(*[(g["k"], 1, 1)] * n) >= g["target"]),
}


@pytest.mark.parametrize("template_id", ORACLES)
def test_key(template_id):
    for question in questions(template_id):
        given = {name: plain(value) for name, value in question.given.items()}
        assert np.array_equal(plain(question.answer.key), ORACLES[template_id](given)), question.seed


def stops(size, kernel, stride=1, padding=0):
    return len(windows(np.zeros((size, size)), kernel, stride, padding))


def printed_rows(question):
    """The numbers in each cell after the row's own number."""
    (table,) = [block for block in question.prompt if isinstance(block, Table)]
    texts = [[plain_spans(cell, "en").replace(",", "") for cell in row[1:]] for row in table.rows]
    return [[list(map(int, re.findall(r"\d+", text))) for text in row] for row in texts]


def shape_rows_that_hold(question):
    before = [question.given["n"], question.given["n"], question.given["c"]]
    for layer, shown in printed_rows(question):
        kernel, _, *filters, stride, padding = layer
        side = stops(before[0], kernel, stride, padding)
        yield shown == [side, side, filters[0] if filters else before[2]]
        before = shown


def parameter_rows_that_hold(question):
    for layer, volume, (shown,) in printed_rows(question):
        channels = volume[2]
        if not layer:
            yield shown == np.zeros((2, channels)).size
            continue
        *kernel, outputs = layer
        reads = [*kernel, channels] if kernel else volume
        yield shown == np.zeros((outputs, *reads)).size + outputs


@pytest.mark.parametrize(
    ("template_id", "rows_that_hold"),
    [("check-shape-table", shape_rows_that_hold), ("check-parameter-table", parameter_rows_that_hold)],
)
def test_one_row_is_wrong_and_picking_another_is_blamed_on_no_misconception(template_id, rows_that_hold):
    for question in questions(template_id):
        assert list(rows_that_hold(question)) == [row != question.answer.key for row in (1, 2, 3, 4)]
        assert sorted(option.value for option in question.options) == [1, 2, 3, 4]
        assert [mistake.split("-")[0] for ((mistake,),) in question.answer.wrong.values()] == ["rejected"] * 3


def shape_slips(g):
    n, k, s, p, filters = (g[name] for name in ("n", "k", "s", "p", "filters"))
    side = stops(n, k, s, p)
    sides = {
        "forgot-plus-one": side - 1,
        "ignored-stride": stops(n, k, 1, p),
        "divided-by-window": stops(n, k, k, p),
        "ignored-padding": stops(n, k, s),
        "padded-one-side": stops(n + p, k, s),
        "rounded-up": stops(n + s - 1, k, s, p),
    }
    depths = {"kept-input-depth": g["c"], "depth-times-filters": g["c"] * filters}
    return {slip: (each, each, filters) for slip, each in sides.items()} | {
        slip: (side, side, depth) for slip, depth in depths.items()
    }


def parameter_slips(g):
    k, c, filters = g["k"], g["c"], g["filters"]
    weights = np.zeros((filters, c, k, k))
    return {
        "no-bias": weights.size,
        "one-bias-per-layer": weights.size + 1,
        "bias-per-channel-pair": weights.size + filters * c,
        "no-input-depth": weights[:, 0].size + filters,
        "kernel-side-not-area": weights[..., 0].size + filters,
        "one-filter-only": weights[0].size + 1,
    }


def pooling_slips(g):
    image = plain(g["x"])
    tiles = windows(image, 2, 2)
    overlooked = tiles.max((2, 3))
    overlooked[1, 1] = np.sort(tiles[1, 1], None)[-2]
    return {
        "sum-pooling": tiles.sum((2, 3)),
        "averaged-instead-of-max": tiles.mean((2, 3)),
        "took-minimum": tiles.min((2, 3)),
        "kept-corner": image[::2, ::2],
        "ignored-stride": windows(image, 2).max((2, 3)),
        "dropped-cell": overlooked,
    }


@pytest.mark.parametrize(
    ("template_id", "slips"),
    [
        ("spot-shape-mistake", shape_slips),
        ("spot-parameter-mistake", parameter_slips),
        ("spot-pooling-mistake", pooling_slips),
    ],
)
def test_the_named_slip_alone_gives_the_students_result(template_id, slips):
    template = open_bank().find(template_id)
    for question in questions(template_id):
        result = question.given["result"]
        result = getattr(result, "dims", plain(result))
        (culprit,) = [slip for slip, value in slips(question.given).items() if np.array_equal(value, result)]
        assert question.answer.key == plain_spans(template.mistake(culprit, "en", {}).name, "en")
