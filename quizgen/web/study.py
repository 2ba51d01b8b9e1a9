"""A learner's pages."""

from flask import Blueprint

from quizgen.web import wording
from quizgen.web.pages import show

blueprint = Blueprint("study", __name__)


@blueprint.get("/")
def home() -> str:
    return show("base.html", wording.TONIGHT)


@blueprint.get("/practice")
def practice() -> str:
    return show("base.html", wording.BY_TOPIC)


@blueprint.get("/progress")
def progress() -> str:
    return show("base.html", wording.PROGRESS)
