"""Everything that can be found out about a template by drawing from it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec import Struct, field

from quizgen.answers.arrangement import Arrangement
from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH
from quizgen.model.phrases import Message, worded
from quizgen.model.question import Question
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value
from quizgen.questions.build import build_question, question_in_parts
from quizgen.questions.examples import fitted_to, run_example, written_examples
from quizgen.questions.guessing import TextCues, ValueCues, rule_hits
from quizgen.questions.instances import USUAL_OPTIONS, draw_instance
from quizgen.questions.minutes import estimated_minutes
from quizgen.questions.omissions import Finding, omissions
from quizgen.questions.series import identity
from quizgen.questions.step_audit import step_warnings, try_steps

MAX_GUESSABILITY = 0.45
MIN_CLASSIC_SHARE = 0.4
MIN_VARIANTS = 300
MAX_SHARE_OF_ONE_ANSWER = 0.5
_FEW_DRAWS = 50
_MEASURE = re.compile(r"(-?[\d.]+) (\S{1,4})")


class Audit(Struct):
    """What `bank check` found out about one template or lesson."""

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
    classics: dict[str, float] = field(default_factory=dict)
    """How often each classic mistake was on offer, of the draws in which it gave a wrong answer."""
    keeps_order: bool = False
    """Its wording refers to its options, so they are never shuffled or left out."""


def draw_question(template: Template, seed: int, lang: str) -> Question:
    try:
        return build_question(template, seed, lang)
    except TemplateError as error:
        raise error.at_seed(seed) from None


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
    template: Template,
    skills: Collection[str],
    draws: int,
    seed: int,
    lang: str | None = None,
    message_lang: str = ENGLISH,
) -> Audit:
    """Each check runs even when another has failed, so that one run shows as many problems as it can."""
    audit = Audit(template.id, template.kind)

    def attempt(check: Callable[[], object]) -> bool:
        try:
            check()
        except UserError as error:
            # The same slip is found again, with its seed, when questions are drawn.
            text = worded(error, message_lang)
            if not any(known in text or text in known for known in audit.errors):
                audit.errors.append(text)
            return False
        return True

    def survey() -> None:
        for key, problem in (*_survey(template, audit, draws, seed, lang), *omissions(template, skills)):
            audit.warnings.append(worded(template.fields.get(key, template.fields["id"]).error(problem), message_lang))
        audit.warnings += [worded(warning, message_lang) for warning in step_warnings(template, skills)]

    if all([attempt(lambda: template.sections), attempt(lambda: template.names)]):
        audit.examples = sum(attempt(partial(run_example, template, each)) for each in written_examples(template))
        if attempt(lambda: template.wording):
            for wording in template.wording.values():
                for written in wording.passages:
                    attempt(partial(wording.compiled, written))
            attempt(partial(_compile_parts, template))
            attempt(partial(estimated_minutes, template))
            attempt(survey)
    return audit


def _compile_parts(template: Template) -> None:
    asked = [wording for part in template.parts for wording in (part.prompt, *part.hints)]
    for wording in asked + [wording for each in template.stated.values() for wording in each.wordings]:
        for lang in wording.passages:
            wording.compiled(lang)


def _survey(template: Template, audit: Audit, draws: int, seed: int, only: str | None) -> Iterator[Finding]:
    """Draws questions in each language, and fills in the audit's figures."""
    first, *others = [only] if only else template.languages
    if first not in template.languages:
        yield "id", Message("there is no '{lang}' wording. Add it to each section, under '## {lang}'.", lang=first)
    audit.keeps_order = template.refers_to_options
    pooled = template.has_statements and not (template.lists_options or audit.keeps_order)
    pooled = pooled or bool(template.stated and template.varies)
    draws = draws if _is_random(template) or pooled else 1
    questions = draw_questions(template, draws, seed, first)
    template.title(first)
    try_steps(template, questions)
    rates = _usual_rates(template, questions)
    for lang in others:
        # Numbers give the same cues in every language, so a few draws are enough to try the wording.
        in_words = _is_in_words(questions[0])
        translated = draw_questions(template, draws if in_words else min(draws, _FEW_DRAWS), seed, lang)
        try_steps(template, translated[:_FEW_DRAWS])
        if in_words:
            rates |= {f"{rule} ({lang})": rate for rule, rate in _usual_rates(template, translated).items()}
    if rates:
        audit.best_rule = max(rates, key=rates.__getitem__)
        audit.guessability = round(rates[audit.best_rule], 4)
        # The best of hundreds of rules is lucky in a small sample.
        if audit.guessability > max(MAX_GUESSABILITY, 1 / USUAL_OPTIONS + 2 / draws**0.5):
            problem = Message(
                "picking by '{rule}' finds the key {rate:.0%} of the time. "
                "Add wrong answers that this rule would pick, then run 'quizgen bank balance'.",
                rule=audit.best_rule,
                rate=audit.guessability,
            )
            yield "mistakes", problem
    if template.has_answer:
        yield from _check_options(template, audit, questions)
        yield from _check_variety(template, audit, questions)
    elif template.stated:
        audit.variants = len(set(map(identity, questions)))
    else:
        audit.variants = len({(q.prompt, frozenset(option.value for option in q.options)) for q in questions})


def _is_random(template: Template) -> bool:
    return bool(template.names and template.logic.drawn)


