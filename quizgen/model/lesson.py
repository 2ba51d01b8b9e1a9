"""A finished lesson: frozen, in one language, and independent of any output format."""

from msgspec import Struct

from quizgen.model.content import Blocks, Paragraph, Spans, bold
from quizgen.model.phrases import Phrase


class LessonPage(Struct, frozen=True, gc=False):
    heading: Spans
    blocks: Blocks


class Lesson(Struct, frozen=True, gc=False):
    """What a learner reads before the first question of a skill."""

    skill: str
    lang: str
    title: str
    pages: tuple[LessonPage, ...]

    @property
    def caption(self) -> Spans:
        """How a preview names it."""
        return Phrase("Lesson for `{skill}`: {title}").spans(self.lang, skill=self.skill, title=self.title)

    @property
    def blocks(self) -> Blocks:
        """Every page under its heading, for a medium that shows them all at once."""
        return tuple([block for page in self.pages for block in (Paragraph(bold(page.heading)), *page.blocks)])
