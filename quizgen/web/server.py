"""Running the application under waitress."""

import logging
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress.server import MultiSocketServer, create_server

from quizgen.model.errors import UserError

THREADS = 4
MAX_CONNECTIONS = 500
"""Windows can watch 512 sockets at once."""


def listen(app: Flask, host: str, port: int, **settings: Any) -> tuple[str, Callable[[], None]]:
    """Opens the port. Returns its address, and a function that serves until Ctrl-C."""
    # A short queue is ordinary, and waitress warns of each one.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    defaults = {
        "threads": THREADS,
        "connection_limit": MAX_CONNECTIONS,
        "asyncore_use_poll": True,
        # Waitress takes in a whole body before the application can refuse it.
        "max_request_body_size": 16 * app.config["MAX_CONTENT_LENGTH"],
    }
    try:
        server = create_server(app, host=host, port=port, **(defaults | settings))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no such address"
        raise UserError(f"Cannot listen on {host}, port {port} ({cause}). Choose another --port or --host.") from None
    bound = server.effective_listen[0][1] if isinstance(server, MultiSocketServer) else server.getsockname()[1]
    return f"http://{f'[{host}]' if ':' in host else host}:{bound}/", server.run
