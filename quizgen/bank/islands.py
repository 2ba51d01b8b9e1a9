"""Islands are code, maths and images: the stretches of wording that Markdown and Jinja must not read as usual."""

import re
from collections.abc import Collection

from quizgen.bank.source import Location
from quizgen.model.phrases import Message

HOLE = "\ufffc"
"""Stands for a value, which is thus never read as Markdown."""
ISLAND = "\ufdd1"
"""Stands for a formula or an image while Markdown is parsed."""
BRACE = "\ufdd2"
"""Stands for a `{` that is no tag while Jinja is parsed."""

_RAW = r"\{%-?\s*raw\s*-?%\}.*?(?:\{%-?\s*endraw\s*-?%\}|\Z)"
_SAME_PARAGRAPH = r"(?!\n[ \t]*\n)"
_TEX = rf"(?:{_SAME_PARAGRAPH}(?:[^\\$`]|\\.))"
_ISLANDS = rf"""
    (?P<code>
        ^[ \t>]*(?:(?:[-+*]|\d+[.)])[ ]+)?(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+)
            .*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
        | (?P<ticks>`++)(?:{_SAME_PARAGRAPH}.){{1,2000}}?(?<!`)(?P=ticks)(?!`)
    )
    | (?P<display>\$\$(?!\$){_TEX}++\$\$ | \\\[(?:(?!\\[\[\]]){_TEX})++\\\])
    | (?P<maths>
        \\\((?:(?!\\[()]){_TEX})++\\\)
        # As in Pandoc, prices stay text: no space inside either dollar sign, and no number after the second.
        | \$(?!\s){_TEX}++(?<!\s)\$(?![\d{HOLE}]|\{{\{{)
        | \$[ ](?=[^$\n]*(?:\\[A-Za-z]|\^)){_TEX}++(?<=[ ])\$(?![\d{HOLE}]|\{{\{{)
    )
    | (?P<image>!\[(?P<description>(?:[^\\\[\]\n]|\\.)*+)\]\((?P<path>(?:[^()\n]|\([^()\n]*\))*+)\))
    | \\. | `+
"""
_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
_BLANK_TAG = re.compile(r"\{\{-?\s*(\w+)\s*\|\s*(?:blank|choice)\b")
_TAGS = (
    rf"(?P<kept>{_RAW}|\{{%-?\s*(?:if|elif|else|endif|for|endfor)\b[^%]*%\}})"
    r"|\{\{(?P<value>[^{}]*)\}\}|\{(?=[{%#])"
)


class Blank(Location, frozen=True):
    """A hole's value where the wording has `{{ name | blank }}`, or `{{ name | choice }}` to offer words."""

    name: str
    is_choice: bool


class MarkupError(Exception):
    """A fault in wording, whose line is not yet known."""

    def __init__(self, source: str, problem: Message) -> None:
        """`source` is the wording at fault, by which its line is found."""
        super().__init__(problem)
        self.source = source


def set_aside(markdown: str) -> tuple[str, list[re.Match[str]]]:
    """The text with a numbered mark in place of each formula and image, and what was there."""
    islands: list[re.Match[str]] = []

    def mark(match: re.Match[str]) -> str:
        if match.lastgroup in (None, "code"):
            return match[0]
        islands.append(match)
        return f"{ISLAND}{len(islands) - 1}{ISLAND}"

    if re.search(r"\$|!\[|\\[(\[]", markdown):
        markdown = re.sub(_ISLANDS, mark, markdown, flags=_FLAGS)
    return markdown, islands


def blanks_written(source: str) -> list[tuple[int, str]]:
    """The name in each blank's tag, after its line from 0. In code or raw text, such a tag is only an example."""
    if "blank" not in source and "choice" not in source:
        return []
    plain = re.sub(f"{_RAW}|{_ISLANDS}", lambda found: "\n" * found[0].count("\n"), source, flags=_FLAGS)
    return [(plain.count("\n", 0, tag.start()), tag[1]) for tag in _BLANK_TAG.finditer(plain)]


def hide_braces(source: str, names: Collection[str]) -> str:
    """In code and maths, `{{`, `{%` and `{#` are left to Jinja only where they plainly are tags."""
    if not re.search(r"[$`]|~~~|\\[(\[]", source):
        return source
    known = {*names, "loop", *re.findall(r"\{%-?\s*for\s+(\w+)", source)}

    def tag(match: re.Match[str], takes_values: bool) -> str:
        if match["kept"]:
            return match[0]
        inside = match["value"] or ""
        named = re.fullmatch(r"\s*(\w+)(?:\.\w+)*\s*(?:\|.*)?", inside)
        # With spaces it is meant as a value, so a mistyped name is reported and not printed.
        spaced = takes_values and re.fullmatch(r"-?\s(?=.*(?:[^\W\d]|[*'\"]))[^\\]*\s-?", inside, re.DOTALL)
        return match[0] if spaced or (named and named[1] in known) else match[0].replace("{", BRACE)

    def island(match: re.Match[str]) -> str:
        if match.lastgroup in (None, "image") or (names and match["ticks"] == "`"):
            return match[0]
        takes_values = bool(names) or match.lastgroup != "code"
        return re.sub(_TAGS, lambda each: tag(each, takes_values), match[0], flags=re.DOTALL)

    return re.sub(rf"{_RAW}|\{{\{{[^{{}}]*\}}\}}|{_ISLANDS}", island, source, flags=_FLAGS)
