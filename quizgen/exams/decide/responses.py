"""What each question of a paper was answered with, or why a person must decide."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.exams.decide.booklet import Entries, entries_of, on_copy
from quizgen.exams.decide.papers import Paper
from quizgen.exams.decide.scheme import MarkingScheme
from quizgen.exams.gradebook.readings import WHOLE_PAGE, Reading, unsettled
from quizgen.exams.gradebook.review import BLANK, Decision, ReviewItem
from quizgen.exams.keys import number_form, read_number
from quizgen.exams.manifest import Header
from quizgen.exams.paper import Copy, Item
from quizgen.model.answer import Answer
from quizgen.model.phrases import Message, joined
from quizgen.model.reading import normalise
from quizgen.model.saved_messages import restored
from quizgen.model.values import format_number

Responses = dict[int, str | Entries]
"""By question number: labels such as `AC`, a number, a written answer's points, or the booklet's entries."""
NO_POINTS = Message("This written answer has no points yet.")
_NUMBER = re.compile(r"-?(\d{1,30}\.?\d{0,30}|\.\d{1,30}|\d{1,30}/[1-9]\d{0,29})")


def readings_of(paper: Paper, number: int) -> list[Reading]:
    """A paper's readings of one question. Of a table given again under the same name, only the last counts."""
    found = [(source, each) for source, each in paper.found if number in each.answers]
    if len(found) == 1:
        return [found[0][1]]
    newest = {source.path: source.order for source, _ in sorted(found, key=lambda each: each[0].order)}
    return unsettled(
        [each for source, each in found if not source.table or source.order == newest[source.path]], number
    )


def responses_of(
    exam: Header, paper: Paper, scheme: MarkingScheme, decisions: Mapping[str, Decision]
) -> tuple[Responses, list[ReviewItem]]:
    responses: Responses = {}
    items, name, paper = [], paper.name, on_copy(paper, scheme.copy)
    unread: dict[int, list[int]] = defaultdict(list)
    for number, asked in enumerate(scheme.copy.items, 1):
        if asked.in_booklet:
            responses[number], waiting = entries_of(paper, scheme, number, decisions)
            items += waiting
            continue
        readings = readings_of(paper, number)
        values = {each.answers[number] for each in readings}
        decision = decisions.get(f"{name}-q{number}")
        responses[number] = ""
        if decision and decision.value is not None and values <= {*decision.seen, decision.value}:
            responses[number] = decision.value
        elif not readings and asked.form != "written":
            sheet = sheets_of(exam, scheme.copy)[number] + 1
            if scheme.needs_answer(asked) and f"{name}-sheet{sheet}" not in decisions:
                unread[sheet].append(number)
        elif asked.form == "written" and not decision and _spell_the_key(scheme.keyed(asked), values):
            responses[number] = f"{asked.points:g}"
        elif not (problem := _problem(asked, number, readings, decision)):
            responses[number] = _as_bubbled(asked, values.pop())
        elif scheme.needs_answer(asked):
            kind = "points" if asked.form == "written" else "answer"
            guess = "" if decision else best_reading(asked, number, readings)
            items.append(
                paper.item(f"q{number}", number, kind=kind, problem=problem, choices=answer_hint(asked), guess=guess)
            )
    for sheet, numbers in unread.items():
        items += _unread_items(scheme.copy, paper, sheet, numbers, decisions)
    return responses, items


def sheets_of(exam: Header, copy: Copy) -> dict[int, int]:
    """From 0, the sheet of each question that has bubbles. A paper without answer sheets counts as having one."""
    placed = {field.question: field.sheet for field in exam.sheet_plan.of_size(copy.large_print).fields}
    bubbled = [number for number, item in enumerate(copy.items, 1) if item.is_bubbled]
    return {number: placed.get(number, 0) for number in bubbled}


def _spell_the_key(answer: Answer, typed: set[str]) -> bool:
    """Whether a table gives the very words of a short answer's key. Any other words are for a person to mark."""
    key = answer.typed_form
    return isinstance(key, TextAnswer) and typed == {key.key} and not _NUMBER.fullmatch(key.key)


