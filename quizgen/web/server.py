"""Running the application under waitress."""

import gc
import logging
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Lock
from time import monotonic
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from quizgen.model.errors import UserError
from quizgen.questions.build import build_question
from quizgen.render.html.page import environment
from quizgen.web.workers import run_in_workers

THREADS = 4
MAX_CONNECTIONS = 2000
"""For each process. A browser opens up to six."""
PATIENCE_SECONDS = 0.05
_WARMED_TEMPLATES = 300


def warm_up(app: Flask) -> None:
    """Compiles now what a class's first requests would all wait for."""
    for jinja, loader in ((app.jinja_env, app.jinja_loader), (environment(), environment().loader)):
        for name in loader.list_templates() if loader else ():
            jinja.get_template(name)
    for template in app.extensions["quizgen"].bank.templates[:_WARMED_TEMPLATES]:
        # A faulty template is reported when it is asked.
        with suppress(UserError):
            build_question(template, 0)


def listen(app: Flask, host: str, port: int, workers: int = 1, **settings: Any) -> tuple[str, Callable[[], None]]:
    """Opens the port. Returns its address, and a function that serves until Ctrl-C."""
    # A short queue is ordinary, and waitress warns of each one.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets = _open_port(host, port)
    defaults = {
        "threads": THREADS,
        "connection_limit": _connection_limit(),
        "asyncore_use_poll": True,
        # Waitress takes in a whole body before the application can refuse it.
        "max_request_body_size": 16 * app.config["MAX_CONTENT_LENGTH"],
    }

    def serve() -> None:
        listeners: dict[int, Any] = {}
        server = create_server(_InTurn(app), map=listeners, sockets=sockets, **(defaults | settings))
        for each in listeners.values():
            if isinstance(each, BaseWSGIServer):
                each.channel_class = _Channel
        server.run()

    def run() -> None:
        # What is loaded by now stays, so the collector need not walk it again.
        gc.freeze()
        run_in_workers(serve, workers, app.extensions["quizgen"].database)

    return f"http://{f'[{host}]' if ':' in host else host}:{sockets[0].getsockname()[1]}/", run


def _open_port(host: str, port: int) -> list[socket.socket]:
    """On each address that the name has."""
    try:
        addresses: Any = Adjustments(host=host, port=port).listen
        return [socket.create_server(address, family=family, backlog=1024) for family, _, _, address in addresses]
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or "no such address").partition(" (while")[0]
        raise UserError(f"Cannot listen on {host}, port {port} ({cause}). Choose another --port or --host.") from None


def _connection_limit() -> int:
    if sys.platform == "win32":
        # It can watch 512 sockets at once.
        return 500
    import resource

    (allowed, most), spare = resource.getrlimit(resource.RLIMIT_NOFILE), 100
    wanted = MAX_CONNECTIONS + spare
    if 0 <= allowed < wanted:
        allowed = most if 0 <= most < wanted else wanted
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
        return allowed - spare
    return MAX_CONNECTIONS


class _InTurn:
    """Runs requests one at a time, and lets them pass one that is slow.

    Threads that run together hand over the GIL at each query, and wait to get it back while they hold the database.
    """

    def __init__(self, app: WSGIApplication) -> None:
        self._app, self._lock, self._taken_at = app, Lock(), 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        while not self._lock.acquire(timeout=max(0, self._taken_at + PATIENCE_SECONDS - monotonic())):
            if monotonic() >= self._taken_at + PATIENCE_SECONDS:
                return self._app(environ, start_response)
        try:
            self._taken_at = monotonic()
            return self._app(environ, start_response)
        finally:
            self._lock.release()


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """Not while a request's thread is sending, or waitress's loop spins and keeps the GIL from that thread."""
        if not (self.total_outbufs_len or self.will_close or self.close_when_flushed):
            return False
        if free := self.outbuf_lock.acquire(blocking=False):
            self.outbuf_lock.release()
        return free
