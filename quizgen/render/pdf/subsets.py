"""Fonts cut down to the glyphs that a file shows. reportlab embeds only static TrueType."""

from functools import lru_cache
from io import BytesIO
from typing import Any

import uharfbuzz as hb  # type: ignore[import-untyped]

from quizgen.render.pdf.fonts import EM, FACES, face_of, font_of


@lru_cache(maxsize=32)
def subset_of(key: str, glyphs: tuple[int, ...]) -> tuple[bytes, bytes]:
    """The font, and its CIDToGIDMap if the glyphs have new numbers in it."""
    if key in FACES and "glyf" in font_of(key).face.table_tags:
        return _cut(key, glyphs), b""
    numbers = [bytes(2)] * (max(glyphs) + 1)
    for number, glyph in enumerate(glyphs, 1):
        numbers[glyph] = number.to_bytes(2)
    return _redrawn(key, glyphs), b"".join(numbers)


def _cut(key: str, glyphs: tuple[int, ...]) -> bytes:
    source, weight = font_of(key).face, face_of(key).weight
    request = hb.SubsetInput()
    request.glyph_set.update(set(glyphs))
    request.layout_feature_tag_set.clear()
    request.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_LAYOUT_CLOSURE | hb.SubsetFlags.NO_HINTING
    if weight:
        request.pin_all_axes_to_default(source)
        request.pin_axis_location(source, "wght", weight)
    return bytes(request.subset(source).blob.data)


def _redrawn(key: str, glyphs: tuple[int, ...]) -> bytes:
    """A new font from the outlines, for PostScript curves and for a user's font, whose tables reportlab may refuse."""
    from fontTools.fontBuilder import FontBuilder

    advance, builder = font_of(key).get_glyph_h_advance, FontBuilder(EM)
    names = {".notdef": 0} | {f"glyph{glyph}": glyph for glyph in glyphs}
    outlines = {name: _outline(key, glyph) for name, glyph in names.items()}
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(list(names))
    builder.setupCharacterMap({})
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics({name: (advance(glyph), outlines[name].xMin) for name, glyph in names.items()})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"psName": face_of(key).name})
    builder.setupPost(keepGlyphNames=False)
    builder.save(program := BytesIO())
    return program.getvalue()


@lru_cache(maxsize=4_000)
def _outline(key: str, number: int) -> Any:
    """A glyph in TrueType's curves."""
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    font_of(key).draw_glyph_with_pen(number, Cu2QuPen(pen, max_err=1))
    return pen.glyph()
