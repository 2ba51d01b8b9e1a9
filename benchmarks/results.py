"""The memory of grading 3,000 students, and the time of one decision on 300. Exits with 1 if a target is missed."""

import sys
import time
from contextlib import nullcontext
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from measuring import QUIZGEN, measure

from quizgen.exams.decide.decisions import Choice, settle
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.report.outputs import write_outputs
from quizgen.exams.score.grades import assess
from quizgen.exams.versions import open_gradebook

SMALL, LARGE, QUESTIONS = 300, 3000, 40
MOST_MEGABYTES, MOST_MILLISECONDS = 500, 100


def print_and_sit(folder, students):
    """Gives the exam's folder and a table of answers, from students who know between 40% and 95%."""
    exam, roster, table = (folder / f"{students}{name}" for name in ("", "-roster.csv", "-answers.csv"))
    roster.write_text("id,name\n" + "".join(f"{n:05},Student Number{n}\n" for n in range(students)), encoding="utf-8")
    measure(QUIZGEN, "exam", "-n", QUESTIONS, "--roster", roster, "--seed", 1, "--out", exam)
    manifest, random = open_manifest(exam / "manifest.json"), Random(1)
    rows = [["student_id", *(f"Q{number}" for number in range(1, QUESTIONS + 1))]]
    for name in manifest.copies:
        copy, ability = manifest.copy(name), random.uniform(0.4, 0.95)
        picks = [
            random.choice([each for each in question.options if each.correct == known]).label
            for question in copy.questions
            for known in [random.random() < ability]
        ]
        rows.append([copy.student.id, *picks])
    table.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    manifest.close()
    return exam, table


def commands(exam, table):
    """Runs each command once, and gives the memory of the first grading."""
    runs = {
        "grade": measure(QUIZGEN, "grade", exam, table, watch_memory=True),
        "grade again": measure(QUIZGEN, "grade", exam),
        "settle": measure(QUIZGEN, "settle", exam, "c7-q1=blank"),
        "amend override": measure(QUIZGEN, "amend", "override", exam, 20, "--copy", 9),
        "amend void": measure(QUIZGEN, "amend", "void", exam, "slot-1"),
    }
    for name, run in runs.items():
        print(f"  {name}: {run.wall:.1f} s, {run.cpu:.1f} s of CPU", flush=True)
    print(f"  memory of the first grading, with its workers: {runs['grade'].megabytes:.0f} MB", flush=True)
    return runs["grade"].megabytes


def decision_milliseconds(exam):
    """On an open gradebook: check a decision, withdraw the files of results, commit it, and derive the new grades."""
    times = []
    with open_gradebook(exam) as book:
        assessment = assess(book)
        for copy in range(20, 25):
            write_outputs(book, assessment, lambda count: nullcontext(lambda: None))
            start = time.perf_counter()
            assert settle(book, [Choice(f"c{copy}-q2", "blank")]).count == 1
            assessment = assess(book)
            times.append(1000 * (time.perf_counter() - start))
    return median(times)


def main():
    with TemporaryDirectory() as folder:
        print(f"{SMALL:,} students")
        exam, table = print_and_sit(Path(folder), SMALL)
        commands(exam, table)
        milliseconds = decision_milliseconds(exam)
        print(f"{LARGE:,} students")
        megabytes = commands(*print_and_sit(Path(folder), LARGE))
    targets = {
        f"One decision on {SMALL:,} students, in ms": (milliseconds, MOST_MILLISECONDS),
        f"Grading {LARGE:,} students, in MB": (megabytes, MOST_MEGABYTES),
    }
    for name, (figure, most) in targets.items():
        print(f"{name}: {figure:.0f} (under {most}){' MISSED' * (figure >= most)}")
    sys.exit(any(figure >= most for figure, most in targets.values()))


if __name__ == "__main__":
    main()
