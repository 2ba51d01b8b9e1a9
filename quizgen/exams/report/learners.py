"""Which learner an exam's student is. An id alone proves little: two classes may both have a 1001."""

import re
from collections.abc import Collection, Sequence

from quizgen.app.hosting.classes import NO_CLASS, find_class
from quizgen.exams.gradebook.class_list import ClassList
from quizgen.exams.paper import CopyHeading, Student
from quizgen.formats.tables import folded
from quizgen.model.errors import UserError
from quizgen.store import classes
from quizgen.store.classes import Member
from quizgen.store.database import Database

Matches = dict[Student, Member]
"""The member of one class that each student's id leads to."""


def exam_members(database: Database, students: Collection[Student], named: Sequence[str]) -> tuple[list[str], Matches]:
    """The classes that sat the exam, if any, and who each student is in them."""
    if [name.casefold() for name in named] == [NO_CLASS]:
        return [], {}
    matches = {group.name: _matches(database, group.name, students) for group in classes.all_classes(database)}
    if named:
        chosen = list(dict.fromkeys(find_class(database, name).name for name in named))
        if students:
            _check_choice(chosen, matches)
    elif any(matches.values()):
        chosen = [_only_class({name: found for name, found in matches.items() if found}, len(students))]
    else:
        return [], {}
    members = {}
    for student in students:
        candidates = [matches[name][student] for name in chosen if student in matches[name]]
        if len(candidates) > 1:
            candidates = [member for member in candidates if _same_name(student.name, member.name)]
        if len(candidates) == 1 and not _unrelated_names(student.name, candidates[0].name):
            members[student] = candidates[0]
    return chosen, members


def _matches(database: Database, group: str, students: Collection[Student]) -> Matches:
    members = classes.members_of(database, group)
    enrolled = {Student(member.student_id, member.name, email=member.email): member for member in members}
    class_list = ClassList([CopyHeading(member.learner, student, member.lang) for student, member in enrolled.items()])
    matches = {}
    for student in students:
        ids = [each for each in (student.id, student.email, student.login) if each]
        if (found := class_list.find(ids, student.name)) and found in enrolled:
            matches[student] = enrolled[found]
    return matches


def _check_choice(chosen: Sequence[str], matches: dict[str, Matches]) -> None:
    """Refuses classes in which the exam's ids are absent, or only coincide with other people's."""
    pairs = [pair for name in chosen for pair in matches[name].items()]
    if not pairs:
        raise UserError("Nothing was recorded: none of this exam's students is in that class. Check --class.")
    agreeing = {student for student, member in pairs if _same_name(student.name, member.name)}
    differing = {student: member for student, member in pairs if student.name and member.name}
    differing = {student: member for student, member in differing.items() if student not in agreeing}
    if len(differing) > len(agreeing):
        student, member = min(differing.items(), key=lambda pair: pair[0].id)
        raise UserError(
            "Nothing was recorded: these are not the students of '{class_name}'. {id} is {name} in the "
            "exam and {other_name} in the class. Check --class.",
            class_name=member.class_name,
            id=student.id,
            name=student.name,
            other_name=member.name,
        )
    for name, other in matches.items():
        if agreeing or name in chosen or len(other) <= len(pairs):
            continue
        if all(student in other and not _same_name(member.name, other[student].name) for student, member in pairs):
            raise UserError(
                "Nothing was recorded: the class '{name}' has {count} of this exam's ids, and the class that "
                "you named only {other_count} of those, as other people. Check --class.",
                name=name,
                count=len(other),
                other_count=len(pairs),
            )


def _only_class(matches: dict[str, Matches], students: int) -> str:
    agreeing = {
        name: {student for student, member in found.items() if _same_name(student.name, member.name)}
        for name, found in matches.items()
    }
    everyone = set[Student]().union(*agreeing.values())
    if any(student.name for found in matches.values() for student in found):
        fitting = [name for name, own in agreeing.items() if own == everyone and 2 * len(own) > len(matches[name])]
    else:
        fitting = [name for name, found in matches.items() if len(matches) == 1 and 2 * len(found) > students]
    if len(fitting) != 1:
        raise UserError(
            "The exam is graded, but not recorded: its students' ids are in {names}, and their names do "
            "not settle it. Say which class sat it with --class NAME, or --class {no_class}.",
            names=", ".join(map(repr, matches)),
            no_class=NO_CLASS,
        )
    return fitting[0]


def _same_name(one: str, other: str) -> bool:
    """In any order, and with or without middle names: `Haddad, Sara` is `Sara M. Haddad`."""
    shorter, longer = sorted([_words(one), _words(other)], key=len)
    return bool(shorter) and shorter <= longer


def _unrelated_names(one: str, other: str) -> bool:
    return bool(one and other) and _words(one).isdisjoint(_words(other))


def _words(name: str) -> set[str]:
    return {folded(word) for word in re.split(r"[\s,]+", name)} - {""}
