"""The layers of a network, as plain descriptions."""

from typing import Literal

from msgspec import Struct

Pair = tuple[int, int]
"""Down, then across."""

Padding = Pair | Literal["same"]
"""Cells added on each side, or Keras's "same"."""


class DoesNotFit(ArithmeticError):
    """A layer cannot be applied to its input. The message gives the sizes."""


class Conv(Struct, frozen=True):
    filters: int
    kernel: Pair
    stride: Pair = (1, 1)
    padding: Padding = (0, 0)
    dilation: Pair = (1, 1)
    groups: int = 1
    bias: bool = True


class ConvTranspose(Conv, frozen=True):
    output_padding: Pair = (0, 0)


class Pool(Struct, frozen=True):
    kind: Literal["max", "average"]
    kernel: Pair
    stride: Pair
    padding: Padding = (0, 0)
    ceil: bool = False


class GlobalPool(Struct, frozen=True):
    kind: Literal["max", "average"] = "average"


class BatchNorm(Struct, frozen=True):
    pass


class Activation(Struct, frozen=True):
    """Anything that acts on each value alone and learns nothing."""

    name: str = "relu"


class Flatten(Struct, frozen=True):
    pass


class Dense(Struct, frozen=True):
    units: int
    bias: bool = True


Layer = Conv | Pool | GlobalPool | BatchNorm | Activation | Flatten | Dense
