"""Fitting a template's recipes: how often to show each set of distractors so that no cue points to the key.

This is the slow, floating-point part of choosing options. It is run by the author and its result is stored as whole
numbers, so that drawing a question stays quick and exact.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from quizgen.bank.recipes import Recipe
from quizgen.bank.template import Template
from quizgen.model.content import plain_spans, plain_text
from quizgen.model.seeds import Dice
from quizgen.model.values import Value
from quizgen.questions.guessing import Cues, Floats, Indexes, TextCues, ValueCues, rule_hits
from quizgen.questions.instances import USUAL_OPTIONS, draw_instance

INSTANCES, SEARCH_INSTANCES = 600, 100
CANDIDATES, SEARCH_ROUNDS = 360, 4
KEPT, KEPT_FOR_CONCEPTS = 64, 120
PAIR_ODDS = 0.3
"""Before fitting, a pair of mistakes is this much less likely to be shown than a single one."""

FAVOURED, FAVOUR = 3, 12
"""The first few mistakes that a template lists are its classic ones, and their absence costs this much more."""

_CHANCE = 1 / USUAL_OPTIONS
_TOLERATED = 0.02
_RULE_COST, _PATTERN_COST, _NARROWNESS_COST, _ABSENCE_COST = 90.0, 3.0, 0.08, 0.01
_Triple = tuple[int, ...]


def fit_recipes(template: Template) -> dict[Recipe, int]:
    """Empty when there is nothing to choose between."""
    if template.asks_for_mistake or template.lists_options or (template.kind == "concept" and template.names):
        return {}
    return _fit_concept(template) if template.kind == "concept" else _fit_computed(template)


def _fit_concept(template: Template) -> dict[Recipe, int]:
    pool = list(template.statements.values())
    rights, wrongs = ([n for n, each in enumerate(pool) if bool(each.mistake) is wrong] for wrong in (False, True))
    dice = Dice(0, "balance")
    drawn = ((dice.pick(rights), *sorted(dice.shuffled(wrongs)[: USUAL_OPTIONS - 1])) for _ in range(20 * CANDIDATES))
    recipes = list(dict.fromkeys(drawn))
    if len(wrongs) < USUAL_OPTIONS - 1:
        return {}
    hits: list[NDArray[np.float32]] = []
    for lang in template.languages:
        texts = [plain_spans(statement.wording.line(lang)) for statement in pool]
        cues = TextCues(texts, plain_text(template.wording["Question"].render(lang, {})))
        hits += rule_hits(cues(np.array(recipes).T)).values()
    table = np.array(hits).T
    uses = np.array([[n in recipe for n in range(len(pool))] for recipe in recipes], float)
    kept = np.arange(len(recipes))
    for size in (3 * KEPT_FOR_CONCEPTS, KEPT_FOR_CONCEPTS, KEPT_FOR_CONCEPTS):
        weights = _descend(np.ones((1, len(kept)), bool), table[kept], [], np.ones(len(kept)), uses[kept], 300)
        # Drawn rather than ranked, or the survivors would all lean the same way.
        best = np.argsort([-np.log(1 - dice.unit()) / weight for weight in weights])[:size]
        kept, weights = kept[best], weights[best]
    return _whole_weights([tuple((pool[n].id,) for n in recipes[index]) for index in kept], weights)


def _fit_computed(template: Template) -> dict[Recipe, int]:
    ingredients = template.logic.singles + template.logic.pairs
    numbering: dict[Value, int] = {}
    rows = []
    for seed in range(INSTANCES):
        instance = draw_instance(template, Dice(seed, "balance"), 0)
        results = (instance.key, *instance.run(ingredients))
        rows.append([-1 if value is None else numbering.setdefault(value, len(numbering)) for value in results])
    table = np.array(rows)
    live = [n for n in range(len(ingredients)) if (table[:, n + 1] >= 0).mean() > 0.03]
    if len(live) < USUAL_OPTIONS - 1 or isinstance(instance.key, (str, bool)):
        return {}
    cues = ValueCues(list(numbering))
    odds = np.array([PAIR_ODDS ** (len(ingredient) - 1) for ingredient in ingredients])
    made_of = np.array([[mistake in each for mistake in template.mistake_ids] for each in ingredients], float)
    favour = np.where(np.arange(made_of.shape[1]) < FAVOURED, FAVOUR, 1)

    def fit(triples: list[_Triple], instances: Indexes, steps: int) -> tuple[list[_Triple], Floats]:
        """The triples that can be shown, the most used first, with their weights."""
        sets = np.stack([instances[:, [0] * len(triples)], *(instances[:, each + 1] for each in np.array(triples).T)])
        valid = (sets >= 0).all(0) & np.all([sets[i] != sets[j] for i, j in combinations(range(1, len(sets)), 2)], 0)
        usable = np.flatnonzero(valid.any(0))
        if not len(usable):
            return [], np.zeros(0)
        rows = np.ix_(valid.any(1), usable)
        valid, members = valid[rows], np.array(triples)[usable]
        found = cues(np.stack([options[rows][valid] for options in sets]))
        hits = np.array([*rule_hits(found).values()]).T
        uses = made_of[members].max(1) * favour
        weights = _descend(valid, hits, _patterns(found), odds[members].prod(1), uses, steps)
        order = np.argsort(-_shares(valid, weights).sum(0))
        return [triples[usable[n]] for n in order], weights[order]

    dice = Dice(0, "balance")
    propose = _proposer(live, odds, made_of, dice)
    kept: list[_Triple] = []
    for turn in range(SEARCH_ROUNDS):
        candidates = dict.fromkeys(kept)
        for _ in range(5 * CANDIDATES):
            if len(candidates) < CANDIDATES and len(triple := propose(kept)) == USUAL_OPTIONS - 1:
                candidates[triple] = None
        kept = fit(list(candidates), table[turn * SEARCH_INSTANCES :][:SEARCH_INSTANCES], 60)[0][: 2 * KEPT]
    for size, steps in ((2 * KEPT, 60), (KEPT, 150)):
        kept, weights = fit(kept[:size], table, steps) if kept else ([], np.zeros(0))
    return _whole_weights([tuple(ingredients[n] for n in triple) for triple in kept], weights)


def _proposer(live: list[int], odds: Floats, made_of: Floats, dice: Dice) -> Callable[[list[_Triple]], _Triple]:
    pool = [n for n in live for _ in range(round(odds[n] / PAIR_ODDS))]
    kin = {n: [other for other in live if made_of[n] @ made_of[other]] for n in live}
    singles = [n for n in live if made_of[n].sum() == 1]

    def propose(good: list[_Triple]) -> _Triple:
        roll = dice.unit()
        if good and roll < 0.5:
            members = [*dice.shuffled(dice.pick(good[:KEPT]))[1:], dice.pick(pool)]
        elif roll < 0.7:
            members = [dice.pick(pool) for _ in range(USUAL_OPTIONS - 1)]
        elif roll < 0.85:
            # A wrong option with its own near misses round it draws the eye as a key does.
            decoy = dice.pick(pool)
            members = [decoy, dice.pick(kin[decoy]), dice.pick(kin[decoy])]
        else:
            # Two mistakes and both together make a square with the key, in which no corner is special.
            pair = dice.pick(live)
            members = [pair, *(n for n in singles if n in kin[pair])]
        return tuple(sorted(set(members)))

    return propose


def _patterns(cues: Cues) -> list[Indexes]:
    """What a guesser could memorise: the look of each set, as a number, with the key's place in it added."""
    order = np.lexsort((cues["width"], cues["size"]), axis=0)
    size, width = (np.take_along_axis(cues[name], order, 0) for name in ("size", "width"))
    ratios = np.diff(np.log2(np.abs(size) + 0.5), axis=0)
    gaps = np.diff(width, axis=0)
    near = np.abs(gaps) <= 2
    own = [cues["shared in all"] == cues["shared in all"].max(0), cues["fractions"] > 0]
    looks = [
        np.where(near, gaps, 10 + np.digitize(ratios, (0.3, 0.9, 1.1))),
        np.where(near, gaps, 10 + np.minimum(np.round(3 * ratios), 12)) + 30 * np.round(np.minimum(ratios, 3)),
        np.take_along_axis(own[0] + 2 * own[1] + 4 * (cues["even numbers"] > 0), order, 0),
    ]
    place = order.argmin(0)
    codes = [(look * 200.0 ** np.arange(len(look))[:, None]).sum(0) for look in looks]
    return [np.unique(code, return_inverse=True)[1] * USUAL_OPTIONS + place for code in codes]


