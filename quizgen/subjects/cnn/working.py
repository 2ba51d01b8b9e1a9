"""A layer's description and sums as formulas. They use technical terms only, so they serve every language."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from quizgen.model.values import Shape
from quizgen.subjects.cnn.layers import (
    Activation,
    BatchNorm,
    Conv,
    ConvTranspose,
    Dense,
    Flatten,
    GlobalPool,
    Layer,
    Pair,
    Pool,
)
from quizgen.subjects.cnn.rules import RIGHT


class Terms(Struct, frozen=True):
    """A layer's description in pieces, for a template to word in its own language."""

    kind: str
    """Empty where the layer's name says it."""
    window: str = ""
    filters: int = 0
    units: int = 0
    lacks_bias: bool = False

    @property
    def label(self) -> str:
        """All there is to say of a layer without filters or units."""
        return f"{self.kind} {self.window}".strip()


def _pair(pair: Pair | str) -> str:
    if isinstance(pair, str):
        return pair
    return str(pair[0]) if pair[0] == pair[1] else f"({pair[0]},{pair[1]})"


@lru_cache(maxsize=1024)
def describe(layer: Layer) -> str:
    match layer:
        case Conv() | Pool():
            return _describe_window(layer)
        case Dense():
            return f"dense, {layer.units:,} unit{'' if layer.units == 1 else 's'}{'' if layer.bias else ', no bias'}"
        case GlobalPool():
            return f"global {layer.kind} pool"
        case BatchNorm():
            return "batch norm"
        case Flatten():
            return "flatten"
        case Activation():
            return layer.name


@lru_cache(maxsize=1024)
def terms(layer: Layer, name: str) -> Terms:
    kind = _kind(layer)
    if "".join(filter(str.isalpha, name.lower())) == kind.replace(" ", "").replace("average", "avg"):
        kind = ""
    if isinstance(layer, Dense):
        return Terms(kind, units=layer.units, lacks_bias=not layer.bias)
    if not isinstance(layer, (Conv, Pool)):
        return Terms(kind)
    window = f"{_kernel(layer)}, {_moves(layer)}"
    return Terms(kind, window, layer.filters, 0, not layer.bias) if isinstance(layer, Conv) else Terms(kind, window)


def _kind(layer: Layer) -> str:
    if isinstance(layer, Conv):
        return "transposed conv" if isinstance(layer, ConvTranspose) else "conv"
    return f"{layer.kind} pool" if isinstance(layer, Pool) else "dense" if isinstance(layer, Dense) else describe(layer)


def _describe_window(layer: Conv | Pool) -> str:
    if isinstance(layer, Pool):
        return f"{_kind(layer)} {_kernel(layer)}, {_moves(layer)}"
    filters = f"{layer.filters:,} filter{'' if layer.filters == 1 else 's'}"
    return f"{_kind(layer)} {_kernel(layer)}, {filters}, {_moves(layer)}{'' if layer.bias else ', no bias'}"


def _kernel(layer: Conv | Pool) -> str:
    return f"{layer.kernel[0]}×{layer.kernel[1]}"


def _moves(layer: Conv | Pool) -> str:
    """The stride, the padding, and any rarer settings."""
    text = f"stride {_pair(layer.stride)}, padding {_pair(layer.padding)}"
    if isinstance(layer, Pool):
        return f"{text}, ceil mode" if layer.ceil else text
    if isinstance(layer, ConvTranspose) and any(layer.output_padding):
        text += f", output padding {_pair(layer.output_padding)}"
    if layer.dilation != (1, 1):
        text += f", dilation {_pair(layer.dilation)}"
    if layer.groups > 1:
        text += f", {layer.groups} groups"
    return text


def _both_axes(formula: Callable[[int], str]) -> str:
    """The formula down and across, or once if they are the same."""
    return "; ".join(dict.fromkeys(map(formula, (0, 1))))


def _span(layer: Conv | Pool, axis: int) -> int:
    return RIGHT.span(layer.kernel[axis], layer.dilation[axis] if isinstance(layer, Conv) else 1)


def size(layer: Layer, before: Shape, after: Shape) -> str:
    if isinstance(layer, Flatten) and len(before.dims) > 1:
        return f"{' × '.join(map(str, before.dims))} = {after.size:,}"
    if not isinstance(layer, (Conv, Pool)):
        return ""

    def along(axis: int) -> str:
        n, out, stride, span = before.dims[axis], after.dims[axis], layer.stride[axis], _span(layer, axis)
        if isinstance(layer.padding, str):
            return f"{n} × {stride} = {out}" if isinstance(layer, ConvTranspose) else f"⌈{n}/{stride}⌉ = {out}"
        padding = layer.padding[axis]
        if isinstance(layer, ConvTranspose):
            extra = layer.output_padding[axis]
            edges = (f" − 2 × {padding}" if padding else "") + (f" + {extra}" if extra else "")
            return f"({n} − 1) × {stride} + {span}{edges} = {out}"
        padded = f"{n} + 2 × {padding}" if padding else n
        moves = f"({padded} − {span})/{stride}"
        if isinstance(layer, Pool) and layer.ceil:
            dropped = (out - 1) * stride < n + 2 * padding - span
            return f"⌈{moves}⌉ + 1{' − 1' if dropped else ''} = {out}"
        return f"⌊{moves}⌋ + 1 = {out}"

    return _both_axes(along)


def _filter(layer: Conv, before: Shape) -> str:
    depth = f"({before.channels}/{layer.groups})" if layer.groups > 1 else before.channels
    return f"{layer.kernel[0]} × {layer.kernel[1]} × {depth}"


def parameters(layer: Layer, before: Shape, total: int) -> str:
    if isinstance(layer, (Conv, Dense)):
        each, count = (
            (_filter(layer, before), layer.filters) if isinstance(layer, Conv) else (f"{before.size:,}", layer.units)
        )
        return f"{f'({each} + 1)' if layer.bias else each} × {count:,} = {total:,}"
    return f"2 × {before.channels} = {total:,}" if isinstance(layer, BatchNorm) else ""


def macs(layer: Layer, before: Shape, after: Shape, total: int) -> str:
    if isinstance(layer, Conv):
        visited = before if isinstance(layer, ConvTranspose) else after
        return f"({_filter(layer, before)}) × {layer.filters} × ({visited.height} × {visited.width}) = {total:,}"
    return f"{before.size:,} × {layer.units:,} = {total:,}" if isinstance(layer, Dense) else ""


def field(layer: Conv | Pool, before: Pair, jump: Pair, after: Pair) -> str:
    return _both_axes(lambda axis: f"{before[axis]} + {growth(layer, jump, axis)} = {after[axis]}")


def growth(layer: Conv | Pool, jump: Pair, axis: int) -> str:
    """What a layer adds to the receptive field."""
    return f"({_span(layer, axis)} − 1) × {jump[axis]}"


def unsolved(working: str) -> str:
    """One of these sums without its result, for a hint."""
    return "; ".join(each.rpartition(" = ")[0] for each in working.split("; "))
