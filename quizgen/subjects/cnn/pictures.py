"""Pictures for lessons: padding, a window's stops, a filter's depth and a growing receptive field."""

from collections.abc import Iterable, Sequence

from quizgen.bank.functions import MAX_GRID_SIDE
from quizgen.bank.maths import whole_number
from quizgen.model.content import Cells, Figure, cells_of, nested_text
from quizgen.model.phrases import Message
from quizgen.model.shapes import Panel, Rectangle
from quizgen.model.values import Grid, Shape
from quizgen.subjects.cnn.arithmetic import field_after, slid_size
from quizgen.subjects.cnn.layers import Conv, DoesNotFit, Layer, Pool
from quizgen.subjects.cnn.rules import RIGHT
from quizgen.subjects.cnn.stacks import output_shape, receptive_field

MAX_ROW = 24
MAX_BARS = 8
MAX_CHANNELS = 4
_VALUE = "•"
"""Stands for a cell whose number does not matter."""


def _times(*sizes: int) -> str:
    return " × ".join(map(str, sizes))


def _limited(count: int, most: int) -> int:
    if count > most:
        raise DoesNotFit(
            Message("this picture has room for {most} in a line, and would need {needed}", most=most, needed=count)
        )
    return count


def _square(side: int, text: str = _VALUE) -> Cells:
    return ((text,) * _limited(side, MAX_GRID_SIDE),) * side


def _with_zeros(cells: Cells, padding: int) -> Cells:
    _limited(max(len(cells), len(cells[0])) + 2 * padding, MAX_GRID_SIDE)
    edge = ("0",) * padding
    blank = (("0",) * (len(cells[0]) + 2 * padding),) * padding
    return (*blank, *[(*edge, *row, *edge) for row in cells], *blank)


def _sized(cells: Cells, *marks: Rectangle, follows: bool = False) -> Panel:
    return Panel(cells, marks, follows, caption=_times(len(cells), len(cells[0])))


def _picked_out(top: int, left: int, height: int, width: int) -> tuple[Rectangle, Rectangle]:
    return Rectangle(top, left, height, width, shaded=True), Rectangle(top, left, height, width)


def padding_picture(source: Grid | int, padding: int) -> Figure:
    """A grid, or a square of that side, before and after zeros are put round it."""
    cells = cells_of(source) if isinstance(source, Grid) else _square(whole_number(source))
    size, padding = (len(cells), len(cells[0])), whole_number(padding, 0)
    before = _sized(cells, *_picked_out(0, 0, *size))
    after = _sized(_with_zeros(cells, padding), *_picked_out(padding, padding, *size), follows=True)
    return Figure((before, after), (f"{before.caption} → {after.caption}", nested_text(after.cells)))


def _taps(size: int, kernel: int, stride: int, padding: int, dilation: int) -> list[range]:
    """For each stop along the padded axis, the places that the kernel reads."""
    size, kernel, stride, dilation = map(whole_number, (size, kernel, stride, dilation))
    _limited(size + 2 * whole_number(padding, 0), MAX_ROW)
    starts = range(0, stride * slid_size(RIGHT, size, kernel, stride, padding, dilation), stride)
    return [range(start, start + RIGHT.span(kernel, dilation), dilation) for start in starts]


def _bars(size: int, padding: int, bars: Sequence[range]) -> Panel:
    """A numbered row between its zeros, and below it a bar for each run of places."""
    _limited(len(bars), MAX_BARS)
    row = (*"0" * padding, *map(str, range(1, size + 1)), *"0" * padding)
    places = range(len(row))
    marks = [Rectangle(0, padding, 1, size, shaded=True), *[Rectangle(0, place, 1, 1) for place in places]]
    marks += [Rectangle(key + 1, bar.start, 1, bar.stop - bar.start, key) for key, bar in enumerate(bars)]
    below = [tuple([_VALUE if place in bar else "" for place in places]) for bar in bars]
    return Panel((row, *below), tuple(marks), ruled=False)


