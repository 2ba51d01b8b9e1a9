"""What a student reads around an exported question."""

from collections.abc import Iterable
from fractions import Fraction

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.number import NEED_EXACT, NumberAnswer
from quizgen.answers.written import WrittenAnswer
from quizgen.formats.export import answers
from quizgen.model.answer import Answer, Option, mistakes_behind, mistakes_in
from quizgen.model.content import (
    BOLD,
    FORMULA,
    MATHS,
    Block,
    Blocks,
    Bullets,
    Group,
    Paragraph,
    Span,
    Spans,
    bold,
    led_by,
    plain_text,
    running_spans,
)
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.values import CURRENCIES, Number, Value, decimal_places, format_number, round_half_up

# Some versions of Moodle read 1,200 as 1.2.
_NUMBER_ALONE = Phrase("Type the number alone, without thousands separators.")
_NUMBERS_ALONE = Phrase("Type each number alone, without thousands separators.")
RUBRIC = Phrase("Rubric, out of `{points}`:")
_MENU_LENGTH = 255
"""The most that Moodle stores for a choice of a matching question."""


def prompt(question: Question) -> Blocks:
    if not isinstance(answer := question.answer, NumberAnswer):
        return question.prompt + directions([answer], question.lang)
    unit = Phrase(" Its unit is: `{unit}`").spans(question.lang, unit=answer.unit) if answer.unit else ()
    return (*question.prompt, Paragraph(_how_to_type(answer, question.lang, _NUMBER_ALONE) + unit))


def directions(asked: Iterable[Answer], lang: str) -> Blocks:
    """How to type these answers, each way once."""
    lines = dict.fromkeys([_how_to_type(answer, lang, _NUMBERS_ALONE) for answer in asked])
    return tuple([Paragraph(line) for line in lines if line])


def _how_to_type(answer: Answer, lang: str, for_numbers: Phrase) -> Spans:
    if isinstance(answer, NumberAnswer):
        return (NEED_EXACT if decimal_places(answer.key) is None and not answer.margin else for_numbers).spans(lang)
    return answer.directions(lang) if answers.is_spelled(answer) else ()


def with_unit(blank: Span, unit: str) -> Spans:
    if unit in CURRENCIES:
        return Span(unit, FORMULA), blank
    return (blank, Span(" "), Span(unit, FORMULA)) if unit else (blank,)


def fits_a_menu(content: Block) -> bool:
    """A drop-down menu shows one line of plain text, from which Moodle strips whatever looks like a tag."""
    if not isinstance(content, Paragraph) or any(span.style & MATHS for span in content.spans):
        return False
    text = menu_text(content, "ar")
    return len(text) <= _MENU_LENGTH and "<" not in text


def menu_text(content: Block, lang: str) -> str:
    return " ".join(plain_text([content], lang).split())


def feedback(question: Question, value: Value, answer: Answer | None = None) -> Blocks:
    """The name and explanation of each mistake that leads to a value, of the question or of one part's `answer`."""
    ways = (answer or question.answer).explain(value)
    blocks: list[Block] = []
    if len(ways) > 1:
        blocks.append(Paragraph(Phrase("More than one slip can lead here.").spans(question.lang)))
    elif ways and len(ways[0]) > 1:
        blocks.append(Paragraph(Phrase("Two slips together lead here.").spans(question.lang)))
    return (*blocks, *_described(question, mistakes_in(ways)))


def slips(question: Question, answer: Arrangement) -> Blocks:
    """The feedback on wrong pairs and orders, which no other program can give one by one."""
    blocks = _described(question, mistakes_behind(answer.wrong))
    return blocks and (Paragraph(bold(Phrase("Common slips:").spans(question.lang))), *blocks)


def _described(question: Question, names: Iterable[str]) -> Blocks:
    blocks: list[Block] = []
    for name in names:
        mistake = question.mistakes[name]
        # A checklist's wrong option is a mistake named "template.n", whose name only repeats the option.
        if not name.startswith(f"{question.template}."):
            blocks.append(Paragraph(bold(mistake.name)))
        blocks += mistake.feedback
    return tuple(blocks)


