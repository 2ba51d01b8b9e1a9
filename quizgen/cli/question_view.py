"""An open question on a terminal, in layouts that go from roomy to as short as it can be."""

from collections.abc import Iterator

from msgspec import Struct

from quizgen.app.study import study_phrases, tutor_phrases
from quizgen.app.study.responses import Texts
from quizgen.app.study.sitting import AskedQuestion
from quizgen.app.study.worked_steps import Work
from quizgen.cli import part_view
from quizgen.cli.viewport import Lines, Pen, spaced, tight
from quizgen.model.content import BOLD, FORMULA, Blocks, Span, Spans, bold, led_by
from quizgen.model.marking import PartVerdict
from quizgen.model.phrases import Phrase, listed
from quizgen.model.question import Part

HELP_ON_OFFER = Phrase("For help: {words}.")


class QuestionView(Struct, kw_only=True):
    """All that the learner needs to see while they answer."""

    asking: AskedQuestion
    work: Work | None = None
    part: Part | None = None
    earlier: Texts = {}
    """What was typed for the parts before it."""
    hints: list[Blocks] = []
    offers: list[Phrase] = []
    """The words that would bring help."""

    def layouts(self, pen: Pen, note: Lines) -> Iterator[Lines]:
        """Each leaves out more than the last, but none the question, what is asked now, or the `note` below it."""
        asking = self.asking
        rule = pen.rule((asking.number - 1) / asking.total)
        title, why = pen.spans(heading(asking, pen.lang), "bold"), self._why(pen)
        wording, asked, directions = self._wording(pen), self.asked(pen), self.directions(pen)
        hints = [hint_lines(pen, hint) for hint in self.hints]
        every_hint = [line for hint in hints for line in hint]
        done, below = self._done(pen, worded=True), [*asked, *directions, *every_hint, *note]
        yield ["", *rule, *spaced([*title, *why], wording, done, below)]
        yield [*rule, *title, *why, *tight([*wording, *done, *below])]
        yield [*rule, *title, *tight([*wording, *self._done(pen, worded=False), *below])]
        least = tight([*self._wording(pen, compact=True), *self._values(pen), *self.asked(pen, compact=True)])
        last_hint = hint_lines(pen, self.hints[-1], compact=True) if hints else []
        yield [*rule, *title, *least, *directions, *every_hint, *note]
        yield [*title, *least, *directions, *last_hint, *note]
        for rows in part_view.ROWS_IN_VIEW if asking.question.has_blanks else ():
            least = tight([*self._wording(pen, True, rows), *self._values(pen), *self.asked(pen, compact=True)])
            yield [*title, *least, *directions, *last_hint, *note]
        yield [*least, *directions, *last_hint, *note]
        yield [*least, *tight(note or last_hint)]

    def above_wording(self, pen: Pen, layout: Lines) -> int:
        """How many of a layout's lines may scroll away."""
        first = tight(pen.blocks(self.asking.question.prompt[:1]))[:1]
        return layout.index(first[0]) if first and first[0] in layout else 0

    def asked(self, pen: Pen, compact: bool = False) -> Lines:
        """The step or part that is to be answered now."""
        if self.work and self.work.current:
            lead = tutor_phrases.STEP.spans(pen.lang, number=self.work.number, total=self.work.count)
            step = self.work.current
            prompt = pen.blocks(led_by((*bold(lead), Span(":", BOLD)), step.prompt), compact=compact)
            return [*prompt, *pen.options(step.answer.options, compact)]
        return part_view.asked(pen, self.asking.question, self.part, compact) if self.part else []

    def directions(self, pen: Pen) -> Lines:
        question = self.asking.question
        part = self.work.current if self.work else self.part if question.in_parts else question.parts[0]
        if part is None:
            return []
        words = " · ".join([listed(offer.wording(pen.lang))[0] for offer in self.offers])
        offer = (Span(" "), *HELP_ON_OFFER.spans(pen.lang, words=words)) if self.offers else ()
        usual = part.answer.directions(pen.lang) if self.work else part_view.directions(question, part)
        return pen.spans((*usual, *offer), "dim")

    def _wording(self, pen: Pen, compact: bool = False, rows: int | None = None) -> Lines:
        question = self.asking.question
        if self.work:
            return pen.blocks(question.prompt, compact=compact)
        if self.part and question.in_parts:
            return pen.blocks(part_view.wording(question, self.part, self.earlier, rows), compact=compact)
        return pen.question(question, compact)

    def _why(self, pen: Pen) -> Lines:
        faded = tutor_phrases.FADED if self.work and self.work.shown and not self.work.verdicts else None
        why = faded or tutor_phrases.REMEDIES.get(self.asking.remedy or "")
        return pen.spans(why.spans(pen.lang), "cyan") if why else []

    def _done(self, pen: Pen, worded: bool) -> Lines:
        """The earlier steps with their working, or the earlier parts."""
        if not self.work:
            return self._values(pen)
        lines: Lines = []
        for step, verdict in self.work.done:
            blocks = tutor_phrases.worked_step(step) if worded else tutor_phrases.step_result(step)
            marked = led_by(_sign(verdict), blocks) if verdict else blocks
            lines += tight(pen.blocks(tutor_phrases.numbered(self.work.steps, step, marked)))
        return lines

    def _values(self, pen: Pen) -> Lines:
        """The right value of each earlier step, or what was typed for each earlier part, on one line."""
        if self.work:
            answers = [step.answer for step, _ in self.work.done]
            values = [f"({number}) {answer.text(answer.key)}" for number, answer in enumerate(answers, 1)]
        else:
            question = self.asking.question
            earlier = [part for part in question.typed_parts if part.id in self.earlier and not part.is_blank]
            values = [f"({question.label(part)}) {self.earlier[part.id] or '?'}" for part in earlier]
        return pen.spans((Span("   ".join(values), FORMULA),)) if values else []


def heading(asking: AskedQuestion, lang: str) -> Spans:
    number = study_phrases.NUMBER.spans(lang, number=asking.number, total=asking.total)
    reason = study_phrases.REASONS.get(asking.reason)
    return (*number, Span(" · "), Span(asking.title), *((Span(" · "), *reason.spans(lang)) if reason else ()))


def hint_lines(pen: Pen, hint: Blocks, compact: bool = False) -> Lines:
    lead = study_phrases.HINT if hint else study_phrases.NO_HINT
    return tight(pen.blocks(led_by(lead.spans(pen.lang), hint), 2, compact))


def _sign(verdict: PartVerdict) -> Spans:
    return (Span("✓" if verdict.correct else "✗"),)
