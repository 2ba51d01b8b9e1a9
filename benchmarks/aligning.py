"""Reads sheets that lie badly: python benchmarks/aligning.py [--sheets N] [--seed N] [--only KIND]

Every question is marked at random, so a grid that has slipped gives wrong readings.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from awkward_scans import bent, cut_short, off_the_glass, on_a_pile, photo, without_corners
from marked_sheets import some_answer
from PIL import Image, ImageFilter, ImageOps
from scans import blank_sheet, print_exam
from synthetic_scans import bubbles_for, cover, mark

from quizgen.exams.manifest_file import open_manifest
from quizgen.exams.set.blueprint import Section
from quizgen.scan.reader import read_picture

MIXED = (Section(questions=8), Section(questions=2, form="several"), Section(questions=3, form="number"))
EXAMS = [(Section(questions=count),) for count in (1, 4, 20, 40, 110)] + [MIXED, (Section(questions=2, form="number"),)]


def two_lost(sheet, plan, rng):
    return without_corners(sheet, plan, rng.sample(range(4), 2))


def cropped(sheet, rng):
    left, top, right, bottom = (rng.choice([0, rng.uniform(0.05, 0.45)]) for _ in range(4))
    return sheet.crop(np.rint(np.array([left, top, 1 - right, 1 - bottom]) * (sheet.size * 2)).tolist())


def spoiled(kind, sheet, below, plan, rng):
    if "no code" in kind:
        cover(sheet, plan, plan.code)
    match kind.removesuffix(", no code"):
        case "curl or fold to 5 mm":
            return photo(bent(sheet, plan, rng, rng.uniform(2, 5)), rng)
        case "curl or fold to 20 mm":
            return photo(bent(sheet, plan, rng, rng.uniform(5, 20)), rng)
        case "steep photo":
            return photo(sheet, rng, 45)
        case "two corners":
            return two_lost(sheet, plan, rng).resize((sheet.width, round(sheet.height * rng.uniform(0.98, 1.02))))
        case "two corners, curled photo":
            return photo(bent(two_lost(sheet, plan, rng), plan, rng, rng.uniform(0, 5)), rng)
        case "three corners, photo":
            return photo(without_corners(sheet, plan, [rng.randrange(4)]), rng, 25)
        case "other paper size":
            return cut_short(sheet, plan, rng)
        case "off the glass":
            return off_the_glass(sheet, plan, rng)
        case "skew to 8 degrees":
            return sheet.rotate(rng.choice([-1, 1]) * rng.uniform(4, 8), Image.BILINEAR, fillcolor=255)
        case "top of a pile":
            return photo(on_a_pile(sheet, below, plan, rng), rng)
        case "cropped":
            return cropped(bent(sheet, plan, rng, rng.uniform(0, 7)), rng)
    return ImageOps.mirror(bent(sheet, plan, rng, rng.choice([0, 3])))


KINDS = ["curl or fold to 5 mm", "steep photo", "two corners", "three corners, photo", "other paper size"]
KINDS += ["off the glass", "skew to 8 degrees", "top of a pile", "two corners, curled photo", "curl or fold to 20 mm"]
KINDS += ["cropped", "mirrored", "two corners, no code", "curl or fold to 20 mm, no code", "mirrored, no code"]
KINDS += ["top of a pile, no code"]


def print_exams(folder):
    (folder / "class.csv").write_text("id,name\n20270001,First\n", encoding="utf-8")
    named = {"roster": str(folder / "class.csv")}
    classes = [{"copies": 2}, {"copies": 2, "id_digits": 0}, named | {"spares": 1}]
    settings = [(sections, paper, each) for sections in EXAMS for paper in ("a4", "letter") for each in classes]
    for index, (sections, paper, each) in enumerate(settings):
        yield open_manifest(print_exam(folder / str(index), sections, paper=paper, **each) / "manifest.json")


def trial(manifests, kind, seed):
    """The picture, its reading, and what was marked."""
    rng = random.Random(seed)
    manifest = rng.choice(manifests)
    plan, copy, dpi = manifest.header.sheet_plan, manifest.copy("1"), rng.choice([150, 150, 200])
    number = rng.randrange(plan.sheets)
    below = blank_sheet(manifest.path.parent, copy.sheet_pages[number], dpi)
    sheet = below.copy()
    truth = {field.question: some_answer(plan, field, rng) for field in plan.fields if field.sheet == number}
    student = "".join(rng.choices("0123456789", k=10)) if plan.id_grid and not copy.student and not number else ""
    style, grey = rng.choice(["fill", "fill", "fill", "cross"]), rng.randint(20, 100)
    for bubble in bubbles_for(plan, truth, student, number):
        mark(sheet, plan, bubble, style, grey)
    picture = spoiled(kind, sheet, below, plan, rng).filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.8)))
    grain = np.random.default_rng(seed).integers(0, 10, picture.size[::-1], "uint8")
    picture = Image.fromarray(np.asarray(picture.point(lambda grey: 0.92 * grey)) + grain)
    picture = picture.rotate(90 * rng.randrange(4), expand=True)
    return picture, read_picture(picture, plan, manifest.header.exam_id), truth | ({0: student} if student else {})


def outcome(reading, truth):
    if not reading.answers:
        return "refused" if reading.reason else "passed over"
    read = {each.question: each for each in (*reading.answers, reading.student_id) if each}
    if read.keys() != truth.keys():
        return "WRONG"
    if any(not each.doubt and each.text + "".join(each.labels) != truth[question] for question, each in read.items()):
        return "WRONG"
    return "partly raised" if any(each.doubt for each in read.values()) else "read"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=int, default=30, help="of each kind")
    parser.add_argument("--seed", type=int, default=400_000, help="of the first sheet; tune on seeds below 100,000")
    parser.add_argument("--only", choices=KINDS)
    options, wrong = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        manifests = list(print_exams(Path(folder)))
        for kind in [options.only] if options.only else KINDS:
            first = options.seed + 1000 * KINDS.index(kind)
            counts = Counter(outcome(*trial(manifests, kind, first + each)[1:]) for each in range(options.sheets))
            print(f"{kind}:", ", ".join(f"{count} {name}" for name, count in counts.most_common()), flush=True)
            wrong += counts["WRONG"]
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
