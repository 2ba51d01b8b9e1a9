"""LaTeX with values in it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from quizgen.bank.islands import HOLE, MarkupError
from quizgen.model.content import cells_of
from quizgen.model.latex import LatexError, mathml
from quizgen.model.phrases import Message
from quizgen.model.values import FROM_SUPERSCRIPT, POWER, Grid

_NUMBER = re.compile(r"([-+−]? ?|\(−?)([\d,.]+)(?:/([\d,]+))?(\)?)")


def compile_tex(source: str, text_of: Callable[[Any], str]) -> Callable[[Sequence[Any]], str]:
    # To TeX a bare % starts a comment, which would silently drop the rest of `50% of x`.
    parts = re.sub(r"(\\.)|%", lambda match: match[1] or r"\%", re.sub(r"\s*\n[\s>]*", " ", source).strip()).split(HOLE)

    def fill(values: Sequence[Any]) -> str:
        tex = parts[0]
        for hole, after in zip(parts[1::2], parts[2::2], strict=True):
            value = values[int(hole)]
            if isinstance(value, Grid):
                rows = r" \\ ".join([" & ".join(map(_term, row)) for row in cells_of(value)])
                tex += rf"{{\begin{{bmatrix}} {rows} \end{{bmatrix}}}}{after}"
            else:
                tex += _placed(_term(text_of(value)), tex, after) + after
        try:
            mathml(tex)
        except LatexError as error:
            problem = Message(
                r"cannot read the formula '{tex}': {error}. For a plain dollar sign, type \$.",
                tex=tex[:60],
                error=error,
            )
            raise MarkupError(source, problem) from None
        return tex

    return fill


def _term(text: str) -> str:
    """A value's text as LaTeX."""
    if power := re.fullmatch(rf"(−?[\d.]+) × 10({POWER.pattern})", text):
        return rf"{_term(power[1])} \times 10^{{{power[2].translate(FROM_SUPERSCRIPT)}}}"
    if not (number := _NUMBER.fullmatch(text)):
        return re.sub(r"(?<!\\)%", r"\\%", text).replace("−", "-")
    sign, top, bottom, close = number.groups()
    term = rf"{sign}\frac{{{top}}}{{{bottom}}}" if bottom else sign + top
    return term.replace("−", "-").replace(",", "{,}") + close


def _placed(term: str, before: str, after: str) -> str:
    """A term, grouped so that it stays whole: all of 12 goes into an exponent, and the square of −3 is not −3²."""
    before = before.rstrip()
    if before.endswith(("^", "_")):
        return f"{{{term}}}"
    if term.startswith(("+ ", "- ")) or (before.endswith("{") and after.startswith("}") and after[1:2] != "^"):
        return term
    if after.lstrip().startswith(("^", "!")) and (term.startswith(("-", r"\frac")) or r" \times " in term):
        return rf"\left({{{term}}}\right)"
    return f"{{{term}}}"
