"""The Aiken format: a question, options lettered `A)` or `A.`, then `ANSWER: B`."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from quizgen.formats.importing.foreign import FULL, NOTHING, ForeignAnswer, ForeignQuestion, Skipped, Text
from quizgen.model.phrases import Message

KEY_LINE = re.compile(r"^[^\S\n]*ANSWER[^\S\n]*:(.*)", re.IGNORECASE | re.MULTILINE)
_OPTION = re.compile(r"([A-Za-z])[.)]\s*(.*)")


def read_aiken(text: str) -> Iterator[ForeignQuestion | Skipped]:
    start = 0
    wording: list[str] = []
    options: list[tuple[str, str]] = []
    lines = [line.strip() for line in text.split("\n")]
    for place, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if not line:
            continue
        key, option = KEY_LINE.match(line), _OPTION.fullmatch(line)
        # "E. coli is..." starts a question, if it comes first and option A follows it.
        if option and not options and option[1] not in "Aa" and not following.upper().startswith("ANSWER"):
            option = None
        if options and not key and not option:
            yield _question(start, wording, options, "")
            wording, options = [], []
        start = start if wording or options else place
        if key:
            yield _question(start, wording, options, key[1])
            wording, options = [], []
        elif option:
            options.append((option[1].upper(), option[2]))
        else:
            wording.append(line)
    if wording or options:
        yield _question(start, wording, options, "")


def _question(line: int, wording: list[str], options: list[tuple[str, str]], key: str) -> ForeignQuestion | Skipped:
    text, letters = "\n".join(wording), "".join(letter for letter, _ in options)
    picked = set(re.findall(r"\w+", key.upper())) - {"AND"}
    # The letter may be followed by its option, as in "B) Paris".
    if (repeated := _OPTION.fullmatch(key.strip())) and (repeated[1].upper(), repeated[2]) in options:
        picked = {repeated[1].upper()}
    if not wording:
        reason = Message("there is no question above these lines. Each option must fit on one line.")
    elif len(options) < 2 or not ascii_uppercase.startswith(letters):
        reason = Message("it needs two options or more, lettered in order from A.")
    elif not picked:
        reason = Message("it has no key. Add a line such as 'ANSWER: B' straight after the options.")
    elif not picked <= set(letters):
        reason = Message("'{key}' is not one of its letters, A to {last}.", key=key.strip()[:40], last=letters[-1])
    else:
        answers = [ForeignAnswer(Text(option), FULL if letter in picked else NOTHING) for letter, option in options]
        return ForeignQuestion(
            line=line, kind="one" if len(picked) == 1 else "several", text=Text(text), answers=answers
        )
    return Skipped(line, text, reason)
