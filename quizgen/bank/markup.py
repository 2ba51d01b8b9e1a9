"""Markdown with holes, parsed once into a function that fills the holes and returns content blocks."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec.structs import replace

from quizgen.bank.islands import HOLE, ISLAND, Blank, MarkupError, set_aside
from quizgen.bank.stars import escape_stars
from quizgen.bank.tex_values import compile_tex
from quizgen.model.content import (
    BLANK,
    BOLD,
    CODE,
    FORMULA,
    ITALIC,
    MATHS,
    Block,
    Blocks,
    Bullets,
    Code,
    Equation,
    Figure,
    GridPicture,
    Grids,
    Group,
    Image,
    Paragraph,
    Span,
    Spans,
    Table,
    cells_of,
)
from quizgen.model.phrases import Message
from quizgen.model.values import Grid, Rounded, format_number, format_value

_STYLES = {"strong": BOLD, "em": ITALIC, "heading": BOLD, "code_inline": FORMULA}
_RULES = ("list", "table", "fence", "blockquote", "heading", "emphasis", "backticks", "escape", "newline")
_MARK = re.compile(f"{ISLAND}(\\d+){ISLAND}")
_MAX_CELLS = 20_000
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_MAX_NESTING = 40
# Syntax that no output can draw is left as the text that the author typed.
_PARSER = MarkdownIt("zero", {"maxNesting": _MAX_NESTING}).enable(_RULES)
_Values = Sequence[Any]
_Builder = Callable[[_Values], Block]
_Run = tuple[str, int]


def compile_markup(markdown: str, file: Path, root: Path) -> Callable[[_Values], Blocks]:
    """A function from values to blocks. Images are found from `file`, within `root`. Both raise MarkupError."""
    numbers = count()
    text, islands = set_aside(re.sub(HOLE, lambda _: f"{HOLE}{next(numbers)}{HOLE}", markdown))
    text = escape_stars(text)
    if _most_cells(text) > _MAX_CELLS:
        raise MarkupError(
            "", Message("the tables of a section may have at most {max_cells:,} cells.", max_cells=_MAX_CELLS)
        )
    # As the start of an option, `> 5` is a comparison and not a quotation.
    tokens = _PARSER.parse(re.sub(rf"\A(?=>(?:=| ?[-−\d{HOLE}]))", r"\\", text))
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise MarkupError("", Message("lists and quotations nest too deeply."))
    _refuse_long_rows(text, tokens)
    builders = _Compiler(islands, file, root).blocks(SyntaxTreeNode(tokens).children)
    if HOLE not in markdown:
        constant = _built(builders, ())
        return lambda values: constant
    return partial(_built, builders)


def _most_cells(markdown: str) -> int:
    """A bound on the cells in all tables. Markdown fills short rows out, so a small text can make a vast table."""
    paragraphs = (paragraph.split("\n") for paragraph in markdown.split("\n\n") if "|" in paragraph)
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in paragraphs)


def _refuse_long_rows(markdown: str, tokens: Sequence[Token]) -> None:
    """Markdown would silently drop the cells that the header has no room for."""
    lines, columns = markdown.split("\n"), 0
    for token in tokens:
        if token.type == "table_open":
            columns = 0
        elif token.type == "th_open":
            columns += 1
        elif token.type == "tr_open" and token.map and columns:
            row = lines[token.map[0]].lstrip("> \t").removeprefix("|")
            if "".join(_CELL_BREAK.split(row)[columns:]).strip():
                raise MarkupError(row, Message(r"this row has more cells than its header. For a plain |, type \|."))


def _built(builders: Sequence[_Builder], values: _Values) -> Blocks:
    return tuple([build(values) for build in builders])


class _Compiler:
    """Turns Markdown's syntax tree into builders: functions that make a block from the holes' values."""

    def __init__(self, islands: Sequence[re.Match[str]], file: Path, root: Path) -> None:
        self._islands, self._file, self._root = islands, file, root

    def blocks(self, nodes: Sequence[SyntaxTreeNode]) -> list[_Builder]:
        return [builder for node in nodes for builder in self._block(node)]

    def _block(self, node: SyntaxTreeNode) -> list[_Builder]:
        if node.type == "table":
            return [self._table(node)]
        if node.type.endswith("_list"):
            return [self._list(node)]
        if node.type == "fence":
            code = _filled(self._restored(node.content).rstrip("\n").expandtabs(4), _code_text)
            language = re.split(r"[^\w+#-]", node.info.strip())[0]
            return [lambda values: Code(code(values), language)]
        if node.type == "blockquote":
            inner = self.blocks(node.children)
            return [lambda values: Group(_built(inner, values), quoted=True)]
        # An image or an equation has lines of its own, even when it is typed within a paragraph.
        builders: list[_Builder] = []
        runs: list[_Run] = []
        for text, style in self._runs(node, 0):
            island = self._island(text)
            if island and island.lastgroup != "maths":
                builders += [*self._paragraph(runs), self._image(island) if island["image"] else _equation(island)]
                runs = []
            else:
                runs.append((text, style))
        return builders + self._paragraph(runs)

    def _paragraph(self, runs: list[_Run]) -> list[_Builder]:
        if not (whole := "".join([text for text, _ in runs])).strip():
            return []
        while not runs[0][0].strip():
            del runs[0]
        runs[0] = (runs[0][0] if runs[0][1] & CODE else runs[0][0].lstrip(" "), runs[0][1])
        spans, parts = self._inline(runs), whole.split(HOLE)
        if "".join(parts[::2]).strip() or any(style for _, style in runs):
            return [lambda values: Paragraph(spans(values))]
        holes = [int(number) for number in parts[1::2]]
        return [lambda values: _figure([values[hole] for hole in holes]) or Paragraph(spans(values))]

    def _table(self, node: SyntaxTreeNode) -> _Builder:
        header, *rows = [
            [self._inline(self._runs(cell, 0)) for cell in row.children]
            for part in node.children
            for row in part.children
        ]
        return lambda values: Table(
            tuple([cell(values) for cell in header]), tuple([tuple([cell(values) for cell in row]) for row in rows])
        )

    def _list(self, node: SyntaxTreeNode) -> _Builder:
        entries = [self.blocks(item.children) for item in node.children]
        ordered, start = node.type == "ordered_list", int(node.attrs.get("start", 1))

        def build(values: _Values) -> Block:
            items, below = [], []
            for entry in entries:
                blocks = _built(entry, values)
                lead = blocks[0].spans if blocks and isinstance(blocks[0], Paragraph) else ()
                items.append(lead)
                below.append(blocks[1:] if lead else blocks)
            return Bullets(tuple(items), ordered, tuple(below) if any(below) else (), start)

        return build

    def _image(self, island: re.Match[str]) -> _Builder:
        # Pillow is slow to import, and most questions have no image.
        from quizgen.bank.images import ImageError, load_image

        address = _filled(re.sub(r'\s+"[^"]*"$', "", island["path"].strip()).strip("<>"), _code_text)
        description = _filled(re.sub(r"\\(\W|_)", r"\1", island["description"]), _text)

        def build(values: _Values) -> Image:
            try:
                image = load_image(address(values), self._file.parent, self._root)
            except ImageError as error:
                raise MarkupError(island[0], error.message) from None
            return replace(image, description=description(values))

        return build

    def _inline(self, runs: Sequence[_Run]) -> Callable[[_Values], Spans]:
        makers: list[Callable[[_Values], Span]] = []
        for text, style in runs:
            if island := self._island(text):
                if island["image"]:
                    raise MarkupError(
                        island[0], Message("a table cannot hold an image. Put it above or below the table.")
                    )
                makers.append(_span(_tex(island), style | MATHS | FORMULA))
            elif style & FORMULA and HOLE in text:
                makers.append(_span(_filled(text, _code_text if style & CODE else _text), style))
            else:
                for index, part in enumerate(text.split(HOLE)):
                    if index % 2:
                        makers.append(_value(int(part), style))
                    elif part:
                        makers.append(_fixed(Span(part, style)))
        if not any(HOLE in text or self._island(text) for text, _ in runs):
            constant = tuple([make(()) for make in makers])
            return lambda values: constant
        return lambda values: tuple([make(values) for make in makers])

    def _runs(self, node: SyntaxTreeNode, style: int) -> list[_Run]:
        """A node's text in runs of one style. An island's mark is a run of its own."""
        style |= _STYLES.get(node.type, 0)
        if node.type.endswith("break"):
            return [("\n" if node.type == "hardbreak" else " ", style)]
        if node.type == "code_inline":
            is_code = len(node.markup) > 1
            return [(self._restored(node.content), style | CODE if is_code else style)]
        if not node.children:
            return [(part, style) for part in re.split(f"({ISLAND}\\d+{ISLAND})", node.content) if part]
        return [run for child in node.children for run in self._runs(child, style)]

    def _island(self, text: str) -> re.Match[str] | None:
        return self._islands[int(text[1:-1])] if text.startswith(ISLAND) else None

    def _restored(self, code: str) -> str:
        return _MARK.sub(lambda mark: self._islands[int(mark[1])][0], code)


def _tex(island: re.Match[str]) -> Callable[[_Values], str]:
    fence = 1 if island["maths"] and island[0].startswith("$") else 2
    return compile_tex(island[0][fence:-fence], _text)


def _equation(island: re.Match[str]) -> _Builder:
    tex = _tex(island)
    return lambda values: Equation(tex(values))


def _figure(values: _Values) -> Block | None:
    """Values that stand alone in a paragraph are drawn, if they can be."""
    if all(isinstance(value, (Grid, GridPicture)) for value in values):
        return Grids(tuple([GridPicture(cells_of(each)) if isinstance(each, Grid) else each for each in values]))
    return values[0] if len(values) == 1 and isinstance(values[0], Figure) else None


def _text(value: Any) -> str:
    if type(value) is int and 0 <= value < 10**15:
        return f"{value:,}"
    if type(value) is bool:
        return str(value).lower()
    if type(value) is Blank:
        raise value.error("a blank cannot stand inside a formula, code or an image. Put it beside one.")
    return ", ".join(map(_text, value)) if isinstance(value, tuple) else format_value(value)


def _fixed(span: Span) -> Callable[[_Values], Span]:
    return lambda values: span


def _value(hole: int, style: int) -> Callable[[_Values], Span]:
    def span(values: _Values) -> Span:
        value = values[hole]
        if type(value) is Blank:
            return Span(value.name, BLANK | FORMULA)
        return Span(_text(value), style if type(value) is str else style | FORMULA)

    return span


def _code_text(value: Any) -> str:
    """As a program would have it: -1234, not −1,234."""
    if isinstance(value, tuple):
        return ", ".join(map(_code_text, value))
    if type(value) in (int, Fraction, Rounded):
        return format_number(value, "", "-")
    return value if isinstance(value, str) else re.sub(r"(?<=\d),(?=\d)", "", _text(value)).replace("−", "-")


def _span(text: Callable[[_Values], str], style: int) -> Callable[[_Values], Span]:
    return lambda values: Span(text(values), style)


def _filled(text: str, text_of: Callable[[Any], str]) -> Callable[[_Values], str]:
    parts = text.split(HOLE)
    pattern = "%s".join(part.replace("%", "%%") for part in parts[::2])
    holes = [int(number) for number in parts[1::2]]
    return lambda values: pattern % tuple([text_of(values[hole]) for hole in holes])
