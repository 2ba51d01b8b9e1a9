"""A template and a seed make a question."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from quizgen.bank.template import Template
from quizgen.model.content import Block, Blocks, Bullets, Paragraph, Span, Spans, plain_spans, value_block, value_span
from quizgen.model.phrases import Phrase
from quizgen.model.question import LABELS, Explanation, Option, Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Labels, Value
from quizgen.questions.distractors import choose_distractors, choose_several_statements, choose_statements
from quizgen.questions.instances import MAX_REDRAWS, USUAL_OPTIONS, Instance, draw_instance

MISDIAGNOSED = "misdiagnosed"
CHOOSE_ALL = Phrase(
    en="More than one may be right. Choose every one that is.", ar="قد يكون أكثر من خيار صحيحاً. اختر كل خيار صحيح."
)
EACH_GIVES = Phrase(en="What each slip would give:", ar="ما يعطيه كل خطأ:")


def build_question(
    template: Template, seed: int, lang: str = "en", options: int = USUAL_OPTIONS, several: bool = False
) -> Question:
    """With no options the answer is typed, unless it can only be chosen. The language never changes the draw.

    With `several`, a template that `has_several_rights` offers more than one right option.
    """
    dice = Dice(seed, template.id)
    if template.asks_for_mistake:
        return _which_mistake(template, seed, lang, options or USUAL_OPTIONS, dice)
    if template.kind == "concept":
        return _concept(template, seed, lang, options or USUAL_OPTIONS, several, dice)
    instance = draw_instance(template, dice, options)
    if options:
        values = [instance.answer, *choose_distractors(instance, template.recipes, options - 1, dice)]
        # Options that number the rows of a table would be a puzzle of their own in any other order.
        numbered = range(1, options + 1)
        ordered = numbered if set(values) == set(numbered) else dice.shuffled(values)
        contents: dict[Value, Block] = {value: value_block(value, template.unit) for value in ordered}
    else:
        instance.run_pairs()
        contents = {}
    given = {name: instance.values[name] for name in template.logic.given}
    return _assemble(template, seed, lang, given, instance.values, instance.answer, contents, instance.wrong_answers)


def _concept(template: Template, seed: int, lang: str, options: int, several: bool, dice: Dice) -> Question:
    several = several and template.has_several_rights
    statements = (
        choose_several_statements(template, options, dice)
        if several
        else choose_statements(template, options - 1, dice)
    )
    lines = {statement: statement.wording.line(lang) for statement in dice.shuffled(statements)}
    texts = {statement: plain_spans(spans, lang) for statement, spans in lines.items()}
    wrong: dict[Value, tuple[Explanation, ...]] = {texts[each]: ((each.mistake,),) for each in lines if each.mistake}
    given = {"statements": tuple(sorted(statement.id for statement in statements))}
    contents = _paragraphs(lines.values(), lang)
    if len(contents) < len(lines):
        raise template.fields["id"].error(f"two of these statements read the same: {', '.join(given['statements'])}.")
    question = _assemble(template, seed, lang, given, {}, texts[statements[0]], contents, wrong)
    if not several:
        return question
    marked = tuple(replace(option, correct=not option.explanations) for option in question.options)
    return replace(
        question,
        prompt=(*question.prompt, Paragraph(CHOOSE_ALL.spans(lang))),
        options=marked,
        answer=Labels(tuple(option.label for option in marked if option.correct)),
    )


def _which_mistake(template: Template, seed: int, lang: str, options: int, dice: Dice) -> Question:
    """The culprit is any of the suspects, with equal chance, so the names alone give nothing away."""
    for _ in range(MAX_REDRAWS):
        instance = Instance(template.logic, template.logic.draw(dice))
        results = {why[0][0]: value for value, why in instance.wrong_answers.items() if len(why) == 1}
        if len(results) >= options:
            break
    else:
        raise template.fields["ask"].error(f"{options} options need as many mistakes with results of their own.")
    suspects = dice.shuffled(list(results))[:options]
    culprit = dice.pick(suspects)
    values = instance.values | {"result": results[culprit]}
    described = {suspect: template.mistake(suspect, lang, values) for suspect in suspects}
    texts = {suspect: plain_spans(mistake.name, lang) for suspect, mistake in described.items()}
    shown = {suspect: value_span(results[suspect], template.unit) for suspect in suspects}
    innocent = [suspect for suspect in suspects if suspect != culprit]
    outcomes = Bullets(tuple((*described[each].name, Span(": "), shown[each]) for each in suspects))
    given = {name: values[name] for name in (*template.logic.given, "result")}
    contents = _paragraphs((mistake.name for mistake in described.values()), lang)
    # Picking a slip's name is not making that slip, so it must not count as evidence of it.
    wrong: dict[Value, tuple[Explanation, ...]] = {texts[suspect]: ((MISDIAGNOSED,),) for suspect in innocent}
    question = _assemble(template, seed, lang, given, values, texts[culprit], contents, wrong)
    return replace(question, solution=(*question.solution, Paragraph(EACH_GIVES.spans(lang)), outcomes))


def _paragraphs(lines: Iterable[Spans], lang: str) -> dict[Value, Block]:
    return {plain_spans(spans, lang): Paragraph(spans) for spans in lines}


def _assemble(
    template: Template,
    seed: int,
    lang: str,
    given: Mapping[str, object],
    values: Mapping[str, Any],
    answer: Value,
    contents: Mapping[Value, Block],
    wrong_answers: Mapping[Value, tuple[Explanation, ...]],
) -> Question:
    wording = template.wording
    solution: Blocks = wording["Solution"].render(lang, values) if "Solution" in wording else ()
    named = {mistake: None for why in wrong_answers.values() for explanation in why for mistake in explanation}
    return Question(
        template=template.id,
        skill=template.skill,
        topic=template.topic,
        lang=lang,
        seed=seed,
        given=given,
        prompt=wording["Question"].render(lang, values),
        solution=solution,
        answer=answer,
        unit=template.unit,
        decimals=template.logic.decimals if template.kind == "computed" else None,
        options=tuple(
            [
                Option(label, value, content, value == answer, wrong_answers.get(value, ()))
                for label, (value, content) in zip(LABELS, contents.items(), strict=False)
            ]
        ),
        wrong_answers=wrong_answers,
        mistakes={mistake: template.mistake(mistake, lang, values) for mistake in named},
    )
