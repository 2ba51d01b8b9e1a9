"""A sitting as a person sees it in a terminal."""

from collections.abc import Sequence

from quizgen.app.study import study_phrases as phrases
from quizgen.app.study import tutor_phrases
from quizgen.app.study.lessons import Example, Preface
from quizgen.app.study.responses import Texts
from quizgen.app.study.rubric_phrases import writing_blocks
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion, Sitting
from quizgen.app.study.summary import Summary
from quizgen.app.study.worked_steps import Work
from quizgen.cli import typed_words as words
from quizgen.cli import verdict_view
from quizgen.cli.question_view import QuestionView, hint_lines
from quizgen.cli.reader import Reader
from quizgen.cli.self_marking import mark_own
from quizgen.cli.viewport import Lines, Pen, Viewport, pages_of, spaced
from quizgen.model.answer import MAX_ANSWER_LENGTH
from quizgen.model.content import Blocks, Span, Spans, sentences
from quizgen.model.lesson import Lesson
from quizgen.model.phrases import Phrase
from quizgen.model.question import Part, Question
from quizgen.render.terminal import make_console

AFTER_RIGHT = Phrase("Type `working` to see how, or `guessed` if it was a guess.")
WITH_HELP = Phrase("You had help, so one like it will come back for you to do alone.")
GO_ON = Phrase("Press Enter to go on, or type `u` to undo a slip.")
MORE = Phrase("Press Enter for more.")
TO_SUMMARY = Phrase("Press Enter for the summary.")
STEPS_ON_OFFER = Phrase("Type `steps` to try one like it, step by step.")
LESSON_ON_OFFER = Phrase("Type `lesson` to read the lesson.")


