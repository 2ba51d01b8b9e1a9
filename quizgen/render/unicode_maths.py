"""Maths on one line of Unicode, with the brackets that a fraction or a root needs there."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from quizgen.model.latex import mathml_tree

_RAISED = dict(zip("0123456789+−-=()niT′∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀ′°", strict=True))
_LOWERED = dict(zip("0123456789+−-=()aeijknmx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₙₘₓ", strict=True))
_ACCENTS = dict(zip("^¯―‾~→˙¨", "\u0302\u0304\u0304\u0304\u0303\u20d7\u0307\u0308", strict=True))
_RELATIONS = frozenset("=<>≤≥≠≈≡∼∝→⇒⇔⟹∈∉⊂⊆∣")
_OPERATORS = frozenset("+−±∓×·⋅÷∪∩")


@lru_cache(maxsize=1024)
def unicode_maths(tex: str) -> str:
    return " ".join(_text(mathml_tree(tex)).split()).replace(" )", ")").replace(" ]", "]")


def _text(element: Element) -> str:
    parts = [_text(child).strip(" ") for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom] if element.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_whole(top)}/{_whole(bottom)}"
        case "msqrt", _:
            return f"√{_whole(_row(element))} "
        case "mroot", [base, index]:
            return f" {_script(index, _RAISED, '^')}√{_whole(base)} "
        case "mover", [base, mark] if mark in _ACCENTS:
            return _whole(base) + _ACCENTS[mark]
        case "munder" | "mover", [base, "⏟" | "⏞"]:
            return _whole(base)
        case "msup" | "mover", [base, high]:
            return (_whole(base) if element[0].find(".//mfrac") is not None else base) + _script(high, _RAISED, "^")
        case "msub" | "munder", [base, low]:
            return base + _script(low, _LOWERED, "_")
        case "msubsup" | "munderover", [base, low, high]:
            return f"{base}{_script(low, _LOWERED, '_')}{_script(high, _RAISED, '^')} "
        case "mtable", _:
            return "; ".join(parts) + " "
        case "mtr", _:
            return (" " if any(part[:1] in _RELATIONS for part in parts) else ", ").join(parts)
        case "mspace" | "mphantom", _:
            return "; " if element.get("linebreak") else " "
        case "mi" | "mo", [] if re.fullmatch("[A-Za-z]{2,}", element.text or ""):
            return f" {element.text} "
    return _row(element) if parts else element.text or ""


def _row(element: Element) -> str:
    """An element's children in a line, with spaces round operators and brackets round an unclear fraction."""
    parts = [_text(child) for child in element]
    row = ""
    for index, (child, part) in enumerate(zip(element, parts, strict=True)):
        before, after = row.rstrip()[-1:], "".join(parts[index + 1 :]).lstrip()[:1]
        if part in _RELATIONS or (part in _OPERATORS and not _opens(before)):
            part = f" {part} "
        elif part == "," and child.tag == "mo" and len(parts) > 1:
            part = ", "
        elif _is_fraction(child) and not (_opens(before) and (after in ")],." or (_opens(after) and after != "("))):
            part = f"({part})"
        row += part
    return row


def _opens(character: str) -> bool:
    """Whether an expression starts after this character. The empty string counts."""
    return character in "([,;" or character in _RELATIONS or character in _OPERATORS - {"÷"}


def _is_fraction(element: Element) -> bool:
    if element.tag in ("mrow", "mstyle") and len(element):
        return _is_fraction(element[-1]) and len(element) <= 2
    return element.tag == "mfrac" and element.get("linethickness") != "0"


def _whole(text: str) -> str:
    """The text in brackets, unless it already reads as one thing."""
    return text if re.fullmatch(r"[\d.,]+|\w[\u0300-\u036f]?|\([^()]*\)", text) else f"({text.strip()})"


def _script(text: str, small: dict[str, str], mark: str) -> str:
    """A superscript or subscript in `small` characters if Unicode has them all, else after `mark`."""
    tight = text.replace(" ", "")
    if all(character in small for character in tight):
        return "".join([small[character] for character in tight])
    return f"{mark}{_whole(text)} "
