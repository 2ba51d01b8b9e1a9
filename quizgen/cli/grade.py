"""Commands for grading a printed exam."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from typer import Argument, Option

from quizgen.cli.exam import parse_column
from quizgen.cli.language import message_language, say
from quizgen.cli.learner_options import Db
from quizgen.cli.options import Banks, Encoding
from quizgen.model.errors import UserError
from quizgen.model.languages import Language
from quizgen.model.phrases import Message, joined

if TYPE_CHECKING:
    from quizgen.exams.gradebook.store import Gradebook
    from quizgen.exams.report.student_files import Delivery
    from quizgen.exams.score.amend import Effect

Value = TypeVar("Value")

commands = typer.Typer()
amend = typer.Typer(
    help="Change how an exam is scored, and see whose score changes.",
    epilog="Example: quizgen amend void midterm pool-output-shape",
    no_args_is_help=True,
)
_WORTH_A_PROGRESS_BAR = 30

Folder = Annotated[Path, Argument(metavar="EXAM_DIR", help="The folder that 'quizgen exam' wrote.")]
Question = Annotated[
    str, Argument(metavar="QUESTION", help="A template, slot-N or slot-N.PART; see 'quizgen amend questions'.")
]
Reason = Annotated[str, Option("--reason", metavar="TEXT", help="Kept with the amendment.")]
Copy = Annotated[str | None, Option("--copy", metavar="N", help="Only this copy.")]


@commands.command(epilog="Example: quizgen grade midterm scans.pdf late-photos written-points.csv")
def grade(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Scans, photos, folders of them, and tables of responses, to add."),
    ] = None,
    forgotten: Annotated[
        list[Path] | None, Option("--forget", metavar="FILE", help="Take back a file given earlier. Repeatable.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="MEANING=HEADER", help="Name a table's column, such as id=Matric. Repeatable."),
    ] = None,
    encoding: Encoding = None,
    empty_table: Annotated[
        Path | None,
        Option(
            "--empty-table", metavar="FILE", help="Only write a CSV to type answers into, with a row for each copy."
        ),
    ] = None,
    per_student: Annotated[
        bool, Option("--per-student", help="Also write feedback.zip: each student's feedback and solutions.")
    ] = False,
    worksheet: Annotated[
        Path | None,
        Option("--worksheet", metavar="FILE", help="A Moodle grading worksheet. Names feedback.zip for its upload."),
    ] = None,
    record: Annotated[bool, Option("--record", help="Also add each student's answers to the database.")] = False,
    classes: Annotated[
        list[str] | None,
        Option("--class", metavar="NAME", help="Record in this class, or in none. By default, the students' own."),
    ] = None,
    banks: Annotated[
        list[Path] | None, Option("--bank", metavar="DIR", help="With --record, the bank that the class is served.")
    ] = None,
    db: Db = None,
    lang: Annotated[
        Language | None, Option("--lang", case_sensitive=False, help="Of the report. By default, the exam's.")
    ] = None,
) -> None:
    """Grade scanned answer sheets or tables of responses. Run it again to add more."""
    from quizgen.cli.grade_messages import intake_lines, recorded_lines
    from quizgen.exams import update
    from quizgen.exams.read.tables import TableOptions
    from quizgen.exams.report.student_files import Delivery
    from quizgen.formats.worksheets import read_worksheet

    if empty_table:
        _write_empty_table(folder, empty_table, bool(files or forgotten))
        return
    delivery = Delivery(read_worksheet(worksheet, encoding)) if worksheet else Delivery() if per_student else None
    options = TableOptions(dict(map(parse_column, columns or ())), encoding)
    recording = bool(record or classes)
    with _opened(folder) as book:
        intake, _ = _update(
            book,
            lambda book: update.grade_files(
                book, files or (), forgotten or (), options, partial(_progress, say("Pages"))
            ),
            lambda read: _tell(intake_lines(book, *read)),
            lang=lang,
            recording=recording,
            delivery=delivery,
        )
        if recording:
            _tell(recorded_lines(update.record(book, db, classes or (), banks)))
    if intake.failures:
        raise UserError(joined([Message("These were not read, and the rest is graded:"), *intake.failures], "\n"))


@commands.command(epilog="Example: quizgen settle midterm c12-q7=B c31-student=0429 c40=ok")
def settle(
    folder: Folder,
    decisions: Annotated[
        list[str] | None,
        Argument(
            metavar="[ITEM=DECISION]...",
            help="With none, list what is open. ITEM=ok accepts the best reading, "
            "c12=ok all of copy 12's. ITEM=undo takes one back.",
        ),
    ] = None,
) -> None:
    """Decide what grading was unsure of."""
    from quizgen.cli.grade_messages import open_lines
    from quizgen.exams.decide.decisions import Choice, settle
    from quizgen.exams.score.grades import assess

    chosen = []
    for text in decisions or ():
        name, _, value = text.partition("=")
        if not value.strip():
            raise UserError("A decision is ITEM=DECISION, such as c12-q7=B or c12-q7=blank, not '{text}'.", text=text)
        chosen.append(Choice(name.strip(), value.strip()))
    with _opened(folder) as book:
        if chosen:
            _update(
                book,
                lambda book: settle(book, chosen),
                lambda settled: _tell([Message("Settled {number}.", number=settled.count)]),
            )
            return
        _update(book, lambda _: None, lambda _: None, list_files=False)
        review = assess(book).review
        _show(open_lines(book, review))
        if not review:
            _tell([Message("Nothing is left to review.")])


@amend.command(epilog="Example: quizgen amend questions midterm --copy 12")
def questions(
    folder: Folder, copy: Annotated[str | None, Option("--copy", metavar="N", help="In this copy's order.")] = None
) -> None:
    """List the exam's slots and templates."""
    from quizgen.exams.decide.decisions import copy_named

    with _opened(folder) as book:
        slots = {slot.slot: slot for slot in book.exam.slots(book.changes)}
        order = [each.slot for each in book.exam.copy(copy_named(book, copy)).items] if copy else list(slots)
        for number, slot in enumerate(map(slots.__getitem__, order), 1):
            place = f"Q{number:<3} " if copy else ""
            line = f"{place}slot-{slot.slot:<3} {slot.template}  {slot.form}, {slot.points:g}"
            _show([joined([line, slot.voided and Message("void")], ", ")])
            for part in slot.parts:
                line = f"{' ' * len(place)}  slot-{slot.slot}.{part.id}  ({part.label}), {round(part.points, 2):g}"
                _show([joined([line, part.voided and Message("void")], ", ")])


