"""From readings, decisions and amendments to results and a review list, one copy at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from hashlib import sha256

from msgspec import Struct, msgpack
from msgspec.structs import replace

from quizgen.exams.amendments import Accept, Change, Override, Rekey
from quizgen.exams.class_list import ClassList, identity
from quizgen.exams.evidence import Decision, ReviewItem
from quizgen.exams.keys import BareCopy, bare
from quizgen.exams.manifest import Header, PrintedCopy
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.matching import Paper
from quizgen.exams.paper import Student
from quizgen.exams.responses import responses_of
from quizgen.exams.results import GradedCopy, Slot, Status, points_text
from quizgen.exams.scoring import Rules


class Exam:
    """What grading keeps in memory of a manifest."""

    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList(manifest.seats)
        self._outcomes: dict[bytes, Outcome] = {}
        first = self.copy(manifest.copies[0])
        self.forms = {number: question.form for number, question in enumerate(first.questions, 1)}
        self._questions = sorted(first.questions, key=lambda question: question.slot)
        self.sheet_of = {field.question: field.sheet for field in manifest.header.sheet_plan.fields}

    def copy(self, name: str) -> BareCopy:
        return self.manifest.copy_as(name, BareCopy)

    def outcome(self, script: "Script") -> "Outcome":
        """Marks a script, unless it has been marked since the exam was opened."""
        if (key := sha256(msgpack.encode(script)).digest()) not in self._outcomes:
            self._outcomes[key] = summarise(self.manifest, script)
        return self._outcomes[key]

    def slots(self, changes: Sequence[Change] = ()) -> tuple[Slot, ...]:
        voided = Rules(BareCopy("", None, "", ()), changes).voided
        return tuple(
            Slot(
                slot=each.slot,
                template=each.template,
                skill=each.skill,
                topic=each.topic,
                section=each.section,
                form=each.form,
                points=each.points,
                difficulty=each.difficulty,
                voided=each.slot in voided,
            )
            for each in self._questions
        )


class Script(Struct, frozen=True, gc=False):
    """All that one row of the grades depends on, besides the manifest."""

    paper: Paper
    decisions: tuple[Decision, ...]
    changes: tuple[Change, ...]
    absent: bool = False


class Outcome(Struct, frozen=True, gc=False):
    """One row of the grades: a `GradedCopy` without its answers, which would be too much to hold for a whole class."""

    status: Status
    score: float | None
    maximum: float
    overridden: bool
    note: str
    blank: bool
    """Whether it scores 0 for having no answers."""
    points: str
    """For each slot, with commas between. Empty without answers."""
    review: tuple[ReviewItem, ...]
    digest: str
    """Of the whole `GradedCopy`."""
    script: Script
    """`mark` gives its answers again."""

    @property
    def copy(self) -> str:
        return self.script.paper.copy

    @property
    def student(self) -> Student | None:
        return self.script.paper.student


class Results(Struct, frozen=True, kw_only=True):
    """A graded exam: what every output is made from."""

    manifest: ManifestFile
    slots: tuple[Slot, ...]
    """In order of slot."""
    copies: tuple[Outcome, ...]
    """In printed order, without unused spares and the unused copy of someone who sat another. No student is graded
    twice."""
    graded_at: datetime
    """In UTC, when the first answers were read. Regrading does not change it."""
    changes: tuple[Change, ...]
    """Those in force."""

    @property
    def exam(self) -> Header:
        return self.manifest.header

    @property
    def graded(self) -> list[Outcome]:
        return [copy for copy in self.copies if copy.status == "graded"]

    @property
    def maximum(self) -> float:
        return sum(slot.points for slot in self.slots if not slot.voided)

    def marked(self, outcome: Outcome) -> tuple[PrintedCopy, GradedCopy]:
        printed = self.manifest.copy(outcome.copy)
        return printed, mark(self.exam, bare(printed), outcome.script)[0]


class Assessment(Struct, frozen=True):
    results: Results
    review: list[ReviewItem]
    papers: list[Paper]


def scripts_of(
    people: ClassList, papers: Sequence[Paper], decisions: Mapping[str, Decision], changes: Sequence[Change]
) -> Iterator[Script]:
    """One for each of `Results.copies`."""
    sat: dict[str, list[Paper]] = defaultdict(list)
    for paper in papers:
        sat[paper.copy].append(paper)
    decided: dict[str, list[Decision]] = defaultdict(list)
    for item, decision in decisions.items():
        decided[item.rpartition("-")[0]].append(decision)
    present = {paper.student for paper in papers}
    for name, seat in people.seats.items():
        for paper in sat.get(name, ()):
            yield Script(paper, tuple(decided.get(paper.name, ())), tuple(_changes_to(paper, changes)))
        if seat.student not in present if seat.student else not (people.own_copy or name in sat):
            paper = Paper(name, [], seat.student)
            yield Script(paper, (), tuple(_changes_to(paper, changes, displaced=name in sat)), absent=True)


def _changes_to(paper: Paper, changes: Sequence[Change], displaced: bool = False) -> Iterator[Change]:
    """A student is `displaced` when someone else sat the copy that was printed for them."""
    student = identity(paper.student) if paper.student else None
    for change in changes:
        match change:
            case Rekey():
                yield replace(change, keys={paper.copy: change.keys.get(paper.copy, {})})
            case Override(follows_student=True):
                if change.student == student:
                    yield replace(change, copy=paper.copy)
            case Override():
                if change.copy == paper.copy and not displaced and (change.student == student or not paper.shared):
                    yield change
            case Accept() if change.copy not in (None, paper.copy):
                pass
            case _:
                yield change


def mark(exam: Header, copy: BareCopy, script: Script) -> tuple[GradedCopy, list[ReviewItem]]:
    paper, rules = script.paper, Rules(copy, script.changes)
    if script.absent:
        return _ungraded(rules, paper, "missing") if rules.total is None else rules.score(paper.student, {}), []
    if paper.contested:
        return _ungraded(rules, paper, "pending", f"To review: {paper.name}-student"), []
    responses, items = responses_of(exam, paper, rules, {each.item: each for each in script.decisions})
    review = items if rules.total is None else []
    if paper.problem or review:
        waiting = [f"{paper.name}-student"] * bool(paper.problem) + [item.name for item in items]
        return _ungraded(rules, paper, "pending", "To review: " + ", ".join(waiting)), review
    return rules.score(paper.student, {} if items else responses), review


def summarise(manifest: ManifestFile, script: Script) -> Outcome:
    graded, review = mark(manifest.header, manifest.copy_as(script.paper.copy, BareCopy), script)
    answers = sorted(graded.answers, key=lambda answer: answer.slot)
    return Outcome(
        script=script,
        status=graded.status,
        score=graded.score,
        maximum=graded.maximum,
        overridden=graded.overridden,
        note=graded.note,
        blank=bool(answers) and not graded.overridden and all(answer.blank for answer in answers),
        points=",".join(["void" if answer.voided else points_text(answer.earned) for answer in answers]),
        review=tuple(review),
        digest=sha256(msgpack.encode(graded)).hexdigest()[:32],
    )


def _ungraded(rules: Rules, paper: Paper, status: Status, note: str = "") -> GradedCopy:
    return GradedCopy(
        copy=paper.copy,
        student=paper.student,
        lang=rules.copy.lang,
        status=status,
        score=None,
        maximum=rules.maximum,
        note=note,
    )
