"""A passage of a template: Jinja chooses the words and marks where values go, Markdown gives them form."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, nodes, pass_context
from jinja2 import TemplateError as JinjaError
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from quizgen.bank.functions import MAX_CHARACTERS, walked
from quizgen.bank.islands import BRACE, HOLE, ISLAND, Blank, MarkupError, hide_braces
from quizgen.bank.markup import compile_markup
from quizgen.bank.registry import registry
from quizgen.bank.scope import BLANK_FILTERS, Rewriter, Scope
from quizgen.bank.source import Location, Passage
from quizgen.model.content import Block, Blocks, GridPicture, Group, Paragraph, Span, Spans, cells_of
from quizgen.model.errors import suggestion
from quizgen.model.languages import ENGLISH, plural_form
from quizgen.model.phrases import Message
from quizgen.model.values import Grid, Number, Rounded, format_number, round_half_up

MAX_PLACES = 12
MAX_TAGS = 2000
MAX_LOOP_STEPS = 50_000
# Names that no template can use, under which a rendering keeps its values and its work.
_LANG, _HOLES, _STEPS, _LOOPED = "the language", "the holes", "the steps", "the looped items"
_NUMBER_LENGTH, _PICTURE_LENGTH = 20, 1000
_TOO_LONG = Message(
    "this wording comes to more than {most:,} characters with its values. Shorten it.", most=MAX_CHARACTERS
)
_PLAIN = Scope()
_LOOP_ATTRIBUTES = frozenset({"index", "first", "last"})
_ALLOWED = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.If, nodes.For, nodes.CondExpr),
    *(nodes.Name, nodes.Getattr, nodes.Filter, nodes.Const, nodes.Compare, nodes.Operand),
    *(nodes.And, nodes.Or, nodes.Not),
)


def _caption(grid: Grid, text: str | Number) -> GridPicture:
    return GridPicture(cells_of(grid), (Span(str(walked(text) if isinstance(text, str) else +text)),))


def _rounded(number: Number, places: int = 0) -> Number:
    places = min(max(int(places), 0), MAX_PLACES)
    return Rounded.to(places, round_half_up(+number, places))


def _signed(number: Number) -> str:
    """As a later term of a sum: `+ 3` or `− 3`."""
    return ("− " if number < 0 else "+ ") + format_number(max(number, -number))


def _bracketed(number: Number) -> str:
    """As a factor: `3` or `(−3)`."""
    return f"({format_number(number)})" if number < 0 else format_number(number)


def _counted(lang: str, count: Number, forms: str) -> str:
    """A number with its noun. `forms` has `|` between the plural forms, and `#` for the number."""
    choices: list[str] = walked(forms).split("|")
    form = choices[min(plural_form(lang, +count), len(choices) - 1)]
    return form.replace("#", format_number(count), 1)


_FILTERS: dict[str, Callable[..., Any]] = {
    "caption": _caption,
    "count": pass_context(lambda context, count, forms: _counted(context.parent[_LANG], count, forms)),
    "signed": _signed,
    "bracketed": _bracketed,
    "round": _rounded,
    "plain": lambda number: format_number(number, ""),
}


@pass_context
def _leave_hole(context: Context, value: object) -> str:
    context.parent[_HOLES].append(value)
    return HOLE


@pass_context
def _count_steps(context: Context, items: Any, steps_each: int) -> Any:
    steps = context.parent[_STEPS]
    steps.append(len(walked(items)) * steps_each)
    if sum(steps) > MAX_LOOP_STEPS:
        raise OverflowError(Message("its loops take more than {max_loop_steps:,} steps", max_loop_steps=MAX_LOOP_STEPS))
    return items


def _checked_length(values: Sequence[Any]) -> int:
    """Roughly how many characters it takes to show them, which must be within the limit."""
    length = 0
    for value in values:
        if type(value) in (int, bool, Fraction, Rounded, Blank):
            length += _NUMBER_LENGTH
        elif isinstance(value, tuple):
            length += _checked_length(value) + len(value)
        else:
            length += len(value) if isinstance(value, str) else _PICTURE_LENGTH
        if length > MAX_CHARACTERS:
            raise MarkupError("", _TOO_LONG)
    return length


_JINJA = SandboxedEnvironment(undefined=StrictUndefined, finalize=_leave_hole, optimized=False)
_JINJA.globals.clear()
_JINJA.filters = _FILTERS | {_LOOPED: _count_steps}


Hole = Callable[[Mapping[str, Any]], object]


def _simple_hole(node: nodes.Node, lang: str) -> Hole | None:
    """What fills `{{ name }}` or `{{ name | count("...") }}`, or None for a tag that needs Jinja."""
    match node:
        case nodes.Name(name=name):
            return itemgetter(name)
        case nodes.Filter(name="count", node=nodes.Name(name=name), args=[nodes.Const(value=forms)], kwargs=[]):
            return lambda values: _counted(lang, values[name], forms)
    return None


class Wording:
    """One passage, checked and compiled, which values turn into content blocks."""

    def __init__(
        self,
        passage: Passage,
        names: Collection[str] = (),
        root: Path | None = None,
        lang: str = ENGLISH,
        scope: Scope = _PLAIN,
    ) -> None:
        """Its images lie within `root`, by default the folder of its file."""
        self._passage, self._lang = passage, lang
        self._markup = lru_cache(256)(partial(compile_markup, file=passage.path, root=root or passage.path.parent))
        self._holes: list[Hole] = []
        self._markdown = re.sub(f"[{HOLE}{ISLAND}{BRACE}]", "", passage.text)
        self._jinja = None
        rewriter = Rewriter(scope, passage, lang)
        self._constants, self.shown = rewriter.constants, rewriter.shown
        if "{" not in self._markdown:
            return
        if self._markdown.count("{{") + self._markdown.count("{%") > MAX_TAGS:
            raise self._passage.error(
                "a section may hold at most {max_tags:,} values and tags. Shorten it.", max_tags=MAX_TAGS
            )
        try:
            tree = _JINJA.parse(hide_braces(self._markdown, names))
            for data in tree.find_all(nodes.TemplateData):
                data.data = data.data.replace(BRACE, "{")
            self._check(tree, frozenset(names), in_loop=False)
            if scope != _PLAIN or any(each in self._markdown for each in BLANK_FILTERS):
                rewriter.visit(tree)
        except TemplateSyntaxError as error:
            raise self._at(error.lineno).error("cannot read the wording: {message}", message=error.message) from None
        except RecursionError:
            raise self._passage.error("the wording nests too deeply.") from None
        parts = [part for output in tree.body for part in getattr(output, "nodes", [output])]
        holes = [_simple_hole(part, lang) for part in parts if not isinstance(part, nodes.TemplateData)]
        if all(holes):
            # Most wording only names values. It needs no Jinja run, and no Jinja compile, which takes milliseconds.
            self._markdown = "".join(part.data if isinstance(part, nodes.TemplateData) else HOLE for part in parts)
            self._holes = list(filter(None, holes))
        else:
            for loop in list(tree.find_all(nodes.For)):
                size = nodes.Const(1 + sum(1 for _ in loop.find_all(nodes.Expr)))
                loop.iter = nodes.Filter(loop.iter, _LOOPED, [size], [], None, None, lineno=loop.lineno)
            tree.set_environment(_JINJA)
            self._jinja = _JINJA.from_string(tree)

    @property
    def blanks(self) -> dict[str, Blank]:
        """By name, each blank that it has on some draws at least."""
        return {each.name: each for each in self._constants.values() if isinstance(each, Blank)}

    def render(self, values: Mapping[str, Any]) -> Blocks:
        try:
            markdown, holes = self._expanded({**values, **self._constants} if self._constants else values)
            _checked_length(holes)
            return self._markup(markdown)(holes)
        except MarkupError as error:
            raise self._at(self._line_of(error.source)).error(error.args[0]) from None
        except RecursionError:
            raise self._passage.error("the wording nests too deeply.") from None
        except (JinjaError, TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
            raise self._passage.error(
                "a value in this wording cannot be shown as written: {error}.", error=error
            ) from None

    def _expanded(self, values: Mapping[str, Any]) -> tuple[str, list[object]]:
        """The Markdown that the tags choose, and the value for each of its holes."""
        if self._jinja is None:
            return self._markdown, [hole(values) for hole in self._holes]
        holes: list[object] = []
        markdown = ""
        context = self._jinja.new_context({**values, _LANG: self._lang, _HOLES: holes, _STEPS: []}, shared=True)
        for piece in self._jinja.root_render_func(context):
            markdown += piece
            if len(markdown) > MAX_CHARACTERS:
                raise MarkupError("", _TOO_LONG)
        return markdown, holes

    def _line_of(self, markdown: str) -> int:
        """Jinja has been at the Markdown, so it is looked for by its longest stretch without values."""
        longest = max(markdown.split(HOLE)[::2], key=len)
        return self._passage.text.count("\n", 0, max(self._passage.text.find(longest), 0)) + 1

    def _at(self, line: int) -> Location:
        """The place in the file of one of the passage's lines, which count from 1."""
        return Location(self._passage.path, self._passage.line + line - 1)

    def _check(self, node: nodes.Node, names: frozenset[str], in_loop: bool) -> None:
        """Jinja's sandbox stops neither `9**(9**9)` nor nested loops, so only harmless syntax is let through."""
        if not isinstance(node, _ALLOWED):
            raise self._at(node.lineno).error("wording takes names, filters, if and for. Compute under 'steps'.")
        if isinstance(node, nodes.Const) and node.value == float("inf"):
            raise self._at(node.lineno).error("this number is too large.")
        if isinstance(node, nodes.For):
            if in_loop or node.recursive or not isinstance(node.target, nodes.Name):
                raise self._at(node.lineno).error("a loop takes one name and cannot hold another loop.")
            self._check(node.iter, names, in_loop)
            names, in_loop = names | {node.target.name, "loop"}, True
        if isinstance(node, nodes.Filter) and node.name in BLANK_FILTERS:
            # A blank need not name a value: its answer may be written out in a section.
            return
        for kind, field, known in (
            (nodes.Name, "name", names),
            (nodes.Getattr, "attr", registry().attributes | _LOOP_ATTRIBUTES),
            (nodes.Filter, "name", (*_FILTERS, *BLANK_FILTERS)),
        ):
            if isinstance(node, kind) and (name := getattr(node, field)) not in known:
                raise self._at(node.lineno).error(
                    "'{name}' is not defined. {advice}", name=name, advice=suggestion(name, known)
                )
        for child in node.iter_child_nodes():
            self._check(child, names, in_loop)


