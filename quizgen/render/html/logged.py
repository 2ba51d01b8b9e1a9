"""A question or answer as the log keeps it, in plain text, with its grids and tables made into blocks again."""

import re
from itertools import groupby

from quizgen.model.content import Block, GridPicture, Grids, Paragraph, Table, logged_spans

_GRID = re.compile(r"(?:(?P<caption>.*): )?\u2066?\[\[(?P<rows>[-\d./, \[\]]+)\]\]\u2069?")
_BETWEEN_CELLS = " | "


def logged_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    for _, group in groupby(text.split("\n"), _layout):
        lines = list(group)
        if grids := [grid for grid in map(_GRID.fullmatch, lines) if grid]:
            blocks.append(Grids(tuple(map(_picture, grids))))
        elif len(lines) > 1 and _BETWEEN_CELLS in lines[0]:
            header, *rows = (tuple(map(logged_spans, line.split(_BETWEEN_CELLS))) for line in lines)
            blocks.append(Table(header, tuple(rows)))
        else:
            blocks += [Paragraph(logged_spans(line)) for line in lines]
    return blocks


def _layout(line: str) -> tuple[bool, int]:
    """Equal for neighbouring lines of one block."""
    return bool(_GRID.fullmatch(line)), line.count(_BETWEEN_CELLS)


def _picture(grid: re.Match[str]) -> GridPicture:
    rows = grid["rows"].replace("-", "−").split("], [")
    caption = logged_spans(grid["caption"]) if grid["caption"] else ()
    return GridPicture(tuple(tuple(row.split(", ")) for row in rows), caption)
