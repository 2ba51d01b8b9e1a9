"""The graded answers regrouped by slot, each with what its copy asked and how its student did elsewhere."""

from sys import intern
from typing import Any

import numpy as np
from msgspec import Struct

from quizgen.exams.analysis import Floats
from quizgen.exams.results import GradedAnswer, Results, Slot
from quizgen.model.question import Explanation


class Choice(Struct, frozen=True, gc=False):
    explanations: tuple[Explanation, ...]
    text: str
    """Kept only for a statement."""
    label: str = ""
    correct: bool = False


class Asked(Struct, frozen=True, gc=False):
    """The part of a `PrintedQuestion` that statistics need."""

    given: dict[str, Any]
    """Grids and other lists are kept as None."""
    lang: str
    options: tuple[Choice, ...]
    wrong_answers: tuple[Choice, ...]

    @property
    def has_statements(self) -> bool:
        return "statements" in self.given


class _AskedCopy(Struct, frozen=True):
    questions: tuple[Asked, ...]


class Observation(Struct, frozen=True, gc=False):
    copy: str
    asked: Asked
    answer: GradedAnswer


class SlotAnswers(Struct, frozen=True):
    """The arrays run parallel to `observations`."""

    slot: Slot
    observations: list[Observation]
    earned: Floats
    ability: Floats
    """The student's points on the other questions, scaled up where some of those were voided on their copy."""

    @property
    def credit(self) -> Floats:
        """The share of the points, from 0 to 1. A penalty counts as no credit."""
        return np.clip(self.earned / self.slot.points, 0, 1)


def _compact(asked: Asked, pool: dict[Choice, Choice]) -> Asked:
    """Without the text of computed answers, most choices recur across copies and can be kept once."""

    def pooled(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
        if not asked.has_statements:
            choices = tuple([Choice(each.explanations, "", each.label, each.correct) for each in choices])
        return tuple([pool.setdefault(each, each) for each in choices])

    given = {intern(name): None if isinstance(value, list) else value for name, value in asked.given.items()}
    return Asked(given, intern(asked.lang), pooled(asked.options), pooled(asked.wrong_answers))


def answers_by_slot(results: Results) -> tuple[list[SlotAnswers], Floats]:
    """Also the points, by student and slot, of the copies on which every one of those slots counts."""
    graded = results.graded
    seen: dict[int, list[tuple[int, Observation]]] = {slot.slot: [] for slot in results.slots}
    pool: dict[Choice, Choice] = {}
    for row, copy in enumerate(graded):
        questions = results.manifest.copy_as(copy.copy, _AskedCopy).questions
        for answer in copy.answers:
            if not answer.voided:
                seen[answer.slot].append(
                    (row, Observation(copy.copy, _compact(questions[answer.number - 1], pool), answer))
                )
    slots = [slot for slot in results.slots if seen[slot.slot] and slot.points and not slot.voided]
    earned, possible = np.zeros((2, len(graded), len(slots)))
    for column, slot in enumerate(slots):
        rows = [row for row, _ in seen[slot.slot]]
        earned[rows, column] = [each.answer.earned for _, each in seen[slot.slot]]
        possible[rows, column] = slot.points
    totals, maxima, maximum = earned.sum(axis=1), possible.sum(axis=1), sum(slot.points for slot in slots)
    columns = []
    for column, slot in enumerate(slots):
        counted = possible[:, column] > 0
        own = earned[counted, column]
        scale = (maximum - slot.points) / np.maximum(maxima[counted] - slot.points, 1e-9)
        ability = np.round((totals[counted] - own) * scale, 9)
        columns.append(SlotAnswers(slot, [each for _, each in seen[slot.slot]], own, ability))
    return columns, earned[(possible > 0).all(axis=1)]
