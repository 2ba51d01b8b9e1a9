"""Progress in words, and as content for a terminal. The page in `stats_page` uses the same words."""

from datetime import date, timedelta
from math import ceil
from unicodedata import bidirectional

from quizgen.app.history.stats import Example, SkillReport, Stats
from quizgen.app.study.outlook_phrases import day_spans, shortfall_lines
from quizgen.model.content import FORMULA, Block, Bullets, Paragraph, Span, Spans, Table, bold, logged_spans
from quizgen.model.phrases import Phrase

TITLE = Phrase("Study progress")
NO_HISTORY = Phrase("No answers yet for the learner '{learner}'. Start with `'quizgen drill'`.")
ANSWERS = Phrase("Answers")
RIGHT = Phrase("Right")
SKILLS_STARTED = Phrase("Skills started", context="by you")
STREAK = Phrase("Days in a row")
LONGEST = Phrase("Longest streak")

BY_TOPIC = Phrase("Mastery by topic")
MASTERY_MEANS = Phrase(
    "Mastery is your estimated chance of a right answer. "
    "A kind of question counts as 0 until you get it right without help."
)
COVERAGE = Phrase("Kinds of question answered rightly: `{kinds}`. Skills mastered: `{skills}`.")
KINDS_RIGHT = Phrase("Kinds right")
STUCK = Phrase("Stuck on")
STUCK_MEANS = Phrase("These keep going wrong. Read the lesson again, or ask your instructor.")
TOPIC = Phrase("Topic")
MASTERY = Phrase("Mastery")
STARTED = Phrase("Started")
DUE_NOW = Phrase("Due now")

MISTAKES_HELD = Phrase("Mistakes to watch")
NO_MISTAKES = Phrase("No mistake stands out at present.")
LIKELY = Phrase("({probability:.0%} likely)")
SEEN_ON = Phrase("Last seen on {day}:")
YOU_GAVE = Phrase("Your answer: {answer}")
RIGHT_ANSWER = Phrase("Right answer: {answer}")

