"""What a student reads around an exported question."""

from quizgen.answers.number import NumberAnswer
from quizgen.model.answer import Option, mistakes_in
from quizgen.model.content import BOLD, FORMULA, Block, Blocks, Paragraph, Span, bold, led_by
from quizgen.model.phrases import Phrase
from quizgen.model.question import Question
from quizgen.model.values import Value


def prompt(question: Question) -> Blocks:
    if not isinstance(answer := question.answer, NumberAnswer):
        return question.prompt
    unit = Phrase(" Its unit is: `{unit}`").spans(question.lang, unit=answer.unit) if answer.unit else ()
    # Some versions of Moodle read 1,200 as 1.2.
    directions = Phrase("Type the number alone, without thousands separators.")
    return (*question.prompt, Paragraph(directions.spans(question.lang) + unit))


def feedback(question: Question, value: Value) -> Blocks:
    """The name and explanation of each mistake that leads to a value."""
    ways = question.answer.explain(value)
    blocks: list[Block] = []
    if len(ways) > 1:
        blocks.append(Paragraph(Phrase("More than one slip can lead here.").spans(question.lang)))
    elif ways and len(ways[0]) > 1:
        blocks.append(Paragraph(Phrase("Two slips together lead here.").spans(question.lang)))
    for name in mistakes_in(ways):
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


def labelled_options(question: Question, only_right: bool = False) -> Blocks:
    shown = (option for option in question.options if option.correct or not only_right)
    return tuple(block for option in shown for block in labelled(option))


def answer(question: Question) -> Blocks:
    heading = bold(Phrase("Answer:").spans(question.lang))
    if question.options:
        return (Paragraph(heading), *labelled_options(question, only_right=True))
    return led_by(heading, (question.answer.block(question.answer.key),))


def diagnoses(question: Question) -> Blocks:
    """Wrong answers with their feedback, for a program that cannot pick the one that applies."""
    if question.options:
        wrong = {option.value: option.content for option in question.options if not option.correct}
    else:
        singles = [value for value, ways in question.answer.wrong.items() if ways and len(ways[0]) == 1]
        wrong = {value: question.answer.block(value) for value in singles}
    blocks: list[Block] = []
    for value, content in wrong.items():
        if explanation := feedback(question, value):
            blocks += (*led_by(Phrase("If you answered:").spans(question.lang), (content,)), *explanation)
    return tuple(blocks)
