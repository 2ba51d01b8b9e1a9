"""What every writer is given: pools of variants, and a way to draw their content as HTML."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape

from msgspec import Struct

from quizgen.model.answer import Answer
from quizgen.model.blanks import filled_blanks
from quizgen.model.content import FORMULA, Block, Span
from quizgen.model.phrases import Message
from quizgen.model.question import Question
from quizgen.model.values import Number

# XML forbids these, even escaped, and one of them makes Moodle reject the whole file.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FIELD = re.compile("\ufdd0([0-9]+)\ufdd1")
"""Where a field goes, between two code points that are not for text."""


class Html(Struct, frozen=True):
    """Content drawn as HTML."""

    text: str
    images: Mapping[str, bytes] = {}
    """The files that it refers to, by name."""


Draw = Callable[[Iterable[Block], str], Html]
"""Takes blocks and their language."""
Note = Callable[[Message], None]
"""Tells the user of a way in which the template at hand is asked or marked differently."""


class VariantPool(Struct, frozen=True, kw_only=True):
    """The variants of one template."""

    collection: str
    """The bank's name, with the language and network where those were chosen."""
    topic: str
    template: str
    first_id: str
    """The template's id before any renaming."""
    title: str
    questions: Sequence[Question]
    suffix: str = ""
    """Tells apart the pools of one template, such as ` (why)` for its open part."""

    def name(self, number: int) -> str:
        return f"{self.template} {number:03}{self.suffix}"


class Format(Struct, frozen=True, kw_only=True):
    """A file format that another program imports."""

    write: Callable[[Sequence[VariantPool], Draw, float], list[bytes]]
    """Gives the content of each file. A format that can be split keeps each within the given number of bytes."""
    obstacle: Callable[[Answer], Message | None]
    """Why the program could not mark this question as quizgen does, were it typed."""
    image_folder: str | None
    """What goes before an image's name in its address. With None, the address holds the image itself."""
    tex: bool
    """Whether maths is left as TeX, for the program's own MathJax."""
    for_moodle: bool = False
    """Whether Moodle's upload limit and text filters apply."""
    joins: Callable[[Answer], str] | None = None
    """Names the type of question that holds such a part beside others, or gives "". With None, any one does."""
    has_ordering: bool = False
    differences: Callable[[Question], Iterable[Message]] = lambda question: ()
    """How the program marks one of its own questions otherwise than quizgen would."""


def points_of(question: Question) -> Number:
    return sum([part.points for part in question.parts])


def with_fields(question: Question, draw: Draw, fields: Sequence[str], guarded: Callable[[str], str]) -> Html:
    """The prompt with a field in place of each part's blank. `guarded` escapes what else would be taken for one."""
    # A box for a number runs left to right in any language, or −3 would be typed as 3−.
    marks = {
        part.id: (Span(f"\ufdd0{place}\ufdd1", 0 if part.answer.options or part.answer.kind == "text" else FORMULA),)
        for place, part in enumerate(question.parts)
    }
    html = draw(filled_blanks(question.prompt, marks.__getitem__), question.lang)
    return Html(_FIELD.sub(lambda place: fields[int(place[1])], guarded(html.text)), html.images)


def legal(text: str) -> str:
    """The text with a space for each character that XML forbids."""
    return _FORBIDDEN.sub(" ", text)


def xml_text(text: str) -> str:
    return escape(legal(text))
