"""Marking one answer, and adding up a copy's points."""

from collections.abc import Mapping

from msgspec.structs import replace

from quizgen.exams.decide.scheme import PLACES, MarkingScheme
from quizgen.exams.keys import BareQuestion
from quizgen.exams.paper import Student
from quizgen.exams.results import GradedAnswer, GradedCopy
from quizgen.model.answer import mistakes_in


def score_copy(scheme: MarkingScheme, student: Student | None, responses: Mapping[int, str]) -> GradedCopy:
    """`responses` are by question number: labels such as `AC`, a number, or a written answer's points."""
    numbered = enumerate(scheme.copy.questions, 1) if responses else ()
    answers = tuple([mark_answer(scheme, number, question, responses.get(number, "")) for number, question in numbered])
    total = max(0.0, sum(answer.earned for answer in answers)) if scheme.total is None else scheme.total
    return GradedCopy(
        copy=scheme.copy.copy,
        student=student,
        lang=scheme.copy.lang,
        status="graded",
        # A total may have been set before a question was voided.
        score=min(round(total, PLACES), scheme.maximum),
        maximum=scheme.maximum,
        answers=answers,
        overridden=scheme.total is not None,
    )


def mark_answer(scheme: MarkingScheme, number: int, question: BareQuestion, response: str) -> GradedAnswer:
    key, also = scheme.key(question), scheme.also_right(question)
    labels = tuple(response) if question.options else ()
    picked = labels or ((question.exact(response, key),) if response and question.form == "number" else ())
    if question.form == "written":
        share = float(response or 0) / question.points if question.points else 0.0
    elif question.form == "several":
        share = _share_of_several(question, set(labels), set(key.labels), set(also))
    else:
        share = float(len(picked) == 1 and picked[0] in (*key.labels, *also, key.number))
    earned = share * question.points if share or not picked else 0.0 - question.penalty
    # Two options for a single choice show no one mistake.
    wrong = [each for each in picked if each not in also] if len(picked) == 1 or question.form == "several" else []
    answer = GradedAnswer(
        number=number,
        slot=question.slot,
        template=question.template,
        form=question.form,
        labels=labels,
        response="" if question.form == "written" else ", ".join(labels) or response,
        earned=round(scheme.points.get(question.slot, earned), PLACES),
        possible=question.points,
        correct=share >= 1,
        blank=not response,
        amended=bool(also) or question.slot in scheme.keys or question.slot in scheme.points,
        overridden=question.slot in scheme.points,
        key=tuple(dict.fromkeys((*(key.labels if question.options else (key.text,)), *also))),
        rekeyed=question.slot in scheme.keys,
        explanations=tuple({way: None for each in wrong for way in key.wrong.get(each, ())}),
        exposed=mistakes_in(tuple([way for each, ways in key.wrong.items() if each not in also for way in ways])),
    )
    return replace(answer, earned=0.0, possible=0.0, voided=True) if question.slot in scheme.voided else answer


def _share_of_several(question: BareQuestion, picked: set[str], rights: set[str], also: set[str]) -> float:
    """An accepted option counts for those who picked it, and against nobody."""
    if not picked:
        return 0.0
    wrongs = {option.label for option in question.options} - rights - also
    rights = rights | (also & picked)
    if picked == rights or not question.partial_credit or not rights:
        return float(picked == rights)
    return max(0.0, len(picked & rights) / len(rights) - len(picked & wrongs) / max(1, len(wrongs)))
