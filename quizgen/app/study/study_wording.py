"""What a learner is told about answers and what is due, as content that any front end can draw."""

from collections.abc import Iterator
from datetime import date

from quizgen.app.study.due import Due
from quizgen.app.study.summary import Diagnosis, Summary
from quizgen.model.answer import Answer
from quizgen.model.content import (
    BOLD,
    FORMULA,
    Block,
    Blocks,
    Bullets,
    Paragraph,
    Span,
    Spans,
    bold,
    led_by,
)
from quizgen.model.marking import Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question, name_mistakes

MAX_EXPLANATIONS = 3
MAX_LISTED = 6

NUMBER = Phrase(en="Question {number} of {total}", ar="السؤال {number} من {total}")
NOT_READ = Phrase(en="Not marked. {hint}", ar="لم تُحتسب الإجابة. {hint}")
RIGHT = Phrase(en="Right.", ar="إجابة صحيحة.")
WRONG = Phrase(en="Not quite.", ar="إجابة غير صحيحة.")
FOLLOWS_THROUGH = Phrase(en="Right, given your earlier answer.", ar="صحيحة بناءً على إجابتك السابقة.")
HINT = Phrase(en="Hint:", ar="تلميح:")
NO_HINT = Phrase(en="There is no further hint.", ar="لا يوجد تلميح آخر.")
KEYS = Phrase(
    en="Type `?` if you don't know, `s` to skip, `u` to undo, `q` to quit.",
    ar="اكتب `?` إن لم تعرف الإجابة، أو `s` للتخطي، أو `u` للتراجع، أو `q` للخروج.",
)
SKIPPED = Phrase(en="Skipped.", ar="تم تخطي السؤال.")
UNDONE = Phrase(en="Your last answer no longer counts.", ar="لم تعد إجابتك الأخيرة محتسبة.")
NOTHING_TO_UNDO = Phrase(en="This sitting has no answer to undo.", ar="لا توجد في هذه الجلسة إجابة للتراجع عنها.")
SUSPENDED = Phrase(
    en="Suspended. To bring it back, run `'quizgen resume {skill}'`.",
    ar="عُلّقت المهارة. لاستئنافها شغّل `'quizgen resume {skill}'`.",
)
REASONS = {
    "new": Phrase(en="new", ar="جديد"),
    "exam": Phrase(en="missed in an exam", ar="فاتك في اختبار"),
    "retry": Phrase(en="second try", ar="محاولة ثانية"),
    "mistake": Phrase(en="checking an earlier mistake", ar="للتحقق من خطأ سابق"),
}
WORKING = Phrase(en="Working", ar="خطوات الحل")
ANSWER = Phrase(en="Right answer: {answer}", ar="الإجابة الصحيحة: {answer}")
MISTAKE = Phrase(en="Likely mistake: {name}", ar="الخطأ المرجّح: {name}")
OTHER_MISTAKE = Phrase(en="Or else: {name}", ar="أو ربما: {name}")
SECOND_MISTAKE = Phrase(en="Together with: {name}", ar="ومعه: {name}")

SCORE = Phrase(en="{right} of {answered} right in `{time}`.", ar="الإجابات الصحيحة: {right} من {answered} في `{time}`.")
NO_ANSWERS = Phrase(en="No answers this time.", ar="لا إجابات هذه المرة.")
SKIPPED_COUNT = Phrase(en=" Skipped: {count}.", ar=" الأسئلة المتخطاة: {count}.")
MISTAKES_SHOWN = Phrase(en="Mistakes that showed", ar="الأخطاء التي ظهرت")
IMPROVED = Phrase(en="Improved", ar="مهارات تحسّنت")
COMES_BACK = Phrase(en="{title} (next: {when})", ar="{title} (الموعد التالي: {when})")
CLEARED = Phrase(en="Mistakes you seem to have left behind", ar="أخطاء يبدو أنك تجاوزتها")
MORE = Phrase(en="and {count} more", ar="و{count} غيرها")
TO_PRACTISE = Phrase(en="To practise again", ar="مهارات تحتاج إلى تدريب آخر")

