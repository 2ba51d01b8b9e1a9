"""Network files, JSON or YAML: an `input` shape and a list of `layers`."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from quizgen.bank.front_matter import parse_fields
from quizgen.bank.source import BUILT_IN, Node, read_text
from quizgen.model import reading
from quizgen.model.errors import UserError, suggestion
from quizgen.model.files import decode_text, read_bytes
from quizgen.model.phrases import Message
from quizgen.model.values import Shape, format_value
from quizgen.subjects.cnn import layers
from quizgen.subjects.cnn import network as graph

MAX_BYTES = 2_000_000
MAX_LAYERS = 5000
MAX_SETTING = 10**7

_SURROGATES = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_ACTIVATIONS = "relu relu6 leakyrelu elu gelu silu swish hardswish sigmoid tanh softmax dropout activation identity"
_UNCOUNTED_ACTIVATIONS = ("prelu", "glu", "crelu", "maxout")
_TYPE_ALIASES = {
    "convolution": "conv",
    **dict.fromkeys(("transposedconv", "conv2dtranspose", "deconv"), "convtranspose"),
    "maxpooling": "maxpool",
    **dict.fromkeys(("averagepool", "averagepooling", "avgpooling"), "avgpool"),
    **dict.fromkeys(("globalavgpool", "globalaveragepool", "globalaveragepooling"), "gap"),
    **dict.fromkeys(("bn", "batchnormalization"), "batchnorm"),
    **dict.fromkeys(("fc", "linear"), "dense"),
    **dict.fromkeys(("concat", "cat"), "concatenate"),
}
_KEY_ALIASES = {
    **dict.fromkeys(("kernel_size", "pool_size", "window"), "kernel"),
    "strides": "stride",
    "out_channels": "filters",
    "out_features": "units",
    "dilation_rate": "dilation",
    "use_bias": "bias",
    "ceil_mode": "ceil",
    "inputs": "from",
}
_CHANNELS_FIRST = {
    **dict.fromkeys(("channelsfirst", "chw", "nchw"), True),
    **dict.fromkeys(("channelslast", "hwc", "nhwc"), False),
}
_IMAGE_CHANNELS = 4
"""The most that an image has."""
_PYTORCH_TERMS = re.compile(r"out_channels|out_features|ceil_mode|Linear|[A-Z]\w+2d")


def _whole_numbers(node: Node, least: int, counts: tuple[int, ...]) -> tuple[int, ...]:
    # 4.0 is 4, but 4.000 may be four thousand.
    shapes = reading.read_shapes(re.sub(r"\.00?\b", "", reading.normalise(node.source()[:100])))
    dims = shapes[0].dims if shapes else ()
    if len(dims) not in counts or not all(type(dim) is int and least <= dim <= MAX_SETTING for dim in dims):
        raise node.error(
            "expected {counts} whole number from {least} to {most:,}, not '{text}'.",
            "expected {counts} whole numbers from {least} to {most:,}, not '{text}'.",
            count=max(counts),
            counts=1 if counts == (1,) else Message("{one} or {other}", one=min(counts), other=max(counts)),
            least=least,
            most=MAX_SETTING,
            text=node.source()[:40],
        )
    return dims


def _pair(node: Node, least: int = 1) -> layers.Pair:
    dims = _whole_numbers(node, least, (1, 2))
    return dims[0], dims[-1]


def _padding(node: Node) -> layers.Padding:
    word = node.source().lower()
    return "same" if word == "same" else (0, 0) if word == "valid" else _pair(node, 0)


def _flag(node: Node) -> bool:
    word = node.text().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise node.error("expected true or false, not '{word}'.", word=word)
    return word in ("true", "yes", "1")


_SETTINGS: dict[str, Callable[[Node], Any]] = {
    **dict.fromkeys(("filters", "groups", "units"), lambda node: _whole_numbers(node, 1, (1,))[0]),
    **dict.fromkeys(("kernel", "stride", "dilation"), _pair),
    **dict.fromkeys(("bias", "ceil"), _flag),
    "padding": _padding,
    "output_padding": lambda node: _pair(node, 0),
}


def _pool(kind: Literal["max", "average"]) -> Callable[..., layers.Pool]:
    return lambda kernel, stride=None, **settings: layers.Pool(kind, kernel, stride or kernel, **settings)


_CONV = ("stride", "padding", "dilation", "groups", "bias")
_TYPES: dict[str, tuple[Callable[..., layers.Layer | graph.Merge], tuple[str, ...], tuple[str, ...]]] = {
    # How to make it, the settings that it needs, and those that it may have.
    "conv": (layers.Conv, ("filters", "kernel"), _CONV),
    "convtranspose": (layers.ConvTranspose, ("filters", "kernel"), (*_CONV, "output_padding")),
    "maxpool": (_pool("max"), ("kernel",), ("stride", "padding", "ceil")),
    "avgpool": (_pool("average"), ("kernel",), ("stride", "padding", "ceil")),
    "gap": (layers.GlobalPool, (), ()),
    "batchnorm": (layers.BatchNorm, (), ()),
    "flatten": (layers.Flatten, (), ()),
    "dense": (layers.Dense, ("units",), ("bias",)),
    "add": (partial(graph.Merge, "add"), (), ()),
    "concatenate": (partial(graph.Merge, "concatenate"), (), ()),
    **{name: (partial(layers.Activation, name), (), ()) for name in _ACTIVATIONS.split()},
}


def _squeezed(name: str) -> str:
    """A name without its capitals, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", name.lower())


