"""Who is asking, and whether they may. A route needs sign-in unless it is listed as public here."""

from collections.abc import Iterable
from datetime import timedelta
from ipaddress import ip_address
from socket import gethostname
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug.exceptions import SecurityError, TooManyRequests
from werkzeug.middleware.proxy_fix import ProxyFix

from quizgen.app.history.transfer import portable_history
from quizgen.app.hosting import sign_in
from quizgen.model.errors import UserError
from quizgen.model.phrases import Phrase
from quizgen.store import classes
from quizgen.store.classes import Class, Member
from quizgen.web import class_phrases, phrases
from quizgen.web.language import language, remember_choice, restore_choice
from quizgen.web.pages import show
from quizgen.web.site import NO_LIMITS, Limits, current_site

SESSION_DAYS = 120
MAX_OPEN_CLASSES = 12
"""In one browser. A cookie holds 4 kB."""
_ASSETS = {"static", "static_page_style"}
_PUBLIC = {"access.sign_in_page", "access.mend_link", "access.accept_link"}
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")

blueprint = Blueprint("access", __name__)


class Exposure(Struct, frozen=True):
    """How the server can be reached."""

    host: str = "127.0.0.1"
    url: str | None = None
    """Its public address, from `sign_in.site_address`."""
    proxy: str | None = None
    """The address that the proxy connects from."""

    def __post_init__(self) -> None:
        try:
            ip_address(self.proxy or "::1")
        except ValueError:
            raise UserError(
                "--proxy takes the proxy's IP address, such as 10.0.0.5, not '{proxy}'.", proxy=self.proxy
            ) from None

    @property
    def private(self) -> bool:
        """Whether only this computer can reach it."""
        return is_loopback(self.host) and not self.url and not self.proxy

    @property
    def secure(self) -> bool:
        return bool(self.url and self.url.startswith("https:"))

    def behind_proxy(self, app: WSGIApplication) -> WSGIApplication:
        """Believes `X-Forwarded-For` only from the proxy. Other proxies' headers get through, to give them away."""
        if not (self.secure or self.proxy):
            return app
        proxy = ip_address(self.proxy or ("::1" if ":" in self.host else "127.0.0.1"))
        relayed = ProxyFix(app, x_for=1, x_proto=0)

        def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            if self.secure:
                environ["wsgi.url_scheme"] = "https"
            return (relayed if environ.get("REMOTE_ADDR") == str(proxy) else app)(environ, start_response)

        return respond


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def bracketed(host: str) -> str:
    """The host as a URL has it, with an IPv6 address in brackets."""
    return f"[{host}]" if ":" in host else host