@amend.command(epilog='Example: quizgen amend void midterm slot-4 --reason "Not taught yet"')
def void(folder: Folder, question: Question, reason: Reason = "") -> None:
    """Take a question out of every score and of the maximum."""
    from quizgen.exams.score import amend

    _amend(folder, lambda book: amend.void(book, question, reason))


@amend.command(
    epilog="Example: quizgen amend accept midterm pool-output-shape forgot-plus-one",
    context_settings={"ignore_unknown_options": True},
)
def accept(
    folder: Folder,
    question: Question,
    answer: Annotated[
        str, Argument(metavar="ANSWER", help="A mistake's id, an option's text, a number, or with --copy a letter.")
    ],
    copy: Copy = None,
    reason: Reason = "",
) -> None:
    """Count a second answer as right."""
    from quizgen.exams.score import amend

    _amend(folder, lambda book: amend.accept(book, question, answer, copy, reason))


@amend.command(epilog="Example: quizgen amend rekey midterm circle-area --bank my-bank")
def rekey(
    folder: Folder,
    question: Question,
    banks: Banks = None,
    network: Annotated[
        str | None, Option("--network", metavar="NAME|FILE", help="If the exam was printed with it.")
    ] = None,
    reason: Reason = "",
) -> None:
    """Key every variant of a template anew, from its corrected file."""
    from quizgen.exams.score import amend

    effect = _amend(folder, lambda book: amend.rekey(book, question, banks, network, reason))
    if parts := ", ".join(effect.rekeyed_parts):
        _tell([Message("These parts have new keys: {parts}.", parts=parts)])
    if copies := effect.unanswerable:
        _tell(
            [
                Message(
                    "No printed option is right on these copies, so it is void on them: {copies}.",
                    copies=", ".join(copies),
                )
            ]
        )


@amend.command("points", epilog="Example: quizgen amend points midterm slot-4 3")
def reweight(
    folder: Folder,
    question: Question,
    points: Annotated[float, Argument(metavar="POINTS", help="What the question is now worth.")],
    reason: Reason = "",
) -> None:
    """Change what a question is worth, for everyone."""
    from quizgen.exams.score import amend

    _amend(folder, lambda book: amend.reweight(book, question, points, reason))


