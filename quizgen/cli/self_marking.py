"""A learner marking their own writing in a terminal, one criterion at a time, beside the model answer."""

from quizgen.app.study import rubric_phrases as phrases
from quizgen.app.study.study_phrases import MODEL_ANSWER
from quizgen.cli import typed_words as words
from quizgen.cli.reader import Reader
from quizgen.cli.viewport import Lines, Pen, Viewport, pages_of, spaced, tight
from quizgen.model.content import bold, led_by, sentences
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.model.reading import normalise

CRITERION = Phrase("Criterion {number} of {total}:")
MEETS = Phrase("Does your answer meet it? Type `y` or `n`, or `u` to go back.")


def mark_own(pen: Pen, port: Viewport, question: Question, part: Part, text: str) -> list[int]:
    """The places of the criteria that the learner finds met. Raises `EOFError` if they quit."""
    lang, reader, rubric = pen.lang, Reader(pen, port), phrases.criteria(part)
    title = [*pen.rule(0), *pen.spans(phrases.MARK_OWN.spans(lang), "bold")]
    stem = pen.blocks(question.filled(question.prompt, question.keys), compact=True)
    asked = pen.blocks(phrases.asked_blocks(question, part), compact=True)
    wrote = pen.spans(phrases.YOU_WROTE.spans(lang), "bold") + pen.blocks(phrases.writing_blocks(text))
    model = pen.blocks(phrases.model_answer(question, part), indent=2)
    model = pen.spans(MODEL_ANSWER.spans(lang), "bold") + model if model else []
    prompt = pen.spans(sentences(MEETS.spans(lang), phrases.cap_spans(part, lang)), "dim")

    def criterion(place: int) -> Lines:
        lead = bold(CRITERION.spans(lang, number=place + 1, total=len(rubric)))
        return tight(pen.blocks(led_by(lead, rubric[place]))) + prompt

    room = port.height - max(len(criterion(place)) for place in range(len(rubric))) - 1
    layouts = [["", *spaced(title, stem, asked, wrote, model)], tight(title + (asked or stem) + wrote + model)]
    context = next((layout for layout in layouts if len(layout) <= room), None)
    if context is None:
        *pages, context = pages_of([title + (asked or stem), wrote, model], room)
        for page in pages:
            port.write(reader.fitting([page]))
    met: list[bool] = []
    top = None
    while len(met) < len(rubric):
        lines = criterion(len(met))
        if top is None or port.written + len(lines) - top > port.height:
            lines = reader.fitting([[*context, "", *lines]])
            top = port.written
        port.write(lines)
        word = normalise(port.read_line())
        if words.QUIT.lists(word, lang):
            raise EOFError
        if words.UNDO.lists(word, lang):
            del met[-1:]
        elif words.YES.lists(word, lang) or words.NO.lists(word, lang):
            met.append(words.YES.lists(word, lang))
    return [place for place, is_met in enumerate(met) if is_met]
