"""An exam's blueprint as a quiz for another program: the same templates, forms and points, with variants of each."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from quizgen.answers.several import SeveralAnswer
from quizgen.app.authoring.export_pools import Notices, Variants
from quizgen.app.authoring.exports import ExportReport, ExportRequest, check_count, format_of, save_export, seed_of
from quizgen.bank.template import Template
from quizgen.exams.paper import DEFAULT_TITLE, main_language, second_language
from quizgen.exams.set.blueprint import Blueprint, Section, check_size
from quizgen.exams.set.forms import draw_question
from quizgen.exams.set.outline import Outline, Slot
from quizgen.exams.set.pools import bank_of
from quizgen.exams.set.slots import draw_outline
from quizgen.exams.set.so_far import QuestionsSoFar
from quizgen.formats.export.answers import is_typed
from quizgen.formats.export.pieces import as_essay
from quizgen.formats.export.pools import points_of
from quizgen.model.phrases import Message, Phrase
from quizgen.model.question import Question
from quizgen.model.seeds import derive_seed
from quizgen.questions.series import Identity

_NO_PENALTY = Message("The penalty for a wrong answer is not exported")
_NO_INSTRUCTIONS = Message("The instructions are not exported. Copy any that apply into the quiz")
_ONE_LANGUAGE = Message("An export has one language, the first of the blueprint's. For the other, add --lang")
_SECTION = Phrase("Section {number}")
_FINEST_POINTS = 10_000


def export_blueprint(blueprint: Blueprint, request: ExportRequest) -> ExportReport:
    target, seed = format_of(request), seed_of(request, blueprint.seed)
    check_size(blueprint.questions, 1)
    outline, templates = draw_outline(blueprint, bank_of(blueprint), seed)
    check_count(templates, request.variants)
    lang, notices = main_language(blueprint.lang), Notices()
    title = _title(blueprint, lang) or DEFAULT_TITLE.text(lang)
    if second_language(blueprint.lang):
        notices.add(title, _ONE_LANGUAGE)
    if target.joins and (blueprint.instructions or any(section.instructions for section in outline.sections)):
        notices.add(title, _NO_INSTRUCTIONS)
    languages = [notices.language_of(template, lang) for template in templates]
    drawn = _drawn(outline, templates, languages, request.variants, seed)
    asked: Counter[str] = Counter()
    variants = []
    for slot, template, questions in zip(outline.slots, templates, drawn, strict=True):
        section = outline.sections[slot.section]
        notices.add_if_short(template, len(questions), request.variants)
        if section.penalty and slot.form not in ("written", "parts") and target.joins:
            notices.add(template.id, _NO_PENALTY)
        asked[template.id] += 1
        variants.append(
            Variants(
                template=template,
                questions=[_as_set(question, slot, section) for question in questions],
                collection=title if lang == "en" else f"{title} ({lang})",
                topic=_section_name(outline.sections, slot.section, lang),
                suffix=f" ({asked[template.id]})" if asked[template.id] > 1 else "",
            )
        )
    return save_export(variants, request, seed, notices)


def _drawn(
    outline: Outline, templates: Sequence[Template], languages: Sequence[str], count: int, seed: int
) -> list[list[Question]]:
    """The variants of each slot. Slots draw by turns, so two of one template share its questions and repeat none."""
    seen: set[Identity] = set()
    drawn: list[list[Question]] = [[] for _ in outline.slots]
    for number in range(count):
        for place, (slot, template, lang) in enumerate(zip(outline.slots, templates, languages, strict=True)):
            if len(drawn[place]) == number:
                own_seed, so_far = derive_seed(seed, "export", place, number), QuestionsSoFar()
                so_far.seen = seen
                if question := draw_question(template, slot, outline.grid, own_seed, so_far, lang):
                    drawn[place].append(question)
    return drawn


def _as_set(question: Question, slot: Slot, section: Section) -> Question:
    """The question with the points and the marking that the blueprint gives it."""
    if not question.in_parts:
        answer = question.answer
        if isinstance(answer, SeveralAnswer) and section.partial_credit:
            question = question.with_answer(replace(answer, partial_credit=True))
        elif slot.form == section.form == "written" and is_typed(answer):
            question = question.with_answer(as_essay(answer))
    scale = Fraction(slot.points).limit_denominator(_FINEST_POINTS) / points_of(question)
    return replace(question, parts=tuple([replace(part, points=part.points * scale) for part in question.parts]))


def _title(titled: Blueprint | Section, lang: str) -> str:
    return " ".join(titled.translations.get("title", {}).get(lang, titled.title).split())


def _section_name(sections: Sequence[Section], index: int, lang: str) -> str:
    """Its title, with its number where the title alone would not tell it from another."""
    titles = [_title(section, lang) for section in sections]
    if not titles[index]:
        return _SECTION.text(lang, number=str(index + 1))
    return titles[index] if titles.count(titles[index]) == 1 else f"{titles[index]} ({index + 1})"
