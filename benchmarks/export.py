"""5 templates × 100 variants to Moodle XML, whole process: python benchmarks/export.py

The target is 1.5 s. The floor is a process that only starts quizgen, run by turns with the export.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import QUIZGEN, measure

TARGET = 1.5
RUNS = 5
TEMPLATES = ("conv-output-size", "conv-output-shape", "conv-macs", "pool-output-shape", "convolve-small-grid")


def seconds(folder, *arguments):
    return measure(QUIZGEN, *arguments, db=Path(folder, "history.db")).wall


def main():
    chosen = [f"--template={name}" for name in TEMPLATES]
    for mode in ("auto", "choice"):
        with TemporaryDirectory() as folder:
            out = Path(folder, "questions.xml")
            export = ("export", "moodle", "--variants=100", f"--mode={mode}", f"--out={out}", *chosen)
            runs = [(seconds(folder, "--help"), seconds(folder, *export)) for _ in range(RUNS)]
            written = sum(part.read_bytes().count(b"<questiontext") for part in Path(folder).glob("*.xml"))
        floor, taken = map(median, zip(*runs, strict=True))
        print(
            f"{mode}: {written} questions in {taken:.2f} s, {taken / TARGET:.2f} of the target, "
            f"{taken / floor:.1f} floors of {floor:.2f} s"
        )


if __name__ == "__main__":
    main()
