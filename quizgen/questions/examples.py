"""A template's `examples`: givens with an answer that was worked without it."""

from quizgen.answers.kinds import kind_for
from quizgen.bank.logic import Values
from quizgen.bank.source import Node
from quizgen.bank.template import Template
from quizgen.model import reading
from quizgen.model.answer import MAX_ANSWER_LENGTH, Unreadable
from quizgen.model.errors import suggestion
from quizgen.model.values import Value, format_value
from quizgen.questions.instances import Instance


def written_examples(template: Template) -> list[Node]:
    return template.fields["examples"].items() if "examples" in template.fields else []


def fitted_to(template: Template, example: Node) -> Template:
    """The template with an example's givens, if they could change the number of its rows."""
    if not template.logic.tables:
        return template
    fields = example.fields()
    return template.with_givens(**{name: _given(fields[name]) for name in template.logic.given if name in fields})


def run_example(template: Template, example: Node) -> Values:
    """The example's values. Raises if its answer, or a step that it gives a value for, is not the template's."""
    template = fitted_to(template, example)
    fields, logic = example.fields(), template.logic
    given = {name: node for name, node in fields.items() if name in logic.given}
    expected = {name: node for name, node in fields.items() if name not in given}
    for name, node in list(expected.items()):
        if table := logic.table_of(name):
            if len(node.items()) != table.count:
                raise node.error("give one value for each of the {rows} rows.", rows=table.count)
            del expected[name]
            expected |= zip(table.cells(name), node.items(), strict=True)
        elif name not in logic.names:
            raise node.error(
                "'{name}' is not a given or a step. {advice}", name=name, advice=suggestion(name, logic.names)
            )
    if "answer" not in expected and not ((template.in_parts or template.stated) and expected):
        raise example.error("an example needs its 'answer'.")
    if missing := [name for name in logic.drawn if name not in given]:
        raise example.error("this example needs a value for: {missing}.", missing=", ".join(missing))
    values = logic.solve({name: _given(node) for name, node in given.items()})
    for name, node in expected.items():
        step = template.step_of(name) if template.in_parts else name
        key, unit = values[step], template.unit if step == "answer" else ""
        if not any(map(Instance(logic, values, step).is_right, _readings(node.source().removesuffix(unit), key))):
            actual = str(key).lower() if isinstance(key, bool) else format_value(key, unit)
            raise node.error(
                "the example expects {source}, but the template gives {actual}. Check both.",
                source=node.source(),
                actual=actual,
            )
    return values


def _readings(text: str, like: Value) -> list[Value]:
    if isinstance(like, bool):
        return [text.lower() == "true"] if text.lower() in ("true", "false") else []
    if isinstance(like, str):
        return [text]
    kind = kind_for(like)
    try:
        return [kind(key=like).read(text[:MAX_ANSWER_LENGTH], "en")] if kind else []
    except Unreadable:
        return []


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
