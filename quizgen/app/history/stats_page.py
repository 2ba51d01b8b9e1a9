"""Progress as one self-contained web page."""

from datetime import date
from pathlib import Path

from markupsafe import Markup

from quizgen.app.history import stats_phrases as words
from quizgen.app.history.stats import Stats
from quizgen.app.saving import save_sealed
from quizgen.app.study.learner import Learner
from quizgen.app.study.outlook_phrases import TODAY, shortfall_lines
from quizgen.formats.seals import MARKUP_COMMENT, sealed
from quizgen.model.languages import is_right_to_left
from quizgen.render.html.charts import Point, column_chart, heat_map, meter
from quizgen.render.html.page import render_page

_WEEKS = 26
_GENERATOR = "quizgen stats"
_KIND = "progress page"


def stats_page(learner: Learner, stats: Stats, lang: str) -> str:
    weeks = words.calendar_weeks(stats.today, _WEEKS)
    known = {mistake.id: learner.bank.mistake(mistake.id, lang) for mistake in stats.mistakes}
    return render_page(
        "stats.html",
        lang,
        title=words.TITLE.text(lang),
        generator=_GENERATOR,
        stats=stats,
        words=words,
        notices=shortfall_lines(stats.shortfall, lang),
        meter=meter,
        is_right_to_left=is_right_to_left,
        feedback={id: mistake.feedback if mistake else () for id, mistake in known.items()},
        calendar=_calendar(stats, weeks, lang),
        calendar_key=words.calendar_key(stats, weeks[0][0], lang),
        load=_load(stats, lang),
    )


def save_page(page: str, path: Path, force: bool) -> None:
    save_sealed(path, sealed(page.encode(), MARKUP_COMMENT, _KIND), _KIND, force)


def _calendar(stats: Stats, weeks: list[list[date]], lang: str) -> Markup:
    def point(day: date) -> Point:
        count = stats.calendar.get(day, 0)
        return Point(count, f"\u2066{day}\u2069 · {words.ANSWERS.text(lang)}: {count:,}")

    months = words.MONTHS.text(lang).split()
    return heat_map(
        [[point(day) for day in week] for week in weeks],
        words.WEEKDAYS.text(lang).split(),
        {index: months[day.month - 1] for index, week in enumerate(weeks) for day in week if day.day == 1},
        words.CALENDAR.text(lang),
        lang,
    )


def _load(stats: Stats, lang: str) -> Markup:
    months = words.MONTHS.text(lang).split()
    points = [
        Point(
            count,
            f"\u2066{day}\u2069 · {words.SKILLS.text(lang)}: {count}",
            TODAY.text(lang) if day == stats.today else f"{day.day} {months[day.month - 1]}",
        )
        for day, count in stats.load.items()
    ]
    return column_chart(points, words.LOAD.text(lang), lang)
