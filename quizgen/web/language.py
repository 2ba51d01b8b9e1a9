"""The language of the pages. A class's member keeps theirs in their log, and anyone else in their browser."""

from datetime import UTC
from uuid import uuid4

from flask import g, request, session

from quizgen.learning.log import SettingsChange
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.store.classes import Member
from quizgen.web.site import current_site


def language() -> str:
    """The visitor's choice; else the server's, the learner's or the browser's."""
    if "lang" not in g:
        g.lang = session.get("lang") or current_site().lang or _usual_language()
    return str(g.lang)


def remember_choice() -> None:
    """A language is chosen with `?lang=` on any page."""
    lang = request.args.get("lang", "")
    if lang not in LANGUAGES or lang == session.get("lang"):
        return
    session["lang"] = lang
    if g.get("learner_name"):
        session.permanent = True
    if g.get("group"):
        # Logged even if it equals the setting, since a choice outranks the roster's language and the server's.
        learner = current_site().learner(g.learner_name)
        time = learner.now().astimezone(UTC)
        learner.history.append(SettingsChange(id=uuid4().hex, time=time, day=learner.today(), changes={"lang": lang}))


def restore_choice(member: Member) -> None:
    """Gives a new session the language that its member chose last, on any device."""
    if member.lang:
        session["usual_lang"] = member.lang
    if member.class_name:
        for entry in current_site().learner(member.learner).history.entries():
            if isinstance(entry, SettingsChange) and "lang" in entry.changes:
                session["lang"] = entry.changes["lang"]


def _usual_language() -> str:
    if not g.get("learner_name"):
        return request.accept_languages.best_match(LANGUAGES, ENGLISH)
    if "usual_lang" not in session:
        # Remembered, so that later pages need not read the history for it.
        session["usual_lang"] = current_site().learner(g.learner_name).history.state().settings.lang
    return str(session["usual_lang"])
