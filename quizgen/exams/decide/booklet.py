"""What was entered for each answer in a paper's booklet, or why it waits for a person."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from quizgen.exams.decide.entries import Entry, decided_entry, entry_hint, read_entry
from quizgen.exams.decide.papers import Paper
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.readings import Cell, Reading
from quizgen.exams.gradebook.review import BLANK, Decision, ReviewItem
from quizgen.exams.keys import read_number
from quizgen.exams.paper import Copy, Item
from quizgen.model.errors import UserError
from quizgen.model.marking import mark_values
from quizgen.model.phrases import Message, joined
from quizgen.model.question import Part
from quizgen.model.saved_messages import restored
from quizgen.model.values import format_number

Entries = dict[str, Entry]
"""By part."""
Cells = list[tuple[Reading, Cell]]

_NOT_ENTERED = Message("Nobody has entered this answer yet.")
_NOT_MARKED = Message("This written answer has no points yet.")
_LEADS_ON = Message("This part is not marked, but later ones may follow from what the student wrote here.")


def item_suffix(number: int, part: str) -> str:
    return f"q{number}-{part}" if part else f"q{number}"


def on_copy(paper: Paper, copy: Copy) -> Paper:
    """The paper with a number for each cell. Those that are not of the booklet become a reading's answers."""
    if not any(reading.cells for _, reading in paper.found):
        return paper
    numbers, found = {item.slot: number for number, item in enumerate(copy.items, 1)}, []
    for source, reading in paper.found:
        cells = [replace(cell, number=cell.number or numbers[cell.slot]) for cell in reading.cells]
        found.append(
            (source, replace(reading, cells=tuple([each for each in cells if copy.items[each.number - 1].in_booklet])))
        )
        for cell in cells:
            item = copy.items[cell.number - 1]
            if not item.in_booklet and (cell.text or item.form != "written"):
                points = read_number(cell.text) if item.form == "written" and not cell.doubt else None
                answer = cell.text if points is None else format_number(points, "", "-")
                doubts = {cell.number: cell.doubt} if cell.doubt else {}
                found.append((source, replace(reading, cells=(), answers={cell.number: answer}, doubts=doubts)))
    return replace(paper, found=found)


def cells_of(paper: Paper, number: int) -> dict[str, Cells]:
    """By part, for a paper `on_copy`. Of a table given again under the same name, only the last counts."""
    found: dict[str, list[tuple[str, int, Reading, Cell]]] = defaultdict(list)
    for source, reading in paper.found:
        for cell in reading.cells:
            if cell.number == number:
                found[cell.part].append((source.path, source.order, reading, cell))
    return {
        part: [
            (reading, cell)
            for path, order, reading, cell in cells
            if cell.text and not any(path == other and order < later for other, later, _, _ in cells)
        ]
        for part, cells in found.items()
    }


def entries_of(
    paper: Paper, scheme: MarkingScheme, number: int, decisions: Mapping[str, Decision]
) -> tuple[Entries, list[ReviewItem]]:
    item = scheme.copy.items[number - 1]
    question, cells = scheme.question(item), cells_of(paper, number)
    entries: Entries = {}
    waiting: dict[str, Message] = {}
    for part in question.parts:
        decision = decisions.get(f"{paper.name}-{item_suffix(number, part.id)}")
        try:
            entries[part.id] = _entry(item, part, cells.get(part.id, []), decision, scheme.copy.lang)
        except UserError as error:
            waiting[part.id] = error.message
    items = []
    for place, part in enumerate(question.parts if waiting else ()):
        problem = waiting.get(part.id)
        if problem and not scheme.needs_answer(item, part.id):
            problem = joined([_LEADS_ON, problem]) if _may_lead_on(scheme, item, place, entries) else None
        if problem:
            review = paper.item(
                item_suffix(number, part.id),
                kind="unentered" if problem in (_NOT_ENTERED, _NOT_MARKED) else "answer",
                problem=problem,
                choices=entry_hint(item, part),
            )
            places = tuple([reading.place for reading, _ in cells.get(part.id, ())])
            items.append(replace(review, places=places, pictures=()))
    return entries, items


def _entry(item: Item, part: Part, cells: Cells, decision: Decision | None, lang: str) -> Entry:
    def reading(cell: Cell) -> Entry | Message:
        try:
            return restored(cell.doubt) if cell.doubt else read_entry(item, part, cell.text, lang)
        except UserError as error:
            return error.message

    readings = [reading(cell) for _, cell in cells]
    entries = [each for each in readings if isinstance(each, Entry)]
    if decision and decision.value is not None:
        decided = decided_entry(item, part, decision.value, lang, decision.seen)
        later = [each for each, (_, cell) in zip(readings, cells, strict=True) if cell.text not in decision.seen]
        if all(isinstance(each, Entry) and each.value == decided.value for each in later):
            return decided
    elif not cells:
        raise UserError(_NOT_MARKED if part.answer.needs_person else _NOT_ENTERED)
    elif len(entries) == len(cells) and len({each.value for each in entries}) == 1:
        return max(entries, key=lambda each: each.met is not None)
    elif len({cell.text for _, cell in cells}) == 1:
        raise UserError(next(each for each in readings if isinstance(each, Message)))
    told = [f"{cell.text[:40]} ({reading.place})" for reading, cell in cells]
    earlier = decision and Message("{answer} (your earlier decision)", answer=decision.value or BLANK)
    raise UserError("The readings differ: {readings}.", readings=joined([*told, earlier], "; "))


def _may_lead_on(scheme: MarkingScheme, item: Item, place: int, entries: Entries) -> bool:
    """Whether a later part lost points that it might have earned by following from this one."""
    question = scheme.question(item)
    if not question.follow_through or question.parts[place].answer.needs_person:
        return False
    later = {part.id for part in question.parts[place + 1 :] if not part.answer.needs_person}
    verdict = mark_values(question, {part.id: entries.get(part.id, Entry()).value for part in question.parts})
    return any(
        each.part in later and each.value is not None and not each.correct and scheme.needs_answer(item, each.part)
        for each in verdict.parts
    )
