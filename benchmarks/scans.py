"""Reads sheets that carry real marks: python benchmarks/scans.py MARKS_FOLDER [--sheets N] [--seed N] [--pile N]

MARKS_FOLDER holds pen-scan.jpg and pencil-photo.jpg, sample sheets of OMRChecker (Udayraj Deshmukh and others, MIT).
--pile also runs `quizgen grade` on that many sheets and on a tenth as many, for memory and the use of the cores.
"""

import argparse
import io
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from measuring import QUIZGEN, measure
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from quizgen.app.exam_plan import plan_exam
from quizgen.app.parallel import parallel_map
from quizgen.app.publish import publish
from quizgen.exams.blueprint import Blueprint, overridden
from quizgen.exams.manifest_file import open_manifest
from quizgen.scan.locating import Placement
from quizgen.scan.reader import read_page
from quizgen.scan.readings import PageRef

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from synthetic_scans import bubbles_for, mark, page_picture

MOST_RAISED, QUESTIONS = 0.02, 40
PENCIL = [(278, 465), (367, 491), (326, 530), (286, 568), (376, 595), (335, 633), (294, 672), (338, 669), (253, 712)]
PENCIL += [(343, 739), (390, 771), (349, 810), (460, 483), (433, 660), (479, 691)]
"""The filled circles of the photo, when it is 1,092 pixels wide."""
TROUBLES = ("tick", "cross", "faint", "erased", "changed", "double", "around", "beside", "dot")


def cut_out(picture, x, y, radius):
    """One mark on white. Its circle's diameter is two thirds of the side."""
    crop = picture.resize((60, 60), box=(x - 1.5 * radius, y - 1.5 * radius, x + 1.5 * radius, y + 1.5 * radius))
    grey = np.asarray(crop, float)
    ink = np.clip(1 - grey / np.quantile(grey, 0.85), 0, 1)
    ink *= np.clip((27 - np.hypot(*np.mgrid[-29.5:30, -29.5:30])) / 2, 0, 1)
    return Image.fromarray((255 * (1 - ink)).astype("uint8"))


def real_marks(folder):
    scan = Image.open(folder / "pen-scan.jpg").convert("RGB")
    red, _, blue = np.asarray(scan.filter(ImageFilter.BoxBlur(4)), float).transpose(2, 0, 1)
    blueness, pens = (blue - red)[:1018, :668], []
    # The answer table has one blue mark in each of its 200 rows.
    for _ in range(200):
        y, x = np.unravel_index(blueness.argmax(), blueness.shape)
        near = blueness[y - 6 : y + 7, x - 6 : x + 7]
        weights = np.maximum(near - near.max() / 3, 0)
        down, across = (np.mgrid[-6:7, -6:7] * weights).sum(axis=(1, 2)) / weights.sum()
        pens.append(cut_out(scan.convert("L"), x + across + 0.5, y + down + 0.5, 6.5))
        blueness[y - 10 : y + 11, x - 12 : x + 13] = 0
    photo = Image.open(folder / "pencil-photo.jpg").convert("L")
    scale = photo.width / 1092
    return {"pen": pens, "pencil": [cut_out(photo, x * scale, y * scale, 10.7 * scale) for x, y in PENCIL]}


def stamp(picture, plan, bubble, marks, rng, strength=1.0):
    scale = picture.width / plan.paper[0]
    side = round(3 * bubble.radius * scale * rng.uniform(0.88, 1.08))
    shape = rng.choice(marks).rotate(rng.uniform(0, 360), Image.BILINEAR, fillcolor=255).resize((side, side))
    left = round((bubble.x + rng.uniform(-1, 1)) * scale - side / 2)
    top = round((plan.paper[1] - bubble.y + rng.uniform(-1, 1)) * scale - side / 2)
    box = left, top, left + side, top + side
    picture.paste(ImageChops.multiply(picture.crop(box), shape.point(lambda grey: 255 - (255 - grey) * strength)), box)


def fill(picture, plan, marks, rng, awkward):
    """What each question may be read as without being raised. None: it must be raised."""
    student = "".join(rng.choices("0123456789", k=rng.randint(6, 10)))
    for bubble in bubbles_for(plan, {}, student):
        stamp(picture, plan, bubble, marks, rng)
    truth = {0: student}
    for field in plan.fields:
        one, other = rng.sample([bubble for bubble in plan.bubbles if bubble.question == field.question], 2)
        case = rng.choice(TROUBLES) if awkward and rng.random() < 0.3 else "blank" if rng.random() < 0.04 else "fill"
        truth[field.question] = {"blank": "", "erased": "", "double": None}.get(case, one.label)
        if case in ("fill", "changed", "double"):
            stamp(picture, plan, one, marks, rng)
        if case in ("erased", "changed"):
            stamp(picture, plan, other, marks, rng, rng.uniform(0.05, 0.35))
        elif case == "double":
            stamp(picture, plan, other, marks, rng)
        elif case == "faint":
            stamp(picture, plan, one, marks, rng, rng.uniform(0.25, 0.6))
        elif case in TROUBLES:
            mark(picture, plan, one, case, rng.randint(20, 110))
    return truth


