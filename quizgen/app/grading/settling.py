"""The review list: writing it out, and taking the instructor's decisions from a command or from the edited file."""

import re
from collections.abc import Sequence
from pathlib import Path

from quizgen.app.grading.gradebook import Gradebook, now
from quizgen.app.saving import write_errors, write_whole
from quizgen.exams.class_list import identity
from quizgen.exams.evidence import BLANK, IGNORE, NOBODY, OK, SHARED, Decision, Evidence, ReviewItem
from quizgen.exams.keys import read_number
from quizgen.exams.matching import Paper
from quizgen.exams.responses import best_reading, choices, fits, readings_of
from quizgen.formats.tables import csv_bytes, identifier, read_tables
from quizgen.model.errors import UserError
from quizgen.model.marking import ARABIC_LABELS
from quizgen.model.values import format_number

REVIEW_TABLE, REVIEW_PAGE = "review.csv", "review.html"
UNDO = "undo"
_ITEM = re.compile(r"c(?P<copy>\d+)(?P<who>\..+)?-(?:q(?P<question>\d{1,4})|sheet(?P<sheet>\d{1,4})|student)")
_COPY = re.compile(r"[cC]\d+(?!.*-(?:q\d+|sheet\d+|student)$)(\..+)?")

Choice = tuple[str, str, str]
"""An item's name, what was decided, and where that was written."""


def edited_choices(book: Gradebook) -> list[Choice]:
    path = book.folder / REVIEW_TABLE
    if not path.exists() or not path.stat().st_size:
        return []
    if (chosen := choices_in(path)) is None:
        raise UserError(f"{path} has lost its item or decision column. Put it back, or delete the file for a new one.")
    return chosen


def choices_in(path: Path) -> list[Choice] | None:
    """None for a table that is not a review list."""
    table = read_tables(path)[0]
    rows = iter(table.rows)
    for row in rows:
        header = [cell.lower() for cell in row.cells]
        if {"item", "decision"} <= set(header):
            break
    else:
        return None
    item, decision = header.index("item"), header.index("decision")
    return [
        (row.cell(item), identifier(table, row, decision) if "student" in row.cell(item) else text, table.place(row))
        for row in rows
        if (text := row.cell(decision))
    ]


def settle(book: Gradebook, chosen: Sequence[Choice]) -> int:
    """All of them or none. Gives the number that were new."""
    if not chosen:
        return 0
    pages = {each.name: each for source in book.ordered_sources for each in source.evidence}
    before = book.decisions
    new: list[Decision] = []
    chosen = _spelled_out(book, chosen)
    for about_pages in (True, False):
        # Which readings a copy has depends on what was just decided about pages.
        papers = [] if about_pages else book.match(before | {each.item: each for each in new}).papers
        by_name = {paper.name: paper for paper in papers}
        for name, value, place in chosen:
            name, value = name.strip() if "." in name else name.strip().lower(), value.strip()
            if (name in pages) != about_pages:
                continue
            try:
                if value.lower() == UNDO:
                    if all(each.item != name for each in book.journal.decisions):
                        raise UserError("nothing has been decided about it.")
                    decision = Decision(name, None, now())
                elif about_pages:
                    decision = Decision(name, _page_choice(book, value, pages[name]), now())
                else:
                    decision = _copy_decision(book, name, value, by_name)
            except UserError as error:
                raise UserError(f"{place}{': ' * bool(place)}{name}: {error} Nothing was settled.") from None
            earlier = before.get(name) or Decision(name, None, "")
            if (earlier.value, earlier.seen) != (decision.value, decision.seen):
                new.append(decision)
    if new:
        book.journal.decisions += new
        book.save_journal()
    return len(new)


def _spelled_out(book: Gradebook, chosen: Sequence[Choice]) -> list[Choice]:
    """`c12=ok` stands for each open answer of that copy which has a best reading and no decision beside it."""
    whole = [each for each in chosen if each[1].strip().lower() == OK and _COPY.fullmatch(each[0].strip())]
    spelled = [each for each in chosen if each not in whole]
    named = {name.strip().lower() for name, _, _ in spelled}
    review = book.assess().review if whole else []
    for name, _, place in whole:
        own = [item for item in review if item.name.rpartition("-")[0].lower() == name.strip().lower()]
        if not (guessed := [item.name for item in own if item.kind == "answer" and item.guess]):
            where = f"{place}{': ' * bool(place)}{name}"
            raise UserError(f"{where}: it has no open answer with a best reading. Nothing was settled.")
        spelled += [(item, OK, place) for item in guessed if item.lower() not in named]
    return spelled


