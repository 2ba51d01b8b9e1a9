"""How many boxes an answer is written in. The count comes from sample draws, so it says nothing of a copy's key."""

from collections.abc import Iterable, Mapping, Sequence

from quizgen.answers.number import NumberAnswer
from quizgen.exams.paper import Boxes
from quizgen.model.answer import Answer
from quizgen.model.question import Question
from quizgen.model.values import Chain, Grid, Number, Shape, Value, decimal_places, format_number, round_half_up

MOST_BOXES = 16
"""For one number."""
_FEWEST_FOR_A_NUMBER, _FEWEST_IN_A_GROUP = 4, 3
_LONGER_WHEN_WRONG = 2
"""A known wrong answer that is longer than every key by more than this is left out of the count."""
_MOST_CELLS_A_SIDE = 6

Rows = list[list[int]]
"""The characters in each number of a value. Only a grid has several rows."""


def boxes_for(samples: Sequence[Question]) -> dict[str, Boxes]:
    """For each part that boxes suit. The samples all have the same parts."""
    counted = {
        part.id: _boxes([question.parts[place].answer for question in samples])
        for place, part in enumerate(samples[0].parts)
    }
    return {part: boxes for part, boxes in counted.items() if boxes}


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


def _boxes(answers: Sequence[Answer]) -> Boxes | None:
    """None unless most of the keys can be written with digits, a minus and a point."""
    keys = [rows for answer in answers if (rows := _lengths(answer, answer.key))]
    if len(keys) < len(answers) / 2:
        return None
    is_grid = any(isinstance(answer.key, Grid) for answer in answers)
    longest, height, width = _extent(keys)
    wrong = [
        rows
        for answer in answers
        for value in answer.wrong
        if (rows := _lengths(answer, value)) and _longest([rows]) <= longest + _LONGER_WHEN_WRONG
    ]
    if is_grid:
        # A grid of just the key's size would tell how large the output is.
        likely = [rows for rows in wrong if max(len(rows), len(rows[0])) <= _MOST_CELLS_A_SIDE]
        wrong_longest, height, width = _extent(keys + likely)
        return Boxes((min(max(longest + 1, wrong_longest), MOST_BOXES),) * height * width, width)
    fewest = _FEWEST_FOR_A_NUMBER if width == 1 else _FEWEST_IN_A_GROUP
    return Boxes((min(max(fewest, longest + 1, _longest(wrong)), MOST_BOXES),) * width)


def _extent(values: Sequence[Rows]) -> tuple[int, int, int]:
    """The longest number, the most rows and the most numbers in a row."""
    return _longest(values), max(map(len, values)), max(len(row) for rows in values for row in rows)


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
