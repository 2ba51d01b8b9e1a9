"""Reading the files that users bring."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message, joined

_ENCODINGS = (
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 850, 852, 866)),
    *(f"mac-{script}" for script in ("roman", "latin2", "cyrillic", "greek", "turkish")),
    *("gb18030", "big5hkscs", "iso8859-2", "koi8-r"),
)
_USUAL_LEAD, _ONE_NAME_LEAD = 1.5, 2.5
"""How many times as likely as any other reading of a file the best one must be."""
_LEADS = {"cp1252": 3, "mac-roman": 2, "iso8859-2": 1.2, "gb18030": 5}
"""More over a common code page and less over a rare one. Chardet favours Korean on a few Chinese names."""
_LOOKALIKES = ("[A-Za-z]", "[一-鿿가-힣]")
"""Latin letters, and Chinese or Korean ones: names in these still look like names in a wrong code page."""
_COMMON_WESTERN = re.compile("[ -~¡-ÏÑ-Üß-ïñ-üŒœ‘’“”–€]*")
"""Without the Icelandic letters, whose places other code pages give to Turkish and Baltic ones."""


class _Decoding(Struct, frozen=True):
    """What a sample of a file says in one encoding, and chardet's confidence in that."""

    text: str
    encoding: str
    confidence: float


@contextmanager
def read_errors(what: object) -> Iterator[None]:
    """Turns a failure to read `what`, a path or a message, into an error for the user."""
    try:
        yield
    except OSError as error:
        raise UserError(
            "Cannot read {what}: {reason}. Check the name and try again.", what=what, reason=error.strerror
        ) from None


def read_bytes(path: Path, limit: int) -> bytes:
    with read_errors(path), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise UserError(
            "{path} is larger than the limit of {limit:,} bytes. Check that it is the right file.",
            path=path,
            limit=limit,
        )
    return content


def decode_text(content: bytes, path: Path, encoding: str | None = None) -> str:
    """Text as editors and spreadsheets save it, with every line ending as `\\n`."""
    encoding = find_encoding(content, path, encoding)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise UserError(
            "There is no encoding called {encoding!r}. Give one such as cp1252 or mac-roman.", encoding=encoding
        ) from None
    except UnicodeError:
        raise UserError(
            "{path} is not text in {encoding}. Give another --encoding, or save it as UTF-8.",
            path=path,
            encoding=encoding,
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def find_encoding(content: bytes, path: Path, given: str | None = None) -> str:
    """UTF-8 wherever that is valid, else the encoding given, else the one clearly likeliest."""
    # UTF-16 without its mark can be valid UTF-8 too, but is full of zeros.
    if content.count(0) * 10 <= len(content):
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8"
    if given:
        return given
    from chardet import detect_all

    # Ids and English headers say nothing of the code page, and would drown the few names that do.
    cells = (cell for cell in re.split(rb'[\r\n\t,;"]', content) if not cell.isascii())
    sample = content[:20_000] if 0 in content else b" ".join(dict.fromkeys(cells))[:20_000]
    guesses = detect_all(sample, True, compat_names=False, include_encodings=_ENCODINGS, no_match_encoding=None)
    by_text: dict[str, _Decoding] = {}
    for guess in guesses:
        if encoding := guess["encoding"]:
            with suppress(UnicodeError, LookupError):
                content.decode(encoding)
                text = sample.decode(encoding, "ignore")
                by_text.setdefault(text, _Decoding(text, encoding, guess["confidence"]))
    likely = [each for each in by_text.values() if not _is_garbled(each.text)]
    if not likely:
        raise UserError("{path} is not text in a known encoding. Save it as UTF-8, or name its --encoding.", path=path)
    if _is_clear(likely, western=sample.decode("cp1252", "replace")):
        return likely[0].encoding
    choices = [
        Message("{text!r} with --encoding {encoding}", text=each.text[:40], encoding=each.encoding)
        for each in likely[:4]
    ]
    raise UserError(
        "{path} is ambiguous: it has too little text to tell its encoding. It reads {choices}. "
        'Choose one, or save the file as UTF-8 (in Excel, "CSV UTF-8").',
        path=path,
        choices=joined(choices, "; "),
    )


def _is_clear(likely: list[_Decoding], western: str) -> bool:
    """Whether the first of the decodings can be taken without asking. `western` is the text in cp1252."""
    best, *rivals = likely
    is_one_name = len(best.text.split()) <= 2
    # One name has too few letters for chardet to choose between two code pages of one kind.
    if is_one_name and not (best.text == western and _COMMON_WESTERN.fullmatch(western)):
        kinds = (kind for kind in _LOOKALIKES if re.search(kind, best.text))
        if any(re.search(kind, rival.text) for kind in kinds for rival in rivals):
            return False
    lead = _ONE_NAME_LEAD if is_one_name and best.encoding != "cp1252" else _USUAL_LEAD
    return all(best.confidence >= _LEADS.get(rival.encoding, lead) * rival.confidence for rival in rivals)


def _is_garbled(text: str) -> bool:
    """Whether many words look like JosŽ, W¹s, Muٌoz or Úáí, which is what a wrong code page makes of names."""
    words = {word for word in re.findall(r"[^\s!-@\[-`{-~]+", text) if not word.isascii()}
    odd = {word for word in words if re.fullmatch("[À-ž]{3,}", word) or any(map(_clash, pairwise(word)))}
    if not re.search(r"(?<!\S)[a-z]", text):  # Names, and not prose: each starts with a capital.
        odd |= {word for word in words if word[0].islower() and not word[0].isascii() and re.search("[a-z]", word)}
    return 6 * len(odd) > len(words)


def _clash(pair: tuple[str, str]) -> bool:
    """Whether two neighbouring characters are unlikely within one word."""
    first, second = pair
    if first.isalpha() != second.isalpha():
        if first in "•†‡§¶" or second in "•†‡§¶":
            return True
        return second.isalpha() and unicodedata.category(first) in ("Sc", "So", "Sm", "No", "Cc") and first not in "°×"
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in pair}
    mixed = first.isalpha() and len(scripts) > 1 and bool(scripts & {"LATIN", "HANGUL"})
    return mixed or (first.islower() and second.isupper() and not (first + second).isascii())
