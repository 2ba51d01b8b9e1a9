"""The images of a bank, which are kept as upright pixels with no metadata."""

import io
import re
import warnings
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from PIL import Image as Pillow
from PIL import ImageOps, ImageSequence

from quizgen.model.content import Image
from quizgen.model.errors import UserError

MAX_BYTES = 5_000_000
MAX_PIXELS = 25_000_000
MAX_ANIMATION_PIXELS = 100_000_000
_SHRUNK_SIDE = 2000


class ImageError(UserError):
    """An image that cannot be used."""


@lru_cache(maxsize=64)
def load_image(address: str, folder: Path, root: Path) -> Image:
    """The image at an address that is relative to `folder`, and must stay within `root`."""
    name, address = address[:100], address.replace("\\", "/")
    if re.match(r"/|[A-Za-z][\w+.-]*:", address):
        raise ImageError(
            "the image '{name}' is not a relative path. "
            "Copy it into the bank's folder, and give its path from this file.",
            name=name,
        )
    try:
        for spelling in (address, unquote(address)):
            if not (path := (folder / spelling).resolve()).is_relative_to(root.resolve()):
                raise ImageError(
                    "the image '{name}' is outside {bank}. "
                    "Copy it in, or name the whole bank if this is a part of one.",
                    name=name,
                    bank=root,
                )
            if path.is_file():
                break
        else:
            raise ImageError("the image '{name}' does not exist. Give its path from this file.", name=name)
        if path.stat().st_size > MAX_BYTES:
            raise ImageError(
                "the image '{name}' holds more than {most:,} bytes. Save a smaller version of it.",
                name=name,
                most=MAX_BYTES,
            )
        return clean_image(path.read_bytes(), name)
    except OSError as error:
        raise ImageError("the image '{name}' cannot be read: {reason}.", name=name, reason=error.strerror) from None
    except (RuntimeError, ValueError):
        raise ImageError("the image '{name}' cannot be read: its path is not valid.", name=name) from None


def clean_image(data: bytes, name: str = "") -> Image:
    """The file written again from its pixels, since its metadata can name a person, a place or the answer."""
    too_large = ImageError(
        "the image '{name}' has more than {most:,} pixels, or {total:,} in all its frames. Save a smaller version.",
        name=name,
        most=MAX_PIXELS,
        total=MAX_ANIMATION_PIXELS,
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            source = Pillow.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF"])
            # Pillow calls some cameras' JPEG files MPO. Their further frames are previews.
            kind = source.format if source.format in ("PNG", "GIF") else "JPEG"
            count = 1 if kind == "JPEG" else getattr(source, "n_frames", 1)
            pixels = source.width * source.height
            if pixels > MAX_PIXELS or pixels * count > MAX_ANIMATION_PIXELS:
                raise too_large
            first, *rest = map(_upright_pixels, islice(ImageSequence.Iterator(source), count))
            settings: dict[str, Any] = {"quality": 92, "subsampling": 0} if kind == "JPEG" else {}
            if rest:
                # A GIF frame is drawn over the one before, which would show through where it is transparent.
                settings = {"save_all": True, "append_images": rest, "disposal": 2 if kind == "GIF" else 0}
            first.save(cleaned := io.BytesIO(), kind, **settings)
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        raise ImageError(
            "the image '{name}' is damaged, or is not a PNG, JPEG or GIF file. Save it as PNG.", name=name
        ) from None
    # Named after the original, so that the name does not depend on Pillow's version.
    return Image(f"{blake2b(data, digest_size=8).hexdigest()}.{kind.lower()}", cleaned.getvalue(), *first.size)


def _upright_pixels(frame: Pillow.Image) -> Pillow.Image:
    picture = ImageOps.exif_transpose(frame)
    picture.info = {key: frame.info[key] for key in ("transparency", "duration", "loop") if key in frame.info}
    return picture


@lru_cache(maxsize=64)
def shrunk(image: Image, max_bytes: int) -> Image:
    """The image itself if it fits in `max_bytes`, or else a JPEG of it that does."""
    if len(image.data) <= max_bytes:
        return image
    source: Pillow.Image = Pillow.open(io.BytesIO(image.data))
    if source.mode.startswith("I;16"):
        # Pillow's conversion to 8 bits clips instead of scaling.
        source = source.convert("I").point(lambda value: value / 257)
    side = min(max(source.size), _SHRUNK_SIDE)
    source = source.convert("RGBA")
    source.thumbnail((side, side))
    picture = Pillow.alpha_composite(Pillow.new("RGBA", source.size, "white"), source).convert("RGB")
    while True:
        picture.save(jpeg := io.BytesIO(), "JPEG", quality=85)
        if jpeg.tell() <= max_bytes:
            return Image(f"{Path(image.name).stem}-small.jpeg", jpeg.getvalue(), *picture.size, image.description)
        side = side * 4 // 5
        picture.thumbnail((side, side))
