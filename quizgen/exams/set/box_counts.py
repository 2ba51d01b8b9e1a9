"""How many boxes an answer is written in. The count comes from sample draws, so it says nothing of a copy's key."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.number import NumberAnswer
from quizgen.exams.paper import Boxes
from quizgen.model.answer import Answer
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import Paragraph
from quizgen.model.question import Question
from quizgen.model.values import Chain, Grid, Number, Shape, Value, decimal_places, format_number, round_half_up

MOST_BOXES = 16
"""For one number."""
BOXES_ACROSS_A_TABLE = 23
_LENGTHS_OF_A_NUMBER = (6, 8, 10, 12, MOST_BOXES)
"""So few that the count is no hint even where the key is the same on every draw."""
_FEWEST_IN_A_GROUP = 3
_MOST_CELLS_A_SIDE = 6
_EXTRA_FOR_A_NUMBER, _EXTRA_IN_A_GROUP = 4, 2
"""By how much a known wrong answer may be longer than every key, and still be given room."""

Rows = list[list[int]]
"""The characters in each number of a value. Only a grid has several rows."""


def boxes_for(samples: Sequence[Question]) -> dict[str, Boxes]:
    """For each part that boxes suit. The samples all have the same parts."""
    answers: dict[str, list[Answer]] = {}
    for part in (part for question in samples for part in question.parts):
        answers.setdefault(part.id, []).append(part.answer)
    answers = {part: drawn for part, drawn in answers.items() if _suit_boxes(drawn)}
    boxes = {part: _boxes(drawn) for part, drawn in answers.items()}
    for table in tables_in(samples[0].open_wording):
        columns = [blanks_in(map(Paragraph, cells)) for cells in zip_longest(*table.rows, fillvalue=())]
        boxes |= _table_boxes([[part for part in column if part in answers] for column in columns], answers)
    return boxes


def keys_fit(question: Question, boxes: Mapping[str, Boxes]) -> bool:
    return all(holds(boxes[part.id], part.answer, part.answer.key) for part in question.parts if part.id in boxes)


def holds(boxes: Boxes, answer: Answer, value: Value) -> bool:
    """Whether a value can be written in the boxes."""
    rows, width = _lengths(answer, value), boxes.columns or len(boxes.groups)
    return (
        bool(rows)
        and len(rows) * width <= len(boxes.groups)
        and all(len(row) <= width and all(map(int.__le__, row, boxes.groups)) for row in rows)
    )


def _suit_boxes(answers: Sequence[Answer]) -> bool:
    """Whether most of the keys can be written with digits, a minus and a point."""
    return len(_keys(answers)) >= len(answers) / 2


def _boxes(answers: Sequence[Answer]) -> Boxes:
    first, keys = answers[0], _keys(answers)
    if isinstance(first, Arrangement):
        return Boxes((len(str(len(first.choices))),) * len(first.key.items))
    if isinstance(first.key, Grid):
        # A grid of just the key's size would tell how large the output is, and one far larger is daunting.
        wrong = _wrong(answers, _longest(keys) + _EXTRA_IN_A_GROUP)
        grids = keys + [rows for rows in wrong if max(_size([rows])) <= _MOST_CELLS_A_SIDE]
        height, width = [min(side, needed + 1) for side, needed in zip(_size(grids), _size(keys), strict=True)]
        return Boxes((min(max(_longest(keys) + 1, _longest(grids)), MOST_BOXES),) * height * width, width)
    if not isinstance(first.key, Number):
        return Boxes(_groups(answers, spare=1, extra=_EXTRA_IN_A_GROUP))
    needed, *_ = _groups(answers, spare=1, extra=_EXTRA_FOR_A_NUMBER)
    return Boxes((next(length for length in _LENGTHS_OF_A_NUMBER if length >= needed),))


def _table_boxes(columns: Sequence[Sequence[str]], answers: Mapping[str, Sequence[Answer]]) -> dict[str, Boxes]:
    """The same down each column. A table that would be too wide for the page has fewer to spare."""
    drawn = {tuple(column): [answer for part in column for answer in answers[part]] for column in columns if column}
    drawn = {column: each for column, each in drawn.items() if not isinstance(each[0].key, Grid)}
    for spare, extra in ((1, _EXTRA_IN_A_GROUP), (1, 1), (0, 1), (0, 0)):
        groups = {column: _groups(each, spare, extra) for column, each in drawn.items()}
        if sum(map(sum, groups.values())) <= BOXES_ACROSS_A_TABLE:
            break
    return {part: Boxes(counts) for column, counts in groups.items() for part in column}


def _groups(answers: Sequence[Answer], spare: int, extra: int) -> tuple[int, ...]:
    """For each place in a row of numbers: room for the keys with some to spare, and for the known wrong answers."""
    places = zip_longest(*(rows[0] for rows in _keys(answers)), fillvalue=0)
    wrong = [rows[0] for rows in _wrong(answers, MOST_BOXES)]
    counts = []
    for place, longest in enumerate(map(max, places)):
        likely = [row[place] for row in wrong if place < len(row) and row[place] <= longest + extra]
        counts.append(min(max(_FEWEST_IN_A_GROUP, longest + spare, *likely), MOST_BOXES))
    return tuple(counts)


def _keys(answers: Iterable[Answer]) -> list[Rows]:
    return [rows for answer in answers if (rows := _lengths(answer, answer.key))]


def _wrong(answers: Iterable[Answer], longest: int) -> list[Rows]:
    values = (_lengths(answer, value) for answer in answers for value in answer.wrong)
    return [rows for rows in values if rows and _longest([rows]) <= longest]


def _size(grids: Sequence[Rows]) -> tuple[int, int]:
    return max(map(len, grids)), max(len(rows[0]) for rows in grids)


def _longest(values: Iterable[Rows]) -> int:
    return max((length for rows in values for row in rows for length in row), default=0)


def _lengths(answer: Answer, value: Value) -> Rows:
    """Empty for a value that is not written in boxes."""
    decimals = answer.decimals if isinstance(answer, NumberAnswer) else None
    rows = [] if answer.options else _numbers(value)
    if value == answer.key and any(decimal_places(number) is None for row in rows for number in row):
        return []
    lengths = [[_length(number, decimals) for number in row] for row in rows]
    return lengths if _longest([lengths]) <= MOST_BOXES else []


def _length(number: Number, decimals: int | None) -> int:
    """A wrong answer whose decimals never end is known by its first."""
    ending = round_half_up(number, 1) if decimal_places(number) is None else number
    return len(format_number(ending, "", decimals=decimals))


def _numbers(value: Value) -> Sequence[Sequence[Number]]:
    match value:
        case Grid():
            return value.rows
        case Shape():
            return [value.dims]
        case Chain():
            return [value.items]
    return [[value]] if isinstance(value, Number) and not isinstance(value, bool) else []
