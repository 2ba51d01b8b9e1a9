"""A finished question: frozen, in one language, and independent of any output format."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from quizgen.model.content import Block, Blocks, Span, Spans, value_block
from quizgen.model.phrases import Phrase
from quizgen.model.values import Labels, Number, Value

LABELS = "ABCDEFGH"

Explanation = tuple[str, ...]
"""The ids of one mistake, or of two made together."""


@lru_cache(maxsize=1024)
def mistakes_in(explanations: tuple[Explanation, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([mistake for explanation in explanations for mistake in explanation]))


def mistakes_behind(wrong_answers: Mapping[Value, tuple[Explanation, ...]]) -> tuple[str, ...]:
    return mistakes_in(tuple([explanation for why in wrong_answers.values() for explanation in why]))


class Mistake(Struct, frozen=True, gc=False):
    id: str
    name: Spans
    feedback: Blocks


_WITH = Phrase(en=", with: ", ar="، مع: ")
_OR = Phrase(en="; or: ", ar="؛ أو: ")


def name_mistakes(ways: Iterable[Iterable[Mistake]], lang: str) -> Spans:
    """Alternative ways to reach one wrong answer, each a mistake or two made together, on one line."""
    spans: list[Span] = []
    for way in ways:
        for place, mistake in enumerate(way):
            spans += (*((_WITH if place else _OR).spans(lang) if spans else ()), *mistake.name)
    return tuple(spans)


class Option(Struct, frozen=True, gc=False):
    label: str
    value: Value
    content: Block
    correct: bool
    explanations: tuple[Explanation, ...] = ()
    """Each one alone leads to this option."""


class Question(Struct, frozen=True, kw_only=True, gc=False):
    template: str
    skill: str
    topic: str
    lang: str
    seed: int
    given: Mapping[str, object]
    prompt: Blocks
    solution: Blocks
    answer: Value
    unit: str = ""
    decimals: int | None = None
    """Numbers are shown to this many places, and typed ones are rounded to it before they are compared."""
    tolerance: Number = 0
    """How far a typed number may be from the key, or from a known wrong answer, and still count as it."""
    spellings: Mapping[Value, Value] = {}
    """Other ways to give an answer, and what each stands for. In text, `*` matches anything."""
    case_matters: bool = False
    options: tuple[Option, ...] = ()
    """Empty when the answer is to be typed."""
    shuffled: bool = True
    """False where the options must be shown in this order, because wording refers to them or the author asks it."""
    wrong_answers: Mapping[Value, tuple[Explanation, ...]]
    """Where the known mistakes lead. A mistake that happens to give the key on these numbers is absent."""
    mistakes: Mapping[str, Mistake]
    """Every mistake named in `wrong_answers`."""

    @property
    def key(self) -> Option | None:
        """The right option, where there is just one to pick."""
        return None if self.several else next((option for option in self.options if option.correct), None)

    @property
    def several(self) -> bool:
        """Whether every right option must be picked."""
        return isinstance(self.answer, Labels)

    @property
    def true_or_false(self) -> bool:
        """Only there does a spelling stand for something other than the key."""
        return any(meaning != self.answer for meaning in self.spellings.values())

    @property
    def traps(self) -> list[tuple[Explanation, ...]]:
        """What leads to each option or, for a typed question, to each known wrong answer."""
        return [option.explanations for option in self.options] or [*self.wrong_answers.values()]

    def offering(self, label: str, value: Value) -> "Question":
        """The same question with one of its `wrong_answers` in place of a wrong option."""
        new = Option(label, value, value_block(value, self.unit, self.decimals), False, self.wrong_answers[value])
        return replace(self, options=tuple([new if each.label == label else each for each in self.options]))

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """Of several picked options, each wrong one has its own explanations."""
        if isinstance(value, Labels):
            return tuple({way: None for each in self.options if each.label in value.items for way in each.explanations})
        return self.wrong_answers.get(value, ())

    def ways_to(self, value: Value) -> tuple[tuple[Mistake, ...], ...]:
        """The known ways to reach a wrong answer."""
        return tuple([tuple([self.mistakes[each] for each in way]) for way in self.explain(value)])
