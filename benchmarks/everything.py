"""Times every command and page, and prints Markdown tables: python benchmarks/everything.py [WORD]...

Words keep only the rows that hold one of them, such as start, amend or page. Whatever has a size is run at the usual
size and at ten times it, and whatever has a language, in both. It fails if a target is missed.
"""

import re
import sys
import time
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from course import USUAL, Course
from load import Server, Student
from measuring import QUIZGEN, Run, first_question, measure, resident_megabytes
from typer.main import get_command

from quizgen.cli.main import build_app

SCALES, LANGUAGES = (1, 10), ("en", "ar")
TYPER, LIBRARIES = "import typer", "import typer, sqlalchemy, jinja2"
START = 1.5
"""The most that the help and the first question may take, as a multiple of the time to import `LIBRARIES`."""
GROWTH = 10
START_RUNS, PAGE_RUNS, ROUNDS = 7, 11, 5
"""Timing the forms signs in twice for each page run, which must stay within the server's limit on attempts."""
STEADIED = f"Where it is over {GROWTH // 2}, times are the least of {ROUNDS} rounds, taken by turns."

# Each name is followed by its arguments, and then by what grows. See `Course` for the words in braces.
COMMANDS = {
    "learn": ("--lang {lang} --db {history}", "answers"),
    "drill": ("--lang {lang} --db {history}", "answers"),
    "review": ("--lang {lang} --db {history}", "answers"),
    "mock": ("--lang {lang} --db {history}", "answers"),
    "review --sheet": ("{new}.pdf --lang {lang} --db {history}", "answers"),
    "due": ("--lang {lang} --db {history}", "answers"),
    "stats": ("--lang {lang} --db {history}", "answers"),
    "stats --html": ("{new}.html --lang {lang} --db {history}", "answers"),
    "settings": ("--minutes 15 --db {history}", "answers"),
    "undo": ("--lang {lang} --db {history}", "answers"),
    "suspend": ("--topic pooling --lang {lang} --db {history}", "answers"),
    "resume": ("--all --lang {lang} --db {history}", "answers"),
    "history export": ("{new}.jsonl --db {history}", "answers"),
    "history import": ("{log}", "answers"),
    "history rebuild": ("--db {history}", "answers"),
    "generate": ("-n {questions} --seed 1 --lang {lang}", "questions"),
    "trace": ("lenet-5 --working --lang {lang}", None),
    "blueprint": ("{new}.toml", None),
    "question swap": ("{blueprint} 1", "questions"),
    "question redraw": ("{blueprint}", "questions"),
    "question pin": ("{blueprint} 1", "questions"),
    "question unpin": ("{blueprint} 1", "questions"),
    "question exclude": ("{blueprint} conv-parameters", "questions"),
    "question set": ("{blueprint} 1 --points 2", "questions"),
    "exam, preview": ("{blueprint} --preview", "questions"),
    "exam, make-up": ("--like {exam} --copies 3 --out {new}", "students"),
    "exam": ("-n 10 --roster {roster} --seed 1 --lang {lang} --out {new}", "students"),
    "grade, scans": ("{exam} {scans}", "students"),
    "grade, table": ("{exam} {responses}", "students"),
    "grade, a file each": ("{graded} --per-student", "students"),
    "settle": ("{graded} c1-q1=blank", "students"),
    "amend questions": ("{graded}", "students"),
    "amend void": ("{graded} slot-1", "students"),
    "amend points": ("{graded} slot-1 2", "students"),
    "amend accept": ("{graded} slot-1 {wrong_label} --copy 1", "students"),
    "amend rekey": ("{graded} {corrected.stem} --bank {corrected.parent}", "students"),
    "amend override": ("{graded} 7 --copy 1", "students"),
    "amend withdraw": ("{graded} 1", "students"),
    "amend list": ("{graded}", "students"),
    **{
        f"export {target}": (f"--topic pooling --variants {{variants}} --lang {{lang}} --out {{new}}.{end}", "variants")
        for target, end in (("moodle", "xml"), ("qti", "zip"), ("gift", "txt"), ("anki", "apkg"))
    },
    "bank list": ("--bank {bank} --lang {lang}", "templates"),
    "bank new": ("{new}", None),
    "bank copy": ("statistics {new}", None),
    "bank preview": ("{bank} --lang {lang}", "templates"),
    "bank check": ("{bank}", "templates"),
    "bank balance": ("{bank} --template t0", None),
    "bank import": ("{foreign} --out {new}", "questions"),
    "class create": ("c {roster} --lang {lang} --out {new}", "students"),
    "class add": ("c --name Late --id 7 --out {new} --db {hosted}", "students"),
    "class list": ("c --db {hosted}", "students"),
    "class links": ("c --all --out {new} --db {hosted}", "students"),
    "class revoke": ("c --all --db {hosted}", "students"),
    "class units": ("c pooling-lecture --db {hosted}", "students"),
    "class topics": ("c pooling --db {hosted}", "students"),
    "class delete-student": ("c {student} --yes --db {hosted}", "students"),
    "class delete": ("c --yes --db {hosted}", "students"),
    "class owner-link": ("", None),
}
STUDENT_PAGES = ("/sign-in", "/", "/learn", "/learn/conv-size", "/practice", "/progress", "/settings", "/history.jsonl")
SITTING_PAGES = ("question", "answer", "explanation", "summary")
INSTRUCTOR_PAGES = ("/class", "/class/progress.csv", "/class/students/2", "/class/students/2/delete")
# Each form's address is followed by a page that holds it, and by what is filled in. {n} is another student each time.
STUDENT_FORMS = {
    "/review": ("/practice", {}),
    "/practice": ("/practice", {"count": 10, "mode": "auto"}),
    "/settings": ("/settings", {"minutes": "{n}", "new_skills": 3, "exam_date": ""}),
    "/settings/resume": ("/settings", {"skill": "pool-output-shape"}),
    "/sign-in": ("/sign-in", {"token": "{token}"}),
    "/sign-out": ("/practice", {}),
}
INSTRUCTOR_FORMS = {
    "/class/topics": ("/class", {"topic": "pooling"}),
    "/class/students/{n}/renew": ("/class/students/{n}", {}),
    "/class/students/{n}/revoke": ("/class/students/{n}", {}),
    "/class/students/{n}/delete": ("/class/students/{n}/delete", {"confirmed": 1}),
}
STATIC = "/static/site.css"


