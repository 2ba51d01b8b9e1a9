"""The `.balance.json` file beside a template: which distractors to show together, and how often."""

import json
from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Annotated
from zlib import crc32

import msgspec

from quizgen.bank.source import MAX_FILE_BYTES, TemplateError, read_text
from quizgen.model.files import read_bytes
from quizgen.model.seeds import Dice

Recipe = tuple[tuple[str, ...], ...]
"""Three distractors, each one or two mistakes. For a concept, a right statement and three wrong ones."""

_Weights = dict[str, Annotated[int, msgspec.Meta(gt=0, lt=10**9)]]
_CHECKSUM = "quizgen checksum"


class Recipes:
    """Recipes that are drawn in proportion to their weights."""

    def __init__(self, weights: Mapping[Recipe, int]) -> None:
        self.recipes, self._weights = tuple(weights), tuple(weights.values())
        self._totals = list(accumulate(self._weights))

    def in_random_order(self, dice: Dice) -> Iterator[Recipe]:
        """Each is drawn from those left, so the first that suits a question is a fair draw of those that do."""
        recipes, weights, totals = list(self.recipes), list(self._weights), self._totals
        while recipes:
            place = bisect(totals, dice.below(totals[-1]))
            del weights[place]
            yield recipes.pop(place)
            totals = list(accumulate(weights))


def balance_content(path: Path) -> bytes:
    """The file's bytes, or none if it is missing. A link is not followed, since it may lead out of the bank."""
    return read_bytes(path, MAX_FILE_BYTES) if _is_plain_file(path) else b""


def _is_plain_file(path: Path) -> bool:
    return not path.is_symlink() and path.is_file()


def read_recipes(path: Path, ingredients: Iterable[tuple[str, ...]]) -> Recipes | None:
    """A balance file's recipes, without those that the template can no longer make, so an old file is never wrong."""
    if not _is_plain_file(path):
        return None
    try:
        weights = msgspec.json.decode(read_text(path), type=_Weights)
    except msgspec.DecodeError as error:
        raise TemplateError(path, 1, "{error}. Delete it, and run 'quizgen bank balance' again.", error=error) from None
    known = {"+".join(sorted(ingredient)): ingredient for ingredient in ingredients}
    usable = {
        tuple([known[name] for name in names]): weight
        for text, weight in weights.items()
        if (names := text.split()) and all(name in known for name in names)
    }
    usable = {recipe: weight for recipe, weight in usable.items() if _shows_both_halves(recipe)}
    return Recipes(usable) if usable else None


def _shows_both_halves(recipe: Recipe) -> bool:
    """Two mistakes together are offered only beside each of them alone."""
    return all((mistake,) in recipe for made in recipe for mistake in made)


def encode_recipes(weights: Mapping[Recipe, int]) -> bytes:
    named = {" ".join("+".join(sorted(each)) for each in recipe): weight for recipe, weight in weights.items()}
    return _with_checksum(named)


def copy_of_balance(path: Path) -> bytes:
    """A shipped balance file with a checksum, so that an edit to the copy is noticed."""
    weights = msgspec.json.decode(read_text(path), type=_Weights)
    weights.pop(_CHECKSUM, None)
    return _with_checksum(weights)


def _with_checksum(weights: Mapping[str, int]) -> bytes:
    return _encoded({**weights, _CHECKSUM: _checksum(weights)})


def is_unedited_balance(path: Path) -> bool:
    """Whether `bank balance` wrote the file as it is. One with no checksum is known by its exact layout."""
    content = balance_content(path).replace(b"\r\n", b"\n")
    try:
        weights = msgspec.json.decode(content, type=_Weights)
    except msgspec.DecodeError:
        return False
    checksum = weights.pop(_CHECKSUM, None)
    return checksum == _checksum(weights) if checksum else content == _encoded(weights)


def _encoded(weights: Mapping[str, int]) -> bytes:
    return (json.dumps(weights, indent=0, sort_keys=True) + "\n").encode()


def _checksum(weights: Mapping[str, int]) -> int:
    """A checksum within the range of a weight, so that readers take it for a recipe that they cannot make."""
    return 1 + crc32(_encoded(weights)) % 10**8
