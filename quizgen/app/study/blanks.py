"""A question's blanks while they are being filled in, and once they are marked."""

from collections.abc import Mapping

from quizgen.model.answer import Explanation
from quizgen.model.blanks import filled_blanks
from quizgen.model.content import BLANK, BOLD, FORMULA, Blocks, Span, Spans, bold
from quizgen.model.marking import PartVerdict, Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question

EMPTY = Span("____", FORMULA)
FOLLOWED = "✓*"
FOLLOWED_MEANS = Phrase("`✓*` Right, given your earlier answers. The value from the right ones is in brackets.")
WRONG_MEANS = Phrase("`✗` Wrong or blank. The right answer is in brackets.")


def with_blanks(blocks: Blocks, shown: Mapping[str, Spans], current: Part) -> Blocks:
    """Wording in which the current blank stands out, and the others hold what is `shown` or are empty."""

    def content(part: str) -> Spans:
        return (Span(" ? ", BLANK | FORMULA),) if part == current.id else shown.get(part, (EMPTY,))

    return filled_blanks(blocks, content)


def marked_blank(part: Part, verdict: PartVerdict | None) -> Spans:
    """The sign and the learner's value, then the key unless that is what they gave. With no verdict, just the key."""
    key = part.answer.span(part.answer.key)
    if verdict is None:
        return bold([key])
    sign = FOLLOWED if verdict.follows_through else "✓" if verdict.correct else "✗"
    given = () if verdict.value is None else (Span(" "), part.answer.span(verdict.value))
    right = () if sign == "✓" else (Span(" "), Span(f"({key.text})", key.style | BOLD))
    return (Span(sign, FORMULA), *given, *right)


def marked_wording(question: Question, blocks: Blocks, verdict: Verdict | None) -> Blocks:
    parts, verdicts = {part.id: part for part in question.parts}, verdicts_by_part(verdict)
    return filled_blanks(blocks, lambda id: marked_blank(parts[id], verdicts.get(id)))


def legend(question: Question, verdict: Verdict | None, lang: str) -> list[Spans]:
    """What the signs in the marked blanks mean."""
    blanks = {part.id for part in question.parts if part.is_blank}
    marked = [part for part in (verdict.parts if verdict else ()) if part.part in blanks]
    used = {
        WRONG_MEANS: any(not part.correct for part in marked),
        FOLLOWED_MEANS: any(part.follows_through for part in marked),
    }
    return [phrase.spans(lang) for phrase, there in used.items() if there]


def verdicts_by_part(verdict: Verdict | None) -> dict[str, PartVerdict]:
    return {part.part: part for part in verdict.parts} if verdict else {}


def slips_in(verdict: Verdict) -> dict[tuple[Explanation, ...], list[str]]:
    """The explanations of each known slip, with the parts that show it. One repeated down a column is one slip."""
    slips: dict[tuple[Explanation, ...], list[str]] = {}
    by_likeliest: dict[Explanation, tuple[Explanation, ...]] = {}
    for part in verdict.parts:
        if part.explanations:
            slips.setdefault(by_likeliest.setdefault(part.explanations[0], part.explanations), []).append(part.part)
    return slips
