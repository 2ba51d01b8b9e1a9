"""One part of a question on a terminal, in a drill or a mock: what it asks, under the table as it stands so far."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from quizgen.answers.choice import read_label
from quizgen.app.study import rubric_phrases
from quizgen.app.study.blanks import with_blanks
from quizgen.app.study.responses import Texts
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import BLANK, BOLD, FORMULA, Block, Blocks, Span, Spans, Table, bold, running_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question

if TYPE_CHECKING:
    from quizgen.cli.viewport import Lines, Pen

ROWS_IN_VIEW = (9, 5, 3, 1)
"""How many rows of a table are shown, as room runs out."""
ROW_AT_ONCE = Phrase("For the rest of the row at once, put `;` between the cells.")
END_WRITING = Phrase("An empty line ends it.")


def wording(question: Question, part: Part, texts: Texts, rows: int | None = None) -> Blocks:
    """The prompt, and the tables and gaps as far as the part's own, with what has been typed in them."""
    blocks = list(question.prompt)
    for group in question.groups:
        if group.has_blanks and group.wording and (rows != 1 or part in group.parts):
            blocks += group.lettered(group.wording)
        if part in group.parts:
            break
    blanks = [each for each in question.parts if each.is_blank and each.id in texts]
    shown = {each.id: _as_typed(each, texts[each.id]) for each in blanks}
    return with_blanks(_cropped(tuple(blocks), part, rows), shown, part)


def _cropped(blocks: Blocks, part: Part, rows: int | None) -> Blocks:
    """Each table with blanks is cut to that many rows: those that lead up to the part, or else its last."""

    def crop(block: Block) -> Block:
        if not (rows and isinstance(block, Table) and len(block.rows) > rows + 1 and blanks_in([block])):
            return block
        at = next((at for at, row in enumerate(block.rows) if part.id in _ids(row)), len(block.rows) - 1)
        end = min(max(at + 1 + rows // 4, rows), len(block.rows))
        dots = (((Span("⋮"),), *[()] * (len(block.header) - 1)),)
        return Table(block.header, dots * (end > rows) + block.rows[end - rows : end] + dots * (end < len(block.rows)))

    return tuple(map(crop, blocks))


def asked(pen: "Pen", question: Question, part: Part, compact: bool = False) -> "Lines":
    prompt = pen.blocks(rubric_phrases.asked_blocks(question, part), compact=compact)
    return [*prompt, *pen.options(part.answer.options, compact or part.is_blank)]


def directions(question: Question, part: Part) -> Spans:
    lang, usual = question.lang, rubric_phrases.directions(part, question.lang)
    if part.answer.needs_person:
        return (*usual, Span(" "), *END_WRITING.spans(lang))
    rows = [_ids(row) for table in tables_in(question.open_wording) for row in table.rows] if part.is_blank else []
    starts_row = any(len(row) > 1 and row[0] == part.id for row in rows)
    return (*usual, Span(" "), *ROW_AT_ONCE.spans(lang)) if starts_row else usual


def _ids(row: Sequence[Spans]) -> list[str]:
    return [span.text for cell in row for span in cell if span.style & BLANK]


def _as_typed(part: Part, text: str) -> Spans:
    """An option's letter stands for its words. Anything else is left as it is, so that it gives no verdict away."""
    if option := next((each for each in part.answer.options if each.label == read_label(text.strip().lower())), None):
        return bold(running_spans(option.content))
    return (Span(text or "?", BOLD | (0 if isinstance(part.answer.key, str) else FORMULA)),)
