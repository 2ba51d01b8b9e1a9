"""True or false."""

from collections.abc import Sequence
from typing import Any, Self

from quizgen.answers.text import DIRECTIONS
from quizgen.model.answer import Answer, AnswerSettings, WrongAnswers
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise
from quizgen.model.values import Value

TRUE, FALSE = Phrase("True"), Phrase("False")
_OTHER_WORDS = (Phrase("true, t, yes, y", context="typed"), Phrase("false, f, no, n", context="typed"))


class TruthAnswer(Answer, frozen=True, kw_only=True):
    """Its values are the two words of the question's language."""

    kind = "truth"
    value_types = (bool,)

    key: str
    words: tuple[str, str]
    """For true, then for false."""

    @classmethod
    def computed(cls, key: Any, accepted: tuple[Value, ...], wrong: WrongAnswers, settings: AnswerSettings) -> Self:
        true, false = TRUE.text(settings.lang), FALSE.text(settings.lang)
        right, other = (true, false) if key else (false, true)
        return cls(key=right, wrong={other: wrong.get(not key, ())}, words=(true, false))

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang)

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        sides = zip(self.words, _OTHER_WORDS, strict=True)
        return [word for word, others in sides if text == normalise(word) or others.lists(text, lang)]
