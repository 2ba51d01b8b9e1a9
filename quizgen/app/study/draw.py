"""From a skill to a question: which template, in which form, with which numbers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import count, cycle, islice
from math import log10

from quizgen.answers.choice import ChoiceAnswer
from quizgen.app.study.learner import Learner, introduction, tally_of, traps_of
from quizgen.bank.template import Template
from quizgen.learning.knowledge import ready_to_type
from quizgen.learning.picks import Pick, Turn
from quizgen.learning.probes import most_telling
from quizgen.learning.state import LearnerState
from quizgen.model.question import Question
from quizgen.model.records import json_value
from quizgen.model.seeds import Dice, derive_seed
from quizgen.model.values import Labels, typable
from quizgen.questions.build import build_question
from quizgen.questions.series import form_of, identity

MAX_REPEATS = 40
_SMALLEST, _SMALLEST_AMONG = 3, 24
_USES_PER_LEVEL = 1.5
"""A template that is one level too hard waits until the others have been asked twice."""


def fingerprint(question: Question) -> str:
    """A short hash by which a question is recognised again."""
    return blake2b(repr(identity(question)).encode(), digest_size=6).hexdigest()


def key_hash(question: Question) -> str:
    """Empty for a key in words. Those have so few values that avoiding the last would give the next away."""
    keys = list(question.keys.values())
    if all(isinstance(key, str | bool | Labels) for key in keys):
        return ""
    return blake2b(repr(list(map(typable, keys))).encode(), digest_size=6).hexdigest()


def draw_question(
    learner: Learner,
    state: LearnerState,
    pick: Pick,
    *,
    mode: str,
    lang: str,
    seed: int,
    turns: Sequence[Turn] = (),
    shown: Collection[str] = (),
    last_key: str = "",
) -> Question:
    """The question to ask for a pick. `shown` holds the fingerprints of questions not to repeat.

    `last_key` is the `key_hash` of the skill's last question, whose answer the learner may just have been shown.
    """
    skill, uses = pick.skill, Counter(turn.template for turn in turns)
    template = _template(learner, state, pick, uses, seed)
    attempts = state.attempts_at(skill.id)
    if skill.id in state.knowledge.skills:
        # A typed answer settles whether a right choice was luck.
        in_doubt = pick.reason == "confirm" or (attempts.stuck and skill.id not in state.missed)
        seems_known = pick.reason != "exam" and (in_doubt or ready_to_type(state.knowledge, skill.id))
    else:
        # One typed answer proves more than one choice, so a known topic is soon out of the way.
        seems_known = state.knows_topic(skill.topic)
    # A rare mistake is never on offer, so only a typed answer can show whether it is gone.
    needs_typing = template.has_answer and pick.mistake in template.logic.commonness.rare
    # Options have not helped, and lucky guesses among them would only prolong it.
    other_form = pick.remedy is not None and attempts.rests > 0
    form = "typed" if mode == "auto" and (seems_known or needs_typing or other_form) else mode
    own_seed = derive_seed(seed, template.id, uses[template.id])
    made_on_paper = pick.mistake if pick.reason == "exam" else None
    candidates = _candidates(template, own_seed, lang, form, shown, last_key)
    if pick.remedy in ("example", "smaller"):
        candidates = cycle(sorted(islice(candidates, _SMALLEST_AMONG), key=_size)[:_SMALLEST])
    chosen = most_telling(state.knowledge.beliefs, candidates, made_on_paper)
    question = redraw_question(template, chosen.seed, lang, mode, offered_in(chosen))
    assert question is not None
    return question


def offered_in(question: Question) -> tuple[str, ...]:
    return tuple(typable(option.value) for option in question.options)


# A server needs each open question again to show it, to mark it and to explain it.
@lru_cache(maxsize=1024)
def redraw_question(template: Template, seed: int, lang: str, mode: str, offered: tuple[str, ...]) -> Question | None:
    """A question as it was shown, with any wrong options that were exchanged for the learner's sake, or None."""
    question = build_question(template, seed, lang, *form_of(mode if offered else "typed"), on_screen=True)
    if offered == offered_in(question):
        return question
    if len(offered) != len(question.options) or not isinstance(choice := question.answer, ChoiceAnswer):
        return None
    known = {typable(value): value for value in choice.wrong}
    for option, text in zip(question.options, offered, strict=True):
        if text != typable(option.value):
            if option.correct or text not in known:
                return None
            choice = choice.offering(option.label, known[text])
    return question.with_answer(choice)


def _template(learner: Learner, state: LearnerState, pick: Pick, uses: Counter[str], seed: int) -> Template:
    skill = pick.skill
    if (picked := learner.bank.find(pick.template or "")) and picked in learner.templates[skill.id]:
        return picked
    templates = learner.templates_to_ask(skill.id, state)
    templates = [t for t in templates if pick.mistake in traps_of(t)] or templates
    missed = learner.bank.find(state.missed.get(skill.id, ""))
    if pick.remedy == "different":
        others = [template for template in templates if template is not missed] or templates
        return min(others, key=lambda each: (each.difficulty, tally_of(each, state).answers))
    if missed and missed in templates and (pick.reason != "practice" or pick.remedy):
        return missed
    memory = state.knowledge.skills.get(skill.id)
    if memory is None and not any(uses[template.id] for template in templates):
        return introduction(templates)
    level = skill.difficulty + (memory.right_in_a_row if memory else 0)
    if state.knows_topic(skill.topic):
        level += 1
    shuffled = Dice(seed, "template", skill.id).shuffled(templates)
    if pick.reason == "confirm" or pick.remedy == "prerequisite":
        level = skill.difficulty

    def order(template: Template) -> tuple[float, bool, bool]:
        wait = uses[template.id] + _USES_PER_LEVEL * max(0, template.difficulty - level)
        return wait, tally_of(template, state).right > 0, template.id in learner.bank.course.beyond

    return min(shuffled, key=order)


def _size(question: Question) -> float:
    """How big a question's numbers are: about the count of their digits."""

    def digits(value: object) -> float:
        if isinstance(value, list):
            return sum(map(digits, value))
        return log10(1 + abs(value)) if isinstance(value, int | float) else 0

    keys = [part.answer.key for part in question.typed_parts]
    return digits([json_value(value) for value in (*question.given.values(), *keys)])


def _candidates(
    template: Template, seed: int, lang: str, mode: str, shown: Collection[str], last_key: str
) -> Iterator[Question]:
    """An endless supply of questions. They repeat only once the template seems to have no more."""
    repeats = same_keys = 0
    for attempt in count():
        question = build_question(template, derive_seed(seed, attempt), lang, *form_of(mode), explained=False)
        if last_key and same_keys < MAX_REPEATS and key_hash(question) == last_key:
            same_keys += 1
        elif not shown or repeats >= MAX_REPEATS or fingerprint(question) not in shown:
            yield question
        else:
            repeats += 1
