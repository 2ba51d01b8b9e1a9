"""Finding a table's header row, and the column that holds each meaning."""

import re
from collections.abc import Mapping, Sequence

from quizgen.formats.tables import Row, Table, folded
from quizgen.model.errors import UserError

HEADER_SEARCH_ROWS = 50

Headers = Mapping[str, Sequence[str]]
"""For each meaning, patterns that match a whole `folded` header, the most trusted first."""


def _rank(header: str, patterns: Sequence[str]) -> int | None:
    """The place of the first pattern that matches a header, with or without its closing remark in brackets."""
    spellings = (folded(header), folded(re.sub(r"\([^()]*\)$", "", header)))
    for rank, pattern in enumerate(patterns):
        if any(re.fullmatch(pattern, spelling) for spelling in spellings):
            return rank
    return None


def find_header(table: Table, known: Headers, named: Mapping[str, str] = {}) -> Row | None:
    """The first of the top rows that has the most headers, those that the user named counting first."""
    wanted = {folded(header) for header in named.values()} - {""}

    def score(row: Row) -> tuple[int, int]:
        cells = [cell for cell in row.cells if 0 < len(cell) < 100]
        meanings = sum(any(_rank(cell, patterns) is not None for cell in cells) for patterns in known.values())
        return len(wanted & set(map(folded, cells))), meanings

    best = max(table.rows[:HEADER_SEARCH_ROWS], key=score)
    return best if any(score(best)) else None


def list_headers(header: Row) -> str:
    names = [repr(cell[:40]) for cell in header.cells if cell]
    return ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")


def find_columns(table: Table, header: Row, known: Headers, named: Mapping[str, str] = {}) -> dict[str, int]:
    """The column of each meaning. `named` gives a header, a position from 1, or nothing to leave a meaning out.

    Empty columns are passed over. Two different columns with an equal claim are an error.
    """
    body = table.below(header)
    columns = {meaning: _named_column(table, header, name) for meaning, name in named.items() if name.strip()}
    for meaning, patterns in known.items():
        if meaning in named:
            continue
        ranks = {
            column: rank
            for column, cell in enumerate(header.cells)
            if column not in columns.values()
            and (rank := _rank(cell, patterns)) is not None
            and any(row.cell(column) for row in body)
        }
        if not ranks:
            continue
        best_rank = min(ranks.values())
        first, *rivals = (column for column, rank in ranks.items() if rank == best_rank)
        for rival in rivals:
            if any(row.cell(first) != row.cell(rival) for row in body):
                raise UserError(
                    "{place}: both {first!r} (column {first_column}) and {rival!r} (column {rival_column}) could "
                    "hold the {meaning}. The headers are {headers}. Choose with --column {meaning}=HEADER.",
                    place=table.place(header),
                    first=header.cell(first),
                    first_column=first + 1,
                    rival=header.cell(rival),
                    rival_column=rival + 1,
                    meaning=meaning,
                    headers=list_headers(header),
                )
        columns[meaning] = first
    return columns


def _named_column(table: Table, header: Row, name: str) -> int:
    name = name.strip()
    matches = [column for column, cell in enumerate(header.cells) if cell == name] or [
        column for column, cell in enumerate(header.cells) if folded(name) and folded(cell) == folded(name)
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UserError(
            "{header}: several columns are headed {name!r}. Give the column's number.",
            header=table.place(header),
            name=name,
        )
    if re.fullmatch(r"\d{1,5}", name) and 1 <= int(name) <= len(header.cells):
        return int(name) - 1
    raise UserError(
        "{source} has no column {name!r}. Give --column a number or one of: {header}.",
        source=table.source,
        name=name,
        header=list_headers(header),
    )
