"""`quizgen exam -n 20` as a whole process, beside a peer: python benchmarks/exam.py [PEER_SCRIPT]

PEER_SCRIPT takes a number of copies, makes them with Auto Multiple Choice and prints the seconds that it took.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import QUIZGEN, measure, median_run

COPIES, MANY = 300, 3000
TIMES_THE_PEER, ARABIC_RATIO, MEGABYTES = 5, 2, 500
LINEAR = 1.2
"""How much dearer a copy may be among many."""
PARTS_RATIO = 2
IN_PARTS = ("layer-table", "conv-block-budget", "dense-or-conv-layer")
WITH_PARTS = f"""
[[section]]
questions = {20 - len(IN_PARTS)}

[[section]]
questions = {len(IN_PARTS)}
templates = {list(IN_PARTS)}
"""


def run(copies, *options, watch_memory=False, program=QUIZGEN, blueprint=""):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "exam.toml")).write_text(blueprint)
        asked = [path] if blueprint else ["-n", 20]
        command = [program, "exam", *asked, "--copies", copies, "--out", Path(folder, "exam"), *options]
        return measure(*command, db=Path(folder, "history.db"), watch_memory=watch_memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", nargs="?", type=Path, metavar="PEER_SCRIPT")
    parser.add_argument("--repeats", type=int, default=5, help="runs of 300 copies, of which the median is taken")
    parser.add_argument(
        "--baseline", type=Path, metavar="QUIZGEN", help="an earlier release's command, to time in turn"
    )
    arguments = parser.parse_args()
    met = []

    def report(name, measured, figure="", target=True):
        print(f"{name:<32}{measured.wall:6.2f} s {measured.cpu:6.2f} s CPU  {figure}{'' if target else '  MISSED'}")
        met.append(target)

    english, arabic = (
        median_run(run(COPIES, "--seed", seed, "--lang", lang) for seed in range(arguments.repeats))
        for lang in ("en", "ar")
    )
    report(f"{COPIES} copies, English", english)
    ratio = arabic.wall / english.wall
    report(f"{COPIES} copies, Arabic", arabic, f"{ratio:.2f} × English (at most {ARABIC_RATIO})", ratio <= ARABIC_RATIO)
    parts = median_run(run(COPIES, "--seed", seed, blueprint=WITH_PARTS) for seed in range(arguments.repeats))
    ratio = parts.wall / english.wall
    report(
        f"{COPIES} copies, parts and a table",
        parts,
        f"{ratio:.2f} × plain (at most {PARTS_RATIO})",
        ratio <= PARTS_RATIO,
    )
    if arguments.baseline:
        # In turn, so that both meet the same load.
        programs = (QUIZGEN, arguments.baseline)
        pairs = [[run(COPIES, "--seed", seed, program=each) for each in programs] for seed in range(arguments.repeats)]
        ours, theirs = map(median_run, zip(*pairs, strict=True))
        ratio = ours.cpu / theirs.cpu
        report("The earlier release", theirs, f"ours takes {ratio:.2f} × its CPU (at most 1)", ratio <= 1)
    if arguments.peer:
        peer = float(subprocess.check_output([sys.executable, arguments.peer, str(COPIES)]))
        ratio = peer / english.wall
        print(f"{'Auto Multiple Choice':<32}{peer:6.2f} s {'':14}{ratio:.1f} × English (at least {TIMES_THE_PEER})")
        met.append(ratio >= TIMES_THE_PEER)
    many = run(MANY, "--seed", "0", watch_memory=True)
    ratio = many.wall / MANY / (english.wall / COPIES)
    figure = f"{many.megabytes:.0f} MB, {ratio:.2f} × the time a copy (at most {LINEAR})"
    report(f"{MANY:,} copies", many, figure, ratio <= LINEAR and many.megabytes < MEGABYTES)
    solved = run(MANY, "--seed", "0", "--solutions", watch_memory=True)
    figure = f"{solved.megabytes:.0f} MB (under {MEGABYTES})"
    report(f"{MANY:,} copies with solutions", solved, figure, solved.megabytes < MEGABYTES)
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
