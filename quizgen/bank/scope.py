"""Rows, blanks and words in a passage's tags, rewritten as the plain values that Jinja can show."""

from collections.abc import Mapping
from typing import Any

from jinja2 import nodes
from jinja2.visitor import NodeTransformer
from msgspec import Struct

from quizgen.bank.islands import Blank
from quizgen.bank.rows import Rows
from quizgen.bank.source import Location, Passage
from quizgen.bank.words import Words

BLANK_FILTERS = ("blank", "choice")
MAX_UNROLLED_NODES = 20_000


class Scope(Struct, frozen=True):
    """What a template's wording can use besides its values."""

    tables: tuple[Rows, ...] = ()
    words: Mapping[str, Words] = {}
    takes_blanks: bool = False


class Rewriter(NodeTransformer):
    """Writes a loop over a table out row by row, and puts a constant in place of each blank."""

    def __init__(self, scope: Scope, passage: Passage, lang: str) -> None:
        self._scope, self._passage, self._lang = scope, passage, lang
        self.constants: dict[str, object] = {}
        """Under names that no template can use."""
        self.shown: set[str] = set()
        """The names whose values the passage can print."""

    def visit_For(self, loop: nodes.For) -> nodes.Node | list[nodes.Node]:
        heading = getattr(loop.target, "name", ""), getattr(loop.iter, "name", "")
        table = next((each for each in self._scope.tables if (each.item, each.source) == heading), None)
        if not table:
            return self.generic_visit(loop)
        if table.count * sum(1 for _ in loop.find_all(nodes.Node)) > MAX_UNROLLED_NODES:
            raise self._at(loop).error("this loop holds too much to repeat for every row. Shorten it.")
        first, *_ = (*loop.find_all(nodes.TemplateData), None)
        if first and first.lineno == loop.lineno and first.data.startswith("\n"):
            # With the tags on lines of their own, an empty line would end the table after each row.
            first.data = first.data[1:]
        body = [nodes.If(loop.test, loop.body, [], [], lineno=loop.lineno)] if loop.test else loop.body
        return [self.visit(_in_row(node, table, number)) for number in table.numbers for node in body]

    def visit_Output(self, output: nodes.Output) -> nodes.Output:
        output.nodes = [self._printed(node) for node in output.nodes]
        return output

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        if node.name in BLANK_FILTERS:
            raise self._at(node).error("write a blank alone in its tag, after a step's name: {{ width | blank }}.")
        return self.generic_visit(node)

    def _printed(self, node: nodes.Expr) -> nodes.Expr:
        match node:
            case nodes.Filter(name=kind, node=nodes.Name(name=name), args=[], kwargs=[]) if kind in BLANK_FILTERS:
                if not self._scope.takes_blanks:
                    raise self._at(node).error("a blank belongs in the question or in a '# Part'.")
                place = self._at(node)
                return self._constant(Blank(place.path, place.line, name, kind == "choice"), node)
            case nodes.Name(name=name) | nodes.Filter(node=nodes.Name(name=name)):
                self.shown.add(name)
                if isinstance(node, nodes.Name) and name in self._scope.words:
                    words = self._constant(self._scope.words[name].shown(self._lang), node)
                    return nodes.Getitem(words, node, "load", lineno=node.lineno)
        visited: nodes.Expr = self.visit(node)
        return visited

    def _constant(self, value: object, node: nodes.Node) -> nodes.Name:
        name = f"_constant_{len(self.constants)}"
        self.constants[name] = value
        return nodes.Name(name, "load", lineno=node.lineno)

    def _at(self, node: nodes.Node) -> Location:
        return Location(self._passage.path, self._passage.line + node.lineno - 1)


def _in_row(node: Any, table: Rows, number: int) -> Any:
    """A copy of a piece of the loop, in which names mean one row's cells."""
    match node:
        case list():
            return [_in_row(each, table, number) for each in node]
        case nodes.Getattr(node=nodes.Name(name="loop"), attr="index" | "first" | "last" as attribute):
            value = {"index": number, "first": number == 1, "last": number == table.count}[attribute]
            return nodes.Const(value, lineno=node.lineno)
        case nodes.Name():
            return nodes.Name(table.row(number).get(node.name, node.name), node.ctx, lineno=node.lineno)
        case nodes.Node():
            return type(node)(*[_in_row(value, table, number) for _, value in node.iter_fields()], lineno=node.lineno)
    return node
