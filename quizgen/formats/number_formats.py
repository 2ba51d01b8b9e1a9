"""What a spreadsheet shows for a number or a date, given the cell's format code."""

import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE)
_PLACEHOLDERS = ("0", "#", "?")
_EVERY_DIGIT = Context(prec=1000, rounding=ROUND_HALF_UP)


def general(number: float) -> str:
    """The 15 digits that a spreadsheet keeps. A longer number gets an exponent, which marks an id as ruined."""
    return f"{number:.15G}"


def show_number(number: float, code: str) -> str | None:
    """A number as shown, always with a minus if negative. None for a format with conditions or scaled by thousands."""
    tokens = _first_section(code)
    digits = [index for index, token in enumerate(tokens) if token in (*_PLACEHOLDERS, ".", "@", "General")]
    if not digits or any(re.match(r"\[[<>=]", token) for token in tokens):
        return None
    start, end = digits[0], digits[-1] + 1
    while tokens[end - 1] != "General" and end < len(tokens) and (tokens[end] == "/" or tokens[end].isdigit()):
        end += 1  # A fixed denominator, as in `# ?/8`.
    if tokens[end : end + 1] == [","]:
        return None
    size = Decimal(general(abs(number))) * percent_scale(code)
    body = tokens[start:end]
    if body in (["General"], ["@"]):
        numeral = general(float(size))
    elif "/" in body and (fraction := re.fullmatch(r"([#0,]+\W+)?[#?0]+\W*/\W*([#?\d]+)", "".join(body))):
        numeral = _fraction(Fraction(size), mixed=bool(fraction[1]), denominator=fraction[2])
    elif marker := next((token for token in body if token.upper() in ("E+", "E-")), None):
        numeral = _scientific(size, body[: body.index(marker)], body[body.index(marker) + 1 :])
    else:
        numeral = _decimal(size, body)
    sign = "-" if number < 0 else ""
    return f"{sign}{_literal(tokens[:start]).lstrip()}{numeral}{_literal(tokens[end:])}".strip()


def percent_scale(code: str) -> int:
    """What a format multiplies its number by. A % that is quoted or escaped is only text."""
    return int(100 ** _first_section(code).count("%"))


def show_date(moment: datetime, code: str) -> str:
    """A date or time as shown, with English names of months and days."""
    tokens = _first_section(code)
    fields = [token.lower() if token[0].lower() in "ymdhs" else "" for token in tokens]
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour
    parts = []
    for index, (token, field) in enumerate(zip(tokens, fields, strict=True)):
        before, after = "".join(fields[:index]), "".join(fields[index + 1 :])
        month_or_minute = moment.minute if before.endswith("h") or after.startswith("s") else moment.month
        numbers = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}
        names = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "am/pm": "%p"}
        if name := names.get(field or token.lower()):
            parts.append(moment.strftime(name))
        else:
            parts.append(str(numbers[field[0]]).zfill(len(field)) if field[:1] in numbers else _literal([token]))
    return "".join(parts).strip()


def _first_section(code: str) -> list[str]:
    tokens = ["General" if token.lower() == "general" else token for token in _TOKEN.findall(code[:255])]
    return tokens[: tokens.index(";")] if ";" in tokens else tokens


def _literal(tokens: list[str]) -> str:
    """The text that tokens print. Colours and padding print none, and `[$€-407]` prints its currency."""
    text = ""
    for token in tokens:
        if token.startswith("[$"):
            text += token[2:-1].partition("-")[0]
        elif token[0] not in "[_*":
            text += token[1:] if token[0] == "\\" else token.strip('"')
    return text


def _decimal(size: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], [token for token in tokens[point:] if token in _PLACEHOLDERS]
    rounded = _EVERY_DIGIT.quantize(size, Decimal(10) ** -len(after))
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    if "," in before:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    else:
        # Digits fill their places from the right, around any text between them, as in `000-00-0000`.
        left, filled = whole, ""
        for token in reversed(before):
            if token in _PLACEHOLDERS:
                left, filled = left[:-1], left[-1:] + filled
            else:
                filled = _literal([token]) + filled
        whole = left + filled
    return f"{whole}.{decimals}" if decimals else whole or "0"


def _scientific(size: Decimal, mantissa: list[str], exponent: list[str]) -> str:
    step = max(1, len("".join(mantissa).partition(".")[0]))  # 3 in engineering notation
    power = size.adjusted() // step * step if size else 0
    if Decimal(_decimal(size.scaleb(-power), mantissa).replace(",", "")) >= 10**step:
        power += step
    return f"{_decimal(size.scaleb(-power), mantissa)}E{power:+0{len(exponent) + 1}}"


def _fraction(size: Fraction, mixed: bool, denominator: str) -> str:
    fixed = denominator.isdigit() and int(denominator)
    bottom = fixed or size.limit_denominator(10 ** len(denominator) - 1).denominator
    top = round(size * bottom)
    whole, top = divmod(top, bottom) if mixed else (0, top)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)