class Translations:
    """One section's wording in each of its languages, each compiled when it is first needed."""

    def __init__(
        self,
        passages: Mapping[str, Passage],
        names: Collection[str] = (),
        root: Path | None = None,
        scope: Scope = _PLAIN,
    ) -> None:
        self.passages, self._names, self._root, self._scope = passages, names, root, scope
        self._compiled: dict[str, Wording] = {}

    def compiled(self, lang: str) -> Wording:
        wording = self._compiled.get(lang)
        if wording is None:
            written = lang if lang in self.passages else next(iter(self.passages))
            wording = self._compiled[lang] = Wording(self.passage(lang), self._names, self._root, written, self._scope)
        return wording

    def render(self, lang: str, values: Mapping[str, Any]) -> Blocks:
        return self.compiled(lang).render(values)

    def block(self, lang: str, values: Mapping[str, Any]) -> Block:
        """The wording as one block, for an option."""
        blocks = self.render(lang, values)
        if not blocks:
            raise self.passage(lang).error("this wording is empty.")
        return blocks[0] if len(blocks) == 1 else Group(blocks)

    def line(self, lang: str) -> Spans:
        """The wording as one line, for a name or a title."""
        block = self.block(lang, {})
        if not isinstance(block, Paragraph):
            raise self.passage(lang).error("this must be a line of text.")
        return block.spans

    def passage(self, lang: str) -> Passage:
        """The text in a language, or else in the first that was written."""
        return self.passages.get(lang) or next(iter(self.passages.values()))


Translate = Callable[[Mapping[str, Passage]], Translations]
"""Makes a template's wording from its passages by language."""
