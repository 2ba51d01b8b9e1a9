"""A template's `examples`: givens with an answer that was worked without it."""

from collections.abc import Callable, Sequence

from quizgen.bank.logic import Values
from quizgen.bank.source import Node
from quizgen.bank.template import Template
from quizgen.model import reading
from quizgen.model.errors import suggestion
from quizgen.model.marking import MAX_ANSWER_LENGTH
from quizgen.model.values import Chain, Grid, Shape, Value, format_value
from quizgen.questions.instances import Instance


def written_examples(template: Template) -> list[Node]:
    return template.fields["examples"].items() if "examples" in template.fields else []


def run_example(template: Template, example: Node) -> Values:
    """The example's values. Raises if its answer is not the template's."""
    fields, logic = dict(example.fields()), template.logic
    if "answer" not in fields:
        raise example.error("an example needs its 'answer'.")
    expected = fields.pop("answer")
    for name, node in fields.items():
        if name not in logic.given:
            raise node.error(f"'{name}' is not a given. {suggestion(name, logic.given)}")
    if missing := [name for name in logic.drawn if name not in fields]:
        raise example.error(f"this example needs a value for: {', '.join(missing)}.")
    values = logic.solve({name: _given(node) for name, node in fields.items()})
    readings = _readings(expected.source().removesuffix(template.unit), values["answer"])
    if not any(map(Instance(logic, values).is_right, readings)):
        key = values["answer"]
        actual = str(key).lower() if isinstance(key, bool) else format_value(key, template.unit)
        raise expected.error(f"the example expects {expected.source()}, but the template gives {actual}. Check both.")
    return values


def _readings(text: str, like: Value) -> list[Value]:
    if isinstance(like, bool):
        return [text.lower() == "true"] if text.lower() in ("true", "false") else []
    if isinstance(like, str):
        return [text]
    readers: dict[type, Callable[[str], Sequence[Value]]] = {
        Shape: reading.read_shapes,
        Grid: reading.read_grids,
        Chain: reading.read_chains,
    }
    return list(readers.get(type(like), reading.read_numbers)(reading.normalise(text[:MAX_ANSWER_LENGTH])))


def _given(node: Node) -> object:
    """Written as a learner would type it. A list of lists is a grid, and anything unreadable is text."""
    if isinstance(node.value, list) and not all(isinstance(item.value, list) for item in node.value):
        return tuple(map(_given, node.value))
    text = reading.normalise(node.source()[:MAX_ANSWER_LENGTH])
    if text in ("true", "false"):
        return text == "true"
    readings = (
        reading.read_grids(text) if text.startswith("[") else reading.read_numbers(text) or reading.read_shapes(text)
    )
    return readings[0] if readings else node.source()
