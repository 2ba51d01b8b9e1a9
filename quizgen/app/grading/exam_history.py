"""An exam's answers as entries of each student's log, so that their next review starts on their mistakes."""

import os
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, Struct, json, structs

from quizgen.app.history.history_lines import Line, encode_line
from quizgen.app.printing.exam_folder import copy_file_name
from quizgen.exams.assessing import Outcome, Results
from quizgen.exams.class_list import identity
from quizgen.exams.manifest import PrintedCopy, PrintedQuestion
from quizgen.exams.paper import Seat
from quizgen.exams.results import GradedAnswer, GradedCopy
from quizgen.learning.log import Answer, Undo, marked_entry
from quizgen.learning.papers import EXAM_SITTING, paper_of, retraction, student_mark
from quizgen.model.question import Explanation
from quizgen.model.records import OptionRecord, QuestionRecord
from quizgen.store.names import DEFAULT_LEARNER, position_at

if TYPE_CHECKING:
    from quizgen.store.database import Database


class Recorded(Struct, frozen=True):
    learners: int
    added: int
    withdrawn: int
    """Answers of an earlier grading that no longer count."""
    notes: tuple[str, ...]
    classes: tuple[str, ...]


def record_histories(results: Results, database: "Database", classes: Sequence[str] = ()) -> Recorded:
    """`classes` are those that sat the exam. By default, the students' ids and names say which."""
    from quizgen.app.grading.exam_learners import exam_members
    from quizgen.app.hosting.classes import belongs_to_a_class, classless_learner
    from quizgen.store.bulk import replace_sitting
    from quizgen.store.classes import all_classes, members_of

    now = max(datetime.now(UTC), results.graded_at)

    def answers_of(outcome: Outcome) -> Iterator[Answer]:
        """Worked out only when the database comes to this student."""
        local_time = results.graded_at.astimezone()
        yield from _exam_answers(*results.marked(outcome), _sitting(results), local_time, now)

    named = [(copy.student, copy) for copy in results.graded if copy.student and (copy.student.id or copy.student.name)]
    students, known = [student for student, _ in named], all_classes(database)
    groups, members = exam_members(database, set(students), classes)
    classless = {student: classless_learner(student.id or student.name, known) for student in students}
    learners = {student: member.learner for student, member in members.items()} if groups else classless
    # Answers are taken back only from these classes, and from what their students had before they were in one.
    enrolled = {member.learner for group in groups for member in members_of(database, group)}
    enrolled |= {classless[student] for student in members}

    def in_scope(learner: str) -> bool:
        return learner in enrolled if groups else not belongs_to_a_class(learner, known)

    papers: dict[str, list[Outcome]] = {}
    for student, copy in named:
        if student in learners:
            papers.setdefault(learners[student], []).append(copy)
    strangers = [student.id or student.name for student, _ in named if student not in learners]
    own = {name: copies[0] for name, copies in papers.items() if len(copies) == 1}
    answers = {name: answers_of(copy) for name, copy in own.items()}
    added, withdrawn = replace_sitting(database, _sitting(results), results.graded_at, answers, in_scope)
    unnamed = len(results.graded) - len(own) - len(strangers)
    notes = [f"Copies not recorded, for want of a student id or a name of their own: {unnamed}."] if unnamed else []
    notes += [f"Recorded in the class '{name}'." for name in groups]
    notes += [f"Not in the class, so not recorded: {', '.join(strangers)}."] if strangers else []
    return Recorded(len(own), added, withdrawn, tuple(notes), tuple(groups))


