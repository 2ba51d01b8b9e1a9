"""What every page shares: its frame, headers and error messages.

A page extends `base.html`, fills its `main` block and is drawn by `show`. It has the filters of `render.html`.
"""

from functools import cache
from hashlib import blake2b
from pathlib import Path
from unicodedata import bidirectional

from flask import Flask, Response, current_app, g, render_template, session, url_for
from flask_wtf.csrf import CSRFError
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from quizgen.app.study import blanks, rubric_phrases, study_phrases
from quizgen.model.content import Blocks, Figure, Grids, Image, plain_text
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.model.phrases import LANGUAGE_NAME, Phrase
from quizgen.render.html.charts import meter
from quizgen.render.html.page import direction_of, environment
from quizgen.web import phrases
from quizgen.web.answer_field import stem_of
from quizgen.web.language import language, remember_choice
from quizgen.web.site import current_site

# Content blocks carry their styles in attributes and their images as data.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_YEAR = 365 * 24 * 3600
_STATIC = Path(__file__).with_name("static")


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.loader = ChoiceLoader([PackageLoader("quizgen.web"), PackageLoader("quizgen.render.html")])
    jinja.filters.update(environment().filters)
    names = {lang: LANGUAGE_NAME.text(lang) for lang in LANGUAGES}
    jinja.globals.update(asset=_asset, ui=phrases, words=study_phrases, meter=meter, flow=_flow, language_names=names)
    jinja.globals.update(rubrics=rubric_phrases, marking=blanks, stem_of=stem_of)
    jinja.tests.update(
        stepped=lambda block: isinstance(block, Figure) and bool(block.legend) and block.panels[0].role == "input",
        picture=lambda block: isinstance(block, Grids | Image),
    )
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR
    app.context_processor(lambda: {"lang": language(), "direction": direction_of(language())})
    app.add_url_rule("/static/page.css", "static_page_style", _page_style)
    app.before_request(remember_choice)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(UserError, _failed)


def show(template: str, title: Phrase | str, **values: object) -> str:
    return render_template(template, title=title if isinstance(title, str) else title.text(language()), **values)


def _flow(blocks: Blocks) -> str:
    """The direction of a bank's text. `dir="auto"` will not do, since Arabic often starts with a Latin term."""
    return "rtl" if "AL" in map(bidirectional, plain_text(blocks)) else "ltr"


def _page_css() -> str:
    return environment().get_template("page.css").render()


def _page_style() -> Response:
    return Response(_page_css(), mimetype="text/css", headers={"Cache-Control": f"public, max-age={_YEAR}"})


@cache
def _asset(name: str) -> str:
    """The address of a static file. It changes with the content, so a browser can keep the file."""
    content = _page_css().encode() if name == "page.css" else (_STATIC / name).read_bytes()
    return url_for("static", filename=name, v=blake2b(content, digest_size=4).hexdigest())


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.setdefault("X-Content-Type-Options", "nosniff")
    response.headers.setdefault("Referrer-Policy", "same-origin")
    # Going back must show the sitting as it is now, and a shared computer must keep nothing.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refused(error: HTTPException) -> HTTPException | tuple[str, int, list[tuple[str, str]]]:
    # No address can be built for a host that is not trusted.
    if isinstance(error, SecurityError) or error.code is None:
        return error
    phrase = phrases.EXPIRED if isinstance(error, CSRFError) else phrases.ERRORS.get(error.code, phrases.FAILED)
    return show("error.html", phrases.SORRY, message=phrase), error.code, error.get_headers()


def _failed(error: UserError) -> tuple[str, int]:
    """The page for a failure. The cause may name files and templates, so it goes only to the server's log."""
    current_app.logger.error("%s", error)
    g.setdefault("lang", session.get("lang") or current_site().lang or ENGLISH)
    return show("error.html", phrases.SORRY, message=phrases.FAILED), 503
