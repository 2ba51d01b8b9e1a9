"""What statistics need of a graded answer, as small facts that recur from student to student."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct, json

from quizgen.exams.keys import BareCopy, BareQuestion
from quizgen.exams.results import GradedAnswer, GradedCopy
from quizgen.model.question import Explanation, mistakes_in

Rival = Explanation | str
"""What a wrong answer is on every copy: the mistakes that lead to it, or a statement's text."""


class Fact(Struct, frozen=True, gc=False, array_like=True, tag=True):
    pass


class Earned(Fact, frozen=True):
    """Every answer that is not void has one."""

    points: float
    blank: bool


class Exposed(Fact, frozen=True):
    """Some answer to the question would have shown the mistake."""

    mistake: str
    as_option: bool
    answered: bool
    """So that it could have shown."""


class Luck(Fact, frozen=True):
    """The blame to expect, had the student picked as many wrong options at random."""

    mistake: str
    blame: float


class Shown(Fact, frozen=True):
    mistake: str
    blame: float
    """Below 1 where other mistakes explain the answer too."""
    lang: str
    involved: int
    """The number of mistakes that the answer may show."""


class Vote(Fact, frozen=True):
    rival: Rival
    for_rival: bool
    for_key: bool


class Given(Fact, frozen=True):
    name: str
    value: bool | int | float | str


class Variant(Fact, frozen=True):
    """The question's language, or a statement that was its key."""

    kind: Literal["lang", "statement"]
    name: str


class CopyFacts(Struct, frozen=True):
    by_slot: dict[int, bytes]
    """A line of JSON for each fact, which a class can be counted by without decoding it."""
    wordings: dict[str, str]
    """By id, the manifest's key to each mistake that the copy offers."""


_encode_lines = json.Encoder().encode_lines


def facts_of(copy: BareCopy, graded: GradedCopy) -> CopyFacts:
    by_slot: dict[int, bytes] = {}
    wordings: dict[str, str] = {}
    for answer in graded.answers:
        question = copy.questions[answer.number - 1]
        wordings |= question.feedback
        if not answer.voided:
            by_slot[answer.slot] = _encode_lines(_facts(question, answer))
    return CopyFacts(by_slot, wordings)


def _facts(question: BareQuestion, answer: GradedAnswer) -> list[Fact]:
    telling = not (answer.blank or answer.rekeyed or answer.form == "written")
    facts: list[Fact] = [Earned(answer.earned, answer.blank), Variant("lang", question.lang)]
    facts += [Given(name, value) for name, value in question.given.items() if isinstance(value, int | float | str)]
    if "statements" in question.given:
        facts += [Variant("statement", option.text) for option in question.options if option.correct]
    facts += [Exposed(mistake, bool(question.options), telling) for mistake in answer.exposed]
    if telling and not answer.overridden:
        facts += [Vote(rival, *sides) for rival, sides in _votes(question, answer).items()]
    if telling and not answer.correct and not (answer.form == "single" and len(answer.labels) > 1):
        facts += _blame(question, answer)
    return facts


def _votes(question: BareQuestion, answer: GradedAnswer) -> dict[Rival, tuple[bool, bool]]:
    """For each rival on this copy, whether the student sided with it, and whether with the key."""
    statements = question.options if "statements" in question.given else ()
    if answer.form == "several":
        agreed = {
            each.text if statements else "": (each.label in answer.labels) == (each.label in answer.key)
            for each in question.options
        }
        return {text: (not (agrees or answer.correct), agrees or answer.correct) for text, agrees in agreed.items()}
    votes: dict[Rival, tuple[bool, bool]] = {
        way: (way in answer.explanations, answer.correct)
        for each in question.options or question.wrong_answers
        for way in each.explanations
    }
    for each in statements:
        if each.label not in answer.key:
            votes[each.text] = (each.label in answer.labels and not answer.correct, answer.correct)
    return votes


def _blame(question: BareQuestion, answer: GradedAnswer) -> Iterator[Fact]:
    wrong = [option for option in question.options if option.label not in answer.key]
    picked = [option.explanations for option in wrong if option.label in answer.labels]
    for id, part in _parts([option.explanations for option in wrong], answer.exposed).items():
        yield Luck(id, min(sum(part) * len(picked) / len(wrong), 1.0))
    for id, part in _parts(picked if wrong else [answer.explanations], answer.exposed).items():
        yield Shown(id, max(part), question.lang, len(answer.mistakes))


def _parts(answers: Sequence[tuple[Explanation, ...]], exposed: tuple[str, ...]) -> dict[str, list[float]]:
    parts: dict[str, list[float]] = {}
    for explanations in answers:
        for id, part in _shared_out(explanations):
            if id in exposed:
                parts.setdefault(id, []).append(part)
    return parts


@lru_cache(maxsize=4096)
def _shared_out(explanations: tuple[Explanation, ...]) -> tuple[tuple[str, float], ...]:
    """Each explanation is taken to be as likely as another. Two mistakes made together both take its whole part."""
    return tuple((id, sum(id in way for way in explanations) / len(explanations)) for id in mistakes_in(explanations))