DUE_NOW = Phrase(
    en="Due now: {due}. New: {new}. About {minutes} min. Run `'quizgen review'`.",
    ar="المستحق الآن: {due}. الجديد: {new}. نحو {minutes} د. شغّل `'quizgen review'`.",
)
LEFT_TODAY = Phrase(en="Still waiting today: {due} due, {new} new.", ar="المتبقي اليوم: المستحق {due}، والجديد {new}.")
TOMORROW_HOLDS = Phrase(
    en="Tomorrow: {due} due, {new} new, about {minutes} min.", ar="غداً: المستحق {due}، والجديد {new}، نحو {minutes} د."
)
EXAM_ON = Phrase(en="Exam: {when}.", ar="الاختبار: {when}.")
NOTHING_DUE = Phrase(en="Nothing is due. Next review: {when}.", ar="لا شيء مستحق الآن. المراجعة التالية: {when}.")
NOTHING_AHEAD = Phrase(en="Nothing is scheduled.", ar="لا مراجعات مجدولة.")
WHERE_TO_LOOK = Phrase(
    en=" See `'quizgen resume'` for suspended skills and `'quizgen settings'` for new ones.",
    ar=" انظر `'quizgen resume'` للمهارات المعلّقة و`'quizgen settings'` للمهارات الجديدة.",
)
AMONG_CHOSEN = Phrase(en="Among the skills you chose: ", ar="من بين المهارات التي اخترتها: ")
NOTHING_CHOSEN_DUE = Phrase(en="None of the skills you chose is due.", ar="لا شيء مستحق من المهارات التي اخترتها.")
TOPIC_CLOSED = Phrase(
    en="Your instructor has closed a topic of this sitting, so no more of it will be asked. Your answers count.",
    ar="أغلق مدرّسك موضوعاً من هذه الجلسة، فلن تُطرح منه أسئلة أخرى. إجاباتك محتسبة.",
)
ALL_SUSPENDED = Phrase(
    en="Every skill of this sitting is suspended, so there is nothing to ask until you resume one.",
    ar="كل مهارات هذه الجلسة معلّقة، فلا أسئلة حتى تستأنف إحداها.",
)
SHEET_NOTE = Phrase(
    en="The solutions are at the back. Work on paper does not change your schedule.",
    ar="الحلول في الصفحات الأخيرة. الحل على الورق لا يغيّر جدول مراجعتك.",
)
TODAY = Phrase(en="today", ar="اليوم")
TOMORROW = Phrase(en="tomorrow", ar="غداً")


def answer_blocks(question: Question) -> Blocks:
    """The right answer, or that of each part."""
    if not question.in_parts:
        return _key_blocks(question.answer, question.lang)
    keys = [question.lettered(part, _key_blocks(part.answer, question.lang)) for part in question.typed_parts]
    return tuple([block for blocks in keys for block in blocks])


def _key_blocks(answer: Answer, lang: str) -> Blocks:
    option = answer.right_option
    label = (Span(f"{option.label})", FORMULA | BOLD), Span(" ")) if option else ()
    content = option.content if option else answer.block(answer.key)
    if isinstance(content, Paragraph):
        return (Paragraph(ANSWER.spans(lang, answer=(*label, *bold(content.spans)))),)
    return (Paragraph(ANSWER.spans(lang, answer=label)), content)


def part_verdict_blocks(question: Question, verdict: Verdict) -> Blocks:
    """How each part went, with its right answer unless that was given."""
    blocks: list[Block] = []
    for part, marked in zip(question.typed_parts, verdict.parts, strict=True):
        phrase = FOLLOWS_THROUGH if marked.follows_through else RIGHT if marked.correct else WRONG
        lead = (Span("✓ " if marked.correct else "✗ "), *phrase.spans(question.lang))
        on_key = marked.correct and not marked.follows_through
        blocks += question.lettered(part, led_by(lead, () if on_key else _key_blocks(part.answer, question.lang)))
    return tuple(blocks)


def feedback_sections(question: Question, verdict: Verdict) -> list[tuple[Spans, Blocks]]:
    """A heading and the feedback for each mistake that leads to this answer."""
    sections: list[tuple[Spans, Blocks]] = []
    explained: set[str] = set()
    for part in verdict.parts:
        for rank, way in enumerate(question.named(part.explanations[:MAX_EXPLANATIONS])):
            for place, mistake in enumerate(way):
                phrase = SECOND_MISTAKE if place else OTHER_MISTAKE if rank else MISTAKE
                feedback = () if mistake.id in explained else mistake.feedback
                sections.append((phrase.spans(question.lang, name=mistake.name), feedback))
                explained.add(mistake.id)
    return sections


