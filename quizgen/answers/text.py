"""A word or a short phrase."""

import re
import unicodedata
from fnmatch import fnmatchcase
from typing import Any, Self

from quizgen.model.answer import Answer, AnswerSettings, Unreadable, WrongAnswers
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise
from quizgen.model.values import Value, format_value

DIRECTIONS = Phrase("Type an answer.")
NEED_MARKS = Phrase("That could be more than one word. Type it with its hamza, dots and vowel marks.")

# Letters that everyday Arabic writing, and the Persian keyboard, swap. A tatweel only stretches a word.
_ARABIC_LETTERS = str.maketrans("أإآٱىیةؤئک", "ااااييهءءك", "ـ")
_VOWELS = "\u064b-\u0652\u0670"
_LETTER_AND_VOWELS = re.compile(f"([^{_VOWELS}])([{_VOWELS}]*)")


class TextAnswer(Answer, frozen=True, kw_only=True):
    """In an accepted text, `*` matches anything and `\\*` is a star."""

    kind = "text"
    value_types = (str,)

    key: str
    case_matters: bool = False

    @classmethod
    def computed(cls, key: Any, accepted: tuple[Value, ...], wrong: WrongAnswers, settings: AnswerSettings) -> Self:
        return cls(key=key, accepted=accepted, wrong=wrong, case_matters=settings.case_matters)

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang)

    def read(self, typed: str, lang: str) -> Value:
        """An exact match goes first, then another spelling of the same word, then a pattern."""
        text = self._plain(typed)
        if not text:
            raise Unreadable(self.directions(lang))
        known = [(self._plain(value), value) for value in (self.key, *self.wrong)]
        known += [(self._plain(value), self.key) for value in self.accepted]
        forms = (text, text.removesuffix("."))
        if exact := [value for form in forms for spelling, value in known if spelling == form]:
            return exact[0]
        alike = {value for form in forms for spelling, value in known if _same_word(spelling, form)}
        if len(alike) > 1:
            raise Unreadable(NEED_MARKS.spans(lang))
        if alike:
            return alike.pop()
        return self.key if any(_fits(text, self._plain(pattern)) for pattern in self.accepted) else text

    def _plain(self, value: Value) -> str:
        return normalise(format_value(value), self.case_matters)


def _same_word(one: str, other: str) -> bool:
    """Vowel marks may be left out, but two different ones on a letter make two words."""
    ones, others = (_LETTER_AND_VOWELS.findall(_with_plain_letters(text)) for text in (one, other))
    return len(ones) == len(others) and all(
        letter == other_letter and (set(vowels) <= set(other_vowels) or set(vowels) >= set(other_vowels))
        for (letter, vowels), (other_letter, other_vowels) in zip(ones, others, strict=True)
    )


def _with_plain_letters(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_ARABIC_LETTERS)


def _fits(text: str, pattern: str) -> bool:
    if "*" not in pattern:
        return False
    text, pattern = (re.sub(f"[{_VOWELS}]", "", _with_plain_letters(each)) for each in (text, pattern))
    return fnmatchcase(text, re.sub(r"[?[]", r"[\g<0>]", pattern).replace("\\*", "[*]"))
