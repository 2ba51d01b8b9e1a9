"""Commands for an instructor whose class practises on `quizgen serve`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer
from msgspec.structs import replace
from typer import Argument, Option

from quizgen.cli import completion
from quizgen.cli.exam import parse_column
from quizgen.cli.language import say
from quizgen.cli.learner_options import Db, LearnerName
from quizgen.cli.options import Banks, Encoding, Json
from quizgen.model.errors import UserError
from quizgen.model.languages import Language
from quizgen.model.phrases import Message

if TYPE_CHECKING:
    from quizgen.app.hosting.link_files import LinkFolder
    from quizgen.formats.roster import Person
    from quizgen.store.classes import Class, Member
    from quizgen.store.database import Database

commands = typer.Typer()
group = typer.Typer(
    help="Give a class sign-in links for 'quizgen serve'.",
    epilog="Example: quizgen class create cnn roster.csv --url https://quiz.example.edu",
    no_args_is_help=True,
)
commands.add_typer(group, name="class")

_NOT_ERASED = Message("Exam folders, link files and exports are yours to delete.")

Name = Annotated[str, Argument(metavar="CLASS", help="The class's name.")]
Students = Annotated[list[str] | None, Argument(metavar="[STUDENT]...", help="An id, a name or an email.")]
Everyone = Annotated[bool, Option("--all", help="Every student.")]
Instructor = Annotated[bool, Option("--instructor", help="The instructor.")]
Url = Annotated[str | None, Option("--url", metavar="URL", help="The address at which people reach the server.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Where the links go. By default, CLASS-links.")]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="MEANING=HEADER", help="Name a roster's column, such as id=Matric. Repeatable."),
]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]


@group.command(epilog="Example: quizgen class create cnn roster.csv --url https://quiz.example.edu")
def create(
    name: Name,
    roster: Annotated[Path, Argument(metavar="ROSTER", help="The class list, as CSV or a workbook.")],
    url: Url = None,
    out: Out = None,
    topics: Annotated[
        list[str] | None, Option("--topic", metavar="NAME", help="Open only this topic. Repeatable.")
    ] = None,
    units: Annotated[
        list[str] | None,
        Option("--unit", metavar="NAME", help="Open only this unit. Repeatable.", autocompletion=completion.units),
    ] = None,
    lang: Annotated[
        Language, Option("--lang", case_sensitive=False, help="For those whose language the roster does not give.")
    ] = "en",
    columns: Columns = None,
    encoding: Encoding = None,
    banks: Banks = None,
    db: Db = None,
) -> None:
    """Make a class, with links for its students and instructor."""
    from quizgen.app.banks import open_bank
    from quizgen.app.hosting.classes import bank_topics, class_name, founding_links, instructor_learner
    from quizgen.app.hosting.sign_in import LOCAL_URL, site_address
    from quizgen.store.classes import Class

    new = Class(name=class_name(name), url=site_address(url or LOCAL_URL), lang=lang)
    if topics or units:
        bank = open_bank(banks)
        bank.select(topics, units=units)  # Refuses a choice that would open nothing.
        new = replace(
            new, topics=bank_topics(bank, topics) if topics else None, units=bank.unit_names(units) if units else None
        )
    people = _people(roster, columns, encoding)
    with _database(db) as database, _link_folder(database, new, out) as folder:
        if instructor_learner(new.name) not in folder.recovered:
            folder.hand_out(new, founding_links(database, new, people), new=True)
    command = f"quizgen serve{_serve_options(new.url)}"
    _tell(
        say(
            "Made '{name}'. Students: {number:,}. Serve it with: {command}",
            name=new.name,
            number=len(people),
            command=command,
        )
    )


@group.command(epilog='Example: quizgen class add cnn-fall --name "Sara Haddad" --id 1042')
def add(
    name: Name,
    roster: Annotated[Path | None, Argument(metavar="[ROSTER]", help="A newer or further class list.")] = None,
    student: Annotated[str, Option("--name", metavar="NAME", help="One student, instead of a roster.")] = "",
    student_id: Annotated[str, Option("--id", metavar="ID", help="That student's id.")] = "",
    out: Out = None,
    columns: Columns = None,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Add late joiners. Those already in the class keep their links."""
    from quizgen.app.hosting.classes import joining_links, student_learner
    from quizgen.formats.roster import Person

    if bool(roster) == bool(student.strip()):
        raise UserError("Give either a roster, or one student with --name and --id.")
    people = _people(roster, columns, encoding) if roster else [Person(student_id.strip(), student.strip())]
    with _opened(db, name) as (database, chosen), _link_folder(database, chosen, out) as folder:
        if new := joining_links(database, chosen, people):
            folder.hand_out(chosen, new)
    listed = {student_learner(chosen.name, person.id or person.name) for person in people}
    added = len(new) + len(listed & folder.recovered)
    _tell(say("Added: {added:,}. Already in the class: {others:,}.", added=added, others=len(people) - added))


