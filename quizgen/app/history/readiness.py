"""The expected mock score, as `stats` and the home page report it. `exams.mock.readiness` works it out."""

from typing import ClassVar

from msgspec import Struct

from quizgen.model.content import FORMULA, Blocks, Bullets, Paragraph, Span, Spans, bold
from quizgen.model.phrases import Phrase

READINESS = Phrase("Expected mock score")
LIKELY_RANGE = Phrase(
    "About 4 times in 5, a mock of {count} question today would score from {low:.0%} to {high:.0%}.",
    "About 4 times in 5, a mock of {count} questions today would score from {low:.0%} to {high:.0%}.",
)


class Gain(Struct, frozen=True):
    """What knowing one skill for certain would add to the expected score."""

    skill: str
    title: str
    gain: float

    @property
    def spans(self) -> Spans:
        return (Span(f"+{self.gain:.0%}", FORMULA),)


class Readiness(Struct, frozen=True):
    """Shares of the default mock's points."""

    BEST_GAINS: ClassVar = Phrase("What would raise it most:")

    expected: float
    low: float
    high: float
    questions: int
    gains: list[Gain]
    """The largest first."""

    def heading(self, lang: str) -> Spans:
        return (*READINESS.spans(lang), Span(": "), Span(f"{self.expected:.0%}", FORMULA))

    def range_spans(self, lang: str) -> Spans:
        return LIKELY_RANGE.spans(lang, count=self.questions, low=self.low, high=self.high)

    def blocks(self, lang: str) -> Blocks:
        gains = [
            (*each.spans, Span(f" {each.title}: "), Span(f"quizgen learn {each.skill}", FORMULA)) for each in self.gains
        ]
        advice = (Paragraph(self.BEST_GAINS.spans(lang)), Bullets(tuple(gains))) if gains else ()
        return (Paragraph((*bold(self.heading(lang)), Span(". "), *self.range_spans(lang))), *advice)
