"""Building a question from a template and a seed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.text import TextAnswer
from quizgen.answers.truth import TruthAnswer
from quizgen.bank.arrangements import Arranged
from quizgen.bank.logic import Values
from quizgen.bank.parts import points_of
from quizgen.bank.statements import Statement
from quizgen.bank.template import Template
from quizgen.model.answer import LABELS, Answer, Explanation, mistakes_behind, mistakes_in
from quizgen.model.commonness import Commonness
from quizgen.model.content import (
    Block,
    Blocks,
    Bullets,
    Paragraph,
    Span,
    Spans,
    plain_spans,
    plain_text,
    value_span,
)
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Value
from quizgen.questions.blanks import build_blanks
from quizgen.questions.distractors import choose_distractors, choose_several_statements, choose_statements
from quizgen.questions.instances import MAX_REDRAWS, USUAL_OPTIONS, Instance, draw_instance, typed_answer
from quizgen.questions.parts import OwnValues, PartsDraw, build_part, question_hints
from quizgen.questions.stated import drawn_items, listed_answer, prompt_for, stated_answer

MISDIAGNOSED = "misdiagnosed"
EACH_GIVES = Phrase("What each slip would give:")


def build_question(
    template: Template,
    seed: int,
    lang: str = "en",
    options: int | None = None,
    several: bool | None = None,
    *,
    explained: bool = True,
    on_screen: bool = False,
    hinted: bool = True,
) -> Question:
    """A question with up to `options` options. With 0, or with none to offer, it is typed if it can be.

    With `several`, more than one option may be right, where the template `has_several_rights`. Left out, both are as
    the template has them. The language never changes the draw. One that is only to be compared with others need not be
    `explained`, and may then lack its `solution` and `mistakes`. `on_screen`, a value can be typed for a letter,
    so rare mistakes are worked out even for a choice, and a question of one step has its hints. On paper, parts
    need not be `hinted`.
    """
    dice = Dice(seed, template.id)
    if template.asks_for_mistake:
        return _which_mistake(template, seed, lang, options or USUAL_OPTIONS, dice, on_screen)
    if template.has_statements:
        return _concept(template, seed, lang, options, several, dice)
    if not template.has_answer:
        return _stated(template, seed, lang, dice)
    if template.in_parts:
        draw = _draw_in_parts(template, seed)
        return _in_parts(draw, seed, lang, {name: draw.values[name] for name in template.logic.given}, hinted)
    left_open = options is None and several is None
    options = USUAL_OPTIONS if options is None else options
    instance = draw_instance(template, dice, options)
    given = {name: instance.values[name] for name in template.logic.given}
    if left_open and isinstance(instance.key, str) and len(instance.single_options()) < options - 1:
        # A known wrong word or two are there to be recognised, and would make a poor choice.
        options = 0
    answer = typed_answer(template, instance, lang)
    if offered := _values_to_offer(template, instance, answer, options, dice) if options else ():
        answer = ChoiceAnswer.among(answer, {value: answer.block(value) for value in offered})
    else:
        instance.run_all()
    question = _assemble(template, seed, lang, given, instance.values, answer, explained)
    if on_screen and (hints := question_hints(template, instance.values, lang)):
        question = replace(question, parts=(Part(answer=answer, hints=hints),))
    if on_screen and answer.options:
        instance.run(template.logic.singles)
        return replace(question, mistakes=template.mistakes(mistakes_behind(answer.wrong), lang, instance.values))
    return question


def _values_to_offer(template: Template, instance: Instance, answer: Answer, count: int, dice: Dice) -> Sequence[Value]:
    if isinstance(answer, TruthAnswer):
        return answer.words
    distractors = choose_distractors(instance, answer, template.recipes, count - 1, dice)
    if not distractors:
        return ()
    values = [answer.key, *distractors]
    # Options that number the rows of a table would be a puzzle of their own in any other order.
    numbered = range(1, len(values) + 1)
    return numbered if set(values) == set(numbered) else dice.shuffled(values)


def option_count(template: Template, asked: int | None) -> int:
    """The most options that a question shows. Those that refer to each other are never cut to the number asked."""
    if template.refers_to_options or (template.lists_options and not asked):
        return min(len(template.statements) + template.any_number_right, len(LABELS))
    return asked or USUAL_OPTIONS + template.any_number_right


def _stated(template: Template, seed: int, lang: str, dice: Dice) -> Question:
    """A question with nothing to compute: open, matching or ordering, or in parts that are those or choices."""
    values = template.logic.draw(dice) if template.names else {}
    given = {name: values[name] for name in template.logic.given} if values else {}
    if template.in_parts:
        return question_in_parts(template, seed, lang, given, values)
    stated = template.stated[""]
    answer = stated_answer(stated, values, lang, Dice(seed, template.id, "items"))
    if isinstance(stated, Arranged) and stated.is_pool:
        given["statements"] = tuple(sorted(item + 1 for item in drawn_items(stated, Dice(seed, template.id, "items"))))
    question = _assemble(template, seed, lang, given, values, answer)
    part = Part(answer=answer, points=points_of(stated, template.fields.get("points")))
    return replace(question, prompt=prompt_for(answer, question.prompt, lang), parts=(part,))


def question_in_parts(
    template: Template, seed: int, lang: str, given: Mapping[str, object], values: Values
) -> Question:
    return _in_parts(PartsDraw(template, values), seed, lang, given)


@lru_cache(maxsize=1)
def _draw_in_parts(template: Template, seed: int) -> PartsDraw:
    """No options are offered, so one draw is as good as another. The last is kept for its translation."""
    return PartsDraw(template, template.logic.draw(Dice(seed, template.id)))


def _in_parts(draw: PartsDraw, seed: int, lang: str, given: Mapping[str, object], hinted: bool = True) -> Question:
    template, values = draw.template, draw.values
    blanks, group_wording = build_blanks(draw, lang, hinted)
    parts = [
        blanks.get(part.name) or build_part(draw, part, lang, seed, hinted)
        for part in template.parts
        if not part.is_step
    ]
    question = _assemble(template, seed, lang, given, values, parts[0].answer)
    shown = template.blanks.given if template.blanks else frozenset()
    return replace(
        question,
        parts=tuple(parts),
        solution=_praise(template, [each for each in template.part_options if not each.mistake], lang, values)
        + question.solution,
        # Under follow-through, a mistake may show that does not on the key's own numbers.
        mistakes=template.mistakes(template.mistake_ids, lang, values),
        follow_through=OwnValues(template, values, lang, shown) if template.has_answer else None,
        group_wording=group_wording,
    )


def _concept(
    template: Template, seed: int, lang: str, options: int | None, several: bool | None, dice: Dice
) -> Question:
    pool = template.statements
    options = option_count(template, options)
    if several is None or template.refers_to_options or template.only_select_all:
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
        if len(set(texts.values())) == len(chosen):
            break
    else:
        raise template.fields["id"].error(
            "two of these options read the same: {names}.", names=", ".join(texts.values())
        )
    given = {name: values[name] for name in template.logic.given} if values else {}
    given["statements"] = tuple(sorted(statement.id for statement in chosen))
    answer = listed_answer(blocks, lang, several, template.any_number_right, template.shuffled and not closing)
    question = _assemble(template, seed, lang, given, values, answer)
    praise = _praise(template, [each for each in ordered[::-1] if not each.mistake], lang, values)
    if praise or several:
        return replace(question, prompt=prompt_for(answer, question.prompt, lang), solution=praise + question.solution)
    return question


def _praise(template: Template, rights: Iterable[Statement], lang: str, values: Values) -> Blocks:
    """The feedback below right options, which leads the solution."""
    remarks = filter(None, [template.wording.get(f"Mistake: {right.id}") for right in rights])
    return tuple([block for remark in remarks for block in remark.render(lang, values)])


def _which_mistake(template: Template, seed: int, lang: str, options: int, dice: Dice, on_screen: bool) -> Question:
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
    answer = ChoiceAnswer.among(TextAnswer(key=texts[culprit], wrong=wrong), contents)
    question = _assemble(template, seed, lang, given, values, answer)
    return replace(
        question,
        parts=(Part(answer=answer, hints=question_hints(template, values, lang) if on_screen else ()),),
        solution=(*question.solution, Paragraph(EACH_GIVES.spans(lang)), outcomes),
    )


def _paragraphs(lines: Iterable[Spans], lang: str) -> dict[Value, Block]:
    return {plain_spans(spans, lang): Paragraph(spans) for spans in lines}


def _assemble(
    template: Template,
    seed: int,
    lang: str,
    given: Mapping[str, object],
    values: Mapping[str, Any],
    answer: Answer,
    explained: bool = True,
) -> Question:
    wording = template.wording
    solution: Blocks = wording["Solution"].render(lang, values) if explained and "Solution" in wording else ()
    named = mistakes_in(tuple([way for trap in answer.traps() for way in trap])) if explained else ()
    return Question(
        template=template.id,
        skill=template.skill,
        topic=template.topic,
        lang=lang,
        seed=seed,
        given=given,
        prompt=wording["Question"].render(lang, values),
        solution=solution,
        parts=(Part(answer=answer),),
        commonness=template.logic.commonness if template.has_answer else Commonness(),
        mistakes=template.mistakes(named, lang, values),
    )
