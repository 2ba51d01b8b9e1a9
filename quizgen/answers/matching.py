"""Lettered items, each to be matched with one of some numbered choices."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from quizgen.answers.arrangement import BLANK, Arrangement, lead_and_rest, numbered
from quizgen.answers.choice import read_label
from quizgen.model.content import BOLD, FORMULA, Block, Blocks, Group, Paragraph, Span, Spans, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.values import Value

DIRECTIONS = Phrase("Type a number for each of `A` to `{last}`, in that order, with spaces between them.")
PICK_FROM = Phrase("Pick from these.")
PICK_FREELY = Phrase("Pick from these. Each may be used once, more than once or not at all.")

_PAIR = re.compile(r"([^\W\d_])ـ?[ =:.)>→←-]*(\d+)[\s,;]*")


class MatchingAnswer(Arrangement, frozen=True, kw_only=True):
    """Each item earns an equal share. A choice may suit several items, or none."""

    kind = "matching"

    items: Blocks
    """Lettered from A, in this order."""
    caption: Spans = ()
    """The line above the choices."""

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.key.items)]

    @property
    def listing(self) -> Block:
        items = [block for place in range(len(self.items)) for block in self._lettered(place)]
        return Group((*items, Paragraph(self.caption), numbered(self.choices)))

    def _lettered(self, place: int) -> Blocks:
        lead, rest = lead_and_rest(self.items[place])
        return (Paragraph((Span(self.letters[place], FORMULA | BOLD), Span(". ", BOLD), *lead)), *rest)

    def spelled_out(self, value: Value) -> Block:
        blocks: list[Block] = []
        for place, pick in enumerate(self.picks(value)):
            lead, rest = lead_and_rest(self.choices[pick - 1]) if pick else ((), ())
            picked = (Paragraph((Span(f"({pick or '-'})", FORMULA | BOLD), Span(" "), *lead)), *rest)
            *above, last = self._lettered(place)
            on_one_line = isinstance(last, Paragraph) and led_by((*last.spans, Span(" —")), picked)
            blocks += (*above, *(on_one_line or (last, *picked)))
        return Group(tuple(blocks))

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang, last=self.letters[-1])

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        """Pairs such as `A3 B1` are read too, in any order."""
        if pairs := _PAIR.findall(text):
            picks = {read_label(letter): number for letter, number in pairs}
            if _PAIR.sub("", text) or len(picks) < len(pairs) or not picks.keys() <= set(self.letters):
                return []
            text = " ".join([picks.get(letter, "-") for letter in self.letters])
        return super().readings(text, lang)

    def right_places(self, value: Value) -> tuple[bool, ...]:
        return tuple([pick == right for pick, right in zip(self.picks(value), self.key.items, strict=True)])

    def score(self, value: Value) -> float:
        return float(value in self.accepted) or sum(self.right_places(value)) / len(self.key.items)

    def shows_slip(self, picks: Sequence[int], slip: Sequence[int]) -> bool:
        """A slip is one wrong pairing, as in `- 3 -`."""
        return all(wrong in (pick, BLANK) for pick, wrong in zip(picks, slip, strict=True))

    def slip_span(self, slip: Value) -> Span:
        pairs = zip(self.letters, self.picks(slip), strict=True)
        return Span(" ".join([f"{letter}{pick}" for letter, pick in pairs if pick]), FORMULA)
