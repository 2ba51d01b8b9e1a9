"""A question as another program has it. Every reader gives these."""

import re
from decimal import Decimal
from typing import Literal

from msgspec import Struct, field

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.values import FROM_SUPERSCRIPT, POWER

Markup = Literal["plain", "html", "markdown", "mixed"]
"""`mixed` is Moodle's default: typed text that may hold HTML tags."""
ForeignKind = Literal["one", "several", "truth", "number", "text"]

FULL, NOTHING = Decimal(100), Decimal(0)
ANYTHING = "*"
_SIGNS = FROM_SUPERSCRIPT | str.maketrans("−–٫", "--.", "٬")
_POWER_OF_TEN = re.compile(r" ?[x×*·] ?10 ?(?:\^|\*\*) ?[({]?([-+]?\d+)[)}]?$")


class Unusable(UserError):
    """Why one question is left out. The rest of its file is still read."""


class Text(Struct, frozen=True):
    """A passage of a question, with its markup and the files that it refers to."""

    content: str = ""
    markup: Markup = "plain"
    files: dict[str, str] = {}
    """Base64, by the name that the content uses."""


class ForeignAnswer(Struct, frozen=True):
    """An option or a typed answer, with the share of the mark that it earns."""

    text: Text
    """`true` or `false` for a statement. In a typed answer, `*` matches anything and `\\*` is a star."""
    percent: Decimal
    feedback: Text = Text()
    tolerance: Decimal = NOTHING


class ForeignQuestion(Struct, kw_only=True):
    """A question as a file gives it."""

    line: int
    kind: ForeignKind
    text: Text
    answers: list[ForeignAnswer]
    name: str = ""
    category: tuple[str, ...] = ()
    feedback: Text = Text()
    if_right: Text = Text()
    if_wrong: Text = Text()
    shuffled: bool = True
    case_matters: bool = False
    unit: str = ""
    losses: list[Message] = field(default_factory=list)


class Skipped(Struct, frozen=True):
    """A question that is left out."""

    line: int
    name: str
    reason: Message


def unsupported(kind: str) -> Unusable:
    return Unusable("quizgen has no '{kind}' questions. Rewrite it as a choice, a number or a short answer.", kind=kind)


def two_ways(text: str) -> Unusable:
    return Unusable(
        "'{text}' can be read in two ways. Leave out thousands separators, and use . for decimals.", text=text
    )


def number(text: str) -> Decimal:
    """A number in any usual notation. One that can be read in two ways is unusable."""
    digits = _POWER_OF_TEN.sub(r"e\1", POWER.sub(r"^\g<0>", text.strip()).translate(_SIGNS))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", digits):
        raise two_ways(text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        digits = digits.replace(",", "")
    if not re.fullmatch(r"[-+]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?0?\d{1,2})?", digits):
        raise Unusable("'{text}' is not a number. Write one such as 12 or 2.5.", text=text[:40])
    return Decimal(digits.replace(",", "."))


def category_path(path: str) -> tuple[str, ...]:
    """The nested categories in a path, where `//` is a slash. Moodle's roots, such as `$course$/top`, are dropped."""
    path = re.sub(r"^(\$\w+\$(/|$))?(top(/|$))?", "", path.strip())
    return tuple(part.replace("//", "/").strip() for part in re.findall(r"(?://|[^/])+", path) if part.strip())
