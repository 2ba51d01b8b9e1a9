"""What one cell in a table of answers says: a copy, an answer, all the answers, or points."""

import re

from quizgen.answers.choice import ARABIC_LABELS
from quizgen.model import reading
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.values import Number, format_number

BLANK = r"[-–—_.]*|blank"
NOT_ENTERED = ("", "--")

_DATE = re.compile(
    r"\d\d?([-/.])\d\d?\1(19|20)\d\d( .*)?|(19|20)\d\d([-/])\d\d\5\d\d([ t].*)?|\d\d?/\d\d?/\d\d"
    r"|(\d\d?[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?(7)([-. ]+\d+)?|[-. ]+\d+)"
)


def two_ways(cell: str, place: str | Message) -> UserError:
    return UserError(
        "{place}: {cell!r} can be read in two ways. Use . for every decimal, and no thousands separator.",
        place=place,
        cell=cell,
    )


def spoilt(cell: str) -> Message | None:
    """Why a cell's text may not be what was typed into it."""
    text = reading.normalise(cell)
    if _DATE.fullmatch(text):
        return Message("{cell!r} looks like a date, which a spreadsheet makes of an entry such as 3/4.", cell=cell[:40])
    if re.fullmatch(r"-?\d([.,]\d+)?e\+\d\d", text):
        return Message("{cell!r} looks like a number that a spreadsheet has rounded.", cell=cell[:40])
    return None


def read_copy(text: str) -> str:
    """A copy's number, from a cell such as `007`, `Version B` or `ب`."""
    bare = re.sub(r"^(copy|version|form)\s*|^#|^-+$", "", text, flags=re.IGNORECASE)
    bare = ARABIC_LABELS.get(bare, bare)
    if re.fullmatch("[A-Za-z]", bare):
        return str(ord(bare.upper()) - ord("A") + 1)
    return re.sub(r"^0+(?=\d)", "", bare)


def split_answers(text: str, count: int | None, apart: set[int], place: str | Message) -> list[str]:
    """The answers in one cell. It need not reach the questions `apart`, which have columns of their own."""
    text = text.removeprefix("'")
    if separator := next((each for each in "|;," if each in text), None):
        readings = [[piece.strip() for piece in text.split(separator)]]
    else:
        marks = re.findall(r"\[[^\]]*\]|\([^)]*\)|.", text)
        readings = [text.split()] if " " in text else []
        if not re.search(r"\d", text):
            readings += [[mark for mark in marks if mark != " "], [mark.strip() for mark in marks]]
        readings = readings or [[text]]
    if count is None:
        return readings[0]
    for answers in readings:
        if len(answers) <= count and apart >= set(range(len(answers) + 1, count + 1)):
            return answers
    raise UserError(
        "{place}: {text!r} has {answers}, and the exam has {questions}. "
        "Write - for a blank and [AC] for two letters, as in B-[AC]D.",
        place=place,
        text=text[:60],
        answers=Message("{count} answer", "{count} answers", count=len(readings[0])),
        questions=Message("{count} question", "{count} questions", count=count),
    )


def read_answer(cell: str, place: str | Message) -> str:
    """One answer, in the form that `Response.answers` describes."""
    cell = cell.removeprefix("'")
    if re.fullmatch(BLANK, cell, re.IGNORECASE):
        return ""
    bare = re.sub(r"\band\b|[\s,;،؛|/+&.()\[\]ـ]", "", cell)
    letters = [ARABIC_LABELS.get(letter, letter.upper()) for letter in bare]
    if re.fullmatch("[A-H]+", "".join(letters)):
        return "".join(sorted(set(letters)))
    number = _number(cell, place)
    return cell if number is None else format_number(number, minus="-").replace(",", "")


def _number(cell: str, place: str | Message) -> Number | None:
    numbers = set(reading.read_numbers(reading.normalise(cell))) if len(cell) < 100 else set()
    if len(numbers) > 1:
        raise two_ways(cell, place)
    return numbers.pop() if numbers else None


def read_points(cell: str, place: str | Message) -> float:
    if "/" in cell or (number := _number(cell, place)) is None:
        raise UserError(
            "{place}: {cell!r} is not a number of points. Write one such as 2.5, or nothing yet.",
            place=place,
            cell=cell[:40],
        )
    return float(number)
