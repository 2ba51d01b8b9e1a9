"""Making one copy. The result depends on the plan and the recipient alone, so any process may make any copy."""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from quizgen.exams.manifest import Entry, entry_of
from quizgen.exams.paper import Copy, Recipient, main_language
from quizgen.exams.print.stacks import SAMPLES, Kind, by_kind, common_length, kind_of
from quizgen.exams.set.chooser import listed
from quizgen.exams.set.copies import copies_for, fingerprints
from quizgen.exams.set.plan import Plan
from quizgen.model.errors import UserError
from quizgen.render.pdf.boxes import Box
from quizgen.render.pdf.copy_length import Front
from quizgen.render.pdf.document import Page
from quizgen.render.pdf.exam import copy_name, exam_pages, front_of, key_pages, key_rows, solution_pages
from quizgen.render.pdf.layout import Layout, PageStyle
from quizgen.render.pdf.text import Typesetter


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

    def __init__(self, job: tuple[Plan, dict[Kind, int]]) -> None:
        """The job is a plan, and the pages that each kind of copy has before its answer sheets."""
        self.plan, self.lengths = job
        self.difficulties = {name: template.difficulty for name, template in self.plan.templates.items()}
        self.layout = _layout(self.plan)


def sampled_lengths(plan: Plan, recipients: Sequence[Recipient]) -> dict[Kind, int]:
    """How many pages each kind of copy should have before its answer sheets, judged by its first few."""
    return {
        kind: common_length(
            [_front(plan, each, _draw(plan, each)[0]) for each in members[:SAMPLES]], plan.blueprint.sides
        )
        for kind, members in by_kind(recipients).items()
    }


def make_copy(maker: CopyMaker, recipient: Recipient, printed: Set[bytes] = frozenset()) -> FinishedCopy:
    """`printed` holds the fingerprints of copies that this one must differ from."""
    plan, layout = maker.plan, maker.layout
    copy, marks = _draw(plan, recipient, printed)
    length = maker.lengths[kind_of(recipient)]
    laid_out = exam_pages(_front(plan, recipient, copy), plan.sheets, length, plan.blueprint.sides)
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


def _front(plan: Plan, recipient: Recipient, copy: Copy) -> Front:
    return front_of(_layout(plan), plan.cover, copy, plan.sheets, recipient.extra_time)


def _layout(plan: Plan) -> Layout:
    return _shared_layout(plan.cover.exam_id, plan.blueprint.fonts, plan.sheets.paper, plan.blueprint.lang)


@lru_cache(maxsize=1)
def _shared_layout(exam_id: str, fonts: tuple[str, ...], paper: tuple[float, float], lang: str) -> Layout:
    """One for each exam, so that forked workers start with the words that the samples have already set."""
    return Layout(Typesetter([Path(font) for font in fonts]), PageStyle(paper), main_language(lang))


def _draw(plan: Plan, recipient: Recipient, printed: Set[bytes] = frozenset()) -> tuple[Copy, frozenset[bytes]]:
    copy = None
    for copy in copies_for(plan.outline, plan.slot_templates, recipient, plan.seed, plan.used):
        if printed.isdisjoint(marks := fingerprints(copy)):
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