def _shares(valid: NDArray[np.bool_], weights: Floats) -> Floats:
    """How often each instance is shown with each recipe: an invalid recipe is drawn again."""
    shares = valid * weights
    result: Floats = shares / shares.sum(1, keepdims=True) / len(valid)
    return result


def _descend(
    valid: NDArray[np.bool_],
    hits: NDArray[np.float32],
    patterns: Sequence[Indexes],
    prior: Floats,
    uses: Floats,
    steps: int,
) -> Floats:
    """Adam on the log weights. `hits` and `patterns` have a row for each valid (instance, recipe); `uses` has one for
    each recipe, with the worth of each ingredient that it shows.

    The cost adds rules that beat chance, what a set's look says of the key's place, distance from the prior, and
    ingredients that are hardly shown.
    """
    prior = prior / prior.sum()
    logits, speed, scale = np.log(prior), np.zeros(len(prior)), np.zeros(len(prior))
    costs = np.zeros(valid.shape)
    for step in range(1, steps + 1):
        shares = _shares(valid, np.exp(logits - logits.max()) + 1e-12)
        mass, usage = shares[valid], shares.sum(0)
        excess = np.maximum(mass.astype(np.float32) @ hits - _CHANCE - _TOLERATED, 0)
        cost = hits @ (_RULE_COST * excess * (1 + 20 * excess)).astype(np.float32)
        for pattern in patterns:
            sums = np.bincount(pattern, mass, pattern.max() // USUAL_OPTIONS * USUAL_OPTIONS + USUAL_OPTIONS)
            counts = sums.reshape(-1, USUAL_OPTIONS) + 0.2 / len(valid)
            cost = cost + _PATTERN_COST / len(patterns) * np.log(counts / counts.sum(1, keepdims=True)).ravel()[pattern]
        costs[valid] = cost
        total = (
            costs
            + _NARROWNESS_COST * np.log(usage / prior + 1e-9)
            - uses @ (_ABSENCE_COST / (usage @ (uses > 0) + 0.01))
        )
        gradient = (shares * (total - (shares * total).sum(1, keepdims=True) * len(valid))).sum(0)
        speed, scale = 0.8 * speed + 0.2 * gradient, 0.95 * scale + 0.05 * gradient**2
        rate = 0.35 * (1.05 - step / steps)
        logits -= rate * speed / (1 - 0.8**step) / (np.sqrt(scale / (1 - 0.95**step)) + 1e-7)
    weights = np.exp(logits - logits.max()) + 1e-12
    return np.asarray(weights / weights.sum())


def _whole_weights(recipes: Sequence[Recipe], weights: Floats) -> dict[Recipe, int]:
    scaled = np.round(1000 * weights / weights.max(initial=1e-12))
    return {recipe: int(weight) for recipe, weight in zip(recipes, scaled, strict=True) if weight}
