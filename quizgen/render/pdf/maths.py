"""Formulas, laid out by ziamath and shown in the embedded maths font."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree.ElementTree import Element

from ziamath.config import config
from ziamath.drawable import Glyph
from ziamath.nodes.mnode import Mnode
from ziamath.zmath import Math

from quizgen.model.errors import UserError
from quizgen.model.latex import mathml_tree
from quizgen.render.pdf.fonts import font_of
from quizgen.render.pdf.glyphs import set_glyph
from quizgen.render.pdf.inline import Formula

_EM = 100
"""ziamath's units to the em."""
_SIZE = 1.1
"""The maths font looks smaller than the text font at one size."""
_ACCENTS = {"^": "\u0302", "~": "\u0303", "→": "\u20d7"}
_PATH_OPERATORS = {"M": "m", "L": "l", "Q": "c", "C": "c", "Z": "h"}

Words = Callable[[str], tuple[float, str]]
"""The width and operators of ordinary text at size 1."""


def set_formula(tex: str, display: bool, words: Words) -> Formula:
    config.svg2 = False
    tree = mathml_tree(tex, display)
    del tree.attrib["xmlns"]
    for element in tree.iter():
        _adapt(element, words)
    try:
        root = Math(tree, size=_EM * _SIZE).node
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        raise UserError("The formula '{tex}' cannot be typeset. Write it another way.", tex=tex[:60]) from None
    left, right, low, high = [edge / _EM for edge in root.bbox]
    left = min(left, 0) - 0.05
    drawn = "".join(_drawn(root, -left * _EM, 0, words))
    return Formula(right - left + 0.05, high, -low, f"q {1 / _EM} 0 0 {1 / _EM} 0 0 cm {drawn}Q ")


def _adapt(element: Element, words: Words) -> None:
    """Changes a MathML element that ziamath would draw badly."""
    text = element.text or ""
    if element.tag == "mover" and element[1].text in _ACCENTS:
        element[1].text = _ACCENTS[element[1].text]
    if element.tag == "mtd":
        # ziamath spaces rows by their ink, so that rows of small letters would all but touch.
        element.append(Element("mspace", width="0em", height="0.8em", depth="0.2em"))
    if element.tag == "mtable":
        element.set("columnspacing", "0em 0.3em" if element.get("columnspacing") == "0em 2em" else "0.9em")
    if text in ("⟨", "⟩", "↑", "↓") and not element.attrib:
        element.set("stretchy", "false")
    # ziamath cannot shape Arabic or borrow a letter, so it only leaves room for such text.
    if re.search("[\u0590-\u08ff]", text) or not all(font_of("S").get_nominal_glyph(ord(each)) for each in text):
        element.tag, element.text = "mspace", None
        element.attrib = {"width": f"{words(text)[0] / _SIZE:.3f}em", "height": "0.7em", "words": text}


def _drawn(node: Any, x: float, down: float, words: Words) -> Iterator[str]:
    """The operators for one of ziamath's nodes and all below it."""
    if isinstance(node, Mnode):
        if node.element.tag == "mphantom":
            return
        if text := node.element.get("words"):
            width, operators = words(text)
            yield _shown(operators, x, down, (node.bbox.xmax - node.bbox.xmin) / (width or 1))
        for (across, lower), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _drawn(child, x + across, down + lower, words)
    elif isinstance(node, Glyph) and type(node.glyph).__name__ == "SimpleGlyph" and node.glyph.index > 0:
        yield _shown(set_glyph("S", node.glyph.index), x, down, node.size)
    else:
        # Rules, frames and brackets built from parts are taken from ziamath's own drawing of them.
        node.draw(x, down, svg := Element("svg"))
        yield from map(_painted, svg.iter())


def _shown(operators: str, x: float, down: float, size: float) -> str:
    return f"BT {size:.1f} 0 0 {size:.1f} {x:.1f} {-down:.1f} Tm{operators} ET "


def _painted(shape: Element) -> str:
    """An SVG rectangle or path as PDF operators."""
    if shape.tag == "rect":
        path = " ".join([shape.attrib[name] for name in ("x", "y", "width", "height")]) + " re"
    elif shape.tag == "path":
        path = " ".join(_segments(shape.get("d", "")))
    else:
        return ""
    paint = f"{shape.get('stroke-width', '1')} w {path} S" if shape.get("stroke") else f"{path} f"
    return f"q 1 0 0 -1 0 0 cm {paint} Q "


def _segments(outline: str) -> Iterator[str]:
    """An SVG path's commands as PDF's."""
    last = [0.0, 0.0]
    for command, text in re.findall(r"([MLQCZ])([^MLQCZ]*)", outline):
        numbers = [float(number) for number in text.replace(",", " ").split()]
        if command == "Q":
            # PDF has only cubic curves.
            control, end = numbers[:2], numbers[2:]
            numbers = [(near + 2 * far) / 3 for near, far in zip(last + end, control * 2, strict=True)] + end
        last = numbers[-2:]
        yield " ".join([*[f"{number:.1f}" for number in numbers], _PATH_OPERATORS[command]])
