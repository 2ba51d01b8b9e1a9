"""Every value that a typed text could stand for. `3,250` has two readings; choosing between them is marking's job."""

import re
import unicodedata
from fractions import Fraction
from typing import cast

from quizgen.model.values import FROM_SUPERSCRIPT, POWER, Chain, Grid, Number, Shape, divide, grid_of

_SYMBOLS = {
    "−": "-",
    "–": "-",
    "—": "-",
    "٫": ".",
    "٬": "'",
    "’": "'",
    "،": ",",
    "؛": ";",
    "٪": "%",
    "⁄": "/",
    "÷": "/",
}
_MIXED_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_RAISED = re.compile(rf"(?<=\d){POWER.pattern}(?![⁄/])")
_TIMES_TEN = re.compile(r"(?:([\d.,]+) ?[x×*·] ?)?10 ?(?:\^|\*\*) ?\(?([-+]?\d{1,2})\)?")
_DIMENSION_BREAK = re.compile(r"\s*(?:[x×✕*·,;]|by|في)\s*|\s+")
_ARROW = re.compile(r"\s*(?:-+>|=>|[→←>])\s*")
# A comma either separates numbers or is their decimal mark.
_LIST_BREAKS = (r"[,\s]+", r",?\s+")
_BATCHED = re.compile(
    r"(?P<type>torch\.size|(tf\.)?tensorshape|shape ?=)?[(\[ ]*"
    r"(none|\?|-?1|n|b|bs|batch([_ ]?size)?|(?P<size>(?<=[(\[])[1-9]\d*(?= ?,))) ?[,x×*] ?(?P<rest>[^()\[\]]+)[)\] ]*"
)
_ROW_BREAK = re.compile(r"[\])]\s*[,;]?\s*[\[(]|[;|\n]|\s/\s")


def normalise(text: str, keep_case: bool = False) -> str:
    """Lower case, with ASCII digits and signs, single spaces and no invisible marks."""
    if not text.isascii():
        # NFKC alone would turn 10² into 102, and 1½ into 11/2.
        text = _RAISED.sub(lambda power: "^" + power[0].translate(FROM_SUPERSCRIPT), text)
        text = unicodedata.normalize("NFKC", _MIXED_FRACTION.sub(" ", text))
    characters = (
        str(unicodedata.decimal(character)) if character.isdecimal() else _SYMBOLS.get(character, character)
        for character in text
        if unicodedata.category(character) != "Cf"
    )
    text = re.sub(r"[^\S\n]+", " ", "".join(characters)).strip()
    return text if keep_case else text.casefold()


def read_numbers(text: str) -> list[Number]:
    """The readings of one normalised number, likeliest first."""
    sign = -1 if text.startswith("-") else 1
    text = re.sub(r"^[-+] ?", "", text)
    if fraction := re.fullmatch(r"(?:(\d+) )?(\d+) ?/ ?(\d+)", text):
        whole, top, bottom = (int(part or 0) for part in fraction.groups())
        return [sign * divide(whole * bottom + top, bottom)] if bottom else []
    if power := _TIMES_TEN.fullmatch(text):
        scale = sign * Fraction(10) ** int(power[2])
        return [divide(number * scale, 1) for number in read_numbers(power[1] or "1")]
    spellings = []
    if re.fullmatch(r"(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", text):
        spellings.append(text)
    if re.fullmatch(r"[1-9]\d{0,2}([, '_])\d{3}(\1\d{3})*(\.\d+)?|[1-9]\d?(,\d\d)+,\d{3}", text):
        spellings.append(re.sub(r"[, '_]", "", text))
    if re.fullmatch(r"\d+,(?!000$)\d+|[1-9]\d{0,2}([. '])\d{3}((\1\d{3})+(,\d+)?|,\d+)", text):
        spellings.append(re.sub(r"[. ']", "", text).replace(",", "."))
    return list(dict.fromkeys(sign * divide(Fraction(spelling), 1) for spelling in spellings))


def read_shapes(text: str) -> list[Shape]:
    parts = _DIMENSION_BREAK.split(text.strip("()[] "))
    # Three decimals may be thousands, as in 1.024, unless they are eighths.
    if not all(re.fullmatch(r"\d+(\.\d{1,2}|\.\d[27]5|\.\d{4,9}|/[1-9]\d*)?", part) for part in parts):
        return []
    # A size that was left unrounded is not whole, which only a wrong shape can have.
    return [Shape(tuple([cast("int", divide(Fraction(part), 1)) for part in parts]))]


def read_batched_shapes(text: str) -> list[Shape]:
    """A framework's shape without its batch axis, and with the channels last: Keras has them there, PyTorch first."""
    batched = _BATCHED.fullmatch(text)
    shapes = read_shapes(batched["rest"]) if batched else []
    if not batched or not shapes or len(shapes[0].dims) < 3:
        # Without a framework's name, the 32 of (32, 61, 61) could as well be a height.
        return [] if batched and batched["size"] and not batched["type"] else shapes
    channels, *sizes = shapes[0].dims
    turned = Shape((*sizes, channels))
    if batched["type"] == "torch.size":
        return [turned]
    return [turned, *shapes] if len(set(sizes)) == 1 and channels != sizes[0] else [*shapes, turned]


def read_chains(text: str) -> list[Chain]:
    return [Chain(items) for items in _read_lists(_ARROW.sub(" ", text).replace(";", " "))]


def read_grids(text: str) -> list[Grid]:
    """Rectangular readings. Numbers typed without row breaks come back as one row."""
    lines = [line for line in _ROW_BREAK.split(text) if line.strip("()[] ")]
    grids = []
    for separator in _LIST_BREAKS:
        rows = [_read_list(line, separator) for line in lines]
        if rows and all(rows) and len({len(row) for row in rows}) == 1:
            grids.append(grid_of(rows))
    return list(dict.fromkeys(grids))


def _read_lists(text: str) -> list[tuple[Number, ...]]:
    readings = (_read_list(text, separator) for separator in _LIST_BREAKS)
    return list(dict.fromkeys(filter(None, readings)))


def _read_list(text: str, separator: str) -> tuple[Number, ...]:
    readings = [read_numbers(word) for word in re.split(separator, text.strip("()[], "))]
    # Numbers inside a list are not grouped in thousands, so the decimal reading, which comes last, is meant.
    return tuple(reading[-1] for reading in readings) if all(readings) else ()
