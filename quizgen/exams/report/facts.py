"""What statistics need of a graded answer, as small facts that recur from student to student."""

from typing import Literal

from msgspec import Struct, json

from quizgen.exams.paper import Copy
from quizgen.exams.results import BookletAnswer, GradedAnswer, GradedCopy
from quizgen.model.answer import Explanation, mistakes_in
from quizgen.model.question import Question
from quizgen.model.records import option_records

Explanations = tuple[Explanation, ...]
Rival = Explanation | str
"""What a wrong answer is on every copy: the mistakes that lead to it, or a statement's text."""
_UNKNOWN_NUMBERS = 10
"""A wrong number counts as a pick among the known wrong answers and this many others."""


class Fact(Struct, frozen=True, gc=False, array_like=True, tag=True):
    pass


class Earned(Fact, frozen=True):
    """Every answer that is not void has one."""

    points: float
    blank: bool


class PartEarned(Fact, frozen=True):
    """Every part that is not void has one, unless the points of its whole question were set."""

    part: str
    score: float
    blank: bool
    follows_through: bool
    mistakes: tuple[str, ...]


class Exposed(Fact, frozen=True):
    """Some answer to the question would have shown the mistake."""

    mistake: str
    as_option: bool
    answered: bool
    """So that it could have shown."""
    by_guessing: float
    """The chance that a blind guess fits the mistake."""


class Picked(Fact, frozen=True):
    """A wrong answer. Each wrong option is given as the mistakes that lead to it."""

    picked: tuple[tuple[str, ...], ...]
    passed_over: tuple[tuple[str, ...], ...]
    certain: tuple[str, ...]
    """The mistakes without which the answer cannot be explained."""
    lang: str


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
    wordings: dict[str, dict[str, tuple[str, int]]]
    """By language and id, a copy and a place on it that has the wording of each mistake."""


_encode_lines = json.Encoder().encode_lines


def facts_of(copy: Copy, graded: GradedCopy) -> CopyFacts:
    by_slot: dict[int, bytes] = {}
    wordings: dict[str, dict[str, tuple[str, int]]] = {}
    for answer in graded.answers:
        question = copy.items[answer.number - 1].question
        wordings.setdefault(question.lang, {}).update(dict.fromkeys(question.mistakes, (copy.name, answer.number - 1)))
        if not answer.voided:
            by_slot[answer.slot] = _encode_lines(_facts(question, answer))
    return CopyFacts(by_slot, wordings)


def _facts(question: Question, answer: GradedAnswer) -> list[Fact]:
    telling = not (answer.blank or answer.rekeyed or answer.form == "written")
    facts: list[Fact] = [Earned(answer.earned, answer.blank), Variant("lang", question.lang)]
    facts += [Given(name, value) for name, value in question.given.items() if isinstance(value, int | float | str)]
    if isinstance(answer, BookletAnswer):
        return facts + _booklet_facts(question, answer, telling)
    if "statements" in question.given:
        facts += [Variant("statement", question.answer.text(each.value)) for each in question.options if each.correct]
    picked, passed_over = _wrong_options(question, answer)
    wrong = [mistakes_in(option) for option in picked + passed_over]
    for mistake in answer.exposed:
        fitting = max(sum(mistake in option for option in wrong), 1)
        by_guessing = 1 - 0.5**fitting if answer.form == "several" else fitting / (len(wrong) + 1)
        facts.append(Exposed(mistake, bool(question.options), telling, by_guessing))
    if telling and not answer.overridden:
        facts += [Vote(rival, *sides) for rival, sides in _votes(question, answer).items()]
    if telling and not answer.correct and not (answer.form == "single" and len(answer.labels) > 1):
        facts.append(_picked(picked, passed_over, answer, question.lang))
    return facts


def _booklet_facts(question: Question, answer: BookletAnswer, telling: bool) -> list[Fact]:
    """A question is one chance to show a mistake, however many of its parts could show it."""
    parts = [(part, graded) for part, graded in zip(question.parts, answer.parts, strict=True) if not graded.voided]
    facts: list[Fact] = [
        PartEarned(each.id, each.score, each.blank, each.follows_through, mistakes_in(each.explanations))
        for _, each in parts
        if each.id and not answer.overridden
    ]
    answered = [(part, graded) for part, graded in parts if graded.response]
    picked = list(dict.fromkeys([graded.explanations for _, graded in answered if not graded.correct]))
    traps = dict.fromkeys([trap for part, _ in answered for trap in part.answer.traps() if trap])
    passed_over = [trap for trap in traps if trap not in picked] + [()] * _UNKNOWN_NUMBERS
    wrong = [mistakes_in(ways) for ways in picked + passed_over]
    for mistake in answer.exposed:
        fitting = sum(mistake in each for each in wrong)
        facts.append(Exposed(mistake, False, telling and fitting > 0, max(fitting, 1) / (len(wrong) + 1)))
    if telling and not answer.overridden:
        for way in dict.fromkeys([way for trap in traps for way in trap if len(way) == 1]):
            open_to_it = [graded for part, graded in answered if any(way in trap for trap in part.answer.traps())]
            made = way in answer.explanations
            facts.append(Vote(way, made, not made and all(graded.correct for graded in open_to_it)))
    if telling and picked:
        facts.append(_picked(picked, passed_over, answer, question.lang))
    return facts


def _picked(picked: list[Explanations], passed_over: list[Explanations], answer: GradedAnswer, lang: str) -> Picked:
    certain = {id for ways in picked for id in mistakes_in(ways) if all(id in way for way in ways)}
    chosen, others = _exposed_mistakes(picked, answer), _exposed_mistakes(passed_over, answer)
    return Picked(chosen, others, tuple(sorted(certain)), lang)


def _votes(question: Question, answer: GradedAnswer) -> dict[Rival, tuple[bool, bool]]:
    """For each rival on this copy, whether the student sided with it, and whether with the key."""
    options = option_records(question.answer)
    statements = options if "statements" in question.given else ()
    if answer.form == "several":
        agreed = {
            each.text if statements else "": (each.label in answer.labels) == (each.label in answer.key)
            for each in options
        }
        return {text: (not (agrees or answer.correct), agrees or answer.correct) for text, agrees in agreed.items()}
    votes: dict[Rival, tuple[bool, bool]] = {
        way: (way in answer.explanations, answer.correct) for ways in question.traps for way in ways
    }
    for each in statements:
        if each.label not in answer.key:
            votes[each.text] = (each.label in answer.labels and not answer.correct, answer.correct)
    return votes


def _wrong_options(question: Question, answer: GradedAnswer) -> tuple[list[Explanations], list[Explanations]]:
    """The explanations of each wrong option that was picked, and of each that was not."""
    if not question.options:
        others = [ways for ways in question.answer.typed_form.wrong.values() if ways != answer.explanations]
        return [answer.explanations], others + [()] * _UNKNOWN_NUMBERS
    wrong = [option for option in question.options if option.label not in answer.key]
    picked = [option.explanations for option in wrong if option.label in answer.labels]
    return picked, [option.explanations for option in wrong if option.label not in answer.labels]


def _exposed_mistakes(options: list[Explanations], answer: GradedAnswer) -> tuple[tuple[str, ...], ...]:
    """Sorted, so that students who answered alike share one fact."""
    return tuple(sorted(tuple(sorted(set(mistakes_in(option)).intersection(answer.exposed))) for option in options))
