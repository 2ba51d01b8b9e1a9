"""Everything that can be found out about a template by drawing from it."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from msgspec import Struct, field

from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import plain_text
from quizgen.model.errors import UserError, suggestion
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.build import build_question
from quizgen.questions.examples import run_examples
from quizgen.questions.guessing import TextCues, ValueCues, rule_hits
from quizgen.questions.instances import USUAL_OPTIONS, draw_instance

MAX_GUESSABILITY = 0.35
MIN_VARIANTS = 300
MAX_SHARE_OF_ONE_ANSWER = 0.5
_TRANSLATED_DRAWS = 50


class Audit(Struct):
    template: str
    kind: str
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    examples: int = 0
    variants: int = 0
    """Different questions among those drawn, so a lower bound."""
    guessability: float = 0.0
    """How often the best blind rule found the key among four options."""
    best_rule: str = ""
    dead_mistakes: list[str] = field(default_factory=list)


def draw_questions(template: Template, draws: int, seed: int, lang: str = "en") -> list[Question]:
    questions = []
    for number in range(draws):
        try:
            questions.append(build_question(template, derive_seed(seed, "check", number), lang))
        except TemplateError as error:
            raise TemplateError(error.path, error.line, f"{error.problem} (draw {number + 1} of seed {seed})") from None
    return questions


def blind_rates(questions: Sequence[Question]) -> dict[str, float]:
    """How often each blind rule finds the key of these questions, which come from one template."""
    numbering = {option.value: None for question in questions for option in question.options}
    index = {value: number for number, value in enumerate(numbering)}
    keys_first = (sorted(question.options, key=lambda option: not option.correct) for question in questions)
    sets = np.array([[index[option.value] for option in options] for options in keys_first]).T
    if isinstance(questions[0].answer, str):
        texts = [str(value).replace("\u2066", "").replace("\u2069", "") for value in index]
        cues = TextCues(texts, plain_text(questions[0].prompt))(sets)
    else:
        cues = ValueCues(list(index))(sets)
    return {rule: float(hits.mean()) for rule, hits in rule_hits(cues).items()} or {"any option": 1 / len(sets)}


def audit_template(template: Template, skills: Collection[str], draws: int, seed: int) -> Audit:
    audit = Audit(template.id, template.kind)

    def warn(key: str, problem: str) -> None:
        audit.warnings.append(str(template.fields.get(key, template.fields["id"]).error(problem)))

    try:
        audit.examples = len(list(run_examples(template)))
        first, *others = template.languages
        questions = draw_questions(template, draws, seed, first)
        rates = blind_rates(questions)
        for lang in others:
            # Only text gives different cues in another language.
            worded = isinstance(questions[0].answer, str)
            translated = draw_questions(template, draws if worded else min(draws, _TRANSLATED_DRAWS), seed, lang)
            if worded:
                rates |= {f"{rule} ({lang})": rate for rule, rate in blind_rates(translated).items()}
        for problem in _missing_wording(template):
            warn("id", problem)
    except UserError as error:
        audit.errors.append(str(error))
        return audit

    audit.best_rule = max(rates, key=rates.__getitem__)
    audit.guessability = round(rates[audit.best_rule], 4)
    # The best of hundreds of rules is lucky in a small sample.
    if audit.guessability > max(MAX_GUESSABILITY, 1 / USUAL_OPTIONS + 2 / draws**0.5):
        warn(
            "mistakes",
            f"picking by '{audit.best_rule}' finds the key {audit.guessability:.0%} of the time. "
            "Add wrong answers that this rule would pick, then run 'quizgen bank balance'.",
        )
    audit.dead_mistakes = _dead_mistakes(template, questions)
    if audit.dead_mistakes and draws >= MIN_VARIANTS:
        warn("mistakes", f"never gives a wrong answer: {', '.join(audit.dead_mistakes)}. Widen the givens, or remove.")
    for skill in template.prerequisites:
        if skill not in skills:
            warn("prerequisites", f"no template has the skill '{skill}'. {suggestion(skill, skills)}")
    if "answer" not in template.fields:
        audit.variants = len({frozenset(option.value for option in question.options) for question in questions})
        return audit
    audit.variants = len({question.prompt for question in questions})
    if audit.variants < min(MIN_VARIANTS, MIN_VARIANTS * draws // 1000):
        warn("given", f"only {audit.variants} different questions in {draws:,} draws. Widen the givens.")
    if max(Counter(question.answer for question in questions).values()) > MAX_SHARE_OF_ONE_ANSWER * draws:
        warn("answer", "one answer is right more than half of the time. Widen the givens.")
    if not audit.examples:
        warn("answer", "nothing checks this key. Add 'examples' that you worked by hand.")
    return audit


def _dead_mistakes(template: Template, questions: Sequence[Question]) -> list[str]:
    """One that is never offered as an option is still alive if it can name a typed answer."""
    if "answer" in template.fields:
        ways = [draw_instance(template, Dice(each.seed), 0).wrong_answers for each in questions[:MIN_VARIANTS]]
    else:
        ways = [dict(each.wrong_answers) for each in questions]
    alive = {way[0] for found in ways for explanations in found.values() for way in explanations if len(way) == 1}
    return [mistake for mistake in template.mistake_ids if mistake not in alive]


def _missing_wording(template: Template) -> list[str]:
    problems = [] if "Solution" in template.wording else ["there is no '# Solution'."]
    passages: dict[str, Collection[str]] = {
        f"the section on line {section.line}": section.passages for section in template.sections
    }
    for mistake in template.mistake_ids:
        if mistake in template.library.paths:
            sections = template.library.sections(mistake).items()
            passages |= {f"the {kind.lower()} of '{mistake}'": wording.passages for kind, wording in sections}
        elif f"Mistake: {mistake}" not in template.wording:
            problems.append(f"'{mistake}' has no feedback. Add '# Mistake: {mistake}' or mistakes/{mistake}.md.")
    for place, written in passages.items():
        problems += [f"{place} has no '{lang}' wording." for lang in template.languages if lang not in written]
    return problems
