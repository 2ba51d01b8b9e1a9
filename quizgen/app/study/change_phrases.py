"""What a learner is told about settings, an undone answer and suspended skills."""

from collections.abc import Mapping

from msgspec.structs import asdict

from quizgen.learning.settings import Settings
from quizgen.model.content import FORMULA, Blocks, Bullets, Paragraph, Span, Table
from quizgen.model.phrases import Phrase

COLUMNS = (Phrase("Setting"), Phrase("Value"), Phrase("Option"))
SETTINGS = {
    "retention": Phrase("Recall to keep"),
    "minutes": Phrase("Minutes a review"),
    "new_skills": Phrase("New skills a day"),
    "lang": Phrase("Language"),
    "rollover_hour": Phrase("Hour a day starts"),
    "exam_date": Phrase("Exam date"),
    "units": Phrase("Units to study"),
}
UNDONE = Phrase("Undone: your answer to “{title}”: `{typed}`")
SUSPENDED = Phrase("Suspended skills:")
NONE_SUSPENDED = Phrase("No skill is suspended.")


def settings_blocks(settings: Settings) -> Blocks:
    lang = settings.lang
    rows = tuple(
        (SETTINGS[key].spans(lang), (Span(_as_typed(value), FORMULA),), (Span(_option(key), FORMULA),))
        for key, value in asdict(settings).items()
    )
    return (Table(tuple(column.spans(lang) for column in COLUMNS), rows),)


def undone_blocks(title: str, typed: str | None, lang: str) -> Blocks:
    return (Paragraph(UNDONE.spans(lang, title=title, typed=typed or "?")),)


def suspended_blocks(titles: Mapping[str, str], lang: str) -> Blocks:
    if not titles:
        return (Paragraph(NONE_SUSPENDED.spans(lang)),)
    skills = tuple(Phrase("`{id}`: {title}").spans(lang, id=id, title=title) for id, title in titles.items())
    return Paragraph(SUSPENDED.spans(lang)), Bullets(skills)


def _option(key: str) -> str:
    return "--unit" if key == "units" else f"--{key.replace('_', '-')}"


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value) or "all"
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
