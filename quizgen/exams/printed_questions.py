"""A question as a manifest records it, and back again as grading takes it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from hashlib import blake2b
from itertools import repeat
from typing import Any

from msgspec import UNSET, Struct, UnsetType, json
from msgspec.structs import replace

from quizgen.answers.several import SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.exams.keys import Key, answer_from, number_form
from quizgen.exams.paper import Form, Item
from quizgen.exams.saved_answers import SavedAnswer, restored_answer, saved_answer
from quizgen.exams.saved_logic import SavedFollowThrough, logic_and_draw
from quizgen.model.answer import Answer, Explanation, mistakes_in
from quizgen.model.content import Blocks, Paragraph
from quizgen.model.question import Mistake, Part, Question
from quizgen.model.records import QuestionRecord, extended_record
from quizgen.model.values import Number, Value, divide

_NO_WORDING = Paragraph(())
_encode = json.Encoder().encode


class PrintedPart(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One answer that is written in the booklet: a part, a blank, or the whole of a question without parts."""

    id: str
    label: str
    """As printed: `b`, or `c3` for the third blank under (c)."""
    points: float
    weight: str
    """Its points in the template, exactly. The question's points are shared out by these."""
    answer: SavedAnswer
    prompt_blocks: Blocks = ()
    skills: tuple[str, ...] = ()
    is_blank: bool = False
    group: str = ""


class WrongAnswer(Struct, frozen=True, gc=False):
    text: str
    number: str | None
    """Exact and without its unit, as `Fraction` reads it. None when the answer is not a number."""
    explanations: tuple[Explanation, ...]


class PrintedQuestion(QuestionRecord, frozen=True, kw_only=True, gc=False):
    slot: int
    """From 1. On every copy, one slot has the same template, form and points."""
    section: str
    form: Form
    points: float
    penalty: float
    """Taken off for an answer that earns nothing, but not for a blank."""
    partial_credit: bool
    """If so, the share of the points is that of the right options picked less that of the wrong ones, at least 0."""
    difficulty: int
    unit: str
    decimals: int | None
    """A number is rounded to this many places before it is compared."""
    number: str | None
    """The key, as in `WrongAnswer`."""
    tolerance: str = "0"
    """How far a number may be from the key, or from a known wrong answer, and count as it."""
    accepted: tuple[str, ...] = ()
    """Other right numbers."""
    wrong_answers: tuple[WrongAnswer, ...]
    """Where the known mistakes lead, for a question without options."""
    seed: int
    prompt_blocks: Blocks
    option_blocks: Blocks
    """One for each option."""
    solution_blocks: Blocks
    feedback: dict[str, str]
    """For each mistake behind an option or a wrong answer, its key in `Manifest.mistakes`."""
    translation: "PrintedQuestion | None" = None
    """The same question in the second language of a copy that has two."""
    none_of_these: str | UnsetType = UNSET
    """The label of that option, where a select-all question has one."""
    booklet: tuple[PrintedPart, ...] | UnsetType = UNSET
    """Where it is set, it holds the key, and the fields for a number and for options say nothing."""
    group_blocks: dict[str, Blocks] | UnsetType = UNSET
    """By `PrintedPart.group`, each lettered wording that holds blanks."""
    logic: str | UnsetType = UNSET
    """For follow-through, its key in `Manifest.logic`."""
    draw: dict[str, Any] | UnsetType = UNSET
    """The values that were drawn for it, exactly."""


