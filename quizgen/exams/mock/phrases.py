"""What both front ends say about a mock."""

from collections.abc import Sequence

from quizgen.app.study import study_phrases
from quizgen.exams.mock.marked_paper import MarkedPlace
from quizgen.exams.mock.state import Place, Score
from quizgen.model.content import FORMULA, Blocks, Code, Paragraph, Span, Spans, bold
from quizgen.model.phrases import Phrase

TITLE = Phrase("Mock exam")
TIME_LEFT = Phrase("Time left: `{time}`")
POINTS = Phrase("Points: `{points}`")
PENALTY = Phrase("if wrong: `−{penalty}`")
ANSWERED = Phrase("answered")
UNANSWERED = Phrase("no answer")
FLAGGED = Phrase("flagged")
NOT_SAVED = Phrase("Not saved. {hint}")
BLANKS = Phrase("{count} question has no answer: `{numbers}`.", "{count} questions have no answer: `{numbers}`.")
ALL_ANSWERED = Phrase("No question is waiting for an answer.")
CHANGED = Phrase("The bank has changed this question since the mock began, so it is withdrawn and counts neither way.")
CHANGED_SINCE = Phrase("The bank has changed this question since you answered it. Your answer stands.")
ABANDONED = Phrase("The mock was abandoned. None of it counts.")

TIME_UP = Phrase("Time ran out. The paper was marked as it stood.")
SCORE = Phrase("Score: `{points}` of `{maximum}` (`{share}`)")
WAITING = Phrase("Points that wait for your own marking: `{points}`")
OUTCOMES = {
    "right": Phrase("right", context="outcome"),
    "partly-right": Phrase("partly right", context="outcome"),
    "wrong": Phrase("wrong", context="outcome"),
    "blank": Phrase("left blank", context="outcome"),
    "not-reached": Phrase("not reached", context="outcome"),
    "withdrawn": Phrase("withdrawn", context="outcome"),
    "to-mark": Phrase("yours to mark", context="outcome"),
}
SIGNS = {
    "right": "✓",
    "partly-right": "½",
    "wrong": "✗",
    "blank": "✗",
    "not-reached": "–",
    "withdrawn": "–",
    "to-mark": "?",
}
NEXT_REVIEW = Phrase("Your next review starts with what you missed here.")
AS_TEXT = Phrase("The bank no longer has this question as it was, so it is shown as plain text.")
_LISTED = 12


def clock(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".").replace("-", "−")


def worth_spans(place: Place, lang: str) -> Spans:
    penalty = (Span(" · "), *PENALTY.spans(lang, penalty=figure(place.penalty))) if place.penalty else ()
    return (*POINTS.spans(lang, points=figure(place.points)), *penalty)


def status_spans(place: Place, lang: str) -> Spans:
    status = OUTCOMES["withdrawn"] if place.withdrawn else ANSWERED if place.typed else UNANSWERED
    return (*status.spans(lang), *((Span(" · "), *FLAGGED.spans(lang)) if place.flagged else ()))


def blanks_spans(blanks: Sequence[int], lang: str) -> Spans:
    numbers = ", ".join(map(str, blanks[:_LISTED])) + ", …" * (len(blanks) > _LISTED)
    return BLANKS.spans(lang, count=len(blanks), numbers=numbers) if blanks else ALL_ANSWERED.spans(lang)


def score_spans(score: Score, lang: str) -> Spans:
    return SCORE.spans(lang, points=figure(score.points), maximum=figure(score.maximum), share=f"{score.share:.0%}")


def waiting_spans(score: Score, lang: str) -> Spans:
    return WAITING.spans(lang, points=figure(score.waiting)) if score.waiting else ()


def outcome_spans(marked: MarkedPlace, lang: str) -> Spans:
    points = f"{figure(marked.earned)}/{figure(marked.place.points)}"
    worth = () if marked.place.withdrawn else (Span(" · "), Span(points, FORMULA))
    return (Span(f"{SIGNS[marked.outcome]} "), *OUTCOMES[marked.outcome].spans(lang), *worth)


def record_blocks(marked: MarkedPlace, lang: str) -> Blocks:
    """A question that can no longer be built, as the log keeps it."""
    record, typed = marked.place.entry.question, marked.place.typed
    lines = [*(part.prompt for part in record.parts or ()), *(f"{each.label}) {each.text}" for each in record.options)]
    return (
        Paragraph(AS_TEXT.spans(lang)),
        *_text_blocks("\n\n".join([record.prompt, *lines])),
        *([Paragraph(study_phrases.GIVEN.spans(lang, answer=(Span(typed),)))] if typed else []),
        Paragraph(study_phrases.ANSWER.spans(lang, answer=bold((Span(record.answer),)))),
        *(Paragraph(study_phrases.MISTAKE.spans(lang, name=name)) for name in marked.mistakes),
        *_text_blocks(record.solution),
    )


def _text_blocks(text: str) -> Blocks:
    """Only tables and grids have several lines."""
    return tuple([Code(each) if "\n" in each else Paragraph((Span(each),)) for each in text.split("\n\n") if each])
