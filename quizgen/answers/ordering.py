"""Numbered things, to be put in order."""

from collections.abc import Sequence

from quizgen.answers.arrangement import Arrangement, lead_and_rest
from quizgen.model.answer import bare_text
from quizgen.model.content import BOLD, FORMULA, Block, Group, Paragraph, Span, Spans
from quizgen.model.phrases import Phrase
from quizgen.model.values import Value

DIRECTIONS = Phrase("Type the numbers from `1` to `{last}` in the right order, each once, with spaces between them.")


class OrderingAnswer(Arrangement, frozen=True, kw_only=True):
    """A value lists the choices' numbers from first to last.

    Each thing that has to be moved to mend the order costs two things' share, as a swapped pair would. At one share,
    a random order would earn nearly half the points.
    """

    kind = "ordering"

    def spelled_out(self, value: Value) -> Block:
        blocks: list[Block] = []
        for pick in filter(None, self.picks(value)):
            lead, rest = lead_and_rest(self.choices[pick - 1])
            blocks += (Paragraph((Span(f"({pick})", FORMULA | BOLD), Span(" "), *lead)), *rest)
        return Group(tuple(blocks))

    def directions(self, lang: str) -> Spans:
        return DIRECTIONS.spans(lang, last=len(self.choices))

    def readings(self, text: str, lang: str) -> Sequence[Value]:
        return [value for value in super().readings(text, lang) if not _repeats(self.picks(value))]

    def read_from_paper(self, typed: str, lang: str) -> Value:
        return self._only_reading(super().readings(bare_text(typed), lang), lang)

    def right_places(self, value: Value) -> tuple[bool, ...]:
        """The most places that are in the right order among themselves. The others have to be moved."""
        picks = self.picks(value)
        # On paper a number may be written twice. It is then in no one place.
        ranks = {
            place: self.key.items.index(pick) for place, pick in enumerate(picks) if pick and picks.count(pick) < 2
        }
        runs: list[tuple[int, ...]] = []
        for place, rank in ranks.items():
            runs.append((*max([run for run in runs if ranks[run[-1]] < rank], key=len, default=()), place))
        longest = max(runs, key=len, default=())
        return tuple([place in longest and len(longest) > 1 for place in range(len(picks))])

    def score(self, value: Value) -> float:
        places = self.right_places(value)
        return float(value in self.accepted) or max(len(places) - 2 * places.count(False), 0) / len(places)

    def shows_slip(self, picks: Sequence[int], slip: Sequence[int]) -> bool:
        """A slip is two things the wrong way round, as in `4 2 - -`."""
        return [pick for pick in picks if pick in slip[:2]] == list(slip[:2])

    def slip_span(self, slip: Value) -> Span:
        return Span("{} → {}".format(*self.picks(slip)), FORMULA)


def _repeats(picks: Sequence[int]) -> bool:
    filled = [pick for pick in picks if pick]
    return len(set(filled)) < len(filled)
