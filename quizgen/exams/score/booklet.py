"""Marking a question of the booklet, part by part and with follow-through, under the amendments in force."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.number import NumberAnswer
from quizgen.exams.decide.booklet import Entries
from quizgen.exams.decide.entries import Entry
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.amendments import Accept
from quizgen.exams.keys import also_accepting
from quizgen.exams.paper import Item, points_earned
from quizgen.exams.results import PLACES, BookletAnswer, GradedPart
from quizgen.model.answer import Unreadable, mistakes_in
from quizgen.model.marking import PartVerdict, Verdict, mark_values, read_part
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise
from quizgen.model.values import Number, Value


def mark_booklet_answer(scheme: MarkingScheme, number: int, item: Item, entries: Entries) -> BookletAnswer:
    question, slot, weight = scheme.question(item), item.slot, scheme.weight(item.slot)
    verdict = mark_values(question, {part.id: entries.get(part.id, Entry()).value for part in question.parts})
    parts = [
        _graded_part(scheme, item, question, part, entries.get(part.id, Entry()), marked)
        for part, marked in zip(question.parts, verdict.parts, strict=True)
    ]
    counted = [(part, graded) for part, graded in zip(question.parts, parts, strict=True) if not graded.voided]
    possible, blank = scheme.counted_points(item), all(graded.blank for _, graded in counted)
    earned = sum([graded.score * item.points_of(part) for part, graded in counted])
    earned = min(scheme.points.get(slot, points_earned(earned, not blank, 1, item.penalty)), possible)
    explanations = tuple({way: None for _, graded in counted for way in graded.explanations})
    traps = tuple([way for part, _ in counted for trap in part.answer.traps() for way in trap])
    voided, rekeyed = slot in scheme.voided, any(part.rekeyed for part in parts)
    return BookletAnswer(
        number=number,
        slot=slot,
        template=question.template,
        form=item.form,
        labels=(),
        response="" if question.in_parts else parts[0].response,
        earned=0.0 if voided else round(earned * weight, PLACES),
        possible=0.0 if voided else round(possible * weight, PLACES),
        correct=all(graded.correct for _, graded in counted),
        blank=blank,
        voided=voided,
        amended=rekeyed
        or slot in scheme.points
        or any(part.voided or part.overridden or part.accepted for part in parts),
        overridden=slot in scheme.points,
        key=() if question.in_parts else (parts[0].key,),
        rekeyed=rekeyed,
        explanations=explanations,
        exposed=tuple(dict.fromkeys([mistake for way in traps for mistake in way] + [*mistakes_in(explanations)])),
        parts=tuple(parts),
    )


def _graded_part(
    scheme: MarkingScheme, item: Item, question: Question, part: Part, entry: Entry, marked: PartVerdict
) -> GradedPart:
    place, points, answer = (item.slot, part.id), item.points_of(part), part.answer
    accepts = [each for each in scheme.accepted.get(item.slot, ()) if each.part in ("", part.id)]
    score = _with_accepted(part, marked, accepts, question.lang) if accepts else marked.score
    accepted, overridden = score > marked.score, place in scheme.part_points
    if overridden:
        score = min(round(scheme.part_points[place] / points, PLACES), 1) if points else 1
    voided = item.slot in scheme.voided or place in scheme.voided_parts
    possible = 0.0 if voided else points * scheme.weight(item.slot)
    rekey = scheme.booklet_keys.get(item.slot)
    return GradedPart(
        id=part.id,
        response="" if answer.needs_person else entry.text,
        labels=answer.labels(entry.value) if answer.options and entry.value is not None else (),
        earned=round(score * possible, PLACES),
        possible=round(possible, PLACES),
        score=score,
        blank=not entry.text and not overridden,
        follows_through=marked.follows_through and not overridden,
        key=", ".join(answer.labels(answer.key)) if answer.options else answer.span(answer.key).text,
        # A corrected template may name mistakes whose wording was never printed.
        explanations=tuple([way for way in marked.explanations if score < 1 and set(way) <= set(question.mistakes)]),
        met=None if overridden else entry.met,
        voided=voided,
        overridden=overridden,
        accepted=accepted and not overridden,
        rekeyed=rekey is not None and part.id in rekey.changed,
    )


def _with_accepted(part: Part, marked: PartVerdict, accepts: Sequence[Accept], lang: str) -> float:
    """A part's score. An accepted mistake also counts where it was made on the student's own earlier values."""
    if marked.value is None or part.answer.needs_person:
        return marked.score
    # Where an answer is made of several picks, one accepted slip does not excuse the others.
    is_one_value = not isinstance(part.answer, Arrangement) and part.answer.kind != "several"
    if is_one_value and any((each.answer,) in marked.explanations for each in accepts):
        return 1.0
    values = [value for each in accepts for value in accepted_values(part, each, lang)]
    if part.answer.kind == "several":
        return max(marked.score, also_accepting(part.answer, values).score(marked.value))
    return 1.0 if _counted(part, marked.value) in values else marked.score


def _counted(part: Part, value: Value) -> Value:
    answer = part.answer
    return answer.counted_as(value) if isinstance(answer, NumberAnswer) and isinstance(value, Number) else value


def accepted_values(part: Part, accept: Accept, lang: str) -> list[Value]:
    """What an amendment makes right in one part: where a mistake leads, an option, or a value."""
    answer = part.answer
    by_mistake = [value for value, ways in answer.wrong.items() if (accept.answer,) in ways]
    if by_mistake or answer.needs_person:
        return [] if isinstance(answer, Arrangement) else by_mistake
    # A value is meant for one part.
    if accept.part != part.id:
        return []
    if answer.options:
        return [
            option.value
            for option in answer.options
            if normalise(answer.text(option.value)) == normalise(accept.answer)
            or (accept.copy and option.label == accept.answer.upper())
        ]
    # Numbered choices are in another order on each copy.
    if accept.copy or not isinstance(answer, Arrangement):
        with suppress(Unreadable):
            return [_counted(part, read_part(part, accept.answer, lang))]
    return []


def verdict_of(answer: BookletAnswer) -> Verdict:
    """As the learner's log takes it: without the parts that are void."""
    parts = [
        PartVerdict(
            part=each.id,
            value=None,
            score=each.score,
            follows_through=each.follows_through,
            explanations=each.explanations,
        )
        for each in answer.parts
        if not each.voided
    ]
    if answer.overridden and answer.form == "written":
        parts = [replace(parts[0], score=answer.earned / answer.possible if answer.possible else 1)]
        return Verdict(tuple(parts), parts[0].score)
    possible = sum([each.possible for each in answer.parts])
    return Verdict(tuple(parts), sum([each.earned for each in answer.parts]) / possible if possible else 0.0)