def built_in_networks() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUILT_IN / "networks").glob("*.yaml"))}


@cache
def built_in_network(name: str) -> graph.Network:
    path = built_in_networks()[name]
    return _read_network(path, read_text(path))


def load_network(name: str) -> graph.Network:
    """A file, or else a built-in network, whose name may be written as `VGG16` or `vgg-16`."""
    path, known = Path(name), built_in_networks()
    matches = [each for each in known if _squeezed(name) in (_squeezed(each), each.partition("-")[0])]
    if matches and not path.is_file():
        return built_in_network(matches[0])
    if not path.suffix and len(path.parts) < 2 and not path.exists():
        raise UserError(
            "There is no network or file '{name}'. The built-in networks are: {known}.",
            name=name,
            known=", ".join(known),
        )
    return _read_network(path, decode_text(read_bytes(path, MAX_BYTES), path))


def _lower_keys(node: Node) -> dict[str, Node]:
    """The fields that have a value, under our own spelling of each key."""
    fields = {}
    for written, value in node.fields().items():
        key = _KEY_ALIASES.get(written.lower(), written.lower())
        if key in fields:
            raise value.error("'{key}' is given twice.", key=key)
        if value.value not in ("", "null"):
            fields[key] = value
    return fields


def _read_network(path: Path, text: str) -> graph.Network:
    text = re.sub(r"(?m)^[ \t]*(//|```).*", "", text)
    # JSON escapes an emoji as two halves, which YAML refuses.
    root = parse_fields(path, 1, _SURROGATES.sub(lambda pair: json.loads(f'"{pair[0]}"'), text))
    fields = _lower_keys(root) if isinstance(root.value, dict) else {}
    if not {"input", "layers"} <= fields.keys() or not isinstance(entries := fields["layers"].value, list):
        raise root.error("a network file holds one network: 'input', such as [32, 32, 3], and a list of 'layers'.")
    if not 1 <= len(entries) <= MAX_LAYERS:
        raise fields["layers"].error("a network has from 1 to {max_layers:,} layers.", max_layers=MAX_LAYERS)
    numbers = {"input": 0}
    kinds: Counter[str] = Counter()
    settings = [{"type": entry} if isinstance(entry.value, str) else _lower_keys(entry) for entry in entries]
    chosen = {each["name"].text() for each in settings if "name" in each}
    nodes = []
    for entry, each in zip(entries, settings, strict=True):
        kind, layer = _read_layer(entry, each)
        kinds[kind] += 1
        name = each["name"].text() if "name" in each else f"{kind}{kinds[kind]}"
        while "name" not in each and name in chosen:
            name += "'"
        if name in numbers:
            raise entry.error("the name '{name}' is already taken.", name=name)
        nodes.append(graph.NamedLayer(name, layer, _read_sources(entry, each, layer, numbers)))
        numbers[name] = len(nodes)
    name = fields["name"].text() if "name" in fields else path.stem
    network = graph.Network(name, _read_input(fields, any(map(_in_pytorch_terms, entries))), tuple(nodes))
    try:
        graph.trace(network)
    except graph.LayerDoesNotFit as error:
        raise entries[error.number - 1].error("{error}.", error=error) from None
    return network


