"""Which learner an exam's student is. An id alone proves little: two classes may both have a 1001."""

import re
from collections.abc import Collection, Sequence

from quizgen.app.hosting.classes import NO_CLASS, belongs_to_a_class, find_class, student_learner
from quizgen.exams.paper import Student
from quizgen.formats.tables import folded
from quizgen.model.errors import UserError
from quizgen.store import classes
from quizgen.store.classes import Class, Member
from quizgen.store.database import Database
from quizgen.store.names import DEFAULT_LEARNER, learner_name


def exam_learners(
    database: Database, students: Collection[Student], named: Sequence[str] = ()
) -> tuple[list[str], dict[Student, str]]:
    """The classes that sat the exam, and the learner of each student in them. With no class, each goes by their id."""
    known = classes.all_classes(database)
    if [name.casefold() for name in named] == [NO_CLASS]:
        return [], {student: _classless(student, known) for student in students}
    groups = [find_class(database, name) for name in named] or known
    found = {group.name: matches for group in groups if (matches := _matches(database, group.name, students))}
    if not found and not named:
        return exam_learners(database, students, [NO_CLASS])
    if students and not found:
        raise UserError("Nothing was recorded: none of this exam's students is in that class. Check --class.")
    chosen = list(found) if named else [_only_class(found)]
    learners = {}
    for student in students:
        candidates = [found[name][student] for name in chosen if student in found[name]]
        if candidates[1:]:
            candidates = [member for member in candidates if _same_name(student, member)]
        if len(candidates) == 1:
            learners[student] = candidates[0].learner
    return chosen, learners


def _classless(student: Student, groups: Sequence[Class]) -> str:
    name = learner_name(student.id or student.name)
    # Neither the owner's own history nor that of anyone in a class.
    if name == DEFAULT_LEARNER or belongs_to_a_class(name, groups):
        return learner_name(f"(student) {name[:80]}.")
    return name


def _matches(database: Database, group: str, students: Collection[Student]) -> dict[Student, Member]:
    enrolled = {member.learner: member for member in classes.members_of(database, group)}
    pairs = ((student, enrolled.get(student_learner(group, student.id or student.name))) for student in students)
    return {student: member for student, member in pairs if member}


def _only_class(found: dict[str, dict[Student, Member]]) -> str:
    agreeing = {name: {each for each in own if _same_name(each, own[each])} for name, own in found.items()}
    everyone = set[Student]().union(*agreeing.values())
    fitting = [name for name, own in agreeing.items() if own == everyone and 2 * len(own) > len(found[name])]
    if len(fitting) != 1:
        raise UserError(
            f"The exam is graded, but not recorded: its students' ids are in {', '.join(map(repr, found))}, and their "
            f"names do not settle it. Say which class sat it with --class NAME (repeatable), or --class {NO_CLASS}."
        )
    return fitting[0]


def _same_name(student: Student, member: Member) -> bool:
    """In any order, as one list has `Haddad, Sara` and another `Sara Haddad`."""
    first, second = (sorted(filter(None, map(folded, re.split(r"[\s,]+", each.name)))) for each in (student, member))
    return bool(student.name) and first == second
