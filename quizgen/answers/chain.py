"""Numbers in order, such as the width after each layer."""

from collections.abc import Sequence
from typing import Any

from quizgen.answers.number import lists_near
from quizgen.model.answer import Answer
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import read_chains
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Number, Value

DIRECTIONS = Phrase("Type {count} number.", "Type {count} numbers in order, with spaces between them.")


class ChainAnswer(Answer, frozen=True, kw_only=True):
    kind = "chain"
    value_types = (Chain,)

    key: Chain

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang, count=len(self.key.items))

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        return [chain for chain in read_chains(text) if len(chain.items) == len(self.key.items)]

    @staticmethod
    def magnitude(value: Any) -> Number:
        chain: Chain = value
        return sum(chain.items)

    def near_values(self, dice: Dice) -> tuple[Sequence[Value], Sequence[Value]]:
        below, above = ([Chain(items) for items in side] for side in lists_near(self.key.items, dice))
        return below, above
