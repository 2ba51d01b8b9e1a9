"""Extra time, as class lists write it: 25%, 1.25, 1.5x, +15 min, yes."""

import re

from quizgen.exams.timing import ExtraTime, minutes_in
from quizgen.formats import roster_words as words
from quizgen.formats.tables import folded, reads_as
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.reading import normalise

MAX_FACTOR, MAX_MINUTES = 4, 600
_NUMBER = r"\d{1,4}(?:\.\d{1,4})?"
_MINUTES, _HOURS = r"(?:min(?:ute[ns]?|utos|s)?|دقيقة|دقائق|بالدقائق)", r"(?:hours?|hrs?|ساعة|ساعات)"
_FILLER = re.compile(
    r"\b(?:extra|extended|additional|time|of|on|for|exams?|tests?|and|وقت|إضافي|اضافي|إضافية)\b|[()]|:(?!\d)"
)
_ABOUT_TIME = re.compile(
    r"(?:extra|extended|additional|double|[\d.]+ ?[x×%]) (?:exam |test |testing )?time|time and|time extension"
    rf"|[\d%] ?(?:{_MINUTES} )?extra|وقت [إا]ضافي|^\+?{_NUMBER} ?[x×%]$|^\+ ?\d"
)
_PHRASES = {"time and a half": "1.5x", "time and a quarter": "1.25x", "double time": "2x", "double": "2x"}
_USUAL_PERCENTS = (25, 33, 50, 75, 100, 125, 150, 200)
"""Without a unit, these are as likely to be percentages as minutes."""


def extra_time(text: str, header: str, place: Message, notes: list[Message]) -> ExtraTime | None:
    """A cell's allowance. What had to be assumed is added to `notes`."""
    cell = re.sub(r"(?<=\d),(?=\d)", ".", normalise(text).casefold().replace("٪", "%"))
    if reads_as("accommodations?", header):
        clauses = re.split(r"[;,،|]| and (?!a )| & |\. ", cell)
        about = [clause.strip() for clause in clauses if _ABOUT_TIME.search(clause.strip())]
        if not about or re.match(r"no\b", about[0]):
            return None
        amount = re.search(rf"\+?{_NUMBER} ?(?:[x×%]|{_MINUTES}|{_HOURS})(?: per hour)?", cell[cell.find(about[0]) :])
        phrase = next((each for each in _PHRASES if each in about[0]), "")
        cell = phrase or (amount[0] if amount else about[0] if re.search(r"\d", about[0]) else "yes")
    elif (folded(cell) and reads_as(words.NO, cell)) or not cell.strip("-–—−/ ✗✘"):
        return None
    if cell in ("✓", "✔") or (reads_as(words.YES, cell) and not re.search(r"\d", cell)):
        notes.append(Message("{place} does not say how much extra time, so the copy says 'as agreed'.", place=place))
        return ExtraTime()
    amount_text = " ".join(_FILLER.sub(" ", _PHRASES.get(cell, cell)).split())
    found = _allowance(amount_text, header.casefold())
    if found is None or not (0 <= found.percent <= 100 * (MAX_FACTOR - 1) and found.minutes <= MAX_MINUTES):
        raise UserError(
            "{place}: cannot tell how much extra time {text!r} is. Write it as +25%, 1.25x or 15 min, or put the "
            "unit in the header.",
            place=place,
            text=text,
        )
    if found.minutes and re.fullmatch(rf"\+? ?{_NUMBER}", amount_text) and not _unit(header.casefold()):
        notes.append(Message("{place}: the extra time {text!r} is taken as minutes.", place=place, text=text))
    return found if found.percent or found.minutes else None


def _allowance(text: str, header: str) -> ExtraTime | None:
    """None where the text could mean two things, or nothing."""
    added, text = text.startswith("+"), text.removeprefix("+").strip()
    if hourly := re.fullmatch(rf"({_NUMBER}) ?{_MINUTES}? ?(?:per |an |/ ?)(?:h|{_HOURS})", text):
        return ExtraTime(percent=float(hourly[1]) * 100 / 60)
    if not (found := re.fullmatch(rf"([x×%]?) ?({_NUMBER}) ?([x×%]|percent|times|)", text)):
        minutes = minutes_in(re.sub(_MINUTES, "min", text))
        return ExtraTime(minutes=minutes or 0) if minutes or re.fullmatch(f"0 ?{_MINUTES}", text) else None
    number = float(found[2])
    match found[1] or found[3] or _unit(header):
        case "%" | "percent":
            # 150% is time and a half to some registrars, and two and a half times to others.
            return ExtraTime(percent=number) if added or number <= 100 else None
        case "min":
            return ExtraTime(minutes=number)
        case "h":
            return ExtraTime(minutes=60 * number)
        case "" if not number:
            return ExtraTime()
        case "" if number >= 5:
            return None if number in _USUAL_PERCENTS or number % 1 else ExtraTime(minutes=number)
        case "" if added or text == "1" or number > 3:
            return None
    return ExtraTime(percent=round(100 * (number - 1), 2))


def _unit(header: str) -> str:
    units = {"%": "%|٪|percent", "min": rf"\b{_MINUTES}\b", "h": rf"\b{_HOURS}\b", "x": "multiplier|factor"}
    return next((unit for unit, pattern in units.items() if re.search(pattern, header.replace("_", " "))), "")
