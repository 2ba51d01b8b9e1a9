"""Building a question from a template and a seed."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from quizgen.bank.template import Template
from quizgen.model.content import (
    Block,
    Blocks,
    Bullets,
    Paragraph,
    Span,
    Spans,
    plain_spans,
    plain_text,
    value_block,
    value_span,
)
from quizgen.model.phrases import Phrase
from quizgen.model.question import LABELS, Explanation, Option, Question, mistakes_behind
from quizgen.model.seeds import Dice
from quizgen.model.values import Labels, Value
from quizgen.questions.distractors import choose_distractors, choose_several_statements, choose_statements
from quizgen.questions.instances import MAX_REDRAWS, USUAL_OPTIONS, Instance, draw_instance

MISDIAGNOSED = "misdiagnosed"
CHOOSE_ALL = Phrase(
    en="More than one may be right. Choose every one that is.", ar="قد يكون أكثر من خيار صحيحاً. اختر كل خيار صحيح."
)
EACH_GIVES = Phrase(en="What each slip would give:", ar="ما يعطيه كل خطأ:")


TRUE, FALSE = Phrase(en="True", ar="صواب"), Phrase(en="False", ar="خطأ")
_TRUTH_WORDS = {True: "true t yes y صواب صح صحيح نعم", False: "false f no n خطأ خطا لا"}


def build_question(
    template: Template,
    seed: int,
    lang: str = "en",
    options: int | None = None,
    several: bool | None = None,
    *,
    explained: bool = True,
) -> Question:
    """A question with up to `options` options. With 0, or with none to offer, it is typed if it can be.

    With `several`, more than one option may be right, where the template `has_several_rights`. Left out, both are as
    the template has them. The language never changes the draw. One that is only to be compared with others need not be
    `explained`, and may then lack its `solution` and `mistakes`.
    """
    dice = Dice(seed, template.id)
    if template.asks_for_mistake:
        return _which_mistake(template, seed, lang, options or USUAL_OPTIONS, dice)
    if template.kind == "concept":
        return _concept(template, seed, lang, options, several, dice)
    left_open = options is None and several is None
    options = USUAL_OPTIONS if options is None else options
    instance = draw_instance(template, dice, options)
    if left_open and isinstance(instance.answer, str) and len(instance.wrong_answers) < options - 1:
        # A known wrong word or two are there to be recognised, and would make a poor choice.
        options = 0
    given = {name: instance.values[name] for name in template.logic.given}
    if isinstance(instance.answer, bool):
        return _true_or_false(template, seed, lang, bool(options), given, instance)
    contents: dict[Value, Block] = {}
    if options and (distractors := choose_distractors(instance, template.recipes, options - 1, dice)):
        values = [instance.answer, *distractors]
        # Options that number the rows of a table would be a puzzle of their own in any other order.
        numbered = range(1, len(values) + 1)
        ordered = numbered if set(values) == set(numbered) else dice.shuffled(values)
        contents = {value: value_block(value, template.unit, template.logic.decimals) for value in ordered}
    else:
        instance.run_pairs()
    question = _assemble(
        template, seed, lang, given, instance.values, instance.answer, contents, instance.wrong_answers, explained
    )
    if not (instance.tolerance or instance.right_answers[1:]):
        return question
    return replace(
        question, tolerance=instance.tolerance, spellings=dict.fromkeys(instance.right_answers[1:], instance.answer)
    )


def option_count(template: Template, asked: int | None) -> int:
    """The most options that a question shows. Those that refer to each other are never cut to the number asked."""
    if template.refers_to_options or (template.lists_options and not asked):
        return min(len(template.statements), len(LABELS))
    return asked or USUAL_OPTIONS


def truth_word(truth: bool, lang: str) -> str:
    return (TRUE if truth else FALSE).text(lang)


def _true_or_false(
    template: Template, seed: int, lang: str, choice: bool, given: Mapping[str, object], instance: Instance
) -> Question:
    words, truth = {side: truth_word(side, lang) for side in (True, False)}, bool(instance.answer)
    contents: dict[Value, Block] = {word: value_block(word) for word in words.values() if choice}
    wrong: dict[Value, tuple[Explanation, ...]] = {words[not truth]: instance.wrong_answers.get(not truth, ())}
    question = _assemble(template, seed, lang, given, instance.values, words[truth], contents, wrong)
    return replace(question, spellings={each: words[side] for side in words for each in _TRUTH_WORDS[side].split()})


def _concept(
    template: Template, seed: int, lang: str, options: int | None, several: bool | None, dice: Dice
) -> Question:
    pool = template.statements
    options = option_count(template, options)
    if several is None or template.refers_to_options or not template.mistake_ids:
        several = template.select_all
    several = several and template.has_several_rights
    for _ in range(MAX_REDRAWS):
        values = template.logic.draw(dice) if template.names else {}
        chosen = (
            choose_several_statements(template, options, dice)
            if several
            else choose_statements(template, options - 1, dice)
        )
        ordered = dice.shuffled(chosen) if template.shuffled else [each for each in pool.values() if each in chosen]
        # A pool has no order of its own, but "None of the above" still belongs below the others.
        closing = [each for each in ordered if each in template.closing_statements]
        ordered = [each for each in ordered if each not in closing] + closing
        blocks = {statement: statement.wording.block(lang, values) for statement in ordered}
        texts = {statement: plain_text([block], lang) for statement, block in blocks.items()}
        contents: dict[Value, Block] = {texts[statement]: block for statement, block in blocks.items()}
        if len(contents) == len(chosen):
            break
    else:
        raise template.fields["id"].error(f"two of these options read the same: {', '.join(texts.values())}.")
    wrong: dict[Value, tuple[Explanation, ...]] = {texts[each]: ((each.mistake,),) for each in ordered if each.mistake}
    given = {name: values[name] for name in template.logic.given} if values else {}
    given["statements"] = tuple(sorted(statement.id for statement in chosen))
    question = _assemble(template, seed, lang, given, values, texts[chosen[0]], contents, wrong)
    question = replace(question, shuffled=template.shuffled and not closing)
    for right in (each for each in ordered if not each.mistake):
        if praise := template.wording.get(f"Mistake: {right.id}"):
            question = replace(question, solution=praise.render(lang, values) + question.solution)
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
    if len(results) < 2:
        raise template.fields["ask"].error("this needs two mistakes or more that have results of their own.")
    suspects = dice.shuffled(list(results))[:options]
    culprit = dice.pick(suspects)
    values = instance.values | {"result": results[culprit]}
    described = {suspect: template.mistake(suspect, lang, values) for suspect in suspects}
    texts = {suspect: plain_spans(mistake.name, lang) for suspect, mistake in described.items()}
    shown = {suspect: value_span(results[suspect], template.unit, template.logic.decimals) for suspect in suspects}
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
    explained: bool = True,
) -> Question:
    wording = template.wording
    solution: Blocks = wording["Solution"].render(lang, values) if explained and "Solution" in wording else ()
    named = mistakes_behind(wrong_answers) if explained else ()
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
        case_matters=template.case_matters,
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
