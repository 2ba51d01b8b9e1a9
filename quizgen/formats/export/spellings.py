"""The usual ways to type a shape, a grid, a chain or an exact number, for programs that compare letter by letter."""

from collections.abc import Iterable

from quizgen.model.values import Chain, Grid, Number, Shape, Value, decimal_places, format_number


def spellings(value: Value) -> list[str]:
    """The commonest come first."""
    match value:
        case Shape():
            written = [_joined(value.dims, sign) for sign in ("x", " x ", "×", " × ", "*", " * ", " ")]
            written += _lists(value.dims, "", "()", "[]")
        case Chain():
            written = [_joined(value.items, " "), *_lists(value.items, "", "[]")]
            written += [_joined(value.items, sign) for sign in (" → ", "→", "; ", ";")]
        case Grid():
            signs = ((" ", "; "), (" ", ";"), (" ", " ; "), (", ", "; "), (",", ";"), (",", "; "), (" ", " "))
            written = [rows.join(_joined(row, cells) for row in value.rows) for cells, rows in signs]
            written += [f"[[{f']{sign}['.join(_joined(row, sign) for row in value.rows)}]]" for sign in (", ", ",")]
        case _:
            assert isinstance(value, Number)
            plain = format_number(value, "", "-")
            written = [plain, format_number(value, ",", "-"), plain.replace("/", " / ")]
            if decimal_places(value):
                written += [plain.rstrip("0"), f"{plain}0", f"{value.numerator}/{value.denominator}"]
            elif value.denominator == 1:
                written += [str(value.numerator), f"{value.numerator}.0"]
    return list(dict.fromkeys(written))


def _joined(numbers: Iterable[Number], sign: str) -> str:
    return sign.join([format_number(number, "", "-") for number in numbers])


def _lists(numbers: tuple[Number, ...], *brackets: str) -> list[str]:
    return [pair[:1] + _joined(numbers, sign) + pair[1:] for pair in brackets for sign in (", ", ",")]
