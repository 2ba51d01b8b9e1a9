"""The expression language: a small, exact subset of Python, checked and translated to Python source."""

import ast
import re
import warnings
from collections.abc import Collection
from fractions import Fraction

from msgspec import Struct

from quizgen.bank import functions, maths
from quizgen.bank.registry import registry
from quizgen.bank.source import Node, TemplateError
from quizgen.model.errors import suggestion
from quizgen.model.phrases import Message
from quizgen.model.values import FROM_SUPERSCRIPT, POWER

MAX_LENGTH = 600
MAX_DEPTH = 40

_CONSTANTS = {"true": "True", "false": "False"} | {name: repr(value) for name, value in maths.CONSTANTS.items()}
_CONSTANTS["π"] = _CONSTANTS["pi"]
_WORDS = re.compile(r"[^*+/^=<>()\[\]]*[^\W\d⁰¹²³⁴-⁹][^*+/^=<>()\[\]]*")
_TYPED_SIGNS = str.maketrans(
    dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("−–", "-")
    | dict.fromkeys("\n\xa0\u202f", " ")
    | {"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "^": "**"}
)
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
STRING = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")
_PERCENT = re.compile(r"\d%(?![\w(])|%\s*($|[*/),])")
# As in one_of(1,000, 2,500) and integer(1,5, 4,5), where only some commas are meant to separate.
_COMMA_IN_NUMBER = re.compile(r"\d,0\d\d\b|integer\(\d+,\d+, +\d+,\d|one_of\((?=[^()\[]*\d,\d)(?=[^()\[]*\d, +-?\d)")
_RANGE_OR_DATE = re.compile(r"\d+([-–]\d+)+|\d+/\d+/\d+")
_AS_TEXT = Message("""If it is text, write it in both kinds of quotes: "'like this'".""")
_FIXES = (
    (r"^$", Message("Give a value after the colon.")),
    (r"^[^(]*[^=<>!]=(?!=)|=[<>]|^=", Message("Leave out =, or compare with ==, <= or >=.")),
    (r"\d[, ]\d{3}\b", Message("Write numbers as 3.5 or 1000.")),
    (r"[√°]", Message("Write a root as sqrt(x), and an angle in degrees as radians(30).")),
    (r"\(.*;.*\)", Message("Separate values with commas.")),
    (
        r"[$£€]|^-?[\d.]+ +(?!x )[^\W\d]",
        Message("Multiply with *, and give any unit or currency on a line of its own, such as 'unit: m/s'."),
    ),
)
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_CALLED_OPERATORS = {ast.Div: "divide", ast.Pow: "power"}
_SIGNS = {ast.USub: "-", ast.UAdd: "+", ast.Not: "not "}
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}


class Expression(Struct, frozen=True):
    """An expression as Python source, with the names it uses, and whether it draws or follows a subject's rules."""

    node: Node
    python: str
    names: frozenset[str]
    random: bool
    ruled: bool


class UndefinedName(TemplateError):
    """An expression uses a name that is not defined above it."""

    name: str


