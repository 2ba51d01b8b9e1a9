"""Finding and filling the blanks in wording: the gaps in its sentences and the open cells of its tables."""

from collections.abc import Callable, Iterable, Iterator

from quizgen.model.content import BLANK, Block, Blocks, Bullets, Group, Paragraph, Spans, Table


def blanks_in(blocks: Iterable[Block]) -> list[str]:
    """The ids of the parts that stand in the wording, in reading order. A table is read row by row."""
    return [span.text for spans in _lines(blocks) for span in spans if span.style & BLANK]


def tables_in(blocks: Iterable[Block]) -> Iterator[Table]:
    return (block for block in _leaves(blocks) if isinstance(block, Table))


def filled_blanks(blocks: Iterable[Block], shown: Callable[[str], Spans]) -> Blocks:
    """The wording with each blank replaced by what `shown` gives for its part's id."""

    def line(spans: Spans) -> Spans:
        return tuple([new for span in spans for new in (shown(span.text) if span.style & BLANK else (span,))])

    def filled(block: Block) -> Block:
        match block:
            case Paragraph():
                return Paragraph(line(block.spans))
            case Table():
                return Table(tuple(map(line, block.header)), tuple([tuple(map(line, row)) for row in block.rows]))
            case Bullets():
                below = tuple([tuple(map(filled, each)) for each in block.below])
                return Bullets(tuple(map(line, block.items)), block.ordered, below, block.start)
            case Group():
                return Group(tuple(map(filled, block.blocks)), block.quoted)
        return block

    return tuple(map(filled, blocks))


def _lines(blocks: Iterable[Block]) -> Iterator[Spans]:
    for block in _leaves(blocks):
        if isinstance(block, Paragraph):
            yield block.spans
        elif isinstance(block, Table):
            yield from (cell for row in (block.header, *block.rows) for cell in row)


def _leaves(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with lists and groups opened. A list's item counts as a paragraph."""
    for block in blocks:
        if isinstance(block, Group):
            yield from _leaves(block.blocks)
        elif isinstance(block, Bullets):
            for _, item, below in block.entries():
                yield from _leaves((Paragraph(item), *below))
        else:
            yield block
