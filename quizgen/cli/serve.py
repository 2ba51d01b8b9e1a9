"""The command that serves the browser interface."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from quizgen.cli.learner_options import Db, LearnerName, StudyLang
from quizgen.cli.options import Banks
from quizgen.model.errors import UserError

commands = typer.Typer()


@commands.command(epilog="Example: quizgen serve --port 8080 --lang ar")
def serve(
    port: Annotated[int, typer.Option("--port", min=0, max=65535, metavar="P", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    banks: Banks = None,
    lang: StudyLang = None,
    name: LearnerName = None,
    db: Db = None,
) -> None:
    """Review, practise and see your progress in a browser, with the same history as the terminal."""
    from quizgen.app.catalog import open_bank
    from quizgen.store.database import Database
    from quizgen.web import create_app, is_loopback
    from quizgen.web.server import listen

    if not is_loopback(host):
        raise UserError(f"Anyone who can reach {host} could read and change your history. Leave out --host.")
    bank = open_bank(banks)
    with closing(Database(db)) as database:
        app = create_app(database, bank, learner=name, lang=lang.value if lang else None)
        address, run = listen(app, host, port)
        print(address, flush=True)
        print("Open that address in a browser. Press Ctrl-C to stop.", file=sys.stderr)
        run()