class Report:
    def __init__(self, words):
        self.words, self.missed = words, []

    def wants(self, name):
        return not self.words or any(word in name for word in self.words)

    def table(self, caption, *header):
        print(f"\n{caption}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")

    def row(self, name, *cells, met=True):
        print(f"| {name} | {' | '.join(cells)}{'' if met else ' MISSED'} |", flush=True)
        self.missed += [name] * (not met)

    def sizes(self, caption):
        columns = [f"{lang}, {scale}×" for lang in LANGUAGES for scale in SCALES]
        self.table(caption, "Name", "What grows", *columns, "Floors", "MB, 1×", "MB, 10×", "Growth")

    def sized_row(self, name, grows, runs, floor, fixed=0):
        """`runs` are by language and scale."""
        times = [runs.get((lang, scale)) for lang in LANGUAGES for scale in SCALES]
        peaks = [
            max((run.megabytes for (_, size), run in runs.items() if size == scale), default=0) for scale in SCALES
        ]
        growth = growth_of(runs, fixed)
        self.row(
            name,
            grows or "",
            *(milliseconds(run.wall) if run else "" for run in times),
            f"{times[0].wall / floor:.1f}",
            *(f"{peak:.0f}" if peak else "" for peak in peaks),
            f"{growth:.1f}" if growth else "",
            met=growth <= GROWTH and peaks[1] <= GROWTH * peaks[0],
        )


def growth_of(runs, fixed):
    """In the worse language, without the `fixed` seconds that no input causes."""
    pairs = [(runs[lang, 1], run) for (lang, scale), run in runs.items() if scale > 1]
    return max(((large.wall - fixed) / max(usual.wall - fixed, fixed) for usual, large in pairs), default=0)


def near_the_limit(runs, fixed=0):
    """Only there is it worth timing again."""
    return growth_of(runs, fixed) > GROWTH / 2


def quicker(run, again):
    """Noise only ever adds time."""
    return run._replace(wall=min(run.wall, again.wall))


