"""Whose paper an exam's answer is from. Its id says so: SITTING-COPY-NUMBER, then ~STUDENT in a student's file."""

import re
from datetime import datetime
from hashlib import blake2b

from quizgen.learning.log import AnswerEntry, Entry, Undo

EXAM_SITTING = "exam-"
"""How the name of an exam's sitting starts."""


def student_mark(sitting: str, student: str) -> str:
    """A short hash that tells apart students who sat photocopies of one copy, and names nobody."""
    return "~" + blake2b(f"{sitting} {student}".encode(), digest_size=4).hexdigest() if student else ""


def paper_of(entry: AnswerEntry | Undo, sitting: str) -> tuple[str, str]:
    """The copy, and the student's mark if there is one."""
    return entry.id.removeprefix(f"{sitting}-").partition("-")[0], "".join(re.findall(r"~\w+", entry.id))


def same_paper(one: AnswerEntry, other: AnswerEntry | Undo) -> bool:
    """Whether two entries of one exam are from one paper: by student if both say, as a regrade may change the copy."""
    copy, mark = paper_of(one, one.sitting)
    other_copy, other_mark = paper_of(other, one.sitting)
    return mark == other_mark if mark and other_mark else copy == other_copy


def retraction(answer: AnswerEntry, graded: datetime) -> Undo:
    """A grading that leaves this answer's paper with none. It undoes the sitting, and so every earlier grading."""
    copy, mark = paper_of(answer, answer.sitting)
    id = f"{answer.sitting}-{copy}-none{mark}.{graded.timestamp():.6f}"
    return Undo(id=id, time=graded, day=answer.day, answer=answer.sitting)


def retracted_sitting(entry: Entry) -> str | None:
    """The exam's sitting, if the entry is a `retraction`."""
    return entry.answer if isinstance(entry, Undo) and entry.id.startswith(f"{entry.answer}-") else None
