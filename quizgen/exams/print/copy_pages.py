"""Making one copy. The result depends on the plan and the recipient alone, so any process may make any copy."""

from collections.abc import Iterable, Set
from pathlib import Path

from msgspec import Struct

from quizgen.exams.manifest import Entry, entry_of
from quizgen.exams.paper import Copy, Recipient, main_language
from quizgen.exams.set.chooser import listed
from quizgen.exams.set.copies import draw_copy, fingerprints
from quizgen.exams.set.plan import Plan
from quizgen.model.errors import UserError
from quizgen.model.seeds import derive_seed
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.exam import copy_name, exam_pages, key_pages, key_rows, solution_pages
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.text import Typesetter

_ATTEMPTS = 200


class FinishedCopy(Struct, frozen=True):
    recipient: Recipient
    fingerprints: frozenset[bytes]
    bookmark: str
    pages: list[Page]
    sheets: tuple[int, ...]
    """Which of `pages` are answer sheets."""
    solutions: list[Page]
    key: list[Box]
    entry: Entry


class CopyMaker:
    """The templates and typesetter that a process sets up once, to make any copy."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.difficulties = {name: template.difficulty for name, template in plan.templates.items()}
        self.layout = _layout(plan)


def make_copy(maker: CopyMaker, recipient: Recipient, printed: Set[bytes] = frozenset()) -> FinishedCopy:
    """`printed` holds the fingerprints of copies that this one must differ from."""
    plan, layout = maker.plan, maker.layout
    copy, marks = _draw(maker, recipient, printed)
    laid_out = exam_pages(layout, plan.cover, copy, plan.sheets)
    return FinishedCopy(
        recipient=recipient,
        fingerprints=marks,
        bookmark=copy_name(copy, layout.lang),
        pages=laid_out.pages,
        sheets=laid_out.sheets,
        solutions=solution_pages(layout, plan.cover, copy) if plan.blueprint.solutions else [],
        key=key_rows(layout, copy),
        entry=entry_of(copy, maker.difficulties, laid_out.boxes, laid_out.spaces),
    )


def bound_key(plan: Plan, keys: Iterable[list[Box]]) -> list[Page]:
    """The pages of key.pdf, from each copy's rows."""
    return key_pages(_layout(plan), plan.cover, keys)


def _layout(plan: Plan) -> Layout:
    typesetter = Typesetter([Path(font) for font in plan.blueprint.fonts])
    return Layout(typesetter, PageStyle(plan.sheets.paper), main_language(plan.blueprint.lang))


def _draw(maker: CopyMaker, recipient: Recipient, printed: Set[bytes]) -> tuple[Copy, frozenset[bytes]]:
    plan = maker.plan
    for attempt in range(_ATTEMPTS):
        copy = draw_copy(
            plan.outline, plan.slot_templates, recipient, derive_seed(plan.seed, "copy", recipient.number, attempt)
        )
        if copy and printed.isdisjoint(marks := fingerprints(copy)):
            return copy, marks
    # Questions without numbers can differ only in their order, and a few have few orders.
    if copy and all(template.is_single_question for template in plan.templates.values()):
        return copy, marks
    raise UserError(
        "Only {number:,} different copies could be drawn from {value}. Ask for fewer copies, or "
        "choose more topics or templates.",
        number=recipient.number - 1,
        value=listed([slot.template for slot in plan.outline.slots]),
    )