def _page_choice(book: Gradebook, value: str, page: Evidence) -> str:
    if value.lower() == IGNORE:
        return IGNORE
    if page.foreign:
        raise UserError(f"it is another exam's sheet, so it can only be set to {IGNORE}.")
    return copy_named(book, value)


def copy_named(book: Gradebook, value: str) -> str:
    copy = value.lower().removeprefix("copy").removeprefix("c").strip().lstrip("0")
    if copy not in book.exam.people.seats:
        raise UserError(f"'{value}' is not a copy of this exam. Give a number from 1 to {len(book.exam.people.seats)}.")
    return copy


def _copy_decision(book: Gradebook, name: str, value: str, papers: dict[str, Paper]) -> Decision:
    match = _ITEM.fullmatch(name)
    owner = name.rpartition("-")[0]
    if not match or match["copy"] not in book.exam.people.seats or (match["who"] and owner not in papers):
        raise UserError(f"there is no such item. Names are as in {REVIEW_TABLE}, such as c12-q7.")
    paper = papers.get(owner) or Paper(match["copy"], [])
    if match["question"]:
        number, questions = int(match["question"]), book.exam.copy(paper.copy).questions
        if not 1 <= number <= len(questions) or match["question"] != str(number):
            raise UserError(f"the questions are q1 to q{len(questions)}.")
        question = questions[number - 1]
        if value.lower() == OK and not (value := best_reading(question, number, readings_of(paper, number))):
            raise UserError(f"it has no best reading to accept. Give {choices(question)}.")
        if value.lower() in (BLANK, "-"):
            answer = "0" if question.form == "written" else ""
        elif question.options:
            letters = re.sub(r"[\s,;+ـ]", "", value)
            answer = "".join(sorted({ARABIC_LABELS.get(letter, letter.upper()) for letter in letters})) or "?"
        else:
            read = read_number(value)
            answer = "?" if read is None else format_number(read, "", "-")
        if not fits(question, answer):
            raise UserError(f"'{value}' does not fit. Give {choices(question)}.")
        seen = {each.answers[number] for each in readings_of(paper, number)}
        return Decision(name, answer, now(), tuple(sorted(seen)))
    if match["sheet"]:
        if value.lower() != BLANK or int(match["sheet"]) - 1 not in book.exam.sheet_of.values():
            raise UserError(f"add the sheet's scan, or set it to {BLANK} to count its questions as unanswered.")
        return Decision(name, BLANK, now())
    # Those of a copy that is now left out or shared count too.
    claims = {claim for each in papers.values() if each.copy == paper.copy for claim in each.claims}
    claims.update(*(each.seen for each in book.journal.decisions if each.item == name))
    if value.lower() in (IGNORE, NOBODY, SHARED):
        return Decision(name, value.lower(), now(), tuple(sorted(claims)))
    if value.lower() == OK and not (value := paper.guess):
        raise UserError("it has no best reading to accept. Give the student's id.")
    student = book.exam.people.find([value])
    if not student and not re.fullmatch(r"\+\S+( .+)?", value):
        raise UserError(
            f"{book.exam.people.why_not_found([value])} Give their id with its zeros, "
            "or '+ID Name' for someone who is not on the list."
        )
    return Decision(name, identity(student) if student and value[:1] != "+" else value, now(), tuple(sorted(claims)))


def write_review(book: Gradebook, items: Sequence[ReviewItem]) -> None:
    """Call only after `edited_choices` have been settled, as this replaces the file that holds them."""
    if not items:
        with write_errors(book.folder / REVIEW_TABLE):
            for name in (REVIEW_TABLE, REVIEW_PAGE):
                (book.folder / name).unlink(missing_ok=True)
        return
    from quizgen.render.html.page import render_page

    rows = [
        (
            each.name,
            "",
            each.guess,
            each.problem,
            each.choices,
            each.student,
            "; ".join(each.pictures),
            "; ".join(each.places),
        )
        for each in items
    ]
    header = ("item", "decision", "best_reading", "problem", "choices", "student", "pictures", "source")
    write_whole(book.folder / REVIEW_TABLE, csv_bytes([header, *rows]))
    page = render_page("review.html", "en", title=f"To review: {book.exam.manifest.header.title}", items=items)
    write_whole(book.folder / REVIEW_PAGE, page.encode())
