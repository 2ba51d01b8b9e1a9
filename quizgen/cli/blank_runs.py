"""Several blanks answered on one line."""

import re

from quizgen.model.answer import Unreadable
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question

TOO_MANY = Phrase("That is more answers than there are blanks left here.")
_BETWEEN_CELLS = re.compile("[;؛|]")


def spread(question: Question, part: Part, typed: str) -> list[tuple[Part, str]]:
    """The text for this part, or with `;` in it, for this blank and those after it. A `?` leaves one blank."""
    pieces = _BETWEEN_CELLS.split(typed.strip().rstrip(";؛|"))
    if not part.is_blank or len(pieces) == 1 or part.answer.kind in ("grid", "chain"):
        return [(part, typed)]
    own = next(group.parts for group in question.groups if part in group.parts)
    left = own[own.index(part) :]
    if len(pieces) > len(left):
        raise Unreadable(TOO_MANY.spans(question.lang))
    texts = ["" if piece.strip() in ("?", "؟") else piece.strip() for piece in pieces]
    return list(zip(left, texts, strict=False))
