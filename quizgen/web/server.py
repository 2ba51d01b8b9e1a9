"""Serving the application: in this process for a lone learner, and in granian's worker processes for others."""

import gc
import logging
import multiprocessing
import os
import socket
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from threading import Lock, Thread
from time import monotonic, sleep
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from msgspec import Struct
from werkzeug.serving import make_server

from quizgen.app.banks import open_bank
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.render.html.page import environment
from quizgen.store.database import Database
from quizgen.web import create_app
from quizgen.web.access import Exposure, bracketed

THREADS = 8
MOST_WORKERS_BY_DEFAULT = 4
MAX_CONNECTIONS = 2000
"""For each process. A browser opens up to six."""
IDLE_SECONDS = 120
PATIENCE_SECONDS = 0.05
_SITTING_TEMPLATES = ("base.html", "sitting.html", "answer_fields.html", "question.html", "explanation.html")
# Standard output holds only the address.
_LOG_TO_STDERR = {
    "handlers": {name: {"class": "logging.StreamHandler", "formatter": "generic"} for name in ("console", "access")}
}


class Setup(Struct, frozen=True, kw_only=True):
    """What each worker process builds its application from."""

    db: str | None
    banks: list[Path] | None
    learner: str | None
    lang: str | None
    exposure: Exposure

    def build(self, database: Database) -> Flask:
        return create_app(database, open_bank(self.banks), learner=self.learner, lang=self.lang, exposure=self.exposure)


def default_workers(for_class: bool) -> int:
    return min(os.cpu_count() or 1, MOST_WORKERS_BY_DEFAULT) if for_class else 1


def serve_alone(app: Flask, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves one person on this computer until Ctrl-C. A worker process would only load everything a second time."""
    ip, port = _free_address(host, port)
    # Werkzeug would log each request.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server(ip, port, app, threaded=True)
    gc.freeze()
    announce(_url(host, port))
    server.serve_forever()


def serve(setup: Setup, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Serves until Ctrl-C. `announce` is given the address once it answers."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.http import HTTP1Settings
    from granian.log import LogLevels

    host = setup.exposure.host
    ip, port = _free_address(host, port)
    _allow_connections()
    Thread(target=_when_listening, args=(ip, port, partial(announce, _url(host, port))), daemon=True).start()
    Granian(
        "quizgen",
        address=ip,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=1000 * IDLE_SECONDS),
        workers=workers,
        blocking_threads=THREADS,
        backpressure=MAX_CONNECTIONS,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
        log_dictconfig=_LOG_TO_STDERR,
    ).serve(target_loader=partial(_start_worker, setup, workers), wrap_loader=False)


def _url(host: str, port: int) -> str:
    return f"http://{bracketed(host)}:{port}/"


def _free_address(host: str, port: int) -> tuple[str, int]:
    """The IP address and port to listen on. They are tried here, as granian would share a port with another server."""
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address, family=family) as trial:
            return trial.getsockname()[0], trial.getsockname()[1]
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or "").partition(" (while")[0] or Message("no such address")
        raise UserError(
            "Cannot listen on {host}, port {port} ({cause}). Choose another --port or --host.",
            host=host,
            port=port,
            cause=cause,
        ) from None


def _allow_connections() -> None:
    """Raises the limit on open files, which on many systems starts at 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MAX_CONNECTIONS + 100
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < wanted else wanted, most))


def _when_listening(ip: str, port: int, then: Callable[[], None]) -> None:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(ip, ip)
    while True:
        try:
            socket.create_connection((reachable, port)).close()
            return then()
        except OSError:
            sleep(0.02)


def _start_worker(setup: Setup, workers: int) -> WSGIApplication:
    Thread(target=_end_with_parent, daemon=True).start()
    database = Database(setup.db)
    if workers > 1 and sys.platform != "win32":
        database.take_turns()
    app = setup.build(database)
    # A class's first requests would all wait for these to be compiled.
    for name in _SITTING_TEMPLATES:
        app.jinja_env.get_template(name)
    environment().get_template("blocks.html")
    # What is loaded by now stays, so the collector need not walk it again.
    gc.freeze()
    gc.set_threshold(20_000)
    return _InTurn(app)


def _end_with_parent() -> None:
    """Ends this worker when its parent is killed. Left to granian, it would live on and keep the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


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
