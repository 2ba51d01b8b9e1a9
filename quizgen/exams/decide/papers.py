"""Whose each sheet or row is. Nothing is matched by a guess: what is unclear goes on the review list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.gradebook.class_list import ClassList, described, identity, unpadded
from quizgen.exams.gradebook.readings import ID, NAME, WHOLE_PAGE, Found, Reading, Source, current_readings, unsettled
from quizgen.exams.gradebook.review import IGNORE, NOBODY, SHARED, Decision, ReviewItem
from quizgen.exams.paper import Student
from quizgen.model.phrases import Message, joined
from quizgen.model.saved_messages import restored


class Paper(Struct, gc=False):
    """One student's sitting of one copy."""

    copy: str
    found: list[Found]
    student: Student | None = None
    shared: bool = False
    """Whether others sat photocopies of the same copy."""
    problem: Message | None = None
    guess: str = ""
    """The student whom an unclear id seems to name."""
    contested: bool = False
    """Whether it may hold the answers of several students, which are then not worth comparing."""

    @property
    def name(self) -> str:
        return f"c{self.copy}.{identity(self.student)}" if self.shared and self.student else f"c{self.copy}"

    @property
    def blank(self) -> bool:
        read = [each for _, each in self.found]
        return bool(read) and not any(each.has_answers or each.doubts or _unread(each) for each in read)

    @property
    def unread(self) -> list[Reading]:
        """Its pages from which no marks could be read."""
        return [each for _, each in self.found if _unread(each)]

    @property
    def claims(self) -> tuple[str, ...]:
        return tuple(sorted({each.claim for _, each in self.found} - {""}))

    def item(self, suffix: str, number: int | None = None, **fields: Any) -> ReviewItem:
        """An item of the review list about this paper. `number` is the question whose pictures are shown."""
        about = [each for _, each in self.found if number in each.answers] or [each for _, each in self.found]
        if number is None:
            shown = [WHOLE_PAGE] if self.unread else []
        elif number == ID:
            shown = [NAME, ID]
        else:
            shown = [number]
        return ReviewItem(
            name=f"{self.name}-{suffix}",
            copy=self.copy,
            student=described(self.student),
            places=tuple([each.place for each in about]),
            pictures=_pictures(about, shown),
            **fields,
        )


def _pictures(about: Sequence[Reading], parts: Sequence[int]) -> tuple[str, ...]:
    return tuple({each.pictures[part]: None for each in about for part in parts if part in each.pictures})


def _unread(reading: Reading) -> bool:
    return bool(reading.problem) and not reading.answers


