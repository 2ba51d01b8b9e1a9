"""How a class did on an exam, as one self-contained web page."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from math import ceil
from statistics import fmean, median, stdev
from subprocess import list2cmdline
from typing import Any

import numpy as np
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from quizgen.bank.images import clean_image
from quizgen.exams.gradebook.amendments import describe
from quizgen.exams.paper import DEFAULT_TITLE, main_language
from quizgen.exams.report import analysis
from quizgen.exams.report import class_report_phrases as words
from quizgen.exams.report.class_mistakes import ClassMistake, class_mistakes
from quizgen.exams.report.facts import CopyFacts, Earned
from quizgen.exams.report.observations import Observations, SlotAnswers
from quizgen.exams.report.part_results import part_results
from quizgen.exams.report.question_checks import Miskey, Trait, harder_variants, miskey_of
from quizgen.exams.results import BookletAnswer, GradedPart, Slot
from quizgen.exams.score.grades import Results
from quizgen.model.content import FORMULA, Blocks, Image, Paragraph, Span, Spans, logged_spans
from quizgen.model.phrases import Phrase
from quizgen.model.question import Mistake, Question, name_mistakes
from quizgen.render.html.charts import Point, column_chart, meter
from quizgen.render.html.page import render_page

_FEATURED_MISTAKES = 3
_MOST_COLUMNS = 21
_SMALL_CLASS = 30


class _Example(Struct, frozen=True):
    copy: str
    number: int
    question: Question
    given: Blocks
    key: Blocks
    rightly_given: Blocks
    """Among several options. `given` has only the wrong ones."""


class _Item(Struct, frozen=True):
    slot: Slot
    students: int
    blanks: int
    difficulty: float
    discrimination: float | None
    remark: Phrase | None


def report_html(results: Results, facts: Iterable[CopyFacts], lang: str) -> str:
    """`facts` are those of each of `results.graded`."""
    figures = _figures(results, Observations(results.slots, len(results.graded), facts), lang)
    return render_page("report.html", lang, **figures)


def _figures(results: Results, seen: Observations, lang: str) -> dict[str, Any]:
    name_of = partial(_name, results, seen.wordings, lang)
    titles = results.exam.titles.get(lang, {})
    scores = [copy.score for copy in results.graded if copy.score is not None]
    mistakes = class_mistakes(seen)
    held = [mistake for mistake in mistakes if mistake.held]
    miskeys = [miskey for column in seen.columns() if (miskey := miskey_of(column))]
    suspect_slots = {miskey.slot.slot for miskey in miskeys}
    harder, groups_tested = harder_variants(seen.columns())
    points = seen.points()
    alpha = analysis.cronbach_alpha(points)
    untitled = results.exam.title == DEFAULT_TITLE.text(main_language(results.exam.lang))
    exam_title = DEFAULT_TITLE.text(lang) if untitled else results.exam.title
    return {
        "title": f"{words.TITLE.text(lang)}: {exam_title}",
        "exam_title": exam_title,
        "results": results,
        "words": words,
        "meter": meter,
        "title_of": lambda slot: titles.get(slot.template, slot.template),
        "copy_of": lambda student: results.graded[student].copy,
        "students": len(scores),
        "small_class": len(scores) < _SMALL_CLASS,
        "left_out": _left_out(results, seen, lang),
        "tiles": _tiles(scores, results.maximum, alpha),
        "featured": [_featured(results, mistake, lang) for mistake in held[:_FEATURED_MISTAKES]],
        "also_held": held[_FEATURED_MISTAKES:],
        "not_held": mistakes[len(held) :],
        "name_of": name_of,
        "suspect_slots": suspect_slots,
        "miskeys": [(each, _rival(name_of, each, lang), _miskey_example(results, each, lang)) for each in miskeys],
        "commands": lambda miskey: _commands(results, miskey),
        "histogram": _histogram(scores, results.maximum, lang),
        "spread": words.SPREAD.spans(lang, low=min(scores), high=max(scores), sd=stdev(scores)) if scores[1:] else (),
        "reliability": words.reliability(alpha, len(points), len(seen.slots), lang),
        "items": [_item(column, column.slot.slot in suspect_slots) for column in seen.columns()],
        "parts": list(part_results(results, seen, lang)),
        "harder": [(each, _trait(name_of, each.trait, lang)) for each in harder],
        "groups_tested": groups_tested,
        "amendments": [describe(change, results.slots, lang) for change in results.changes],
    }


def _left_out(results: Results, seen: Observations, lang: str) -> list[Spans]:
    statuses = Counter(copy.status for copy in results.copies)
    voided = {slot.slot for slot in results.slots if slot.voided}
    asked = sum(bool(copy.points) for copy in results.graded) * (len(results.slots) - len(voided))
    counts = {
        words.PENDING: statuses["pending"],
        words.MISSING: statuses["missing"],
        words.VOIDED: ", ".join(f"slot-{slot}" for slot in sorted(voided)),
        words.VOIDED_ANSWERS: asked - seen.answers,
    }
    return [phrase.spans(lang, count=count) for phrase, count in counts.items() if count]


def _tiles(scores: list[float], maximum: float, alpha: float | None) -> list[tuple[Phrase, str]]:
    if not scores:
        return []
    return [
        (words.GRADED, f"{len(scores):,}"),
        (words.MEAN, f"{fmean(scores):.1f} / {maximum:g}"),
        (words.MEDIAN, f"{round(median(scores), 2):g}"),
        (words.RELIABILITY, words.coefficient(alpha)),
    ]


def _histogram(scores: list[float], maximum: float, lang: str) -> Markup:
    top = int(max([maximum, *scores]))
    width = ceil((top + 1) / _MOST_COLUMNS)
    counts = np.bincount([int(score + 1e-9) // width for score in scores], minlength=top // width + 1)
    points = [
        Point(int(count), f"{words.STUDENTS.text(lang)}: {count}", str(index * width))
        for index, count in enumerate(counts)
    ]
    return column_chart(points, words.SCORES.text(lang), lang)


def _item(column: SlotAnswers, miskeyed: bool) -> _Item:
    students, difficulty = len(column.students), float(column.credit.mean())
    discrimination = analysis.correlation(column.earned, column.ability)
    remark = words.CHECK_KEY if miskeyed else words.remark(difficulty, discrimination, students >= _SMALL_CLASS)
    blanks = sum(len(rows) for fact, rows in column.facts(Earned) if fact.blank)
    return _Item(column.slot, students, blanks, difficulty, discrimination, remark)


def _featured(results: Results, mistake: ClassMistake, lang: str) -> tuple[ClassMistake, Blocks, _Example]:
    """A mistake with its feedback and its plainest case, in the page's language if a student made it there."""
    _, slot, student = mistake.examples.get(lang) or min(mistake.examples.values())
    example = _example(results, slot, student)
    if example.question.lang == lang:
        return mistake, _cleaned(example.question.mistakes[mistake.id].feedback), example
    general = results.exam.general_mistakes.get(lang, {}).get(mistake.id)
    return mistake, general.feedback if general else (), example


