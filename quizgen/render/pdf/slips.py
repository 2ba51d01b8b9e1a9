"""Sign-in slips to cut apart and hand out."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from quizgen.model.content import BOLD, CODE, FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.render.pdf.boxes import Box, beside, gap, rectangle, stack
from quizgen.render.pdf.document import Document, page_of
from quizgen.render.pdf.layout import A4, Layout, PageStyle
from quizgen.render.pdf.pages import dotted
from quizgen.render.pdf.qr import qr_code
from quizgen.render.pdf.text import Typesetter

TITLE = Phrase("Sign-in slips")
HOW = Phrase("Scan the square, or open this address and type the code.")
PRIVATE = Phrase("Keep this to yourself: it signs in as you.")
# Six fit on both A4 and Letter.
_PER_PAGE, _WIDTH, _HEIGHT, _CODE, _PADDING = 6, 520, 120, 88, 16


class Slip(Struct, frozen=True):
    """What one student needs to sign in: `link` goes in the QR code, and `address` and `token` are typed."""

    name: str
    student_id: str
    lang: str
    link: str
    address: str
    token: str


def write_slips(path: Path, class_name: str, lang: str, slips: Sequence[Slip]) -> None:
    layout = Layout(Typesetter(), PageStyle(), lang)
    document = Document(path, TITLE.text(lang), lang)
    for start in range(0, len(slips), _PER_PAGE):
        on_page = slips[start : start + _PER_PAGE]
        boxes = [_slip(layout.variant(slip.lang, layout.em), class_name, slip) for slip in on_page]
        document.add([page_of(A4, stack(boxes).at((A4[0] - _WIDTH) / 2, 40))])
    document.save()


def _slip(layout: Layout, class_name: str, slip: Slip) -> Box:
    width = _WIDTH - _CODE - 3 * _PADDING
    code = " ".join(slip.token[start : start + 4] for start in range(0, len(slip.token), 4))
    labels = [
        layout.label((Span(slip.name, BOLD),), 1.25),
        layout.label(dotted((Span(slip.student_id, FORMULA),) if slip.student_id else (), (Span(class_name),)), 0.9),
        gap(3),
        layout.phrase(HOW, 0.9),
        layout.label((Span(slip.address, FORMULA | CODE),)),
        layout.label((Span(code, FORMULA | CODE | BOLD),)),
        layout.phrase(PRIVATE, 0.8),
    ]
    text = stack([layout.row(label, width) for label in labels])
    body = beside([qr_code(slip.link, _CODE, "M"), text], _PADDING, layout.right_to_left, drop=0.5)
    outline = f"q [3 3] 0 d 0.5 G {rectangle(0, 0, _WIDTH, _HEIGHT, line=0.5)}Q "
    return Box(_WIDTH, _HEIGHT, outline + body.at(_PADDING, (_HEIGHT - body.height) / 2))
