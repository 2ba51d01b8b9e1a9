"""The reading of one page: find the sheet, line it up, judge its bubbles and spell its answers."""

import io
import math
from collections.abc import Collection
from itertools import islice

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageFilter, ImageOps

from quizgen.exams.sheets import Area, Bubble, SheetCode, SheetPlan
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.scan import corners, landmarks
from quizgen.scan.alignment import WHICH_SHEET, Aligned, align
from quizgen.scan.answers import read_grid, read_options
from quizgen.scan.greys import is_dithered, is_two_tone
from quizgen.scan.handwriting import writing_above, writing_beside
from quizgen.scan.judgement import MarkKind, judge
from quizgen.scan.landmarks import FoundCode, Square
from quizgen.scan.pages import ENOUGH_SIDE, load_page
from quizgen.scan.placement import Placement
from quizgen.scan.readings import Marks, PageReading, PageRef, PageStatus
from quizgen.scan.streaks import without_hairlines

_LEAST_SIDE, _THUMBNAIL_SIDE = 400, 1200
_MOST_OBLONG = 5
"""How many times as long as it is wide a picture of a page may be."""
_DOTS_ACROSS = 1700
"""The width in pixels at which a dithered scan is blurred by one pixel."""
_NAME_HEIGHT, _LETTER_WIDTH = 56.0, 14.0
_TWO_SHEETS = Message("The picture holds more than one answer sheet. Take one picture of each.")
_CROPPED = Message("This looks like part of an answer sheet. Scan it again, with its code and corner squares showing.")
_NO_CODE = Message("The code cannot be read. Say which copy this is: its number is printed at the top and the foot.")
_NO_SHEET = PageReading(source="", status="not a sheet")


def read_page(
    page: PageRef, plan: SheetPlan, exam_id: str, show: Collection[int] = (), make_ups: Collection[str] = ()
) -> PageReading:
    """Reads one page of a file. A bad file gives an unreadable page, not an error.

    The questions in `show` (0 is the id grid) get a picture even if they are clear. To compare two differing scans of
    one sheet, read both again with the questions on which they differ.
    """
    try:
        return replace(read_picture(load_page(page), plan, exam_id, show, make_ups), source=page.source)
    except UserError as error:
        reason = error.message
    except (ValueError, ArithmeticError, IndexError) as error:
        # Geometry can break down on a picture that is no page, which must not cost the pile its grades.
        reason = Message("The picture could not be measured ({error}). Scan it again.", error=error)
    return PageReading(source=page.source, status="unreadable", reason=reason)


