"""Several questions together: spread over the bank, and none repeated."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import cycle, islice

from quizgen.answers.arrangement import Arrangement
from quizgen.answers.matching import MatchingAnswer
from quizgen.answers.several import SeveralAnswer
from quizgen.bank.template import Template
from quizgen.model.answer import Answer
from quizgen.model.content import Blocks, plain_text
from quizgen.model.question import Question
from quizgen.model.seeds import Dice, derive_seed
from quizgen.questions.build import build_question

MAX_REPEATS = 200

Identity = tuple[Blocks, Hashable]


def spread(templates: Sequence[Template], count: int, seed: int) -> list[Template]:
    """Each template once before any twice, in an order that takes topics, and skills within them, by turns."""
    shuffled = Dice(seed, "spread").shuffled(templates)
    order = _by_turns(_by_turns(shuffled, lambda template: template.skill), lambda template: template.topic)
    return list(islice(cycle(order), count))


def _by_turns(templates: Sequence[Template], group: Callable[[Template], str]) -> list[Template]:
    taken: dict[str, int] = {}
    turns = {}
    for template in templates:
        turns[template] = taken[group(template)] = taken.get(group(template), 0) + 1
    return sorted(templates, key=turns.__getitem__)


def identity(question: Question) -> Identity:
    """Questions with the same wording and the same answer are one question, whatever their wrong options."""
    if question.in_parts:
        return question.prompt, tuple([_asked(part.prompt, part.answer) for part in question.parts])
    return _asked(question.prompt, question.answer)


def _asked(prompt: Blocks, answer: Answer) -> Identity:
    # Sorted, because a set's order differs between processes, and the fingerprint would too.
    if isinstance(answer, SeveralAnswer):
        return prompt, tuple(sorted(str(option.value) for option in answer.options if option.correct))
    if isinstance(answer, Arrangement):
        items = answer.items if isinstance(answer, MatchingAnswer) else answer.choices
        return answer.stem(prompt), tuple(sorted(plain_text([item]) for item in items))
    return prompt, answer.key


def form_of(mode: str) -> tuple[int | None, bool | None]:
    """The `options` and `several` that a --mode stands for."""
    return 0 if mode == "typed" else None, False if mode == "choice" else None


def fresh_question(
    template: Template,
    seed: int,
    seen: set[Identity],
    lang: str = "en",
    options: int | None = None,
    several: bool | None = None,
    hinted: bool = True,
) -> Question | None:
    """A question not in `seen`, to which it is added, or None when the template seems to have no more."""
    for attempt in range(MAX_REPEATS if template.varies else 1):
        own_seed = derive_seed(seed, attempt) if attempt else seed
        question = build_question(template, own_seed, lang, options, several, hinted=hinted)
        name = identity(question)
        if template.lists_options:
            # "Which is right?" may head many lists with the same key.
            name = name[0], frozenset([name[1], *(each.text(lang) for each in template.statements.values())])
        if name not in seen:
            seen.add(name)
            return question
    return None


def question_series(templates: Sequence[Template], count: int, seed: int, lang: str, mode: str) -> Iterator[Question]:
    """Questions repeat only once their template has run out."""
    seen: set[Identity] = set()
    exhausted: set[Template] = set()
    form = form_of(mode)
    for number, template in enumerate(spread(templates, count, seed)):
        own_seed = derive_seed(seed, "question", number)
        question = None if template in exhausted else fresh_question(template, own_seed, seen, lang, *form)
        if question is None:
            exhausted.add(template)
        yield question or build_question(template, own_seed, lang, *form)
