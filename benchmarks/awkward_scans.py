"""Ways in which a sheet lies badly before a scanner or a camera. Each takes its picture, plan and a `random.Random`."""

import numpy as np
from PIL import Image, ImageOps
from synthetic_scans import cover

MM = 72 / 25.4


def warped(picture, source, size=None, desk=255):
    """`source` takes arrays of x and y in the result to x and y in the picture."""
    width, height = size or picture.size
    x, y = np.meshgrid(np.arange(0.0, width + 32, 32), np.arange(0.0, height + 32, 32))
    knots = np.dstack(source(x, y))
    quads = np.dstack([knots[:-1, :-1], knots[1:, :-1], knots[1:, 1:], knots[:-1, 1:]]).reshape(-1, 8).tolist()
    boxes = [(left, top, left + 32, top + 32) for top in range(0, height, 32) for left in range(0, width, 32)]
    whole = int(x.max()), int(y.max())
    result = picture.transform(whole, Image.MESH, list(zip(boxes, quads, strict=True)), Image.BILINEAR, fillcolor=desk)
    return result.crop((0, 0, width, height))


SHAPES = {
    "bow": lambda t, at: np.sin(np.pi * t),
    "wave": lambda t, at: 0.7 * np.sin(2 * np.pi * t),
    "lifted edge": lambda t, at: np.clip((t - at) / (1 - at), 0, 1) ** 2,
    "fold": lambda t, at: np.interp(t, [0, at, 1], [0, 1, 0]),
    "letter fold": lambda t, at: np.interp(t, [0, 1 / 3, 2 / 3, 1], [0, 0.7, -0.7, 0]),
}


def bent(picture, plan, rng, millimetres, shapes=tuple(SHAPES)):
    """The paper rises along one axis, or both, and what rises is seen to one side."""
    shape, at = SHAPES[rng.choice(shapes)], rng.uniform(0.3, 0.7)
    across = rng.choice([0, 0, 1, 1, 0.5])
    move = millimetres * MM * picture.width / plan.paper[0] * np.exp(1j * np.pi / 4 * rng.randrange(8))

    def source(x, y):
        rise = across * shape(x / picture.width, at) + (1 - across) * shape(y / picture.height, at)
        return x + move.real * rise, y + move.imag * rise

    return warped(picture, source)


def photo(picture, rng, tilt=15):
    """By a camera up to `tilt` degrees from straight above."""
    lean, heading = np.radians(tilt * rng.uniform(0.6, 1)), np.exp(1j * rng.uniform(0, 2 * np.pi))
    middle, distance = complex(*picture.size) / 2, 1.3 * picture.height
    size = round(1.35 * picture.width), round(1.3 * picture.height)
    turn = np.exp(1j * rng.uniform(-0.08, 0.08))

    def source(x, y):
        seen = (x + 1j * y - complex(*size) / 2) / heading
        depth = np.maximum(1 - seen.imag * np.tan(lean) / distance, 0.05)
        place = (seen.real + 1j * seen.imag / np.cos(lean)) / depth * heading * turn + middle
        return place.real, place.imag

    return warped(picture, source, size, rng.randint(30, 130))


def without_corners(picture, plan, lost):
    for index in lost:
        cover(picture, plan, plan.corners[index])
    return picture


def cut_short(picture, plan, rng):
    """A4 at Letter's length, or Letter at A4's width, from either end."""
    scale = picture.width / plan.paper[0]
    width, height = (612, 792) if plan.paper[1] > 800 else (595, 842)
    picture = picture.rotate(rng.choice([0, 180]) + rng.uniform(-1.5, 1.5), Image.BILINEAR, fillcolor=255)
    glass = Image.new("L", (round(width * scale), round(height * scale)), 255)
    glass.paste(picture)
    return glass


def off_the_glass(picture, plan, rng):
    step = rng.uniform(10, 16) * MM * picture.width / plan.paper[0] * 1j ** rng.randrange(4)
    return picture.rotate(rng.uniform(-1, 1), Image.BILINEAR, translate=(step.real, step.imag), fillcolor=255)


def on_a_pile(picture, below, plan, rng):
    """The code of the sheet below stays hidden."""
    room = round(0.1 * picture.width)
    pile = ImageOps.expand(below, room, 90)
    pile.paste(picture, [room + round(rng.uniform(-0.085, 0.085) * picture.width) for _ in range(2)])
    return pile
