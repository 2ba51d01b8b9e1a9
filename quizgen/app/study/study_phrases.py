"""What a learner is told about answers and what is due, as content that any front end can draw."""

from collections.abc import Iterator

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.app.study.blanks import slips_in
from quizgen.app.study.due import Due
from quizgen.app.study.outlook_phrases import HURRIED, day_spans, rest_lines, shortfall_lines
from quizgen.app.study.rubric_phrases import LEFT_BLANK
from quizgen.app.study.summary import Diagnosis, Summary
from quizgen.model.answer import Answer
from quizgen.model.blanks import blanks_in
from quizgen.model.content import (
    BOLD,
    FORMULA,
    Block,
    Blocks,
    Bullets,
    Group,
    Paragraph,
    Span,
    Spans,
    bold,
    led_by,
    running_spans,
)
from quizgen.model.marking import PartVerdict, Verdict
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question, name_mistakes
from quizgen.model.values import Value

MAX_EXPLANATIONS = 3
MAX_LISTED = 6
MAX_PLACES = 3

NUMBER = Phrase("Question {number} of {total}")
NOT_READ = Phrase("Not marked. {hint}")
RIGHT = Phrase("Right.")
WRONG = Phrase("Not quite.")
PARTLY = Phrase("Partly right: `{share}` of the points.")
GIVEN = Phrase("Your answer: {answer}")
MODEL_ANSWER = Phrase("Model answer")
FOLLOWS_THROUGH = Phrase("Right, given your earlier answer.")
HINT = Phrase("Hint:")
NO_HINT = Phrase("There is no further hint.")
KEYS = Phrase("Type `?` if you don't know, `s` to skip, `u` to undo, `q` to quit.")
SKIPPED = Phrase("Skipped.")
UNDONE = Phrase("Your last answer no longer counts.")
NOTHING_TO_UNDO = Phrase("This sitting has no answer to undo.")
SUSPENDED = Phrase("Suspended. To bring it back, run `'quizgen resume {skill}'`.")
REASONS = {
    "new": Phrase("new"),
    "exam": Phrase("missed in an exam"),
    "retry": Phrase("second try"),
    "mistake": Phrase("checking an earlier mistake"),
    "confirm": Phrase("making sure"),
    "kind": Phrase("a new kind of question"),
    "unfinished": Phrase("carrying on where you left off"),
}
WORKING = Phrase("Working")
ANSWER = Phrase("Right answer: {answer}")
MISTAKE = Phrase("Likely mistake: {name}")
OTHER_MISTAKE = Phrase("Or else: {name}")
SECOND_MISTAKE = Phrase("Together with: {name}")

SCORE = Phrase("{right} of {count} right in `{time}`.", "{right} of {count} right in `{time}`.")
NO_ANSWERS = Phrase("No answers this time.")
COMES_BACK = Phrase("{title} (next: {when})")
MORE = Phrase("and {count} more", "and {count} more")
TO_PRACTISE = Phrase("To practise again")

DUE_NOW = Phrase(
    "Due now: {due}. New: {new}. About {count} min. Run `'quizgen review'`.",
    "Due now: {due}. New: {new}. About {count} min. Run `'quizgen review'`.",
)
TOMORROW_HOLDS = Phrase(
    "Tomorrow: {due} due, {new} new, about {count} min.", "Tomorrow: {due} due, {new} new, about {count} min."
)
EXAM_ON = Phrase("Exam: {when}.")
NOTHING_AHEAD = Phrase("Nothing is scheduled.")
WHERE_TO_LOOK = Phrase(" See `'quizgen resume'` for suspended skills and `'quizgen settings'` for new ones.")
NOTHING_CHOSEN_DUE = Phrase("None of the skills you chose is due.")
TOPIC_CLOSED = Phrase(
    "Your instructor has closed a topic of this sitting, so no more of it will be asked. Your answers count."
)
ALL_SUSPENDED = Phrase("Every skill of this sitting is suspended, so there is nothing to ask until you resume one.")
SHEET_NOTE = Phrase("The solutions are at the back. Work on paper does not change your schedule.")


def answer_blocks(question: Question) -> Blocks:
    """The right answer, or that of each part."""
    if not question.in_parts:
        return _key_blocks(question.answer, question.lang)
    blocks = list(question.filled(question.prompt, question.keys) if blanks_in(question.prompt) else ())
    for group in question.groups:
        answer = group.parts[0].answer
        key = question.filled(group.wording, question.keys) if group.has_blanks else _key_blocks(answer, question.lang)
        blocks += group.lettered(key) if key else ()
    return tuple(blocks)


