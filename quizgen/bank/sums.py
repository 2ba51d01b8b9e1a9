"""Sums that a learner types in place of a number, worked out by the expression language and within its limits."""

import re
from pathlib import Path

from quizgen.bank.compiler import NUMBER_TYPES, compile_function
from quizgen.bank.expressions import translate
from quizgen.bank.source import Node, TemplateError
from quizgen.model.reading import read_numbers
from quizgen.model.values import Number

# What a calculator has. A subject's functions would do the learner's work.
_FUNCTIONS = "floor|ceil|sqrt|abs|exp|ln|log2|log10"
_NUMBER = r"\d+(?:[.,]\d+)*|\.\d+"
_TOKEN = re.compile(rf"(?P<function>{_FUNCTIONS})(?= ?\()|(?P<number>{_NUMBER})|pi|π|\*\*|//|[-+*/^()]")
_SIGNS = str.maketrans(
    dict.fromkeys("x×·⋅✕", "*") | dict.fromkeys("[{", "(") | dict.fromkeys("]}⌋⌉", ")") | {"⌊": "floor(", "⌈": "ceil("}
)
_UNWRITTEN_TIMES = re.compile(r"(?<=[\d)])(?= ?(?:\(|π|pi\b))|(?<=\))(?= ?\d)")
_SIGN_WORDS = {r"\\times|\\cdot|[×·]|\b(times|multiplied by)\b": "*", r"\\div|÷|\bdivided by\b": "/"}
_SIGN_WORDS |= {r"\bplus\b": "+", r"[−–]|\bminus\b": "-", r"\*\*(?=\s*[\w(])": "^"}


def work_out(text: str) -> list[Number]:
    """The values of a normalised sum, likeliest first: `1,024*2` has two, and what is no sum has none."""
    pieces = re.split(rf"({_FUNCTIONS})", text)
    pieces[::2] = [_UNWRITTEN_TIMES.sub("*", piece.translate(_SIGNS)) for piece in pieces[::2]]
    text = "".join(pieces)
    if _TOKEN.sub("", text).strip() or not all(read_numbers(each) for each in _numbers(text)):
        return []
    values = [_evaluate(source) for source in dict.fromkeys(_spelt(text, reading) for reading in (0, -1))]
    return [value for value in values if value is not None]


def _numbers(text: str) -> list[str]:
    return [token["number"] for token in _TOKEN.finditer(text) if token["number"]]


def _spelt(text: str, reading: int) -> str:
    """The sum with each number as the expression language writes it."""
    return _TOKEN.sub(lambda token: f"({read_numbers(token[0])[reading]})" if token["number"] else token[0], text)


def _evaluate(source: str) -> Number | None:
    node = Node(Path(), 1, source)
    try:
        value = compile_function("", [(f"return bounded({translate(node, ()).python})", node)])()
    except (TemplateError, ArithmeticError, ValueError, TypeError):
        return None
    return value if type(value) in NUMBER_TYPES else None


def shows_sum(wording: str, expression: str) -> bool:
    """Whether a question writes out the very sum that answers it, as "What is {{ a }} × {{ b }}?" does for `a * b`."""
    return bool(re.search(r"\w.*[-+*/^×÷−].*\w", expression)) and _bare(expression) in _bare(wording)


def _bare(text: str) -> str:
    for pattern, sign in _SIGN_WORDS.items():
        text = re.sub(pattern, sign, text)
    return re.sub(r"[\s`${}]", "", text)
