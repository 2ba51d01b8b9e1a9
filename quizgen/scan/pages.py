"""Files to grey pictures, one page at a time."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from PIL import Image, ImageOps, UnidentifiedImageError

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.scan.readings import PageRef, UnreadableFile

MAX_PAGES = 50_000
"""In one file."""
MAX_PIXELS = 120_000_000
"""A3 at 600 dpi has 70 million."""
FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP")
_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
ENOUGH_SIDE = 1500
"""Larger pictures are shrunk by a whole factor, as long as their shorter side keeps this many pixels."""
_RENDERED_SIDE = 2100
_TOO_LARGE = Message("It has over {millions} million pixels. Scan it at 200 or 300 dpi.", millions=MAX_PIXELS // 10**6)


def list_pages(paths: Iterable[Path]) -> tuple[list[PageRef], list[UnreadableFile]]:
    """The pages of the files, and the files that cannot be opened. No pixels are decoded."""
    pages: list[PageRef] = []
    unreadable = []
    for path in {path.resolve(): path for path in paths}.values():
        try:
            count = _count(path)
            pages += [PageRef(str(path), index, count) for index in range(count)]
        except UserError as error:
            unreadable.append(UnreadableFile(str(path), error.message))
    return pages, unreadable


def load_page(page: PageRef) -> Image.Image:
    path = Path(page.path)
    with _opening():
        return _pdf_page(path, page.index) if _is_pdf(path) else _image_page(path, page.index)


def files_in(folder: Path) -> list[Path]:
    """A folder's files to any depth, in counting order, less those that are hidden or that systems leave."""
    found = [
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in file.relative_to(folder).parts)
    ]
    return sorted(found, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(file)))


def _count(path: Path) -> int:
    with _opening():
        if _is_pdf(path):
            with closing(pdfium.PdfDocument(path)) as document:
                count = len(document)
        else:
            with Image.open(path, formats=FORMATS) as image:
                # The further frames of a phone's JPEG are previews and depth maps.
                count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if count > MAX_PAGES:
        raise UserError("It has over {max_pages:,} pages. Split it.", max_pages=MAX_PAGES)
    return count


@contextmanager
def _opening() -> Iterator[None]:
    """Turns whatever a decoder raises into a UserError that says what to do."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Pillow only warns of a TIFF that breaks off, and would drop its later pages.
            warnings.filterwarnings("error", "Corrupt EXIF data", module="PIL.TiffImagePlugin")
            yield
    except UserError:
        raise
    except UnidentifiedImageError:
        raise UserError("It is not a PDF, PNG, JPEG or TIFF, or it is damaged. Save it as one of these.") from None
    except Image.DecompressionBombError:
        raise UserError(_TOO_LARGE) from None
    except Exception as error:  # The decoders raise nearly anything on damaged data.
        if isinstance(error, OSError) and error.strerror:
            raise UserError("It cannot be opened: {reason}.", reason=error.strerror) from None
        if isinstance(error, pdfium.PdfiumError) and "password" in str(error).lower():
            raise UserError("It needs a password. Save it without one.") from None
        raise UserError("It is damaged or incomplete. Copy or scan it again.") from None


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UserError(_TOO_LARGE)


def _image_page(path: Path, index: int) -> Image.Image:
    with Image.open(path, formats=FORMATS) as image:
        image.seek(index)
        return _decoded(image)


def _decoded(image: Image.Image) -> Image.Image:
    """The current frame, upright and in 8-bit grey on white."""
    _check_size(*image.size)
    image.draft("L", (ENOUGH_SIDE, ENOUGH_SIDE))
    image.load()
    across, down = map(float, image.info.get("dpi", (0, 0))) if image.format == "TIFF" else (0, 0)
    if across > 0 and down > 0 and 1.4 < across / down < 2.5:
        # A fax has oblong pixels.
        image = image.resize((image.width, round(image.height * across / down)))
    with warnings.catch_warnings(action="ignore"):
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value / 256)
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "L" else image.convert("L")


def _pdf_page(path: Path, index: int) -> Image.Image:
    with closing(pdfium.PdfDocument(path)) as document:
        document.init_forms()
        page = document[index]
        for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(*image.get_px_size())
        if scan := _only_scan(page):
            extracted: Image.Image = scan.get_bitmap().to_pil()
            return extracted.convert("L")
        rendered: Image.Image = page.render(_RENDERED_SIDE / max(page.get_size()), grayscale=True).to_pil()
        return rendered.copy()


def _only_scan(page: pdfium.PdfPage) -> pdfium.PdfImage | None:
    """The picture, if the page shows nothing else. The hidden text that a scanner's OCR adds does not count."""
    raw = pdfium.raw
    if raw.FPDFPage_GetAnnotCount(page):
        return None
    shown = []
    for part in page.get_objects(max_depth=1):
        if raw.FPDFTextObj_GetTextRenderMode(part) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            shown.append(part)
        if len(shown) > 1:
            return None
    if not shown or not isinstance(shown[0], pdfium.PdfImage):
        return None
    a, b, c, d, _, _ = shown[0].get_matrix().get()
    width, height = shown[0].get_px_size()
    # A flipped picture, or a fax with its oblong pixels, is only right as drawn.
    flipped = a * d <= b * c
    in_proportion = math.isclose(math.hypot(a, b) * height, math.hypot(c, d) * width, rel_tol=0.1)
    return shown[0] if in_proportion and not flipped else None
