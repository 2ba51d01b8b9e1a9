"""From readings, decisions and amendments to results and a review list. Nothing here is kept: it is worked out anew."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from quizgen.exams.amendments import Change, Override, describe
from quizgen.exams.evidence import BLANK, IGNORE, WHOLE_PAGE, Decision, Evidence, ReviewItem, Source, unsettled
from quizgen.exams.keys import BareCopy, BareQuestion, Seated
from quizgen.exams.manifest_file import ManifestFile
from quizgen.exams.matching import ClassList, Matching, Paper, identity
from quizgen.exams.results import GradedCopy, Results, Slot, Status
from quizgen.exams.scoring import Rules

_NUMBER = re.compile(r"-?(\d{1,30}\.?\d{0,30}|\.\d{1,30}|\d{1,30}/[1-9]\d{0,29})")


class Exam:
    """What grading keeps in memory of a manifest."""

    def __init__(self, manifest: ManifestFile) -> None:
        self.manifest = manifest
        self.people = ClassList([manifest.copy_as(name, Seated) for name in manifest.copies])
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


class Assessment(Struct, frozen=True):
    results: Results
    review: list[ReviewItem]
    papers: list[Paper]


def assess(
    exam: Exam,
    sources: Sequence[Source],
    decisions: Mapping[str, Decision],
    changes: Sequence[Change],
    graded_at: datetime,
) -> Assessment:
    matching = Matching(exam.people, sources, decisions)
    papers: dict[str, list[Paper]] = defaultdict(list)
    for paper in matching.papers:
        papers[paper.copy].append(paper)
    present = {paper.student for paper in matching.papers}
    review, copies = list(matching.items), []
    wordings: dict[str, str] = {}
    for name, seat in exam.people.seats.items():
        copy = exam.copy(name)
        for paper in papers[name]:
            rules = Rules(copy, [change for change in changes if _concerns(change, paper)])
            responses, items = _responses(exam, paper, rules, decisions)
            if rules.total is None:
                review += items
            if paper.problem or (items and rules.total is None):
                waiting = [f"{paper.name}-student"] * bool(paper.problem) + [item.name for item in items]
                copies.append(_ungraded(rules, paper, "pending", "To review: " + ", ".join(waiting)))
            else:
                copies.append(rules.score(paper.student, {} if items else responses))
                for question in copy.questions:
                    wordings |= question.feedback
        expected = seat.student not in present if seat.student else not (exam.people.own_copy or papers[name])
        if expected:
            rules = Rules(copy, changes if not papers[name] else [c for c in changes if not isinstance(c, Override)])
            absent = Paper(name, [], seat.student)
            copies.append(_ungraded(rules, absent, "missing") if rules.total is None else rules.score(seat.student, {}))
    slots = exam.slots(changes)
    results = Results(
        manifest=exam.manifest,
        slots=slots,
        copies=tuple(copies),
        mistakes={mistake: exam.manifest.wording(key) for mistake, key in wordings.items()},
        graded_at=graded_at,
        amendments=tuple([describe(change, slots) for change in changes]),
    )
    return Assessment(results, review, matching.papers)


def _concerns(change: Change, paper: Paper) -> bool:
    if isinstance(change, Override) and paper.shared and paper.student:
        return change.student == identity(paper.student)
    return True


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
    exam: Exam, paper: Paper, rules: Rules, decisions: Mapping[str, Decision]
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
            if rules.needs_answer(question) and f"{name}-sheet{exam.sheet_of[number] + 1}" not in decisions:
                unread[exam.sheet_of[number] + 1].append(number)
        elif not (problem := _problem(question, number, readings, decision)):
            responses[number] = values.pop()
        elif rules.needs_answer(question):
            kind = "points" if question.form == "written" else "answer"
            guess = "" if decision else best_reading(question, number, readings)
            items.append(
                paper.item(f"q{number}", number, kind=kind, problem=problem, choices=choices(question), guess=guess)
            )
    for sheet, numbers in unread.items():
        items += _unread_items(exam, paper, sheet, numbers, decisions)
    return responses, items


def _unread_items(
    exam: Exam, paper: Paper, sheet: int, numbers: list[int], decisions: Mapping[str, Decision]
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
    if row := next((each for each in typed if any(exam.forms[number] != "written" for number in each.answers)), None):
        problem = f"The table has no column for {questions} ({row.place})."
        return [replace(item, problem=problem, choices=f"give the table again with what it lacks, or {BLANK}")]
    return [item]


def best_reading(question: BareQuestion, number: int, readings: Sequence[Evidence]) -> str:
    """As a decision would spell it. Empty unless the readings point to one answer that could be meant."""
    # That a doubted scan shows nothing is no reason to think the answer blank.
    guesses = {each.guesses.get(number, each.answers[number]) for each in readings if number in each.doubts} - {""}
    guesses |= {each.answers[number] for each in readings if number not in each.doubts}
    if len(guesses) != 1 or not fits(question, guess := guesses.pop()):
        return ""
    return "" if question.form == "single" and len(guess) > 1 else guess or BLANK


def _problem(question: BareQuestion, number: int, readings: list[Evidence], decision: Decision | None) -> str:
    if not readings:
        return "This written answer has no points yet."
    values = [each.answers[number] for each in readings]
    if decision or any(value != values[0] for value in values):
        told = [f"{value or BLANK} ({each.place})" for value, each in zip(values, readings, strict=True)]
        told += [f"{decision.value or BLANK} (your earlier decision)"] if decision else []
        return f"The readings differ: {'; '.join(told)}."
    if all(number in each.doubts for each in readings):
        return readings[0].doubts[number]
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
