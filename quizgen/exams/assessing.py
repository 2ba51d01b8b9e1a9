"""From readings, decisions and amendments to results and a review list, one copy at a time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from hashlib import sha256

from msgspec import Struct, msgpack
from msgspec.structs import replace

from quizgen.exams.amendments import Accept, Change, Override, Rekey
from quizgen.exams.evidence import BLANK, IGNORE, WHOLE_PAGE, Decision, Evidence, ReviewItem, unsettled
from quizgen.exams.keys import BareCopy, BareQuestion, bare
from quizgen.exams.manifest import Header, PrintedCopy
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.matching import ClassList, Paper, identity
from quizgen.exams.paper import Student
from quizgen.exams.results import GradedCopy, Slot, Status, points_text
from quizgen.exams.scoring import Rules

NO_POINTS = "This written answer has no points yet."
_NUMBER = re.compile(r"-?(\d{1,30}\.?\d{0,30}|\.\d{1,30}|\d{1,30}/[1-9]\d{0,29})")


class Exam:
    """What grading keeps in memory of a manifest."""

    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList(manifest.seats)
        first = self.copy(next(iter(manifest.copies)))
        self.forms = {number: question.form for number, question in enumerate(first.questions, 1)}
        self._questions = sorted(first.questions, key=lambda question: question.slot)
        self.sheet_of = {field.question: field.sheet for field in manifest.header.sheet_plan.fields}

    def copy(self, name: str) -> BareCopy:
        return self.manifest.copy_as(name, BareCopy)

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


class Summary(Struct, frozen=True, gc=False):
    """What is kept of a `GradedCopy`, whose answers would be too much to hold for a whole class."""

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


class Outcome(Summary, frozen=True):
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
    responses, items = _responses(exam, paper, rules, {each.item: each for each in script.decisions})
    review = items if rules.total is None else []
    if paper.problem or review:
        waiting = [f"{paper.name}-student"] * bool(paper.problem) + [item.name for item in items]
        return _ungraded(rules, paper, "pending", "To review: " + ", ".join(waiting)), review
    return rules.score(paper.student, {} if items else responses), review


def summarise(manifest: ManifestFile, script: Script) -> Summary:
    graded, review = mark(manifest.header, manifest.copy_as(script.paper.copy, BareCopy), script)
    answers = sorted(graded.answers, key=lambda answer: answer.slot)
    return Summary(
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


def readings_of(paper: Paper, number: int) -> list[Evidence]:
    """Of a table that was given again under the same name, only the last version counts. See also `unsettled`."""
    found = [(source, each) for source, each in paper.found if number in each.answers]
    if len(found) == 1:
        return [found[0][1]]
    newest = {source.path: source.order for source, _ in sorted(found, key=lambda each: each[0].order)}
    return unsettled(
        [each for source, each in found if not source.table or source.order == newest[source.path]], number
    )


def _responses(
    exam: Header, paper: Paper, rules: Rules, decisions: Mapping[str, Decision]
) -> tuple[dict[int, str], list[ReviewItem]]:
    responses, items, name = {}, [], paper.name
    unread: dict[int, list[int]] = defaultdict(list)
    for number, question in enumerate(rules.copy.questions, 1):
        readings = readings_of(paper, number)
        values = {each.answers[number] for each in readings}
        decision = decisions.get(f"{name}-q{number}")
        responses[number] = ""
        if decision and decision.value is not None and values <= {*decision.seen, decision.value}:
            responses[number] = decision.value
        elif not readings and question.form != "written":
            sheet = next(field.sheet for field in exam.sheet_plan.fields if field.question == number) + 1
            if rules.needs_answer(question) and f"{name}-sheet{sheet}" not in decisions:
                unread[sheet].append(number)
        elif not (problem := _problem(question, number, readings, decision)):
            responses[number] = values.pop()
        elif rules.needs_answer(question):
            kind = "points" if question.form == "written" else "answer"
            guess = "" if decision else best_reading(question, number, readings)
            items.append(
                paper.item(f"q{number}", number, kind=kind, problem=problem, choices=choices(question), guess=guess)
            )
    for sheet, numbers in unread.items():
        items += _unread_items(rules.copy, paper, sheet, numbers, decisions)
    return responses, items


def _unread_items(
    copy: BareCopy, paper: Paper, sheet: int, numbers: list[int], decisions: Mapping[str, Decision]
) -> list[ReviewItem]:
    """For the questions of one sheet that nothing answers."""
    questions = "Q" + ", Q".join(map(str, numbers))
    item = paper.item(
        f"sheet{sheet}",
        kind="sheet",
        problem=f"Answer sheet {sheet} is missing: nothing has been read for {questions}.",
        choices=f"add its scan or a typed row, or {BLANK}",
    )
    if pages := [each for each in paper.unread if each.sheet == sheet - 1 and each.name not in decisions]:
        return [
            replace(
                item,
                name=page.name,
                kind="page",
                problem=f"This is copy {paper.copy}{f' ({item.student})' * bool(item.student)}. {page.problem}",
                choices=f"add a better scan or a typed row, or {IGNORE}",
                places=(page.place,),
                pictures=(page.pictures[WHOLE_PAGE],) if WHOLE_PAGE in page.pictures else (),
            )
            for page in pages
        ]
    typed = [each for source, each in paper.found if source.table]
    bubbled = {number for number, question in enumerate(copy.questions, 1) if question.form != "written"}
    if row := next((each for each in typed if not bubbled.isdisjoint(each.answers)), None):
        problem = f"The table has no column for {questions} ({row.place})."
        return [replace(item, problem=problem, choices=f"give the table again with what it lacks, or {BLANK}")]
    return [item]


def best_reading(question: BareQuestion, number: int, readings: Sequence[Evidence]) -> str:
    """As a decision would spell it. Empty unless the readings point to one answer that could be meant."""
    # That a doubted scan shows nothing is no reason to think the answer blank.
    guesses = {each.reading(number) for each in readings if number in each.doubts} - {""}
    guesses |= {each.answers[number] for each in readings if number not in each.doubts}
    if len(guesses) != 1 or not fits(question, guess := guesses.pop()):
        return ""
    return "" if question.form == "single" and len(guess) > 1 else guess or BLANK


def _problem(question: BareQuestion, number: int, readings: list[Evidence], decision: Decision | None) -> str:
    if not readings:
        return NO_POINTS
    values = [each.answers[number] for each in readings]
    if decision or len(set(values)) > 1 or len({each.reading(number) for each in readings} - {""}) > 1:
        told = [f"{each.reading(number) or BLANK} ({each.place})" for each in readings]
        told += [f"{decision.value or BLANK} (your earlier decision)"] if decision else []
        return f"The readings differ: {'; '.join(told)}."
    if doubts := [each.doubts[number] for each in readings if number in each.doubts]:
        return doubts[0]
    if not fits(question, values[0]):
        return f"'{values[0][:40]}' cannot be an answer to this question."
    if question.form == "single" and len(values[0]) > 1:
        return f"More than one option is marked: {', '.join(values[0])}."
    return ""


def fits(question: BareQuestion, value: str) -> bool:
    if question.options:
        return set(value) <= {option.label for option in question.options}
    if question.form == "written":
        return bool(_NUMBER.fullmatch(value)) and "/" not in value and 0 <= float(value) <= question.points
    return not value or bool(_NUMBER.fullmatch(value))


def choices(question: BareQuestion) -> str:
    if question.form == "written":
        return f"points from 0 to {question.points:g}"
    if question.form == "number":
        return f"the number, or {BLANK}"
    letters = f"A to {question.options[-1].label}"
    if question.form == "several":
        return f"letters from {letters} such as AC, or {BLANK}"
    return f"a letter from {letters}, {BLANK}, or two such as AC to count it wrong"
