"""Images taken out of encoded blocks and put back, so that a manifest holds each once."""

import re
from collections.abc import Callable

_IMAGE = re.compile(rb'(\[\s*"image",\s*"([0-9a-f]{16}\.[a-z]+)",\s*)("[^"]*")(?=,\s*\d)')
"""The start of an `Image`. Text cannot look like this, because JSON escapes its quotes."""


def without_images(encoded: bytes, images: dict[str, bytes]) -> bytes:
    """Their data, as JSON, is added to `images` by name."""

    def take(match: re.Match[bytes]) -> bytes:
        images[match[2].decode()] = match[3]
        return match[1] + b'""'

    return _IMAGE.sub(take, encoded) if b'"image"' in encoded else encoded


def with_images(encoded: bytes, data_of: Callable[[str], bytes]) -> bytes:
    return _IMAGE.sub(lambda match: match[1] + data_of(match[2].decode()), encoded)
