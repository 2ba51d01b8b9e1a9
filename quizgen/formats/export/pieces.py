"""One question as the questions of another program, which may not hold all of its parts in one.

A piece stands alone, with the stem and the earlier wording. One in parts has a blank in its prompt for each part.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from quizgen.answers.arrangement import Arrangement, numbered
from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NumberAnswer
from quizgen.answers.ordering import OrderingAnswer
from quizgen.answers.text import TextAnswer
from quizgen.answers.truth import TruthAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.formats.export import answers, passages
from quizgen.formats.export.pools import Format, Note
from quizgen.model.answer import Answer, Option
from quizgen.model.blanks import filled_blanks
from quizgen.model.content import BLANK, FORMULA, ITALIC, Block, Blocks, Paragraph, Span, Spans
from quizgen.model.phrases import Message, Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import Chain, decimal_places

_SPELLED = Message("A shape, grid, chain or fraction is compared as text, so only its usual spellings are right")
_ORDER_AS_MATCHING = Message("An order is asked by giving each thing its place, and each right place earns a share")
_APART = Message(
    "Split into questions that each repeat the stem, in categories or groups of their own. "
    "Drawn at random, they may give a student different numbers"
)


def pieces(question: Question, target: Format, note: Note) -> dict[str, Question]:
    """By a name that is the same in every variant. The main piece has none."""
    if target.joins is None:
        return {"": question}
    if not question.in_parts:
        answer = _markable(question.answer, target, note)
        return {"": _alone(question if answer is question.answer else question.with_answer(answer), target, note)}
    parts = [replace(part, answer=_markable(part.answer, target, note)) for part in question.parts]
    question = replace(question, parts=tuple(parts))
    joined: dict[str, list[Part]] = {}
    for part in parts:
        joined.setdefault(target.joins(part.answer), []).append(part)
    apart = joined.pop("", [])
    found = {
        name if place else "": _with_blanks(question, together, note)
        for place, (name, together) in enumerate(joined.items())
    }
    found |= {part.id: _alone(_one_part(question, part), target, note) for part in apart}
    if len(found) > 1:
        note(_APART)
    return found


def as_essay(answer: Answer) -> WrittenAnswer:
    """The answer for a person to mark against its key."""
    return WrittenAnswer(model=(answer.block(answer.key),))


def _markable(answer: Answer, target: Format, note: Note) -> Answer:
    """The answer in a form that the program can mark, or else as an essay."""
    if isinstance(answer, TruthAnswer):
        return ChoiceAnswer.among(answer, {word: answer.block(word) for word in answer.words}, shuffled=False)
    if not answers.is_typed(answer) or not (obstacle := target.obstacle(answer)):
        return answer
    if isinstance(answer, NumberAnswer) and decimal_places(answer.key) is not None:
        # The unrounded value of a step is right too, but a box for a number takes no fraction.
        decimals = [each for each in answer.accepted if isinstance(each, int | Fraction) and _ends(each)]
        answer = replace(answer, accepted=tuple(decimals))
        if not (obstacle := target.obstacle(answer)):
            return answer
    if answers.is_spelled(answer):
        note(_SPELLED)
        return answer
    note(Message("Left for a person to mark, because {obstacle}", obstacle=obstacle))
    return as_essay(answer)


def _ends(number: int | Fraction) -> bool:
    return decimal_places(number) is not None


def _alone(question: Question, target: Format, note: Note) -> Question:
    """A question that is not in parts. The program lays out the things to match or order."""
    answer = question.answer
    if not isinstance(answer, Arrangement):
        return question
    prompt = answer.stem(question.prompt)
    solution = question.solution + passages.slips(question, answer)
    if not (isinstance(answer, OrderingAnswer) and target.has_ordering):
        more, answer = _for_menus(answer, question.lang, note)
        prompt += more
    return replace(question.with_answer(answer), prompt=prompt, solution=solution)


def _for_menus(answer: Arrangement, lang: str, note: Note) -> tuple[Blocks, MatchingAnswer]:
    """A matching whose choices fit in a drop-down menu, and what the prompt must add for it."""
    numbers = tuple([Paragraph((Span(str(number), FORMULA),)) for number, _ in enumerate(answer.choices, 1)])
    if isinstance(answer, MatchingAnswer):
        if all(map(passages.fits_a_menu, answer.choices)):
            return (), answer
        return (Paragraph(answer.caption), numbered(answer.choices)), replace(answer, choices=numbers)
    note(_ORDER_AS_MATCHING)
    places = Chain(tuple([answer.key.items.index(number) + 1 for number, _ in enumerate(numbers, 1)]))
    directions = Paragraph(Phrase("Give each its place in the order, with `1` for the first.").spans(lang))
    return (directions,), MatchingAnswer(key=places, items=answer.choices, choices=numbers)


def _one_part(question: Question, part: Part) -> Question:
    *context, own = _wording_up_to(question, [part])
    prompt = question.filled((*[block for blocks in context for block in blocks], *own), {})
    if part.is_blank:
        label = f"[{question.labels[part.id]}]"
        asked = Paragraph(Phrase("Here, answer only `{label}`.").spans(question.lang, label=label))
        prompt += (asked,)
    return replace(question, prompt=prompt, parts=(Part(answer=part.answer, points=part.points),), follow_through=None)


def _wording_up_to(question: Question, asked: Sequence[Part]) -> Iterator[Blocks]:
    """The prompt and each group's wording, as far as the last part asked. A part may build on any that is above it."""
    yield question.prompt
    ids = {part.id for part in asked}
    elsewhere = Phrase("This part is not asked here.").spans(question.lang)
    for group in question.groups:
        wording = group.lettered(group.wording)
        if ids.isdisjoint([part.id for part in group.parts]) and group.letter:
            wording += (Paragraph(tuple([Span(span.text, span.style | ITALIC) for span in elsewhere])),)
        yield wording
        if asked[-1] in group.parts:
            return


