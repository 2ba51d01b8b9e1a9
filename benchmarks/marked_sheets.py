"""Answer sheets that carry real pen and pencil marks, spoiled as scanners and phones spoil them."""

import io

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from synthetic_scans import bubbles_for, mark

from quizgen.scan.placement import Placement

PENCIL = [(278, 465), (367, 491), (326, 530), (286, 568), (376, 595), (335, 633), (294, 672), (338, 669), (253, 712)]
PENCIL += [(343, 739), (390, 771), (349, 810), (460, 483), (433, 660), (479, 691)]
"""The filled circles of the photo, when it is 1,092 pixels wide."""
TROUBLES = ("tick", "cross", "faint", "erased", "changed", "double", "around", "beside", "dot")
THRESHOLDS = {"1-bit": (0.62, 0.74), "1-bit, too light": (0.45, 0.62)}
"""The share of the paper's brightness below which a pixel turns black."""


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


def some_answer(plan, field, rng):
    """As it should be read."""
    if field.form == "number":
        powers = {digit.power for digit in plan.digits if digit.question == field.question} - {None}
        return str(rng.randrange(10 ** rng.randint(1, max(powers) + 1)))
    labels = [bubble.label for bubble in plan.bubbles if bubble.question == field.question]
    return "".join(sorted(rng.sample(labels, rng.randint(1, 3) if field.form == "several" else 1)))


def fill(picture, plan, marks, rng, awkward, with_id=True):
    """What each question may be read as without being raised. None: it must be raised."""
    truth = {0: "".join(rng.choices("0123456789", k=rng.randint(6, 10)))} if with_id else {}
    for bubble in bubbles_for(plan, {}, truth.get(0, "")):
        stamp(picture, plan, bubble, marks, rng)
    for field in plan.fields:
        answer = some_answer(plan, field, rng)
        meant = bubbles_for(plan, {field.question: answer})
        one = rng.choice(meant)
        rivals = [each for each in (*plan.bubbles, *plan.digits) if each.question == one.question and each not in meant]
        other = rng.choice([each for each in rivals if field.form != "number" or each.x == one.x])
        case = rng.choice(TROUBLES) if awkward and rng.random() < 0.3 else "blank" if rng.random() < 0.04 else "fill"
        doubled = "".join(sorted(answer + other.label)) if field.form == "several" else None
        truth[field.question] = {"blank": "", "erased": "", "double": doubled}.get(case, answer)
        for bubble in () if case in ("blank", "erased") else meant:
            if bubble != one or case in ("fill", "changed", "double"):
                stamp(picture, plan, bubble, marks, rng)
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
    if how in THRESHOLDS:
        threshold = rng.uniform(*THRESHOLDS[how]) * white
        picture.point(lambda grey: 255 * (grey > threshold), "1").save(content, "TIFF", compression="group4")
    elif how == "dithered":
        picture.point(lambda grey: grey * 270 / white).convert("1").save(content, "PNG", compress_level=1)
    else:
        if how == "whitened":
            paper = rng.uniform(0.75, 0.9) * white
            picture = picture.point(lambda grey: 255 * (grey - 0.2 * paper) / (0.8 * paper))
        picture.save(content, rng.choice(["JPEG", "PDF"]), quality=rng.randint(50, 90))
    return content.getvalue()
