"""A question that is answered part by part: keeping it while it is unfinished, and the learner's marking of it."""

from collections.abc import Iterable

from quizgen.app.study.responses import Texts, blank_ticks, mark_texts, open_parts, response_of
from quizgen.app.study.sitting_help import SittingHelp
from quizgen.app.study.sitting_state import Assistance, DrawnQuestion
from quizgen.model.marking import Verdict
from quizgen.model.question import Part, Question


class SittingParts(SittingHelp):
    """Each method returns once what it was given is committed."""

    @property
    def goes_part_by_part(self) -> bool:
        return self._question.in_parts or self._question.answer.needs_person

    @property
    def texts(self) -> Texts:
        """What the open question has been given so far, in this sitting or in the one that it was left in."""
        return self.progress.assistance.texts

    def keep(self, texts: Texts) -> None:
        """Saves an unfinished answer, unmarked. If the sitting ends here, the next one carries on with it."""
        self.progress.assistance.texts = dict(texts)
        draft = self.state.drafts.get(self._drawn.template)
        if texts != (draft.texts if draft and draft.seed == self._drawn.seed else {}):
            self._log.draft(self.progress)

    def hand_in(self, texts: Texts) -> None:
        """Answers the question, unless writing is left `to_mark`. Raises `Unreadable`, and then stores nothing."""
        question, assistance = self._question, self.progress.assistance
        mark_texts(question, texts, {})
        assistance.texts = dict(texts)
        assistance.ticks = blank_ticks(question, texts) if self.plan.guided else {}
        assistance.handed_in = True
        if self.to_mark:
            self._log.draft(self.progress)
        else:
            self._record_texts()

    @property
    def to_mark(self) -> Part | None:
        """The open part whose model answer and rubric are to be shown now."""
        assistance = self.progress.assistance
        if not (self._asking and assistance.handed_in and self.plan.guided):
            return None
        return next((part for part in open_parts(self._question) if part.id not in assistance.ticks), None)

    def mark_own(self, met: Iterable[int]) -> None:
        """Takes the criteria that the part `to_mark` meets. The last such part ends the question."""
        part = self.to_mark
        assert part, "nothing waits to be marked"
        self.progress.assistance.ticks[part.id] = sorted(set(met))
        if not self.to_mark:
            self._record_texts()

    def _record_texts(self) -> None:
        question, assistance = self._question, self.progress.assistance
        if response := response_of(question, assistance.texts):
            self._record(question, response, mark_texts(question, assistance.texts, assistance.ticks))
        else:
            assistance.ticks = {}
            self._record(question, None, None)

    def _resume(self, total: int) -> bool:
        """Opens a question that an earlier sitting left unfinished, if this one may ask it."""
        plan, progress, state = self.plan, self.progress, self.state
        if plan.skill or not (state.drafts and (plan.guided or plan.piped)):
            return False
        askable = {template.id for template in self.learner.chosen if template.skill not in state.suspended}
        for draft in state.drafts.values():
            drawn = DrawnQuestion(
                template=draft.template,
                seed=draft.seed,
                lang=draft.lang,
                options=(),
                fingerprint=draft.fingerprint,
                reason="unfinished",
                mistake=None,
                total=total,
                due_before=None,
            )
            question = self._questions.redraw(drawn) if draft.template in askable else None
            if question is None or not (plan.guided or draft.texts.keys() <= question.keys.keys()):
                continue
            if draft.lang != plan.lang:
                question, drawn = self._questions.translated(drawn, plan.lang)
            progress.step += 1
            progress.open = drawn
            progress.assistance = Assistance(
                help=self._log.earlier_help(question),
                texts=dict(draft.texts),
                handed_in=draft.handed_in,
                ticks=blank_ticks(question, draft.texts) if draft.handed_in else {},
            )
            self._open(question)
            return True
        return False

    def _open(self, question: Question) -> None:
        raise NotImplementedError

    def _record(self, question: Question, typed: str | None, verdict: Verdict | None) -> Verdict | None:
        raise NotImplementedError
