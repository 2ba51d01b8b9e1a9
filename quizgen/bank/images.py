"""The images of a bank, which are kept as upright pixels with no metadata."""

import io
import re
import warnings
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from quizgen.model.content import Image

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MAX_BYTES = 5_000_000
MAX_PIXELS = 25_000_000
MAX_ANIMATION_PIXELS = 100_000_000
_SHRUNK_SIDE = 2000
_COPY_IT = "Copy it into the bank's folder, and give its path from this file."


class ImageError(ValueError):
    """Its message completes "the image ..."."""


@lru_cache(maxsize=64)
def load_image(address: str, folder: Path, root: Path) -> Image:
    """`address` is relative to `folder`, and must stay within `root`."""
    address = address.replace("\\", "/")
    if re.match(r"/|[A-Za-z][\w+.-]*:", address):
        raise ImageError(f"is not a relative path. {_COPY_IT}")
    try:
        for spelling in (address, unquote(address)):
            if not (path := (folder / spelling).resolve()).is_relative_to(root.resolve()):
                raise ImageError(f"is outside {root}. Copy it in, or name the whole bank if this is a part of one.")
            if path.is_file():
                break
        else:
            raise ImageError("does not exist. Give its path from this file.")
        if path.stat().st_size > MAX_BYTES:
            raise ImageError(f"holds more than {MAX_BYTES:,} bytes. Save a smaller version of it.")
        return clean_image(path.read_bytes())
    except ImageError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise ImageError(f"cannot be read: {getattr(error, 'strerror', 'its path is not valid')}.") from None


def clean_image(data: bytes) -> Image:
    """The file written again from its pixels, since its metadata can name a person, a place or the answer."""
    from PIL import Image as Pillow
    from PIL import ImageSequence

    too_large = ImageError(
        f"has more than {MAX_PIXELS:,} pixels, or {MAX_ANIMATION_PIXELS:,} in all its frames. Save a smaller version."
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
    except ImageError:
        raise
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        raise ImageError("is damaged, or is not a PNG, JPEG or GIF file. Save it as PNG.") from None
    # Named after the original, so that the name does not depend on Pillow's version.
    return Image(f"{blake2b(data, digest_size=8).hexdigest()}.{kind.lower()}", cleaned.getvalue(), *first.size)


def _upright_pixels(frame: "Picture") -> "Picture":
    from PIL import ImageOps

    picture = ImageOps.exif_transpose(frame)
    picture.info = {key: frame.info[key] for key in ("transparency", "duration", "loop") if key in frame.info}
    return picture


@lru_cache(maxsize=64)
def shrunk(image: Image, max_bytes: int) -> Image:
    """The image itself if it fits in `max_bytes`, or else a JPEG of it that does."""
    if len(image.data) <= max_bytes:
        return image
    from PIL import Image as Pillow

    source: Picture = Pillow.open(io.BytesIO(image.data))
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