class Histories:
    """The folder of history files. `stage` is an empty folder on the same file system."""

    def __init__(self, results: Results, folder: Path, stage: Path) -> None:
        self._folder, self._stage, self._copies = folder, stage, len(results.manifest.copies)
        self._sitting, self.local_time = _sitting(results), results.graded_at.astimezone()
        folder.mkdir(exist_ok=True)
        latest = results.graded_at
        wanted = {self._name(outcome) for outcome in results.graded}
        self._graded = {self._mark(each) for each in results.graded} | {each.copy for each in results.graded}
        self._outdated = []
        for path in sorted(folder.iterdir()):
            if path.suffix == ".jsonl" and (first := _first_entry(path, self._sitting)):
                latest = max(latest, _graded_on(first))
                self._outdated += [(path, first)] * (path.name not in wanted)
        # Later than any file so far, even if the clock has gone back.
        self._now = max(datetime.now(UTC), latest + timedelta(milliseconds=1))

    def path(self, copy: Outcome | GradedCopy) -> Path:
        return self._folder / self._name(copy)

    def write(self, printed: PrintedCopy, copy: GradedCopy) -> None:
        """A file whose answers are unchanged is left alone."""
        path, mark = self.path(copy), self._mark(copy)
        answers = [
            structs.replace(answer, id=answer.id + mark)
            for answer in _exam_answers(printed, copy, self._sitting, self.local_time, self._now)
        ]
        before = _first_entry(path, self._sitting) if path.exists() else None
        if not answers:
            if isinstance(before, Answer):
                self._put(path, _line(retraction(before, self._now)))
        elif not before or path.read_bytes() != _history_file(answers, _graded_on(before)):
            self._put(path, _history_file(answers, self._now))

    def retract_outdated(self) -> list[str]:
        """A student who is no longer graded may have imported their file, so it becomes one that undoes that."""
        retracted = []
        for path, first in self._outdated:
            copy, mark = paper_of(first, self._sitting)
            if (mark or copy) in self._graded:
                path.unlink(missing_ok=True)
            elif isinstance(first, Answer):
                self._put(path, _line(retraction(first, self._now)))
                retracted.append(path.name)
        return retracted

    def _put(self, path: Path, content: bytes) -> None:
        (unfinished := self._stage / f"{os.getpid()}.jsonl").write_bytes(content)
        unfinished.replace(path)

    def _mark(self, copy: Outcome | GradedCopy) -> str:
        return student_mark(self._sitting, identity(copy.student) if copy.student else "")

    def _name(self, copy: Outcome | GradedCopy) -> str:
        return copy_file_name(Seat(int(copy.copy), copy.student), self._copies).removesuffix(".pdf") + ".jsonl"


def _exam_answers(
    exam: PrintedCopy, copy: GradedCopy, sitting: str, local_time: datetime, graded: datetime
) -> Iterator[Answer]:
    """Without the questions' seeds, from which a small exam seed, and so every other copy, could be found."""
    for answer in copy.answers:
        written = answer.form == "written"
        # A blank is no evidence if it is unmarked written work, or a choice that the instructor scored directly.
        if answer.voided or (answer.blank and written != answer.overridden):
            continue
        printed = exam.questions[answer.number - 1]
        yield marked_entry(
            _record(printed, answer),
            None if answer.blank and not written else answer.response,
            correct=answer.earned >= answer.possible if written else answer.correct,
            explanations=answer.explanations,
            traps=_traps(printed, answer),
            id=f"{sitting}-{copy.copy}-{answer.number:03}",
            sitting=sitting,
            local_time=local_time,
            graded=graded,
        )


def _sitting(results: Results) -> str:
    return f"{EXAM_SITTING}{results.exam.exam_id}"


def _record(printed: PrintedQuestion, answer: GradedAnswer) -> QuestionRecord:
    record = QuestionRecord(**{field: getattr(printed, field) for field in QuestionRecord.__struct_fields__})
    if not answer.amended and not answer.rekeyed:
        return record
    options = []
    for option in record.options:
        right = option.label in answer.key
        options.append(OptionRecord(option.label, option.text, right, (), ()) if right or answer.rekeyed else option)
    record = structs.replace(record, options=tuple(options))
    if not answer.rekeyed:
        return record
    texts = [option.text for option in options if option.correct] if answer.form == "single" else []
    return structs.replace(record, answer=texts[0] if texts else ", ".join(answer.key), solution="")


def _traps(printed: PrintedQuestion, answer: GradedAnswer) -> list[tuple[Explanation, ...]]:
    """Points for written work say whether it was right, and nothing about any mistake."""
    traps: list[tuple[Explanation, ...]]
    if answer.form == "written":
        return []
    if answer.rekeyed:
        traps = [((mistake,),) for mistake in answer.exposed]
    else:
        traps = [option.explanations for option in printed.options if option.label not in answer.key]
        traps += [wrong.explanations for wrong in printed.wrong_answers if wrong.text not in answer.key]
    known = {way for trap in traps for way in trap}
    return [*traps, tuple(way for way in answer.explanations if way not in known)]


def _history_file(answers: list[Answer], graded: datetime) -> bytes:
    return b"".join(
        [_line(structs.replace(each, id=f"{each.id}.{position_at(graded)}", graded=graded)) for each in answers]
    )


def _line(entry: Answer | Undo) -> bytes:
    return encode_line(DEFAULT_LEARNER, position_at(entry.time), json.encode(entry).decode())


def _first_entry(path: Path, sitting: str) -> Answer | Undo | None:
    """None for a file that grading this exam did not write."""
    with path.open("rb") as file:
        try:
            entry = json.decode(file.readline(), type=Line).entry
        except (DecodeError, UnicodeError):
            return None
    if isinstance(entry, Answer):
        return entry if entry.sitting == sitting and entry.graded else None
    return entry if isinstance(entry, Undo) and entry.answer == sitting else None


def _graded_on(entry: Answer | Undo) -> datetime:
    return entry.graded if isinstance(entry, Answer) and entry.graded else entry.time
