"""A question worked in steps, each of which is typed and marked in turn."""

from msgspec.structs import replace

from quizgen.bank.logic import Values
from quizgen.bank.template import Template
from quizgen.model.answer import Explanation
from quizgen.model.content import Paragraph
from quizgen.model.phrases import Phrase
from quizgen.model.question import MAX_PARTS, Part, Question
from quizgen.questions.parts import OwnValues, PartsDraw, build_part, step_answer

LAST_STEP = Phrase("So what is the answer to the question?")


def has_steps(template: Template) -> bool:
    """Whether its questions can be worked in steps, on some draws at least. No wording is compiled to find out."""
    return template.kind == "computed" and len(template.steps) + (not template.asks_for_answer_in_a_step) > 1


def in_steps(template: Template, question: Question) -> Question | None:
    """The same draw as a question in parts: its steps and typed parts in order, ending with the answer.

    None if there are fewer than two. Every step is typed, even where the question has options.
    """
    if not has_steps(template):
        return None
    values, lang = values_of(template, question), question.lang
    draw = PartsDraw(template, values)
    parts = [build_part(draw, step, lang) for step in template.steps]
    # A step that has no wording on this draw does not apply to it.
    parts = [part for part in parts if part.prompt]
    if not parts or template.step_of(parts[-1].id) != "answer":
        answer = step_answer(template, "answer", values, lang)
        parts.append(Part(id="answer", prompt=(Paragraph(LAST_STEP.spans(lang)),), answer=answer))
    if len(parts) < 2:
        return None
    return replace(
        question,
        parts=tuple(parts[-MAX_PARTS:]),
        mistakes=template.mistakes(template.mistake_ids, lang, values),
        follow_through=OwnValues(template, values, lang),
    )


def values_of(template: Template, question: Question) -> Values:
    """Every given and step of the draw that a question came from."""
    return {**template.logic.solve({name: question.given[name] for name in template.logic.given}), **question.given}


def first_wrong_step(steps: Question, explanation: Explanation) -> Part | None:
    """The first step whose value is changed by a mistake, or by either of two made together."""
    singles = {(mistake,) for mistake in explanation}
    return next(
        (part for part in steps.parts if any(singles.intersection(ways) for ways in part.answer.wrong.values())), None
    )
