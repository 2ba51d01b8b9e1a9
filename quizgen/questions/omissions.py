"""What a template lacks that shows without drawing from it: examples, a solution, feedback or a translation."""

from collections.abc import Collection, Iterator

from quizgen.bank.rubrics import Rubric
from quizgen.bank.template import Template
from quizgen.model.errors import suggestion
from quizgen.model.phrases import Message
from quizgen.questions.examples import written_examples

Finding = tuple[str, Message]
"""The front-matter key that a warning is about, and what it says."""


def omissions(template: Template, skills: Collection[str]) -> Iterator[Finding]:
    for skill in (*template.prerequisites, *template.after):
        if skill not in skills:
            key = "after" if skill in template.after else "prerequisites"
            advice = suggestion(skill, skills)
            yield key, Message("no template has the skill '{skill}'. {advice}", skill=skill, advice=advice)
    if template.has_answer and template.logic.drawn:
        if not written_examples(template):
            yield "answer", Message("nothing checks this key. Add 'examples' that you worked by hand.")
        if "Solution" not in template.wording:
            yield "id", Message("there is no '# Solution'.")
    if isinstance(lone := template.stated.get(""), Rubric) and not lone.model and "Solution" not in template.wording:
        yield "id", Message("there is no model answer. Add it under '# Answer'.")
    places: list[tuple[Message, Collection[str]]] = [
        (Message("the section on line {line}", line=each.line), each.passages) for each in template.sections
    ]
    listed = {each.mistake for each in template.part_options}
    for mistake in () if template.lists_options else [each for each in template.mistake_ids if each not in listed]:
        if mistake in template.library.paths:
            sections = template.library.sections(mistake)
            places.append((Message("the name of '{id}'", id=mistake), sections["Name"].passages))
            places.append((Message("the feedback of '{id}'", id=mistake), sections["Feedback"].passages))
        elif f"Mistake: {mistake}" not in template.wording:
            yield "mistakes", Message("'{id}' has no feedback. Add '# Mistake: {id}' or mistakes/{id}.md.", id=mistake)
    for place, written in dict(places).items():
        for lang in template.languages:
            if lang not in written:
                yield "id", Message("{place} has no '{lang}' wording.", place=place, lang=lang)
