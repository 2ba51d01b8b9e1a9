"""Every right option of a list."""

import re
from collections.abc import Iterable
from typing import Self

from quizgen.answers.choice import read_label
from quizgen.model.answer import Answer, Explanation, Option, Unreadable
from quizgen.model.content import Spans
from quizgen.model.phrases import Phrase
from quizgen.model.reading import normalise
from quizgen.model.values import Labels, Value

DIRECTIONS = Phrase("Type the letter of every right option, from `A` to `{last}`.")
NONE_OF_THESE = Phrase("None of these")
NONE_STANDS_ALONE = Phrase("`{none}` says that no other option is right. Choose it alone, or leave it out.")
_NONE = Phrase("none, none of these, none of them", context="typed")


class SeveralAnswer(Answer, frozen=True, kw_only=True):
    """An option whose value is `accepted` counts for those who picked it, and against nobody."""

    kind = "several"

    key: Labels
    partial_credit: bool = False
    """If so, the score is the share of right options picked less the share of wrong ones, and at least 0."""
    none: str = ""
    """The label of a last option, "None of these", which is right when no other is. It tells that from no answer."""

    @classmethod
    def of(cls, options: Iterable[Option], partial_credit: bool = False, shuffled: bool = True, none: str = "") -> Self:
        options = tuple(options)
        key = Labels(tuple([option.label for option in options if option.correct]))
        wrong = {option.value: option.explanations for option in options if not option.correct}
        return cls(key=key, wrong=wrong, options=options, partial_credit=partial_credit, shuffled=shuffled, none=none)

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang, last=self.options[-1].label)

    def read(self, typed: str, lang: str) -> Value:
        picked = self.read_from_paper(typed, lang)
        if self.none in picked.items and len(picked.items) > 1:
            raise Unreadable(NONE_STANDS_ALONE.spans(lang, none=self.none))
        return picked

    def says_none(self, typed: str, lang: str) -> bool:
        return bool(self.none) and _NONE.lists(normalise(typed).removesuffix("."), lang)

    def read_from_paper(self, typed: str, lang: str) -> Labels:
        """The letters, even if they contradict each other."""
        if self.says_none(typed, lang):
            return Labels((self.none,))
        letters = re.sub(r"\band\b|[\W_ـ]", "", normalise(typed))
        picked = set(map(read_label, letters))
        if not picked or len(picked) < len(letters) or not picked <= {option.label for option in self.options}:
            raise Unreadable(self.directions(lang))
        return Labels(tuple(sorted(picked)))

    def score(self, value: Value) -> float:
        assert isinstance(value, Labels)
        picked = set(value.items)
        optional = {option.label for option in self.options if option.value in self.accepted}
        rights = set(self.key.items) | (optional & picked)
        wrongs = {option.label for option in self.options} - rights - optional - {self.none}
        # "None of these" is all or nothing: beside another option, it contradicts that one.
        if picked == rights or not self.partial_credit or not rights or self.none in picked:
            return float(picked == rights)
        return max(0.0, len(picked & rights) / len(rights) - len(picked & wrongs) / max(1, len(wrongs)))

    def explain(self, value: Value) -> tuple[Explanation, ...]:
        """Each wrong option that was picked has explanations of its own."""
        if not isinstance(value, Labels):
            return self.wrong.get(value, ())
        picked = [option.value for option in self.options if option.label in value.items]
        return tuple({way: None for each in picked for way in self.wrong.get(each, ())})