@amend.command(epilog="Example: quizgen amend override midterm 17.5 --student 0429 --reason Resit")
def override(
    folder: Folder,
    points: Annotated[float, Argument(metavar="POINTS", help="The new score.")],
    copy: Annotated[str | None, Option("--copy", metavar="N", help="Whose, by copy.")] = None,
    student: Annotated[str | None, Option("--student", metavar="ID", help="Whose, by id.")] = None,
    question: Annotated[
        str | None,
        Option("--question", metavar="QUESTION", help="A template, slot-N or slot-N.PART. By default, the total."),
    ] = None,
    reason: Reason = "",
) -> None:
    """Set one student's total, or their points for one question."""
    from quizgen.exams.score import amend

    _amend(folder, lambda book: amend.override(book, points, copy, student, question, reason))


@amend.command(epilog="Example: quizgen amend withdraw midterm 2")
def withdraw(folder: Folder, number: Annotated[int, Argument(metavar="N", help="From 'quizgen amend list'.")]) -> None:
    """Take an amendment back. It stays on the list."""
    from quizgen.cli.grade_messages import score_lines
    from quizgen.exams.score import amend

    with _opened(folder) as book:
        _update(
            book,
            lambda book: amend.withdraw(book, number),
            lambda effect: _show([Message("Withdrew amendment {number}.", number=number), *score_lines(effect)]),
            list_files=False,
        )


@amend.command("list", epilog="Example: quizgen amend list midterm")
def list_amendments(folder: Folder) -> None:
    """List the amendments, with the scores before and after."""
    from quizgen.cli.grade_messages import effect_lines
    from quizgen.exams.score import amend

    with _opened(folder) as book:
        for effect in amend.effects(book):
            _show(effect_lines(book, effect))
        if not book.amendments:
            _tell([Message("There are no amendments.")])


commands.add_typer(amend, name="amend")


def _write_empty_table(folder: Path, path: Path, has_files: bool) -> None:
    from quizgen.exams.read.empty_table import write_empty_table

    if has_files:
        raise UserError("--empty-table grades nothing. Give the other files in a run of their own.")
    with _opened(folder) as book:
        write_empty_table(book.exam, path)
    print(say(Message(str(path))))
    _tell(
        [
            Message(
                "Type what each student wrote, with - for a blank. For an open part, type its points, or the rubric's "
                "items, as in r1 r3. Then run: quizgen grade {folder} {path}",
                folder=folder,
                path=path,
            )
        ]
    )


@contextmanager
def _opened(folder: Path) -> Iterator["Gradebook"]:
    from quizgen.exams.versions import OLD_FILES, open_gradebook

    # Being told to stop clears up like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with open_gradebook(
        folder, lambda: _tell([Message("Waiting for another quizgen to finish with {folder}.", folder=folder)])
    ) as book:
        if book.upgraded:
            _tell(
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
                _tell(
                    [
                        Message(
                            "The files of results are not all there. To write them, run: quizgen grade {folder}",
                            folder=book.folder,
                        )
                    ]
                )


def _amend(folder: Path, change: Callable[["Gradebook"], "Effect"]) -> "Effect":
    from quizgen.cli.grade_messages import effect_lines

    with _opened(folder) as book:
        return _update(book, change, lambda effect: _show(effect_lines(book, effect)), list_files=False)


def _update(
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
    _tell(settled_lines(book, done.review_lists))
    if not isinstance(done.value, UserError):
        show(done.value)
    if outputs := write_results(book, done, partial(_progress, say("Feedback")), lang, message_language(), delivery):
        _tell(output_lines(book, outputs))
        if not recording and is_database_behind(book):
            _tell([Message("The database still has an earlier grading. To update it, grade with --record as before.")])
        if list_files:
            print(say(Message("\n".join(map(str, outputs.files.values())))))
    if isinstance(done.value, UserError):
        raise done.value
    return done.value


@contextmanager
def _progress(label: str, count: int) -> Iterator[Callable[[], None]]:
    hidden = count < _WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with typer.progressbar(length=count, label=label, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield lambda: bar.update(1)


def _show(lines: Iterable[Message], err: bool = False) -> None:
    for line in filter(None, lines):
        print(say(line), file=sys.stderr if err else sys.stdout, flush=True)


def _tell(lines: Iterable[Message]) -> None:
    _show(lines, err=True)
