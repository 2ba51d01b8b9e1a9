"""An exam's answers as entries of each student's log, so that their next review starts on their mistakes."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import DecodeError, json, structs

from quizgen.app.history.history_lines import HistoryLine, encode_line
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.class_list import identity
from quizgen.exams.paper import Recipient
from quizgen.exams.print.folder import copy_file_name
from quizgen.exams.results import BookletAnswer, GradedCopy
from quizgen.exams.score.booklet import verdict_of
from quizgen.exams.score.grades import Grade, Results
from quizgen.exams.score.marker import verdict_on
from quizgen.learning.log import AnswerEntry, Undo, answer_entry
from quizgen.learning.papers import EXAM_SITTING, paper_of, retraction, student_mark
from quizgen.model.marking import response_in_parts
from quizgen.store.names import DEFAULT_LEARNER, position_at


class Histories:
    """The folder of history files. `stage` is an empty folder on the same file system."""

    def __init__(self, results: Results, folder: Path, stage: Path) -> None:
        self._folder, self._stage, self._copies = folder, stage, len(results.manifest.copies)
        self._sitting, self.local_time = sitting_of(results), results.graded_at.astimezone()
        folder.mkdir(exist_ok=True)
        latest = results.graded_at
        wanted = {self._name(grade) for grade in results.graded}
        self._graded = {self._mark(each) for each in results.graded} | {each.copy for each in results.graded}
        self._outdated = []
        for path in sorted(folder.iterdir()):
            if path.suffix == ".jsonl" and (first := _first_entry(path, self._sitting)):
                latest = max(latest, _graded_on(first))
                self._outdated += [(path, first)] * (path.name not in wanted)
        # Later than any file so far, even if the clock has gone back.
        self._now = max(datetime.now(UTC), latest + timedelta(milliseconds=1))

    def path(self, copy: Grade | GradedCopy) -> Path:
        return self._folder / self._name(copy)

    def write(self, scheme: MarkingScheme, copy: GradedCopy) -> None:
        """A file whose answers are unchanged is left alone."""
        path, mark = self.path(copy), self._mark(copy)
        answers = [
            structs.replace(answer, id=answer.id + mark)
            for answer in exam_answers(scheme, copy, self._sitting, self.local_time, self._now)
        ]
        before = _first_entry(path, self._sitting) if path.exists() else None
        if not answers:
            if isinstance(before, AnswerEntry):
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
            elif isinstance(first, AnswerEntry):
                self._put(path, _line(retraction(first, self._now)))
                retracted.append(path.name)
        return retracted

    def _put(self, path: Path, content: bytes) -> None:
        (unfinished := self._stage / f"{os.getpid()}.jsonl").write_bytes(content)
        unfinished.replace(path)

    def _mark(self, copy: Grade | GradedCopy) -> str:
        return student_mark(self._sitting, identity(copy.student) if copy.student else "")

    def _name(self, copy: Grade | GradedCopy) -> str:
        return copy_file_name(Recipient(int(copy.copy), copy.student), self._copies).removesuffix(".pdf") + ".jsonl"


def exam_answers(
    scheme: MarkingScheme, copy: GradedCopy, sitting: str, local_time: datetime, graded: datetime
) -> Iterator[AnswerEntry]:
    """Without the questions' seeds, from which a small exam seed, and so every other copy, could be found."""
    for answer in copy.answers:
        written = answer.form == "written"
        # A blank is no evidence if it is unmarked written work, or a choice that the instructor scored directly.
        if answer.voided or (answer.blank and written != answer.overridden):
            continue
        item = scheme.copy.items[answer.number - 1]
        question, typed = scheme.question(item), None if answer.blank and not written else answer.response
        if isinstance(answer, BookletAnswer):
            # Parts may never have been entered, once the points of the whole were set.
            if answer.overridden and question.in_parts and any(part.blank for part in answer.parts):
                continue
            verdict = verdict_of(answer)
            if question.in_parts and not answer.blank:
                asked = {part.id for part in question.typed_parts}
                typed = response_in_parts({part.id: part.response for part in answer.parts if part.id in asked})
        else:
            # The points of written work, even those of an override, are its response. They are logged as printed.
            points = answer.earned / scheme.weight(item.slot)
            response = f"{points:f}" if written else "".join(answer.labels) or answer.response
            verdict = verdict_on(scheme, item, question, response)
        yield answer_entry(
            structs.replace(question, seed=0),
            typed,
            verdict,
            id=f"{sitting}-{copy.copy}-{answer.number:03}",
            sitting=sitting,
            local_time=local_time,
            graded=graded,
        )


def sitting_of(results: Results) -> str:
    return f"{EXAM_SITTING}{results.exam.exam_id}"


def _history_file(answers: list[AnswerEntry], graded: datetime) -> bytes:
    return b"".join(
        [_line(structs.replace(each, id=f"{each.id}.{position_at(graded)}", graded=graded)) for each in answers]
    )


def _line(entry: AnswerEntry | Undo) -> bytes:
    return encode_line(DEFAULT_LEARNER, position_at(entry.time), json.encode(entry).decode())


def _first_entry(path: Path, sitting: str) -> AnswerEntry | Undo | None:
    """None for a file that grading this exam did not write."""
    with path.open("rb") as file:
        try:
            entry = json.decode(file.readline(), type=HistoryLine).entry
        except (DecodeError, UnicodeError):
            return None
    if isinstance(entry, AnswerEntry):
        return entry if entry.sitting == sitting and entry.graded else None
    return entry if isinstance(entry, Undo) and entry.answer == sitting else None


def _graded_on(entry: AnswerEntry | Undo) -> datetime:
    return entry.graded if isinstance(entry, AnswerEntry) and entry.graded else entry.time
