"""The answers that a template writes out: options, pairs, an order or a rubric, drawn and shuffled."""

from collections.abc import Sequence

from quizgen.answers.arrangement import BLANK, Arrangement
from quizgen.answers.choice import ChoiceAnswer
from quizgen.answers.matching import PICK_FREELY, PICK_FROM, MatchingAnswer
from quizgen.answers.ordering import OrderingAnswer
from quizgen.answers.several import NONE_OF_THESE, SeveralAnswer
from quizgen.answers.text import TextAnswer
from quizgen.answers.written import Criterion, WrittenAnswer
from quizgen.bank.arrangements import Arranged, Order, Pairs
from quizgen.bank.logic import Values
from quizgen.bank.rubrics import Rubric
from quizgen.bank.stated import Checklist, Stated
from quizgen.bank.statements import Statement
from quizgen.bank.wording import Translations
from quizgen.model.answer import LABELS, Answer, Explanation, Option
from quizgen.model.content import Block, Blocks, Paragraph, plain_text
from quizgen.model.phrases import Phrase
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Value

CHOOSE_ALL = Phrase("More than one may be right. Choose every one that is.")
CHOOSE_ANY = Phrase("Any number may be right. Choose every one that is, or else “None of these”.")


def stated_answer(stated: Stated, values: Values, lang: str, dice: Dice) -> Answer:
    """The language never changes what is drawn, or its order."""
    match stated:
        case Rubric():
            return _written(stated, values, lang)
        case Pairs():
            return _matching(stated, values, lang, dice)
        case Order():
            return _ordering(stated, values, lang, dice)
        case Checklist():
            ordered = dice.shuffled(stated.statements) if stated.shuffled else stated.statements
            _different([each.wording for each in ordered], values, lang)
            blocks = {each: each.wording.block(lang, values) for each in ordered}
            return listed_answer(blocks, lang, stated.several, stated.any_number, stated.shuffled)


def prompt_for(answer: Answer, prompt: Blocks, lang: str) -> Blocks:
    """The author's wording, and then what this kind of answer needs to be said or shown."""
    if isinstance(answer, Arrangement):
        return (*prompt, answer.listing)
    if isinstance(answer, SeveralAnswer):
        return (*prompt, Paragraph((CHOOSE_ANY if answer.none else CHOOSE_ALL).spans(lang)))
    return prompt


def listed_answer(blocks: dict[Statement, Block], lang: str, several: bool, any_number: bool, shuffled: bool) -> Answer:
    """A choice among statements, in this order, no two of which read the same."""
    options = [
        Option(label, plain_text([block], lang), block, not each.mistake, ((each.mistake,),) if each.mistake else ())
        for label, (each, block) in zip(LABELS, blocks.items(), strict=False)
    ]
    rights = [option.value for option in options if option.correct]
    if any_number:
        content = Paragraph(NONE_OF_THESE.spans(lang))
        none = Option(LABELS[len(options)], NONE_OF_THESE.text(lang), content, not rights)
        return SeveralAnswer.of([*options, none], shuffled=False, none=none.label)
    if several:
        return SeveralAnswer.of(options, shuffled=shuffled)
    wrong = {option.value: option.explanations for option in options if not option.correct}
    typed = TextAnswer(key=str(rights[0]), wrong=wrong)
    return ChoiceAnswer.among(typed, {option.value: option.content for option in options}, shuffled)


def drawn_items(stated: Arranged, dice: Dice) -> list[int]:
    """The places in the template's list of the items to show. This is the first use of an answer's dice."""
    return dice.shuffled(range(len(stated.items)))[: stated.shown]


def _written(rubric: Rubric, values: Values, lang: str) -> WrittenAnswer:
    return WrittenAnswer(
        rubric=tuple([Criterion(points, wording.render(lang, values)) for points, wording in rubric.criteria]),
        cap=rubric.cap,
        model=rubric.model.render(lang, values) if rubric.model else (),
        lines=rubric.lines,
        drawing=rubric.drawing,
    )


def _matching(pairs: Pairs, values: Values, lang: str, dice: Dice) -> MatchingAnswer:
    items = drawn_items(pairs, dice)
    items = items if pairs.shuffled else sorted(items)
    # Choices that a draw's numbers make equal are one choice, in every language.
    written_in = next(iter(pairs.items[0].passages))
    firsts: dict[Block, int] = {}
    same = {
        choice: firsts.setdefault(pairs.choices[choice].block(written_in, values), choice)
        for choice in pairs.choices_for(items)
    }
    if len(firsts) < 2:
        raise pairs.choices[0].passage(lang).error("every choice reads the same. Rule this out under 'require'.")
    while True:
        shown = dice.shuffled(list(firsts.values()))
        numbers = {choice: shown.index(first) + 1 for choice, first in same.items()}
        key = tuple([numbers[pairs.rights[item]] for item in items])
        # Of two choices, ruling out one order would leave only the other.
        if key != tuple(range(1, len(key) + 1)) or len(shown) == 2:
            break
    slips = [
        (tuple([numbers[other] if each == item else BLANK for each in items]), mistake)
        for item, other, mistake in pairs.slips
        if item in items and other in numbers and numbers[other] != numbers[pairs.rights[item]]
    ]
    takes_values = any("{{" in choice.passage(written_in).text for choice in pairs.choices)
    return MatchingAnswer(
        key=Chain(key),
        items=_different([pairs.items[item] for item in items], values, lang),
        choices=_different([pairs.choices[choice] for choice in shown], values, lang),
        caption=(PICK_FREELY if pairs.shares_choices or takes_values else PICK_FROM).spans(lang),
        wrong=_explained(slips),
        shuffled=pairs.shuffled,
    )


def _ordering(order: Order, values: Values, lang: str, dice: Dice) -> OrderingAnswer:
    shown = drawn_items(order, dice)
    right = sorted(shown)
    while shown in (right, right[::-1]):
        shown = dice.shuffled(right)
    numbers = {item: number for number, item in enumerate(shown, 1)}
    slips = [
        ((numbers[item], numbers[other], *[BLANK] * (len(shown) - 2)), mistake)
        for item, other, mistake in order.slips
        if item in numbers and other in numbers
    ]
    return OrderingAnswer(
        key=Chain(tuple([numbers[item] for item in right])),
        choices=_different([order.items[item] for item in shown], values, lang),
        wrong=_explained(slips),
    )


def _explained(slips: Sequence[tuple[tuple[int, ...], str]]) -> dict[Value, tuple[Explanation, ...]]:
    return {Chain(slip): tuple({(each,): None for other, each in slips if other == slip}) for slip, _ in slips}


def _different(wordings: Sequence[Translations], values: Values, lang: str) -> Blocks:
    """Two entries that read the same would make a right answer a matter of luck."""
    lines: dict[str, int] = {}
    blocks = tuple([wording.block(lang, values) for wording in wordings])
    for wording, block in zip(wordings, blocks, strict=True):
        passage, text = wording.passage(lang), plain_text([block], lang)
        if lines.setdefault(text, passage.line) != passage.line:
            raise passage.error(
                "this reads the same as line {line}. Reword one, or rule these numbers out under 'require'.",
                line=lines[text],
            )
    return blocks