@group.command("list", epilog="Example: quizgen class list cnn-fall")
def list_(
    name: Annotated[str | None, Argument(metavar="[CLASS]", help="List this class's students.")] = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the classes, or the students of one."""
    from quizgen.app.hosting.classes import find_class
    from quizgen.cli.output import write_json
    from quizgen.store.classes import all_classes, members_of

    rows: list[dict[str, object]]
    with _database(db) as database:
        if name is None:
            rows = [
                {"class": each.name, "students": len(members_of(database, each.name)), "url": each.url}
                for each in all_classes(database)
            ]
        else:
            rows = [
                {
                    "student_id": each.student_id,
                    "link": "active" if each.token_hash else "revoked",
                    "learner": each.learner,
                    "name": each.name,
                }
                for each in members_of(database, find_class(database, name).name)
            ]
    if not rows:
        _tell(say("There are none yet. See 'quizgen class --help'."))
    elif as_json:
        for row in rows:
            write_json(row)
    else:
        table = [list(rows[0]), *[[_plain(str(cell)) for cell in row.values()] for row in rows]]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for cells in table:
            print("  ".join(map(str.ljust, cells, widths)).rstrip())


@group.command(epilog="Example: quizgen class links cnn-fall 1042")
def links(
    name: Name,
    students: Students = None,
    everyone: Everyone = False,
    instructor: Instructor = False,
    url: Url = None,
    out: Out = None,
    db: Db = None,
) -> None:
    """Make new links. The old ones stop working, and histories stay.

    A link cannot be shown again, because only its hash is kept.
    """
    from msgspec.structs import replace

    from quizgen.app.hosting.sign_in import new_link, site_address

    with _opened(db, name) as (database, chosen):
        moved = replace(chosen, url=site_address(url or chosen.url))
        people = _chosen(database, chosen, students, everyone, instructor)
        with _link_folder(database, moved, out) as folder:
            done = folder.recovered if moved == chosen else set()
            folder.hand_out(moved, [new_link(member, moved.url) for member in people if member.learner not in done])
    _tell(say("Links replaced: {number:,}.", number=len(people)))


@group.command(epilog="Example: quizgen class revoke cnn-fall 1042")
def revoke(
    name: Name, students: Students = None, everyone: Everyone = False, instructor: Instructor = False, db: Db = None
) -> None:
    """Stop links from working, and sign out whoever used them. Histories stay."""
    from quizgen.app.hosting import sign_in

    with _opened(db, name) as (database, chosen):
        people = _chosen(database, chosen, students, everyone, instructor)
        sign_in.revoke(database, people)
    _tell(say("Links revoked: {number:,}. 'quizgen class links' makes new ones.", number=len(people)))


@group.command(epilog="Example: quizgen class topics cnn-fall pooling convolution")
def topics(
    name: Name,
    opened: Annotated[list[str] | None, Argument(metavar="[TOPIC]...", help="Open these and close the rest.")] = None,
    everything: Annotated[bool, Option("--all", help="Open every topic.")] = False,
    nothing: Annotated[bool, Option("--none", help="Close every topic.")] = False,
    banks: Banks = None,
    db: Db = None,
) -> None:
    """Show or choose the topics that students can practise."""
    from quizgen.app.banks import open_bank
    from quizgen.app.hosting.classes import bank_topics
    from quizgen.store.classes import set_open

    if [bool(opened), everything, nothing].count(True) > 1:
        raise UserError("Give only one of: topics, --all, --none.")
    bank = open_bank(banks)
    with _opened(db, name) as (database, chosen):
        current = chosen.topics
        if opened or everything or nothing:
            named = bank_topics(bank, opened) if opened else ()
            current = None if everything else named
            set_open(database, chosen.name, topics=current)
    _list_open(sorted({*bank_topics(bank), *(current or ())}), current)


@group.command(epilog="Example: quizgen class units cnn-fall pooling-lecture")
def units(
    name: Name,
    opened: Annotated[
        list[str] | None,
        Argument(metavar="[UNIT]...", help="Open these and close the rest.", autocompletion=completion.units),
    ] = None,
    everything: Annotated[bool, Option("--all", help="Open every unit.")] = False,
    banks: Banks = None,
    db: Db = None,
) -> None:
    """Show or choose the units that students can practise."""
    from quizgen.app.banks import open_bank
    from quizgen.store.classes import set_open

    if opened and everything:
        raise UserError("Give units or --all, not both.")
    bank = open_bank(banks)
    with _opened(db, name) as (database, chosen):
        current = chosen.units
        if opened or everything:
            current = bank.unit_names(opened) if opened else None
            set_open(database, chosen.name, units=current)
    if not bank.course.units:
        _tell(say("This bank has no units.yaml to list its units."))
    _list_open(list(dict.fromkeys([*bank.course.units, *(current or ())])), current)


def _list_open(names: Sequence[str], opened: Sequence[str] | None) -> None:
    for name in names:
        is_open = opened is None or name in opened
        print(say("open   {topic}", topic=name) if is_open else say("closed {topic}", topic=name))


@group.command("delete-student", epilog="Example: quizgen class delete-student cnn-fall 1042")
def delete_student(
    name: Name,
    student: Annotated[str, Argument(metavar="STUDENT", help="An id, a name or an email.")],
    yes: Yes = False,
    db: Db = None,
) -> None:
    """Erase a student, with their link and all their answers."""
    from quizgen.app.hosting.classes import find_students
    from quizgen.store.erasure import erase

    with _opened(db, name) as (database, chosen):
        (member,) = find_students(database, chosen, [student])
        _confirm(
            say("Erase {name} ({learner}) and all their answers, for good?", name=member.name, learner=member.learner),
            yes,
        )
        erase(database, [member])
    _tell(say("Erased {name}. {reminder}", name=member.name, reminder=_NOT_ERASED))


@group.command(epilog="Example: quizgen class delete cnn-fall")
def delete(name: Name, yes: Yes = False, db: Db = None) -> None:
    """Erase a class, with every student's answers."""
    from quizgen.app.hosting.classes import delete_class

    with _opened(db, name) as (database, chosen):
        _confirm(say("Erase '{name}' and all its students' answers, for good?", name=chosen.name), yes)
        delete_class(database, chosen)
    _tell(say("Erased '{name}'. {reminder}", name=chosen.name, reminder=_NOT_ERASED))


@group.command("owner-link", epilog="Example: quizgen class owner-link --url https://quiz.example.edu")
def owner_link(url: Url = None, name: LearnerName = None, db: Db = None) -> None:
    """Print a sign-in link to your own history. It replaces your last one."""
    from quizgen.app.hosting.classes import owner
    from quizgen.app.hosting.sign_in import LOCAL_URL, new_link, site_address
    from quizgen.store.classes import save_members

    with _database(db) as database:
        link = new_link(owner(database, name), site_address(url or LOCAL_URL))
        save_members(database, [link.member])
    print(link.url)


def _database(db: str | None) -> "closing[Database]":
    from quizgen.store.database import Database

    return closing(Database(db))


@contextmanager
def _opened(db: str | None, name: str) -> Iterator[tuple["Database", "Class"]]:
    from quizgen.app.hosting.classes import find_class

    with _database(db) as database:
        yield database, find_class(database, name)


def _people(path: Path, columns: Columns, encoding: str | None) -> Sequence["Person"]:
    from quizgen.formats.roster import read_roster

    roster = read_roster(path, dict(map(parse_column, columns or ())), encoding)
    for note in roster.skipped:
        _tell(say(note))
    return roster.people


def _chosen(database: "Database", of: "Class", students: Students, everyone: bool, instructor: bool) -> list["Member"]:
    from quizgen.app.hosting.classes import find_students
    from quizgen.store.classes import INSTRUCTOR, members_of

    if (students and everyone) or not (students or everyone or instructor):
        raise UserError(
            "Say whose links should stop working: either name students or give --all, or give --instructor."
        )
    people = members_of(database, of.name) if everyone else find_students(database, of, students or ())
    return people + (members_of(database, of.name, INSTRUCTOR) if instructor else [])


@contextmanager
def _link_folder(database: "Database", of: "Class", out: Out) -> Iterator["LinkFolder"]:
    from quizgen.app.hosting.link_files import link_folder
    from quizgen.app.hosting.sign_in import is_local

    with link_folder(database, out or Path(f"{of.name.casefold()}-links")) as folder:
        yield folder
    for path in folder.files:
        print(path)
    if folder.files and is_local(of.url):
        command = f'quizgen class links "{of.name}" --all --instructor --url https://YOUR-SERVER'
        _tell(say("These links open only on this computer. For others, run: {command}", command=command))


def _serve_options(site: str) -> str:
    """The options with which `quizgen serve` answers at that address."""
    from quizgen.app.hosting.sign_in import is_local

    if site.startswith("https:"):
        return f" --url {site}"
    return f" --port {urlsplit(site).port or 80}" + ("" if is_local(site) else f" --host 0.0.0.0 --url {site}")


def _confirm(question: str, yes: bool) -> None:
    if not yes:
        _tell(f"{question} {say('Type yes to go on.')}")
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            raise UserError("Nothing was erased. Type yes, or give --yes.")


def _plain(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
