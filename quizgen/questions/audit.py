"""Everything that can be found out about a template by drawing from it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec import Struct, field

from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError, suggestion
from quizgen.model.question import Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value
from quizgen.questions.build import build_question
from quizgen.questions.examples import run_example, written_examples
from quizgen.questions.guessing import TextCues, ValueCues, rule_hits
from quizgen.questions.instances import USUAL_OPTIONS, draw_instance

MAX_GUESSABILITY = 0.35
MIN_VARIANTS = 300
MAX_SHARE_OF_ONE_ANSWER = 0.5
_FEW_DRAWS = 50
_MEASURE = re.compile(r"(-?[\d.]+) (\S{1,4})")


class Audit(Struct):
    template: str
    kind: str = ""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    examples: int = 0
    variants: int = 0
    """Different questions among those drawn, so a lower bound."""
    guessability: float | None = None
    """How often the best blind rule found the key among four options. One fixed question has no such figure."""
    best_rule: str = ""
    dead_mistakes: list[str] = field(default_factory=list)
    filled: float = 0.0
    """The share of wrong options that are near values, which no mistake explains."""
    keeps_order: bool = False
    """Its wording refers to its options, so they are never shuffled or left out."""


def draw_question(template: Template, seed: int, lang: str) -> Question:
    try:
        return build_question(template, seed, lang)
    except TemplateError as error:
        raise TemplateError(
            error.path, error.line, "{problem} (seed {seed})", problem=error.problem, seed=seed
        ) from None


def draw_questions(template: Template, draws: int, seed: int, lang: str = "en") -> list[Question]:
    return [draw_question(template, own_seed, lang) for own_seed in range(seed * draws, (seed + 1) * draws)]


def blind_rates(questions: Sequence[Question]) -> dict[str, float]:
    """How often each blind rule finds the key of these four-option questions, which come from one template."""
    numbering = {option.value: None for question in questions for option in question.options}
    index = {value: number for number, value in enumerate(numbering)}
    keys_first = (sorted(question.options, key=lambda option: not option.correct) for question in questions)
    sets = np.array([[index[option.value] for option in options] for options in keys_first]).T
    if not isinstance(questions[0].answer.key, Number | Shape | Grid | Chain):
        texts = [str(value).replace("\u2066", "").replace("\u2069", "") for value in index]
        cues = TextCues(texts, plain_text(questions[0].prompt))(sets)
    else:
        cues = ValueCues(list(index))(sets)
    return {rule: float(hits.mean()) for rule, hits in rule_hits(cues).items()} or {"any option": 1 / len(sets)}


def audit_template(
    template: Template, skills: Collection[str], draws: int, seed: int, lang: str | None = None
) -> Audit:
    """Each check runs even when another has failed, so that one run shows as many problems as it can."""
    audit = Audit(template.id, template.kind)

    def attempt(check: Callable[[], object]) -> bool:
        try:
            check()
        except UserError as error:
            if not any(known.startswith(str(error)) or str(error).startswith(known) for known in audit.errors):
                audit.errors.append(str(error))
            return False
        return True

    def survey() -> None:
        for key, problem in (*_survey(template, audit, draws, seed, lang), *_omissions(template, skills)):
            audit.warnings.append(str(template.fields.get(key, template.fields["id"]).error(problem)))

    if all([attempt(lambda: template.sections), attempt(lambda: template.names)]):
        audit.examples = sum(attempt(partial(run_example, template, each)) for each in written_examples(template))
        if attempt(lambda: template.wording):
            for wording in template.wording.values():
                for written in wording.passages:
                    attempt(partial(wording.compiled, written))
            attempt(partial(_compile_parts, template))
            attempt(survey)
    return audit


def _compile_parts(template: Template) -> None:
    """Steps and hints are not drawn with a question, so a slip in their wording would show late."""
    for part in template.parts:
        for wording in (part.prompt, *part.hints):
            for lang in wording.passages:
                wording.compiled(lang)


def _survey(template: Template, audit: Audit, draws: int, seed: int, only: str | None) -> Iterator[tuple[str, str]]:
    """Fills in the audit's figures, and yields each warning with the key that it is about."""
    first, *others = [only] if only else template.languages
    if first not in template.languages:
        yield "id", f"there is no '{first}' wording. Add it to each section, under '## {first}'."
    random = bool(template.names and template.logic.drawn)
    audit.keeps_order = template.refers_to_options
    pooled = not (template.has_answer or template.lists_options or audit.keeps_order)
    draws = draws if random or pooled else 1
    questions = draw_questions(template, draws, seed, first)
    worded = isinstance(_last_key(questions[0]), str)
    # Only text gives different cues in another language.
    by_language = {
        lang: draw_questions(template, draws if worded else min(draws, _FEW_DRAWS), seed, lang) for lang in others
    }
    template.title(first)

    rates: dict[str, float] = {}
    for suffix, drawn in {
        "": questions,
        **{f" ({lang})": each for lang, each in by_language.items() if worded},
    }.items():
        usual = [q for q in drawn if _is_usual_choice(q, like=drawn[0])]
        if len(usual) > draws / 2 > 1 and not template.lists_options:
            rates |= {rule + suffix: rate for rule, rate in blind_rates(usual).items()}
    if rates:
        audit.best_rule = max(rates, key=rates.__getitem__)
        audit.guessability = round(rates[audit.best_rule], 4)
        # The best of hundreds of rules is lucky in a small sample.
        if audit.guessability > max(MAX_GUESSABILITY, 1 / USUAL_OPTIONS + 2 / draws**0.5):
            advice = "Add wrong answers that this rule would pick, then run 'quizgen bank balance'."
            yield (
                "mistakes",
                f"picking by '{audit.best_rule}' finds the key {audit.guessability:.0%} of the time. {advice}",
            )

    if not template.has_answer:
        audit.variants = len({(q.prompt, frozenset(option.value for option in q.options)) for q in questions})
        return
    audit.variants = len({question.wording for question in questions})
    if not template.unit and (measure := _MEASURE.fullmatch(template.fields["answer"].source())) and worded:
        advice = f"Write 'answer: {measure[1]}' and, on the next line, 'unit: {measure[2]}'."
        yield "answer", f"this is read as text, so {measure[1]} alone is marked wrong. {advice}"
    wrong = [option for question in questions for option in question.options if not option.correct]
    if wrong and not worded and (filled := sum(not option.explanations for option in wrong)):
        audit.filled = round(filled / len(wrong), 4)
        advice = "Add mistakes, so that they can be named and explained."
        yield (
            "mistakes",
            f"{filled / len(wrong):.0%} of the wrong options are near values, filled in for want of mistakes. {advice}",
        )
    audit.dead_mistakes = _dead_mistakes(template, questions)
    if audit.dead_mistakes and (draws >= MIN_VARIANTS or not random):
        yield "mistakes", f"never gives a wrong answer: {', '.join(audit.dead_mistakes)}. Widen the givens, or remove."
    if random and "table" not in template.fields and audit.variants < min(MIN_VARIANTS, MIN_VARIANTS * draws // 1000):
        yield "given", f"only {audit.variants} different questions in {draws:,} draws. Widen the givens."
    answers = Counter(map(_last_key, questions))
    if random and max(answers.values()) > draws * (0.75 if len(questions[0].options) == 2 else MAX_SHARE_OF_ONE_ANSWER):
        yield "answer", f"one answer is right {max(answers.values()) / draws:.0%} of the time. Widen the givens."
    shown: dict[object, Question] = {}
    for question in questions if not template.asks_for_mistake else ():
        if _keys(other := shown.setdefault(question.wording, question)) != _keys(question):
            raise template.fields["answer"].error(
                "two draws read the same but have different answers. Show every given that the answer "
                "depends on, as {{{{ name }}}}. (seeds {seed} and {other_seed})",
                seed=other.seed,
                other_seed=question.seed,
            )


def _keys(question: Question) -> list[Value]:
    return [part.answer.key for part in question.typed_parts]


def _last_key(question: Question) -> Value:
    return _keys(question)[-1]


def _is_usual_choice(question: Question, like: Question) -> bool:
    """Four options with one right, whose values are of the same kind as another question's."""
    if len(question.options) != USUAL_OPTIONS or not question.answer.right_option:
        return False
    return question.answer.typed_form.kind == like.answer.typed_form.kind


def _dead_mistakes(template: Template, questions: Sequence[Question]) -> list[str]:
    """One that is never offered as an option is still alive if it can name a typed answer."""
    dead = list(template.mistake_ids)
    for question in questions[:MIN_VARIANTS]:
        if dead:
            found = [*draw_instance(template, Dice(question.seed), 0).wrong_answers.values(), *question.traps]
            dead = [mistake for mistake in dead if not any((mistake,) in ways for ways in found)]
    return dead


def _omissions(template: Template, skills: Collection[str]) -> Iterator[tuple[str, str]]:
    for skill in template.prerequisites:
        if skill not in skills:
            yield "prerequisites", f"no template has the skill '{skill}'. {suggestion(skill, skills)}"
    if template.has_answer and template.logic.drawn:
        if not written_examples(template):
            yield "answer", "nothing checks this key. Add 'examples' that you worked by hand."
        if "Solution" not in template.wording:
            yield "id", "there is no '# Solution'."
    passages: dict[str, Collection[str]] = {
        f"the section on line {each.line}": each.passages for each in template.sections
    }
    for mistake in () if template.lists_options else template.mistake_ids:
        if mistake in template.library.paths:
            sections = template.library.sections(mistake).items()
            passages |= {f"the {kind.lower()} of '{mistake}'": wording.passages for kind, wording in sections}
        elif f"Mistake: {mistake}" not in template.wording:
            yield "mistakes", f"'{mistake}' has no feedback. Add '# Mistake: {mistake}' or mistakes/{mistake}.md."
    for place, written in passages.items():
        yield from (("id", f"{place} has no '{lang}' wording.") for lang in template.languages if lang not in written)
