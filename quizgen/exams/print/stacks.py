"""Stacks: the copies in one language and size of print, which lie together in exam.pdf and are equally long."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from quizgen.exams.paper import Recipient
from quizgen.render.pdf.copy_length import USUAL_SETTINGS, Front

SAMPLES = 8
"""How many copies of a stack are laid out to choose its length."""


class Kind(NamedTuple):
    large_print: bool
    lang: str


class Stack(Struct, frozen=True):
    """Where the copies of one kind lie in exam.pdf."""

    kind: Kind
    copies: int
    pages_each: int
    start: int
    """Its first page, from 0."""

    @property
    def end(self) -> int:
        return self.start + self.copies * self.pages_each


def kind_of(recipient: Recipient) -> Kind:
    return Kind(recipient.large_print, recipient.lang)


def by_kind(recipients: Sequence[Recipient]) -> dict[Kind, list[Recipient]]:
    """In the order of printing: the most numerous first."""
    kinds: dict[Kind, list[Recipient]] = {}
    for recipient in recipients:
        kinds.setdefault(kind_of(recipient), []).append(recipient)
    return dict(sorted(kinds.items(), key=lambda each: -len(each[1])))


def stacks_of(recipients: Sequence[Recipient], pages: Mapping[Kind, int]) -> dict[Kind, Stack]:
    """`pages` has the length of a whole copy of each kind."""
    stacks, start = {}, 0
    for kind, members in by_kind(recipients).items():
        stacks[kind] = Stack(kind, len(members), pages[kind], start)
        start = stacks[kind].end
    return stacks


def common_length(samples: Sequence[Front], sides: int) -> int:
    """The fewest pages that hold most of the samples in full-size type, and the rest in type a little smaller."""
    settings = [sample.lengths() for sample in samples]
    usual = [min(islice(each, USUAL_SETTINGS)) for each in settings]
    length = whole_leaves(sorted(usual)[3 * (len(usual) - 1) // 4], sides)
    for needed, tighter in zip(usual, settings, strict=True):
        if needed > length:
            length = max(length, whole_leaves(min([needed, *tighter]), sides))
    return length


def whole_leaves(pages: int, sides: int) -> int:
    return pages + -pages % sides
