"""A question as another program has it. Every reader gives these."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.values import FROM_SUPERSCRIPT, POWER

Markup = Literal["plain", "html", "markdown", "mixed"]
"""`mixed` is Moodle's default: typed text that may hold HTML tags."""
ForeignKind = Literal["one", "several", "truth", "number", "text", "gaps", "matching", "ordering", "essay"]

FULL, NOTHING = Decimal(100), Decimal(0)
ANYTHING = "*"
TINY = Decimal("1e-6")
"""A number below this is written with a power of ten."""
MAX_GAPS = 100
_FIRST_MARK = 0x10FF00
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
    partner: Text = Text()
    """In a matching question, the choice that goes with this item."""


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
    may_have_none: bool = False
    """Whether a select-all without a right option is meant that way."""
    points: Decimal = Decimal(1)
    gaps: "tuple[ForeignQuestion, ...]" = ()
    """What each `gap_mark` in the text asks."""
    is_translated: bool = False
    """Of a gap: whether its answers differ between languages."""
    shown: int = 0
    """How many of the things to order are drawn. With 0, all."""
    model: Text = Text()
    """Of an essay: what its graders are told."""
    lines: int = 0

    def with_texts(self, changed: Callable[[Text], Text]) -> "ForeignQuestion":
        """The question with each of its passages changed."""
        return replace(
            self,
            **{name: changed(getattr(self, name)) for name in ("text", "feedback", "if_right", "if_wrong", "model")},
            answers=[
                replace(each, text=changed(each.text), feedback=changed(each.feedback), partner=changed(each.partner))
                for each in self.answers
            ],
            gaps=tuple([gap.with_texts(changed) for gap in self.gaps]),
        )

    @property
    def label(self) -> str:
        """Its name or else its first words, for a message."""
        blanks = {ord(gap_mark(place)): "___" for place, _ in enumerate(self.gaps)}
        return self.name or self.text.content[:200].translate(blanks)

    @property
    def texts(self) -> list[Text]:
        own = [self.text, self.feedback, self.if_right, self.if_wrong, self.model]
        own += [text for each in self.answers for text in (each.text, each.feedback, each.partner)]
        return own + [text for gap in self.gaps for text in gap.texts]


class Skipped(Struct, frozen=True):
    """A question that is left out."""

    line: int
    name: str
    reason: Message


def unsupported(kind: str) -> Unusable:
    return Unusable("'{kind}' questions are not imported from this format. Write it as a template.", kind=kind)


def gap_mark(place: int) -> str:
    """What stands for a gap in a question's text: a private character, which no rewriting touches."""
    return chr(_FIRST_MARK + place)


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


def plain_number(value: Decimal) -> str:
    if 0 < abs(value) < TINY:
        return f"{value.normalize():e}"
    digits = f"{value:f}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def category_path(path: str) -> tuple[str, ...]:
    """The nested categories in a path, where `//` is a slash. Moodle's roots, such as `$course$/top`, are dropped."""
    path = re.sub(r"^(\$\w+\$(/|$))?(top(/|$))?", "", path.strip())
    return tuple(part.replace("//", "/").strip() for part in re.findall(r"(?://|[^/])+", path) if part.strip())