class TerminalScreen:
    """Writes below what is there, and draws the question again only when it would scroll out of view."""

    def __init__(self, sitting: Sitting) -> None:
        console = make_console()
        self._sitting, self._lang = sitting, sitting.plan.lang
        self._pen, self._port = Pen(console, self._lang), Viewport(console)
        self._reader = Reader(self._pen, self._port)
        self._view: QuestionView | None = None
        """None while no question is being answered."""
        self._top: int | None = None
        """The line on which the question's wording was last drawn, or None if something has taken its place."""
        self._verdict: Lines = []
        self._pages: list[Lines] = []
        """What is still to be read of an explanation."""
        self._marked: MarkedQuestion | None = None
        self._at_prompt = self._told_keys = False

    def preface(self, asking: AskedQuestion, preface: Preface) -> bool:
        why = tutor_phrases.REMEDIES.get(asking.remedy or "")
        return self._reader.preface(asking.title, preface, why.spans(self._lang) if why else ())

    def ask(self, asking: AskedQuestion) -> None:
        self._view, self._top = QuestionView(asking=asking), None
        if not self._sitting.goes_part_by_part:
            self._refresh(self._view, None)
            self._draw()

    def ask_part(self, part: Part, earlier: Texts) -> None:
        assert self._view
        view, before = self._view, self._view.part
        view.part, view.earlier = part, dict(earlier)
        # A table is drawn again as it fills up. On a pipe, once is enough.
        if before and ((part.is_blank or before.is_blank) if self._port.interactive else part.group != before.group):
            self._top = None
        self._ask_next(view, part)

    def write_on(self, earlier: str = "") -> str:
        self._port.write(self._pen.blocks(writing_blocks(earlier)) if earlier else [])
        return self._port.read_line("… ")

    def mark_own(self, question: Question, part: Part, text: str) -> list[int]:
        self._view, self._at_prompt = None, True
        met = mark_own(self._pen, self._port, question, part, text)
        self._at_prompt = False
        return met

    def ask_step(self, asking: AskedQuestion, work: Work) -> None:
        if not (self._view and self._view.work and work.verdicts):
            self._view, self._top = QuestionView(asking=asking), None
        self._view.work = work
        self._ask_next(self._view, work.current)

    def read(self) -> str:
        self._at_prompt = True
        typed = self._port.read_line()
        # An Enter that followed the key which skipped a lesson is no answer.
        while self._port.interactive and not typed.strip() and self._view:
            self._add([])
            typed = self._port.read_line()
        self._at_prompt = False
        if not self._port.interactive:
            self._port.write(self._pen.spans((Span(typed[:MAX_ANSWER_LENGTH]),)) or [""])
        return typed

    def ask_again(self, advice: Spans) -> None:
        self.refuse(phrases.NOT_READ.spans(self._lang, hint=advice))

    def refuse(self, reason: Spans) -> None:
        self._add(self._pen.spans(reason, "yellow"))

    def hint(self, hint: Blocks) -> None:
        view, lines = self._view, hint_lines(self._pen, hint)
        if not (hint and view):
            self._add(lines)
            return
        view.hints.append(hint)
        if any(len(layout) <= self._port.height for layout in view.layouts(self._pen, [])):
            self._add(lines, in_view=True)
        else:
            # They do not fit together, so the hint is read first and the question then comes back.
            view.hints.clear()
            self._port.write(lines)
            self._draw()

    def lesson(self, lesson: Lesson) -> None:
        self._reader.lesson(lesson)
        self._come_back()

    def working(self, marked: MarkedQuestion) -> None:
        self._reader.working(marked.asking.title, Example(marked.asking.question, marked.steps))
        self._come_back()

    def guessed(self) -> None:
        self._add(self._pen.spans(tutor_phrases.GUESS_NOTED.spans(self._lang), "cyan"))

    def skipped(self) -> None:
        self._leave(phrases.SKIPPED.spans(self._lang), "dim")

    def suspended(self, skill: str) -> None:
        self._leave(phrases.SUSPENDED.spans(self._lang, skill=skill), "dim")

    def undone(self, done: bool) -> None:
        if done:
            self._leave(phrases.UNDONE.spans(self._lang), "yellow")
        else:
            self.refuse(phrases.NOTHING_TO_UNDO.spans(self._lang))

    def step_marked(self, work: Work) -> None:
        if work.current is None:
            return  # The last step's verdict is the question's.
        verdict, mistakes = verdict_view.step_lines(self._pen, work), verdict_view.step_mistakes(self._pen, work)
        for page in pages_of(mistakes, self._port.height - len(verdict) - 1):
            self._port.write(self._reader.fitting([[*verdict, *page]]))

    def marked(self, marked: MarkedQuestion) -> None:
        self._view, self._marked = None, marked
        self._verdict = verdict_view.verdict_lines(self._pen, marked)
        pieces = verdict_view.explanation(self._pen, marked)
        if self._went_well(marked):
            turn = self._sitting.progress.turns[-1]
            note = WITH_HELP if turn.missed else AFTER_RIGHT
            offer = note.spans(self._lang) if self._port.interactive and not turn.rehearsal else ()
            self._port.write([*self._verdict, *self._pen.spans(offer, "dim")])
            return
        room = self._port.height - len(self._verdict) - len(self._offers()) - 2
        self._pages = pages_of(pieces, room)
        self._port.write(spaced(self._verdict, self._pages.pop(0)))

    def pause(self, last: bool) -> str:
        """Waits after an explanation, which the next question would scroll away, and before the summary."""
        if not (self._port.interactive and self._marked):
            return ""
        if self._went_well(self._marked):
            return self._wait(self._pen.spans(TO_SUMMARY.spans(self._lang), "dim")) if last else ""
        if last:
            return ""
        while not (typed := self._wait(["", *self._offers()]).strip()) and self._pages:
            self._port.write(spaced(self._verdict, self._pages.pop(0)))
        return typed

    def finish(self, summary: Summary, asked: bool) -> None:
        pen = self._pen
        if not asked:
            for line in phrases.empty_sitting_lines(summary, self._lang):
                self._port.write(pen.spans(line))
            return
        self._port.write([*[""] * (1 + self._at_prompt), *pen.rule(1)])
        self._port.write(pen.blocks(phrases.summary_blocks(summary, self._lang)))

    @staticmethod
    def _went_well(marked: MarkedQuestion) -> bool:
        verdicts = marked.work.verdicts if marked.work else marked.verdict.parts if marked.verdict else ()
        return bool(verdicts) and all(verdict.correct for verdict in verdicts)

    def _offers(self) -> Lines:
        """What can be done after a miss."""
        assert self._marked
        has_lesson = self._sitting.has_lesson(self._marked.asking.question.skill)
        offers = [*[STEPS_ON_OFFER] * bool(self._marked.steps), *[LESSON_ON_OFFER] * has_lesson]
        spans = sentences(*(offer.spans(self._lang) for offer in offers))
        go_on = (MORE if self._pages else GO_ON).spans(self._lang)
        return [*self._pen.spans(spans, "cyan"), *self._pen.spans(go_on, "dim")]

    def _wait(self, prompt: Lines) -> str:
        self._port.write(prompt)
        self._at_prompt = True
        typed = self._port.read_line()
        self._at_prompt = False
        return typed

    def _refresh(self, view: QuestionView, part: Part | None) -> None:
        sitting = self._sitting
        on_offer = {
            words.HINT: sitting.has_hint(part),
            words.STEPS: not view.work and sitting.offers_steps,
            words.LESSON: sitting.has_lesson(view.asking.question.skill),
        }
        view.hints, view.offers = sitting.hints_given(part), [word for word, there in on_offer.items() if there]

    def _ask_next(self, view: QuestionView, part: Part | None) -> None:
        self._refresh(view, part)
        hints = [line for hint in view.hints for line in hint_lines(self._pen, hint)]
        self._add(["", *view.asked(self._pen), *view.directions(self._pen), *hints], in_view=True)

    def _add(self, lines: Lines, in_view: bool = False) -> None:
        """Writes more under the question. `in_view` says that the lines would be part of it if it were drawn again."""
        port = self._port
        if not self._view or (self._top is not None and port.written + len(lines) - self._top <= port.height):
            port.write(lines)
        else:
            self._draw([] if in_view else lines)

    def _draw(self, note: Sequence[str] = ()) -> None:
        """Draws the question in the roomiest layout that leaves the last verdict on the screen too."""
        assert self._view
        port = self._port
        keys = [] if self._told_keys else self._pen.spans(phrases.KEYS.spans(self._lang), "dim")
        layouts = self._view.layouts(self._pen, [*note])
        lines = self._reader.fitting([*keys, *layout] for layout in layouts)
        self._top = port.written + self._view.above_wording(self._pen, lines)
        self._told_keys = True
        port.write(lines)

    def _come_back(self) -> None:
        """After a lesson or working, shows again what it took the place of."""
        if self._view and self._port.interactive:
            self._draw()
        elif self._port.interactive:
            self._port.write(["", *self._verdict])

    def _leave(self, why: Spans, style: str) -> None:
        self._view = None
        self._port.write(self._pen.spans(why, style))
