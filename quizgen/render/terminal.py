"""Content blocks on a terminal. Text goes in as `Text`, never as markup, and without its control characters."""

import re
from collections.abc import Iterable, Sequence
from io import StringIO
from unicodedata import bidirectional

from platformdirs import user_cache_path
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.table import Table as RichTable
from rich.text import Text

from quizgen.model.answer import Option
from quizgen.model.content import (
    BLANK,
    BOLD,
    CODE,
    FORMULA,
    ITALIC,
    MATHS,
    Block,
    Bullets,
    Code,
    Equation,
    Figure,
    Grids,
    Group,
    Image,
    Paragraph,
    Span,
    Spans,
    Table,
    plain_spans,
    reads_right_to_left,
    running_spans,
)
from quizgen.model.languages import is_right_to_left
from quizgen.model.question import Question
from quizgen.model.shapes import Panel, key_letter
from quizgen.render.terminal_grids import Drawing, draw_panel, draw_panels, key_style, side_by_side
from quizgen.render.unicode_maths import unicode_maths

MAX_LINE = 100
_SHORT_FORMULA = 19
"""In a table, one shorter than this stays on one line, as a shape does."""
_STYLES = ((BOLD, "bold"), (ITALIC, "italic"), (CODE, "cyan"), (BLANK, "bold reverse"))
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# Stands in for the spaces of a formula while lines are broken, because rich also breaks at a no-break space.
_GLUE = "\ufdd0"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leaves a closed pipe to the command, which treats them all alike."""
        raise BrokenPipeError


def make_console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def line_width(console: Console) -> int:
    return min(console.width, MAX_LINE)


def styled(spans: Iterable[Span], lang: str, style: str = "") -> Text:
    text = Text(style=style)
    for span in map(_readable, spans):
        names = [name for flag, name in _STYLES if span.style & flag]
        text.append(_CONTROLS.sub(" ", plain_spans([span], lang)), " ".join(names))
    return text


def _readable(span: Span) -> Span:
    return Span(unicode_maths(span.text), span.style & ~MATHS) if span.style & MATHS else span


def show_spans(console: Console, spans: Spans, lang: str, style: str = "") -> None:
    show_lines(console, _wrap(console, spans, lang, line_width(console), style))


def show_lines(console: Console, lines: Iterable[Text]) -> None:
    console.print(Text("\n").join(lines), soft_wrap=True)


def show_blocks(console: Console, blocks: Iterable[Block], lang: str, indent: int = 0, compact: bool = False) -> None:
    """The blocks with an empty line between them, except that a list follows its heading directly.

    `compact` is for a screen that is too short: it leaves out those lines, and the rules between the rows of a grid.
    """
    for index, block in enumerate(blocks):
        if index and not compact and not isinstance(block, Bullets):
            console.print()
        show_lines(
            console, _hang(Text(" " * indent), _draw(console, block, lang, line_width(console) - indent, compact))
        )


def height_of(blocks: Iterable[Block], lang: str, width: int) -> int:
    """How many lines the blocks take on a screen of this width."""
    screen = StringIO()
    show_blocks(Console(file=screen, width=width), blocks, lang)
    return screen.getvalue().count("\n")


def show_question(console: Console, question: Question, compact: bool = False) -> None:
    """The prompt and the options, with no sign of which is right. If `compact`, short options share a line."""
    lang = question.lang
    show_blocks(console, question.filled(question.prompt, {}), lang, compact=compact)
    show_options(console, question.options, lang, compact)
    for group in question.groups:
        if group.wording:
            console.print(end="" if compact else "\n")
            show_blocks(console, group.lettered(question.filled(group.wording, {})), lang, compact=compact)
        for part in group.parts:
            if part.is_blank and part.answer.options:
                show_spans(console, (Span(f"[{question.label(part)}]", FORMULA),), lang)
            show_options(console, part.answer.options, lang, compact or part.is_blank)


def show_options(console: Console, options: Sequence[Option], lang: str, compact: bool = False) -> None:
    if not options:
        return
    width = line_width(console)
    labels = [Text.assemble("  ", (f"{option.label})", "bold cyan"), " ") for option in options]
    drawings = [
        _hang(label, _draw(console, option.content, lang, width - label.cell_len, compact))
        for label, option in zip(labels, options, strict=True)
    ]
    if not compact:
        console.print()
    if compact or all(isinstance(option.content, Grids) for option in options):
        show_lines(console, side_by_side(drawings, width))
    else:
        show_lines(console, [line for drawing in drawings for line in drawing])


def table_of(header: Sequence[Text], rows: Iterable[Sequence[Text]]) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in header:
        table.add_column(title, overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _draw(console: Console, block: Block, lang: str, width: int, compact: bool = False) -> Drawing:
    match block:
        case Paragraph():
            return _wrap(console, block.spans, lang, width)
        case Bullets():
            drawing = []
            for number, item, below in block.entries():
                mark = Text(f"{number}. " if block.ordered else "• ")
                entry = Group((Paragraph(item), *below) if item else below)
                drawing += _hang(mark, _draw(console, entry, lang, width - mark.cell_len) or [Text()])
            return drawing
        case Group():
            bar = "│ " if block.quoted else ""
            return [
                Text.assemble((bar, "dim"), line)
                for each in block.blocks
                for line in _draw(console, each, lang, width - len(bar))
            ]
        case Code():
            return [styled([Span(f"  {line}", CODE)], "en") for line in block.text.split("\n")]
        case Equation():
            return _wrap(console, running_spans(block), "en", width)
        case Image():
            return [*_wrap(console, (Span(f"▣ {block.description}"),), lang, width), _image_link(block)]
        case Table():
            table = table_of(
                [_cell(cell, lang) for cell in block.header],
                [[_cell(cell, lang) for cell in row] for row in block.rows],
            )
            lines = console.render_lines(table, console.options.update_width(width), pad=False)
            return [
                Text.assemble(*[(part.text.replace(_GLUE, " "), part.style or "") for part in line]) for line in lines
            ]
        case Grids():
            captioned = any(picture.caption for picture in block.pictures)
            pictures = [
                (_wrap(console, picture.caption, lang, width) if captioned else [])
                + [line for line in draw_panel(Panel(picture.cells), width) if not (compact and line.plain[0] == "├")]
                for picture in block.pictures
            ]
            return side_by_side(pictures, width)
        case Figure():
            return _figure(console, block, width)


def _image_link(image: Image) -> Text:
    """A link to a copy of the image, since a terminal cannot be relied on to show pixels."""
    path = user_cache_path("quizgen", appauthor=False) / image.name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image.data)
    except OSError as error:
        return Text(f"{path}: {error.strerror}", "dim")
    return Text(path.as_uri(), Style(link=path.as_uri(), underline=True))


def _figure(console: Console, figure: Figure, width: int) -> Drawing:
    def wrapped(text: str, room: int) -> Drawing:
        return _wrap(console, (Span(text, FORMULA),), "en", room)

    words = "".join(figure.text)
    one_column_each = cell_len(words) == len(words) and not any(bidirectional(each) in ("R", "AL") for each in words)
    if not one_column_each or any(panel.lines_to_a_cell > 1 for panel in figure.panels):
        # Boxes of prose would fill the screen, and a terminal would reorder boxes of Arabic.
        drawing = [line for text in figure.text for line in wrapped(text, width)]
    else:
        drawing = draw_panels(figure.panels, width)
    for key, text in enumerate(figure.legend):
        mark = Text.assemble((f" {key_letter(key)} ", key_style(key)), " ")
        drawing += _hang(mark, wrapped(text, width - mark.cell_len))
    return drawing


def _cell(spans: Spans, lang: str) -> Text:
    return styled(_glued(spans, _SHORT_FORMULA), "ar" if reads_right_to_left(spans, is_right_to_left(lang)) else lang)


def _glued(spans: Spans, limit: int) -> list[Span]:
    """The spans, with no place to break inside a formula that is shorter than the limit."""
    return [
        Span(span.text.replace(" ", _GLUE), span.style) if span.style & FORMULA and len(span.text) < limit else span
        for span in map(_readable, spans)
    ]


def _hang(mark: Text, lines: Drawing) -> Drawing:
    """The lines, moved in by the width of a mark that leads the first."""
    return [Text.assemble(" " * mark.cell_len if index else mark, line) for index, line in enumerate(lines)]


def _wrap(console: Console, spans: Spans, lang: str, width: int, style: str = "") -> Drawing:
    """Lines that break between words, and inside a formula only when it is too long for one line."""
    width = max(width, 10)
    # A line that states no direction runs left to right, so formulas need isolates only in right-to-left text.
    lang = "ar" if reads_right_to_left(spans, is_right_to_left(lang)) else "en"
    lines = list(styled(_glued(spans, width - 2), lang, style).wrap(console, width, overflow="fold"))
    inside_formula = False
    for index, line in enumerate(lines):
        line.rstrip()
        line.plain = line.plain.replace(_GLUE, " ")
        if is_right_to_left(lang) and line.plain:
            # A terminal orders each line alone, so each states its direction and closes its own isolates.
            opening = "\u2067\u2066" if inside_formula else "\u2067"
            inside_formula = (opening + line.plain).count("\u2066") > line.plain.count("\u2069")
            lines[index] = Text.assemble(opening, line, "\u2069\u2069" if inside_formula else "\u2069")
    return lines