def _miskey_example(results: Results, miskey: Miskey, lang: str) -> _Example:
    examples = (_example(results, miskey.slot.slot, student) for student in miskey.students)
    first = next(examples)
    return next((each for each in chain([first], examples) if each.question.lang == lang), first)


def _example(results: Results, slot: int, student: int) -> _Example:
    printed, graded = results.marked(results.graded[student])
    answer = next(each for each in graded.answers if each.slot == slot)
    question = printed.items[answer.number - 1].question
    question = replace(question, prompt=_cleaned(question.wording))
    if isinstance(answer, BookletAnswer) and question.in_parts:
        labels, wrong_parts = question.labels, [part for part in answer.parts if part.explanations]

        def listed(text: Callable[[GradedPart], str]) -> Blocks:
            return tuple(Paragraph((Span(f"({labels[part.id]}) {text(part)}", FORMULA),)) for part in wrong_parts)

        return _Example(
            graded.copy, answer.number, question, listed(lambda part: part.response), listed(lambda part: part.key), ()
        )
    if question.options:
        shown = {option.label: _cleaned((option.content,))[0] for option in question.options}
        right = [label for label in answer.labels if label in answer.key]
        wrong = [label for label in answer.labels if label not in right]
        given, key, rightly = (tuple(shown[label] for label in labels) for labels in (wrong, answer.key, right))
    else:
        rightly = ()
        given, key = ((Paragraph((Span(text, FORMULA),)),) for text in (answer.response, " / ".join(answer.key)))
    return _Example(graded.copy, answer.number, question, given, key, rightly)


def _cleaned(blocks: Blocks) -> Blocks:
    """Older manifests hold images with their metadata."""
    return tuple(
        replace(each, data=clean_image(each.data).data) if isinstance(each, Image) else each for each in blocks
    )


def _name(results: Results, wordings: dict[str, dict[str, tuple[str, int]]], lang: str, mistake_id: str) -> Spans:
    """In the page's language, unless the manifest has the mistake only in another."""
    if general := results.exam.general_mistakes.get(lang, {}).get(mistake_id):
        return general.name
    for keys in (wordings.get(lang, {}), *wordings.values()):
        if mistake_id in keys:
            copy, place = keys[mistake_id]
            return results.manifest.paper(copy, wording=False).items[place].question.mistakes[mistake_id].name
    return (Span(mistake_id, FORMULA),)


def _rival(name_of: Callable[[str], Spans], miskey: Miskey, lang: str) -> Spans:
    if isinstance(miskey.rival, str):
        phrase = words.RIVAL_VERDICT if miskey.slot.form == "several" else words.RIVAL_STATEMENT
        return phrase.spans(lang, text=logged_spans(miskey.rival))
    way = [Mistake(id, name_of(id), ()) for id in miskey.rival]
    return words.RIVAL_MISTAKE.spans(lang, text=name_mistakes([way], lang))


def _trait(name_of: Callable[[str], Spans], trait: Trait, lang: str) -> Spans:
    text = name_of(trait.name) if trait.kind == "offered" else logged_spans(trait.name)
    return words.TRAITS[trait.kind].spans(lang, name=trait.name, value=trait.value, text=text)


def _commands(results: Results, miskey: Miskey) -> list[tuple[Phrase, str]]:
    def command(verb: str, *more: str) -> str:
        arguments = ["quizgen", "amend", verb, str(results.manifest.path.parent), f"slot-{miskey.slot.slot}", *more]
        return list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)

    # Two mistakes made together have no name that an amendment takes.
    answers = (miskey.rival,) if isinstance(miskey.rival, str) else miskey.rival
    accept = [(words.TO_ACCEPT, command("accept", *answers))] if len(answers) == 1 else []
    return [(words.TO_REKEY, command("rekey")), *accept, (words.TO_VOID, command("void"))]