def _usual_rates(template: Template, questions: Sequence[Question]) -> dict[str, float]:
    """Nothing, unless most of the questions are a choice among four."""
    usual = [question for question in questions if _is_usual_choice(question, like=questions[0])]
    return blind_rates(usual) if len(usual) > len(questions) / 2 > 1 and not template.lists_options else {}


def _check_options(template: Template, audit: Audit, questions: Sequence[Question]) -> Iterator[Finding]:
    in_words = _is_in_words(questions[0])
    if in_words and not template.unit and (measure := _MEASURE.fullmatch(template.fields["answer"].source())):
        problem = Message(
            "this is read as text, so {number} alone is marked wrong. "
            "Write 'answer: {number}' and, on the next line, 'unit: {unit}'.",
            number=measure[1],
            unit=measure[2],
        )
        yield "answer", problem
    wrong = [option for question in questions for option in question.options if not option.correct]
    if not in_words and (filled := sum(not option.explanations for option in wrong)):
        audit.filled = round(filled / len(wrong), 4)
        problem = Message(
            "{share:.0%} of the wrong options are near values, filled in for want of mistakes. "
            "Add mistakes, so that they can be named and explained.",
            share=audit.filled,
        )
        yield "mistakes", problem
    audit.classics = _classic_shares(template, questions)
    for mistake, share in audit.classics.items():
        if share < MIN_CLASSIC_SHARE and len(questions) >= MIN_VARIANTS:
            problem = Message(
                "'{id}' is offered in only {share:.0%} of its draws. Run 'quizgen bank balance', "
                "or list fewer classics.",
                id=mistake,
                share=share,
            )
            yield "classic", problem
    audit.dead_mistakes = _dead_mistakes(template, questions)
    if audit.dead_mistakes and (len(questions) >= MIN_VARIANTS or not _is_random(template)):
        ids = ", ".join(audit.dead_mistakes)
        yield "mistakes", Message("never gives a wrong answer: {ids}. Widen the givens, or remove.", ids=ids)


def _check_variety(template: Template, audit: Audit, questions: Sequence[Question]) -> Iterator[Finding]:
    draws, audit.variants = len(questions), len(set(map(_unshuffled, questions)))
    if _is_random(template):
        if "table" not in template.fields and audit.variants < min(MIN_VARIANTS, MIN_VARIANTS * draws // 1000):
            problem = Message(
                "only {count} different question in {draws:,} draws. Widen the givens.",
                "only {count} different questions in {draws:,} draws. Widen the givens.",
                count=audit.variants,
                draws=draws,
            )
            yield "given", problem
        share = max(Counter(_keys(template, question) for question in questions).values()) / draws
        if share > (0.75 if len(questions[0].options) == 2 else MAX_SHARE_OF_ONE_ANSWER):
            yield "answer", Message("one answer is right {share:.0%} of the time. Widen the givens.", share=share)
    shown: dict[object, Question] = {}
    for question in questions if not template.asks_for_mistake else ():
        other = shown.setdefault(_unshuffled(question), question)
        if _keys(template, other) != _keys(template, question):
            raise template.fields["answer"].error(
                "two draws read the same but have different answers. Show every given that the answer "
                "depends on, as {{{{ name }}}}. (seeds {seed} and {other_seed})",
                seed=other.seed,
                other_seed=question.seed,
            )


def _unshuffled(question: Question) -> tuple[object, ...]:
    """Its wording, without the lists that are shuffled anew for each draw."""
    listings = [part.answer.listing for part in question.parts if isinstance(part.answer, Arrangement)]
    return tuple([block for block in question.wording if block not in listings])


def _keys(template: Template, question: Question) -> tuple[Value, ...]:
    """Those that are computed."""
    return tuple([part.answer.key for part in question.parts if part.id not in template.stated])


def _is_in_words(question: Question) -> bool:
    return not question.in_parts and isinstance(question.answer.key, str) and not question.answer.needs_person


def _is_usual_choice(question: Question, like: Question) -> bool:
    """Four options with one right, whose values are of the same kind as another question's."""
    if len(question.options) != USUAL_OPTIONS or not question.answer.right_option:
        return False
    return question.answer.typed_form.kind == like.answer.typed_form.kind


def _classic_shares(template: Template, questions: Sequence[Question]) -> dict[str, float]:
    shares = {}
    choices = [question for question in questions if question.options]
    for mistake in sorted(template.logic.commonness.classic):
        possible = sum(any((mistake,) in ways for ways in each.answer.wrong.values()) for each in choices)
        shown = sum(any((mistake,) in ways for ways in each.traps) for each in choices)
        if possible:
            shares[mistake] = round(shown / possible, 4)
    return shares


def _dead_mistakes(template: Template, questions: Sequence[Question]) -> list[str]:
    """One that is never offered as an option is still alive if it can name a typed answer."""
    dead = list(template.logic.mistake_nodes)
    for question in questions[:MIN_VARIANTS]:
        if dead:
            instance = draw_instance(template, Dice(question.seed), 0)
            instance.run(template.logic.singles)
            found = [*instance.wrong_answers.values(), *question.traps]
            dead = [mistake for mistake in dead if not any((mistake,) in ways for ways in found)]
    # A mistake may be meant for rows that only a given list has, such as a real network's. An example shows that.
    for example in written_examples(template) if dead and template.logic.tables and template.in_parts else ():
        fitted = fitted_to(template, example)
        found = question_in_parts(fitted, 0, template.languages[0], {}, run_example(template, example)).traps
        dead = [mistake for mistake in dead if not any((mistake,) in ways for ways in found)]
    return dead
