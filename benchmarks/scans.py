"""Reads sheets that carry real marks: python benchmarks/scans.py MARKS_FOLDER [--sheets N] [--seed N] [--pile N]

MARKS_FOLDER holds pen-scan.jpg and pencil-photo.jpg, sample sheets of OMRChecker (Udayraj Deshmukh and others, MIT).
--pile also runs `quizgen grade` on that many sheets and on a tenth as many, for memory and the use of the cores.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

from marked_sheets import degraded, fill, real_marks
from measuring import QUIZGEN, measure
from synthetic_scans import page_picture

from quizgen.app.parallel import parallel_map
from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.print.exam_files import publish
from quizgen.exams.set.blueprint import Blueprint, Section
from quizgen.exams.set.plan import plan_exam
from quizgen.scan.reader import read_page
from quizgen.scan.readings import PageRef

MOST_RAISED, MOST_MILLISECONDS, MOST_MEMORY_GROWTH = 0.02, 50, 1.15
LONG = (Section(questions=40),)
SHORT = (Section(questions=8), Section(questions=2, form="several"), Section(questions=2, form="number"))
LAYOUTS = {
    "usual": (LONG, SHORT),
    "tight": ((Section(questions=20), Section(questions=3, form="number")), (Section(questions=100),)),
    "large": (
        (Section(questions=10),),
        (Section(questions=8), Section(questions=2, form="several"), Section(questions=1, form="number")),
    ),
}
"""An exam on unnamed copies and one on named copies, each of one sheet."""
SCANNERS = {"greyscale": 8, "photo": 7, "1-bit": 2, "whitened": 2, "dithered": 1}
"""How often each is used."""
WITH_GREYS = ("greyscale", "photo")
"""The limit on sheets raised holds for these. Without greys, every blank is raised."""

blank_sheet = cache(page_picture)


def print_exam(folder, sections, **settings):
    plan, recipients, _ = plan_exam(Blueprint(sections=sections, seed=1, **settings))
    publish(plan, recipients, folder)
    return folder


def prepare(settings):
    exams, marks, scanners = settings
    return [open_manifest(exam / "manifest.json") for exam in exams], real_marks(marks), scanners


def marked_sheet(manifest, copy, dpi, marks, rng, awkward):
    printed = manifest.copy(copy)
    picture = blank_sheet(manifest.path.parent, printed.sheet_pages[0], dpi).copy()
    # Now and then a pen runs dry, and a pencil takes over.
    tool = rng.choices([marks["pen"], marks["pencil"], marks["pen"][::7] + marks["pencil"]], [5, 5, 1])[0]
    plan = manifest.header.sheet_plan.of_size(printed.large_print)
    return picture, fill(picture, plan.scaled(1 / plan.scale), tool, rng, awkward, with_id=not printed.student)


def trial(state, seed):
    manifests, marks, scanners = state
    rng = random.Random(seed)
    (manifest,), (how,) = rng.choices(manifests, [2, 1]), rng.choices(list(scanners), list(scanners.values()))
    dpi = max(rng.choice([150, 150, 200, 200, 200, 300]), 200 * how.startswith(("1-bit", "dithered")))
    awkward, copy = seed % 4 == 0, rng.choice("12")
    picture, truth = marked_sheet(manifest, copy, dpi, marks, rng, awkward)
    path = manifest.path.with_name(f"scan-{seed}")
    path.write_bytes(degraded(picture, how, rng))
    start = time.process_time()
    reading = read_page(PageRef(str(path)), manifest.header.sheet_plan, manifest.header.exam_id)
    spent = time.process_time() - start
    path.unlink()
    read = [*reading.answers, *filter(None, [reading.student_id])]
    doubts = [reading.reason] * bool(reading.reason) + [f"{each.question}: {each.doubt}" for each in read if each.doubt]
    wrong = [
        f"{each.question}: read {each.text or each.labels}, marked {truth[each.question]}"
        for each in read
        if not each.doubt and each.text + "".join(each.labels) != truth[each.question]
    ]
    if not reading.reason and (len(read) != len(truth) or reading.code.copy != copy):
        wrong.append(f"lost: {reading.status}")
    timed = (how, dpi, awkward, manifest) == ("greyscale", 200, False, manifests[0])
    return seed, how, awkward, len(truth), doubts, wrong, [spent] * timed


def read_sheets(folder, marks, seeds, scanners, layout):
    """Whether the targets are met."""
    (folder / "class.csv").write_text("id,name\n1,First\n2,Second\n", encoding="utf-8")
    (unnamed, named), large = LAYOUTS[layout], layout == "large"
    exams = (
        print_exam(folder / "long", unnamed, copies=2, large_print=large),
        print_exam(folder / "short", named, roster=str(folder / "class.csv"), large_print=large),
    )
    counts, times = Counter(), []
    with parallel_map(trial, seeds, prepare, (exams, marks, scanners)) as results:
        for seed, how, awkward, readings, doubts, wrong, spent in results:
            counts.update({"readings": readings, "wrong": len(wrong)})
            group = "awkward" if awkward else how
            counts.update({group: 1, f"{group} raised": int(bool(doubts)), f"{group} items": len(doubts)})
            if wrong or (doubts and group in WITH_GREYS):
                print(seed, how, "WRONG" if wrong else "raised", (wrong or doubts)[:3], file=sys.stderr)
            times += spent
    print(f"wrong and not raised: {counts['wrong']} of {counts['readings']} readings")
    for group in ("awkward", *scanners):
        print(
            f"{group} sheets raised: {counts[f'{group} raised']} of {counts[group]}, {counts[f'{group} items']} items"
        )
    milliseconds = 1000 * statistics.median(times or [0])
    if times:
        print(f"CPU a sheet at 200 dpi: median {milliseconds:.0f} ms of {len(times)} (target {MOST_MILLISECONDS})")
    raised, sheets = (sum(counts[how + ending] for how in WITH_GREYS) for ending in (" raised", ""))
    if sheets:
        print(f"ordinary greyscale scans and photos raised: {raised} of {sheets} (target under {MOST_RAISED:.0%})")
    return not counts["wrong"] and raised <= MOST_RAISED * sheets


def scan_of(state, copy):
    (manifest,), marks, _ = state
    picture, _ = marked_sheet(manifest, copy, 200, marks, random.Random(copy), awkward=False)
    blank_sheet.cache_clear()
    picture.save(manifest.path.with_name("scans") / f"{copy}.jpg")


def grade_pile(folder, marks, count):
    """The peak memory."""
    exam = print_exam(folder / f"exam-{count}", LONG, copies=count)
    (exam / "scans").mkdir()
    with parallel_map(scan_of, map(str, range(1, count + 1)), prepare, ([exam], marks, None)) as scans:
        list(scans)
    run = measure(QUIZGEN, "grade", exam, exam / "scans", db=folder / "history.db", watch_memory=True)
    print(
        f"grade, {count} sheets: {run.wall:.1f} s, {run.cpu / run.wall:.1f} cores, {run.megabytes:.0f} MB", flush=True
    )
    return run.megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marks", type=Path)
    parser.add_argument("--sheets", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=600_000, help="of the first sheet; tune on seeds below 100,000")
    parser.add_argument("--only", choices=[*SCANNERS, "1-bit, too light"], help="one kind of scanner")
    parser.add_argument("--layout", choices=LAYOUTS, default="usual")
    parser.add_argument("--pile", type=int, default=0)
    options, met = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as folder:
        if options.sheets:
            seeds = range(options.seed, options.seed + options.sheets)
            scanners = {options.only: 1} if options.only else SCANNERS
            met = read_sheets(Path(folder), options.marks, seeds, scanners, options.layout)
        if options.pile:
            few, many = (grade_pile(Path(folder), options.marks, count) for count in (options.pile // 10, options.pile))
            print(f"memory for ten times the sheets: {many / few:.2f} times (target {MOST_MEMORY_GROWTH})")
            met &= many <= MOST_MEMORY_GROWTH * few
    return not met


if __name__ == "__main__":
    sys.exit(main())
