"""Making a class, finding its people, and choosing its topics."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

from quizgen.app.hosting.sign_in import Link, new_link
from quizgen.bank.bank import Bank
from quizgen.formats.roster import Person
from quizgen.model.errors import UserError, suggestion
from quizgen.model.phrases import Message
from quizgen.store import classes
from quizgen.store.classes import INSTRUCTOR, OWNER, STUDENT, Class, Member
from quizgen.store.database import Database
from quizgen.store.erasure import erase
from quizgen.store.names import DEFAULT_LEARNER, MAX_NAME_LENGTH, RESERVED_PREFIX, learner_name

MAX_CLASS_NAME = 40
MAX_STUDENTS = 5000
NO_CLASS = "none"


def class_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    fits = 0 < len(name) <= MAX_CLASS_NAME and name[0].isalnum() and all(c.isalnum() or c in " -_." for c in name)
    if not fits or name.casefold() == NO_CLASS:
        raise UserError(
            "'{typed}' cannot name a class. Use up to {max_class_name} letters, digits, spaces and "
            "hyphens, as in cnn-fall, and not '{no_class}'.",
            typed=typed,
            max_class_name=MAX_CLASS_NAME,
            no_class=NO_CLASS,
        )
    return name


def instructor_learner(group: str) -> str:
    return learner_name(f"{group} (instructor)")


def student_learner(group: str, id_or_name: str) -> str:
    """The name of a student's learner. A class's name has no slash, so no two classes share a learner."""
    name = f"{group}/{' '.join(id_or_name.split())}".casefold()
    if len(name) > MAX_NAME_LENGTH or not name.isprintable():
        name = f"{group}/{blake2b(name.encode(errors='replace'), digest_size=12).hexdigest()}"
    return learner_name(name)


def classless_learner(id_or_name: str, groups: Sequence[Class]) -> str:
    """The learner that holds a student's exams outside any class. It is never the owner, or anyone in a class."""
    name = learner_name(id_or_name)
    if name == DEFAULT_LEARNER or belongs_to_a_class(name, groups):
        return learner_name(f"{RESERVED_PREFIX}{name[:80]}.")
    return name


def find_class(database: Database, typed: str) -> Class:
    known = {learner_name(each.name): each for each in classes.all_classes(database)}
    if (name := learner_name(class_name(typed))) not in known:
        advice = suggestion(name, known) if known else Message("Make one with 'quizgen class create'.")
        raise UserError(
            "There is no class '{name}' in {database}. {advice}", name=name, database=database.name, advice=advice
        )
    return known[name]


def find_students(database: Database, group: Class, wanted: Sequence[str]) -> list[Member]:
    """The students that were typed, each found by id, or else by name or email."""
    students, found = classes.members_of(database, group.name), {}
    for typed in wanted:
        learner, text = student_learner(group.name, typed), typed.strip().casefold()
        matches = [each for each in students if each.learner == learner] or [
            each for each in students if text and text in (each.name.casefold(), each.email.casefold())
        ]
        if not matches:
            raise UserError(
                "'{name}' has no student '{typed}'. See 'quizgen class list \"{name}\"'.", name=group.name, typed=typed
            )
        if len(matches) > 1:
            ids = ", ".join(each.student_id for each in matches)
            raise UserError(
                "Several students are called '{typed}'. Give one of their ids: {ids}.", typed=typed, ids=ids
            )
        found[matches[0].id] = matches[0]
    return list(found.values())


def founding_links(database: Database, group: Class, people: Sequence[Person]) -> list[Link]:
    """Links for a new class's instructor and students. Nothing is saved yet."""
    if any(learner_name(each.name) == learner_name(group.name) for each in classes.all_classes(database)):
        raise UserError(
            "The class '{name}' exists. Add to it with 'quizgen class add', or give another name.", name=group.name
        )
    instructor = Member(learner=instructor_learner(group.name), role=INSTRUCTOR, class_name=group.name, lang=group.lang)
    classes.refuse_used_names(database, [instructor])
    return [new_link(instructor, group.url), *joining_links(database, group, people)]


def joining_links(database: Database, group: Class, people: Sequence[Person]) -> list[Link]:
    """Links for the people who are not in the class already. Nothing is saved yet."""
    listed: dict[str, Member] = {}
    for person in people:
        learner = student_learner(group.name, person.id or person.name)
        if learner in listed:
            raise UserError("Two students go by '{id}'. Give each an id of their own.", id=person.id or person.name)
        listed[learner] = Member(
            learner=learner,
            role=STUDENT,
            class_name=group.name,
            name=person.name,
            student_id=person.id,
            email=person.email,
            lang=(person.lang or group.lang).partition("+")[0],
        )
    enrolled = classes.members_of(database, group.name)
    learners = {member.learner for member in enrolled}
    # A roster that has been through a spreadsheet may have lost its leading zeros.
    unpadded = {(member.student_id.lstrip("0"), member.name) for member in enrolled}
    joining = [
        member
        for member in listed.values()
        if member.learner not in learners and (member.student_id.lstrip("0"), member.name) not in unpadded
    ]
    if len(enrolled) + len(joining) > MAX_STUDENTS:
        raise UserError(
            "A class can have {max_students:,} students. Split the roster into several classes.",
            max_students=MAX_STUDENTS,
        )
    classes.refuse_used_names(database, joining)
    return [new_link(member, group.url) for member in joining]


def belongs_to_a_class(learner: str, groups: Sequence[Class]) -> bool:
    return any(learner.startswith((learner_name(f"{each.name}/"), instructor_learner(each.name))) for each in groups)


def owner(database: Database, name: str | None) -> Member:
    """Whoever runs the server, as one of the learners of its terminal."""
    learner = learner_name(name)
    if belongs_to_a_class(learner, classes.all_classes(database)):
        raise UserError("'{learner}' belongs to a class. Use 'quizgen class links' for its people.", learner=learner)
    known = (member for member in classes.members_of(database, None, OWNER) if member.learner == learner)
    return next(known, Member(learner=learner, role=OWNER, class_name=None, lang=""))


def bank_topics(bank: Bank, typed: Sequence[str] | None = None) -> tuple[str, ...]:
    """The topics that were typed, as the bank spells them, or all its topics."""
    return tuple(sorted({template.topic for template in bank.select(typed)}))


def delete_class(database: Database, group: Class) -> None:
    people = [member for role in (STUDENT, INSTRUCTOR) for member in classes.members_of(database, group.name, role)]
    erase(database, people, group.name)
