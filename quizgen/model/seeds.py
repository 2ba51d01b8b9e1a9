"""Randomness that is the same on every machine and Python version."""

from collections.abc import Sequence
from hashlib import blake2b
from random import Random, SystemRandom
from typing import TypeVar

Item = TypeVar("Item")


def derive_seed(seed: int, *purpose: object) -> int:
    """An unrelated seed for each purpose. With `seed + i`, neighbouring seeds would share their questions."""
    return int.from_bytes(blake2b(repr((seed, *purpose)).encode(), digest_size=8).digest()) >> 1


def random_seed() -> int:
    """Too many values to try them all, and few enough for any JSON reader to keep exactly."""
    return SystemRandom().getrandbits(53)


class Dice:
    """Built on `Random.random` alone, the one method whose stream Python promises to keep."""

    __slots__ = ("unit",)

    def __init__(self, seed: int, *purpose: object) -> None:
        self.unit = Random(derive_seed(seed, *purpose)).random

    def below(self, limit: int) -> int:
        return int(self.unit() * limit)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.unit() * len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        unit = self.unit
        return sorted(items, key=lambda _: unit())
