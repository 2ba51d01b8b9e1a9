"""What a bank calls its topics in each language, from the optional `topics.yaml` in its folder."""

from pathlib import Path

from quizgen.bank.front_matter import parse_fields
from quizgen.bank.source import Node, read_text, require_inside
from quizgen.model.errors import suggestion
from quizgen.model.languages import LANGUAGES


def read_topic_titles(folder: Path) -> dict[tuple[str, str], str]:
    """Each title, by topic and language."""
    path = folder / "topics.yaml"
    if not path.is_file():
        return {}
    require_inside(path, folder)
    topics = parse_fields(path, 1, read_text(path)).fields()
    return {
        (topic.casefold(), lang): title for topic, node in topics.items() for lang, title in read_titles(node).items()
    }


def read_titles(node: Node) -> dict[str, str]:
    """A title in each of some languages."""
    for lang, title in node.fields().items():
        if lang not in LANGUAGES:
            raise title.error("there is no language '{lang}'. {advice}", lang=lang, advice=suggestion(lang, LANGUAGES))
    return {lang: title.text() for lang, title in node.fields().items()}
