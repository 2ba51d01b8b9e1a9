"""The gaps and cells of one question, as its parts."""

from collections.abc import Mapping

from quizgen.answers.choice import ChoiceAnswer
from quizgen.bank.blanks import Blanks
from quizgen.bank.logic import Values
from quizgen.bank.parts import PartTemplate
from quizgen.model.blanks import blanks_in, tables_in
from quizgen.model.content import BLANK, BOLD, Blocks, Paragraph, Span, Spans, Table, plain_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part
from quizgen.questions.parts import PartsDraw

GAP = Phrase("gap {number}")
ROW = Phrase("row {number}")
CELL = Phrase("{row}, {column}")


def build_blanks(draw: PartsDraw, lang: str, hinted: bool) -> tuple[dict[str, Part], dict[str, Blocks]]:
    """Each blank by its id, and each lettered wording that holds blanks by its name."""
    template = draw.template
    if not template.blanks:
        return {}, {}
    wordings = _wordings(template.blanks, draw.values, lang)
    labels = {name: label for blocks in wordings.values() for name, label in _labels(blocks, lang).items()}
    parts = {
        part.name: _build_blank(draw, part, labels[part.name], lang, hinted) for part in template.parts if part.blank
    }
    return parts, {name: blocks for name, blocks in wordings.items() if name}


def _wordings(blanks: Blanks, values: Values, lang: str) -> dict[str, Blocks]:
    wordings = {}
    for group, (wording, names) in blanks.groups.items():
        wordings[group] = wording.render(lang, values)
        if sorted(blanks_in(wordings[group])) != sorted(names):
            raise wording.passage(lang).error(
                "the blanks must be the same on every draw and in every language: {names}.", names=", ".join(names)
            )
    return wordings


def _build_blank(draw: PartsDraw, part: PartTemplate, label: Spans, lang: str, hinted: bool) -> Part:
    assert part.blank
    answer = draw.answer(part, lang)
    if part.blank.is_choice:
        if not (words := draw.template.words.get(part.name)):
            raise part.blank.error(
                "list the words to choose from under 'words', as '{name}: [up, down]'.", name=part.name
            )
        words.check_offered()
        answer = ChoiceAnswer.among(answer, {word: answer.block(word) for word in words.shown(lang).values()}, False)
    return Part(
        id=part.name,
        prompt=(Paragraph(label),),
        answer=answer,
        points=part.points,
        skills=part.skills,
        hints=draw.hints(part, lang) if hinted else (),
        is_blank=True,
        group=part.group,
    )


def _labels(blocks: Blocks, lang: str) -> Mapping[str, Spans]:
    """A cell is named by its row and column, and a gap by its number."""
    cells = {name: label for table in tables_in(blocks) for name, label in _cell_labels(table, lang).items()}
    return {name: cells.get(name) or GAP.spans(lang, number=number) for number, name in enumerate(blanks_in(blocks), 1)}


def _cell_labels(table: Table, lang: str) -> dict[str, Spans]:
    labels = {}
    headers = list(map(_words, table.header))
    for number, row in enumerate(table.rows, 1):
        title = _words(row[0]) or ROW.spans(lang, number=number)
        if headers[0] and not any(map(str.isalpha, plain_spans(title))):
            # A bare 2 says less than "Year 2".
            title = (*headers[0], Span(" "), *title)
        for header, cell in zip(headers, row, strict=True):
            names = [span.text for span in cell if span.style & BLANK]
            label = CELL.spans(lang, row=title, column=header) if header else title
            for place, name in enumerate(names, 1):
                labels[name] = (*label, Span(f" ({place})")) if len(names) > 1 else label
    return labels


def _words(cell: Spans) -> Spans:
    """A cell as a name for its row or column, unless it is itself to be filled in."""
    is_open = any(span.style & BLANK for span in cell)
    return () if is_open else tuple([Span(span.text, span.style & ~BOLD) for span in cell])