def install(app: Flask, local_learner: str, exposure: Exposure) -> None:
    """Adds the checks of host and sign-in. Where nobody need sign in, the visitor is the `local_learner`."""
    database = app.extensions["quizgen"].database
    sites = [exposure.url] if exposure.url else []
    hosts = [exposure.host]
    if not is_loopback(exposure.host):
        sites += [each.url for each in classes.all_classes(database) if each.url.startswith("http:")]
        hosts += [gethostname().lower()]
    hosts += [urlsplit(site).hostname or "" for site in sites]
    app.config.update(
        TRUSTED_HOSTS=[bracketed(host) for host in ("localhost", "127.0.0.1", "::1", *hosts)],
        SESSION_COOKIE_SECURE=exposure.secure,
        PERMANENT_SESSION_LIFETIME=timedelta(days=SESSION_DAYS),
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    if exposure.secure:
        # The prefix stops a neighbouring subdomain from planting its own.
        app.config["SESSION_COOKIE_NAME"] = "__Host-quizgen"
    app.wsgi_app = exposure.behind_proxy(app.wsgi_app)  # type: ignore[method-assign, assignment]
    app.jinja_env.globals.update(class_ui=class_phrases)
    app.register_blueprint(blueprint)

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        if isinstance(request.routing_exception, SecurityError):
            raise SecurityError(
                Phrase("This server does not answer to that name. Its owner can add it with --url.").text(language())
            )
        if request.endpoint in _ASSETS:
            return None
        g.member = g.group = None
        if holder := _signed_in():
            g.member, g.group = holder
            g.learner_name = g.member.learner
            g.opened = Limits(g.group.topics, g.group.units) if g.member.role == classes.STUDENT else NO_LIMITS
        elif exposure.private and _is_direct() and not classes.has_classes(database):
            g.learner_name, g.opened = local_learner, NO_LIMITS
        elif request.endpoint not in _PUBLIC:
            remember_choice()
            return _sign_in_form(), 401
        return None

    @app.url_defaults
    def name_the_class(endpoint: str, values: dict[str, str]) -> None:
        """An instructor's addresses name their class, so that each tab keeps its own."""
        member = g.get("member")
        if member and member.role == classes.INSTRUCTOR and endpoint not in _ASSETS | _PUBLIC:
            values["class"] = member.class_name


def _signed_in() -> tuple[Member, Class | None] | None:
    """The holder of the last link opened, or of the one for the class that the address names.

    Looked up at each request, so that revoking a link ends its sessions in every process.
    """
    named = request.args.get("class")
    link = dict(session.get("taught", ())).get(named) or session.get("link")
    holder = classes.holder_of(current_site().database, link) if link else None
    return holder if holder and named in (None, holder[0].class_name) else None


def _is_direct() -> bool:
    """Whether the request shows no sign of a proxy. Unconfigured, nginx adds no header but speaks HTTP/1.0."""
    relayed = request.environ["SERVER_PROTOCOL"] != "HTTP/1.1" or any(map(request.headers.get, _PROXY_HEADERS))
    return is_loopback(request.remote_addr or "") and not relayed


@blueprint.get(sign_in.PATH)
def sign_in_page() -> str:
    """The page that a link opens. It changes nothing, so a mail scanner that opens the link does not spend it."""
    return _sign_in_form()


@blueprint.get(f"{sign_in.PATH}<path:rest>")
@blueprint.get(f"{sign_in.PATH}/<path:rest>")
def mend_link(rest: str) -> ResponseReturnValue:
    """Redirects to the link as it was made, since some mail systems escape its `#` or take it out."""
    return redirect(url_for(".sign_in_page", _anchor=sign_in.token_in(sign_in.PATH + rest)), 303)


@blueprint.post(sign_in.PATH)
def accept_link() -> ResponseReturnValue:
    try:
        member = sign_in.sign_in(current_site().database, request.form.get("token", ""), request.remote_addr or "")
    except sign_in.TooManyAttempts:
        headers = TooManyRequests(retry_after=sign_in.WINDOW_SECONDS).get_headers()
        return _sign_in_form(phrases.ERRORS[429]), 429, headers
    if member is None:
        return _sign_in_form(class_phrases.BAD_LINK), 401
    _begin_session(member)
    return redirect(url_for("instructor.overview" if member.role == classes.INSTRUCTOR else "study.home"), 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("access.sign_in_page"), 303)


@blueprint.get("/history.jsonl")
def own_history() -> ResponseReturnValue:
    lines = portable_history(current_site().database, g.learner_name)
    headers = {"Content-Disposition": "attachment; filename=history.jsonl"}
    return Response(lines, headers=headers, mimetype="application/jsonl")


def _sign_in_form(problem: Phrase | None = None) -> str:
    return show("sign_in.html", class_phrases.SIGN_IN, problem=problem)


def _begin_session(member: Member) -> None:
    """Signs the member in. Nothing of the last session is kept, except an instructor's other open classes."""
    earlier = dict(session)
    chosen_on_sign_in_page = None if session.permanent else session.get("lang")
    session.clear()
    session.permanent = True
    session["link"] = member.token_hash
    if chosen_on_sign_in_page:
        session["lang"] = chosen_on_sign_in_page
    if member.role == classes.INSTRUCTOR:
        others = [pair for pair in earlier.get("taught", ()) if pair[0] != member.class_name]
        session["taught"] = [*others, [member.class_name, member.token_hash]][-MAX_OPEN_CLASSES:]
        if "taught" in earlier:
            # The pages in the other tabs depend on these.
            session.update({key: earlier[key] for key in ("csrf_token", "renewal_key") if key in earlier})
    restore_choice(member)
    g.member = member
