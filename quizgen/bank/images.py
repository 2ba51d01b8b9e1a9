"""Image files of a bank."""

import io
import re
import warnings
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from urllib.parse import unquote

from quizgen.model.content import Image

MAX_BYTES = 5_000_000
MAX_PIXELS = 25_000_000
_COPY_IT = "Copy it into the bank's folder, and give its path from this file."


class ImageError(ValueError):
    pass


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
        return _decoded(path.read_bytes())
    except ImageError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise ImageError(f"cannot be read: {getattr(error, 'strerror', 'its path is not valid')}.") from None


def _decoded(data: bytes) -> Image:
    from PIL import Image as Pillow
    from PIL import ImageOps

    too_large = ImageError(f"has more than {MAX_PIXELS:,} pixels. Save a smaller version of it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Pillow.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF"])
            fits = picture.width * picture.height <= MAX_PIXELS
            size = ImageOps.exif_transpose(picture).size if fits else None
    except Pillow.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise ImageError("is damaged, or is not a PNG, JPEG or GIF file. Save it as PNG.") from None
    if not size:
        raise too_large
    # Pillow calls some cameras' JPEG files MPO.
    extension = {"PNG": "png", "GIF": "gif"}.get(picture.format or "", "jpeg")
    return Image(f"{blake2b(data, digest_size=8).hexdigest()}.{extension}", data, *size)
