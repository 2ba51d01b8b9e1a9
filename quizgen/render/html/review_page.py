"""The page that shows an exam's review list, with the scan of each doubtful item."""

from collections.abc import Sequence

from quizgen.model.content import CODE, FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.render.html.page import render_page

_PHRASES = {
    "how": Phrase(
        "Fill in the decision column of {table} and run {grade} again, or run {settle}. The decision {ok} accepts "
        "an item's best reading, and {copy_ok} those of all the open answers of copy 12."
    ),
    "unentered": Phrase(
        "Answers in the booklets that nobody has entered yet: {number:,}. They are listed in {table}. For a table to "
        "type them into, run {empty}."
    ),
    "scan": Phrase("The scan of {item}"),
    "best": Phrase("Best reading:"),
    "accept": Phrase("Decide {ok} to accept it."),
    "decide": Phrase("Decide: {choices}."),
}
_TYPED = {
    "table": "review.csv",
    "grade": "quizgen grade EXAM_DIR",
    "settle": "quizgen settle EXAM_DIR ITEM=DECISION",
    "empty": "quizgen grade EXAM_DIR --empty-table FILE",
    "ok": "ok",
    "copy_ok": "c12=ok",
}


def review_page(exam_title: str, items: Sequence[object], lang: str, unentered: int = 0) -> str:
    """`items` are the gradebook's review items, without the booklet's answers that are only `unentered`."""
    typed = {slot: Span(text, CODE | FORMULA) for slot, text in _TYPED.items()}
    title = Phrase("To review: {exam}").text(lang, exam=exam_title)
    return render_page(
        "review.html", lang, title=title, items=items, unentered=unentered, phrases=_PHRASES, typed=typed
    )
