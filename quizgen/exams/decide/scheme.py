"""A copy's marking scheme: its printed key, as the amendments in force change it."""

from collections.abc import Sequence

from msgspec import json
from msgspec.structs import replace

from quizgen.exams.gradebook.amendments import Accept, BookletKey, Change, Override, Rekey, Reweight, Void
from quizgen.exams.keys import Key, also_accepting, number_form, read_number, rekeyed
from quizgen.exams.paper import Copy, Item
from quizgen.exams.results import PLACES
from quizgen.exams.saved_answers import restored_answer
from quizgen.exams.saved_logic import SavedFollowThrough
from quizgen.model.answer import Answer
from quizgen.model.question import Question
from quizgen.model.reading import normalise
from quizgen.model.values import Value, format_number


class MarkingScheme:
    """Of two amendments of a kind to one question, the later holds."""

    def __init__(self, copy: Copy, changes: Sequence[Change]) -> None:
        self.copy = copy
        self.voided: set[int] = set()
        self.keys: dict[int, Key] = {}
        self.accepted: dict[int, list[Accept]] = {}
        self.points: dict[int, float] = {}
        """Set by the instructor, out of the printed points."""
        self.weights: dict[int, float] = {}
        """What a printed point counts for, where a question's points were changed."""
        self.voided_parts: set[tuple[int, str]] = set()
        self.part_points: dict[tuple[int, str], float] = {}
        self.booklet_keys: dict[int, BookletKey] = {}
        self._logic: dict[int, str] = {}
        self.total: float | None = None
        for change in changes:
            if isinstance(change, Void) and change.part:
                self.voided_parts.update((slot, change.part) for slot in change.slots)
            elif isinstance(change, Void):
                self.voided.update(change.slots)
            elif isinstance(change, Rekey):
                self.keys = {slot: key for slot, key in self.keys.items() if slot not in change.slots}
                self.keys |= change.keys.get(copy.name, {})
                self.booklet_keys |= change.booklet.get(copy.name, {})
                self._logic |= change.logic
            elif isinstance(change, Accept) and change.copy in (None, copy.name):
                for slot in change.slots:
                    self.accepted.setdefault(slot, []).append(change)
            elif isinstance(change, Override) and change.copy == copy.name and change.part:
                self.part_points |= {(slot, change.part): change.points / change.weight for slot in change.slots}
            elif isinstance(change, Override) and change.copy == copy.name:
                self.points |= dict.fromkeys(change.slots, change.points / change.weight)
                self.total = self.total if change.slots else change.points
            elif isinstance(change, Reweight):
                self.weights |= {
                    each.slot: change.points / each.points for each in copy.items if each.slot in change.slots
                }
        for item in copy.items:
            # After re-keying, the right answer may not have been on offer.
            unanswerable = item.slot in self.keys and item.question.options and not self.keys[item.slot].labels
            if unanswerable and item.slot not in self.points and not self.also_right(item):
                self.voided.add(item.slot)
            if self.voided_parts and all((item.slot, part.id) in self.voided_parts for part in item.question.parts):
                self.voided.add(item.slot)

    @property
    def maximum(self) -> float:
        counted = [each for each in self.copy.items if each.slot not in self.voided]
        return round(sum(self.counted_points(each) * self.weight(each.slot) for each in counted), PLACES)

    def counted_points(self, item: Item) -> float:
        """Its printed points, less those of any part that is void."""
        void = [part for part in item.question.parts if (item.slot, part.id) in self.voided_parts]
        return item.points - sum(map(item.points_of, void))

    def weight(self, slot: int) -> float:
        return self.weights.get(slot, 1)

    def needs_answer(self, item: Item, part: str = "") -> bool:
        settled = (item.slot, part) in self.voided_parts or (item.slot, part) in self.part_points
        return not settled and item.slot not in self.voided and item.slot not in self.points

    def keyed(self, item: Item) -> Answer:
        """Its printed answer, or that of a re-key."""
        key = self.keys.get(item.slot)
        return rekeyed(item.question.answer, item.form, key) if key else item.question.answer

    def also_right(self, item: Item) -> list[Value]:
        """The labels or numbers that were accepted."""
        accepted = self.accepted.get(item.slot, ())
        return sorted({each for accept in accepted for each in _meant(accept, item, self.keyed(item))}, key=str)

    def question(self, item: Item) -> Question:
        """Its question with the answer that is in force. A re-key drops the printed working.

        In the booklet, what was accepted is left out: follow-through must still see such a value as the student's own.
        """
        if item.in_booklet:
            key = self.booklet_keys.get(item.slot)
            return _corrected(item.question, key, self._logic.get(item.slot, "")) if key else item.question
        if item.slot not in self.keys and item.slot not in self.accepted:
            return item.question
        answer = self.keyed(item)
        if also := self.also_right(item):
            answer = also_accepting(answer, also)
        question = item.question.with_answer(answer)
        return replace(question, solution=()) if item.slot in self.keys else question


def _corrected(printed: Question, key: BookletKey, logic: str) -> Question:
    answers = json.decode(key.answers)
    parts = [
        replace(part, answer=restored_answer(answers[part.id])) if part.id in answers else part
        for part in printed.parts
    ]
    return replace(
        printed,
        parts=tuple(parts),
        solution=() if key.changed else printed.solution,
        follow_through=SavedFollowThrough(logic.encode, json.decode(key.givens), printed.lang) if logic else None,
    )


def _meant(accept: Accept, item: Item, answer: Answer) -> list[Value]:
    if by_mistake := [value for value, ways in answer.wrong.items() if (accept.answer,) in ways]:
        return by_mistake
    texts = {option.label: answer.text(option.value) for option in answer.options}
    if accept.copy and accept.answer.upper() in texts:
        return [accept.answer.upper()]
    number = read_number(accept.answer)
    if item.form == "number":
        return [] if number is None else [number_form(answer).counted_as(number)]
    return [
        label
        for label, text in texts.items()
        if normalise(text) == normalise(accept.answer)
        or (number is not None and (text == format_number(number) or read_number(text) == number))
    ]
