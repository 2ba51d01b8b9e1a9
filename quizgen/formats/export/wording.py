"""What a student reads around an exported question."""

from collections.abc import Iterable

from quizgen.formats.export.answers import kind_of
from quizgen.model.content import BOLD, FORMULA, Block, Blocks, Paragraph, Span, Spans, value_block
from quizgen.model.phrases import Phrase
from quizgen.model.question import Option, Question, mistakes_in
from quizgen.model.values import Value

# Some versions of Moodle read 1,200 as 1.2.
NUMBER_ONLY = Phrase(
    en="Type the number alone, without thousands separators.", ar="اكتب العدد وحده بالأرقام `0-9`، دون فواصل الآلاف."
)
UNIT = Phrase(en=" Its unit is: `{unit}`", ar=" وحدته: `{unit}`")
WRONG_UNIT = Phrase(en="The unit is `{unit}`.", ar="الوحدة هي `{unit}`.")
OPTION = Phrase(en="Option `{label}`", ar="الخيار `{label}`")
ANSWER = Phrase(en="Answer:", ar="الإجابة:")
IF_YOU_ANSWERED = Phrase(en="If you answered:", ar="إن كانت إجابتك:")
TOGETHER = Phrase(en="Two slips together lead here.", ar="يؤدي إلى هذه الإجابة خطآن معاً.")
EITHER = Phrase(en="More than one slip can lead here.", ar="قد يؤدي إلى هذه الإجابة أكثر من خطأ.")


def prompt(question: Question) -> Blocks:
    if kind_of(question) != "number":
        return question.prompt
    unit = UNIT.spans(question.lang, unit=question.unit) if question.unit else ()
    return (*question.prompt, Paragraph(NUMBER_ONLY.spans(question.lang) + unit))


def feedback(question: Question, value: Value) -> Blocks:
    """The name and explanation of each mistake that leads to a value."""
    ways = question.explain(value)
    blocks: list[Block] = []
    if len(ways) > 1 or any(len(way) > 1 for way in ways):
        blocks.append(Paragraph((EITHER if len(ways) > 1 else TOGETHER).spans(question.lang)))
    for name in mistakes_in(ways):
        mistake = question.mistakes[name]
        # A checklist's wrong option is a mistake named "template.n", whose name only repeats the option.
        if not name.startswith(f"{question.template}."):
            blocks.append(Paragraph(_bold(mistake.name)))
        blocks += mistake.feedback
    return tuple(blocks)


def wrong_unit(question: Question) -> Blocks:
    return (Paragraph(WRONG_UNIT.spans(question.lang, unit=question.unit)),)


def option_name(label: str, lang: str) -> Block:
    return Paragraph(OPTION.spans(lang, label=label))


def labelled(option: Option) -> Blocks:
    return _after((Span(f"{option.label})", FORMULA | BOLD),), option.content)


def labelled_options(question: Question, only_right: bool = False) -> Blocks:
    shown = (option for option in question.options if option.correct or not only_right)
    return tuple(block for option in shown for block in labelled(option))


def answer(question: Question) -> Blocks:
    heading = _bold(ANSWER.spans(question.lang))
    if question.options:
        return (Paragraph(heading), *labelled_options(question, only_right=True))
    return _after(heading, value_block(question.answer, question.unit, question.decimals))


def diagnoses(question: Question) -> Blocks:
    """Wrong answers with their feedback, for a program that cannot pick the one that applies."""
    wrong = {option.value: option.content for option in question.options if not option.correct} or {
        value: value_block(value, question.unit, question.decimals)
        for value, ways in question.wrong_answers.items()
        if len(ways[0]) == 1
    }
    blocks: list[Block] = []
    for value, content in wrong.items():
        if explanation := feedback(question, value):
            blocks += (*_after(IF_YOU_ANSWERED.spans(question.lang), content), *explanation)
    return tuple(blocks)


def _after(lead: Spans, block: Block) -> Blocks:
    if isinstance(block, Paragraph):
        return (Paragraph((*lead, Span(" "), *block.spans)),)
    return Paragraph(lead), block


def _bold(spans: Iterable[Span]) -> Spans:
    return tuple([Span(span.text, span.style | BOLD) for span in spans])
