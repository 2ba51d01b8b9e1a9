"""The command that holds a mock exam."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quizgen.cli.learner_options import LearnerOptions, with_learner_options
from quizgen.cli.options import Network, Seed, Templates, Topics, Units
from quizgen.cli.output import at_terminal, require_input, write_json
from quizgen.model.errors import UserError
from quizgen.model.languages import ENGLISH, LANGUAGES
from quizgen.model.phrases import Phrase

if TYPE_CHECKING:
    from quizgen.app.study.learner import Learner
    from quizgen.cli.mock_dialogue import MockScreen
    from quizgen.exams.set.blueprint import Blueprint

commands = typer.Typer()

NO_DURATION = Phrase("The blueprint's duration, {duration}, is not in hours and minutes. To set it, give `--minutes`.")


@commands.command(epilog="Example: quizgen mock -n 10 --minutes 20")
@with_learner_options
def mock(
    options: LearnerOptions,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[BLUEPRINT]", help="An instructor's blueprint. By default, the usual exam."),
    ] = None,
    count: Annotated[int | None, typer.Option("-n", "--count", metavar="N", help="How many questions.")] = None,
    minutes: Annotated[
        float | None,
        typer.Option("--minutes", metavar="M", help="By default, the blueprint's duration, or 2 for each question."),
    ] = None,
    topics: Topics = None,
    templates: Templates = None,
    units: Units = None,
    network: Network = None,
    seed: Seed = None,
    last: Annotated[bool, typer.Option("--last", help="Show the last marked paper again.")] = False,
    abandon: Annotated[bool, typer.Option("--abandon", help="Drop the open mock, unmarked.")] = False,
) -> None:
    """Sit a timed exam on screen, with verdicts only at the end.

    Each answer is saved as you give it. If you leave, the clock runs on, and this command carries on where you were.
    """
    from quizgen.cli.mock_dialogue import hold_mock
    from quizgen.exams.mock.mock import Mock, past_scores
    from quizgen.exams.mock.paper import Syllabus, check_minutes, set_paper
    from quizgen.exams.set.blueprint import Blueprint
    from quizgen.exams.set.blueprint_file import read_blueprint
    from quizgen.exams.set.blueprint_keys import overridden

    if last and abandon:
        raise UserError("Give --last or --abandon, not both.")
    check_minutes(minutes)
    written = read_blueprint(file) if file else Blueprint()
    blueprint = overridden(written, questions=count, topics=topics, templates=templates, units=units, network=network)
    options = replace(options, banks=options.banks or [Path(folder) for folder in blueprint.banks])
    with options.open(topics, templates, units, marks_mock=False) as (learner, lang):
        if not options.lang and blueprint.lang != ENGLISH and blueprint.lang in LANGUAGES:
            lang = blueprint.lang
        sat = Mock.unmarked(learner)
        if abandon:
            _abandon(learner, lang, options.as_json)
        elif last:
            if not (sat := Mock.load(learner, max(past_scores(learner), default=0))):
                raise UserError("No mock has been marked yet. Sit one with: quizgen mock")
            _screen(options.lang or sat.state.lang, options.as_json).marked(sat)
        elif sat:
            hold_mock(sat, _screen(options.lang or sat.state.lang, options.as_json), resumed=True)
        else:
            require_input()
            has_person = at_terminal() and not options.as_json
            if file or network:
                syllabus = Syllabus.of_blueprint(blueprint, learner.bank)
            else:
                syllabus = Syllabus.of_learner(learner if has_person else learner.as_script(), blueprint)
            minutes = minutes or _minutes(written, blueprint, lang)
            paper = set_paper(syllabus, lang, minutes, seed, learner.now(), has_person)
            hold_mock(Mock.begin(learner, paper), _screen(lang, options.as_json), resumed=False)


def _minutes(written: "Blueprint", asked: "Blueprint", lang: str) -> float | None:
    """The blueprint's duration, in proportion where -n has changed its length."""
    from quizgen.exams.timing import minutes_in

    if minutes := minutes_in(written.duration):
        return minutes * asked.questions / written.questions
    if written.duration:
        print(NO_DURATION.text(lang, duration=repr(written.duration)), file=sys.stderr)
    return None


def _abandon(learner: "Learner", lang: str, as_json: bool) -> None:
    from quizgen.exams.mock.mock import Mock
    from quizgen.exams.mock.phrases import ABANDONED

    if not (sat := Mock.unmarked(learner)):
        raise UserError("No mock is open. One whose time ran out has been marked: see it with quizgen mock --last")
    sat.abandon()
    if as_json:
        write_json({"abandoned": True})
    else:
        print(ABANDONED.text(lang))


def _screen(lang: str, as_json: bool) -> "MockScreen":
    if as_json:
        from quizgen.cli.mock_json import JsonMockScreen

        return JsonMockScreen(lang)
    from quizgen.cli.mock_screen import TerminalMockScreen

    return TerminalMockScreen(lang)
