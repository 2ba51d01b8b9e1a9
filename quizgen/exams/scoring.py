"""Scoring one copy from its printed key, its settled answers and the amendments in force."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from quizgen.exams.amendments import Accept, Change, Override, Rekey, Void
from quizgen.exams.keys import BareCopy, BareQuestion, Key, read_number
from quizgen.exams.paper import Student
from quizgen.exams.results import GradedAnswer, GradedCopy
from quizgen.model.question import mistakes_in
from quizgen.model.reading import normalise
from quizgen.model.values import format_number

_PLACES = 4


class Rules:
    """How one copy is scored. Of two amendments of a kind to one question, the later holds."""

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
        return round(sum(each.points for each in self.copy.questions if each.slot not in self.voided), _PLACES)

    def needs_answer(self, question: BareQuestion) -> bool:
        return question.slot not in self.voided and question.slot not in self.points

    def key(self, question: BareQuestion) -> Key:
        return self.keys.get(question.slot) or question.printed_key()

    def also_right(self, question: BareQuestion) -> list[str]:
        """Labels, or exact numbers."""
        accepted = self.accepted.get(question.slot, ())
        return sorted({each for accept in accepted for each in _meant(accept, question, self.key(question))})

    def score(self, student: Student | None, responses: Mapping[int, str]) -> GradedCopy:
        """`responses` are by question number: labels such as `AC`, a number, or a written answer's points."""
        numbered = enumerate(self.copy.questions, 1) if responses else ()
        answers = tuple([self._answer(number, question, responses.get(number, "")) for number, question in numbered])
        total = max(0.0, sum(answer.earned for answer in answers)) if self.total is None else self.total
        return GradedCopy(
            copy=self.copy.copy,
            student=student,
            lang=self.copy.lang,
            status="graded",
            # A total may have been set before a question was voided.
            score=min(round(total, _PLACES), self.maximum),
            maximum=self.maximum,
            answers=answers,
            overridden=self.total is not None,
        )

    def _answer(self, number: int, question: BareQuestion, response: str) -> GradedAnswer:
        key, also = self.key(question), self.also_right(question)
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
            earned=round(self.points.get(question.slot, earned), _PLACES),
            possible=question.points,
            correct=share >= 1,
            blank=not response,
            amended=bool(also) or question.slot in self.keys or question.slot in self.points,
            overridden=question.slot in self.points,
            key=tuple(dict.fromkeys((*(key.labels if question.options else (key.text,)), *also))),
            rekeyed=question.slot in self.keys,
            explanations=tuple({way: None for each in wrong for way in key.wrong.get(each, ())}),
            exposed=mistakes_in(tuple([way for each, ways in key.wrong.items() if each not in also for way in ways])),
        )
        return replace(answer, earned=0.0, possible=0.0, voided=True) if question.slot in self.voided else answer


def _share_of_several(question: BareQuestion, picked: set[str], rights: set[str], also: set[str]) -> float:
    """An accepted option counts for those who picked it, and against nobody."""
    if not picked:
        return 0.0
    wrongs = {option.label for option in question.options} - rights - also
    rights = rights | (also & picked)
    if picked == rights or not question.partial_credit or not rights:
        return float(picked == rights)
    return max(0.0, len(picked & rights) / len(rights) - len(picked & wrongs) / max(1, len(wrongs)))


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
