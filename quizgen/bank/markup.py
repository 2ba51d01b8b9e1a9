"""Markdown with holes, parsed once into a function that fills the holes and returns content blocks."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any

from quizgen.model.content import (
    BOLD,
    FORMULA,
    ITALIC,
    Block,
    Blocks,
    Bullets,
    Diagram,
    GridPicture,
    Grids,
    Paragraph,
    Span,
    Spans,
    Sweep,
    Table,
    cells_of,
)
from quizgen.model.values import Grid, format_value

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

HOLE = "\ufffc"
"""Stands for a value, which is thus never read as Markdown."""

_STYLES = {"strong": BOLD, "em": ITALIC, "code_inline": FORMULA}
_Values = Sequence[Any]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Syntax that no output can draw is left as the text that the author typed.
    return MarkdownIt("zero").enable(["list", "table", "emphasis", "backticks", "escape", "newline"])


@lru_cache(maxsize=4096)
def compile_markup(markdown: str) -> Callable[[_Values], Blocks]:
    from markdown_it.tree import SyntaxTreeNode

    # Holes are numbered first, because a table drops the cells that its header has no room for.
    numbers = count()
    numbered = re.sub(HOLE, lambda _: f"{HOLE}{next(numbers)}{HOLE}", markdown)
    builders = [_block(node) for node in SyntaxTreeNode(_parser().parse(numbered)).children]
    if HOLE not in markdown:
        constant = tuple(build(()) for build in builders)
        return lambda values: constant
    return lambda values: tuple([build(values) for build in builders])


def _block(node: "SyntaxTreeNode") -> Callable[[_Values], Block]:
    if node.type == "table":
        header, *rows = [[_inline(cell) for cell in row.children] for part in node.children for row in part.children]
        return lambda values: Table(
            tuple([cell(values) for cell in header]), tuple([tuple([cell(values) for cell in row]) for row in rows])
        )
    if node.type.endswith("_list"):
        items, ordered = [_inline(item) for item in node.children], node.type == "ordered_list"
        return lambda values: Bullets(tuple([item(values) for item in items]), ordered)
    spans = _inline(node)
    parts = node.children[0].content.split(HOLE)
    if len(parts) == 1 or "".join(parts[::2]).strip():
        return lambda values: Paragraph(spans(values))
    holes = [int(number) for number in parts[1::2]]
    return lambda values: _figure([values[hole] for hole in holes]) or Paragraph(spans(values))


def _figure(values: _Values) -> Block | None:
    """Values that stand alone in a paragraph are drawn, if they can be."""
    if all(isinstance(value, (Grid, GridPicture)) for value in values):
        return Grids(tuple([GridPicture(cells_of(each)) if isinstance(each, Grid) else each for each in values]))
    return values[0] if len(values) == 1 and isinstance(values[0], (Sweep, Diagram)) else None


def _inline(node: "SyntaxTreeNode") -> Callable[[_Values], Spans]:
    makers: list[Callable[[_Values], Span]] = []
    for text, style in _runs(node, 0):
        parts = text.split(HOLE)
        if style & FORMULA and len(parts) > 1:
            makers.append(_formula(parts, style))
            continue
        for index, part in enumerate(parts):
            if index % 2:
                makers.append(_value(int(part), style))
            elif part:
                makers.append(_fixed(Span(part, style)))
    return lambda values: tuple([make(values) for make in makers])


def _runs(node: "SyntaxTreeNode", style: int) -> list[tuple[str, int]]:
    style |= _STYLES.get(node.type, 0)
    if node.type.endswith("break"):
        return [(" ", style)]
    runs = [] if node.children else [(node.content, style)]
    for index, child in enumerate(node.children):
        runs += [(" ", style)] * (index > 0 and child.block) + _runs(child, style)
    return runs


def _text(value: Any) -> str:
    if type(value) is int and value >= 0:
        return f"{value:,}"
    if type(value) is bool:
        return str(value).lower()
    return ", ".join(map(_text, value)) if isinstance(value, tuple) else format_value(value)


def _fixed(span: Span) -> Callable[[_Values], Span]:
    return lambda values: span


def _value(hole: int, style: int) -> Callable[[_Values], Span]:
    return lambda values: Span(_text(values[hole]), style if type(values[hole]) is str else style | FORMULA)


def _formula(parts: list[str], style: int) -> Callable[[_Values], Span]:
    pattern = "%s".join(part.replace("%", "%%") for part in parts[::2])
    holes = [int(number) for number in parts[1::2]]
    return lambda values: Span(pattern % tuple([_text(values[hole]) for hole in holes]), style)
