"""Putting each response to the marker, and adding up a copy's points."""

from fractions import Fraction

from msgspec.structs import replace

from quizgen.answers.choice import ChoiceAnswer
from quizgen.exams.decide.booklet import Entries
from quizgen.exams.decide.responses import Responses
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.keys import number_form
from quizgen.exams.paper import Item, Student, points_earned
from quizgen.exams.results import PLACES, GradedAnswer, GradedCopy
from quizgen.exams.score.booklet import mark_booklet_answer
from quizgen.model.answer import mistakes_behind
from quizgen.model.marking import Verdict, mark_values
from quizgen.model.question import Question
from quizgen.model.values import Labels, Value


def score_copy(scheme: MarkingScheme, student: Student | None, responses: Responses) -> GradedCopy:
    numbered = enumerate(scheme.copy.items, 1) if responses else ()
    answers = tuple([mark_answer(scheme, number, item, responses.get(number, "")) for number, item in numbered])
    total = max(0.0, sum(answer.earned for answer in answers)) if scheme.total is None else scheme.total
    return GradedCopy(
        copy=scheme.copy.name,
        student=student,
        lang=scheme.copy.lang,
        status="graded",
        # A total may have been set before a question was voided.
        score=min(round(total, PLACES), scheme.maximum),
        maximum=scheme.maximum,
        answers=answers,
        overridden=scheme.total is not None,
    )


def verdict_on(scheme: MarkingScheme, item: Item, question: Question, response: str) -> Verdict:
    """`question` is the item's, as amended."""
    value: Value | None
    if not response:
        value = None
    elif item.form == "written":
        value = Fraction(response) / Fraction(str(item.points)) if item.points else 0
    elif item.form == "number":
        value = number_form(scheme.keyed(item)).counted_as(Fraction(response))
        # The key's tolerance has been applied. It must not reach the rounded number, or an accepted one.
        question = question.with_answer(replace(number_form(question.answer), tolerance=0))
    elif isinstance(question.answer, ChoiceAnswer):
        value = question.answer.picked(response)
    else:
        value = Labels(tuple(response))
    return mark_values(question, {"": value})


def mark_answer(scheme: MarkingScheme, number: int, item: Item, response: str | Entries) -> GradedAnswer:
    if not isinstance(response, str):
        return mark_booklet_answer(scheme, number, item, response)
    question, also, rekey = scheme.question(item), scheme.also_right(item), scheme.keys.get(item.slot)
    answer, written = question.answer, item.form == "written"
    verdict = verdict_on(scheme, item, question, response)
    earned = points_earned(verdict.score, bool(response), item.points, 0 if written else item.penalty)
    labels = tuple(response) if answer.options else ()
    if answer.options:
        key = [option.label for option in scheme.keyed(item).options if option.correct]
    else:
        key = [rekey.text if rekey else answer.text(answer.key)]
    weight = scheme.weight(item.slot)
    graded = GradedAnswer(
        number=number,
        slot=item.slot,
        template=question.template,
        form=item.form,
        labels=labels,
        response="" if written else ", ".join(labels) or response,
        earned=round(scheme.points.get(item.slot, earned) * weight, PLACES),
        possible=round(item.points * weight, PLACES),
        correct=verdict.correct,
        blank=not response,
        amended=bool(also or rekey) or item.slot in scheme.points,
        overridden=item.slot in scheme.points,
        key=tuple(dict.fromkeys([*key, *map(str, also)])),
        rekeyed=bool(rekey),
        explanations=verdict.explanations,
        exposed=mistakes_behind((answer.typed_form if written else answer).wrong),
    )
    return replace(graded, earned=0.0, possible=0.0, voided=True) if item.slot in scheme.voided else graded
