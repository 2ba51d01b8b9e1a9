"""A network's layer table, and the templates that can ask about it."""

from collections.abc import Sequence

from msgspec import Struct

from quizgen.bank.source import TemplateError
from quizgen.bank.template import Template
from quizgen.model.content import BOLD, FORMULA, Blocks, Bullets, Paragraph, Span, Spans, Table
from quizgen.model.errors import UserError
from quizgen.model.phrases import Phrase
from quizgen.model.values import Shape, format_value
from quizgen.questions.build import build_question
from quizgen.subjects.cnn.layers import Pair
from quizgen.subjects.cnn.network import trace
from quizgen.subjects.cnn.network_file import load_network

_TRIAL_DRAWS = 5

LAYER = Phrase("Layer")
SETTINGS = Phrase("Settings")
OUTPUT = Phrase("Output")
PARAMETERS = Phrase("Parameters")
MACS = Phrase("MACs")
FIELD = Phrase("Field")
TOTAL = Phrase("Total")
HEADING = Phrase("{name}, on an input of {shape}")
CONVENTIONS = Phrase(
    "Parameters are the trainable ones. MACs count conv and dense weights, for one image. Field is the receptive field."
)
_WORKING = {"output": OUTPUT, "params": PARAMETERS, "macs": MACS, "receptive_field": FIELD}


class Figures(Struct, frozen=True, kw_only=True):
    name: str
    output: tuple[int, ...]
    params: int
    macs: int
    receptive_field: int | Pair | None
    """Height and width where they differ. None after flattening, global pooling or a transposed conv."""


class LayerFigures(Figures, frozen=True, kw_only=True):
    description: str
    working: dict[str, str]


class LayerTable(Figures, frozen=True, kw_only=True):
    input: tuple[int, ...]
    layers: list[LayerFigures]


def trace_network(name: str) -> LayerTable:
    network = load_network(name)
    layers = []
    for row in trace(network):
        sums = (row.size_working, row.parameter_working, row.mac_working, row.field_working)
        layers.append(
            LayerFigures(
                name=row.name,
                description=row.description,
                output=row.output.dims,
                params=row.parameters,
                macs=row.macs,
                receptive_field=row.field[0] if row.field and row.field[0] == row.field[1] else row.field,
                working={figure: text for figure, text in zip(_WORKING, sums, strict=True) if text},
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
    header = tuple(phrase.spans(lang) for phrase in (LAYER, SETTINGS, *_WORKING.values()))
    rows = [
        ((Span(layer.name),), (Span(layer.description),), *(_formula(getattr(layer, key)) for key in _WORKING))
        for layer in table.layers
    ]
    rows.append(((Span(TOTAL.text(lang), BOLD),), (), (), _formula(table.params), _formula(table.macs), ()))
    blocks: Blocks = (
        Paragraph(HEADING.spans(lang, name=Span(table.name, BOLD), shape=_formula(table.input))),
        Table(header, tuple(rows)),
        Paragraph(CONVENTIONS.spans(lang)),
    )
    working = [
        block
        for layer in table.layers
        if with_working and layer.working
        for block in (
            Paragraph((Span(layer.name, BOLD),)),
            Bullets(
                tuple(
                    (*_WORKING[key].spans(lang), Span(": "), Span(text, FORMULA)) for key, text in layer.working.items()
                )
            ),
        )
    ]
    return (*blocks, *working)


def about_network(templates: Sequence[Template], name: str) -> list[Template]:
    """Those of the templates that take a `network` and find something to ask about this one, at its own input size."""
    network = load_network(name)
    takers = [each for each in templates if "given" in each.fields and "network" in each.fields["given"].fields()]
    if not takers:
        raise UserError("None of the chosen templates asks about a network. Leave out --topic, --template and --bank.")
    fitting = [each for template in takers if _can_ask(each := template.with_givens(network=network, extra=0))]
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
