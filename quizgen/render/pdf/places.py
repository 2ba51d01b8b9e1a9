"""Where the places for answers end up on a page.

A place is drawn with a note among its operators, as glyphs are. Following a finished page's own moves and scalings up
to that note gives its position, however it was nested, mirrored or shrunk on the way.
"""

import re
from functools import lru_cache

from quizgen.exams.booklet import AnswerBox, AnswerSpace

_NOTE = "%@"
_NOTES = re.compile(r"%@(.*)")
_STEPS = re.compile(r"q |Q\s|cm ")
_BOXES = re.compile(r"%@\d+ \w* \d")
_SPACE = -1
"""In place of a group's number."""


def boxes_note(question: int, part: str, group: int, count: int, width: float, height: float) -> str:
    """Operators that declare `count` boxes of this size, side by side from the origin."""
    return f"{_NOTE}{question} {part.encode().hex()} {group} {count} {width:.2f} {height:.2f}\n"


def space_note(question: int, part: str, width: float, height: float) -> str:
    """Operators that declare room for writing, right of and below the origin."""
    return boxes_note(question, part, _SPACE, 1, width, height)


def takes_answer(operators: str) -> bool:
    return _NOTE in operators


def has_boxes(operators: str) -> bool:
    return bool(_BOXES.search(operators))


def places_on(operators: str, page: int, page_height: float) -> tuple[list[AnswerBox], list[AnswerSpace]]:
    """The boxes and spaces that a page declares. The lines of one written answer make one space."""
    boxes: list[AnswerBox] = []
    spaces: dict[tuple[int, str], AnswerSpace] = {}
    for note, left, top, scale in _notes(operators, page_height):
        number, name, group, count, wide, high = note.split(" ")
        question, part = int(number), bytes.fromhex(name).decode()
        width, height = float(wide) * scale, float(high) * scale
        y, size = round(top - height, 2), (round(width, 2), round(height, 2))
        if int(group) != _SPACE:
            lefts = [round(left + index * width, 2) for index in range(int(count))]
            boxes += [AnswerBox(question, part, page, x, y, *size, int(group)) for x in lefts]
            continue
        if above := spaces.get((question, part)):
            size = size[0], round(above.y + above.height - y, 2)
        spaces[question, part] = AnswerSpace(question, part, page, round(left, 2), y, *size)
    return boxes, list(spaces.values())


def _notes(operators: str, page_height: float) -> list[tuple[str, float, float, float]]:
    """Each note, with the position of its origin and the scale there. Nothing round a note is turned or stretched."""
    notes = []
    x, y, scale = 0.0, page_height, 1.0
    saved = []
    *pieces, _ = _NOTES.split(operators)
    for before, note in zip(pieces[::2], pieces[1::2], strict=True):
        for step in _lasting_steps(before):
            if step == "q":
                saved.append((x, y, scale))
            elif step == "Q":
                x, y, scale = saved.pop()
            else:
                factor, _, _, _, right, up = step.split()[-6:]
                x, y, scale = x + float(right) * scale, y + float(up) * scale, scale * float(factor)
        notes.append((note, x, y, scale))
    return notes


@lru_cache(maxsize=512)
def _lasting_steps(operators: str) -> list[str]:
    """Each `q`, `Q` and move that is not undone within these operators. Most stretches recur on every copy."""
    steps: list[str] = []
    opened: list[int] = []
    for step in _STEPS.finditer(operators):
        match step[0][0]:
            case "q":
                opened.append(len(steps))
                steps.append("q")
            case "Q" if opened:
                del steps[opened.pop() :]
            case "Q":
                steps.append("Q")
            case _:
                steps.append(operators[max(step.start() - 80, 0) : step.start()])
    return steps