def translate(node: Node, names: Collection[str], allow_random: bool = False) -> Expression:
    """The expression in a node, which may use the `names`. In Python, names start with `v_` and functions with `f_`."""
    source = node.source()
    if len(source) > MAX_LENGTH:
        raise node.error(
            "an expression may have at most {max_length} characters. Split it into steps.", max_length=MAX_LENGTH
        )
    parts = STRING.split(source if STRING.search(source) else source.translate(_STRAIGHT_QUOTES))
    parts[::2] = [
        POWER.sub(lambda power: f"**({power[0].translate(FROM_SUPERSCRIPT)})", part.translate(_TYPED_SIGNS))
        for part in parts[::2]
    ]
    source = "".join(parts)
    # Python would read `15% - 3` as a remainder.
    if any(map(_PERCENT.search, parts[::2])):
        raise node.error("""write 15% as 0.15 or 15 / 100. For an answer in percent, add the line unit: "%".""")
    if any(map(_COMMA_IN_NUMBER.search, parts[::2])):
        raise node.error("is a comma part of a number here? Write numbers as 3.5 or 1000, with ', ' between them.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        fix = _likely_fix(source)
        raise node.error("cannot read the expression '{text}'. {advice}", text=node.source(), advice=fix) from None
    if isinstance(tree.body, ast.Tuple) and re.search(r"\d,\d", source) and not source.startswith("("):
        raise node.error("'{source}' has a comma in a number. Write numbers as 3.5 or 1000.", source=source)
    translator = _Translator(node, source, names, allow_random)
    python = translator.python(tree.body, 0)
    return Expression(node, python, frozenset(translator.used), translator.random, translator.ruled)


def _likely_fix(source: str) -> Message:
    for pattern, advice in _FIXES:
        if re.search(pattern, source):
            return advice
    return Message("Check its brackets, and multiply with *. {advice}", advice=_AS_TEXT)


def translate_answer(node: Node, names: Collection[str]) -> Expression:
    """Like `translate`, but where there are no names to mistype, plain words need no quotes: `answer: New York`."""
    text = node.source()
    if not names and text.lower() in ("true", "false"):
        return constant(node, text.lower() == "true")
    if not names and _RANGE_OR_DATE.fullmatch(text):
        raise node.error(
            "'{text}' could be arithmetic or text. For arithmetic, put spaces in it. {advice}",
            text=text,
            advice=_AS_TEXT,
        )
    if not names and _WORDS.fullmatch(text) and not re.fullmatch(r"pi|-?[\d.]+e-?\d+|(['\"]).*\1", text):
        return constant(node, text)
    return translate(node, names)


def constant(node: Node, value: object) -> Expression:
    return Expression(node, repr(value), frozenset(), False, False)


class _Translator:
    """Writes a syntax tree out as Python, and refuses any syntax that it does not list."""

    def __init__(self, node: Node, source: str, names: Collection[str], allow_random: bool) -> None:
        self.node, self.source, self.names, self.allow_random = node, source, names, allow_random
        self.used: set[str] = set()
        self.random = self.ruled = False

    def python(self, tree: ast.expr, depth: int) -> str:
        if depth > MAX_DEPTH:
            raise self.node.error(
                "an expression may nest at most {max_depth} deep. Split it into steps.", max_depth=MAX_DEPTH
            )

        def inner(child: ast.expr) -> str:
            return self.python(child, depth + 1)

        match tree:
            case ast.Constant(int() | str() as value):
                return f"({value!r})"
            case ast.Constant(float(value)) if value == 0 or 1e-60 < value < 1e60:
                exact = Fraction(ast.get_source_segment(self.source, tree) or 0) if value else Fraction(0)
                return f"({exact})" if exact.denominator == 1 else f"Fraction({exact.numerator}, {exact.denominator})"
            case ast.Name(name):
                return self._name(name)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                # Unary plus refuses text and lists, which * and + would otherwise repeat without limit.
                return f"(+{inner(left)} {_OPERATORS[type(operator)]} +{inner(right)})"
            case ast.BinOp(left, operator, right) if type(operator) in _CALLED_OPERATORS:
                return f"{_CALLED_OPERATORS[type(operator)]}({inner(left)}, {inner(right)})"
            case ast.ListComp() | ast.GeneratorExp():
                raise self.node.error(
                    "loops are not allowed in an expression. Use a formula, or sum or mean of a list."
                )
            case ast.UnaryOp(operator, operand) if type(operator) in _SIGNS:
                return f"({_SIGNS[type(operator)]}{inner(operand)})"
            case ast.BoolOp(operator, values):
                return "(" + (" and " if isinstance(operator, ast.And) else " or ").join(map(inner, values)) + ")"
            case ast.Compare(left, operators, others) if all(type(each) in _COMPARISONS for each in operators):
                rest = (f"{_COMPARISONS[type(op)]} {inner(other)}" for op, other in zip(operators, others, strict=True))
                return f"({inner(left)} {' '.join(rest)})"
            case ast.IfExp(test, body, otherwise):
                return f"({inner(body)} if {inner(test)} else {inner(otherwise)})"
            case ast.List(items) | ast.Tuple(items):
                return "(" + "".join(f"{inner(item)}, " for item in items) + ")"
            case ast.Subscript(items, index):
                return f"{inner(items)}[{inner(index)}]"
            case ast.Attribute(owner, name):
                if name not in registry().attributes:
                    raise self.node.error(
                        "unknown attribute '{name}'. {advice}",
                        name=name,
                        advice=suggestion(name, registry().attributes),
                    )
                return f"{inner(owner)}.{name}"
            case ast.Call(ast.Name(name), arguments, keywords) if all(keyword.arg for keyword in keywords):
                if len({keyword.arg for keyword in keywords}) < len(keywords):
                    raise self.node.error("an argument of {name} is given twice.", name=name)
                listed = [f"*walked({inner(a.value)})" if isinstance(a, ast.Starred) else inner(a) for a in arguments]
                named = [f"**{{{keyword.arg!r}: {inner(keyword.value)}}}" for keyword in keywords]
                return f"f_{name}({', '.join([*self._hidden_arguments(name), *listed, *named])})"
        text = ast.get_source_segment(self.source, tree)
        if isinstance(tree, ast.Call):
            raise self.node.error(
                "'{text}' is not allowed in an expression. Multiply with *, as in 2 * (a + 1).", text=text
            )
        raise self.node.error("'{text}' is not allowed in an expression. Write it another way.", text=text)

    def _name(self, name: str) -> str:
        if name in self.names:
            self.used.add(name)
            return f"v_{name}"
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        advice = suggestion(name, self.names) if self.names else _AS_TEXT
        problem = Message("'{name}' is not defined above this line. {advice}", name=name, advice=advice)
        error = UndefinedName(self.node.path, self.node.line, problem)
        error.name = name
        raise error

    def _hidden_arguments(self, name: str) -> list[str]:
        if name not in registry().functions:
            if name in self.names:
                raise self.node.error("'{name}' is not a function. To multiply, write {name} * (...).", name=name)
            if name.lower() in ("random", "rand", "randint", "randbetween", "range", "decimal"):
                raise self.node.error(
                    "unknown function '{name}'. Draw with integer(2, 9) or integer(1, 5, 0.1).", name=name
                )
            raise self.node.error(
                "unknown function '{name}'. {advice}", name=name, advice=suggestion(name, registry().functions)
            )
        if name in functions.RANDOM:
            if not self.allow_random:
                raise self.node.error("{name} draws at random, so it belongs under 'given'.", name=name)
            self.random = True
            return ["dice"]
        if subject := registry().subject_of_ruled.get(name):
            self.ruled = True
            return [f"rules[{subject!r}]"]
        return []
