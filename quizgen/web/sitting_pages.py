"""The pages of a sitting: a lesson or example, a question or its next step, an explanation, and the summary.

The template of an open question or step is given nothing that depends on the key, apart from the kind of value.
"""

from collections.abc import Mapping
from functools import partial

from flask import request, url_for

from quizgen.app.study import study_phrases, tutor_phrases
from quizgen.app.study.sitting import AskedQuestion, MarkedQuestion
from quizgen.app.study.summary import summarise
from quizgen.app.study.worked_steps import Work
from quizgen.web import phrases
from quizgen.web.answer_field import Hints, stem_of
from quizgen.web.answer_form import answer_form, form_of_texts, marked_form
from quizgen.web.language import language
from quizgen.web.pages import show
from quizgen.web.site import has_open_lesson
from quizgen.web.visit import Visit

NOTICES = {
    "skipped": study_phrases.SKIPPED,
    "suspended": phrases.SUSPENDED,
    "undone": study_phrases.UNDONE,
    "no-undo": study_phrases.NOTHING_TO_UNDO,
    "guessed": tutor_phrases.GUESS_NOTED,
    "no-steps": phrases.NO_STEPS,
    "no-hint": study_phrases.NO_HINT,
    "stale": phrases.STALE,
}


def asking_page(visit: Visit, asking: AskedQuestion) -> str:
    sitting = visit.sitting
    if preface := sitting.preface():
        lesson = visit.lesson_ahead()
        example = () if lesson or not preface.example else tutor_phrases.example_blocks(preface.example)
        title, has_example = lesson.title if lesson else asking.title, preface.example is not None
        heading = _heading(asking) | {"prompt": ()}
        return _show(visit, "preface.html", title, **heading, lesson=lesson, example=example, has_example=has_example)
    if work := sitting.work:
        return _step_page(visit, asking, work)
    question = asking.question
    if part := sitting.to_mark:
        heading = _heading(asking) | {"prompt": question.filled(question.prompt, question.keys), "remedy": None}
        text = sitting.texts[part.id]
        return _show(visit, "self_marking.html", asking.title, **heading, question=question, part=part, text=text)
    parts = question.parts
    hints = {part.id: Hints(sitting.hints_given(part), sitting.has_hint(part)) for part in parts}
    return question_page(visit, asking, hints)


def question_page(visit: Visit, asking: AskedQuestion, hints: Mapping[str, Hints] = {}) -> str:
    sitting, question = visit.sitting, asking.question
    draft = visit.saved.draft
    form = answer_form(question, draft if draft.fields else form_of_texts(question, sitting.texts), hints)
    return _show(
        visit,
        "question.html",
        asking.title,
        **_heading(asking) | {"prompt": form.prompt},
        form=form,
        is_long=sitting.goes_part_by_part,
        has_steps=sitting.offers_steps,
        has_lesson=has_open_lesson(question.skill),
    )


def _step_page(visit: Visit, asking: AskedQuestion, work: Work) -> str:
    assert work.current is not None
    hints = {"": Hints(visit.sitting.hints_given(), visit.sitting.has_hint())}
    return _show(
        visit,
        "step.html",
        asking.title,
        **_heading(asking),
        form=answer_form(work.as_question(work.current), visit.saved.draft, hints),
        step_prompt=stem_of(work.current, work.current.prompt),
        done=_finished_steps(work),
        step_count=work.count,
        has_lesson=has_open_lesson(asking.question.skill),
    )


def _finished_steps(work: Work) -> list[dict[str, object]]:
    return [
        {
            "prompt": part.prompt,
            "verdict": verdict,
            "given": () if verdict is None or verdict.value is None else (part.answer.block(verdict.value),),
            "outcome": tutor_phrases.step_verdict(work, part, verdict) if verdict else tutor_phrases.step_result(part),
        }
        for part, verdict in work.done
    ]


def explanation_page(visit: Visit, marked: MarkedQuestion) -> str:
    question, right = marked.asking.question, bool(marked.verdict and marked.verdict.correct)
    form = marked_form(question, marked.verdict, language(), marked.texts, marked.ticks)
    return _show(
        visit,
        "explanation.html",
        marked.asking.title,
        **_heading(marked.asking) | {"remedy": None, "prompt": form.prompt},
        marked=form,
        done=_finished_steps(marked.work) if marked.work else (),
        wrong_step=tutor_phrases.wrong_step_blocks(marked),
        offers_steps=visit.saved.stage == "explaining" and not right and marked.steps is not None,
        can_say_guessed=marked.can_say_guessed,
        lesson_skill=question.skill if has_open_lesson(question.skill) else None,
    )


def summary_page(visit: Visit) -> str:
    summary = study_phrases.summary_blocks(summarise(visit.sitting), language())
    return _show(visit, "summary.html", phrases.SUMMARY.text(language()), summary=summary)


def _heading(asking: AskedQuestion) -> dict[str, object]:
    question = asking.question
    return {
        "number": asking.number,
        "total": asking.total,
        "reason": study_phrases.REASONS.get(asking.reason),
        "remedy": tutor_phrases.REMEDIES.get(asking.remedy or ""),
        "prompt": question.prompt,
        "written_in": question.lang,
    }


def _show(visit: Visit, template: str, title: str, **values: object) -> str:
    saved = visit.saved
    notice = NOTICES.get(request.args.get("notice", "")) if request.args.get("at") == saved.ticket else None
    if visit.sitting.topic_closed and saved.stage != "over":
        notice = notice or study_phrases.TOPIC_CLOSED
    return show(
        template,
        title,
        sitting_id=saved.progress.id,
        here=partial(url_for, ".sitting", sitting_id=saved.progress.id),
        over=saved.stage == "over",
        ticket=saved.ticket,
        notice=notice,
        just_right=saved.just_right,
        was_unaided=saved.just_right and not saved.progress.turns[-1].missed,
        tutor=tutor_phrases,
        can_undo=visit.sitting.can_undo,
        **values,
    )
