"""What each subject adds to templates, and the registry that gathers it from `quizgen/subjects`.

Every subject is always registered. A template uses functions and mistakes by name, and cannot load any.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from quizgen.bank import functions

RulesBySubject = Mapping[str, Struct]


class Subject(Struct, frozen=True, kw_only=True, eq=False):
    """The functions, rules and built-in mistakes of one field of study."""

    functions: Mapping[str, Callable[..., Any]] = {}
    """Each checks its arguments, and raises ValueError or ArithmeticError for any that it refuses."""
    ruled_functions: Mapping[str, Callable[..., Any]] = {}
    """Each takes the subject's rules, right or wrong, before the template's arguments."""
    rules: Struct = field(default_factory=Struct)
    """The right rules: one field for each small step at which people go wrong."""
    mistakes: Mapping[str, Mapping[str, Any]] = {}
    """By id, the fields of `rules` that each mistake replaces."""
    mistakes_folder: Path | None = None
    """Holds an `<id>.md` with each mistake's name and feedback, for banks that have none of their own."""
    attributes: frozenset[str] = frozenset()
    """What a template may read from the values that the functions return."""
    value_types: tuple[type[Struct], ...] = ()
    """Those of its values that a template may draw, which an exam's manifest then keeps."""


@cache
def rules_with(subject: Subject, *mistakes: str) -> Struct:
    """A subject's rules with some of its mistakes made. It is cached so that subjects can cache by it."""
    changes = {step: rule for mistake in mistakes for step, rule in subject.mistakes[mistake].items()}
    return replace(subject.rules, **changes) if changes else subject.rules


class Registry:
    """The functions, attributes and built-in mistakes that every template can use."""

    def __init__(self, subjects: Mapping[str, Subject]) -> None:
        self._subjects = subjects
        self.rules = cache(self._rules)
        self.functions = functions.PLAIN | functions.RANDOM
        self.attributes = functions.ATTRIBUTES.union(*(subject.attributes for subject in subjects.values()))
        self.value_types: dict[str, type[Struct]] = {}
        self.subject_of_ruled: dict[str, str] = {}
        self.subject_of_mistake: dict[str, str] = {}
        self.mistake_files: dict[str, Path] = {}
        for name, subject in subjects.items():
            _add(self.functions, subject.functions, name)
            _add(self.functions, subject.ruled_functions, name)
            _add(self.subject_of_mistake, dict.fromkeys(subject.mistakes, name), name)
            _add(self.value_types, {each.__name__: each for each in subject.value_types}, name)
            self.subject_of_ruled |= dict.fromkeys(subject.ruled_functions, name)
            if subject.mistakes_folder:
                _add(self.mistake_files, {path.stem: path for path in subject.mistakes_folder.glob("*.md")}, name)

    def _rules(self, *mistakes: str) -> RulesBySubject:
        """Every subject's rules when these built-in mistakes are made."""
        return {
            name: rules_with(subject, *(each for each in mistakes if each in subject.mistakes))
            for name, subject in self._subjects.items()
        }

    def changed_rules(self, mistake: str) -> set[str]:
        """The rules that a built-in mistake replaces, each as `subject.field`."""
        name = self.subject_of_mistake[mistake]
        return {f"{name}.{step}" for step in self._subjects[name].mistakes[mistake]}


def _add(known: dict[str, Any], new: Mapping[str, Any], subject: str) -> None:
    """Refuses a name that is taken, since replacing it would change the keys of existing banks."""
    if taken := known.keys() & new.keys():
        raise RuntimeError(f"subjects/{subject} redefines {', '.join(sorted(taken))}")
    known.update(new)


@cache
def registry() -> Registry:
    """The registry of every module and folder in `quizgen/subjects`."""
    package = import_module("quizgen.subjects")
    names = [module.name for module in iter_modules(package.__path__) if module.name.isidentifier()]
    return Registry({name: import_module(f"{package.__name__}.{name}").SUBJECT for name in names})
