"""The way back from a mock's saved answer to the fields of its form."""

from quizgen.answers.arrangement import Arrangement
from quizgen.app.study.responses import texts_in
from quizgen.exams.mock.responses import value_meant
from quizgen.model.question import Question
from quizgen.model.values import Grid, typable
from quizgen.web.answer_field import Form
from quizgen.web.answer_form import KeptForm, form_of_texts


def saved_form(question: Question, typed: str) -> KeptForm:
    """The answer may have been typed in a terminal."""
    if not typed:
        return KeptForm()
    if question.in_parts or question.answer.needs_person or isinstance(question.answer, Arrangement):
        return form_of_texts(question, texts_in(question, typed))
    value = value_meant(question, typed)
    if question.options:
        labels = () if value is None else question.answer.labels(value)
        return KeptForm(tuple([("answer", label) for label in labels]))
    if not isinstance(value, Grid):
        return KeptForm((("answer", typed),))
    cells = [
        (f"cell-{row}-{column}", typable(cell))
        for row, line in enumerate(value.rows)
        for column, cell in enumerate(line)
    ]
    return KeptForm((*cells, ("side", str(max(value.height, value.width)))))


def is_blank(form: Form) -> bool:
    return not any(
        text.strip() for name, text in form.items(multi=True) if name.startswith(("answer", "part-", "cell-"))
    )
