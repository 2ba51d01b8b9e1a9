"""The functions that make a layer or a network from a template's arguments, which they check."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from quizgen.bank.functions import shape
from quizgen.bank.maths import whole_number
from quizgen.subjects.cnn import arithmetic, layers
from quizgen.subjects.cnn.network import Network
from quizgen.subjects.cnn.network_file import built_in_network
from quizgen.subjects.cnn.rules import Rules


def _pair(value: Any, least: int = 1) -> layers.Pair:
    if isinstance(value, tuple):
        down, across = value
        return whole_number(down, least), whole_number(across, least)
    size = whole_number(value, least)
    return size, size


def _padding(value: Any) -> layers.Padding:
    return "same" if value == "same" else _pair(0 if value == "valid" else value, 0)


@lru_cache(maxsize=1024)
def conv(
    filters: int, kernel: Any, stride: Any = 1, padding: Any = 0, dilation: Any = 1, groups: int = 1, bias: bool = True
) -> layers.Conv:
    return layers.Conv(
        whole_number(filters),
        _pair(kernel),
        _pair(stride),
        _padding(padding),
        _pair(dilation),
        whole_number(groups),
        bool(bias),
    )


def conv_transpose(
    filters: int, kernel: Any, stride: Any = 1, padding: Any = 0, output_padding: Any = 0, bias: bool = True
) -> layers.ConvTranspose:
    return layers.ConvTranspose(
        whole_number(filters),
        _pair(kernel),
        _pair(stride),
        _padding(padding),
        (1, 1),
        1,
        bool(bias),
        _pair(output_padding, 0),
    )


def pool_maker(kind: Literal["max", "average"]) -> Callable[..., layers.Pool]:
    @lru_cache(maxsize=256)
    def pooling(kernel: Any, stride: Any = None, padding: Any = 0, ceil: bool = False) -> layers.Pool:
        return layers.Pool(
            kind, _pair(kernel), _pair(kernel if stride is None else stride), _padding(padding), bool(ceil)
        )

    return pooling


def dense(units: int, bias: bool = True) -> layers.Dense:
    return layers.Dense(whole_number(units), bool(bias))


def output_size(rules: Rules, size: int, kernel: int, stride: int = 1, padding: int = 0, dilation: int = 1) -> int:
    return arithmetic.slid_size(
        rules,
        whole_number(size),
        whole_number(kernel),
        whole_number(stride),
        whole_number(padding, 0),
        whole_number(dilation),
    )


def kernel_span(rules: Rules, kernel: int, dilation: int) -> int:
    return rules.span(whole_number(kernel), whole_number(dilation))


@lru_cache(maxsize=256)
def enlarged(network: Network | str, extra: int) -> Network:
    """A network, or a built-in one by name, on an image `extra` pixels taller and wider than its own."""
    if isinstance(network, str):
        network = built_in_network(network)
    if not whole_number(extra, 0):
        return network
    height, width, channels = network.input.dims
    return Network(network.name, shape(height + extra, width + extra, channels), network.layers)
