"""The Jinja environment, and content blocks drawn with it.

A page extends `page.html`, fills its `main` block, and draws content with the filters `spans`, `blocks`, `say`
(for a Phrase) and `worded` (for a Message).
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from msgspec import Struct

from quizgen.model.content import (
    BLANK,
    BOLD,
    CODE,
    FORMULA,
    ITALIC,
    MATHS,
    Block,
    Image,
    Span,
    Spans,
    logged_spans,
    reads_right_to_left,
)
from quizgen.model.languages import is_right_to_left
from quizgen.model.latex import mathml
from quizgen.model.phrases import Phrase, worded
from quizgen.model.shapes import key_letter
from quizgen.render.html.logged import logged_blocks
from quizgen.render.html.tables import is_long, is_wide

# HTML and XML forbid these, even escaped.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_ARABIC_DIGIT, _ARABIC_LETTER = re.compile("[\u0660-\u0669]"), re.compile("[\u0621-\u064a]")
_WRAPPERS = (
    (CODE, Markup("<code>{}</code>")),
    (FORMULA, Markup('<bdi dir="ltr">{}</bdi>')),
    (ITALIC, Markup("<em>{}</em>")),
    (BOLD, Markup("<strong>{}</strong>")),
)


def render_page(template: str, lang: str, **values: object) -> str:
    """One self-contained page. `values` must include its `title`, as plain text."""
    page = environment().get_template(template).render(lang=lang, direction=direction_of(lang), **values)
    return _CONTROLS.sub(" ", page)


def direction_of(lang: str) -> str:
    return "rtl" if is_right_to_left(lang) else "ltr"


def main_of(page: str) -> Markup:
    """The content of a page from `render_page`, to go in another frame."""
    return Markup(page.partition("<main>")[2].rpartition("</main>")[0])


def data_uri(image: Image) -> str:
    return f"data:{image.media_type};base64,{b64encode(image.data).decode()}"


def as_mathml(tex: str, display: bool) -> Markup:
    return Markup(mathml(tex, display))


def as_tex(tex: str, display: bool) -> Markup:
    """Maths for a page that runs MathJax."""
    return Markup(r"\[{}\]" if display else r"\({}\)").format(tex)


def as_gap(text: str) -> Markup:
    """A blank that nothing fills."""
    return Markup('<span style="display:inline-block;min-width:4em;border-bottom:2px solid">\u00a0</span>')


MathsWriter = Callable[[str, bool], Markup]
BlankWriter = Callable[[str], Markup]
"""What stands in a blank, given the id of its part."""


class _Embedding(Struct, frozen=True):
    """How blocks go into a page: its images, its maths, its stylesheet and its direction."""

    image_url: Callable[[Image], str]
    maths: MathsWriter
    has_our_styles: bool
    right_to_left: bool
    blank: BlankWriter = as_gap

    def spans(self, spans: Spans) -> Markup:
        return spans_html(spans, self.maths, self.blank)

    def draw(self, blocks: Iterable[Block]) -> Markup:
        return Markup().join(macro("blocks.html", type(block).__name__.lower(), block, self) for block in blocks)

    def dir_attribute(self, *passages: Spans) -> Markup:
        """The direction that the words run in. Text without words, such as a number, follows its surroundings."""
        spans = [span for passage in passages for span in passage]
        if not any(letter.isalpha() for span in spans if not span.style & FORMULA for letter in span.text):
            return Markup()
        if reads_right_to_left(spans, self.right_to_left):
            return Markup(' dir="rtl"')
        return Markup(' dir="ltr"' if self.right_to_left or self.has_our_styles else "")


def spans_html(spans: Iterable[Span], maths: MathsWriter = as_mathml, blank: BlankWriter = as_gap) -> Markup:
    parts = []
    for span in spans:
        if span.style & BLANK:
            parts.append(blank(span.text))
            continue
        text = _CONTROLS.sub(" ", span.text)
        part = maths(text, False) if span.style & MATHS else Markup.escape(text)
        if span.style & FORMULA and _ARABIC_DIGIT.search(text) and not _ARABIC_LETTER.search(text):
            # Arabic digits on either side of a sign swap places even in a left-to-right run.
            part = Markup('<bdo dir="ltr">{}</bdo>').format(part)
        if "\n" in text:
            part = part.replace("\n", Markup("<br/>"))
        for style, wrapper in _WRAPPERS:
            if span.style & style:
                part = wrapper.format(part)
        parts.append(part)
    return Markup().join(parts)


def blocks_html(
    blocks: Iterable[Block],
    image_url: Callable[[Image], str] = data_uri,
    maths: MathsWriter = as_mathml,
    has_our_styles: bool = True,
    lang: str = "en",
    blank: BlankWriter = as_gap,
) -> Markup:
    """Blocks as well-formed XML that is legible with no stylesheet, so it can go in another program's page."""
    return _Embedding(image_url, maths, has_our_styles, is_right_to_left(lang), blank).draw(blocks)


def macro(template: str, name: str, *arguments: object, **named: object) -> Markup:
    """The output of one macro of a template."""
    return Markup(_CONTROLS.sub(" ", getattr(environment().get_template(template).module, name)(*arguments, **named)))


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(spans=spans_html, blocks=_blocks, say=_say, worded=_worded, key_letter=key_letter)
    jinja.filters.update(direction=direction_of, logged=logged_spans, logged_blocks=logged_blocks)
    jinja.tests.update(wide=is_wide, long=is_long)
    return jinja


@pass_context
def _blocks(context: Context, blocks: Iterable[Block], blank: BlankWriter = as_gap) -> Markup:
    return blocks_html(blocks, lang=context.get("lang", "en"), blank=blank)


@pass_context
def _worded(context: Context, message: object) -> str:
    return worded(message, context["lang"])


@pass_context
def _say(context: Context, phrase: Phrase, **slots: Any) -> Markup:
    return spans_html(phrase.spans(context["lang"], **slots))