def value_block(answer: Answer, value: Value) -> Block:
    """A response as it reads best: an option with its letter, and a matching or ordering in words."""
    if isinstance(answer, Arrangement):
        return answer.spelled_out(value)
    option = next((option for option in answer.options if option.value == value), None)
    if option and isinstance(option.content, Paragraph):
        return Paragraph((Span(f"{option.label})", FORMULA | BOLD), Span(" "), *option.content.spans))
    return answer.block(value)


def given_spans(answer: Answer, value: Value, lang: str) -> Spans:
    """A response within a line. A matching or ordering has a sign at each of its places."""
    given = running_spans(value_block(answer, value))
    if isinstance(answer, Arrangement):
        places = zip(answer.right_places(value), answer.picks(value), strict=True)
        given = (Span(" ".join([f"{pick or '-'}{'✓' if right else '✗'}" for right, pick in places]), FORMULA),)
    return GIVEN.spans(lang, answer=given)


def marked_places(answer: Arrangement, value: Value) -> Blocks:
    """A matching or ordering in words, with a sign at each place that was filled."""
    lines = []
    for place, (pick, right) in enumerate(zip(answer.picks(value), answer.right_places(value), strict=True)):
        item = (*running_spans(answer.items[place]), Span(" — ")) if isinstance(answer, MatchingAnswer) else ()
        choice = running_spans(answer.choices[pick - 1]) if pick else (Span("?"),)
        lines.append(Paragraph((Span("✓ " if right else "✗ "), *item, *choice)))
    return tuple(lines)


def outcome_spans(verdict: Verdict | PartVerdict, lang: str) -> Spans:
    if verdict.correct:
        return (Span("✓ "), *RIGHT.spans(lang))
    if verdict.score:
        share = min(max(verdict.score, 0.01), 0.99)
        return (Span("✗ "), *PARTLY.spans(lang, share=f"{share:.0%}"))
    return (Span("✗ "), *WRONG.spans(lang))


def _key_blocks(answer: Answer, lang: str) -> Blocks:
    if isinstance(answer, WrittenAnswer):
        return led_by(bold((*MODEL_ANSWER.spans(lang), Span(":"))), answer.model) if answer.model else ()
    if isinstance(answer, Arrangement):
        return (Paragraph(ANSWER.spans(lang, answer=bold([answer.span(answer.key)]))), answer.spelled_out(answer.key))
    option = answer.right_option
    label = (Span(f"{option.label})", FORMULA | BOLD), Span(" ")) if option else ()
    content = option.content if option else answer.block(answer.key)
    if isinstance(content, Paragraph):
        return (Paragraph(ANSWER.spans(lang, answer=(*label, *bold(content.spans)))),)
    return (Paragraph(ANSWER.spans(lang, answer=label)), content)


def part_verdict(part: Part, verdict: PartVerdict | None, lang: str) -> Blocks:
    """How a part went, with its right answer unless that was given."""
    if verdict is None:
        return _key_blocks(part.answer, lang)
    lead = (Span("✓ "), *FOLLOWS_THROUGH.spans(lang)) if verdict.follows_through else outcome_spans(verdict, lang)
    if verdict.value is None:
        lead = (Span("✗ "), *LEFT_BLANK.spans(lang))
    on_key = verdict.correct and not verdict.follows_through
    return led_by(lead, () if on_key else _key_blocks(part.answer, lang))


def feedback_sections(question: Question, verdict: Verdict) -> list[tuple[Spans, Blocks]]:
    """A heading and the feedback for each mistake that leads to this answer."""
    sections: list[tuple[Spans, Blocks]] = []
    explained: set[str] = set()
    for explanations, parts in slips_in(verdict).items():
        where = _places(question, parts) if len(verdict.parts) > 1 else ()
        for rank, way in enumerate(question.named(explanations[:MAX_EXPLANATIONS])):
            for place, mistake in enumerate(way):
                phrase = SECOND_MISTAKE if place else OTHER_MISTAKE if rank else MISTAKE
                feedback = () if mistake.id in explained else mistake.feedback
                heading = phrase.spans(question.lang, name=mistake.name)
                sections.append(((*heading, *(where if phrase is MISTAKE else ())), feedback))
                explained.add(mistake.id)
    return sections


def _places(question: Question, ids: list[str]) -> Spans:
    """Where a mistake showed: parts by their letters, and blanks by their names."""
    names = [
        running_spans(Group(part.prompt)) if part.is_blank else (Span(f"({question.label(part)})", FORMULA),)
        for part in question.parts
        if part.id in ids
    ]
    if len(names) > MAX_PLACES + 1:
        names = [*names[:MAX_PLACES], MORE.spans(question.lang, count=len(names) - MAX_PLACES)]
    return tuple([span for name in names for span in (Span(" · "), *name)])


