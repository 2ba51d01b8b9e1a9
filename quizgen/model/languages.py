"""The languages at hand: English, and one for each gettext catalogue, `CODE.po`."""

import io
import os
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TYPE_CHECKING, Literal

ENGLISH = "en"
SHIPPED = Path(__file__).parents[1] / "locale"
_FOLDERS = [SHIPPED, *map(Path, filter(None, [os.environ.get("QUIZGEN_CATALOGUES")]))]
_FILES = {path.stem.lower().replace("_", "-"): path for folder in _FOLDERS for path in sorted(folder.glob("*.po"))}
LANGUAGES = tuple(dict.fromkeys([ENGLISH, *_FILES]))
PAPER_LANGUAGES = (*LANGUAGES, *(f"{ENGLISH}+{lang}" for lang in LANGUAGES[1:]))
"""A printed copy is in one language, or in English and another."""
DIRECTION = ("text direction: ltr or rtl", "ltr")
"""The context and text of the entry by which a catalogue says which way its language runs."""

# For typer and msgspec, which take their choices from a type.
if TYPE_CHECKING:
    Language = str
    PaperLanguage = str
else:
    Language, PaperLanguage = Literal[LANGUAGES], Literal[PAPER_LANGUAGES]


@cache
def catalogue(lang: str) -> NullTranslations:
    """A language's translations, compiled in memory. A language without a file gives the English back."""
    if lang not in _FILES:
        return NullTranslations()
    import polib

    from quizgen.model.errors import UserError

    try:
        return GNUTranslations(io.BytesIO(polib.pofile(_FILES[lang]).to_binary()))
    except (OSError, ValueError, LookupError) as error:
        raise UserError("Cannot read the catalogue {path}: {error}", path=_FILES[lang], error=error) from None


def plural_form(lang: str, count: int | Fraction) -> int:
    """Which plural form a count takes, in the order that counting from 1 meets them. A fraction takes the last."""
    rule, forms = _plural_rule(lang)
    form = rule(abs(count.numerator))
    return forms.index(form) if count.denominator == 1 and form in forms else len(forms) - 1


@cache
def _plural_rule(lang: str) -> tuple[Callable[[int], int], list[int]]:
    rule = getattr(catalogue(lang), "plural", lambda count: int(count != 1))
    return rule, list(dict.fromkeys(map(rule, range(1, 200))))


@cache
def is_right_to_left(lang: str) -> bool:
    return catalogue(lang).pgettext(*DIRECTION) == "rtl"
