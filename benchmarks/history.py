"""What a long history costs: python benchmarks/history.py [ANSWERS]

Runs the real command against 100,000 answers and against none. The first question may take 1.2 times as long, and the
next must appear within 50 ms, as must a hint or a step.
"""

import random
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from measuring import QUIZGEN, measure
from msgspec import json, structs

from quizgen.app.banks import choosable, open_bank
from quizgen.app.history.history_lines import encode_line
from quizgen.learning.log import answer_entry
from quizgen.model.marking import mark
from quizgen.questions.build import build_question
from quizgen.store.names import position_at

PAIRS, QUESTIONS, DAYS = 9, 12, 1000
STEPPED = "conv-parameters"


@cache
def sample_answers():
    """Real questions from the whole bank, four in five answered rightly."""
    draw, now, samples = random.Random(1), datetime.now(UTC), []
    for template in choosable(open_bank().templates, ()):
        for seed in range(10):
            question = build_question(template, seed, "en")
            label = draw.choice([option.label for option in question.options if option.correct == (seed < 8)])
            verdict = mark(question, label)
            samples.append(answer_entry(question, label, verdict, id="s-0", sitting="s", local_time=now, seconds=20))
    return samples


def write_history(path, count):
    """Spread over the last thousand days."""
    draw, now, samples = random.Random(1), datetime.now(UTC), sample_answers()
    with path.open("wb") as file:
        for number in range(count):
            when = now - timedelta(days=1 + DAYS * (1 - number / count))
            sitting = f"{number // 50:032x}"
            entry = structs.replace(
                draw.choice(samples), id=f"{sitting}-{number}", sitting=sitting, time=when, day=when.date()
            )
            file.write(encode_line("default", position_at(when), json.encode(entry).decode()))


def sit(database, seed):
    """Seconds from launch to the first question, and from each answer to the next question."""
    start = time.perf_counter()
    command = [QUIZGEN, "drill", "--json", "-n", str(QUESTIONS), "--seed", str(seed), "--db", database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as drill:
        waits = []
        for _ in range(QUESTIONS):
            question = json.decode(drill.stdout.readline())
            waits.append(time.perf_counter() - start)
            start = time.perf_counter()
            print("A" if question["options"] else question["answer"], file=drill.stdin, flush=True)
            assert "correct" in json.decode(drill.stdout.readline())
    return waits[0], waits[1:]


def take_help(database, seed):
    """Seconds from asking for a hint or the steps, or from answering a step, to the next thing to read."""
    command = [QUIZGEN, "drill", "--json", "--template", STEPPED, "-n", "3", "--seed", str(seed), "--db", database]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as drill:
        waits = []

        def send(reply, lines=1):
            start = time.perf_counter()
            print(reply, file=drill.stdin, flush=True)
            last = [json.decode(drill.stdout.readline()) for _ in range(lines)][-1]
            assert "error" not in last
            waits.append(time.perf_counter() - start)

        for _ in range(3):
            *earlier, last = json.decode(drill.stdout.readline())["steps"]
            send("hint")
            send("steps")
            for step in earlier:
                send(step["answer"], lines=2)
                send("hint")
            send(last["answer"])
    return waits


def report_waits(name, waits):
    print(
        f"{name}: median {median(waits) * 1000:.0f} ms, 95th percentile {quantiles(waits, n=20)[-1] * 1000:.0f}"
        f" ms, slowest {max(waits) * 1000:.0f} ms (target 50)"
    )


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with TemporaryDirectory() as name:
        folder = Path(name)
        export, full = folder / "history.jsonl", folder / "full.db"
        write_history(export, count)
        print(f"{count:,} answers, {export.stat().st_size / 1e6:.0f} MB as JSON Lines")
        for title, arguments in {
            "import, with its rebuild": ("history", "import", export),
            "import again": ("history", "import", export),
            "export": ("history", "export", folder / "out.jsonl"),
            "stats": ("stats",),
            "stats --html": ("stats", "--html", folder / "stats.html"),
        }.items():
            print(f"{title}: {measure(QUIZGEN, *arguments, db=full).wall:.2f} s", flush=True)
        assert export.read_bytes() == (folder / "out.jsonl").read_bytes()
        print(f"database: {full.stat().st_size / 1e6:.0f} MB")
        ratios, firsts, waits = [], [], []
        for pair in range(PAIRS):
            empty = folder / f"empty-{pair}.db"
            measure(QUIZGEN, "due", db=empty)
            (without, _), (first, later) = sit(empty, pair), sit(full, pair)
            ratios.append(first / without)
            firsts.append(first)
            waits += later
        helps = [wait for seed in range(PAIRS) for wait in take_help(full, seed)]
    print(f"first question: {median(firsts):.2f} s, {median(ratios):.2f} times the empty case (target 1.2)")
    report_waits("next question", waits)
    report_waits("hint or step", helps)


if __name__ == "__main__":
    main()
