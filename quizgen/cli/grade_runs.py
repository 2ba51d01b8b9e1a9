"""What every grading command does: open the gradebook, make a change, and say what came of it."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import typer

from quizgen.cli.language import message_language, say
from quizgen.model.errors import UserError
from quizgen.model.languages import Language
from quizgen.model.phrases import Message

if TYPE_CHECKING:
    from quizgen.exams.gradebook.store import Gradebook
    from quizgen.exams.report.student_files import Delivery

Value = TypeVar("Value")

_WORTH_A_PROGRESS_BAR = 30


@contextmanager
def opened(folder: Path) -> Iterator["Gradebook"]:
    from quizgen.exams.versions import OLD_FILES, open_gradebook

    # Being told to stop clears up like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_gradebook(
        folder, lambda: tell([Message("Waiting for another quizgen to finish with {folder}.", folder=folder)])
    ) as book:
        if book.upgraded:
            tell(
                [
                    Message(
                        "Upgraded this grading. Its earlier results are kept in {path}.", path=book.folder / OLD_FILES
                    )
                ]
            )
        try:
            yield book
        finally:
            if book.files.outdated:
                tell(
                    [
                        Message(
                            "The files of results are not all there. To write them, run: quizgen grade {folder}",
                            folder=book.folder,
                        )
                    ]
                )


def run_change(
    book: "Gradebook",
    change: Callable[["Gradebook"], Value],
    show: Callable[[Value], None],
    lang: Language | None = None,
    list_files: bool = True,
    recording: bool = False,
    delivery: "Delivery | None" = None,
) -> Value:
    """Runs a change, and says what came of it."""
    from quizgen.cli.grade_messages import output_lines, settled_lines
    from quizgen.exams.update import apply, is_database_behind, write_results

    done = apply(book, change)
    tell(settled_lines(book, done.review_lists))
    if not isinstance(done.value, UserError):
        show(done.value)
    if outputs := write_results(book, done, partial(progress, say("Feedback")), lang, message_language(), delivery):
        tell(output_lines(book, outputs))
        if not recording and is_database_behind(book):
            tell([Message("The database still has an earlier grading. To update it, grade with --record as before.")])
        if list_files:
            print(say(Message("\n".join(map(str, outputs.files.values())))))
    if isinstance(done.value, UserError):
        raise done.value
    return done.value


@contextmanager
def progress(label: str, count: int) -> Iterator[Callable[[], None]]:
    hidden = count < _WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with typer.progressbar(length=count, label=label, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield lambda: bar.update(1)


def show_lines(lines: Iterable[Message], err: bool = False) -> None:
    for line in filter(None, lines):
        print(say(line), file=sys.stderr if err else sys.stdout, flush=True)


def tell(lines: Iterable[Message]) -> None:
    show_lines(lines, err=True)