def stops_picture(size: int, kernel: int, stride: int = 1, padding: int = 0, dilation: int = 1) -> Figure:
    """Every stop of a window along one row."""
    stops = _taps(size, kernel, stride, padding, dilation)
    panel = _bars(size, padding, stops)
    row = panel.cells[0]
    return Figure((panel,), (" ".join(row), " → ".join(_listed(row[place] for place in stop) for stop in stops)))


def _listed(texts: Iterable[str]) -> str:
    return f"[{', '.join(texts)}]"


def window_picture(size: int, kernel: int, stride: int = 1, padding: int = 0, dilation: int = 1) -> Figure:
    """The first two stops of a window on a square, and the outputs that they give."""
    stops = _taps(size, kernel, stride, padding, dilation)
    cells, down = _with_zeros(_square(size, "·"), padding), stops[0]
    panels = []
    for key, across in enumerate(stops[:2]):
        read = [
            tuple([_VALUE if y in down and x in across and text != "0" else text for x, text in enumerate(row)])
            for y, row in enumerate(cells)
        ]
        panels.append(_sized(tuple(read), Rectangle(0, across.start, down.stop, down.stop, key)))
    output = _sized(
        _square(len(stops), "·"), *[Rectangle(0, key, 1, 1, key) for key in range(len(panels))], follows=True
    )
    moves = " → ".join(_listed(str(place + 1) for place in stop) for stop in stops)
    return Figure((*panels, output), (f"{panels[0].caption} → {output.caption}", moves))


def depth_picture(size: int, channels: int, kernel: int) -> Figure:
    """One filter over every channel of a square input, with its weights numbered, and the one value that it gives."""
    side, channels = _limited(whole_number(size), MAX_GRID_SIDE), _limited(whole_number(channels), MAX_CHANNELS)
    kernel = whole_number(kernel, 1, side)
    panels = []
    for channel in range(channels):
        first = channel * kernel * kernel + 1
        cells = [
            tuple([str(first + y * kernel + x) if max(x, y) < kernel else "·" for x in range(side)])
            for y in range(side)
        ]
        panels.append(Panel(tuple(cells), _picked_out(0, 0, kernel, kernel), caption=f"{channel + 1}/{channels}"))
    weights = f"{_times(kernel, kernel, channels)} = {kernel * kernel * channels}"
    output = Panel(_square(1), follows=True, caption=_times(1, 1))
    return Figure((*panels, output), (f"{_times(side, side, channels)} → {weights} → {output.caption}",))


def filters_picture(volume: Shape, layer: Conv) -> Figure:
    """An input, each filter of a layer, the map that each gives, and the maps stacked."""
    output, count = output_shape(RIGHT, volume, layer), _limited(layer.filters, MAX_BARS)
    marks = tuple([Rectangle(key, 0, 1, 1, key) for key in range(count)])
    each_filter, each_map = _times(*layer.kernel, volume.channels // layer.groups), _times(output.height, output.width)
    first, last = _times(*volume.dims), _times(*output.dims)
    panels = (
        Panel(((first,),), (Rectangle(0, 0, 1, 1, shaded=True),)),
        *[Panel(((text,),) * count, marks, follows=True) for text in (each_filter, each_map)],
        Panel(((last,),), follows=True),
    )
    return Figure(panels, (f"{first} → {count} × ({each_filter}) → {count} × ({each_map}) → {last}",))


def field_picture(*layers: Layer) -> Figure:
    """A row of the input, and below it how much of it one output sees after each layer."""
    width = _limited(receptive_field(RIGHT, *layers), MAX_ROW)
    field, jump, bars, legend = 1, 1, [], []
    for layer in layers:
        if isinstance(layer, Conv | Pool):
            wider, next_jump = field_after(RIGHT, field, jump, layer, 1)
            legend.append(f"{field} + ({(wider - field) // jump + 1} − 1) × {jump} = {wider}")
            field, jump = wider, next_jump
            bars.append(range(field))
    return Figure((_bars(width, 0, bars),), (" → ".join(map(str, [1, *map(len, bars)])),), tuple(legend))
