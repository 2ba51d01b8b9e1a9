"""A terminal cannot be relied on to show pixels, so it gets a link to a copy of the image."""

from platformdirs import user_cache_path
from rich.style import Style
from rich.text import Text

from quizgen.model.content import Image


def image_link(image: Image) -> Text:
    path = user_cache_path("quizgen", appauthor=False) / image.name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image.data)
    except OSError as error:
        return Text(f"{path}: {error.strerror}", "dim")
    return Text(path.as_uri(), Style(link=path.as_uri(), underline=True))
