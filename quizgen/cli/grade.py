"""Commands for grading a printed exam."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from quizgen.cli.exam import parse_column
from quizgen.cli.grade_runs import opened, progress, run_change, show_lines, tell
from quizgen.cli.language import say
from quizgen.cli.learner_options import Db
from quizgen.cli.options import Banks, Encoding
from quizgen.model.errors import UserError
from quizgen.model.languages import Language
from quizgen.model.phrases import Message, joined

if TYPE_CHECKING:
    from quizgen.exams.gradebook.store import Gradebook
    from quizgen.exams.score.amend import Effect

commands = typer.Typer()
amend = typer.Typer(
    help="Change how an exam is scored, and see whose score changes.",
    epilog="Example: quizgen amend void midterm pool-output-shape",
    no_args_is_help=True,
)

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
    with opened(folder) as book:
        intake, _ = run_change(
            book,
            lambda book: update.grade_files(
                book, files or (), forgotten or (), options, partial(progress, say("Pages"))
            ),
            lambda read: tell(intake_lines(book, *read)),
            lang=lang,
            recording=recording,
            delivery=delivery,
        )
        if recording:
            tell(recorded_lines(update.record(book, db, classes or (), banks)))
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
    with opened(folder) as book:
        if chosen:
            run_change(
                book,
                lambda book: settle(book, chosen),
                lambda settled: tell([Message("Settled {number}.", number=settled.count)]),
            )
            return
        run_change(book, lambda _: None, lambda _: None, list_files=False)
        review = assess(book).review
        show_lines(open_lines(book, review))
        if not review:
            tell([Message("Nothing is left to review.")])


@amend.command(epilog="Example: quizgen amend questions midterm --copy 12")
def questions(
    folder: Folder, copy: Annotated[str | None, Option("--copy", metavar="N", help="In this copy's order.")] = None
) -> None:
    """List the exam's slots and templates."""
    from quizgen.exams.decide.decisions import copy_named

    with opened(folder) as book:
        slots = {slot.slot: slot for slot in book.exam.slots(book.changes)}
        order = [each.slot for each in book.exam.copy(copy_named(book, copy)).items] if copy else list(slots)
        for number, slot in enumerate(map(slots.__getitem__, order), 1):
            place = f"Q{number:<3} " if copy else ""
            line = f"{place}slot-{slot.slot:<3} {slot.template}  {slot.form}, {slot.points:g}"
            show_lines([joined([line, slot.voided and Message("void")], ", ")])
            for part in slot.parts:
                line = f"{' ' * len(place)}  slot-{slot.slot}.{part.id}  ({part.label}), {round(part.points, 2):g}"
                show_lines([joined([line, part.voided and Message("void")], ", ")])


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
        tell([Message("These parts have new keys: {parts}.", parts=parts)])
    if copies := effect.unanswerable:
        tell(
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

    with opened(folder) as book:
        run_change(
            book,
            lambda book: amend.withdraw(book, number),
            lambda effect: show_lines([Message("Withdrew amendment {number}.", number=number), *score_lines(effect)]),
            list_files=False,
        )


@amend.command("list", epilog="Example: quizgen amend list midterm")
def list_amendments(folder: Folder) -> None:
    """List the amendments, with the scores before and after."""
    from quizgen.cli.grade_messages import effect_lines
    from quizgen.exams.score import amend

    with opened(folder) as book:
        for effect in amend.effects(book):
            show_lines(effect_lines(book, effect))
        if not book.amendments:
            tell([Message("There are no amendments.")])


commands.add_typer(amend, name="amend")


def _write_empty_table(folder: Path, path: Path, has_files: bool) -> None:
    from quizgen.exams.read.empty_table import write_empty_table

    if has_files:
        raise UserError("--empty-table grades nothing. Give the other files in a run of their own.")
    with opened(folder) as book:
        write_empty_table(book.exam, path)
    print(say(Message(str(path))))
    tell(
        [
            Message(
                "Type what each student wrote, with - for a blank. For an open part, type its points, or the rubric's "
                "items, as in r1 r3. Then run: quizgen grade {folder} {path}",
                folder=folder,
                path=path,
            )
        ]
    )


def _amend(folder: Path, change: Callable[["Gradebook"], "Effect"]) -> "Effect":
    from quizgen.cli.grade_messages import effect_lines

    with opened(folder) as book:
        return run_change(book, change, lambda effect: show_lines(effect_lines(book, effect)), list_files=False)