def summary_blocks(summary: Summary, lang: str) -> Blocks:
    minutes, seconds = divmod(round(summary.seconds), 60)
    score = (SCORE if summary.answered else NO_ANSWERS).spans(
        lang, right=summary.right, answered=summary.answered, time=f"{minutes}:{seconds:02}"
    )
    skipped = SKIPPED_COUNT.spans(lang, count=summary.skipped) if summary.skipped else ()
    mistakes = [_tally_line(diagnosis, count, lang) for diagnosis, count in summary.mistakes]
    today = summary.due.today
    improved = [
        COMES_BACK.spans(lang, title=title, when=day_spans(day, today, lang)) for title, day in summary.improved
    ]
    causes = ((TOPIC_CLOSED, summary.topic_closed), (ALL_SUSPENDED, summary.all_suspended))
    return (
        *(Paragraph(cause.spans(lang)) for cause, happened in causes if happened),
        Paragraph((*bold(score), *skipped)),
        *_section(IMPROVED, improved, lang),
        *_section(CLEARED, summary.cleared, lang),
        *_section(MISTAKES_SHOWN, mistakes, lang),
        *_section(TO_PRACTISE, [(Span(title),) for title in summary.to_practise], lang),
        *map(Paragraph, _outlook(summary.due, lang)),
    )


def empty_sitting_lines(summary: Summary, lang: str) -> list[Spans]:
    """For a terminal: why a sitting had nothing to ask."""
    if summary.all_suspended:
        return [(*ALL_SUSPENDED.spans(lang), *WHERE_TO_LOOK.spans(lang))]
    due_elsewhere = summary.narrowed and (summary.due.due or summary.due.new)
    return [*([NOTHING_CHOSEN_DUE.spans(lang)] if due_elsewhere else []), due_spans(summary.due, lang)]


def due_spans(due: Due, lang: str) -> Spans:
    """For a terminal: it may name commands."""
    scope = AMONG_CHOSEN.spans(lang) if due.narrowed else ()
    if due.due or due.new:
        return (*scope, *DUE_NOW.spans(lang, due=due.due, new=due.new, minutes=due.minutes))
    return (*scope, *nothing_due_spans(due, lang), *(() if due.next_review else WHERE_TO_LOOK.spans(lang)))


def nothing_due_spans(due: Due, lang: str) -> Spans:
    if due.next_review is None:
        return NOTHING_AHEAD.spans(lang)
    return NOTHING_DUE.spans(lang, when=day_spans(due.next_review, due.today, lang))


def _outlook(due: Due, lang: str) -> Iterator[Spans]:
    if due.due or due.new:
        yield LEFT_TODAY.spans(lang, due=due.due, new=due.new)
    if due.tomorrow.due or due.tomorrow.new:
        yield TOMORROW_HOLDS.spans(lang, due=due.tomorrow.due, new=due.tomorrow.new, minutes=due.tomorrow.minutes)
    elif not (due.due or due.new):
        yield nothing_due_spans(due, lang)
    if due.exam_date:
        yield EXAM_ON.spans(lang, when=day_spans(due.exam_date, due.today, lang))


def _tally_line(diagnosis: Diagnosis, count: int, lang: str) -> Spans:
    spans = name_mistakes(diagnosis[:MAX_EXPLANATIONS], lang)
    return (*spans, Span(" "), Span(f"(×{count})", FORMULA)) if count > 1 else spans


def day_spans(day: date, today: date, lang: str) -> Spans:
    if (day - today).days > 1:
        return (Span(day.isoformat(), FORMULA),)
    return (TOMORROW if day > today else TODAY).spans(lang)


def _section(heading: Phrase, items: list[Spans], lang: str) -> list[Block]:
    if len(items) > MAX_LISTED + 1:
        items = [*items[:MAX_LISTED], MORE.spans(lang, count=len(items) - MAX_LISTED)]
    return [Paragraph(bold(heading.spans(lang))), Bullets(tuple(items))] if items else []
