"""What a learner is told about an exam that is too near, and about skills that are resting."""

from datetime import date

from quizgen.app.study.outlook import Rest, Shortfall
from quizgen.model.content import FORMULA, Span, Spans, sentences
from quizgen.model.phrases import Phrase

MAX_RESTS = 4

TODAY = Phrase("today")
TOMORROW = Phrase("tomorrow")
TOO_SHORT = Phrase(
    "There is not enough time before the exam: meeting every skill takes {count} minute a night.",
    "There is not enough time before the exam: meeting every skill takes {count} minutes a night.",
)
WITH_LESSONS = Phrase(
    "If you read every lesson too, allow {count} minute.", "If you read every lesson too, allow {count} minutes."
)
SET_MINUTES = Phrase("To make the time, run `'quizgen settings --minutes {minutes}'`.")
HURRIED = Phrase("The exam is near, so your review time goes on questions. Lessons come on top, and you can skip them.")
RESTS = Phrase("“{title}” has been hard going, so it is having a rest. Next try: {when}.")
HOLDS_BACK = Phrase("{count} skill that builds on it will wait.", "{count} skills that build on it will wait.")
MORE_REST = Phrase("{count} more skill is resting.", "{count} more skills are resting.")
LEARN_NOW = Phrase("To go through it again sooner, run `'quizgen learn {skill}'`.")


def day_spans(day: date, today: date, lang: str) -> Spans:
    if (day - today).days > 1:
        return (Span(day.isoformat(), FORMULA),)
    return (TOMORROW if day > today else TODAY).spans(lang)


def shortfall_lines(short: Shortfall | None, lang: str, commands: bool = False) -> list[Spans]:
    """With `commands`, for a terminal."""
    if short is None:
        return []
    advice = SET_MINUTES.spans(lang, minutes=short.minutes_needed) if commands else ()
    needed = TOO_SHORT.spans(lang, count=short.minutes_needed)
    return [sentences(needed, WITH_LESSONS.spans(lang, count=short.minutes_with_lessons), advice)]


def rest_lines(rests: list[Rest], today: date, lang: str, commands: bool = False) -> list[Spans]:
    """With `commands`, for a terminal."""
    lines = [
        sentences(
            RESTS.spans(lang, title=rest.title, when=day_spans(rest.until, today, lang)),
            HOLDS_BACK.spans(lang, count=rest.holds_back) if rest.holds_back else (),
            LEARN_NOW.spans(lang, skill=rest.skill) if commands and rest is rests[0] else (),
        )
        for rest in rests[:MAX_RESTS]
    ]
    return [*lines, MORE_REST.spans(lang, count=len(rests) - MAX_RESTS)] if len(rests) > MAX_RESTS else lines
