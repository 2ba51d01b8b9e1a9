"""Whole networks, with branches, and the layer table that tracing one gives."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Literal

from msgspec import Struct

from quizgen.model.content import Figure
from quizgen.model.phrases import Message
from quizgen.model.values import Shape, format_value
from quizgen.subjects.cnn import working
from quizgen.subjects.cnn.arithmetic import field_after, layer_macs, layer_parameters, shape_after
from quizgen.subjects.cnn.figures import chain_figure
from quizgen.subjects.cnn.layers import (
    Activation,
    BatchNorm,
    Conv,
    ConvTranspose,
    Dense,
    DoesNotFit,
    GlobalPool,
    Layer,
    Pair,
    Pool,
)
from quizgen.subjects.cnn.rules import RIGHT

MAX_PART_LAYERS = 6
MAX_SIZE = 10**12
"""Of a layer's output, in values, and of its receptive field and total stride, in pixels."""


class Merge(Struct, frozen=True):
    """A layer that joins branches."""

    kind: Literal["add", "concatenate"]


class NamedLayer(Struct, frozen=True):
    """A layer in its place in a network."""

    name: str
    layer: Layer | Merge
    sources: tuple[int, ...]
    """Layer numbers, counted from 1. The input is 0."""


class Network(Struct, frozen=True, eq=False):
    """An input shape, and layers that each take the outputs of earlier ones."""

    name: str
    input: Shape
    layers: tuple[NamedLayer, ...]

    def __repr__(self) -> str:
        return self.name


class LayerDoesNotFit(DoesNotFit):
    """A network's layer, given by its number, cannot be applied to its input."""

    def __init__(self, number: int, message: Message) -> None:
        super().__init__(message)
        self.number = number


class TracedLayer(Struct, frozen=True, kw_only=True):
    """One row of a layer table: what a layer gives and costs."""

    name: str
    description: str
    output: Shape
    parameters: int = 0
    macs: int = 0
    field: Pair | None = (1, 1)
    """None where a window no longer describes it: after flattening, global pooling or a transposed conv."""
    jump: Pair = (1, 1)
    layer: Layer | Merge = Activation()
    inputs: tuple[Shape, ...] = ()
    field_step: tuple[Pair, Pair] | None = None
    """The field and jump that the layer's window widens."""

    @property
    def terms(self) -> working.Terms:
        return (
            working.Terms(self.description) if isinstance(self.layer, Merge) else working.terms(self.layer, self.name)
        )

    # A question traces a whole network to ask about a few layers, so the sums are written out only when shown.
    @property
    def size_working(self) -> str:
        if not isinstance(self.layer, Merge):
            return working.size(self.layer, self.inputs[0], self.output)
        terms = " + ".join(str(each.channels) for each in self.inputs)
        return f"{terms} = {self.output.channels}" if self.layer.kind == "concatenate" else ""

    @property
    def parameter_working(self) -> str:
        return "" if isinstance(self.layer, Merge) else working.parameters(self.layer, self.inputs[0], self.parameters)

    @property
    def size_hint(self) -> str:
        return working.unsolved(self.size_working)

    @property
    def parameter_hint(self) -> str:
        return working.unsolved(self.parameter_working)

    @property
    def mac_working(self) -> str:
        return "" if isinstance(self.layer, Merge) else working.macs(self.layer, self.inputs[0], self.output, self.macs)

    @property
    def field_working(self) -> str:
        if self.field_step and self.field and isinstance(self.layer, (Conv, Pool)):
            return working.field(self.layer, *self.field_step, self.field)
        return ""


@lru_cache(maxsize=256)
def trace(network: Network) -> tuple[TracedLayer, ...]:
    """Each layer's row, under the right rules."""
    rows = [TracedLayer(name="input", description="", output=network.input)]
    for number, node in enumerate(network.layers, 1):
        sources = [rows[source] for source in node.sources]
        try:
            if isinstance(node.layer, Merge):
                rows.append(_merged(node.name, node.layer, sources))
            else:
                rows.append(_applied(node.name, node.layer, sources[0]))
            _check_size(rows[-1])
        except DoesNotFit as error:
            inputs: list[object] = [format_value(source.output) for source in sources]
            problem = Message(
                "layer {number}, '{name}' ({kind}), does not fit its input of {inputs}: {error}",
                number=number,
                name=node.name,
                kind=node.layer.kind if isinstance(node.layer, Merge) else working.describe(node.layer),
                inputs=reduce(lambda one, other: Message("{one} and {other}", one=one, other=other), inputs),
                error=error,
            )
            raise LayerDoesNotFit(number, problem) from None
    return tuple(rows[1:])


def _check_size(row: TracedLayer) -> None:
    if row.output.size > MAX_SIZE:
        raise DoesNotFit(Message("its output would pass the limit of {max_size:,} values", max_size=MAX_SIZE))
    if max(*row.jump, *(row.field or ())) > MAX_SIZE:
        raise DoesNotFit(
            Message(
                "its receptive field or total stride would pass the limit of {max_size:,} pixels", max_size=MAX_SIZE
            )
        )


