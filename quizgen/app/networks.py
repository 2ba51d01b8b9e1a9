"""A network's layer table, and the templates that can ask about it."""

from collections.abc import Sequence

from msgspec import Struct

from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import BOLD, FORMULA, Block, Blocks, Bullets, Paragraph, Span, Spans, Table
from quizgen.model.errors import UserError
from quizgen.model.phrases import Phrase
from quizgen.model.values import Shape, format_value
from quizgen.questions.build import build_question
from quizgen.subjects.cnn.layers import Pair
from quizgen.subjects.cnn.network import trace
from quizgen.subjects.cnn.network_file import load_network

_TRIAL_DRAWS = 5

_WORKING = {
    "output": Phrase("Output"),
    "params": Phrase("Parameters"),
    "macs": Phrase("MACs"),
    "receptive_field": Phrase("Field"),
}
_CONVENTIONS = Phrase(
    "Parameters are the trainable ones. MACs count conv and dense weights, for one image. Field is the receptive field."
)


class Measures(Struct, frozen=True, kw_only=True):
    """What a layer or a whole network gives and costs."""

    name: str
    output: tuple[int, ...]
    params: int
    macs: int
    receptive_field: int | Pair | None
    """Height and width where they differ. None after flattening, global pooling or a transposed conv."""


class LayerMeasures(Measures, frozen=True, kw_only=True):
    """One layer's measures, with the sum behind each."""

    description: str
    working: dict[str, str]


class LayerTable(Measures, frozen=True, kw_only=True):
    """A network's measures and its layers', as `trace --json` writes them."""

    input: tuple[int, ...]
    layers: list[LayerMeasures]


def trace_network(name: str) -> LayerTable:
    network = load_network(name)
    layers = []
    for row in trace(network):
        sums = (row.size_working, row.parameter_working, row.mac_working, row.field_working)
        layers.append(
            LayerMeasures(
                name=row.name,
                description=row.description,
                output=row.output.dims,
                params=row.parameters,
                macs=row.macs,
                receptive_field=row.field[0] if row.field and row.field[0] == row.field[1] else row.field,
                working={measure: text for measure, text in zip(_WORKING, sums, strict=True) if text},
            )
        )
    return LayerTable(
        name=network.name,
        input=network.input.dims,
        output=layers[-1].output,
        params=sum(layer.params for layer in layers),
        macs=sum(layer.macs for layer in layers),
        receptive_field=layers[-1].receptive_field,
        layers=layers,
    )


def _formula(value: int | tuple[int, ...] | None) -> Spans:
    text = "–" if value is None else format_value(Shape(value) if isinstance(value, tuple) else value)
    return (Span(text, FORMULA),)


def table_blocks(table: LayerTable, lang: str, with_working: bool) -> Blocks:
    header = tuple(phrase.spans(lang) for phrase in (Phrase("Layer"), Phrase("Settings"), *_WORKING.values()))
    rows = [
        ((Span(layer.name),), (Span(layer.description),), *(_formula(getattr(layer, key)) for key in _WORKING))
        for layer in table.layers
    ]
    rows.append(((Span(Phrase("Total").text(lang), BOLD),), (), (), _formula(table.params), _formula(table.macs), ()))
    heading = Phrase("{name}, on an input of {shape}")
    blocks: list[Block] = [
        Paragraph(heading.spans(lang, name=Span(table.name, BOLD), shape=_formula(table.input))),
        Table(header, tuple(rows)),
        Paragraph(_CONVENTIONS.spans(lang)),
    ]
    for layer in table.layers:
        if with_working and layer.working:
            sums = [
                (*_WORKING[key].spans(lang), Span(": "), Span(text, FORMULA)) for key, text in layer.working.items()
            ]
            blocks += [Paragraph((Span(layer.name, BOLD),)), Bullets(tuple(sums))]
    return tuple(blocks)


def about_network(templates: Sequence[Template], name: str) -> list[Template]:
    """Those of the templates that take a `network` and find something to ask about this one, at its own input size."""
    network = load_network(name)
    takers = [each for each in templates if "given" in each.fields and "network" in each.fields["given"].fields()]
    if not takers:
        raise UserError(
            "None of the chosen templates asks about a network. Leave out --topic, --unit, --template and --bank."
        )
    fitting = list(filter(_can_ask, (template.with_givens(network=network, extra=0) for template in takers)))
    if not fitting:
        raise UserError(
            "The chosen templates find nothing to ask about {name}. Try a network with more layers.", name=network.name
        )
    return fitting


def _can_ask(template: Template) -> bool:
    try:
        for seed in range(_TRIAL_DRAWS):
            build_question(template, seed)
    except TemplateError:
        return False
    return True
