"""What the headers of a table mean for one exam: a slot, a template, or a question in the booklet, and its part."""

import re
from collections import defaultdict
from collections.abc import Set
from functools import cached_property

from quizgen.exams.gradebook.exam import Exam
from quizgen.exams.gradebook.part_names import find_part, listed_parts, part_named, spelling
from quizgen.exams.paper import Item
from quizgen.formats.response_columns import POINTS, Target, question_of
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.model.reading import normalise

_NUMBERED = re.compile(
    r"(?P<lead>(?:q|question|item|س|(?:ال)?س[ؤو]ال)[\s._#-]*)?0*(?P<number>[1-9]\d{0,2})(?!\d)", re.I
)
_SLOT = re.compile(r"slot[\s_:-]*(\d{1,4})(?!\d)", re.I)
_ENDING = re.compile(rf"(?P<name>.*?)(?:^|[\s._:-]+|(?<=\)))(?:(?P<points>{POINTS}|rubric)|answer|response)", re.I)
_REMARK = re.compile(r"(?P<name>.*?)\s*\((?P<remark>[^()]*)\)")
_NOTES = re.compile(r"\b(comments?|notes?|feedback|remarks?)$", re.I)
_LONGEST_HEADER = 300


class Columns:
    def __init__(self, exam: Exam) -> None:
        self._exam = exam
        self._numbered = dict(enumerate(exam.first_copy.items, 1))
        # An id such as `q1` would pass for a printed number, which goes first.
        ids = {item.question.template for item in exam.items.values()}
        self._templates = sorted([each for each in ids if not _NUMBERED.fullmatch(each)], key=len, reverse=True)
        # A written question with a rubric may be shuffled with one that has none.
        rubrics = any(item.in_booklet and item.form == "written" for item in exam.items.values())
        self.booklet = {
            number for number, item in self._numbered.items() if item.in_booklet or (rubrics and item.form == "written")
        }

    def target_of(self, header: str) -> Target | None:
        """None for a bubbled question's number, and for a column that is about no question."""
        header = normalise(header, keep_case=True)
        if len(header) > _LONGEST_HEADER:
            return None
        if found := _SLOT.match(header):
            if (item := self._exam.items.get(int(found[1]))) is None:
                raise UserError("the slots are slot-1 to slot-{last}.", last=len(self._exam.items))
            # As in grades.csv, the template may follow.
            rest = header[found.end() :]
            after = _after(item.question.template, rest.lstrip(" :"))
            return self._target(0, [item], rest if after is None else after)
        for kind in ("answer", "short", "points"):
            if not (number := question_of(header, kind)):
                continue
            # `7(2)` may name a blank, and `Q7.score` a part.
            if self._has_parts(number) and _NUMBERED.match(header):
                break
            whole = " points" * (kind == "points")
            return self._target(number, self._alike(number), whole) if number in self.booklet else None
        if template := next((each for each in self._templates if _after(each, header) is not None), ""):
            return self._of_template(template, header[len(template) :])
        return self._of_number(header)

    def _has_parts(self, number: int) -> bool:
        return number in self._numbered and self._numbered[number].question.in_parts

    def _of_number(self, header: str) -> Target | None:
        if not (found := _NUMBERED.match(header)):
            return None
        number, rest = int(found["number"]), header[found.end() :]
        if number in self.booklet:
            return self._target(number, self._alike(number), rest)
        if self._exam.has_booklet and re.fullmatch(r"[\s(-]*[a-z]\d*\)?|\.\w+", rest, re.I) and found["lead"]:
            with_parts = [f"Q{each}" for each in self._numbered if self._has_parts(each)]
            raise UserError(
                "question {number} has no parts. Those that have: {questions}.",
                number=number,
                questions=", ".join(with_parts) or "-",
            )
        return None

    def _of_template(self, template: str, rest: str) -> Target | None:
        items = [item for item in self._exam.items.values() if item.question.template == template]
        if rest and not items[0].question.in_parts and not _ENDING.fullmatch(rest):
            return None
        if len(items) > 1:
            raise UserError(
                "{question} is asked more than once. Name one of: {slots}.",
                question=template,
                slots=", ".join([f"slot-{item.slot}" for item in items]),
            )
        return self._target(0, items, rest)

    def _alike(self, number: int) -> list[Item]:
        """The question at this number on the first copy, then those that may stand there on another."""

        def likeness(item: Item) -> object:
            return item.section, item.form, item.points, [part.id for part in item.question.parts]

        first = self._numbered.get(number)
        others = [item for item in self._exam.items.values() if first and likeness(item) == likeness(first)]
        return [first, *others] if first else []

    def _target(self, number: int, items: list[Item], rest: str) -> Target | None:
        """`rest` is the header after the name of the question."""
        question = items[0].question
        found = self._part(items, rest)
        if found is None and (remarked := _REMARK.fullmatch(rest)):
            # A remark such as (2 points) is passed over, unless it is all that could name a part.
            found = self._part(items, remarked["name"])
            other = find_part(question, f"({remarked['remark']})")
            if found and question.in_parts and not remarked["name"].strip():
                found = None
            elif found and other not in (None, found[0]) and not remarked["remark"].isdecimal():
                raise UserError("it names two parts: {parts}.", parts=listed_parts(question, {found[0], other or ""}))
        if found is None:
            if _NOTES.search(rest):
                return None
            found = part_named(question, rest), False
        part, is_points = found
        in_booklet = number in self.booklet or items[0].in_booklet
        return Target(number, 0 if number else items[0].slot, part, is_points, in_booklet)

    def _part(self, items: list[Item], rest: str) -> tuple[str, bool] | None:
        """The part's id, and whether the column holds its points."""
        ending = _ENDING.fullmatch(rest)
        names = [(rest, False), *([(ending["name"], bool(ending["points"]))] if ending else [])]
        parts = items[0].question.parts
        for name, is_points in names:
            if not name.strip():
                return parts[0].id if len(parts) == 1 else "", is_points
            if part := _only({find_part(item.question, name) for item in items}):
                return part, is_points
        if items[0].question.has_blanks:
            named = {part for item in items for part in self._cells[item.slot].get(spelling(rest), ())}
            return (part, False) if (part := _only(named)) else None
        return None

    @cached_property
    def _cells(self) -> dict[int, dict[str, set[str]]]:
        """By slot and by what a blank is called on any copy, such as "conv2, parameters", its ids."""
        cells: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for name in self._exam.manifest.copies:
            for item in self._exam.copy(name).items:
                for part in item.question.parts:
                    if part.is_blank:
                        cells[item.slot][spelling(plain_text(part.prompt))].add(part.id)
        return cells


def _only(parts: Set[str | None]) -> str | None:
    if len(parts) > 1:
        raise UserError("it is not the same part on every copy. Name the slot and the part's id.")
    return next(iter(parts), None)


def _after(name: str, header: str) -> str | None:
    """What follows a name that the header starts with."""
    found = re.match(rf"{re.escape(name)}(?![^\W_])", header, re.I)
    return header[found.end() :] if found else None
