"""Wording that shows arbitrary text exactly as it is, for programs that write templates."""

import re

_SPECIAL = re.compile(r"[\\`*$|]|(?<![^\W_])_|_(?![^\W_])|(?<=\{)[{%#]|\{$|!$|^\[(?=[ xX]?\])")
_LINE_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+#>~=:])")


def literal(text: str) -> str:
    """The text as running wording. A newline becomes a line break, and spaces around a line are dropped."""
    lines = [_SPECIAL.sub(r"\\\g<0>", line.strip()).replace("![", "\\![") for line in text.strip().splitlines()]
    return "\\\n".join([_LINE_START.sub(r"\1\\\2", line) for line in lines])


def literal_code(text: str, language: str = "") -> str:
    """The text as a block of code, which needs lines of its own."""
    fence = _backticks(text, 3)
    # A line that starts with a tag cannot be taken for the end of the block.
    lines = re.sub(r"(?m)^(?=[ \t]*```)", "{% raw %}{% endraw %}", _raw(text.strip("\n")))
    return f"{fence}{language}\n{lines}\n{fence}"


def literal_inline_code(text: str) -> str:
    fence = _backticks(text, 2)
    return f"{fence} {_raw(' '.join(text.splitlines()))} {fence}"


def literal_maths(tex: str, display: bool = False) -> str:
    """LaTeX in which nothing is taken for a value."""
    tex = re.sub(r"(?<=\{)(?=[{%#])", " ", " ".join(tex.split()))
    return f"$${tex}$$" if display else rf"\({tex}\)"


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *[len(run) + 1 for run in re.findall("`+", text)]])


def _raw(text: str) -> str:
    return re.sub(r"\{+[{%#]", r"{% raw %}\g<0>{% endraw %}", text)
