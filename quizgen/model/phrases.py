"""Messages for learners. Each is declared in every language, so none can lack a translation."""

from string import Formatter

from msgspec import Struct

from quizgen.model.content import FORMULA, Span, Spans, plain_spans


class Phrase(Struct, frozen=True, kw_only=True):
    """Wording with `{name}` slots. Text between backticks is a formula, as is a slot filled with a number."""

    en: str
    ar: str

    def spans(self, lang: str, **slots: object) -> Spans:
        """A slot takes text, a number, a `Span` or a tuple of them."""
        spans: list[Span] = []
        for index, piece in enumerate(getattr(self, lang).split("`")):
            if index % 2:
                spans.append(Span(piece.format(**slots), FORMULA))
                continue
            for literal, name, spec, _ in Formatter().parse(piece):
                if literal:
                    spans.append(Span(literal))
                if name:
                    spans.extend(_slot_spans(slots[name], spec or ""))
        return tuple(spans)

    def text(self, lang: str, **slots: object) -> str:
        return plain_spans(self.spans(lang, **slots), lang)


def _slot_spans(value: object, spec: str) -> Spans:
    if isinstance(value, tuple):
        return value
    if isinstance(value, Span):
        return (value,)
    return (Span(format(value, spec), 0 if isinstance(value, str) else FORMULA),)