def milliseconds(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def python(code):
    return measure(sys.executable, "-c", code)


def time_start(report, course):
    cases = {
        "--help": partial(measure, QUIZGEN, "--help"),
        **{
            f"first question, {screen}, {age} database": (
                lambda database=database, options=options: first_question(getattr(course, database), *options)
            )
            for screen, options in (("terminal", ()), ("JSON", ("--json",)))
            for age, database in (("new", "new"), ("existing", "history"))
        },
    }
    if not (cases := {name: case for name, case in cases.items() if report.wants(f"start {name}")}):
        return
    report.table(f"Start: medians of {START_RUNS} runs, taken by turns.", "Name", "ms", "Floor", "ms", "Floors")
    jobs = {LIBRARIES: partial(python, LIBRARIES)} | cases
    rounds = [{name: job().wall for name, job in jobs.items()} for _ in range(START_RUNS)]
    for name in cases:
        taken, least = (median(each[key] for each in rounds) for key in (name, LIBRARIES))
        ratio = f"{taken / least:.2f} (at most {START})"
        report.row(name, milliseconds(taken), f"`{LIBRARIES}`", milliseconds(least), ratio, met=taken <= START * least)


def time_commands(report, courses):
    if not (names := list(filter(report.wants, COMMANDS))):
        return
    bare, floor = (min(python(code).wall for _ in range(ROUNDS)) for code in (TYPER, LIBRARIES))
    report.sizes(
        f"Commands: ms for one whole process, or to the first question. The floor is `{LIBRARIES}`, "
        f"{milliseconds(floor)} ms. Growth is 10× over 1×, each less the {milliseconds(bare)} ms of `{TYPER}`. "
        f"{STEADIED}"
    )
    for name in names:
        arguments, grows = COMMANDS[name]
        bilingual = any(word in arguments for word in ("{lang}", "{exam}", "{graded}", "{foreign}"))
        line, until = f"{name.partition(',')[0]} {arguments}", b"\n> " if name in ("drill", "review", "mock") else None
        keys = [(lang, scale) for lang, scale in courses if (grows or scale == 1) and (bilingual or lang == "en")]
        runs = {key: courses[key].run(line, until=until, watch_memory=True) for key in keys}
        if near_the_limit(runs, bare):
            for key in keys * (ROUNDS - 1):
                runs[key] = quicker(runs[key], courses[key].run(line, until=until))
        report.sized_row(name, grows, runs, floor, bare)


def visit(course):
    """How long `serve` takes to start, and the median time of each page with the server's memory after it."""
    database, instructor_token, student_token = course.served()
    server, start, runs = Server(database), time.perf_counter(), {}

    def note(name, seconds):
        runs[name] = Run(seconds, 0, resident_megabytes(server.process))

    def fetch(visitor, path, name=None):
        for _ in range(PAGE_RUNS):
            visitor.request(path)
        note(name or path, median(visitor.times[-PAGE_RUNS:]) / 1000)

    def send(visitor, forms):
        for path, (holder, fields) in forms.items():
            times = []
            for number in range(3, 3 + PAGE_RUNS):
                visitor.request(holder.format(n=number))
                filled = {key: str(value).format(n=number, token=student_token) for key, value in fields.items()}
                visitor.submit(path.format(n=number), **filled)
                times.append(visitor.times[-1] / 1000)
                if path == "/sign-out":
                    visitor = Student(server, student_token)
            note(f"POST {path}", median(times))

    server.start()
    try:
        note("serve", time.perf_counter() - start)
        student, answers = Student(server, student_token), []
        fetch(student, student.sitting, "question")
        for _ in range(PAGE_RUNS):
            student.begin()
            explanation = student.submit(student.sitting, action="dont-know")
            answers.append(student.times[-1] / 1000)
        note("answer", median(answers))
        fetch(student, explanation, "explanation")
        student.request("/practice")
        student.request(short := student.submit("/practice", count=1, mode="auto"))
        student.request(student.submit(short, action="dont-know"))
        student.request(re.search(r'href="([^"]*\?after=[^"]*)"', student.page)[1])
        fetch(student, short, "summary")
        for path in (STATIC, *STUDENT_PAGES):
            fetch(student, path)
        instructor = Student(server, instructor_token)
        for path in INSTRUCTOR_PAGES:
            fetch(instructor, path)
        send(student, STUDENT_FORMS)
        send(instructor, INSTRUCTOR_FORMS)
    finally:
        server.kill()
    return runs


def time_pages(report, courses):
    pages = dict.fromkeys(("serve", *STUDENT_PAGES, *SITTING_PAGES), "answers")
    pages |= {f"POST {path}": "answers" for path in STUDENT_FORMS}
    pages |= dict.fromkeys((*INSTRUCTOR_PAGES, *(f"POST {path}" for path in INSTRUCTOR_FORMS)), "students")
    if not (names := [name for name in pages if report.wants(f"page {name}")]):
        return
    visits = {key: visit(course) for key, course in courses.items()}

    def row(name):
        return {key: runs[name] for key, runs in visits.items()}

    if any(near_the_limit(row(name)) for name in names):
        for key in list(courses) * (ROUNDS - 1):
            visits[key] = {name: quicker(visits[key][name], run) for name, run in visit(courses[key]).items()}
    floor = median(runs[STATIC].wall for runs in visits.values())
    report.sizes(
        f"Pages: median ms of {PAGE_RUNS} requests, and `serve` until it listens. The floor is the style sheet "
        f"from the same server, {milliseconds(floor)} ms. Memory is the server's. Growth is 10× over 1×. {STEADIED}"
    )
    for name in names:
        report.sized_row(name, pages[name], row(name), floor)


def untimed(command, path=""):
    """The commands that have no row, so that a new one cannot be forgotten."""
    if hasattr(command, "commands"):
        return [name for word, inner in command.commands.items() for name in untimed(inner, f"{path} {word}".strip())]
    return [] if any(re.match(rf"{path}(,| |$)", name) for name in (*COMMANDS, "serve")) else [path]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    report = Report(parser.parse_args().words)
    report.missed += [f"{name} is not timed" for name in untimed(get_command(build_app()))]
    sys.stdout.reconfigure(encoding="utf-8")
    print(f"The usual size (1×) is {', '.join(f'{size} {name}' for name, size in USUAL.items())}.")
    with TemporaryDirectory() as folder:
        courses = {(lang, scale): Course(Path(folder), scale, lang) for lang in LANGUAGES for scale in SCALES}
        time_start(report, courses["en", 1])
        time_commands(report, courses)
        time_pages(report, courses)
    sys.exit(f"Missed: {'; '.join(report.missed)}." if report.missed else 0)


if __name__ == "__main__":
    main()
