"""LaTeX maths as MathML, from which the HTML, the PDF and the terminal all draw it."""

import re
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from quizgen.model.phrases import Message

MAX_LENGTH = 2000
MAX_NESTING = 12
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3, "munder": 2, "mover": 2, "munderover": 3}
_ENVIRONMENTS = re.compile(r"[pbBvV]?matrix\*?|smallmatrix|array|cases|align\*?|split")
_UNSUPPORTED = re.compile(r"\\(?:href|url|style|class|def|let|(?:re)?new[a-z]+|Declare[A-Za-z]+)(?![A-Za-z])")
_LENGTH = re.compile(r"-?0*(\d{0,2})(?:\.\d*)? ?[a-z%]*")


class LatexError(ValueError):
    pass


@lru_cache(maxsize=2048)
def mathml(tex: str, display: bool = False) -> str:
    """Well-formed XML, in which the author's text is only ever text."""
    root = mathml_tree(tex, display)
    for row in root.iter("mrow"):
        for name, argument in pairwise(row):
            # Browsers would run `sin x` together.
            if name.tag == "mi" and re.fullmatch("[a-z]{2,}", name.text or "") and argument.tag != "mo":
                name.set("style", "margin-right:.17em")
    return tostring(root, encoding="unicode")


def mathml_tree(tex: str, display: bool = False) -> Element:
    from latex2mathml.converter import convert_to_element

    _check_source(tex)
    tex = re.sub(r"(\\(?:begin|end))\{(?:aligned|align|gathered)\}", r"\1{align*}", tex)
    # The converter would set an equation's number against it, like a factor.
    tex = re.sub(r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}", tex)
    tex = re.sub(r"\\not\s*=", r"\\ne ", tex)
    try:
        root: Element = convert_to_element(tex, display="block" if display else "inline")
    except Exception as error:  # The converter's errors share no base class, and their names are their messages.
        named = type(error).__module__.startswith("latex2mathml") and "NoAvailable" not in type(error).__name__
        words = re.sub(r"(?<=.)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise LatexError(words if named else Message("a command lacks its argument")) from None
    for element in root.iter():
        _check_element(element)
        # The converter leaves character references in the text, for its own way of writing XML.
        element.text = element.text and re.sub(r"&#x\w+;", lambda match: unescape(match[0]), element.text)
        element.attrib = {name: unescape(value) for name, value in element.attrib.items()}
        if element.tag == "mtext" and element.text:
            element.text = re.sub(r"\\([%$&#_{}])", r"\1", element.text)
    return root


def _check_source(tex: str) -> None:
    if len(tex) > MAX_LENGTH:
        raise LatexError(Message("a formula may hold at most {limit:,} characters", limit=MAX_LENGTH))
    if command := _UNSUPPORTED.search(tex):
        raise LatexError(Message("{command} is not supported", command=command[0]))
    closers: list[str] = []
    for token in re.finditer(r"\\(begin|end)\s*\{([^{}]*)\}|\\(?:left|right)(?![A-Za-z])|\\.|[{}]", tex):
        if token[1] == "begin" and not (_ENVIRONMENTS.fullmatch(token[2]) or token[2] in ("aligned", "gathered")):
            raise LatexError(Message("there is no environment '{name}'", name=token[2]))
        if token[1] == "begin" or token[0] in ("{", r"\left"):
            closers.append({"{": "}", r"\left": r"\right"}.get(token[0], rf"\end{{{token[2]}}}"))
        elif (token[1] or token[0] in ("}", r"\right")) and (not closers or closers.pop() != token[0]):
            raise LatexError(Message("{bracket} closes nothing", bracket=token[0]))
        if len(closers) > MAX_NESTING:
            raise LatexError(Message("a formula may nest at most {limit} deep", limit=MAX_NESTING))
    if closers:
        raise LatexError(Message("{bracket} is missing", bracket=closers[-1]))


def _check_element(element: Element) -> None:
    if element.tag != "mtext" and re.match(r"\\[A-Za-z]", element.text or ""):
        raise LatexError(Message("there is no command {command}", command=element.text))
    if len(element) < _ARGUMENTS.get(element.tag, 0):
        raise LatexError(Message("a command lacks its argument"))
    if element.tag == "mspace" and not _LENGTH.fullmatch(element.get("width", "")):
        raise LatexError(Message("a space is too wide"))
