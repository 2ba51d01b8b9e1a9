"""Which face sets each part of a word."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from quizgen.model.content import BOLD, CODE, ITALIC
from quizgen.render.pdf.direction import letters_of
from quizgen.render.pdf.fonts import INVISIBLE, SCRIPTS, add_font, covers, noto_key
from quizgen.render.pdf.glyphs import set_stand_in, set_text

_TEXT_FACES = {0: ("R", "R2"), BOLD: ("B", "B2"), ITALIC: ("I", "R"), BOLD | ITALIC: ("BI", "B")}


class Shaper:
    """Sets words in the first face that has them. The user's `fonts` come before ours for other scripts."""

    def __init__(self, fonts: Sequence[Path] = ()) -> None:
        self._added = [add_font(path) for path in fonts]
        self.word = lru_cache(maxsize=10_000)(self._word)

    def _word(self, text: str, style: int, right_to_left: bool) -> tuple[float, str]:
        """The width in ems of text that runs one way, and operators that show it at size 1 and move past it."""
        text = unicodedata.normalize("NFC", text)
        keys = ("M", "R", "R2") if style & CODE else _TEXT_FACES[style & (BOLD | ITALIC)]
        if key := _first_covering(keys, text):
            return set_text(key, text, right_to_left)
        parts = []
        for key, run in groupby(self._faces(text, keys, bool(style & BOLD)), key=lambda pair: pair[0]):
            letters = "".join([letter for _, letter in run])
            if key:
                parts.append(set_text(key, letters, right_to_left))
            else:
                parts += [set_stand_in(character) for character in INVISIBLE.sub("", letters)]
        if right_to_left:
            parts.reverse()
        return sum(width for width, _ in parts), "".join(operators for _, operators in parts)

    def _faces(self, word: str, keys: Sequence[str], bold: bool) -> Iterator[tuple[str, str]]:
        """The word in parts, each with the key of its face, which is empty if no face has it."""
        scripts = [*self._added, *[noto_key(script, bold) for script in SCRIPTS]]
        # The maths font has most symbols, and digits beside a symbol keep their own face.
        every = [*keys, "S", *scripts, "Nemoji", "K", "Nsymbols"]
        for alphabetic, run in groupby(letters_of(word), key=lambda letter: letter[0].isalpha()):
            letters = list(run)
            # Letters join and combine only within one face.
            if alphabetic and len(letters) > 1 and (key := _first_covering([*keys, *scripts], "".join(letters))):
                yield key, "".join(letters)
                continue
            for letter in letters:
                if key := _first_covering(every, letter):
                    yield key, letter
                else:
                    yield from [(_first_covering(every, character), character) for character in letter]


def _first_covering(keys: Sequence[str], text: str) -> str:
    return next((key for key in keys if covers(key, text)), "")