CALENDAR = Phrase("Study calendar")
CALENDAR_KEY = Phrase("From {first} to {last}. Most answers in a day: {most:,}.")
WEEKDAYS = Phrase("Mon Tue Wed Thu Fri Sat Sun")
MONTHS = Phrase("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
LOAD = Phrase("Coming reviews")
LOAD_MEANS = Phrase("Each started skill counts once, on the day it is next due.")

SKILLS = Phrase("Skills")
SKILL = Phrase("Skill")
DUE = Phrase("Due")
SUSPENDED = Phrase("suspended")
ORPHANS = Phrase("Kept in your history, but not in this bank")

_WEEKS, _BAR, _SHADES = 16, 12, "·░▒▓█"


def totals(stats: Stats) -> list[tuple[Phrase, str]]:
    return [
        (ANSWERS, f"{stats.answers:,}"),
        (RIGHT, f"{stats.right / stats.answers:.0%}"),
        (SKILLS_STARTED, f"{len(stats.skills)}/{len(stats.skills) + stats.unseen}"),
        (STREAK, f"{stats.streak:,}"),
        (LONGEST, f"{stats.longest_streak:,}"),
    ]


def coverage(stats: Stats, lang: str) -> Spans:
    topics = stats.topics
    kinds = f"{sum(topic.templates_right for topic in topics)}/{sum(topic.templates for topic in topics)}"
    skills = f"{sum(topic.mastered for topic in topics)}/{sum(topic.skills for topic in topics)}"
    return COVERAGE.spans(lang, kinds=kinds, skills=skills)


def calendar_weeks(today: date, count: int) -> list[list[date]]:
    """The days of the last `count` weeks, oldest first and each from Monday."""
    days = [today - timedelta(back) for back in range(7 * (count - 1) + today.weekday(), -1, -1)]
    return [days[start : start + 7] for start in range(0, len(days), 7)]


def calendar_key(stats: Stats, first: date, lang: str) -> Spans:
    return CALENDAR_KEY.spans(lang, first=first, last=stats.today, most=_busiest(stats, first))


def skills_table(stats: Stats, lang: str) -> Table:
    titles = {topic.topic: topic.title for topic in stats.topics}
    rows = tuple(
        (
            (Span(titles[skill.topic]),),
            (Span(skill.title),),
            _formula(f"{skill.right}/{skill.answers}"),
            _formula(f"{skill.templates_right}/{skill.templates}"),
            _formula(f"{skill.mastery:.0%}"),
            _due(skill, stats.today, lang),
        )
        for skill in stats.skills
    )
    return Table(tuple(column.spans(lang) for column in (TOPIC, SKILL, RIGHT, KINDS_RIGHT, MASTERY, DUE)), rows)


def answer_spans(phrase: Phrase, text: str, lang: str) -> Spans:
    """A logged answer in a phrase. It runs left to right, unless it has words that run the other way."""
    is_prose = any(bidirectional(letter) in ("R", "AL") for letter in text if letter.isalpha())
    return phrase.spans(lang, answer=logged_spans(text) if is_prose else _formula(text))


def stats_blocks(stats: Stats, lang: str, every_skill: bool = False) -> list[Block]:
    notices = map(Paragraph, shortfall_lines(stats.shortfall, lang, commands=True))
    if not stats.answers:
        return [Paragraph(NO_HISTORY.spans(lang, learner=stats.learner)), *notices]
    summary = [
        span for name, value in totals(stats) for span in (Span(f"{name.text(lang)}: "), *_formula(value), Span(". "))
    ]
    blocks: list[Block] = [Paragraph(tuple(summary)), *notices]
    blocks += stats.readiness.blocks(lang) if stats.readiness else ()
    blocks += [*_topics(stats, lang), *_stuck(stats, lang), _heading(MISTAKES_HELD, lang)]
    if not stats.mistakes:
        blocks.append(Paragraph(NO_MISTAKES.spans(lang)))
    for mistake in stats.mistakes:
        name = bold(logged_spans(mistake.name))
        blocks.append(Paragraph((*name, Span(" "), *LIKELY.spans(lang, probability=mistake.probability))))
        if mistake.example:
            blocks.append(_example(mistake.example, lang))
    blocks += [*_calendar(stats, lang), *_load(stats, lang)]
    if every_skill and stats.skills:
        blocks.append(skills_table(stats, lang))
    if stats.orphans:
        blocks += [_heading(ORPHANS, lang), Bullets(tuple((Span(skill),) for skill in stats.orphans))]
    return blocks


def _topics(stats: Stats, lang: str) -> list[Block]:
    rows = tuple(
        (
            (Span(topic.title),),
            _formula(f"{'█' * round(topic.mastery * _BAR):·<{_BAR}} {topic.mastery:4.0%}"),
            _formula(f"{topic.started}/{topic.skills}"),
            _formula(str(topic.due)),
        )
        for topic in stats.topics
    )
    header = tuple(column.spans(lang) for column in (TOPIC, MASTERY, STARTED, DUE_NOW))
    return [Table(header, rows), Paragraph((*MASTERY_MEANS.spans(lang), Span(" "), *coverage(stats, lang)))]


def _stuck(stats: Stats, lang: str) -> list[Block]:
    lines = tuple((Span(f"{skill.title}: "), *_formula(f"quizgen learn {skill.id}")) for skill in stats.stuck)
    return [_heading(STUCK, lang), Paragraph(STUCK_MEANS.spans(lang)), Bullets(lines)] if lines else []


def _example(example: Example, lang: str) -> Bullets:
    opening, *rest = map(logged_spans, example.prompt.split("\n"))
    return Bullets(
        (
            (*SEEN_ON.spans(lang, day=example.day), Span(" "), *opening),
            answer_spans(YOU_GAVE, example.given, lang),
            answer_spans(RIGHT_ANSWER, example.answer, lang),
        ),
        below=(tuple(map(Paragraph, rest)), (), ()),
    )


def _calendar(stats: Stats, lang: str) -> list[Block]:
    weeks = calendar_weeks(stats.today, _WEEKS)
    most = _busiest(stats, weeks[0][0]) or 1

    def shades(weekday: int) -> str:
        counts = [stats.calendar.get(week[weekday], 0) for week in weeks if weekday < len(week)]
        return " ".join(_SHADES[ceil(4 * count / most)] for count in counts)

    rows = tuple(((Span(name),), _formula(shades(index))) for index, name in enumerate(WEEKDAYS.text(lang).split()))
    return [Table(((), CALENDAR.spans(lang)), rows), Paragraph(calendar_key(stats, weeks[0][0], lang))]


def _load(stats: Stats, lang: str) -> list[Block]:
    if not (most := max(stats.load.values())):
        return [Paragraph(Phrase("Nothing is due by {day}.").spans(lang, day=max(stats.load)))]
    rows = tuple(
        (day_spans(day, stats.today, lang), _formula(f"{'█' * ceil(count * min(1, _BAR / most))} {count}"))
        for day, count in stats.load.items()
        if count
    )
    return [Table((LOAD.spans(lang), SKILLS.spans(lang)), rows)]


def _busiest(stats: Stats, first: date) -> int:
    return max((count for day, count in stats.calendar.items() if first <= day <= stats.today), default=0)


def _due(skill: SkillReport, today: date, lang: str) -> Spans:
    return SUSPENDED.spans(lang) if skill.suspended else day_spans(skill.due, today, lang)


def _heading(phrase: Phrase, lang: str) -> Paragraph:
    return Paragraph(bold(phrase.spans(lang)))


def _formula(text: str) -> Spans:
    return (Span(text, FORMULA),)
