"""A spreadsheet with a question in each row, and columns found by what their headers mean."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from quizgen.formats.headers import HEADER_SEARCH_ROWS, Headers, find_columns, find_header
from quizgen.formats.importing.foreign import (
    FULL,
    NOTHING,
    ForeignAnswer,
    ForeignKind,
    ForeignQuestion,
    Skipped,
    Text,
    Unusable,
    category_path,
    number,
    two_ways,
    unsupported,
)
from quizgen.formats.tables import Row, Table, doubtful_numbers, folded
from quizgen.formats.workbooks import DATE
from quizgen.model.errors import UserError
from quizgen.model.phrases import Message
from quizgen.model.values import CURRENCIES

HEADERS: Headers = {
    "question": ("questions?(text|stem|wording)|stem|prompt|نص(ال)?سوال", "questions?|(ال)?سوال", "text|q|front"),
    "answer": (
        "(correct|right)(answers?|options?|choices?|letter)?|(answer)?key|(ال)?اجابه(ال)?صحيحه",
        "answers?|(ال)?اجابه|(ال)?جواب|back",
    ),
    "type": ("(question)?type|kind|(ال)?نوع",),
    "name": ("(question)?(name|title)|(ال)?عنوان",),
    "category": ("category|topic|(ال)?موضوع|(ال)?فيه", "chapter|section|subject"),
    "feedback": ("(general)?feedback|explanation|rationale|solution|(ال)?شرح",),
    "tolerance": ("tolerance|margin",),
    "unit": ("units?",),
}
_LETTERS = "abcdefghij"
_ARABIC = dict(zip("ابجده", _LETTERS, strict=False))
_LABEL = "([a-j]|[1-9]|10|[ابجده])"
_OPTION = re.compile(f"(?:option|opt|choice|answer|alternative|response|(?:ال)?خيار)?{_LABEL}")
_OPTION_FEEDBACK = re.compile(f"(?:feedback|explanation)(?:for)?(?:option|choice)?{_LABEL}")
_WRONG = re.compile(rf"(?:wrong|incorrect|distract[oe]r)(?:answer|option|choice)?{_LABEL}?")
_AMOUNT = re.compile(
    r"(?P<sign>[-−])?\+?(?P<before>\D*[^\w.,])??"
    r"(?P<numeral>(?:(?P<whole>\d+) +)?(?P<top>\d+) */ *(?P<bottom>[1-9]\d*)|\d[\d.,]*+(?:E[-+]?\d+)?)"
    r"(?P<after>\s*[^-\d\s].*)?"
)
_TRUTHS = dict.fromkeys(("true", "صواب", "صح", "صحيح"), True) | dict.fromkeys(("false", "خطا"), False)
_SHORT_TRUTHS = dict.fromkeys(("t", "yes", "y", "1"), True) | dict.fromkeys(("f", "no", "n", "0"), False)
_TYPES: dict[ForeignKind, str] = {
    "one": "mcq?|m[ars]|(multi(ple)?|single)?(choice|answers?|response|select)|checkbox(es)?|several",
    "truth": "tf|true(or)?false|boolean",
    "number": "num(ber|eric(al)?)?",
    "text": "sa|short(answer|text)?|text|fib|fillin(the)?(blank)?",
}


class _QuestionColumns(Struct, frozen=True):
    """Which columns of a spreadsheet of questions hold what."""

    columns: dict[str, int]
    options: dict[int, int]
    """The column of each option, by its place from 0. So is `feedback`."""
    feedback: dict[int, int]
    wrong: list[int]
    numbered: bool


def has_question_header(text: str) -> bool:
    """Whether a line names a question and an answer column. Broken quotes elsewhere do not matter."""
    for line in text.split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]:
        cells = [folded(cell.partition("(")[0]) for cell in re.split("[\t;|؛,]", line[:2000])]
        if all(any(re.fullmatch("|".join(HEADERS[key]), cell) for cell in cells) for key in ("question", "answer")):
            return True
    return False


def read_spreadsheet(table: Table, named: Mapping[str, str]) -> Iterator[ForeignQuestion | Skipped]:
    header = find_header(table, HEADERS, named)
    columns = find_columns(table, header, HEADERS, named) if header else {}
    if not header or not columns.keys() >= {"question", "answer"}:
        raise UserError(
            "{source} is not GIFT, Aiken, Moodle XML or a table with filled 'Question' and 'Answer' "
            "columns. For other headers, give --column question=HEADER --column answer=HEADER.",
            source=table.source,
        )
    layout = _layout(header, columns)
    used = {*columns.values(), *layout.options.values(), *layout.feedback.values(), *layout.wrong}
    unused = ", ".join(repr(cell) for column, cell in enumerate(header.cells) if cell and column not in used)
    losses = [Message("these columns are not read, in any row: {unused}.", unused=unused)] if unused else []
    losses += table.notes
    key_column = columns["answer"]
    doubtful = doubtful_numbers([row.cell(key_column) for row in table.rows if key_column not in row.formatted])
    for row in table.below(header):
        if row.cells == header.cells:
            continue
        cells = {meaning: row.cell(columns.get(meaning)) for meaning in HEADERS}
        try:
            if any(row.cells[len(header.cells) :]):
                raise Unusable("it has more cells than there are headers. Put quotes around text that holds a comma.")
            notes = _hidden_values(row, layout)
            if not any(map(row.cell, [*layout.options.values(), *layout.wrong])):
                if key_column in row.formatted:
                    cells |= _formatted_key(row, key_column, cells)
                elif cells["answer"] in doubtful:
                    raise two_ways(cells["answer"])
            cells["tolerance"] = row.plain(columns.get("tolerance"))
            kind, answers = _answers(row, cells, layout)
            unit = cells["unit"] or (_split_unit(cells["answer"].split(" | ")[0])[1] if kind == "number" else "")
        except Unusable as reason:
            yield Skipped(row.number, cells["name"] or cells["question"], reason.message)
            continue
        yield ForeignQuestion(
            line=row.number,
            kind=kind,
            text=Text(cells["question"]),
            answers=answers,
            name=cells["name"],
            category=category_path(cells["category"]),
            feedback=Text(cells["feedback"]),
            unit=unit,
            losses=losses + notes,
        )
        losses = []


def _formatted_key(row: Row, column: int, cells: Mapping[str, str]) -> dict[str, str]:
    """The answer and unit of a number shown as `1 1/2` or `12.5 m/s`. A code, such as 007 or S429, stays as shown."""
    amount = _AMOUNT.fullmatch(row.plain(column))
    is_text = re.fullmatch(_TYPES["text"], folded(cells["type"])) or re.match(r"0\d+$", row.cell(column))
    if is_text or not amount or not row.formatted[column].numeric:
        return {}
    sign, numeral = "-" if amount["sign"] else "", amount["numeral"]
    unit = (amount["before"] or amount["after"] or "").strip().replace("٪", "%")
    if amount["bottom"]:
        numeral = f"{int(amount['whole'] or 0) * int(amount['bottom']) + int(amount['top'])}/{amount['bottom']}"
    return {"answer": sign + numeral, "unit": cells["unit"] or unit, "type": cells["type"] or "number"}


def _hidden_values(row: Row, layout: _QuestionColumns) -> list[Message]:
    """Notes on answers that hold more than they show. A key that has become a date, as 3/4 does, cannot be trusted."""
    notes = []
    for column in (layout.columns["answer"], *layout.options.values(), *layout.wrong):
        if (cell := row.formatted.get(column)) and cell.hidden:
            if cell.hidden == DATE and column == layout.columns["answer"]:
                raise Unusable(
                    "its answer, '{shown}', is held as a date. Format it as text, and retype it.",
                    shown=row.cell(column),
                )
            notes.append(
                Message(
                    "'{shown}' is taken as shown, though its cell holds {hidden}.",
                    shown=row.cell(column),
                    hidden=cell.hidden,
                )
            )
    return notes


def _place(label: str) -> int:
    return int(label) - 1 if label.isdecimal() else _LETTERS.index(_ARABIC.get(label, label))


def _layout(header: Row, columns: dict[str, int]) -> _QuestionColumns:
    names = {
        column: folded(cell.partition("(")[0] or cell)
        for column, cell in enumerate(header.cells)
        if column not in columns.values()
    }

    def labelled(pattern: re.Pattern[str]) -> dict[int, int]:
        found = [(_place(match[1]), column) for column, name in names.items() if (match := pattern.fullmatch(name))]
        if len(dict(found)) < len(found):
            raise UserError(
                "Row {number}: two option columns have the same letter or number. Rename one.", number=header.number
            )
        return dict(found)

    options = labelled(_OPTION)
    wrong = [column for column, name in names.items() if _WRONG.fullmatch(name)]
    numbered = any(names[column][-1].isdecimal() for column in options.values())
    return _QuestionColumns(columns, options, labelled(_OPTION_FEEDBACK), wrong, numbered)


def _answers(row: Row, cells: Mapping[str, str], layout: _QuestionColumns) -> tuple[ForeignKind, list[ForeignAnswer]]:
    key = cells["answer"]
    kind = next((kind for kind, names in _TYPES.items() if re.fullmatch(names, folded(cells["type"]))), None)
    if cells["type"] and not kind:
        raise unsupported(cells["type"][:40])
    if not key:
        raise Unusable("its answer is empty. Fill that cell in.")
    if options := {place: row.cell(column) for place, column in sorted(layout.options.items()) if row.cell(column)}:
        rights = _picked(key, options, layout.numbered)
        return "one" if len(rights) == 1 else "several", [
            ForeignAnswer(Text(text), FULL if place in rights else NOTHING, Text(row.cell(layout.feedback.get(place))))
            for place, text in options.items()
        ]
    if wrong := [ForeignAnswer(Text(row.cell(column)), NOTHING) for column in layout.wrong if row.cell(column)]:
        return "one", [ForeignAnswer(Text(key), FULL), *wrong]
    if kind == "one":
        raise Unusable("it has no options. Put them in columns headed A, B, C and so on.")
    truth = (_TRUTHS | _SHORT_TRUTHS if kind == "truth" else _TRUTHS).get(folded(key))
    if kind == "truth" and truth is None:
        raise Unusable("'{key}' is neither true nor false.", key=key[:40])
    if kind in (None, "truth") and truth is not None:
        return "truth", [ForeignAnswer(Text(str(truth).lower()), FULL)]
    keys = [each.strip() for each in key.split(" | ")]
    amounts, units = zip(*map(_split_unit, keys), strict=True)
    if kind == "number" or (not kind and (all(map(_is_number, amounts)) or cells["tolerance"])):
        if len(set(units)) > 1:
            raise Unusable("its answers are in different units. Write them all alike.")
        margin = abs(number(_split_unit(cells["tolerance"].removeprefix("±").strip())[0] or "0"))
        # Beside a key in percent, 1% is one point.
        relative = cells["tolerance"].endswith("%") and "%" not in (*units, cells["unit"])
        return "number", [
            ForeignAnswer(Text(each), FULL, tolerance=abs(number(each)) * margin / 100 if relative else margin)
            for each in amounts
        ]
    if not kind and layout.options and re.fullmatch("[A-J]", key):
        raise Unusable("its answer is {key}, but it has no options. Fill them in, or give its type as 'text'.", key=key)
    return "text", [ForeignAnswer(Text(each.replace("*", "\\*")), FULL) for each in keys]


def _split_unit(cell: str) -> tuple[str, str]:
    """The amount and the unit of a cell that is formatted as a percentage or as money."""
    signs = re.escape("".join(CURRENCIES))
    if percent := re.fullmatch(r"(.*\d)\s?[%٪]", cell):
        return percent[1], "%"
    if money := re.fullmatch(rf"([-−]?)([{signs}])\s?(\d.*)", cell):
        return money[1] + re.sub(r",(?=\d{3}\b)", "", money[3]), money[2]
    if money := re.fullmatch(rf"(.*\d)\s?([{signs}])", cell):
        return money[1], money[2]
    return cell, ""


def _is_number(cell: str) -> bool:
    """A leading zero makes it a code, such as 007."""
    power = r"([eE][-+−]?\d+| ?[x×*] ?10(\^.+|[⁻⁰¹²³⁴-⁹]+))?"
    return bool(re.fullmatch(rf"[-+−]?(?!0\d)(\d*[.,٫]?\d+|\d{{1,3}}(,\d{{3}})+(\.\d+)?){power}", cell))


def _picked(key: str, options: Mapping[int, str], numbered: bool) -> set[int]:
    """The places of the options that a key names by text, letter or number. Where those disagree, none is guessed."""
    by_text = {place for place, text in options.items() if text == key} or {
        place for place, text in options.items() if text.casefold() == key.casefold()
    }
    labels = [folded(word) for word in re.split(r"[\s,;،&|]+|\band\b", key) if folded(word)]
    matches = [_OPTION.fullmatch(label) for label in labels]
    by_label = {_place(match[1]) for match in matches if match} if all(matches) else set()
    counts = any(label.isdecimal() for label in labels)
    among_numbers = any(re.match(r"[-+−]?\d", text) for text in options.values())
    if (
        not by_label <= options.keys()
        or re.search(r"[-−+%$]|\.\d", key)
        or (counts and not numbered and (by_text or among_numbers))
    ):
        by_label = set()
    if by_text and by_label and by_text != by_label:
        advice = Message("Give the option's letter, A for the first.") if counts else Message("Write it as 'option B'.")
        raise Unusable(
            "the answer '{key}' is the text of one option and the label of another. {advice}", key=key, advice=advice
        )
    if not (by_text or by_label):
        raise Unusable(
            "the answer '{key}' is none of its options. Give a letter, or several with commas.", key=key[:40]
        )
    return by_text or by_label
