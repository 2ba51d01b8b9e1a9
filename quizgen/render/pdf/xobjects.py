"""Drawings and images that a file holds once, however many pages show them.

Each is an ordinary `Box`, which refers to its content by a digest. The box can be used anywhere in the process that
made it; a finished `Page` carries the content, and so can go to another process.
"""

import io
import re
import warnings
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.glyphs import Glyphs, split_notes

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 50_000_000
_KEPT_SIDE = 2400
"""Pixels along the longer side: the width of a page at 300 dpi."""
_OVERHANG = 1000
"""PDF clips a form to its bounds, whereas a box may draw outside its own."""
_SHOWN = re.compile(r"X[0-9a-f]{16}(?= Do)")


class XObject(Struct, frozen=True):
    """A drawing or image that pages show by its name, with the XObjects and glyphs that it shows in turn."""

    name: str
    entries: dict[str, str | int]
    """Of its stream's dictionary."""
    content: bytes
    glyphs: Glyphs = frozenset()
    parts: tuple["XObject", ...] = ()


_MADE: dict[str, XObject] = {}


def shared(box: Box) -> Box:
    """The same drawing as a Form XObject, for furniture that recurs: call it once and keep the result.

    It stays in memory until the process ends, so it is not for what differs from copy to copy.
    """
    bounds = f"[{-_OVERHANG} {-box.height - _OVERHANG:.0f} {box.width + _OVERHANG:.0f} {_OVERHANG}]"
    entries: dict[str, str | int] = {"Subtype": "/Form", "BBox": bounds, "Filter": "/FlateDecode"}
    operators, glyphs = split_notes(box.operators)
    name = _kept(entries, zlib.compress(operators.encode("ascii")), glyphs, xobjects_in(operators))
    return Box(box.width, box.height, f"/{name} Do ")


def image(source: "Path | bytes | Image", width: float, height: float) -> Box:
    """A raster image, as large as fits `width` × `height` points with its proportions kept.

    `source` is a file, its bytes or a Pillow image. Transparency becomes white, a photo is turned upright, and no
    metadata is kept. Decoding is slow, so keep the box. Raises UserError for a file that is unreadable or too large.
    """
    from PIL import Image, ImageOps

    name = Message("The image {path}", path=source) if isinstance(source, Path) else Message("The image")
    too_large = UserError(
        "{image} has more than {pixels:,} pixels. Save a smaller version of it.", image=name, pixels=MAX_PIXELS
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            if isinstance(source, Path | bytes):
                data = io.BytesIO(source) if isinstance(source, bytes) else source
                source = Image.open(data, formats=["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
            if source.width * source.height > MAX_PIXELS:
                raise too_large
            entries, content = _encoded(ImageOps.exif_transpose(source), source.format == "JPEG")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or Message("it is damaged or not a bitmap")
        raise UserError(
            "{image} cannot be read: {reason}. Use a PNG or JPEG file.", image=name, reason=reason
        ) from None
    across, down = int(entries["Width"]), int(entries["Height"])
    scale = min(width / across, height / down)
    width, height = across * scale, down * scale
    return Box(width, height, f"q {width:.2f} 0 0 {height:.2f} 0 {-height:.2f} cm /{_kept(entries, content)} Do Q ")


def _encoded(picture: "Image", photo: bool) -> tuple[dict[str, str | int], bytes]:
    from PIL import Image

    if picture.mode.startswith("I;16"):
        # Pillow's conversion to 8 bits clips instead of scaling.
        picture = picture.convert("I").point(lambda value: value / 257)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    grey = Image.getmodebase(picture.mode) == "L"
    picture = picture.convert("L" if grey else "RGB")
    picture.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
    entries: dict[str, str | int] = {
        "Subtype": "/Image",
        "Width": picture.width,
        "Height": picture.height,
        "ColorSpace": "/DeviceGray" if grey else "/DeviceRGB",
        "BitsPerComponent": 8,
        "Filter": "/DCTDecode" if photo else "/FlateDecode",
    }
    if not photo:
        return entries, zlib.compress(picture.tobytes())
    picture.info.clear()
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=92)
    return entries, jpeg.getvalue()


def _kept(
    entries: dict[str, str | int], content: bytes, glyphs: Glyphs = frozenset(), parts: tuple[XObject, ...] = ()
) -> str:
    """Registers an XObject, and gives its name."""
    name = "X" + blake2b(repr(entries).encode("ascii") + content, digest_size=8).hexdigest()
    _MADE.setdefault(name, XObject(name, entries, content, glyphs, parts))
    return name


def xobjects_in(operators: str) -> tuple[XObject, ...]:
    return tuple([_MADE[name] for name in dict.fromkeys(_SHOWN.findall(operators))])
