"""The rows of a layer table to fill in, for a small drawn network or for a real one."""

from functools import lru_cache

from msgspec import Struct

from quizgen.bank.functions import shape
from quizgen.bank.maths import whole_number
from quizgen.model.phrases import Message
from quizgen.model.values import Number, Shape, format_value
from quizgen.subjects.cnn import stacks, working
from quizgen.subjects.cnn.functions import enlarged
from quizgen.subjects.cnn.layers import Activation, Conv, Dense, Flatten, Layer, Pool
from quizgen.subjects.cnn.network import Merge, NamedLayer, Network, TracedLayer, trace
from quizgen.subjects.cnn.rules import Rules

MAX_TABLE_ROWS = 8
_NAMES = {Conv: "conv", Flatten: "flatten", Dense: "dense"}


class DrawnNetwork(Network, frozen=True, eq=True):
    """A network without a name, which is known by its layers."""

    def __repr__(self) -> str:
        layers = [working.describe(node.layer) for node in self.layers if not isinstance(node.layer, Merge)]
        return "; ".join([format_value(self.input), *layers])


class LayerTable(Struct, frozen=True, eq=False):
    name: str
    input: Shape
    """What the first row receives."""
    rows: tuple[TracedLayer, ...]
    is_whole: bool
    """Whether the network has no other layers, apart from activations."""


def square_shape(side: int, channels: int) -> Shape:
    return shape(side, side, channels)


def sequential(volume: Shape, *layers: Layer) -> DrawnNetwork:
    """Layers that each feed the next. Those of a kind that comes twice are numbered, as conv1 and conv2."""
    kinds = [f"{each.kind}pool" if isinstance(each, Pool) else _NAMES.get(type(each), "layer") for each in layers]
    names = [f"{kind}{kinds[:end].count(kind)}" if kinds.count(kind) > 1 else kind for end, kind in enumerate(kinds, 1)]
    return DrawnNetwork("", volume, tuple([NamedLayer(name, layers[at], (at,)) for at, name in enumerate(names)]))


@lru_cache(maxsize=256)
def layer_table(network: Network | str) -> LayerTable:
    """All the layers, or else the first of the longest runs that fit a page and in which each feeds the next."""
    network = enlarged(network, 0)
    runs: list[list[TracedLayer]] = [[]]
    for number, (node, row) in enumerate(zip(network.layers, trace(network), strict=True)):
        if node.sources != (number,) or isinstance(node.layer, Merge):
            runs.append([])
        if not isinstance(node.layer, (Activation, Merge)):
            runs[-1].append(row)
    rows = max([run[:MAX_TABLE_ROWS] for run in runs], key=len)
    if len(rows) < 2:
        raise ValueError(Message("a layer table needs two layers in a row"))
    return LayerTable(network.name, rows[0].inputs[0], tuple(rows), [rows] == runs)


def row_output(rules: Rules, before: Shape | Number, row: TracedLayer) -> Shape | Number:
    """What a row's layer gives. A flat output is a plain number, which is how a student writes it."""
    after = stacks.output_shape(rules, _as_shape(before), _layer_of(row))
    return after.size if len(after.dims) == 1 else after


def row_parameters(rules: Rules, before: Shape | Number, row: TracedLayer) -> int:
    return stacks.parameters(rules, _as_shape(before), _layer_of(row))


def _as_shape(value: Shape | Number) -> Shape:
    return value if isinstance(value, Shape) else Shape((whole_number(value, 1, 10**12),))


def _layer_of(row: TracedLayer) -> Layer:
    assert not isinstance(row.layer, Merge)
    return row.layer
