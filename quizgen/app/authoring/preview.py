"""A bank as its author previews it: lessons, and questions with their steps."""

from collections.abc import Iterator

from msgspec.structs import replace

from quizgen.app.authoring.sources import open_sources
from quizgen.app.banks import Selection
from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import BOLD, FORMULA, Blocks, Bullets, Group, Paragraph, Span, bold
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.seeds import random_seed
from quizgen.questions.audit import draw_question
from quizgen.questions.parts import question_hints
from quizgen.questions.steps import first_wrong_step, in_steps, values_of

IN_STEPS = Phrase("In steps")
HINTS = Phrase("Hints")
ANSWER = Phrase("Answer: {answer}")
FIRST_SHOWN_HERE = Phrase("Mistakes that first show here: `{ids}`")

_PREVIEWS_OF_ONE = 3
_SHORT_SEEDS = 100_000


def preview_bank(selection: Selection, count: int | None, seed: int | None, lang: str) -> Iterator[Lesson | Question]:
    """Each template is drawn with `seed`, `seed + 1` and so on, which are the seeds that a check reports.

    A lesson comes before the first question of its skill.
    """
    sources = open_sources(selection)
    templates, waiting = sources.templates, {file.skill: file for file in sources.lessons}
    first = random_seed() % _SHORT_SEEDS if seed is None else seed
    for template in templates:
        if file := waiting.pop(template.skill, None):
            yield file.lesson(lang)
        draws = count or (_PREVIEWS_OF_ONE if len(templates) == 1 and template.names and template.varies else 1)
        for own_seed in range(first, first + draws):
            question = draw_question(template, own_seed, lang)
            try:
                yield replace(
                    question,
                    solution=question.solution
                    + _steps_and_hints(template, question)
                    + _other_hints(template, question),
                )
            except TemplateError as error:
                raise error.at_seed(own_seed) from None
    yield from (file.lesson(lang) for file in waiting.values())


def _steps_and_hints(template: Template, question: Question) -> Blocks:
    lang = question.lang
    if steps := in_steps(template, question):
        places = {mistake: first_wrong_step(steps, (mistake,)) for mistake in template.mistake_ids}
        names = [(Span(part.id, BOLD | FORMULA),) for part in steps.parts]
        below = [_step(part, [each for each, place in places.items() if place is part], lang) for part in steps.parts]
        return Paragraph(bold(IN_STEPS.spans(lang))), Bullets(tuple(names), True, tuple(below))
    hints = question_hints(template, values_of(template, question), lang) if template.steps else ()
    return (Paragraph(bold(HINTS.spans(lang))), *_quoted(hints)) if hints else ()


def _other_hints(template: Template, question: Question) -> Blocks:
    """The hints of parts and blanks that are not shown among the steps."""
    steps = {step.name for step in template.steps}
    parts = [part for part in question.parts if part.id and part.hints and part.id not in steps]
    title = (Paragraph(bold(HINTS.spans(question.lang))),)
    return tuple([block for part in parts for block in (*question.lettered(part, title), *_quoted(part.hints))])


def _step(part: Part, mistakes: list[str], lang: str) -> Blocks:
    key = Paragraph(ANSWER.spans(lang, answer=part.answer.span(part.answer.key)))
    shown = (Paragraph(FIRST_SHOWN_HERE.spans(lang, ids=", ".join(mistakes))),) if mistakes else ()
    return (*part.prompt, *_quoted(part.hints), key, *shown)


def _quoted(hints: tuple[Blocks, ...]) -> Blocks:
    return (Group(tuple([block for hint in hints for block in hint]), quoted=True),) if hints else ()