def photographed(picture, rng):
    width, height = picture.size
    corners = [(0, 0), (width, 0), (width, height), (0, height)]
    seen = [(x + width * rng.uniform(0.03, 0.17), y + height * rng.uniform(0.03, 0.17)) for x, y in corners]
    terms = Placement(seen, corners).matrix.ravel()[:8].tolist()
    size = round(1.2 * width), round(1.2 * height)
    picture = picture.transform(size, Image.PERSPECTIVE, terms, Image.BILINEAR, fillcolor=rng.randint(15, 140))
    light = Image.fromarray(np.array([[rng.randint(150, 245) for _ in range(3)] for _ in range(3)], "uint8"))
    shadow = Image.new("L", (300, 400), 255)
    ImageDraw.Draw(shadow).circle((rng.randint(0, 300), rng.randint(0, 400)), 110, rng.randint(140, 230))
    shadow = shadow.filter(ImageFilter.GaussianBlur(rng.uniform(1, 8)))
    light = ImageChops.multiply(light.resize(shadow.size, Image.BICUBIC), shadow)
    return ImageChops.multiply(picture, light.resize(size, Image.BILINEAR))


def degraded(picture, how, rng):
    if how == "photo":
        picture = photographed(picture, rng)
    else:
        shrunk = rng.choice([1, 1, 0.94, 0.9])
        page = Image.new("L", picture.size, 255)
        page.paste(
            picture.resize([round(side * shrunk) for side in page.size]),
            [round(side * (1 - shrunk) / 2) for side in page.size],
        )
        gamma, white = rng.uniform(0.8, 1.3), rng.randint(225, 255)
        picture = page.rotate(rng.uniform(-3, 3), Image.BILINEAR, fillcolor=255).point(
            lambda grey: white * (grey / 255) ** gamma
        )
    picture = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.0))).rotate(90 * rng.randrange(4), expand=True)
    grain = np.random.default_rng(rng.getrandbits(32)).integers(-6, 7, picture.size[::-1], "int16")
    picture = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype("uint8"))
    content = io.BytesIO()
    if how == "1-bit":
        picture.point(lambda grey: 255 * (grey > 0.68 * white), "1").save(content, "TIFF", compression="group4")
    else:
        picture.save(content, rng.choice(["JPEG", "PDF"]), quality=rng.randint(50, 90))
    return content.getvalue()


blank_sheet = cache(page_picture)


def prepare(folders):
    exam, marks = folders
    return exam, open_manifest(exam / "manifest.json"), real_marks(marks)


def trial(state, seed):
    exam, manifest, marks = state
    plan, rng = manifest.header.sheet_plan, random.Random(seed)
    how, dpi = rng.choice(["scan"] * 5 + ["photo"] * 4 + ["1-bit"]), rng.choice([150, 150, 200, 200, 200, 300])
    dpi, awkward, copy = max(dpi, 200 * (how == "1-bit")), seed % 4 == 0, rng.choice("12")
    picture = blank_sheet(exam, manifest.copy(copy).sheet_pages[0], dpi).copy()
    truth = fill(picture, plan, marks[rng.choice(["pen", "pencil"])], rng, awkward)
    path = exam / f"scan-{seed}"
    path.write_bytes(degraded(picture, how, rng))
    start = time.process_time()
    reading = read_page(PageRef(str(path)), plan, manifest.header.exam_id)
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
    return seed, how, dpi, awkward, doubts, wrong, spent


def grade_pile(folder, marks, count):
    exam, scans, rng = folder / f"exam-{count}", folder / f"scans-{count}", random.Random(count)
    print_exam(exam, count)
    scans.mkdir()
    manifest = open_manifest(exam / "manifest.json")
    for copy in manifest.copies:
        picture = page_picture(exam, manifest.copy(copy).sheet_pages[0], 200)
        fill(picture, manifest.header.sheet_plan, marks, rng, awkward=False)
        picture.save(scans / f"{copy}.jpg")
    run = measure(QUIZGEN, "grade", exam, scans, db=folder / "history.db", watch_memory=True)
    print(f"grade, {count} sheets: {run.wall:.1f} s, {run.cpu / run.wall:.1f} cores, {run.megabytes:.0f} MB")


def print_exam(folder, copies):
    plan, seats, _ = plan_exam(overridden(Blueprint(), questions=QUESTIONS, copies=copies, seed=1))
    publish(plan, seats, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("marks", type=Path)
    parser.add_argument("--sheets", type=int, default=700)
    parser.add_argument("--seed", type=int, default=300_000, help="of the first sheet; tune on seeds below 10,000")
    parser.add_argument("--pile", type=int, default=0)
    options = parser.parse_args()
    counts, times = Counter(), []
    with tempfile.TemporaryDirectory() as folder:
        for count in (options.pile // 10, options.pile) if options.pile else ():
            grade_pile(Path(folder), real_marks(options.marks)["pen"], count)
        exam = Path(folder, "exam")
        print_exam(exam, 2)
        seeds = range(options.seed, options.seed + options.sheets)
        with parallel_map(trial, seeds, prepare, (exam, options.marks)) as results:
            for seed, how, dpi, awkward, doubts, wrong, spent in results:
                group = "awkward" if awkward else "ordinary"
                counts.update({group: 1, f"{group} raised": bool(doubts), "wrong": len(wrong)})
                if not awkward:
                    counts.update({how: 1, f"{how} raised": bool(doubts)})
                if wrong or (doubts and not awkward):
                    print(seed, how, dpi, "WRONG" if wrong else "raised", (wrong or doubts)[:3], file=sys.stderr)
                if (how, dpi, awkward) == ("scan", 200, False):
                    times.append(spent)
    print(f"wrong and not raised: {counts['wrong']} of {options.sheets * (QUESTIONS + 1)} readings")
    for group in ("awkward", "ordinary", "scan", "photo", "1-bit"):
        print(f"{group} sheets raised: {counts[f'{group} raised']} of {counts[group]}")
    if times:
        print(f"CPU a sheet at 200 dpi: median {1000 * statistics.median(times):.0f} ms of {len(times)} (target 50)")
    return bool(counts["wrong"]) or counts["ordinary raised"] > MOST_RAISED * counts["ordinary"]


if __name__ == "__main__":
    sys.exit(main())
