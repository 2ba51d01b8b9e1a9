"""A window slid over a small grid: where it stops, and pooling as it is done by hand."""

from collections.abc import Sequence, Sized
from functools import lru_cache
from itertools import chain, product
from math import gcd

from quizgen.bank.maths import whole_number
from quizgen.model.content import Figure, cells_of
from quizgen.model.phrases import Message
from quizgen.model.values import Grid, Number, format_number
from quizgen.subjects.cnn.arithmetic import slid_size
from quizgen.subjects.cnn.figures import Window, sweep_figure
from quizgen.subjects.cnn.layers import DoesNotFit, Pool
from quizgen.subjects.cnn.rules import RIGHT, Reduce, Rules


def stops(rules: Rules, size: int, kernel: int, stride: int, padding: int = 0, dilation: int = 1) -> range:
    """Where the window starts along one axis."""
    hop = rules.hop(rules.step(kernel, stride))
    starts = range(0, hop * slid_size(rules, size, kernel, stride, padding, dilation), hop)
    if starts[-1] >= size + rules.padding(padding):
        raise DoesNotFit(Message("a window would start outside the grid"))
    return starts


def _pool_stops(rules: Rules, grid: Grid, layer: Pool) -> tuple[range, range]:
    if layer.padding != (0, 0) or layer.ceil:
        raise DoesNotFit(Message("pooling by hand takes no padding or ceil mode, because frameworks disagree on them"))
    return (
        stops(rules, len(grid.rows), layer.kernel[0], layer.stride[0]),
        stops(rules, len(grid.rows[0]), layer.kernel[1], layer.stride[1]),
    )


def _reduction(rules: Rules, layer: Pool) -> Reduce:
    return rules.maximum if layer.kind == "max" else rules.average


def _after_moves(moves: int, stops: Sized) -> int:
    """Which stop a window has reached. Under a wrong rule it may run out of room, and stays at the last."""
    return min(whole_number(moves, 0), len(stops) - 1)


def pool(rules: Rules, grid: Grid, layer: Pool) -> Grid:
    tops, lefts = _pool_stops(rules, grid, layer)
    reduce, window = _reduction(rules, layer), rules.window
    rows, (height, width) = grid.rows, layer.kernel
    pooled = [tuple([reduce(window(rows, top, left, height, width)) for left in lefts]) for top in tops]
    return Grid(rules.arrange(tuple(pooled)))


def pool_window(rules: Rules, grid: Grid, layer: Pool, down: int, across: int) -> Grid:
    """The cells under the window after so many moves down and across."""
    tops, lefts = _pool_stops(rules, grid, layer)
    cells = rules.window(grid.rows, tops[_after_moves(down, tops)], lefts[_after_moves(across, lefts)], *layer.kernel)
    width = gcd(len(cells), layer.kernel[1])
    return Grid(tuple([tuple(cells[start : start + width]) for start in range(0, len(cells), width)]))


def pool_value(rules: Rules, window: Grid, layer: Pool) -> Number:
    """What the layer makes of one window's cells."""
    return _reduction(rules, layer)(window.cells)


# A template shows the same sums in its hints and in its solution.
@lru_cache(maxsize=1)
def pool_sums(grid: Grid, layer: Pool) -> tuple[str, ...]:
    """Each window's working without its result, in reading order."""
    corners = product(*_pool_stops(RIGHT, grid, layer))
    windows = [RIGHT.window(grid.rows, top, left, *layer.kernel) for top, left in corners]
    if layer.kind == "max":
        return tuple([f"max({', '.join(map(format_number, cells))})" for cells in windows])
    return tuple([f"({sum_text(cells)})/{len(cells)}" for cells in windows])


def pool_working(grid: Grid, layer: Pool) -> Figure:
    result = cells_of(pool(RIGHT, grid, layer))
    worked = zip(product(*_pool_stops(RIGHT, grid, layer)), pool_sums(grid, layer), chain(*result), strict=True)
    windows = [Window(*corner, *layer.kernel, f"{working} = {value}") for corner, working, value in worked]
    return sweep_figure(cells_of(grid), result, windows)


def signed(number: Number) -> str:
    return f"− {format_number(-number)}" if number < 0 else f"+ {format_number(number)}"


def sum_text(terms: Sequence[Number]) -> str:
    return " ".join([format_number(terms[0]), *map(signed, terms[1:])])
