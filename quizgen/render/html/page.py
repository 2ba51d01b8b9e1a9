"""The Jinja environment, and content blocks drawn with it.

A page extends `page.html`, fills its `main` block, and draws content with the filters `spans`, `blocks` and `say`.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from quizgen.model.content import BOLD, FORMULA, ITALIC, RIGHT_TO_LEFT, Block, Span
from quizgen.model.phrases import Phrase
from quizgen.render.windows import result_owners, source_owners, window_name

# HTML and XML forbid these, even escaped.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_WRAPPERS = (
    (FORMULA, Markup('<bdi dir="ltr">{}</bdi>')),
    (ITALIC, Markup("<em>{}</em>")),
    (BOLD, Markup("<strong>{}</strong>")),
)


def render_page(template: str, lang: str, **values: object) -> str:
    """One self-contained page. `values` must include its `title`, as plain text."""
    direction = "rtl" if lang in RIGHT_TO_LEFT else "ltr"
    return _CONTROLS.sub(" ", environment().get_template(template).render(lang=lang, direction=direction, **values))


def spans_html(spans: Iterable[Span]) -> Markup:
    parts = []
    for span in spans:
        part = Markup.escape(_CONTROLS.sub(" ", span.text))
        for style, wrapper in _WRAPPERS:
            if span.style & style:
                part = wrapper.format(part)
        parts.append(part)
    return Markup().join(parts)


def blocks_html(blocks: Iterable[Block]) -> Markup:
    """Well-formed XML too, and legible with no stylesheet, so that it can go inside another program's page."""
    return Markup().join(macro("blocks.html", type(block).__name__.lower(), block) for block in blocks)


def macro(template: str, name: str, *arguments: object, **named: object) -> Markup:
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
    jinja.filters.update(spans=spans_html, blocks=blocks_html, say=_say, window_name=window_name)
    jinja.globals.update(source_owners=source_owners, result_owners=result_owners)
    return jinja


@pass_context
def _say(context: Context, phrase: Phrase, **slots: Any) -> Markup:
    return spans_html(phrase.spans(context["lang"], **slots))
