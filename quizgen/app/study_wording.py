"""What a learner is told about answers and progress, as content that any front end can draw."""

from datetime import date

from quizgen.app.progress import Due, Stats
from quizgen.app.sitting import Diagnosis, Summary
from quizgen.model.content import BOLD, FORMULA, Block, Blocks, Bullets, Paragraph, Span, Spans, Table, value_block
from quizgen.model.marking import Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question, name_mistakes

MAX_EXPLANATIONS = 3

RIGHT = Phrase(en="Right.", ar="إجابة صحيحة.")
WRONG = Phrase(en="Not quite.", ar="إجابة غير صحيحة.")
SKIPPED = Phrase(en="Skipped.", ar="تم تخطي السؤال.")
WORKING = Phrase(en="Working", ar="خطوات الحل")
ANSWER = Phrase(en="Right answer: {answer}", ar="الإجابة الصحيحة: {answer}")
MISTAKE = Phrase(en="Likely mistake: {name}", ar="الخطأ المرجّح: {name}")
OTHER_MISTAKE = Phrase(en="Or else: {name}", ar="أو ربما: {name}")
SECOND_MISTAKE = Phrase(en="Together with: {name}", ar="ومعه: {name}")

SCORE = Phrase(en="{right} of {answered} right in `{time}`.", ar="الإجابات الصحيحة: {right} من {answered} في `{time}`.")
NO_ANSWERS = Phrase(en="No answers this time.", ar="لا إجابات هذه المرة.")
SKIPPED_COUNT = Phrase(en=" Skipped: {count}.", ar=" الأسئلة المتخطاة: {count}.")
MISTAKES_SHOWN = Phrase(en="Mistakes that showed", ar="الأخطاء التي ظهرت")
TO_PRACTISE = Phrase(en="To practise again", ar="مهارات تحتاج إلى تدريب آخر")

DUE_NOW = Phrase(
    en="Due now: {due}. New today: {new}. Run `'quizgen review'`.",
    ar="المستحق الآن: {due}. الجديد اليوم: {new}. شغّل `'quizgen review'`.",
)
NOTHING_DUE = Phrase(en="Nothing is due. Next review: {when}.", ar="لا شيء مستحق الآن. المراجعة التالية: {when}.")
TODAY = Phrase(en="today", ar="اليوم")
TOMORROW = Phrase(en="tomorrow", ar="غداً")

NO_HISTORY = Phrase(
    en="No answers yet for the learner '{learner}'. Start with `'quizgen drill'`.",
    ar="لا إجابات بعد للمتعلم «{learner}». ابدأ بالأمر `'quizgen drill'`.",
)
TOTALS = Phrase(
    en="Answers: {answers:,}. Right: {share:.0%}. Skills started: {started} of {skills}.",
    ar="الإجابات: {answers:,}. الصحيح منها: {share:.0%}. المهارات التي بدأتها: {started} من {skills}.",
)
SKILL_COLUMNS = (
    Phrase(en="Topic", ar="الموضوع"),
    Phrase(en="Skill", ar="المهارة"),
    Phrase(en="Right", ar="الصحيح"),
    Phrase(en="Due", ar="الموعد"),
)
MISTAKES_HELD = Phrase(en="Mistakes to watch", ar="أخطاء عليك الانتباه إليها")
LIKELY = Phrase(en="{name} ({probability:.0%} likely)", ar="{name} (باحتمال {probability:.0%})")
ORPHANS = Phrase(en="Kept in your history, but not in this bank", ar="محفوظة في سجلّك وليست في بنك الأسئلة هذا")


def answer_blocks(question: Question) -> Blocks:
    key = question.key
    label = (Span(f"{key.label})", FORMULA | BOLD), Span(" ")) if key else ()
    content = key.content if key else value_block(question.answer, question.unit)
    if isinstance(content, Paragraph):
        return (Paragraph(ANSWER.spans(question.lang, answer=(*label, *_bold(content.spans)))),)
    return (Paragraph(ANSWER.spans(question.lang, answer=label)), content)


def feedback_sections(question: Question, verdict: Verdict) -> list[tuple[Spans, Blocks]]:
    """A heading and the feedback for each mistake that leads to this answer."""
    parts: list[tuple[Spans, Blocks]] = []
    explained: set[str] = set()
    for way in question.ways_to(verdict.value)[:MAX_EXPLANATIONS]:
        for place, mistake in enumerate(way):
            phrase = SECOND_MISTAKE if place else OTHER_MISTAKE if parts else MISTAKE
            feedback = () if mistake.id in explained else mistake.feedback
            parts.append((phrase.spans(question.lang, name=mistake.name), feedback))
            explained.add(mistake.id)
    return parts


def summary_blocks(summary: Summary, lang: str) -> Blocks:
    minutes, seconds = divmod(round(summary.seconds), 60)
    score = (SCORE if summary.answered else NO_ANSWERS).spans(
        lang, right=summary.right, answered=summary.answered, time=f"{minutes}:{seconds:02}"
    )
    skipped = SKIPPED_COUNT.spans(lang, count=summary.skipped) if summary.skipped else ()
    mistakes = [_tally_line(diagnosis, count, lang) for diagnosis, count in summary.mistakes]
    return (
        Paragraph((*_bold(score), *skipped)),
        *_section(MISTAKES_SHOWN, mistakes, lang),
        *_section(TO_PRACTISE, [(Span(title),) for title in summary.to_practise], lang),
        Paragraph(due_spans(summary.due, lang)),
    )


def due_spans(due: Due, lang: str) -> Spans:
    if due.due or due.new or due.next_review is None:
        return DUE_NOW.spans(lang, due=due.due, new=due.new)
    return NOTHING_DUE.spans(lang, when=_when(due.next_review, due.today, lang))


def stats_blocks(stats: Stats, lang: str) -> Blocks:
    if not stats.answers:
        return (Paragraph(NO_HISTORY.spans(lang, learner=stats.learner)),)
    started = len(stats.skills)
    totals = TOTALS.spans(
        lang, answers=stats.answers, share=stats.right / stats.answers, started=started, skills=started + stats.unseen
    )
    rows = tuple(
        (
            (Span(skill.topic),),
            (Span(skill.title),),
            (Span(f"{skill.right}/{skill.answers}", FORMULA),),
            _when(skill.due, stats.today, lang),
        )
        for skill in stats.skills
    )
    held = [LIKELY.spans(lang, name=mistake.name, probability=mistake.probability) for mistake in stats.mistakes]
    return (
        Paragraph(_bold(totals)),
        *([Table(tuple(column.spans(lang) for column in SKILL_COLUMNS), rows)] if rows else []),
        *_section(MISTAKES_HELD, held, lang),
        *_section(ORPHANS, [(Span(skill),) for skill in stats.orphans], lang),
    )


def _tally_line(diagnosis: Diagnosis, count: int, lang: str) -> Spans:
    spans = name_mistakes(diagnosis[:MAX_EXPLANATIONS], lang)
    return (*spans, Span(" "), Span(f"(×{count})", FORMULA)) if count > 1 else spans


def _when(day: date, today: date, lang: str) -> Spans:
    if (day - today).days > 1:
        return (Span(day.isoformat(), FORMULA),)
    return (TOMORROW if day > today else TODAY).spans(lang)


def _section(heading: Phrase, items: list[Spans], lang: str) -> list[Block]:
    return [Paragraph(_bold(heading.spans(lang))), Bullets(tuple(items))] if items else []


def _bold(spans: Spans) -> Spans:
    return tuple(Span(span.text, span.style | BOLD) for span in spans)