def wrong_unit(unit: str, lang: str) -> Blocks:
    return (Paragraph(Phrase("The unit is `{unit}`.").spans(lang, unit=unit)),)


def option_name(label: str, lang: str) -> Block:
    return Paragraph(Phrase("Option `{label}`").spans(lang, label=label))


def labelled(option: Option) -> Blocks:
    return led_by((Span(f"{option.label})", FORMULA | BOLD),), (option.content,))


def pairs(answer: MatchingAnswer, lang: str) -> list[tuple[Blocks, str]]:
    """Each item with its choice, and then each choice that suits none, without an item."""
    choices = [menu_text(choice, lang) for choice in answer.choices]
    picks = answer.picks(answer.key)
    paired: list[tuple[Blocks, str]] = [
        ((item,), choices[pick - 1]) for item, pick in zip(answer.items, picks, strict=True)
    ]
    return paired + [((), choice) for number, choice in enumerate(choices, 1) if number not in picks]


def option_content(answer: Answer, option: Option) -> Blocks:
    """For a program that shows no letters, which wording may refer to."""
    return (option.content,) if answer.shuffled else labelled(option)


def labelled_options(answer: Answer, only_right: bool = False) -> Blocks:
    shown = (option for option in answer.options if option.correct or not only_right)
    return tuple(block for option in shown for block in labelled(option))


def points_text(points: Number) -> str:
    return format_number(round_half_up(points, 4), "")


def marking_guide(part: Part, lang: str, solution: Blocks = ()) -> Blocks:
    """The model answer of an open part, or else the `solution`, and its rubric in the points that the part is worth."""
    answer = part.answer
    assert isinstance(answer, WrittenAnswer)
    model = answer.model or solution
    if not answer.rubric:
        return model
    scale = Fraction(part.points) / (answer.cap or sum([criterion.points for criterion in answer.rubric]))
    criteria = [
        (Span(points_text(each.points * scale), FORMULA), Span(": "), *running_spans(Group(each.wording)))
        for each in answer.rubric
    ]
    heading = RUBRIC.spans(lang, points=points_text(part.points))
    return (*model, Paragraph(bold(heading)), Bullets(tuple(criteria)))


def general_feedback(question: Question) -> Blocks:
    """The solution, for a program that has no other place for what a grader needs."""
    first = question.parts[0]
    return (marking_guide(first, question.lang) if first.answer.needs_person else ()) + question.solution


def key(part: Part, lang: str) -> Blocks:
    answer = part.answer
    if answer.options:
        return labelled_options(answer, only_right=True)
    if isinstance(answer, Arrangement):
        return (answer.spelled_out(answer.key),)
    return marking_guide(part, lang) if answer.needs_person else (answer.block(answer.key),)


def diagnoses(question: Question, answer: Answer) -> Blocks:
    """Wrong answers with their feedback, for a program that cannot pick the one that applies."""
    if isinstance(answer, Arrangement):
        return slips(question, answer)
    if answer.options:
        wrong = {option.value: option.content for option in answer.options if not option.correct}
    else:
        singles = [value for value, ways in answer.wrong.items() if ways and len(ways[0]) == 1]
        wrong = {value: answer.block(value) for value in singles}
    blocks: list[Block] = []
    for value, content in wrong.items():
        if explanation := feedback(question, value, answer):
            blocks += (*led_by(Phrase("If you answered:").spans(question.lang), (content,)), *explanation)
    return tuple(blocks)


def diagnoses_by_part(question: Question) -> Blocks:
    """The same for every part, each under its own wording."""
    blocks: list[Block] = []
    for part in question.parts:
        if told := diagnoses(question, part.answer):
            blocks += (*part.prompt[:1], *told)
    return tuple(blocks)
