"""Finding a student of an exam by an id, a login, an email or a name."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from quizgen.exams.paper import CopyHeading, Student
from quizgen.model.phrases import Message
from quizgen.model.reading import normalise

_Index = dict[str, tuple[Student, ...]]


class ClassList:
    def __init__(self, recipients: Sequence[CopyHeading]) -> None:
        self.recipients = {recipient.copy: recipient for recipient in recipients}
        self.own_copy: dict[Student, str] = {}
        self.with_make_up: set[Student] = set()
        for recipient in recipients:
            if (student := recipient.student) and self.own_copy.setdefault(student, recipient.copy) != recipient.copy:
                self.with_make_up.add(student)

    @cached_property
    def _exact(self) -> _Index:
        return self._indexed(lambda student: [student.id.casefold()])

    @cached_property
    def _loose(self) -> _Index:
        return self._indexed(lambda student: map(unpadded, filter(None, (student.id, student.login, student.email))))

    @cached_property
    def _named(self) -> _Index:
        return self._indexed(lambda student: [_words(student.name)])

    def _indexed(self, names_of: Callable[[Student], Iterable[str]]) -> _Index:
        index: _Index = {}
        for student in self.own_copy:
            for name in set(names_of(student)):
                index[name] = (*index.get(name, ()), student)
        return index

    def lists(self, student_id: str) -> bool:
        return student_id.casefold() in self._exact

    def find(self, ids: Sequence[str], name: str = "", padded: bool = False) -> Student | None:
        """A grid pads ids with zeros, so what is `padded` cannot tell 0429 from 429. A name counts only without ids."""
        if not self.own_copy:
            return Student(ids[0] if ids else "", name) if ids or name else None
        found = self._matches(ids, name, padded)
        return found[0] if len(found) == 1 else None

    def why_not_found(self, ids: Sequence[str], name: str = "", padded: bool = False) -> Message:
        claim = ids[0] if ids else name
        if found := sorted(map(described, self._matches(ids, name, padded))):
            number = len(found)
            return Message(
                "'{claim}' matches {number} students of the class list: {found}.",
                claim=claim,
                number=number,
                found=", ".join(found),
            )
        return Message("'{claim}' matches no student of the class list.", claim=claim)

    def _matches(self, ids: Sequence[str], name: str, padded: bool) -> tuple[Student, ...]:
        for each in ids:
            exact = None if padded else self._exact.get(each.casefold())
            if found := exact or self._loose.get(unpadded(each)):
                return found
        # A column headed `student` may hold logins, which look like names.
        return (self._named.get(_words(name)) or self._loose.get(unpadded(name), ())) if name and not ids else ()


def unpadded(identifier: str) -> str:
    return identifier.casefold().lstrip("0") or "0"


def _words(name: str) -> str:
    return " ".join(sorted(normalise(name).replace(",", " ").split()))


def identity(student: Student) -> str:
    return student.id or student.email or student.login or student.name


def described(student: Student | None) -> str:
    return f"{student.id} {student.name}".strip() if student else ""
