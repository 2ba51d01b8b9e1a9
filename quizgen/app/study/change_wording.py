"""What a learner is told about settings, an undone answer and suspended skills."""

from collections.abc import Mapping

from msgspec.structs import asdict

from quizgen.learning.settings import Settings
from quizgen.model.content import FORMULA, Blocks, Bullets, Paragraph, Span, Table
from quizgen.model.phrases import Phrase

COLUMNS = (Phrase(en="Setting", ar="الإعداد"), Phrase(en="Value", ar="القيمة"), Phrase(en="Option", ar="الخيار"))
SETTINGS = {
    "retention": Phrase(en="Recall to keep", ar="نسبة التذكر"),
    "minutes": Phrase(en="Minutes a review", ar="دقائق المراجعة"),
    "new_skills": Phrase(en="New skills a day", ar="مهارات جديدة يومياً"),
    "lang": Phrase(en="Language", ar="اللغة"),
    "rollover_hour": Phrase(en="Hour a day starts", ar="ساعة بدء اليوم"),
    "exam_date": Phrase(en="Exam date", ar="موعد الاختبار"),
}
UNDONE = Phrase(en="Undone: your answer to “{title}”: `{typed}`", ar="تم التراجع عن إجابتك في «{title}»: `{typed}`")
SUSPENDED = Phrase(en="Suspended skills:", ar="المهارات المعلّقة:")
NONE_SUSPENDED = Phrase(en="No skill is suspended.", ar="لا توجد مهارات معلّقة.")
SKILL = Phrase(en="`{id}`: {title}", ar="`{id}`: {title}")


def settings_blocks(settings: Settings) -> Blocks:
    lang = settings.lang
    rows = tuple(
        (SETTINGS[key].spans(lang), (Span(_as_typed(value), FORMULA),), (Span(f"--{key.replace('_', '-')}", FORMULA),))
        for key, value in asdict(settings).items()
    )
    return (Table(tuple(column.spans(lang) for column in COLUMNS), rows),)


def undone_blocks(title: str, typed: str | None, lang: str) -> Blocks:
    return (Paragraph(UNDONE.spans(lang, title=title, typed=typed or "?")),)


def suspended_blocks(titles: Mapping[str, str], lang: str) -> Blocks:
    if not titles:
        return (Paragraph(NONE_SUSPENDED.spans(lang)),)
    skills = tuple(SKILL.spans(lang, id=id, title=title) for id, title in titles.items())
    return Paragraph(SUSPENDED.spans(lang)), Bullets(skills)


def _as_typed(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
