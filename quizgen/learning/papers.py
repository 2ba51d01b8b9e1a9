"""Whose paper an exam's answer is from. Its id says so: SITTING-COPY-NUMBER, then ~STUDENT in a student's file."""

import re
from hashlib import blake2b

from quizgen.learning.log import Answer


def student_mark(sitting: str, student: str) -> str:
    """It tells apart those who sat photocopies of one copy, and names nobody."""
    return "~" + blake2b(f"{sitting} {student}".encode(), digest_size=4).hexdigest() if student else ""


def same_paper(one: Answer, other: Answer) -> bool:
    """Of two answers in one exam. By the student where both say, since a regrade may give a student another copy."""
    marks = [re.findall(r"~\w+", answer.id) for answer in (one, other)]
    if all(marks):
        return marks[0] == marks[1]
    return len({answer.id.removeprefix(f"{answer.sitting}-").partition("-")[0] for answer in (one, other)}) == 1
