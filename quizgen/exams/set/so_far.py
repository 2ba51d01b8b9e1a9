"""The questions that a copy has so far, which a further one must neither repeat nor give away."""

import re
from collections.abc import Mapping

from msgspec import Struct

from quizgen.model.content import plain_text
from quizgen.model.question import Question
from quizgen.model.records import numbers_of
from quizgen.model.values import Number, Shape, format_value
from quizgen.questions.series import Identity

_VALUE = re.compile(r"\d+(?: × \d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_SHORTEST_TELLING = 3
"""In characters. A shorter number turns up by chance, and tells nothing."""


UsedNumbers = Mapping[str, frozenset[str]]
"""By template, the `numbers_of` each question that a make-up must not repeat."""
NONE_USED: UsedNumbers = {}


class _Facts(Struct, frozen=True):
    """The shapes and numbers of a network that one question shows, and those that it asks for."""

    network: object
    shown: set[str]
    asked: set[str]
    in_parts: bool

    def clashes_with(self, other: "_Facts") -> bool:
        repeats_a_part = (self.in_parts or other.in_parts) and self.asked & other.asked
        tells = self.asked & other.shown or other.asked & self.shown or repeats_a_part
        return bool(tells) and self.network == other.network


class QuestionsSoFar:
    def __init__(self, used: UsedNumbers = NONE_USED, may_tell: bool = False) -> None:
        self.used, self._may_tell = used, may_tell
        self.seen: set[Identity] = set()
        self._facts: list[_Facts] = []

    def admit(self, question: Question) -> bool:
        """Notes a question, unless it and another about the same network show or ask again what one of them asks."""
        if (used := self.used.get(question.template)) and numbers_of(question.template, question.given) in used:
            return False
        if self._may_tell or (network := question.given.get("network")) is None:
            return True
        shown = set(_VALUE.findall(_THOUSANDS.sub("", plain_text(question.wording))))
        keys = [part.answer.typed_form.key for part in question.parts]
        asked = {_THOUSANDS.sub("", format_value(key)) for key in keys if isinstance(key, Shape | Number)}
        telling = {key for key in asked - shown if len(key) >= _SHORTEST_TELLING}
        facts = _Facts(network, shown, telling, question.in_parts)
        if any(map(facts.clashes_with, self._facts)):
            return False
        self._facts.append(facts)
        return True
