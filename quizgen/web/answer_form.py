"""A question's form, and the way from its fields to the line that a learner would type in a terminal."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from quizgen.answers.text import DIRECTIONS
from quizgen.app.study.blanks import verdicts_by_part
from quizgen.app.study.responses import MAX_WRITING, Texts, Ticks, response_of, written_answer
from quizgen.model.answer import MAX_ANSWER_LENGTH, Unreadable
from quizgen.model.blanks import blanks_in
from quizgen.model.content import FORMULA, Block, Blocks, Span, Spans
from quizgen.model.marking import PartVerdict, Verdict
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise, read_numbers
from quizgen.model.values import Grid, Number, Value, format_value, grid_of
from quizgen.web import phrases
from quizgen.web.answer_field import AnswerField, Form, Hints, field_of, fields_for, stem_of, text_of

GRID_SIDE = 5
"""The same for every question, so that it says nothing of the answer's size."""
MAX_GRID_SIDE = 20


class KeptForm(Struct, frozen=True):
    """A form that is shown again as it was sent."""

    fields: tuple[tuple[str, str], ...] = ()
    problem: Spans = ()
    problem_part: str = ""


BLANK_FORM = KeptForm()


class FieldGroup(Struct, frozen=True):
    """One lettered part, or some wording with its blanks."""

    letter: str
    wording: Blocks
    fields: list[AnswerField]
    has_blanks: bool

    @property
    def directions(self) -> list[Spans]:
        return list(dict.fromkeys([field.directions for field in self.fields if field.directions]))

    @property
    def hints(self) -> list[Blocks]:
        return list(dict.fromkeys([hint for field in self.fields for hint in field.hints]))


class AnswerForm(Struct, frozen=True, kw_only=True):
    """What `answer_widget` in answer_fields.html draws. It holds nothing that depends on the key."""

    prompt: Blocks
    """Empty if it has blanks. It is then the wording of the first group."""
    written_in: str
    in_parts: bool
    fields: list[AnswerField]
    groups: list[FieldGroup]
    cells: list[list[str]] | None
    can_grow: bool
    problem: Spans
    problem_part: str
    max_length: int = MAX_ANSWER_LENGTH
    max_writing: int = MAX_WRITING


class MarkedForm(Struct, frozen=True, kw_only=True):
    """What the macros of marked.html draw."""

    question: Question
    verdict: Verdict | None
    picked: Sequence[str] = ()
    given: Block | None = None
    size_note: Spans = ()
    texts: Texts = {}
    ticks: Ticks = {}

    @property
    def prompt(self) -> Blocks:
        return () if blanks_in(self.question.prompt) else stem_of(self.question.parts[0], self.question.prompt)

    @property
    def verdicts(self) -> dict[str, PartVerdict]:
        return verdicts_by_part(self.verdict)


def answer_form(question: Question, draft: KeptForm = BLANK_FORM, hints: Mapping[str, Hints] = {}) -> AnswerForm:
    """`hints` go by the id of their part."""
    form = MultiDict(draft.fields)
    cells = grid_cells(form) if takes_grid(question) else None
    fields = {part.id: field_of(question, part, form, hints.get(part.id, Hints())) for part in question.parts}
    groups = [
        FieldGroup(
            group.letter,
            group.lettered(stem_of(group.parts[0], group.wording)) if group.letter else question.prompt,
            [fields[part.id] for part in group.parts],
            group.has_blanks,
        )
        for group in question.groups
    ]
    return AnswerForm(
        prompt=() if groups and not groups[0].letter else stem_of(question.parts[0], question.prompt),
        written_in=question.lang,
        in_parts=question.in_parts,
        fields=list(fields.values()),
        groups=groups,
        cells=cells,
        can_grow=cells is not None and len(cells) < MAX_GRID_SIDE,
        problem=draft.problem,
        problem_part=draft.problem_part,
    )


def marked_form(question: Question, verdict: Verdict | None, lang: str, texts: Texts, ticks: Ticks) -> MarkedForm:
    form = MarkedForm(question=question, verdict=verdict, texts=texts, ticks=ticks)
    if not verdict or question.in_parts or question.answer.needs_person or (value := verdict.parts[0].value) is None:
        return form
    answer = question.answer
    return replace(
        form, picked=answer.labels(value), given=answer.block(value), size_note=size_note(question, value, lang)
    )


def form_of_texts(question: Question, texts: Texts) -> KeptForm:
    parts = [part for part in question.parts if texts.get(part.id)]
    return KeptForm(tuple([field for part in parts for field in fields_for(part, texts[part.id], question.lang)]))


def texts_of(question: Question, form: Form) -> dict[str, str]:
    return {part.id: text_of(part, form) for part in question.parts}


def ticked(part: Part, form: Form) -> list[int]:
    """The criteria that were ticked for an open part."""
    sent = form.getlist(f"met-{part.id}")
    return [place for place in range(len(written_answer(part).rubric)) if str(place) in sent]


def kept_form(form: Form, problem: Spans = (), part: str = "") -> KeptForm:
    fields = [field for field in form.items(multi=True) if field[0] not in ("csrf_token", "ticket")]
    return KeptForm(tuple(fields), problem, part)


def refused_form(question: Question, form: Form, unreadable: Unreadable, lang: str) -> KeptForm:
    """The form with advice on an unreadable answer. The usual advice is about a line, which ticks and grids are not."""
    advice = unreadable.advice
    answer = next((part.answer for part in question.typed_parts if part.id == unreadable.part), None)
    if answer and advice == answer.directions(question.lang) and not (question.in_parts and answer.kind == "grid"):
        phrase = phrases.ADVICE_BY_KIND.get(answer.kind)
        advice = phrase.spans(lang) if phrase else advice
    return kept_form(form, advice, unreadable.part)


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
        if response := response_of(question, texts_of(question, form)):
            return response
        raise Unreadable(DIRECTIONS.spans(lang))
    if "answer" in form or not takes_grid(question):
        return text_of(question.parts[0], form)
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
