"""A finished question: frozen, in one language, and independent of any output format."""

from collections.abc import Callable, Iterable, Mapping
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from quizgen.model.answer import Answer, Explanation, Option
from quizgen.model.commonness import Commonness
from quizgen.model.content import BOLD, FORMULA, Blocks, Span, Spans, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.values import Number, Value

MAX_PARTS = len(ascii_lowercase)

_WITH = Phrase(", with: ")
_OR = Phrase("; or: ")


class Mistake(Struct, frozen=True, gc=False):
    id: str
    name: Spans
    feedback: Blocks


class Part(Struct, frozen=True, kw_only=True, gc=False):
    """One thing that a question asks for. The only part of a question has no id and no prompt of its own."""

    id: str = ""
    prompt: Blocks = ()
    answer: Answer
    points: Number = 1
    skills: tuple[str, ...] = ()
    """The skills that it is evidence of, where that is not just the question's."""
    hints: tuple[Blocks, ...] = ()


FollowThrough = Callable[[str, Mapping[str, Value]], Answer | None]
"""The answer to a part when a student's own values replace those of earlier parts, or None if they lead nowhere."""


class Question(Struct, frozen=True, kw_only=True, gc=False):
    template: str
    skill: str
    topic: str
    lang: str
    seed: int
    given: Mapping[str, object]
    prompt: Blocks
    parts: tuple[Part, ...]
    solution: Blocks
    mistakes: Mapping[str, Mistake]
    """Every mistake behind a response that is open to the student."""
    commonness: Commonness = Commonness()
    follow_through: FollowThrough | None = None

    @property
    def in_parts(self) -> bool:
        return bool(self.parts[0].id)

    @property
    def answer(self) -> Answer:
        """The answer to a question that is not in parts."""
        assert not self.in_parts
        return self.parts[0].answer

    @property
    def options(self) -> tuple[Option, ...]:
        return () if self.in_parts else self.answer.options

    @property
    def typed_parts(self) -> list[Part]:
        """The parts that are marked without a person."""
        return [part for part in self.parts if not part.answer.needs_person]

    @property
    def traps(self) -> list[tuple[Explanation, ...]]:
        """For each known wrong response that is open to the learner, the ways to reach it."""
        if not self.in_parts:
            return self.answer.traps()
        return list(dict.fromkeys(trap for part in self.parts for trap in part.answer.traps()))

    @property
    def wording(self) -> Blocks:
        """The prompt, followed by that of each part."""
        if not self.in_parts:
            return self.prompt
        return (*self.prompt, *[block for part in self.parts for block in self.lettered(part, part.prompt)])

    def letter(self, part: Part) -> str:
        return ascii_lowercase[[each.id for each in self.parts].index(part.id)]

    def lettered(self, part: Part, blocks: Blocks) -> Blocks:
        """Blocks that start with a part's letter, such as (b)."""
        return led_by((Span(f"({self.letter(part)})", FORMULA | BOLD),), blocks)

    def with_answer(self, answer: Answer) -> "Question":
        """The same question, which is not in parts, with another answer."""
        (part,) = self.parts
        return replace(self, parts=(replace(part, answer=answer),))

    def named(self, explanations: Iterable[Explanation]) -> tuple[tuple[Mistake, ...], ...]:
        """Explanations with the wording of their mistakes."""
        return tuple([tuple([self.mistakes[each] for each in explanation]) for explanation in explanations])


def name_mistakes(ways: Iterable[Iterable[Mistake]], lang: str) -> Spans:
    """Alternative ways to reach one wrong answer, each a mistake or two made together, on one line."""
    spans: list[Span] = []
    for way in ways:
        for place, mistake in enumerate(way):
            if spans:
                spans += (_WITH if place else _OR).spans(lang)
            spans += mistake.name
    return tuple(spans)
