"""Commands for instructors."""

import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from quizgen.cli.language import say
from quizgen.cli.options import Banks, Encoding, Network, Seed, Templates, Topics, Units
from quizgen.model.errors import UserError
from quizgen.model.languages import PAPER_LANGUAGES
from quizgen.model.phrases import Message

if TYPE_CHECKING:
    from quizgen.exams.paper import Recipient
    from quizgen.exams.set.blueprint import Blueprint
    from quizgen.exams.set.plan import Plan

commands = typer.Typer()
_COPIES_WORTH_A_PROGRESS_BAR = 50


def _value(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help)


def _switch(name: str, help: str) -> Any:
    return Option(f"--{name}/--no-{name}", help=help, show_default=False)


@commands.command(epilog='Example: quizgen exam -n 12 --roster class.csv --solutions --title "Quiz 2"')
def exam(
    file: Annotated[
        Path | None, Argument(metavar="[BLUEPRINT.toml]", help="From 'quizgen blueprint'. Options override it.")
    ] = None,
    questions: Annotated[
        int | None, Option("-n", "--count", "--questions", metavar="N", help="Questions on each copy. By default, 10.")
    ] = None,
    preview: Annotated[
        bool, Option("--preview", help="Show the questions, with their points and minutes, and print nothing.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="With --preview, write JSON for scripts.")] = False,
    like: Annotated[
        Path | None, _value("--like", "EXAM_DIR", "A make-up: that exam's questions with unused numbers.")
    ] = None,
    students: Annotated[
        list[str] | None, _value("--student", "ID", "Who sits the make-up. Repeatable. By default, the missing.")
    ] = None,
    copies: Annotated[int | None, _value("--copies", "N", "Unnamed copies, all different. By default, 1.")] = None,
    roster: Annotated[str | None, _value("--roster", "FILE", "A named copy for each student: CSV, TSV, xlsx.")] = None,
    spares: Annotated[int | None, _value("--spares", "N", "Unnamed copies besides the roster's.")] = None,
    columns: Annotated[
        list[str] | None,
        _value("--column", "MEANING=HEADER", "Name a roster column, such as id=Matric or name=2. Repeatable."),
    ] = None,
    encoding: Encoding = None,
    id_digits: Annotated[int | None, _value("--id-digits", "N", "Width of the id grid on unnamed copies.")] = None,
    solutions: Annotated[bool | None, _switch("solutions", "Also write worked solutions.")] = None,
    per_student: Annotated[bool | None, _switch("per-student", "Also write each copy as its own file.")] = None,
    out: Annotated[Path | None, _value("--out", "DIR", "Where to write. By default, a new folder in output/.")] = None,
    title: Annotated[str | None, _value("--title", "TEXT", "The heading of each copy.")] = None,
    course: Annotated[str | None, _value("--course", "TEXT", "Printed with the title.")] = None,
    date: Annotated[str | None, _value("--date", "TEXT", "Printed as given. By default, a line to fill in.")] = None,
    duration: Annotated[str | None, _value("--duration", "TEXT", "Such as '60 minutes'.")] = None,
    instructions: Annotated[str | None, _value("--instructions", "TEXT", "Printed above the questions.")] = None,
    cover: Annotated[bool | None, _switch("cover", "A cover page. By default, a long exam has one.")] = None,
    formula_sheet: Annotated[str | None, _value("--formula-sheet", "FILE", "Markdown, printed in each copy.")] = None,
    sides: Annotated[int | None, _value("--sides", "1|2", "Of each sheet that you print on. By default, 2.")] = None,
    answer_sheet: Annotated[bool | None, _switch("answer-sheet", "A practice paper needs none.")] = None,
    logo: Annotated[str | None, _value("--logo", "FILE", "A PNG or JPEG for the first page.")] = None,
    lang: Annotated[str | None, _value("--lang", "|".join(PAPER_LANGUAGES), "By default, en.")] = None,
    paper: Annotated[str | None, _value("--paper", "a4|letter", "By default, a4.")] = None,
    large_print: Annotated[bool | None, _switch("large-print", "Large type on every copy.")] = None,
    fonts: Annotated[list[str] | None, _value("--font", "FILE", "For letters that ours lack. Repeatable.")] = None,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
    exclude: Annotated[list[str] | None, _value("--exclude", "ID", "Never this template. Repeatable.")] = None,
    difficulty: Annotated[list[int] | None, _value("--difficulty", "1|2|3", "Only this level. Repeatable.")] = None,
    calculator: Annotated[bool | None, _switch("calculator", "Let in questions that need a calculator.")] = None,
    form: Annotated[str | None, _value("--form", "FORM", "single, several, number, boxes, parts or written.")] = None,
    options: Annotated[int | None, _value("--options", "N", "Options to a question, 2 to 8. By default, 4.")] = None,
    points: Annotated[float | None, _value("--points", "N", "For each question. By default, 1.")] = None,
    penalty: Annotated[float | None, _value("--penalty", "N", "Points taken off for a wrong answer.")] = None,
    seed: Seed = None,
    draw: Annotated[int | None, _value("--draw", "N", "The same templates as in a preview.")] = None,
    banks: Banks = None,
    network: Network = None,
) -> None:
    """Print varied copies of an exam, with answer sheets and a key."""
    from quizgen.exams.set.blueprint import Blueprint
    from quizgen.exams.set.blueprint_file import read_blueprint
    from quizgen.exams.set.blueprint_keys import overridden
    from quizgen.exams.set.plan import plan_exam

    # Being told to stop clears up like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    flags: dict[str, object] = {
        "questions": questions,
        "copies": copies,
        "roster": roster,
        "spares": spares,
        "columns": dict(map(parse_column, columns)) if columns else None,
        "encoding": encoding,
        "id_digits": id_digits,
        "solutions": solutions,
        "per_student": per_student,
        "title": title,
        "course": course,
        "date": date,
        "duration": duration,
        "instructions": instructions,
        "cover": cover,
        "formula_sheet": formula_sheet,
        "sides": sides,
        "answer_sheet": answer_sheet,
        "logo": logo,
        "lang": lang,
        "paper": paper,
        "large_print": large_print,
        "fonts": fonts or None,
        "topics": topics or None,
        "templates": templates or None,
        "units": units or None,
        "exclude": exclude or None,
        "difficulty": difficulty or None,
        "calculator": calculator,
        "form": form,
        "options": options,
        "points": points,
        "penalty": penalty,
        "seed": seed,
        "draw": draw,
        "banks": list(map(str, banks)) if banks else None,
        "network": network,
    }
    if like:
        if file or preview or as_json:
            raise UserError("--like takes its questions from that exam. Leave out the blueprint and --preview.")
        _print_make_up(like, flags, students or (), out)
        return
    if students:
        raise UserError("--student goes with --like. For a whole class, give --roster.")
    wanted = overridden(read_blueprint(file) if file else Blueprint(), **flags)
    if preview:
        _preview(wanted, as_json)
        return
    if as_json:
        raise UserError("--json goes with --preview. A printed exam's data is in its manifest.json.")
    _print(*plan_exam(wanted), out)


def _print_make_up(like: Path, flags: Mapping[str, object], students: Sequence[str], out: Path | None) -> None:
    from quizgen.exams.make_ups import making_up

    with making_up(like, flags, students, out) as make_up:
        _print(make_up.plan, make_up.recipients, make_up.notes, make_up.folder)
    first = make_up.recipients[0].number
    advice = say("Its copies are numbered from {first}. Grade them with: quizgen grade {exam}", first=first, exam=like)
    print(advice, file=sys.stderr)


def _print(plan: "Plan", recipients: Sequence["Recipient"], notes: Sequence[Message], out: Path | None) -> None:
    from quizgen.cli.exam_printing import printing_advice
    from quizgen.exams.print.exam_files import publish

    for note in notes:
        print(say(note), file=sys.stderr)
    hidden = len(recipients) < _COPIES_WORTH_A_PROGRESS_BAR or not sys.stderr.isatty()
    with typer.progressbar(
        length=len(recipients), label=say("Copies"), show_pos=True, file=sys.stderr, hidden=hidden
    ) as bar:
        published = publish(plan, recipients, out, lambda: bar.update(1))
    made = Message("{count:,} copy", "{count:,} copies", count=len(recipients))
    asked = Message("{count:,} question", "{count:,} questions", count=len(plan.outline.slots))
    pages = Message("{count:,} page", "{count:,} pages", count=published.pages)
    wrote = say("Wrote {copies} of {questions} on {pages}.", copies=made, questions=asked, pages=pages)
    files = Message("exam.pdf or exam-copies") if plan.blueprint.per_student else "exam.pdf"
    print(wrote, say("Hand out only {files}: the other files hold the answers.", files=files), file=sys.stderr)
    for advice in printing_advice(plan, published.stacks):
        print(say(advice), file=sys.stderr)
    for path in published.files:
        print(path)


def _preview(wanted: "Blueprint", as_json: bool) -> None:
    from quizgen.cli.exam_preview import show_draw
    from quizgen.exams.set.preview import preview_exam

    preview = preview_exam(wanted)
    show_draw(preview, as_json, with_samples=True)
    if not wanted.origin.path and wanted.seed is None:
        advice = say("To print these templates, give --draw {draw} in place of --preview.", draw=preview.draw.draw)
        print(advice, file=sys.stderr)


@commands.command(epilog="Example: quizgen blueprint midterm.toml")
def blueprint(file: Annotated[Path, Argument(metavar="FILE", help="Never overwritten.")]) -> None:
    """Start an exam's blueprint, with a comment on each setting."""
    from quizgen.exams.set.blueprint_file import write_scaffold

    write_scaffold(file)
    print(say("Edit it, then run: quizgen exam {file} --preview", file=file), file=sys.stderr)
    print(file)


def parse_column(text: str) -> tuple[str, str]:
    meaning, equals, header = text.partition("=")
    if not equals:
        raise UserError("--column takes MEANING=HEADER, such as id=Matric, not '{text}'.", text=text)
    return meaning.strip().lower(), header.strip()
