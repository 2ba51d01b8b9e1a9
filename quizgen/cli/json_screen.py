"""A sitting as a script sees it."""

import sys
from collections import defaultdict

from msgspec import to_builtins

from quizgen.app.study.lessons import Preface
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion, Sitting
from quizgen.app.study.study_phrases import NO_HINT, NOTHING_TO_UNDO, empty_sitting_lines
from quizgen.app.study.summary import Summary
from quizgen.app.study.tutor_phrases import example_blocks, working_blocks
from quizgen.app.study.worked_steps import Work
from quizgen.cli.output import write_json
from quizgen.model.content import Blocks, Spans, plain_spans, plain_text
from quizgen.model.lesson import Lesson
from quizgen.model.marking import PartVerdict, Verdict, mark_values
from quizgen.model.question import Question
from quizgen.model.records import PartResult, key_text, record_of, step_records


class JsonScreen:
    """One line out for each question or step, and one for each line read."""

    def __init__(self, sitting: Sitting) -> None:
        self._sitting, self._lang = sitting, sitting.plan.lang
        self._offered: defaultdict[tuple[str, int], dict[str, str]] = defaultdict(dict)
        """By a question's template and seed, so that its line is the same after an undo."""

    def preface(self, asking: AskedQuestion, preface: Preface) -> bool:
        """It goes on the question's line, so that a script meets no line that it did not ask for."""
        offered = self._offered[asking.question.template, asking.question.seed]
        if preface.lesson:
            offered["lesson"] = self._lesson_text(preface.lesson)
        if preface.example:
            offered["example"] = plain_text(example_blocks(preface.example), self._lang)
        return False

    def ask(self, asking: AskedQuestion) -> None:
        question = asking.question
        line = to_builtins(record_of(question)) | self._offered.get((question.template, question.seed), {})
        if steps := self._sitting.steps:
            line["steps"] = step_records(steps)
        if asking.remedy:
            line["remedy"] = asking.remedy
        write_json(line)

    def ask_step(self, asking: AskedQuestion, work: Work) -> None:
        assert work.current
        write_json(to_builtins(record_of(work.as_question(work.current))) | {"step": work.current.id})

    def read(self) -> str:
        return input()

    def ask_again(self, advice: Spans) -> None:
        write_json({"error": plain_spans(advice, self._lang)})

    def refuse(self, reason: Spans) -> None:
        self.ask_again(reason)

    def hint(self, hint: Blocks) -> None:
        write_json({"hint": plain_text(hint, self._lang)} if hint else {"error": NO_HINT.text(self._lang)})

    def lesson(self, lesson: Lesson) -> None:
        write_json({"lesson": self._lesson_text(lesson)})

    def working(self, marked: MarkedQuestion) -> None:
        write_json({"working": plain_text(working_blocks(marked), self._lang)})

    def guessed(self) -> None:
        write_json({"guessed": True})

    def skipped(self) -> None:
        write_json({"skipped": True})

    def suspended(self, skill: str) -> None:
        write_json({"suspended": skill})

    def undone(self, done: bool) -> None:
        write_json({"undone": True} if done else {"error": NOTHING_TO_UNDO.text(self._lang)})

    def step_marked(self, work: Work) -> None:
        step, verdict = work.done[-1]
        assert verdict
        write_json(_verdict_line(work.as_question(step), verdict) | {"follows_through": verdict.follows_through})

    def marked(self, marked: MarkedQuestion) -> None:
        if marked.work:
            return  # The last step's verdict is the question's.
        question, verdict = marked.asking.question, marked.verdict
        line = _verdict_line(question, verdict)
        if question.in_parts:
            blank = mark_values(question, dict.fromkeys(part.id for part in question.typed_parts))
            line["parts"] = [PartResult.of(part) for part in (verdict or blank).parts]
        if step := marked.wrong_step:
            line["wrong_step"] = step.id
        write_json(line)

    def pause(self, last: bool) -> str:
        return ""

    def finish(self, summary: Summary, asked: bool) -> None:
        if not asked:
            for line in empty_sitting_lines(summary, self._lang):
                print(plain_spans(line, self._lang), file=sys.stderr)

    def _lesson_text(self, lesson: Lesson) -> str:
        return f"{lesson.title}\n{plain_text(lesson.blocks, self._lang)}"


def _verdict_line(question: Question, verdict: Verdict | PartVerdict | None) -> dict[str, object]:
    return {
        "correct": verdict is not None and verdict.correct,
        "score": verdict.score if verdict else 0,
        "mistakes": verdict.mistakes if verdict else (),
        "answer": key_text(question),
    }
