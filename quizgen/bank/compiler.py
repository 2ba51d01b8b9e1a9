"""Translated expressions made into a Python function, whose failures are traced back to the template's lines."""

import re
import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from quizgen.bank.functions import bounded, walked
from quizgen.bank.maths import power
from quizgen.bank.registry import registry
from quizgen.bank.rows import row_item
from quizgen.bank.source import Node, TemplateError
from quizgen.model.phrases import Message
from quizgen.model.values import Rounded, divide

NUMBER_TYPES = (int, Fraction, Rounded)
CodeLine = tuple[str, Node]
"""A line of Python, and the value in the front matter that it came from."""

_FILE_NAME = "<template>"


def compile_function(parameters: str, lines: Sequence[CodeLine]) -> Callable[..., Any]:
    """A function that sees only what is listed here. Only text from `translate`'s allow-list reaches `exec`."""
    namespace: dict[str, Any] = {
        **{f"f_{name}": function for name, function in registry().functions.items()},
        "__builtins__": {},
        "bounded": bounded,
        "walked": walked,
        "row_item": row_item,
        "divide": lambda top, bottom: divide(+top, +bottom),
        "power": lambda base, exponent: power(bounded(+base), bounded(+exponent)),
        "Fraction": Fraction,
    }
    source = f"def run({parameters}):\n" + "".join(f" {code}\n" for code, _ in lines)
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, _FILE_NAME, "exec"), namespace)
    function: Callable[..., Any] = namespace["run"]
    return function


def located(error: Exception, lines: Sequence[CodeLine]) -> TemplateError:
    """A compiled function's failure, as a fault at the line of the template that caused it."""
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != _FILE_NAME:
        frame = frame.tb_next
    assert frame
    # The function's first line is its `def`.
    _, node = lines[frame.tb_lineno - 2]
    if isinstance(error, TypeError) and re.search("'(str|tuple)'", str(error)):
        return node.error(
            "this does arithmetic on text or a list. Write numbers as 3.5 or 1000, without a comma, % or unit."
        )
    if isinstance(error, TypeError) and "positional argument" in str(error):
        return node.error(
            "a function here has too many or too few values. Write 3.5 with a point, and log10(x) or log(x, base)."
        )
    problem = Message("division by zero") if isinstance(error, ZeroDivisionError) else error
    known = frame.tb_frame.f_locals.items()
    numbers = [f"{name[2:]} = {value}" for name, value in known if name[:2] == "v_" and type(value) in NUMBER_TYPES]
    if not numbers:
        return node.error("{problem}. Fix the expression.", problem=problem)
    return node.error(
        "{problem} with {numbers}. Fix the expression, or rule these numbers out under 'require'.",
        problem=problem,
        numbers=", ".join(numbers),
    )