def _with_blanks(question: Question, asked: Sequence[Part], note: Note) -> Question:
    by_id, labels = {part.id: part for part in asked}, question.labels

    def blank(name: str) -> Spans:
        return _blank(by_id[name]) if name in by_id else (Span(f"[{labels[name]}]", FORMULA),)

    stem, *wordings = (filled_blanks(blocks, blank) for blocks in _wording_up_to(question, asked))
    prompt, solution, parts = stem, question.solution, []
    for group, wording in zip(question.groups, wordings, strict=False):
        part, answer = group.parts[0], group.parts[0].answer
        if group.has_blanks or part.id not in by_id:
            prompt += wording
            parts += [each for each in group.parts if each.id in by_id]
        elif isinstance(answer, Arrangement):
            more, matching = _for_menus(answer, question.lang, note)
            menus = list(_menus(part, matching, question.lang))
            prompt += (*answer.stem(wording), *more, *_beside(matching.items, menus))
            solution += passages.slips(question, answer)
            parts += menus
        else:
            prompt += (*wording, Paragraph(_blank(part)))
            parts.append(part)
    prompt += passages.directions([part.answer for part in parts], question.lang)
    return replace(question, prompt=prompt, solution=solution, parts=tuple(parts), follow_through=None)


def _blank(part: Part) -> Spans:
    unit = part.answer.unit if isinstance(part.answer, NumberAnswer) else ""
    return passages.with_unit(Span(part.id, BLANK), unit)


def _menus(part: Part, matching: MatchingAnswer, lang: str) -> Iterator[Part]:
    """A choice for each item, with an equal share of the part's points."""
    texts = [passages.menu_text(choice, lang) for choice in matching.choices]
    for place, right in enumerate(matching.key.items):
        options = [
            Option(str(number), text, choice, number == right)
            for number, (text, choice) in enumerate(zip(texts, matching.choices, strict=True), 1)
        ]
        key = texts[int(right) - 1]
        answer = ChoiceAnswer(key=key, options=tuple(options), typed=TextAnswer(key=key), shuffled=False)
        points = Fraction(part.points) / len(matching.items)
        yield Part(id=f"{part.id} {place}", answer=answer, points=points, is_blank=True)


def _beside(items: Blocks, menus: Sequence[Part]) -> Iterator[Block]:
    for item, menu in zip(items, menus, strict=True):
        if isinstance(item, Paragraph):
            yield Paragraph((*item.spans, Span(" "), *_blank(menu)))
        else:
            yield from (item, Paragraph(_blank(menu)))
