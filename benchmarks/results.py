"""Time and memory of writing uploads, feedback and histories, against printing the same exam. Needs Unix."""

import resource
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from measuring import QUIZGEN, measure

from quizgen.app.grade_outputs import write_outputs
from quizgen.exams.keys import BareCopy
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.paper import Student
from quizgen.exams.results import Results
from quizgen.exams.scoring import Rules

COPIES, QUESTIONS, KNOWN = 300, 20, 0.6


def write(folder: Path, students: int) -> None:
    manifest, random, copies = open_manifest(folder / "manifest.json"), Random(1), []
    for number in range(students):
        copy = manifest.copy_as(str(number % COPIES + 1), BareCopy)
        picks = {
            place: random.choice([each for each in question.options if each.correct == known]).label
            for place, question in enumerate(copy.questions, 1)
            for known in [random.random() < KNOWN]
        }
        copies.append(Rules(copy, ()).score(Student(str(number), f"Student {number}"), picks))
    results = Results(manifest=manifest, slots=(), copies=tuple(copies), mistakes={}, graded_at=datetime.now(UTC))
    start = time.perf_counter()
    write_outputs(results, folder)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3))


def main() -> None:
    with TemporaryDirectory() as folder:
        exam = ["exam", "-n", QUESTIONS, "--copies", COPIES, "--solutions", "--seed", 1, "--out", folder]
        printing = measure(QUIZGEN, *exam).wall
        print(f"Printing {COPIES} copies with solutions: {printing:.1f} s", flush=True)
        for students in (COPIES, 10 * COPIES):
            run = subprocess.run([sys.executable, __file__, folder, str(students)], check=True, stdout=subprocess.PIPE)
            seconds, megabytes = map(float, run.stdout.split())
            ratio = seconds / students / (printing / COPIES)
            print(
                f"{students} students: {seconds:.1f} s, {ratio:.2f} of printing a copy, {megabytes:.0f} MB", flush=True
            )


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2])) if sys.argv[1:] else main()
