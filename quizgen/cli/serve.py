"""The command that serves the browser interface."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from quizgen.cli.language import say
from quizgen.cli.learner_options import Db, LearnerName, StudyLang
from quizgen.cli.options import Banks

commands = typer.Typer()


@commands.command(epilog="Example: quizgen serve --port 8080 --lang ar")
def serve(
    port: Annotated[int, typer.Option("--port", min=0, max=65535, metavar="P", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The public address, as behind a TLS proxy.")
    ] = None,
    proxy: Annotated[
        str | None, typer.Option("--proxy", metavar="ADDRESS", help="The proxy's IP address, if it is not loopback.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers",
            min=1,
            max=32,
            metavar="N",
            help="Server processes. By default, one for each core (up to 4) for a class, else one. Windows has one.",
        ),
    ] = None,
    banks: Banks = None,
    lang: StudyLang = None,
    name: LearnerName = None,
    db: Db = None,
) -> None:
    """Review, practise and see your progress in a browser.

    The history is the same as in the terminal.
    """
    from quizgen.app.hosting.sign_in import site_address
    from quizgen.store.classes import has_classes
    from quizgen.store.database import Database
    from quizgen.web import server
    from quizgen.web.access import Exposure, is_loopback

    exposure = Exposure(host, site_address(url) if url else None, proxy)
    setup = server.Setup(db=db, banks=banks, learner=name, lang=lang, exposure=exposure)

    def announce(address: str) -> None:
        print(address, flush=True)
        print(say("Open that address in a browser. Press Ctrl-C to stop."), file=sys.stderr)
        if not alone:
            own = f"quizgen class owner-link --url {exposure.url or address}" + (f' --learner "{name}"' if name else "")
            print(
                say("Everyone must sign in. For a link to your own history, run: {command}", command=own),
                file=sys.stderr,
            )
        if not is_loopback(host) and not exposure.secure:
            print(
                say("Without a TLS proxy, others on this network can read the links as they are used."), file=sys.stderr
            )

    with closing(Database(db)) as database:
        # A bad bank or database is reported once, here, and not by each worker.
        app = setup.build(database)
        for_class = has_classes(database)
        alone = exposure.private and not for_class
        if alone and not workers:
            server.serve_alone(app, host, port, announce)
            return
    server.serve(setup, port, workers or server.default_workers(for_class), announce)
