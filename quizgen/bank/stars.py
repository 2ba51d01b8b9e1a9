"""Stars and underscores that are part of the text. Markdown would take them for emphasis, and make 234 of 2*3*4."""

import re

from quizgen.bank.islands import HOLE, ISLAND

# Arabic joins these short words to the next, which may be stressed without them.
_ARABIC_PREFIX = r"\b[وف]?(?:[وفبلك]|[بك]?ال)ـ?"
_LETTERS = r"[^\W\d_]"
_OPERAND_END = rf"[)\]}}%'′°{HOLE}{ISLAND}]"
_OPERAND_START = rf"[(\[{{√{HOLE}{ISLAND}]|[-+−.][\d({HOLE}]"
# Scripts without spaces or with joined prefixes set bold within a word, so a power needs these on both sides.
_LATIN_OR_DIGIT = r"[A-Za-z\dΑ-ω_]"
_SIGNS = re.compile(
    rf"""
    # Matched first, so as to be left to Markdown: code and escapes,
    (?P<ticks>`++)(?s:.{{1,2000}}?)(?P=ticks) | ~~~(?s:.*?)(?:~~~|\Z) | \\.
    # emphasis that ends within a word, as in *n*th, *f*(x) and **H**ello,
    | (?<![\w*|.])(?<!{_OPERAND_END}) (?:\*{_LETTERS}++\* | \*\*[^*\s][^*\n]*+(?<={_LETTERS})\*\*)
        (?=[A-Za-z(]) (?![^*\s]*+\*)
    # and emphasis that starts within one, as in parl*ons* and un**believ**able.
    | (?<={_LETTERS}{{3}}) \*{_LETTERS}++\* (?![\w*]|{_OPERAND_START})
    | (?<=[A-Za-z]{{2}}) \*\*[A-Za-z]++\*\* (?=[A-Za-z])
    | {_ARABIC_PREFIX} (?P<prefixed>\*{{1,3}}+) (?=[^*\n]++\*++(?!\w))
    # Text: a product, a power, a star alone in brackets or quotes, and a name between double underscores.
    | (?P<text>
        (?:(?<=\w)|(?<={_OPERAND_END})) \* (?=\w|{_OPERAND_START})
        | (?:(?<={_LATIN_OR_DIGIT})|(?<={_OPERAND_END})) \*\* (?={_LATIN_OR_DIGIT}|{_OPERAND_START})
        | (?<=[(\['"‘“]) \*\*? (?=[)\]'"’”])
        | (?<!\w) __\w++ (?<=__)
    )
    # Any other stars are text unless they start emphasis, or end what has started in their paragraph.
    | (?P<stars>\*++) | (?P<gap>\n[ \t]*\n)
    """,
    re.VERBOSE,
)
_STARTS_EMPHASIS = re.compile(
    r"""
    (?<![^\s(\[{"'«„“‘’¿¡—–:;,،؛/>_~-]) (?: \*(?![\s*,;/]|\.(?!\.\.)) | \*{2,}+(?![\s/]) )
    # Bold may also follow a sentence or a script without spaces, and a table's bar may touch its cell.
    | (?<![A-Za-z\d]) \*{2,}+ (?![\s/,;]) | (?<=[\u3000-\u303f\uff00-\uff65]) \* (?=\w)
    | (?<=\|) \* (?=\w[^*|\n]*+\*) (?<!\|\w\|\*)
    """,
    re.VERBOSE,
)


def escape_stars(markdown: str) -> str:
    """Puts a backslash before each sign of a product, a power, a file pattern or a name such as `__init__`."""
    open_stars = 0

    def is_text(found: re.Match[str]) -> bool:
        nonlocal open_stars
        open_stars = 0 if found["gap"] else open_stars + len(found["prefixed"] or "")
        if not (stars := found["stars"]):
            return bool(found["text"])
        start, end = found.span()
        before, after = markdown[start - 1 : start].strip(), markdown[end : end + 1].strip()
        if open_stars and before and before not in "([{":
            open_stars = max(0, open_stars - len(stars))
        elif _STARTS_EMPHASIS.match(markdown, start):
            open_stars += len(stars)
        else:
            return bool(before or after)  # Between spaces it may be a bullet or a rule.
        return False

    def escaped(found: re.Match[str]) -> str:
        return re.sub(r"[*_]", r"\\\g<0>", found[0]) if is_text(found) else found[0]

    return _SIGNS.sub(escaped, markdown) if "*" in markdown or "__" in markdown else markdown