def printed_question(
    item: Item, difficulty: int, wordings: dict[str, bytes], logics: dict[str, bytes]
) -> PrintedQuestion:
    """Adds the wording of its mistakes to `wordings`, and its template's logic to `logics`."""
    question = item.question
    translated = item.translation and replace(item, question=item.translation, translation=None)
    answer = TextAnswer(key="") if item.in_booklet else question.answer
    typed, number = answer.typed_form, number_form(answer)
    # A student's own earlier values may show a mistake that the key's would not.
    named = [mistake for explanations in question.traps for mistake in mistakes_in(explanations)]
    feedback = {
        mistake: _kept(_encode(question.mistakes[mistake]), wordings)
        for mistake in dict.fromkeys(question.mistakes if question.in_parts else named)
    }
    translation = printed_question(_wording_only(translated), difficulty, wordings, logics) if translated else None
    logic, draw = logic_and_draw(question.follow_through) if question.follow_through else (b"", UNSET)
    return extended_record(
        PrintedQuestion,
        question,
        slot=item.slot,
        section=item.section,
        form=item.form,
        points=item.points,
        penalty=item.penalty,
        partial_credit=item.partial_credit,
        difficulty=difficulty,
        unit=number.unit,
        decimals=number.decimals,
        number=_exact(answer.key),
        tolerance=str(number.tolerance),
        accepted=tuple(filter(None, map(_exact, typed.accepted))),
        wrong_answers=()
        if answer.options
        else tuple([WrongAnswer(answer.text(value), _exact(value), why) for value, why in answer.wrong.items()]),
        seed=question.seed,
        prompt_blocks=question.prompt,
        option_blocks=tuple([option.content for option in question.options]),
        solution_blocks=question.solution,
        feedback=feedback,
        translation=translation,
        none_of_these=(answer.none if isinstance(answer, SeveralAnswer) else "") or UNSET,
        booklet=_printed_parts(item) if item.in_booklet else UNSET,
        group_blocks=dict(question.group_wording) or UNSET,
        logic=_kept(logic, logics) if logic else UNSET,
        draw=draw,
    )


def _kept(encoded: bytes, section: dict[str, bytes]) -> str:
    key = blake2b(encoded, digest_size=8).hexdigest()
    section[key] = encoded
    return key


def _wording_only(item: Item) -> Item:
    """Parts are marked in the copy's first language, so a translation needs no wrong answers or logic."""
    if not item.question.in_parts:
        return item
    parts = tuple([replace(part, answer=replace(part.answer, wrong={})) for part in item.question.parts])
    return replace(item, question=replace(item.question, parts=parts, follow_through=None))


def _printed_parts(item: Item) -> tuple[PrintedPart, ...]:
    labels = item.question.labels
    return tuple(
        [
            PrintedPart(
                id=part.id,
                label=labels.get(part.id, ""),
                points=round(item.points_of(part), 4),
                weight=str(part.points),
                answer=saved_answer(part.answer),
                prompt_blocks=part.prompt,
                skills=part.skills,
                is_blank=part.is_blank,
                group=part.group,
            )
            for part in item.question.parts
        ]
    )


def item_of(
    printed: PrintedQuestion, mistakes: Callable[[dict[str, str]], Mapping[str, Mistake]], logic: Callable[[str], bytes]
) -> Item:
    """A printed question as grading takes it. The functions look up its `feedback` and its `logic`."""
    question = Question(
        template=printed.template,
        skill=printed.skill,
        topic=printed.topic,
        lang=printed.lang,
        seed=printed.seed,
        given=printed.given,
        prompt=printed.prompt_blocks,
        parts=tuple(map(_part, printed.booklet)) if printed.booklet else (Part(answer=_answer(printed)),),
        solution=printed.solution_blocks,
        mistakes=mistakes(printed.feedback),
        group_wording=printed.group_blocks or {},
        follow_through=SavedFollowThrough(partial(logic, printed.logic), printed.draw or {}, printed.lang)
        if printed.logic
        else None,
    )
    return Item(
        slot=printed.slot,
        question=question,
        translation=item_of(printed.translation, mistakes, logic).question if printed.translation else None,
        form=printed.form,
        points=printed.points,
        penalty=printed.penalty,
        partial_credit=printed.partial_credit,
        section=printed.section,
    )


def _answer(printed: PrintedQuestion) -> Answer:
    wrong = {option.label: option.explanations for option in printed.options if not option.correct}
    wrong |= {each.number: each.explanations for each in printed.wrong_answers if each.number}
    rights = tuple([option.label for option in printed.options if option.correct])
    key = Key(printed.answer, printed.number, rights, wrong, printed.tolerance, printed.accepted)
    blocks = printed.option_blocks or repeat(_NO_WORDING)
    options = [(option.label, option.text, block) for option, block in zip(printed.options, blocks, strict=False)]
    answer = answer_from(key, printed.form, options, printed.unit, printed.decimals, printed.partial_credit)
    return replace(answer, none=printed.none_of_these) if printed.none_of_these else answer


def _part(printed: PrintedPart) -> Part:
    return Part(
        id=printed.id,
        prompt=printed.prompt_blocks,
        answer=restored_answer(printed.answer),
        points=divide(Fraction(printed.weight), 1),
        skills=printed.skills,
        is_blank=printed.is_blank,
        group=printed.group,
    )


def _exact(value: Value) -> str | None:
    return str(value) if isinstance(value, Number) else None
