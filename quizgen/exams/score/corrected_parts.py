"""The answers that a corrected template gives to a printed question of the booklet."""

from msgspec import json
from msgspec.structs import replace

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.bank.template import Template
from quizgen.exams.gradebook.amendments import BookletKey
from quizgen.exams.saved_answers import saved_answer
from quizgen.exams.saved_logic import SavedFollowThrough, logic_and_draw
from quizgen.exams.score.corrected_keys import check_rounding, printed_values
from quizgen.model.answer import Answer
from quizgen.model.content import Blocks, plain_text
from quizgen.model.errors import UserError
from quizgen.model.question import Part, Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain
from quizgen.questions.build import question_in_parts
from quizgen.questions.parts import step_answer
from quizgen.questions.stated import stated_answer


def corrected_booklet(template: Template, printed: Question) -> tuple[BookletKey, str]:
    """The new answers, and the logic of their follow-through. Open parts keep their rubrics."""
    corrected = _asked_again(template, printed)
    new = {part.id: part.answer for part in corrected.parts}
    answers, changed = {}, []
    for part in printed.typed_parts:
        answer = _as_printed(template, part, new.get(part.id))
        answers[part.id] = saved_answer(answer)
        if _rights(answer) != _rights(part.answer):
            changed.append(part.id)
    logic, draw = logic_and_draw(corrected.follow_through) if corrected.follow_through else (b"", {})
    return BookletKey(json.encode(answers).decode(), tuple(changed), json.encode(draw).decode()), logic.decode()


def _asked_again(template: Template, printed: Question) -> Question:
    follow_through, lang = printed.follow_through, printed.lang
    if isinstance(follow_through, SavedFollowThrough):
        fixed = follow_through.restored.template.logic.fixed
        template = template.with_givens(**fixed) if fixed else template
    values = printed_values(template, printed) if template.names else {}
    if template.in_parts:
        return question_in_parts(template, printed.seed, lang, printed.given, values)
    if template.has_answer:
        answer = step_answer(template, "answer", values, lang)
    elif "" in template.stated:
        answer = stated_answer(template.stated[""], values, lang, Dice(printed.seed, template.id, "items"))
    else:
        raise _no_longer_fits(template, printed.parts[0])
    return replace(printed, parts=(Part(answer=answer),), follow_through=None)


def _rights(answer: Answer) -> object:
    return answer.key, set(answer.accepted), getattr(answer, "tolerance", 0)


def _as_printed(template: Template, part: Part, new: Answer | None) -> Answer:
    """The new answer, with its options or choices in the order that the student saw."""
    old = part.answer
    if new is None or new.kind != old.kind:
        raise _no_longer_fits(template, part)
    if isinstance(old, NumberAnswer) and isinstance(new, NumberAnswer):
        check_rounding(template, new.key, old.decimals)
    try:
        if isinstance(old, Arrangement) and isinstance(new, Arrangement):
            key = _arranged_as_printed(old, new)
            return old if key == old.key else replace(old, key=key, wrong={})
        offered = {option.value: option for option in new.options}
        options = tuple([replace(offered[each.value], label=each.label) for each in old.options])
    except (KeyError, ValueError):
        raise _no_longer_fits(template, part) from None
    if options and not any(option.correct for option in options):
        raise _no_longer_fits(template, part)
    if isinstance(old, SeveralAnswer):
        return SeveralAnswer.of(options, old.partial_credit, old.shuffled, old.none)
    return replace(new, options=options)


def _arranged_as_printed(old: Arrangement, new: Arrangement) -> Chain:
    """Items and choices are known by their wording."""

    def texts(blocks: Blocks) -> list[str]:
        return [plain_text([block]) for block in blocks]

    printed, choices = texts(old.choices), texts(new.choices)
    rights = [choices[pick - 1] for pick in new.picks(new.key)]
    if isinstance(old, MatchingAnswer) and isinstance(new, MatchingAnswer):
        by_item = dict(zip(texts(new.items), rights, strict=True))
        rights = [by_item[item] for item in texts(old.items)]
    elif len(rights) != len(printed):
        raise ValueError(rights)
    return Chain(tuple([printed.index(text) + 1 for text in rights]))


def _no_longer_fits(template: Template, part: Part) -> UserError:
    return UserError(
        "{path} no longer asks for {part} as it was printed. Keep its parts, and the wording of their options and "
        "items, and correct only what is right. If no printed answer is right, void it.",
        path=template.path,
        part=part.id or template.id,
    )
