"""Choosing wrong options so that the key does not stand out among them."""

from quizgen.bank.recipes import Recipes
from quizgen.bank.statements import Statement
from quizgen.bank.template import Template
from quizgen.model.answer import Answer
from quizgen.model.seeds import Dice
from quizgen.model.values import Value
from quizgen.questions.instances import USUAL_OPTIONS, Instance

MAX_RECIPE_DRAWS = 60


def choose_distractors(
    instance: Instance, answer: Answer, recipes: Recipes | None, count: int, dice: Dice
) -> list[Value]:
    chosen: list[Value] = []
    for _ in range(MAX_RECIPE_DRAWS if recipes else 0):
        assert recipes
        values = [value for value in instance.run(recipes.draw(dice)) if value is not None]
        if len(values) == len(set(values)) == USUAL_OPTIONS - 1:
            # If the key hides among four, it hides among any of them.
            chosen = values if count >= len(values) else dice.shuffled(values)[:count]
            break
    return chosen if len(chosen) == count else _fill_to_random_rank(instance, answer, chosen, count, dice)


def _fill_to_random_rank(
    instance: Instance, answer: Answer, chosen: list[Value], count: int, dice: Dice
) -> list[Value]:
    """Adds wrong options so that the key lands at a random rank among them. Single mistakes go before pairs."""
    instance.run_pairs()
    explanations, magnitude = instance.wrong_answers, answer.magnitude
    key = magnitude(answer.key)
    spare = [value for value in explanations if value not in chosen]
    spare.sort(key=lambda value: dice.unit() * len(explanations[value][0]) ** 3)
    below = [value for value in spare if magnitude(value) < key]
    above = [value for value in spare if magnitude(value) >= key]
    missing = count - len(chosen)
    lower = dice.below(count + 1) - sum(magnitude(value) < key for value in chosen)
    if len(spare) < missing:
        # Every mistake is shown, and near values make up the number.
        chosen, lower, missing = [*chosen, *spare], lower - len(below), missing - len(spare)
        below, above = (
            [value for value in side if value not in chosen and _can_fill(instance, value)]
            for side in answer.near_values(dice)
        )
    lower = max(min(lower, missing, len(below)), missing - len(above), 0)
    return [*chosen, *below[:lower], *above[: missing - lower]]


def _can_fill(instance: Instance, value: Value) -> bool:
    return not instance.is_right(value) and instance.logic.is_possible(instance.values, value)


def choose_statements(template: Template, count: int, dice: Dice) -> list[Statement]:
    """A right statement, then up to `count` wrong ones."""
    pool = template.statements
    chosen = [pool[name] for (name,) in template.recipes.draw(dice)] if template.recipes else []
    rights = [statement for statement in chosen if not statement.mistake]
    right = rights[0] if rights else dice.pick([statement for statement in pool.values() if not statement.mistake])
    wrong = dice.shuffled([statement for statement in dict.fromkeys(chosen) if statement.mistake])
    if len(wrong) < count:
        wrong += dice.shuffled([each for each in pool.values() if each.mistake and each not in wrong])
    return [right, *wrong[:count]]


def choose_several_statements(template: Template, count: int, dice: Dice) -> list[Statement]:
    """A checklist keeps its right options. A pool gives from one to all but one, so their number is no clue."""
    pool = dice.shuffled(list(template.statements.values()))
    rights, wrongs = [each for each in pool if not each.mistake], [each for each in pool if each.mistake]
    if template.lists_options or template.refers_to_options:
        right = min(len(rights), count - bool(wrongs))
    else:
        right = dice.pick(range(max(1, count - len(wrongs)), min(count - 1, len(rights)) + 1) or [len(rights)])
    return rights[:right] + wrongs[: count - right]
