"""A copy's marking scheme: its printed key, as the amendments in force change it."""

from collections.abc import Sequence

from quizgen.exams.gradebook.amendments import Accept, Change, Override, Rekey, Void
from quizgen.exams.keys import BareCopy, BareQuestion, Key, read_number
from quizgen.model.reading import normalise
from quizgen.model.values import format_number

PLACES = 4
"""The decimal places to which points are kept."""


class MarkingScheme:
    """Of two amendments of a kind to one question, the later holds."""

    def __init__(self, copy: BareCopy, changes: Sequence[Change]) -> None:
        self.copy = copy
        self.voided: set[int] = set()
        self.keys: dict[int, Key] = {}
        self.accepted: dict[int, list[Accept]] = {}
        self.points: dict[int, float] = {}
        self.total: float | None = None
        for change in changes:
            if isinstance(change, Void):
                self.voided.update(change.slots)
            elif isinstance(change, Rekey):
                self.keys = {slot: key for slot, key in self.keys.items() if slot not in change.slots}
                self.keys |= change.keys.get(copy.copy, {})
            elif isinstance(change, Accept) and change.copy in (None, copy.copy):
                for slot in change.slots:
                    self.accepted.setdefault(slot, []).append(change)
            elif isinstance(change, Override) and change.copy == copy.copy:
                self.points |= dict.fromkeys(change.slots, change.points)
                self.total = self.total if change.slots else change.points
        for question in copy.questions:
            # After re-keying, the right answer may not have been on offer.
            unanswerable = question.options and question.slot in self.keys and not self.keys[question.slot].labels
            if unanswerable and question.slot not in self.points and not self.also_right(question):
                self.voided.add(question.slot)

    @property
    def maximum(self) -> float:
        return round(sum(each.points for each in self.copy.questions if each.slot not in self.voided), PLACES)

    def needs_answer(self, question: BareQuestion) -> bool:
        return question.slot not in self.voided and question.slot not in self.points

    def key(self, question: BareQuestion) -> Key:
        return self.keys.get(question.slot) or question.printed_key()

    def also_right(self, question: BareQuestion) -> list[str]:
        """Labels, or exact numbers."""
        if not (accepted := self.accepted.get(question.slot)):
            return []
        return sorted({each for accept in accepted for each in _meant(accept, question, self.key(question))})


def _meant(accept: Accept, question: BareQuestion, key: Key) -> list[str]:
    if by_mistake := [response for response, ways in key.wrong.items() if (accept.answer,) in ways]:
        return by_mistake
    if accept.copy and accept.answer.upper() in [option.label for option in question.options]:
        return [accept.answer.upper()]
    number = read_number(accept.answer)
    if question.form == "number":
        return [] if number is None else [question.exact(str(number), key)]
    return [
        option.label
        for option in question.options
        if normalise(option.text) == normalise(accept.answer)
        or (number is not None and (option.text == format_number(number) or read_number(option.text) == number))
    ]
