"""A question with its answers: keys, filled blanks, model answers, rubrics and working."""

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.exams.paper import Item
from quizgen.model.content import BOLD, FORMULA, Span
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question, name_mistakes
from quizgen.render.pdf.bilingual import paired_rows
from quizgen.render.pdf.boxes import Box, gap, spaced
from quizgen.render.pdf.inline import Blank
from quizgen.render.pdf.layout import Layout
from quizgen.render.pdf.parts import part_passages
from quizgen.render.pdf.points import POINTS_GUTTER, points_label, points_text
from quizgen.render.pdf.questions import NOTE_SCALE, body_width, numbered, question_passages, takes_several

ANSWER = Phrase("Answer: `{label}`")
MODEL_ANSWER = Phrase("Model answer")
RUBRIC = Phrase("Rubric")
CAPPED_RUBRIC = Phrase("Rubric, up to a total of `{points}`")
WORKING = Phrase("Working")
WRONG_OPTION = Phrase("`{label}`: {mistakes}")
WRONG_OPTIONS = Phrase("The mistakes behind the other options")
_NAME_INDENT = 2.0


def solution_rows(layout: Layout, number: int, question: Question) -> list[Box]:
    """The solution of a question that is on no exam, with its template's own points."""
    points = float(sum([part.points for part in question.parts]))
    item = Item(slot=number, question=question, form="several" if takes_several(question) else "single", points=points)
    width = body_width(layout) - POINTS_GUTTER * layout.em * question.in_parts
    return numbered(layout, number, solution_passages(layout, item, width))


def solution_passages(layout: Layout, item: Item, width: float) -> list[list[Box]]:
    """The question with its right options filled, the worked answer, and the mistakes behind the others."""
    question, translation = item.question, item.translation
    working = paired_rows(layout, question.solution, translation.solution if translation else None, width)
    if question.in_parts or isinstance(question.answer, Arrangement | WrittenAnswer):
        passages = part_passages(
            layout,
            question,
            translation,
            width,
            lambda _, part: (filled_blank(part),),
            lambda part, wide: _answer_rows(layout, item, part, wide),
            item.points_of,
            solved=True,
        )
        return [*passages, [*layout.say(WORKING, width, 1, BOLD), *working] if working else []]
    right = [option.label for option in question.options if option.correct]
    return [
        *question_passages(layout, question, translation, width, item.form == "several", right),
        [*layout.say(ANSWER, width, 1, BOLD, label=key_text(question.parts[0])), *working],
        _mistake_rows(layout, question, translation or question, width),
    ]


def key_text(part: Part) -> str:
    """The letters of the right options, or the key as running text, even if it is a grid."""
    answer = part.answer
    if isinstance(answer, MatchingAnswer):
        return ", ".join(
            [f"{letter} {number}" for letter, number in zip(answer.letters, answer.key.items, strict=True)]
        )
    if isinstance(answer, Arrangement):
        return " → ".join(map(str, answer.key.items))
    return ", ".join([option.label for option in answer.options if option.correct]) or answer.span(answer.key).text


def filled_blank(part: Part) -> Blank:
    """A blank with its key in it, after the key's letter if it is an option."""
    key, option = part.answer.span(part.answer.key), part.answer.right_option
    return Blank(f"{key.text} ({option.label})" if option else key.text, key.style | BOLD, part.id)


def rubric_rows(
    layout: Layout, part: Part, points: float, width: float, translation: Part | None = None, named: bool = False
) -> list[Box]:
    """An open part's model answer and its rubric, scaled to the points that it is worth on this exam.

    `named` puts before each item the name that a marker types for it, such as r1.
    """
    answer, other = part.answer, (translation or part).answer
    assert isinstance(answer, WrittenAnswer) and isinstance(other, WrittenAnswer)
    model = paired_rows(layout, answer.model, other.model, width)
    rubric: list[Box] = []
    for place, (criterion, translated) in enumerate(zip(answer.rubric, other.rubric, strict=True)):
        indent, worth = POINTS_GUTTER * layout.em, points_label(layout, points * float(answer.share([place])))
        marker = Box(worth.width, layout.leading, worth.at(0, (layout.leading - worth.height) / 2))
        inset = _NAME_INDENT * layout.em * named
        wording = paired_rows(layout, criterion.wording, translated.wording, width - indent - inset)
        rows = layout.hanging(marker, indent, wording)
        name = (Span(f"r{place + 1}", BOLD | FORMULA),)
        rubric += layout.hanging(layout.label(name), inset, rows) if named else rows
    title = CAPPED_RUBRIC if answer.cap else RUBRIC
    titled = [
        [*layout.say(phrase, width, NOTE_SCALE, BOLD, points=points_text(points)), *rows]
        for phrase, rows in ((MODEL_ANSWER, model), (title, rubric))
        if rows
    ]
    return spaced(titled, 0.3 * layout.em)


def _answer_rows(layout: Layout, item: Item, part: Part, width: float) -> list[Box]:
    if part.is_blank:
        return []
    answer, air = part.answer, gap(0.3 * layout.em)
    counterpart = next(each for each in (item.translation or item.question).parts if each.id == part.id)
    if isinstance(answer, WrittenAnswer):
        return [air, *rubric_rows(layout, part, item.points_of(part), width, counterpart)]
    rows = [air, *layout.say(ANSWER, width, 1, BOLD, label=key_text(part))]
    if isinstance(answer, Arrangement) and isinstance(other := counterpart.answer, Arrangement):
        rows += paired_rows(layout, (answer.spelled_out(answer.key),), (other.spelled_out(other.key),), width)
    return rows


def _mistake_rows(layout: Layout, question: Question, translation: Question, width: float) -> list[Box]:
    """The mistakes that lead to each wrong option."""
    rows: list[Box] = []
    for option in question.options:
        if not option.explanations:
            continue
        notes = []
        for voice, version in zip(layout.voices, (question, translation), strict=False):
            names = name_mistakes(version.named(option.explanations), voice.lang)
            notes.append(WRONG_OPTION.spans(voice.lang, label=option.label, mistakes=names))
        rows += layout.parallel(notes, width, NOTE_SCALE)
    return [*layout.say(WRONG_OPTIONS, width, NOTE_SCALE, BOLD), *rows] if rows else []
