"""The browser interface: the use cases of `app` as server-rendered pages."""

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from quizgen.bank.bank import Bank
from quizgen.store.database import Database
from quizgen.store.web_state import server_secret
from quizgen.web import access, instructor, learn, mock, pages, settings, study
from quizgen.web.site import Site

MAX_REQUEST_BYTES = 256 * 1024


def create_app(
    database: Database,
    bank: Bank,
    *,
    learner: str | None = None,
    lang: str | None = None,
    exposure: access.Exposure | None = None,
) -> Flask:
    """Pages learn who is asking from `g.learner_name`, and what is open from `g.opened`."""
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=server_secret(database),
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SESSION_COOKIE_NAME="quizgen",
        SESSION_COOKIE_SAMESITE="Lax",
        # A question may stay open overnight.
        WTF_CSRF_TIME_LIMIT=None,
    )
    site = app.extensions["quizgen"] = Site(database, bank, lang)
    access.install(app, site.learner(learner).history.learner, exposure or access.Exposure())
    CSRFProtect(app)
    pages.install(app)
    app.register_blueprint(study.blueprint)
    app.register_blueprint(mock.blueprint)
    app.register_blueprint(learn.blueprint)
    app.register_blueprint(settings.blueprint)
    app.register_blueprint(instructor.blueprint)
    return app