def _applied(name: str, layer: Layer, source: TracedLayer) -> TracedLayer:
    before = source.output
    if isinstance(layer, Dense) and before.size != before.channels:
        raise DoesNotFit(Message("frameworks disagree on what that means, so put a flatten or gap layer before it"))
    after = shape_after(RIGHT, before, layer)
    field, jump, field_step = source.field, source.jump, None
    if field and isinstance(layer, (Conv, Pool)) and not isinstance(layer, ConvTranspose):
        down, across = [field_after(RIGHT, field[axis], jump[axis], layer, axis) for axis in (0, 1)]
        field_step = field, jump
        field, jump = (down[0], across[0]), (down[1], across[1])
    elif not isinstance(layer, (Activation, BatchNorm)):
        field = None
    parameters, macs = layer_parameters(RIGHT, layer, before, after), layer_macs(RIGHT, layer, before, after)
    return TracedLayer(
        name=name,
        description=working.describe(layer),
        output=after,
        parameters=parameters,
        macs=macs,
        field=field,
        jump=jump,
        layer=layer,
        inputs=(before,),
        field_step=field_step,
    )


def _merged(name: str, merge: Merge, sources: Sequence[TracedLayer]) -> TracedLayer:
    shapes = [source.output.dims for source in sources]
    if merge.kind == "add":
        if len(set(shapes)) > 1:
            raise DoesNotFit(Message("added shapes must be equal"))
        output = sources[0].output
    else:
        if len({dims[:-1] for dims in shapes}) > 1:
            raise DoesNotFit(Message("concatenated shapes may differ in channels only"))
        output = Shape((*shapes[0][:-1], sum(dims[-1] for dims in shapes)))
    fields = [source.field for source in sources if source.field]
    return TracedLayer(
        name=name,
        description=f"{merge.kind} {', '.join(source.name for source in sources)}",
        output=output,
        field=_largest(fields) if len(fields) == len(sources) else None,
        jump=_largest([source.jump for source in sources]),
        layer=merge,
        inputs=tuple([source.output for source in sources]),
    )


def _largest(pairs: Sequence[Pair]) -> Pair:
    return max(pair[0] for pair in pairs), max(pair[1] for pair in pairs)


class Excerpt(Struct, frozen=True, eq=False):
    """A few layers in a row, small enough to ask about. Activations are left out: they change no number."""

    input: Shape
    layers: tuple[Layer, ...]
    rows: tuple[TracedLayer, ...]
    spatial: bool
    """Whether it has a receptive field."""

    @property
    def diagram(self) -> Figure:
        layers = ((row.name, *row.description.split(", ")) for row in self.rows)
        return chain_figure((("input", format_value(self.input)), *layers))

    @property
    def halves(self) -> tuple["Excerpt", "Excerpt"]:
        """The earlier and the later layers, to be worked in turn. A single layer counts as later."""
        cut = len(self.layers) // 2
        earlier = Excerpt(self.input, self.layers[:cut], self.rows[:cut], self.spatial)
        return earlier, Excerpt(self.rows[cut].inputs[0], self.layers[cut:], self.rows[cut:], self.spatial)

    @property
    def name(self) -> str:
        return ", ".join(row.name for row in self.rows)

    # The sums of hints, which have the numbers put in and no result.
    @property
    def size_sum(self) -> str:
        """Each size is needed for the next, so only the last is left open."""
        sums: list[str] = []
        for row in self.rows:
            # What comes out of these does not depend on any size before them.
            if isinstance(row.layer, (GlobalPool, Dense)):
                sums.clear()
            elif row.size_working:
                sums.append(row.size_working)
        return "; ".join([*sums[:-1], working.unsolved(sums[-1])]) if sums else ""

    @property
    def parameter_sum(self) -> str:
        return " + ".join(working.unsolved(row.parameter_working) for row in self.rows if row.parameter_working)

    @property
    def mac_sum(self) -> str:
        return " + ".join(working.unsolved(row.mac_working) for row in self.rows if row.mac_working)

    @property
    def growth_sum(self) -> str:
        """What the layers add to the width of the receptive field."""
        terms = [
            working.growth(layer, row.field_step[1], 1)
            for layer, row in zip(self.layers, self.rows, strict=True)
            if row.field_step and isinstance(layer, (Conv, Pool))
        ]
        return " + ".join(terms) or "0"

    @property
    def stride_product(self) -> str:
        return " × ".join(["1", *(str(layer.stride[1]) for layer in self.layers if isinstance(layer, (Conv, Pool)))])


@lru_cache(maxsize=8192)
def part_of(network: Network, first: int, last: int) -> Excerpt | None:
    """Layers `first` to `last`, or None unless each feeds the next and neither end is an activation."""
    if not 1 <= first <= last <= len(network.layers):
        return None
    run = network.layers[first - 1 : last]
    if any(node.sources != (number,) for number, node in enumerate(run[1:], first)):
        return None
    named = [(node.name, node.layer) for node in run if not isinstance(node.layer, (Activation, Merge))]
    if len(run[0].sources) > 1 or any(isinstance(node.layer, Activation) for node in (run[0], run[-1])):
        return None
    if len(named) > MAX_PART_LAYERS:
        return None
    source = run[0].sources[0]
    shape = trace(network)[source - 1].output if source else network.input
    nodes = tuple(NamedLayer(name, layer, (number,)) for number, (name, layer) in enumerate(named))
    rows = trace.__wrapped__(Network(network.name, shape, nodes))
    return Excerpt(shape, tuple(layer for _, layer in named), rows, rows[-1].field is not None)
