"""Memory of grading 3,000 students against 300, and the cost of regrading against grading. Needs Unix."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measuring import QUIZGEN, measure

from quizgen.exams.keys import BareCopy
from quizgen.exams.manifest_file import open_manifest

SMALL, LARGE, QUESTIONS = 300, 3000, 40
MOST_GROWTH, MOST_TIME_A_STUDENT, MOST_SHARE = 1.15, 1.2, 0.1


def print_and_sit(folder, students):
    """Gives the exam's folder and a table of answers, from students who know between 40% and 95%."""
    exam, roster, table = (folder / f"{students}{name}" for name in ("", "-roster.csv", "-answers.csv"))
    roster.write_text("id,name\n" + "".join(f"{n:05},Student Number{n}\n" for n in range(students)), encoding="utf-8")
    measure(QUIZGEN, "exam", "-n", QUESTIONS, "--roster", roster, "--seed", 1, "--out", exam)
    manifest, random = open_manifest(exam / "manifest.json"), Random(1)
    rows = [["student_id", *(f"Q{number}" for number in range(1, QUESTIONS + 1))]]
    for name in manifest.copies:
        copy, ability = manifest.copy_as(name, BareCopy), random.uniform(0.4, 0.95)
        picks = [
            random.choice([each for each in question.options if each.correct == known]).label
            for question in copy.questions
            for known in [random.random() < ability]
        ]
        rows.append([copy.student.id, *picks])
    table.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return exam, table


def watched_grading(exam, table):
    run = measure(QUIZGEN, "grade", exam, table, watch_memory=True)
    return run, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def figures(folder, students):
    exam, table = print_and_sit(folder, students)
    # In a new process, since the system reports the largest child that a process has ever had.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        first, largest = pool.submit(watched_grading, exam, table).result()
    print(f"{students:,} students: {first.megabytes:.0f} MB in all, {largest:.0f} MB in the largest process")
    runs = {
        "grade": first,
        "grade again": measure(QUIZGEN, "grade", exam),
        "settle": measure(QUIZGEN, "settle", exam, "c7-q1=blank"),
        "amend override": measure(QUIZGEN, "amend", "override", exam, 20, "--copy", 9),
        "amend void": measure(QUIZGEN, "amend", "void", exam, "slot-1"),
    }
    for name, run in runs.items():
        print(f"  {name}: {run.wall:.1f} s, {run.cpu:.1f} s of CPU", flush=True)
    return runs, largest


def main():
    with TemporaryDirectory() as folder:
        (small, small_largest), (large, large_largest) = (figures(Path(folder), size) for size in (SMALL, LARGE))
    before, first = small["grade"], large["grade"]
    ratios = {
        "Memory of all processes, against the small class": (first.megabytes / before.megabytes, MOST_GROWTH),
        "Memory of the largest process, against the small class": (large_largest / small_largest, MOST_GROWTH),
        "CPU for a student, against the small class": (first.cpu / LARGE / (before.cpu / SMALL), MOST_TIME_A_STUDENT),
        **{
            f"CPU of {name}, against the first grading": (large[name].cpu / first.cpu, MOST_SHARE)
            for name in ("grade again", "settle", "amend override")
        },
    }
    for name, (ratio, most) in ratios.items():
        print(f"{name}: {ratio:.3f} (at most {most}){' MISSED' * (ratio > most)}")
    sys.exit(any(ratio > most for ratio, most in ratios.values()))


if __name__ == "__main__":
    main()
