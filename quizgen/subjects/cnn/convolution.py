"""Convolution as it is done by hand: whole, in a learner's steps, and written out."""

from collections.abc import Sequence
from functools import lru_cache

from quizgen.bank.functions import MAX_GRID_SIDE
from quizgen.bank.maths import whole_number
from quizgen.model.content import Figure, cells_of
from quizgen.model.phrases import Message
from quizgen.model.values import Grid, Number, format_number, grid_of
from quizgen.subjects.cnn.figures import Window, sweep_figure
from quizgen.subjects.cnn.layers import DoesNotFit, Pair
from quizgen.subjects.cnn.rules import RIGHT, Rows, Rules
from quizgen.subjects.cnn.windows import signed, stops, sum_text

MAX_PADDING = 4
_SHORT_SUM = 4
"""The most products that fit on a line both as factors and as results."""


def _padded(rules: Rules, grid: Grid, padding: int) -> Rows:
    if not padding:
        return grid.rows
    total = rules.padding(padding)
    if not 0 <= total <= 2 * MAX_PADDING:
        raise DoesNotFit(Message("padding by hand is from 0 to {max_padding}", max_padding=MAX_PADDING))
    before, after = total // 2, total - total // 2
    blank = (0,) * (grid.width + total)
    return (*[blank] * before, *[(0,) * before + row + (0,) * after for row in grid.rows], *[blank] * after)


def _products(rules: Rules, rows: Rows, weights: Rows, corner: Pair, gap: int) -> list[Number]:
    """Each weight times its cell. Weights that overhang the grid, as they can under a wrong rule, meet nothing."""
    top, left = corner
    products: list[Number] = []
    for down, row in enumerate(rows[top : top + gap * len(weights) : gap]):
        products += map(rules.product, row[left::gap], weights[down])
    return products


def _have_one_size(grids: Sequence[Grid]) -> bool:
    return len(grids) == 1 or len({(grid.height, grid.width) for grid in grids}) == 1


def convolve(
    rules: Rules,
    image: Grid | Sequence[Grid],
    kernel: Grid | Sequence[Grid],
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
    bias: Number = 0,
    relu: bool = False,
) -> Grid:
    """One filter over one grid or a list of channels. As in every framework, the kernel is not flipped."""
    images = [image] if isinstance(image, Grid) else image
    kernels = [kernel] if isinstance(kernel, Grid) else kernel
    height, width = kernels[0].height, kernels[0].width
    if len(images) != len(kernels) or not _have_one_size(images) or not _have_one_size(kernels):
        raise DoesNotFit(Message("the channels need one size, and one kernel each"))
    tops = stops(rules, images[0].height, height, stride, padding, dilation)
    lefts = stops(rules, images[0].width, width, stride, padding, dilation)
    gap = rules.span(2, dilation) - 1 if dilation > 1 else 1
    channels = [(_padded(rules, x, padding), rules.orient(w.rows)) for x, w in zip(images, kernels, strict=True)]
    offset = rules.offset(bias, len(channels), height * width)

    def output(corner: Pair) -> Number:
        sums = [rules.accumulate(_products(rules, rows, weights, corner, gap)) for rows, weights in channels]
        total = rules.over_channels(sums)
        return rules.activate(total, offset) if relu else total + offset

    return Grid(rules.arrange(tuple([tuple([output((top, left)) for left in lefts]) for top in tops])))


def kernel_window(rules: Rules, image: Grid, size: int, row: int = 0, column: int = 0, stride: int = 1) -> Grid:
    """The cells under a square kernel when it gives the output at `row` and `column`. Beyond the image they are 0."""
    side = range(whole_number(size, 1, MAX_GRID_SIDE))
    hop = rules.hop(rules.step(size, whole_number(stride)))
    top, left = whole_number(row, 0) * hop, whole_number(column, 0) * hop
    rows, height, width = image.rows, image.height, image.width
    return grid_of(
        [rows[top + down][left + across] if top + down < height and left + across < width else 0 for across in side]
        for down in side
    )


