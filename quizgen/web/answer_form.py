"""A question's form, and the way from its fields to the line that a learner would type in a terminal."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from werkzeug.datastructures import MultiDict

from quizgen.answers.number import NumberAnswer
from quizgen.answers.text import DIRECTIONS
from quizgen.app.study.study_phrases import HINT
from quizgen.model.answer import MAX_ANSWER_LENGTH, Unreadable
from quizgen.model.content import FORMULA, Block, Blocks, Span, Spans, led_by
from quizgen.model.marking import Verdict, response_in_parts
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise, read_numbers
from quizgen.model.values import Grid, Number, Value, format_value, grid_of
from quizgen.web import phrases

GRID_SIDE = 5
"""The same for every question, so that it says nothing of the answer's size."""
MAX_GRID_SIDE = 20

Form = MultiDict[str, str]


class KeptForm(Struct, frozen=True):
    """A form that is shown again as it was sent."""

    fields: tuple[tuple[str, str], ...] = ()
    problem: Spans = ()
    problem_part: str = ""


BLANK_FORM = KeptForm()


class Hints(Struct, frozen=True):
    """The hints that have been asked for, and whether there is another."""

    given: Sequence[Blocks] = ()
    more: bool = False


class AnswerField(Struct, frozen=True, kw_only=True):
    """Where one part is answered. It holds nothing that depends on the key, apart from its kind."""

    name: str
    part: str
    letter: str
    kind: str
    prompt: Blocks
    directions: Spans
    unit: str
    in_words: bool
    kept: list[str]
    """What had been typed or ticked when the form came back unmarked."""
    hints: tuple[Blocks, ...]
    has_more_hints: bool
    just_hinted: bool


class AnswerForm(Struct, frozen=True, kw_only=True):
    """What `answer_widget` in answer_fields.html draws. It holds nothing that depends on the key."""

    prompt: Blocks
    written_in: str
    in_parts: bool
    fields: list[AnswerField]
    options: list[tuple[str, Block]]
    cells: list[list[str]] | None
    can_grow: bool
    problem: Spans
    problem_part: str
    max_length: int = MAX_ANSWER_LENGTH


class MarkedForm(Struct, frozen=True, kw_only=True):
    """What the macros of marked.html draw."""

    question: Question
    verdict: Verdict | None
    picked: Sequence[str] = ()
    given: Block | None = None
    size_note: Spans = ()


def answer_form(question: Question, draft: KeptForm = BLANK_FORM, hints: Mapping[str, Hints] = {}) -> AnswerForm:
    """`hints` go by the id of their part."""
    form = MultiDict(draft.fields)
    cells = grid_cells(form) if takes_grid(question) else None
    return AnswerForm(
        prompt=question.prompt,
        written_in=question.lang,
        in_parts=question.in_parts,
        fields=[_field_of(question, part, form, hints.get(part.id, Hints())) for part in question.typed_parts],
        options=[(option.label, option.content) for option in question.options],
        cells=cells,
        can_grow=cells is not None and len(cells) < MAX_GRID_SIDE,
        problem=draft.problem,
        problem_part=draft.problem_part,
    )


def marked_form(question: Question, verdict: Verdict | None, lang: str) -> MarkedForm:
    value = verdict.parts[0].value if verdict and not question.in_parts else None
    if value is None:
        return MarkedForm(question=question, verdict=verdict)
    return MarkedForm(
        question=question,
        verdict=verdict,
        picked=question.answer.labels(value),
        given=question.answer.block(value),
        size_note=size_note(question, value, lang),
    )


def kept_form(form: Form, problem: Spans = (), part: str = "") -> KeptForm:
    fields = [field for field in form.items(multi=True) if field[0] not in ("csrf_token", "ticket")]
    return KeptForm(tuple(fields), problem, part)


def refused_form(question: Question, form: Form, unreadable: Unreadable, lang: str) -> KeptForm:
    """The form with advice on an unreadable answer. The usual advice is about a line, which ticks and grids are not."""
    advice = unreadable.advice
    if not question.in_parts and advice == question.answer.directions(question.lang):
        phrase = {"several": phrases.PICK_ALL, "grid": phrases.GRID_NUMBERS}.get(question.answer.kind)
        advice = phrase.spans(lang) if phrase else advice
    return kept_form(form, advice, unreadable.part)


def _field_of(question: Question, part: Part, form: Form, hints: Hints) -> AnswerField:
    answer = part.answer
    return AnswerField(
        name=_field_name(part),
        part=part.id,
        letter=question.letter(part),
        kind=answer.kind,
        prompt=question.lettered(part, part.prompt),
        directions=answer.directions(question.lang),
        unit=answer.unit if isinstance(answer, NumberAnswer) else "",
        in_words=isinstance(answer.key, str),
        kept=form.getlist(_field_name(part)),
        hints=tuple([led_by(HINT.spans(question.lang), hint) for hint in hints.given]),
        has_more_hints=hints.more,
        just_hinted=form.get("action") == f"hint-{part.id}",
    )


def _field_name(part: Part) -> str:
    return f"part-{part.id}" if part.id else "answer"


def takes_grid(question: Question) -> bool:
    return not question.in_parts and question.answer.kind == "grid"


def grid_cells(form: Form) -> list[list[str]]:
    """The text in each cell of the grid's form, with a new row and column if a larger grid was asked for."""
    side = max(form.get("side", GRID_SIDE, type=int), GRID_SIDE)
    if form.get("action") == "grow":
        side += 1
    side = min(side, MAX_GRID_SIDE)
    return [[form.get(f"cell-{row}-{column}", "").strip() for column in range(side)] for row in range(side)]


def typed_answer(question: Question, form: Form, lang: str) -> str:
    """The form's answer as one line. A grid has its rows in brackets, so that it is marked at the size given."""
    if question.in_parts:
        texts = {part.id: form.get(_field_name(part), "") for part in question.typed_parts}
        if not any(map(str.strip, texts.values())):
            raise Unreadable(DIRECTIONS.spans(lang))
        return response_in_parts(texts)
    if "answer" in form or not takes_grid(question):
        return " ".join(form.getlist("answer"))
    cells = grid_cells(form)
    filled = [(row, column) for row, line in enumerate(cells) for column, cell in enumerate(line) if cell]
    rows, columns = {row for row, _ in filled}, {column for _, column in filled}
    if not filled or len(filled) != (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1):
        raise Unreadable(phrases.FILL_GRID.spans(lang))
    # Without JavaScript, a pasted grid stays in one cell.
    text = ";".join(" ".join(line) for line in cells if any(line))
    lines = [line.split() for line in normalise(text).split(";") if line.strip()]
    if len(text) > MAX_ANSWER_LENGTH or len({len(line) for line in lines}) != 1:
        raise Unreadable(phrases.FILL_GRID.spans(lang))
    return format_value(grid_of([_number(word, lang) for word in line] for line in lines))


def size_note(question: Question, given: Value, lang: str) -> Spans:
    """Says so if a grid was given at the wrong size."""
    sizes = [f"{grid.height} × {grid.width}" for grid in (given, question.answer.key) if isinstance(grid, Grid)]
    if len(set(sizes)) < 2:
        return ()
    given_size, right_size = ((Span(size, FORMULA),) for size in sizes)
    return phrases.GRID_SIZE.spans(lang, given=given_size, right=right_size)


def _number(word: str, lang: str) -> Number:
    readings = read_numbers(word.strip("[],"))
    if len(readings) != 1:
        raise Unreadable(phrases.GRID_NUMBERS.spans(lang))
    return readings[0]