def summary_blocks(summary: Summary, lang: str) -> Blocks:
    minutes, seconds = divmod(round(summary.seconds), 60)
    score = (SCORE if summary.answered else NO_ANSWERS).spans(
        lang, right=summary.right, count=summary.answered, time=f"{minutes}:{seconds:02}"
    )
    skipped = Phrase(" Skipped: {count}.").spans(lang, count=summary.skipped) if summary.skipped else ()
    mistakes = [_tally_line(diagnosis, count, lang) for diagnosis, count in summary.mistakes]
    today = summary.due.today
    improved = [
        COMES_BACK.spans(lang, title=title, when=day_spans(day, today, lang)) for title, day in summary.improved
    ]
    causes = ((TOPIC_CLOSED, summary.topic_closed), (ALL_SUSPENDED, summary.all_suspended))
    return (
        *(Paragraph(cause.spans(lang)) for cause, happened in causes if happened),
        Paragraph((*bold(score), *skipped)),
        *_section(Phrase("Improved"), improved, lang),
        *_section(Phrase("Mistakes you seem to have left behind"), summary.cleared, lang),
        *_section(Phrase("Mistakes that showed"), mistakes, lang),
        *_section(TO_PRACTISE, [(Span(title),) for title in summary.to_practise], lang),
        *map(Paragraph, _outlook(summary.due, lang)),
    )


def empty_sitting_lines(summary: Summary, lang: str) -> list[Spans]:
    """For a terminal: why a sitting had nothing to ask."""
    if summary.all_suspended:
        return [(*ALL_SUSPENDED.spans(lang), *WHERE_TO_LOOK.spans(lang))]
    due_elsewhere = summary.narrowed and (summary.due.due or summary.due.new)
    return [*([NOTHING_CHOSEN_DUE.spans(lang)] if due_elsewhere else []), *due_lines(summary.due, lang, empty=True)]


def due_lines(due: Due, lang: str, empty: bool = False) -> list[Spans]:
    """For a terminal: what is due, too little time, and what is resting if a sitting is or would be `empty`."""
    resting = due.resting if empty or not (due.due or due.new) else []
    return [
        due_spans(due, lang),
        *rest_lines(resting, due.today, lang, commands=True),
        *shortfall_lines(due.shortfall, lang, commands=True),
    ]


def notices(due: Due, lang: str) -> list[Spans]:
    """For a page: an exam that is near, and what is resting."""
    hurry = [HURRIED.spans(lang)] if due.hurried and not due.shortfall else []
    return [*shortfall_lines(due.shortfall, lang), *hurry, *rest_lines(due.resting, due.today, lang)]


def due_spans(due: Due, lang: str) -> Spans:
    """What is due, for a terminal: it may name commands."""
    scope = Phrase("Among the skills you chose: ").spans(lang) if due.narrowed else ()
    if due.due or due.new:
        return (*scope, *DUE_NOW.spans(lang, due=due.due, new=due.new, count=due.minutes))
    return (*scope, *nothing_due_spans(due, lang), *(() if due.next_review else WHERE_TO_LOOK.spans(lang)))


def nothing_due_spans(due: Due, lang: str) -> Spans:
    if due.next_review is None:
        return NOTHING_AHEAD.spans(lang)
    return Phrase("Nothing is due. Next review: {when}.").spans(lang, when=day_spans(due.next_review, due.today, lang))


def _outlook(due: Due, lang: str) -> Iterator[Spans]:
    if due.due or due.new:
        yield Phrase("Still waiting today: {due} due, {new} new.").spans(lang, due=due.due, new=due.new)
    if due.tomorrow.due or due.tomorrow.new:
        yield TOMORROW_HOLDS.spans(lang, due=due.tomorrow.due, new=due.tomorrow.new, count=due.tomorrow.minutes)
    elif not (due.due or due.new):
        yield nothing_due_spans(due, lang)
    if due.exam_date:
        yield EXAM_ON.spans(lang, when=day_spans(due.exam_date, due.today, lang))
    yield from shortfall_lines(due.shortfall, lang)
    yield from rest_lines(due.resting, due.today, lang)


def _tally_line(diagnosis: Diagnosis, count: int, lang: str) -> Spans:
    spans = name_mistakes(diagnosis[:MAX_EXPLANATIONS], lang)
    return (*spans, Span(" "), Span(f"(×{count})", FORMULA)) if count > 1 else spans


def _section(heading: Phrase, items: list[Spans], lang: str) -> list[Block]:
    if len(items) > MAX_LISTED + 1:
        items = [*items[:MAX_LISTED], MORE.spans(lang, count=len(items) - MAX_LISTED)]
    return [Paragraph(bold(heading.spans(lang))), Bullets(tuple(items))] if items else []
