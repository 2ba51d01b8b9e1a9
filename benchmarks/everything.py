"""Times every command and page, and prints Markdown tables: python benchmarks/everything.py [WORD]...

Words keep only the rows that hold one of them, such as start, amend or page. Whatever has a size is run at the usual
size and at ten times it, and whatever has a language, in both. It fails if a target is missed.
"""

import re
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from course import USUAL, Course
from load import Server, Student
from measuring import QUIZGEN, Run, first_question, measure, median_run, resident_megabytes

SCALES, LANGUAGES = (1, 10), ("en", "ar")
TYPER, LIBRARIES = "import typer", "import typer, sqlalchemy, jinja2"
FIRST_QUESTION, HELP = 1.2, 1.5
GROWTH = 12
"""For ten times the input, with a fifth more for the noise in timing what grows in step with it."""
START_RUNS, PAGE_RUNS = 7, 5

# Each name is followed by its arguments, and then by what grows. See `Course` for the words in braces.
COMMANDS = {
    "drill": ("--lang {lang} --db {history}", "answers"),
    "review": ("--lang {lang} --db {history}", "answers"),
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
    "exam": ("-n 10 --roster {roster} --seed 1 --lang {lang} --out {new}", "students"),
    "grade, scans": ("{exam} {scans}", "students"),
    "grade, table": ("{exam} {responses}", "students"),
    "settle": ("{graded} c1-q1=blank", "students"),
    "amend questions": ("{graded}", "students"),
    "amend void": ("{graded} slot-1", "students"),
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
    "class topics": ("c pooling --db {hosted}", "students"),
    "class delete-student": ("c {student} --yes --db {hosted}", "students"),
    "class delete": ("c --yes --db {hosted}", "students"),
    "class owner-link": ("", None),
}
STUDENT_PAGES = ("/sign-in", "/", "/practice", "/progress", "/history.jsonl")
SITTING_PAGES = ("question", "answer", "explanation", "summary")
INSTRUCTOR_PAGES = ("/class", "/class/progress.csv", "/class/students/2", "/class/students/2/delete")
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
        """`runs` are by language and scale. Growth leaves out the `fixed` seconds that no input causes."""
        times = [runs.get((lang, scale)) for lang in LANGUAGES for scale in SCALES]
        peaks = [
            max((run.megabytes for (_, size), run in runs.items() if size == scale), default=0) for scale in SCALES
        ]
        pairs = [(runs[lang, 1], run) for (lang, scale), run in runs.items() if scale > 1]
        growth = max(((large.wall - fixed) / max(usual.wall - fixed, fixed) for usual, large in pairs), default=0)
        self.row(
            name,
            grows or "",
            *(milliseconds(run.wall) if run else "" for run in times),
            f"{times[0].wall / floor:.1f}",
            *(f"{peak:.0f}" if peak else "" for peak in peaks),
            f"{growth:.1f}" if pairs else "",
            met=growth <= GROWTH and peaks[1] <= GROWTH * peaks[0],
        )


def milliseconds(seconds):
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def python(code):
    return measure(sys.executable, "-c", code)


def time_start(report, course):
    cases = {
        "--help": (lambda: measure(QUIZGEN, "--help"), TYPER, HELP),
        **{
            f"first question, {screen}, {age} database": (
                lambda database=database, options=options: first_question(getattr(course, database), *options),
                LIBRARIES,
                FIRST_QUESTION,
            )
            for screen, options in (("terminal", ()), ("JSON", ("--json",)))
            for age, database in (("new", "new"), ("existing", "history"))
        },
    }
    if not (cases := {name: case for name, case in cases.items() if report.wants(f"start {name}")}):
        return
    report.table(f"Start: medians of {START_RUNS} runs, taken by turns.", "Name", "ms", "Floor", "ms", "Floors")
    jobs = {code: lambda code=code: python(code) for code in (TYPER, LIBRARIES)}
    jobs |= {name: job for name, (job, _, _) in cases.items()}
    rounds = [{name: job().wall for name, job in jobs.items()} for _ in range(START_RUNS)]
    for name, (_, floor, target) in cases.items():
        taken, least = (median(each[key] for each in rounds) for key in (name, floor))
        ratio = f"{taken / least:.2f} (at most {target})"
        report.row(name, milliseconds(taken), f"`{floor}`", milliseconds(least), ratio, met=taken <= target * least)


def time_commands(report, courses):
    if not (names := list(filter(report.wants, COMMANDS))):
        return
    bare, floor = (median_run(python(code) for _ in range(3)).wall for code in (TYPER, LIBRARIES))
    report.sizes(
        f"Commands: ms for one whole process, or to the first question. The floor is `{LIBRARIES}`, "
        f"{milliseconds(floor)} ms. Growth is 10× over 1×, each less the {milliseconds(bare)} ms of `{TYPER}`."
    )
    for name in names:
        arguments, grows = COMMANDS[name]
        bilingual = any(word in arguments for word in ("{lang}", "{exam}", "{graded}", "{foreign}"))
        line, until = f"{name.partition(',')[0]} {arguments}", b"\n> " if name in ("drill", "review") else None
        runs = {
            (lang, scale): course.run(line, until=until, watch_memory=True)
            for (lang, scale), course in courses.items()
            if (grows or scale == 1) and (bilingual or lang == "en")
        }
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
    finally:
        server.kill()
    return runs


def time_pages(report, courses):
    pages = dict.fromkeys(("serve", *STUDENT_PAGES, *SITTING_PAGES), "answers")
    pages |= dict.fromkeys(INSTRUCTOR_PAGES, "students")
    if not (names := [name for name in pages if report.wants(f"page {name}")]):
        return
    visits = {key: visit(course) for key, course in courses.items()}
    floor = median(runs[STATIC].wall for runs in visits.values())
    report.sizes(
        f"Pages: median ms of {PAGE_RUNS} requests, and `serve` until it listens. The floor is the style sheet "
        f"from the same server, {milliseconds(floor)} ms. Memory is the server's. Growth is 10× over 1×."
    )
    for name in names:
        report.sized_row(name, pages[name], {key: runs[name] for key, runs in visits.items()}, floor)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    report = Report(parser.parse_args().words)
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