def read_picture(
    picture: Image.Image, plan: SheetPlan, exam_id: str, show: Collection[int] = (), make_ups: Collection[str] = ()
) -> PageReading:
    def refused(reason: Message, code: SheetCode | None = None, status: PageStatus = "unreadable") -> PageReading:
        whole = _png(picture.reduce(math.ceil(max(picture.size) / _THUMBNAIL_SIDE)))
        return PageReading(source="", status=status, reason=reason, code=code, picture=whole)

    if min(picture.size) < _LEAST_SIDE:
        return refused(Message("The picture is too small to read. Scan at 150 dpi or more."))
    if max(picture.size) > _MOST_OBLONG * min(picture.size):
        return refused(Message("The picture is too long and narrow to be one page. Scan each sheet by itself."))
    picture = without_hairlines(picture)
    two_tone = is_two_tone(picture)
    no_greys = two_tone and not is_dithered(picture)
    if (shrink := min(picture.size) // ENOUGH_SIDE) > 1:
        picture = picture.reduce(shrink)
    elif two_tone:
        # A dithered scan has its greys in the density of its dots.
        picture = picture.filter(ImageFilter.BoxBlur(min(picture.size) / _DOTS_ACROSS))
    factor = landmarks.search_factor(picture)
    small = picture.reduce(factor)
    squares = landmarks.find_squares(small, factor)
    codes, pages = landmarks.find_codes(small, factor)
    if not codes:
        codes, in_full = landmarks.find_codes(picture)
        pages += in_full
    if len({found.code for found in codes}) > 1:
        return refused(_TWO_SHEETS)
    found = codes[0] if codes else None
    if not found and not corners.look_like_corners(squares, plan):
        if np.quantile(np.asarray(small)[::4, ::4], 0.95) < 40:
            return refused(Message("The picture is too dark to read. Scan it again."))
        return refused(_CROPPED) if not pages and landmarks.shows_circles(small) else _NO_SHEET
    found = found or _code_by_corners(picture, squares, plan)
    code = found.code if found else None
    if code and code.exam_id not in (exam_id, *make_ups):
        reason = Message(
            "The sheet belongs to exam {other}, and this is exam {exam}.", other=code.exam_id, exam=exam_id
        )
        return refused(reason, code, "other exam")
    plan, aligned = _lined_up(picture, squares, found, plan)
    if isinstance(aligned, Message):
        # A question page may have squares too, such as boxes that were blacked out.
        return _NO_SHEET if pages and not code else refused(aligned, code)
    if len(codes) > 1 or corners.show_another_sheet(squares, aligned.placement, plan):
        return refused(_TWO_SHEETS)
    reading = _read_marks(picture, aligned, plan, show, no_greys)
    if code:
        return replace(reading, code=code)
    margin, bottom = plan.panel.x, plan.panel.top - _NAME_HEIGHT
    area = Area(margin, bottom, plan.paper[0] - 2 * margin, plan.paper[1] - margin - bottom)
    head = _crop(picture, aligned.placement, area)
    return replace(
        reading, status="unidentified", reason=_NO_CODE, picture=head, name_picture=reading.name_picture or head
    )


def _lined_up(
    picture: Image.Image, squares: list[Square], found: FoundCode | None, plan: SheetPlan
) -> tuple[SheetPlan, Aligned | Message]:
    """The sheet's own plan and its alignment. Large print is read as a usual sheet on smaller paper, seen closer."""
    sizes = [plan.of_size(found.code.large_print)] if found else filter(None, (plan, plan.large_print))
    plans = [size.scaled(1 / size.scale) for size in sizes]
    tried = [(each, align(picture, squares, found, each)) for each in plans]
    fits = [each for each in tried if isinstance(each[1], Aligned)]
    return (plan, WHICH_SHEET) if len(fits) > 1 else (fits or tried)[0]


def _code_by_corners(picture: Image.Image, squares: list[Square], plan: SheetPlan) -> FoundCode | None:
    """Looks for the code where the corners put it. A blurred or slanted one often reads once straightened."""
    area, scale = _widened(plan.code, 20), 3
    for placement, _ in islice(corners.guesses(squares, None, plan), 8):
        flat = ImageOps.autocontrast(placement.cut(picture, area, scale))
        for attempt in (ImageFilter.UnsharpMask(4, 150, 0), ImageFilter.GaussianBlur(1.5)):
            if codes := landmarks.find_codes(flat.filter(attempt)).sheets:
                points = [(area.x + x / scale, area.top - y / scale) for x, y in codes[0].corners]
                return FoundCode(codes[0].code, tuple(map(placement.pixel, points)))
    return None


def _read_marks(
    picture: Image.Image, aligned: Aligned, plan: SheetPlan, show: Collection[int], no_greys: bool
) -> PageReading:
    """The answers and the id on an aligned sheet, with a picture of each that is in doubt."""
    placement, sheet, bubbles, samples = aligned
    judgement = judge(samples.patches, samples.seen, bubbles, no_greys)
    judged: dict[int, list[tuple[Bubble, MarkKind]]] = {}
    for bubble, kind in zip(bubbles, judgement.kinds, strict=True):
        judged.setdefault(bubble.question, []).append((bubble, kind))

    def marks(question: int, form: str, area: Area) -> Marks:
        own = judged[question]
        if form == "number":
            read = read_grid(question, own, judgement.visibility)
            # A missing id is raised later, if the copy needs one.
            if not read.doubt and (question or read.text):
                read = replace(read, doubt=writing_above(picture, placement, area, own))
        else:
            read = read_options(question, own, form == "several", judgement.visibility)
            if not read.doubt and not read.labels:
                read = replace(read, doubt=writing_beside(picture, placement, own))
                area = replace(area, width=area.width + _LETTER_WIDTH)
        return replace(read, picture=_crop(picture, placement, area)) if read.doubt or question in show else read

    fields = sorted((field for field in plan.fields if field.sheet == sheet), key=lambda field: field.question)
    answers = tuple(marks(field.question, field.form, field.area) for field in fields)
    reading = PageReading(source="", status="sheet", sheet=sheet, answers=answers)
    if plan.id_area and 0 in judged:
        name = _crop(picture, placement, replace(plan.panel, y=plan.panel.top - _NAME_HEIGHT, height=_NAME_HEIGHT), 1.4)
        return replace(reading, student_id=marks(0, "number", plan.id_area), name_picture=name)
    return reading


def _widened(area: Area, margin: float) -> Area:
    return Area(area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin)


def _crop(picture: Image.Image, placement: Placement, area: Area, scale: float = 2) -> bytes:
    return _png(placement.cut(picture, _widened(area, 8), scale))


def _png(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    # Thirty-two greys show an erasure, and drop the grain that would double the size.
    picture.point(lambda grey: grey | 7).save(content, "PNG", compress_level=2)
    return content.getvalue()