def _unread_items(
    copy: Copy, paper: Paper, sheet: int, numbers: list[int], decisions: Mapping[str, Decision]
) -> list[ReviewItem]:
    """For the questions of one sheet that nothing answers."""
    questions = "Q" + ", Q".join(map(str, numbers))
    item = paper.item(
        f"sheet{sheet}",
        kind="sheet",
        problem=Message(
            "Answer sheet {sheet} is missing: nothing has been read for {questions}.", sheet=sheet, questions=questions
        ),
        choices=Message("add its scan or a typed row, or blank"),
    )
    if pages := [each for each in paper.unread if each.sheet == sheet - 1 and each.name not in decisions]:
        whose = f"{paper.copy} ({item.student})" if item.student else paper.copy
        return [
            replace(
                item,
                name=page.name,
                kind="page",
                problem=joined([Message("This is copy {copy}.", copy=whose), restored(page.problem)]),
                choices=Message("add a better scan or a typed row, or ignore"),
                places=(page.place,),
                pictures=(page.pictures[WHOLE_PAGE],) if WHOLE_PAGE in page.pictures else (),
            )
            for page in pages
        ]
    typed = [each for source, each in paper.found if source.table]
    bubbled = {number for number, asked in enumerate(copy.items, 1) if asked.is_bubbled}
    if row := next((each for each in typed if not bubbled.isdisjoint(each.answers)), None):
        problem = Message("The table has no column for {questions} ({place}).", questions=questions, place=row.place)
        return [replace(item, problem=problem, choices=Message("give the table again with what it lacks, or blank"))]
    return [item]


def best_reading(asked: Item, number: int, readings: Sequence[Reading]) -> str:
    """The decision that `ok` stands for. Empty unless the readings point to one answer that could be meant."""
    # That a doubted scan shows nothing is no reason to think the answer blank.
    guesses = {each.likely_answer(number) for each in readings if number in each.doubts} - {""}
    guesses |= {each.answers[number] for each in readings if number not in each.doubts}
    if len(guesses) != 1 or not fits(asked, guess := guesses.pop()):
        return ""
    return "" if asked.form == "single" and len(guess) > 1 else guess or BLANK


def _problem(asked: Item, number: int, readings: list[Reading], decision: Decision | None) -> Message | None:
    if not readings:
        return NO_POINTS
    values = [each.answers[number] for each in readings]
    if decision or len(set(values)) > 1 or len({each.likely_answer(number) for each in readings} - {""}) > 1:
        told = [f"{each.likely_answer(number) or BLANK} ({each.place})" for each in readings]
        earlier = decision and Message("{answer} (your earlier decision)", answer=decision.value or BLANK)
        return Message("The readings differ: {readings}.", readings=joined([*told, earlier], "; "))
    if doubts := [each.doubts[number] for each in readings if number in each.doubts]:
        return restored(doubts[0])
    key = number_form(asked.question.answer)
    if key.unit == "%" and (share := read_number(values[0])) and share * 100 == key.key:
        return Message(
            "'{values}' may mean {key}: the question asks for a percentage.", values=values[0], key=key.text(key.key)
        )
    if not fits(asked, _as_bubbled(asked, values[0])):
        return Message("'{values}' cannot be an answer to this question.", values=values[0][:40])
    if asked.form == "single" and len(values[0]) > 1:
        return Message("More than one option is marked: {names}.", names=", ".join(values[0]))
    return None


def _as_bubbled(asked: Item, value: str) -> str:
    """The number in `80%`, `12 cm` or `-$5`, if that is the question's own unit, or the letter of "None of these".

    Anything else is left as it is.
    """
    answer = asked.question.answer
    if isinstance(answer, SeveralAnswer) and answer.says_none(value, asked.question.lang):
        return answer.none
    if asked.form != "number" or not (unit := re.escape(normalise(number_form(asked.question.answer).unit))):
        return value
    found = re.fullmatch(rf"(-?){unit} ?(.+)|(.+?) ?{unit}", normalise(value))
    if found and (number := read_number("".join(found.groups("")))) is not None:
        return format_number(number, "", "-")
    return value


def fits(asked: Item, value: str) -> bool:
    if asked.question.options:
        return set(value) <= {option.label for option in asked.question.options}
    if asked.form == "written":
        return bool(_NUMBER.fullmatch(value)) and "/" not in value and 0 <= float(value) <= asked.points
    return not value or bool(_NUMBER.fullmatch(value))


def answer_hint(asked: Item) -> Message:
    if asked.form == "written":
        return Message("points from 0 to {points:g}", points=asked.points)
    if asked.form == "number":
        return Message("the number, or blank")
    last = asked.question.options[-1].label
    if asked.form == "several":
        return Message("letters from A to {last} such as AC, or blank", last=last)
    return Message("a letter from A to {last}, blank, or two such as AC to count it wrong", last=last)