def window_products(rules: Rules, window: Grid, kernel: Grid) -> Grid:
    """Each cell times the weight that lies on it."""
    if not _have_one_size([window, kernel]):
        raise DoesNotFit(Message("the grids need one size"))
    pairs = zip(window.rows, rules.orient(kernel.rows), strict=True)
    return Grid(tuple([tuple(map(rules.product, cells, weights)) for cells, weights in pairs]))


def product_sum(rules: Rules, products: Grid) -> Number:
    return rules.accumulate(products.cells)


def add_maps(rules: Rules, maps: Sequence[Grid], bias: Number = 0) -> Grid:
    """The results of a filter's channels added cell by cell, with its bias."""
    if not _have_one_size(maps):
        raise DoesNotFit(Message("the grids need one size"))
    offset = rules.offset(bias, len(maps), 1)
    return grid_of(
        [rules.over_channels(cells) + offset for cells in zip(*rows, strict=True)]
        for rows in zip(*[each.rows for each in maps], strict=True)
    )


def rectify(grid: Grid) -> Grid:
    """ReLU of every cell."""
    return grid_of([max(cell, 0) for cell in row] for row in grid.rows)


def with_output(rules: Rules, output: Grid, row: int, column: int, value: Number) -> Grid:
    """An output with one window's value replaced, if it has that window: a wrong stride can leave it fewer."""
    place = whole_number(row, 0), whole_number(column, 0)
    # Arranging twice undoes it, so the value goes wherever that window's was written.
    rows = [
        tuple([+value if (down, across) == place else cell for across, cell in enumerate(cells)])
        for down, cells in enumerate(rules.arrange(output.rows))
    ]
    return Grid(rules.arrange(tuple(rows)))


def written_products(image: Grid, kernel: Grid, stride: int = 1, added: bool = True) -> tuple[str, ...]:
    """Each window's multiplications, in reading order, as a sum or a list, without the result."""
    stride, between = whole_number(stride), " + " if added else ", "
    return tuple(
        [
            between.join(_multiplications(image.rows, kernel.rows, (top, left), 1))
            for top in stops(RIGHT, image.height, kernel.height, stride)
            for left in stops(RIGHT, image.width, kernel.width, stride)
        ]
    )


def convolve_working(
    image: Grid,
    kernel: Grid,
    stride: int = 1,
    padding: int = 0,
    dilation: int = 1,
    bias: Number = 0,
    relu: bool = False,
) -> Figure:
    """Each window's multiplications, cell times weight in reading order, and their sum."""
    sums = convolve(RIGHT, image, kernel, stride, padding, dilation, bias)
    result = cells_of(rectify(sums) if relu else sums)
    rows = _padded(RIGHT, image, padding)
    spans = RIGHT.span(kernel.height, dilation), RIGHT.span(kernel.width, dilation)
    offset = f" {signed(bias)}" if bias else ""
    windows = []
    for down, row in enumerate(result):
        for across, value in enumerate(row):
            corner = down * stride, across * stride
            stages = [" + ".join(_multiplications(rows, kernel.rows, corner, dilation)) + offset]
            if relu:
                stages = [f"ReLU({stages[0]})", f"ReLU({format_number(sums.rows[down][across])})"]
            elif 1 < kernel.height * kernel.width <= _SHORT_SUM:
                stages.append(sum_text(_products(RIGHT, rows, kernel.rows, corner, dilation)) + offset)
            windows.append(Window(*corner, *spans, " = ".join([*stages, value])))
    return sweep_figure(cells_of(Grid(rows)), result, windows)


def _multiplications(rows: Rows, weights: Rows, corner: Pair, gap: int) -> list[str]:
    top, left = corner
    terms: list[str] = []
    for down, row in enumerate(weights):
        terms += map(_times, rows[top + down * gap][left::gap], row)
    return terms


@lru_cache(maxsize=1024, typed=True)
def _times(cell: Number, weight: Number) -> str:
    return "×".join([f"({format_number(each)})" if each < 0 else format_number(each) for each in (cell, weight)])
