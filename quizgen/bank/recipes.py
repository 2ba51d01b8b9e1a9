"""The `.balance.json` file beside a template: which distractors to show together, and how often."""

import json
from bisect import bisect
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import msgspec

from quizgen.bank.source import TemplateError, read_text
from quizgen.model.seeds import Dice

Recipe = tuple[tuple[str, ...], ...]
"""Three distractors, each one or two mistakes. For a concept, a right statement and three wrong ones."""

_Weights = dict[str, Annotated[int, msgspec.Meta(gt=0, lt=10**9)]]


class Recipes:
    def __init__(self, weights: Mapping[Recipe, int]) -> None:
        self.recipes = tuple(weights)
        self._totals = tuple(accumulate(weights.values()))

    def draw(self, dice: Dice) -> Recipe:
        return self.recipes[bisect(self._totals, dice.below(self._totals[-1]))]


def read_recipes(path: Path, ingredients: Iterable[tuple[str, ...]]) -> Recipes | None:
    """Recipes that the template no longer has the ingredients for are left out, so an old file is never wrong."""
    if path.is_symlink() or not path.is_file():
        return None
    try:
        weights = msgspec.json.decode(read_text(path), type=_Weights)
    except msgspec.DecodeError as error:
        raise TemplateError(path, 1, f"{error}. Run 'quizgen bank balance' to write it again.") from None
    known = {"+".join(sorted(ingredient)): ingredient for ingredient in ingredients}
    usable = {
        tuple([known[name] for name in names]): weight
        for text, weight in weights.items()
        if (names := text.split()) and all(name in known for name in names)
    }
    return Recipes(usable) if usable else None


def write_recipes(path: Path, weights: Mapping[Recipe, int]) -> None:
    named = {" ".join("+".join(sorted(each)) for each in recipe): weight for recipe, weight in weights.items()}
    path.write_text(json.dumps(named, indent=0, sort_keys=True) + "\n", encoding="utf-8", newline="\n")
