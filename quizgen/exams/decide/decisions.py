"""Checking what the instructor decided about items of the review list, and adding it to the gradebook."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.choice import ARABIC_LABELS
from quizgen.exams.decide.booklet import cells_of, item_suffix, on_copy
from quizgen.exams.decide.entries import decided_entry, entry_hint
from quizgen.exams.decide.papers import Matching, Paper
from quizgen.exams.decide.responses import answer_hint, best_reading, fits, readings_of, responses_of, sheets_of
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.decide.submissions import submissions_of
from quizgen.exams.gradebook.class_list import identity
from quizgen.exams.gradebook.part_names import part_named
from quizgen.exams.gradebook.readings import Reading, is_blank
from quizgen.exams.gradebook.review import BLANK, IGNORE, NOBODY, OK, SHARED, Decision, ReviewItem
from quizgen.exams.gradebook.store import Gradebook, now
from quizgen.exams.keys import read_number
from quizgen.exams.paper import Item
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined
from quizgen.model.values import format_number

UNDO = "undo"
_ITEM = re.compile(r"c(?P<copy>\d+)(?P<who>\..+)?-(?:q(?P<question>\d{1,4})|sheet(?P<sheet>\d{1,4})|student)")
_PART_ITEM = re.compile(r"(?P<paper>c(?P<copy>\d+)(\..+?)?)-q(?P<number>[1-9]\d{0,3})(?!\d)(?P<part>.*)", re.IGNORECASE)
_COPY = re.compile(r"[cC]\d+(?!.*-(?:q\d+|sheet\d+|student)$)(\..+)?")


class Choice(Struct, frozen=True):
    """A decision as it was typed, not yet checked."""

    item: str
    typed: str
    place: object = ""
    """The file and row, for messages."""
    revision: int | None = None
    """As in `Decision`."""
    part: str = ""

    def refusal(self, reason: object) -> UserError:
        return UserError("{problem} Nothing was settled.", problem=joined([self.place, self.item, reason], ": "))


class Settled(Struct, frozen=True):
    count: int
    """Of new decisions."""
    overtaken: list[Choice]
    """Rows of an old review list that were passed over, since their items have been decided otherwise since."""


def settle(book: Gradebook, choices: Sequence[Choice]) -> Settled:
    """Takes all of them or none."""
    choices = [each for choice in choices for each in _by_usual_name(book, choice)]
    choices, overtaken = _without_old_rows(book, _spelled_out(book, choices))
    pages = {each.name: each for source in book.ordered_sources for each in source.readings}
    before = book.decisions
    decided = [_decision(book, each, pages[each.item], {}) for each in choices if each.item in pages]
    # Which readings a copy has depends on what was just decided about pages.
    matching = Matching(book.exam.people, book.ordered_sources, before | {each.item: each for each in decided})
    papers = {paper.name: paper for paper in matching.papers}
    decided += [_decision(book, each, None, papers) for each in choices if each.item not in pages]
    new = []
    for decision in decided:
        earlier = before.get(decision.item) or Decision(decision.item, None, "")
        if (earlier.value, earlier.seen) != (decision.value, decision.seen):
            new.append(decision)
    if new:
        book.add_decisions(new)
    return Settled(len(new), overtaken)


def _by_usual_name(book: Gradebook, choice: Choice) -> list[Choice]:
    """`c12-q7b` is `c12-q7-PART`. A whole question in parts can be blank, which then holds for each part."""
    found, items = _PART_ITEM.fullmatch(choice.item), book.exam.first_copy.items
    if not found or int(found["number"]) > len(items) or not items[int(found["number"]) - 1].question.in_parts:
        # Only a photocopy's name holds a student's id, in which case matters.
        return [replace(choice, item=choice.item if "." in choice.item else choice.item.lower())]
    number, name = int(found["number"]), found["part"]
    copy = book.exam.copy(found["copy"]) if found["copy"] in book.exam.people.recipients else book.exam.first_copy
    question, paper = copy.items[number - 1].question, "c" + found["paper"][1:]
    parts = [part.id for part in question.parts]
    try:
        if name:
            parts = [name[1:] if name[0] == "-" and name[1:] in parts else part_named(question, name)]
        elif choice.typed.lower() == UNDO:
            parts = [each for each in parts if f"{paper}-{item_suffix(number, each)}" in book.decisions] or parts
        elif len(parts) > 1 and not is_blank(choice.typed):
            raise UserError("it is in parts. Name one, as in {item}.", item=f"{paper}-{item_suffix(number, parts[0])}")
    except UserError as error:
        raise choice.refusal(error) from None
    return [replace(choice, item=f"{paper}-{item_suffix(number, part)}", part=part) for part in parts]


def _without_old_rows(book: Gradebook, choices: Sequence[Choice]) -> tuple[list[Choice], list[Choice]]:
    """Sets aside the rows that were taken before, or that would undo a decision made after their list was written."""
    since: dict[str, list[tuple[int, Decision]]] = {}
    for number, decision in enumerate(book.journal):
        since.setdefault(decision.item, []).append((number, decision))
    current, overtaken = [], []
    for choice in choices:
        first = len(book.journal) if choice.revision is None else choice.revision
        later = [decision for number, decision in since.get(choice.item, ()) if number >= first]
        typed = choice.typed.casefold()
        said = [each for each in later if typed in (each.typed.casefold(), (each.value or "").casefold())]
        decided_elsewhere = later and later[-1].value is not None and later[-1].revision != choice.revision
        if not said and not decided_elsewhere:
            current.append(choice)
        elif later[-1] not in said:
            overtaken.append(choice)
    return current, overtaken


def _spelled_out(book: Gradebook, choices: Sequence[Choice]) -> list[Choice]:
    """`c12=ok` stands for each open answer of that copy which has a best reading and no decision beside it."""
    whole = [each for each in choices if each.typed.lower() == OK and not each.part and _COPY.fullmatch(each.item)]
    spelled = [each for each in choices if each not in whole]
    named = {each.item.lower() for each in spelled}
    for choice in whole:
        own = _open_items(book, choice.item)
        guessed = [item.name for item in own if item.kind == "answer" and item.guess]
        is_from_old_list = choice.revision is not None and choice.revision < len(book.journal)
        if not guessed and not is_from_old_list:
            raise choice.refusal(Message("it has no open answer with a best reading."))
        spelled += [replace(choice, item=item) for item in guessed if item.lower() not in named]
    return spelled


def _open_items(book: Gradebook, paper_name: str) -> list[ReviewItem]:
    papers = Matching(book.exam.people, book.ordered_sources, book.decisions).papers
    for submission in submissions_of(book.exam.people, papers, book.decisions, book.changes):
        if (
            submission.paper.name.lower() == paper_name.lower()
            and not submission.absent
            and not submission.paper.contested
        ):
            scheme = MarkingScheme(book.exam.copy(submission.paper.copy), submission.changes)
            if scheme.total is None:
                return responses_of(book.exam.manifest.header, submission.paper, scheme, book.decisions)[1]
    return []


def _decision(book: Gradebook, choice: Choice, page: Reading | None, papers: dict[str, Paper]) -> Decision:
    try:
        if choice.typed.lower() == UNDO:
            if all(each.item != choice.item for each in book.journal):
                raise UserError("nothing has been decided about it.")
            decision = Decision(choice.item, None, now())
        elif page:
            decision = Decision(choice.item, _page_choice(book, choice.typed, page), now())
        else:
            decision = _copy_decision(book, choice.item, choice.part, choice.typed, papers)
    except UserError as error:
        raise choice.refusal(error) from None
    return replace(decision, part=choice.part, typed=choice.typed, revision=choice.revision)


def _page_choice(book: Gradebook, value: str, page: Reading) -> str:
    if value.lower() == IGNORE:
        return IGNORE
    if page.foreign:
        raise UserError("it is another exam's sheet, so it can only be set to {ignore}.", ignore=IGNORE)
    return copy_named(book, value)


def copy_named(book: Gradebook, value: str) -> str:
    copy = value.lower().removeprefix("copy").removeprefix("c").strip().lstrip("0")
    if copy not in book.exam.people.recipients:
        raise UserError(
            "'{value}' is not a copy of this exam. Give a number from 1 to {count}.",
            value=value,
            count=len(book.exam.people.recipients),
        )
    return copy


def _copy_decision(book: Gradebook, name: str, part: str, value: str, papers: dict[str, Paper]) -> Decision:
    match = _ITEM.fullmatch(name.removesuffix(f"-{part}"))
    owner = Decision(name, None, "", part=part).paper
    if not match or match["copy"] not in book.exam.people.recipients or (match["who"] and owner not in papers):
        raise UserError("there is no such item. Names are as in review.csv, such as c12-q7.")
    copy = book.exam.copy(match["copy"])
    paper = on_copy(papers.get(owner) or Paper(copy.name, []), copy)
    if match["question"]:
        number, questions = int(match["question"]), copy.items
        if not 1 <= number <= len(questions) or match["question"] != str(number):
            raise UserError("the questions are q1 to q{count}.", count=len(questions))
        question = questions[number - 1]
        if question.in_booklet:
            _check_entry(MarkingScheme(copy, book.changes), question, part, value)
            entered = {cell.text for _, cell in cells_of(paper, number).get(part, ())}
            return Decision(name, "" if is_blank(value) else value, now(), tuple(sorted(entered)))
        if value.lower() == OK and not (value := best_reading(question, number, readings_of(paper, number))):
            raise UserError("it has no best reading to accept. Give {question}.", question=answer_hint(question))
        if value.lower() in (BLANK, "-"):
            answer = "0" if question.form == "written" else ""
        elif question.question.options:
            letters = re.sub(r"[\s,;+ـ]", "", value)
            answer = "".join(sorted({ARABIC_LABELS.get(letter, letter.upper()) for letter in letters})) or "?"
        else:
            read = read_number(value)
            answer = "?" if read is None else format_number(read, "", "-")
        if not fits(question, answer):
            raise UserError("'{value}' does not fit. Give {question}.", value=value, question=answer_hint(question))
        seen = {each.answers[number] for each in readings_of(paper, number)}
        return Decision(name, answer, now(), tuple(sorted(seen)))
    if match["sheet"]:
        if value.lower() != BLANK or int(match["sheet"]) - 1 not in sheets_of(book.exam.manifest.header, copy).values():
            raise UserError(
                "add the sheet's scan, or set it to {blank} to count its questions as unanswered.", blank=BLANK
            )
        return Decision(name, BLANK, now())
    # Those of a copy that is now left out or shared count too.
    claims = {claim for each in papers.values() if each.copy == paper.copy for claim in each.claims}
    claims.update(*(each.seen for each in book.journal if each.item == name))
    if value.lower() in (IGNORE, NOBODY, SHARED):
        return Decision(name, value.lower(), now(), tuple(sorted(claims)))
    if value.lower() == OK and not (value := paper.guess):
        raise UserError("it has no best reading to accept. Give the student's id.")
    student = book.exam.people.find([value])
    if not student and not re.fullmatch(r"\+\S+( .+)?", value):
        raise UserError(
            "{value} Give their id with its zeros, or '+ID Name' for someone who is not on the list.",
            value=book.exam.people.why_not_found([value]),
        )
    return Decision(name, identity(student) if student and value[:1] != "+" else value, now(), tuple(sorted(claims)))


def _check_entry(scheme: MarkingScheme, item: Item, part_id: str, value: str) -> None:
    part = next(part for part in scheme.question(item).parts if part.id == part_id)
    if value.lower() == OK:
        raise UserError("it has no best reading to accept. Give {question}.", question=entry_hint(item, part))
    try:
        decided_entry(item, part, value, scheme.copy.lang)
    except UserError as error:
        raise UserError("{problem} Give {question}.", problem=error, question=entry_hint(item, part)) from None
