"""Fitting a template's recipes: how often to show each set of wrong options.

Only sets that a teacher would write are considered. Their weights put the classic mistakes on show, and then keep blind
rules from finding the key. This is the slow, floating-point part of choosing options. The author runs it, and its
result is stored as whole numbers, so that drawing a question stays quick and exact.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np
from numpy.typing import NDArray

from quizgen.bank.logic import Logic
from quizgen.bank.recipes import Recipe
from quizgen.bank.template import Template
from quizgen.model.content import plain_spans, plain_text
from quizgen.model.seeds import Dice
from quizgen.model.values import Chain, Grid, Number, Shape, Value
from quizgen.questions.guessing import Floats, TextCues, ValueCues, rule_hits
from quizgen.questions.instances import USUAL_OPTIONS, draw_instance

INSTANCES = 500
MOST_RECIPES = 120
CONCEPT_DRAWS = 7200
CLASSIC_SHARE = 0.46
"""How often a classic mistake should show when it can. `bank check` asks for 0.4, and samples vary."""

_WRONG_OPTIONS = USUAL_OPTIONS - 1
_TOLERATED = 1 / USUAL_OPTIONS + 0.02
_RULE_COST, _WORST_RULE_COST, _SHARPNESS = 30.0, 3000.0, 60
_CLASSIC_COST, _NARROWNESS_COST, _ABSENCE_COST = 30_000.0, 0.08, 0.01
_STEPS = 300
_WIDEST_RATIO = 10_000
"""Between two weights. A light recipe still matters, on the numbers that no heavy one suits."""


def fit_recipes(template: Template) -> dict[Recipe, int]:
    """The weight of each recipe. Empty when there is nothing to choose between."""
    if template.asks_for_mistake or template.lists_options or template.in_parts:
        return {}
    if template.stated or template.any_number_right:
        return {}
    if template.kind == "concept":
        return {} if template.names else _fit_concept(template)
    return _fit_computed(template)


def _fit_concept(template: Template) -> dict[Recipe, int]:
    pool = list(template.statements.values())
    rights, wrongs = ([n for n, each in enumerate(pool) if bool(each.mistake) is wrong] for wrong in (False, True))
    if len(wrongs) < _WRONG_OPTIONS:
        return {}
    dice = Dice(0, "balance")
    drawn = ((dice.pick(rights), *sorted(dice.shuffled(wrongs)[:_WRONG_OPTIONS])) for _ in range(CONCEPT_DRAWS))
    recipes = list(dict.fromkeys(drawn))
    hits: list[NDArray[np.float32]] = []
    for lang in template.languages:
        texts = [plain_spans(statement.wording.line(lang)) for statement in pool]
        cues = TextCues(texts, plain_text(template.wording["Question"].render(lang, {})))
        hits += rule_hits(cues(np.array(recipes).T)).values()
    table = np.array(hits).T
    uses = np.array([[n in recipe for n in range(len(pool))] for recipe in recipes], float)
    kept = np.arange(len(recipes))
    for size in (3 * MOST_RECIPES, MOST_RECIPES, MOST_RECIPES):
        weights = _descend(
            np.ones((1, len(kept)), bool), table[kept], np.ones(len(kept)), uses[kept], np.zeros(len(pool))
        )
        best = _sample(weights, size, dice)
        kept, weights = kept[best], weights[best]
    return _whole_weights([tuple((pool[n].id,) for n in recipes[index]) for index in kept], weights)


def _fit_computed(template: Template) -> dict[Recipe, int]:
    logic = template.logic
    instances = [draw_instance(template, Dice(seed, "balance"), 0) for seed in range(INSTANCES)]
    if not isinstance(instances[0].key, Number | Shape | Grid | Chain) or isinstance(instances[0].key, bool):
        return {}
    recipes = _plausible_recipes(logic)
    offered = [[instance.options_from(recipe) for recipe in recipes] for instance in instances]
    valid = np.array([[bool(values) for values in row] for row in offered], bool)
    if not valid.any():
        return {}
    numbering: dict[Value, int] = {}
    sets, uses = [], []
    singles = [instance.run(logic.offered) for instance in instances]
    for instance, results, row in zip(instances, singles, offered, strict=True):
        for values in filter(None, row):
            sets.append([numbering.setdefault(value, len(numbering)) for value in (instance.key, *values)])
            uses.append([result in values for result in results])
    hits = np.array([*rule_hits(ValueCues(list(numbering))(np.array(sets).T)).values()]).T
    recipes = [recipes[index] for index in np.flatnonzero(valid.any(0))]
    valid = valid[np.ix_(valid.any(1), valid.any(0))]
    gives_wrong = np.mean([[result is not None for result in results] for results in singles], 0)
    is_classic = np.array([mistake in logic.commonness.classic for (mistake,) in logic.offered])
    prior = np.array([_odds(logic, recipe) for recipe in recipes])
    least = CLASSIC_SHARE * gives_wrong * is_classic
    return _whole_weights(recipes, _descend(valid, hits, prior, np.array(uses, float), least))


def _plausible_recipes(logic: Logic) -> list[Recipe]:
    """Three single mistakes, or a square: two mistakes and both together, in which no corner is special.

    Few students make two mistakes at once, so a square is of classic ones, as far as the template names any.
    """
    recipes: list[Recipe] = [*combinations(logic.offered, _WRONG_OPTIONS)]
    classic = logic.commonness.classic
    likely_pairs = [pair for pair in logic.offered_pairs if len(classic.intersection(pair)) == min(len(classic), 2)]
    recipes += [((one,), (other,), (one, other)) for one, other in likely_pairs]
    odds = np.array([_odds(logic, recipe) for recipe in recipes])
    return [recipes[index] for index in sorted(_sample(odds, MOST_RECIPES, Dice(0, "recipes")))]


def _odds(logic: Logic, recipe: Recipe) -> float:
    return prod([logic.commonness.odds(explanation[0]) for explanation in recipe if len(explanation) == 1])


def _sample(weights: Floats, size: int, dice: Dice) -> NDArray[np.intp]:
    """Places drawn by weight rather than ranked, or the survivors would all lean the same way."""
    return np.argsort([-np.log(1 - dice.unit()) / weight for weight in weights])[:size]


def _descend(valid: NDArray[np.bool_], hits: NDArray[np.float32], prior: Floats, uses: Floats, least: Floats) -> Floats:
    """Adam on the log weights of the recipes.

    `valid` says which recipe suits which instance. `hits` and `uses` have a row for each such pairing: the rules that
    find its key, and the mistakes that it shows. `least` says how often each mistake should be shown. The cost adds
    rules that beat chance, mistakes shown less than that, distance from the prior, and mistakes hardly shown.
    """
    prior = prior / prior.sum()
    logits, speed, scale = np.log(prior), np.zeros(len(prior)), np.zeros(len(prior))
    own_costs = np.zeros(valid.shape)
    for step in range(1, _STEPS + 1):
        # An instance that a recipe does not suit draws another.
        shares = valid * np.exp(logits)
        shares /= shares.sum(1, keepdims=True) * len(valid)
        usage = shares.sum(0)
        shown = shares[valid] @ uses
        excess = np.maximum(shares[valid].astype(np.float32) @ hits - _TOLERATED, 0)
        rewards = uses @ (_CLASSIC_COST * np.maximum(least - shown, 0) + _ABSENCE_COST / (shown + 0.01))
        own_costs[valid] = hits @ _rule_costs(excess).astype(np.float32) - rewards
        costs = own_costs + _NARROWNESS_COST * np.log(usage / prior + 1e-9)
        gradient = (shares * (costs - (shares * costs).sum(1, keepdims=True) * len(valid))).sum(0)
        speed, scale = 0.8 * speed + 0.2 * gradient, 0.95 * scale + 0.05 * gradient**2
        rate = 0.35 * (1.05 - step / _STEPS)
        logits -= rate * speed / (1 - 0.8**step) / (np.sqrt(scale / (1 - 0.95**step)) + 1e-7)
        logits = np.maximum(logits - logits.max(), -np.log(_WIDEST_RATIO))
    weights = np.exp(logits)
    return np.asarray(weights / weights.sum())


def _rule_costs(excess: Floats) -> Floats:
    """The best rules cost far the most, as a guesser needs only one. `excess` is each rule's lead over chance."""
    nearness_to_best = np.exp(_SHARPNESS * (excess - excess.max())) * (excess > 0)
    worst: Floats = excess.max() * nearness_to_best / (nearness_to_best.sum() + 1e-9)
    return _WORST_RULE_COST * worst + _RULE_COST * excess


def _whole_weights(recipes: Sequence[Recipe], weights: Floats) -> dict[Recipe, int]:
    scaled = np.round(_WIDEST_RATIO * weights / weights.max())
    return {recipe: max(1, int(weight)) for recipe, weight in zip(recipes, scaled, strict=True)}
