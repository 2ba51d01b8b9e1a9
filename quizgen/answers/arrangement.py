"""What matching and ordering share: numbered things to pick from, and a response of one number for each place."""

import re
from collections.abc import Sequence

from quizgen.model.answer import Answer, Explanation
from quizgen.model.content import FORMULA, Block, Blocks, Bullets, Group, Paragraph, Span, Spans
from quizgen.model.values import Chain, Value

BLANK = 0
"""In a response, a place that was left empty."""
MAX_ITEMS = 26

_BLANKS = ("-", "?", "؟", "_")


class Arrangement(Answer, frozen=True, kw_only=True):
    """Its values are chains as long as the key. Each key of `wrong` is a response with only one slip filled in.

    The question's or part's prompt ends with its `listing`.
    """

    key: Chain
    choices: Blocks
    """What is picked from, numbered from 1 in this order."""

    @property
    def listing(self) -> Block:
        """All that has to be seen to answer."""
        return numbered(self.choices)

    def stem(self, prompt: Blocks) -> Blocks:
        """The prompt without the listing, for a medium that lays the items out in its own way."""
        return prompt[:-1] if prompt[-1:] == (self.listing,) else prompt

    def picks(self, value: Value) -> tuple[int, ...]:
        """A number for each place. One that is missing, or names no choice, is a blank."""
        given = value.items if isinstance(value, Chain) else ()
        numbers = [int(each) if each in range(len(self.choices) + 1) else BLANK for each in given]
        return tuple([*numbers, *[BLANK] * len(self.key.items)][: len(self.key.items)])

    def right_places(self, value: Value) -> tuple[bool, ...]:
        """For each place, whether it earns credit."""
        raise NotImplementedError

    def shows_slip(self, picks: Sequence[int], slip: Sequence[int]) -> bool:
        raise NotImplementedError

    def slip_span(self, slip: Value) -> Span:
        """One of the keys of `wrong`, in short."""
        raise NotImplementedError

    def spelled_out(self, value: Value) -> Block:
        """A response with the things that its numbers stand for."""
        raise NotImplementedError

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        words = re.findall(r"[^\s,;>→←()\[\]]+", re.sub(r"[-=]+>", " ", text))
        places = len(self.key.items)
        if len(words) == 1 and re.fullmatch(r"\d+(-\d+)+", words[0]) and words[0].count("-") == places - 1:
            words = words[0].split("-")
        elif len(words) == 1 and len(self.choices) < 10:
            words = list(words[0])
        known = {str(number): number for number in range(len(self.choices) + 1)} | dict.fromkeys(_BLANKS, BLANK)
        if len(words) != places or not all(word in known for word in words):
            return []
        numbers = tuple([known[word] for word in words])
        return [Chain(numbers)] if any(numbers) else []

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """Each known slip that the response holds has explanations of its own."""
        picks = self.picks(value)
        made = [ways for slip, ways in self.wrong.items() if self.shows_slip(picks, self.picks(slip))]
        return tuple({way: None for ways in made for way in ways})

    def can_carry(self, value: Value) -> bool:
        return False

    def span(self, value: Value) -> Span:
        return Span(self.text(value), FORMULA)

    def text(self, value: Value) -> str:
        return " ".join([str(number or "-") for number in self.picks(value)])


def numbered(blocks: Blocks) -> Bullets:
    entries = [lead_and_rest(block) for block in blocks]
    below = tuple([rest for _, rest in entries])
    return Bullets(tuple([lead for lead, _ in entries]), True, below if any(below) else ())


def lead_and_rest(block: Block) -> tuple[Spans, Blocks]:
    """The words that a block starts with, if it starts with a paragraph, and all that follows them."""
    blocks = block.blocks if isinstance(block, Group) and not block.quoted else (block,)
    return (blocks[0].spans, blocks[1:]) if isinstance(blocks[0], Paragraph) else ((), blocks)