class Matching:
    """Sorts readings into `papers`, and lists as `items` the pages, rows and students that need a decision."""

    def __init__(self, people: ClassList, sources: Sequence[Source], decisions: Mapping[str, Decision]) -> None:
        self._people, self._decisions = people, decisions
        self.items: list[ReviewItem] = []
        self.papers: list[Paper] = []
        by_copy, by_student = self._by_copy(current_readings(sources))
        for copy in people.recipients:
            self._add_papers(copy, by_copy.pop(copy, []))
        self._add_by_student(by_student)
        self._add_decided()
        self._check_repeats()
        self.items += [
            paper.item(
                "student", ID, kind="student", problem=paper.problem, choices=_STUDENT_CHOICES, guess=paper.guess
            )
            for paper in self.papers
            if paper.problem
        ]

    def _decided(self, name: str) -> str | None:
        return decision.value if (decision := self._decisions.get(name)) else None

    def _by_copy(self, every: list[Found]) -> tuple[dict[str, list[Found]], list[Found]]:
        """The readings of each copy, and the rows that name only a student."""
        by_copy: dict[str, list[Found]] = defaultdict(list)
        by_student = []
        read = {(each.copy, each.sheet) for _, each in every if each.answers and not each.problem}
        for source, reading in every:
            decided = self._decided(reading.name)
            scanned_again = reading.copy and not reading.answers and (reading.copy, reading.sheet) in read
            if decided == IGNORE or scanned_again:
                continue
            if reading.problem and not decided and not (_unread(reading) and reading.copy in self._people.recipients):
                self._add_item((source, reading), restored(reading.problem))
            elif (copy := decided or reading.copy) in self._people.recipients:
                if decided and self._people.recipients[copy].student and not self._student_of((source, reading)):
                    # Choosing a named copy has answered whose the unknown id is.
                    reading = replace(reading, ids=())
                by_copy[copy].append((source, reading))
            elif copy:
                self._add_item((source, reading), Message("This exam has no copy {copy}.", copy=copy))
            else:
                by_student.append((source, reading))
        return by_copy, by_student

    def _add_item(self, found: Found, problem: Message) -> None:
        reading = found[1]
        choices = joined([IGNORE]) if reading.foreign else Message("the copy's number, or ignore")
        # The picture of a page's head has the name in it.
        pictures = _pictures([reading], (WHOLE_PAGE if WHOLE_PAGE in reading.pictures else NAME, ID))
        self.items.append(
            ReviewItem(
                name=reading.name,
                kind="page",
                problem=problem,
                choices=choices,
                student=reading.claim,
                places=(reading.place,),
                pictures=pictures,
            )
        )

    def _student_of(self, found: Found) -> Student | None:
        source, reading = found
        return self._people.find(reading.ids, reading.student_name, padded=not source.table)

    def _why_not_found(self, found: Found) -> Message:
        source, reading = found
        return self._people.why_not_found(reading.ids, reading.student_name, padded=not source.table)

    def _add_papers(self, copy: str, found: list[Found]) -> None:
        if not found:
            return None
        paper = Paper(copy, found, self._people.recipients[copy].student)
        decision = self._decisions.get(f"c{copy}-student")
        if decision and decision.value == SHARED:
            return self._share(copy, found)
        if decision and decision.value and set(paper.claims) <= {*decision.seen, decision.value}:
            if decision.value != IGNORE:
                paper.student = self._chosen(decision.value)
                self.papers.append(paper)
            return None
        return self._add_by_claims(paper)

    def _add_by_claims(self, paper: Paper) -> None:
        """Gives an undecided paper to the student whom its readings name, or says why that cannot be done."""
        copy, found = paper.copy, paper.found
        newest = {source.path: source for source, each in found if each.claim}
        # Only a sheet with an id grid has a picture of the name, and only such a sheet can show that it is empty.
        told = unsettled([each for _, each in found if each.claim or ID in each.doubts or NAME in each.pictures], ID)
        claiming = [
            (source, each)
            for source, each in found
            if each.claim and (newest[source.path] is source if source.table else each in told)
        ]
        students = [self._student_of(each) for each in claiming]
        distinct = {self._student_key(student): student for student in (paper.student, *students) if student}
        strangers = [each for each, student in zip(claiming, students, strict=True) if not student]
        # A name that is spelled another way, or that two students have, is no reason to doubt a named copy.
        unknown = [each for each in strangers if each[1].ids or not paper.student]
        doubts = [restored(each.doubts[ID]) for each in told if ID in each.doubts]
        if len(distinct) > 1 and not paper.student and all(source.table for source, _ in claiming):
            return self._share(copy, found)
        if doubts and all(ID in each.doubts for _, each in claiming):
            paper.problem = Message("The id is unclear: {doubts}", doubts=doubts[0])
            paper.guess = identity(students[0]) if len(distinct) == 1 and students and students[0] else ""
        elif len(distinct) > 1:
            paper.contested, students_named = True, ", ".join(map(identity, distinct.values()))
            paper.problem = Message(
                "It is given to different students: {students_named}. If they sat photocopies of it, settle "
                "{name}-student=shared.",
                students_named=students_named,
                name=paper.name,
            )
        elif unknown:
            paper.problem = self._why_not_found(unknown[0])
            if len({unpadded(claim) for claim in paper.claims}) > 1:
                paper.contested = True
                advice = Message(
                    "If several students sat photocopies of it, settle {name}-student=shared.", name=paper.name
                )
                paper.problem = joined([paper.problem, advice])
        elif not paper.student and students:
            paper.student = students[0]
        elif not paper.student and self._people.own_copy:
            if paper.blank:
                return None  # An unused spare.
            paper.problem = Message("This spare copy has no student id.")
        self.papers.append(paper)
        return None

    def _chosen(self, value: str) -> Student | None:
        if value.startswith("+"):
            number, _, name = value[1:].partition(" ")
            return self._people.find([number]) if self._people.lists(number) else Student(number, name)
        return None if value == NOBODY else self._people.find([value])

    def _student_key(self, student: Student) -> object:
        """Without a class list, ids that differ only in leading zeros are one student's."""
        return student if self._people.own_copy else unpadded(identity(student))

    def _share(self, copy: str, found: list[Found]) -> None:
        papers: dict[object, Paper] = {}
        for each in found:
            student = self._student_of(each) if each[1].claim else self._people.recipients[copy].student
            if student and ID not in each[1].doubts:
                papers.setdefault(self._student_key(student), Paper(copy, [], student, shared=True)).found.append(each)
            elif not student and each[1].claim:
                self._add_item(each, self._why_not_found(each))
            else:
                self._add_item(
                    each,
                    Message(
                        "Several students sat copy {copy}, and this names none. Give its answers in a table.", copy=copy
                    ),
                )
        self.papers += [paper for paper in papers.values() if self._decided(f"{paper.name}-student") != IGNORE]

    def _add_by_student(self, rows: list[Found]) -> None:
        """Rows without a copy belong to the copy that their student sat, or else to the one printed for them."""
        sat = {
            self._student_key(paper.student): paper
            for paper in sorted(self.papers, key=lambda paper: not paper.blank)
            if paper.student
        }
        taken = {paper.copy for paper in self.papers}
        for row in rows:
            student = self._student_of(row)
            # Neither of two copies that were printed for a student is theirs until something has been read of it.
            if student in self._people.with_make_up and (student not in sat or sat[student].blank):
                self._add_item(row, Message("Nothing says which copy '{claim}' sat.", claim=row[1].claim))
                continue
            if student and self._student_key(student) not in sat:
                copy = self._people.own_copy.get(student)
                if copy and self._decided(f"c{copy}-student") == IGNORE:
                    continue
                # An exam of one unnamed copy was photocopied for everyone.
                only = next(iter(self._people.recipients)) if len(self._people.recipients) == 1 and not copy else None
                if place := only or (copy if copy not in taken else None):
                    sat[self._student_key(student)] = Paper(place, [], student, shared=bool(only))
                    self.papers.append(sat[self._student_key(student)])
            if student and self._student_key(student) in sat:
                sat[self._student_key(student)].found.append(row)
            elif student:
                self._add_item(row, Message("Nothing says which copy '{claim}' sat.", claim=row[1].claim))
            else:
                self._add_item(row, self._why_not_found(row))

    def _add_decided(self) -> None:
        """Answers can be typed in for a copy of which nothing has been read."""
        typed = {name.partition("-")[0][1:] for name in self._decisions if name.partition("-")[2].startswith("q")}
        for copy in sorted((typed & self._people.recipients.keys()) - {paper.copy for paper in self.papers}):
            decided = self._decided(f"c{copy}-student")
            if decided not in (IGNORE, SHARED):
                self.papers.append(
                    Paper(copy, [], self._chosen(decided) if decided else self._people.recipients[copy].student)
                )

    def _check_repeats(self) -> None:
        by_student: dict[object, list[Paper]] = defaultdict(list)
        for paper in self.papers:
            if paper.student and not paper.problem and identity(paper.student):
                by_student[self._student_key(paper.student)].append(paper)
        for papers in by_student.values():
            # Someone who took a spare leaves their own sheet blank.
            used = [paper for paper in papers if not paper.blank] or papers[:1]
            for paper in papers:
                if paper not in used:
                    self.papers.remove(paper)
                elif len(used) > 1:
                    paper.problem = Message(
                        "This student has answers on copies {copies}.", copies=", ".join(each.copy for each in used)
                    )


_STUDENT_CHOICES = Message("an id, '+ID Name' if not on the list, nobody, ignore the copy, or shared if photocopied")
