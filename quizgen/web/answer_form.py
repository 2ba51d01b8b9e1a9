"""From the fields of a question's form to the line that a learner would type in a terminal."""

from werkzeug.datastructures import MultiDict

from quizgen.model.marking import Unreadable
from quizgen.model.question import Question
from quizgen.model.values import Grid
from quizgen.web import wording

GRID_SIDE = 5
"""The same for every question, so that it says nothing of the answer's size."""
MAX_GRID_SIDE = 20

Form = MultiDict[str, str]


def takes_grid(question: Question) -> bool:
    return not question.options and isinstance(question.answer, Grid)


def grid_cells(form: Form) -> list[list[str]]:
    grow = form.get("action") == "grow"
    side = min(max(form.get("side", GRID_SIDE, type=int), GRID_SIDE) + grow, MAX_GRID_SIDE)
    return [[form.get(f"cell-{row}-{column}", "").strip() for column in range(side)] for row in range(side)]


def typed_answer(question: Question, form: Form, lang: str) -> str:
    if "answer" in form or not takes_grid(question):
        return " ".join(form.getlist("answer"))
    cells = grid_cells(form)
    filled = [(row, column) for row, line in enumerate(cells) for column, cell in enumerate(line) if cell]
    rows, columns = {row for row, _ in filled}, {column for _, column in filled}
    if not filled or len(filled) != (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1):
        raise Unreadable(wording.FILL_GRID.spans(lang))
    return "; ".join(" ".join(filter(None, line)) for line in cells if any(line))