def _read_input(fields: dict[str, Node], in_pytorch_terms: bool) -> Shape:
    """The input as height × width × channels. One that may be channels first is refused unless the file says which."""
    dims = _whole_numbers(fields["input"], 1, (3, 1))
    if len(dims) == 1:
        return Shape(dims)
    first, middle, last = dims
    if stated := fields.get("data_format"):
        order = _squeezed(stated.text())
        if order not in _CHANNELS_FIRST:
            raise stated.error("expected channels_first or channels_last, not '{stated}'.", stated=stated.text())
        return Shape((middle, last, first) if _CHANNELS_FIRST[order] else dims)
    plainly_last = first == middle or last <= _IMAGE_CHANNELS < first
    if not plainly_last and (middle == last or first <= _IMAGE_CHANNELS or in_pytorch_terms):
        raise fields["input"].error(
            "the channels of {dims} may be the {first} or the last {last}. Add the line 'data_format: "
            "channels_first' (PyTorch's order) or 'data_format: channels_last' (Keras's).",
            dims=format_value(Shape(dims)),
            first=first,
            last=last,
        )
    return Shape(dims)


def _in_pytorch_terms(layer: Node) -> bool:
    fields = layer.fields() if isinstance(layer.value, dict) else {"type": layer}
    written = " ".join([*fields, *(node.text() for key, node in fields.items() if key.lower() == "type")])
    return bool(_PYTORCH_TERMS.search(written))


def _read_layer(entry: Node, fields: dict[str, Node]) -> tuple[str, layers.Layer | graph.Merge]:
    if "type" not in fields:
        raise entry.error("a layer needs a 'type', such as conv or maxpool.")
    written = _squeezed(fields["type"].text()).removesuffix("2d")
    kind = _TYPE_ALIASES.get(written, written)
    if kind not in _TYPES:
        advice = suggestion(written, _TYPES)
        raise entry.error("unknown layer type '{type}'. {advice}", type=fields["type"].text(), advice=advice)
    make, needed, optional = _TYPES[kind]
    # An activation or a dropout rate changes no shape or count. A conv's `rate` is TensorFlow's word for dilation.
    ignored = ("activation",) if "dilation" in optional else ("activation", "rate")
    allowed = ("type", "name", "from", *ignored, *needed, *optional)
    for key, node in fields.items():
        if key not in allowed:
            raise node.error(
                "a {kind} layer has no setting '{key}'. {advice}", kind=kind, key=key, advice=suggestion(key, allowed)
            )
    if "activation" in fields and _squeezed(fields["activation"].source()) in _UNCOUNTED_ACTIVATIONS:
        raise fields["activation"].error("this activation has parameters or changes the shape, which cannot be traced.")
    if missing := [key for key in needed if key not in fields]:
        raise entry.error("this {kind} layer needs '{missing}'.", kind=kind, missing=missing[0])
    return kind, make(**{key: _SETTINGS[key](node) for key, node in fields.items() if key in _SETTINGS})


def _read_sources(entry: Node, fields: dict[str, Node], layer: object, numbers: dict[str, int]) -> tuple[int, ...]:
    sources = []
    for node in fields["from"].items() if "from" in fields else ():
        if node.text() not in numbers:
            raise node.error(
                "no layer above is named '{node}'. {advice}", node=node.text(), advice=suggestion(node.text(), numbers)
            )
        sources.append(numbers[node.text()])
    previous = len(numbers) - 1
    if not isinstance(layer, graph.Merge):
        if len(sources) > 1:
            raise entry.error("only add and concatenate take several layers in 'from'.")
        return tuple(sources) or (previous,)
    if not sources:
        raise entry.error("say what to {kind}, as in 'from: [conv1, conv3]'.", kind=layer.kind)
    return tuple(sources) if len(sources) > 1 else (previous, *sources)
