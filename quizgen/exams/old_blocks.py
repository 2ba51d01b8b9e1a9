"""Upgrades the `sweep` and `diagram` blocks of a manifest that was written before there were figures."""

import re

import msgspec

_OLD_BLOCK = re.compile(rb'\[\s*"(?:sweep|diagram)"\s*,\s*\[')


def with_figures(encoded: bytes) -> bytes:
    """The same JSON, with a figure for each old block."""
    if not _OLD_BLOCK.search(encoded):
        return encoded
    return msgspec.json.encode(_upgraded(msgspec.json.decode(encoded)))


def _upgraded(value: object) -> object:
    from quizgen.subjects.cnn.figures import Window, chain_figure, sweep_figure

    match value:
        case ["sweep", list(source), list(result), list(windows)]:
            return sweep_figure(tuple(source), tuple(result), [Window(*window) for window in windows])
        case ["diagram", list(boxes)]:
            return chain_figure(boxes)
        case list():
            return [_upgraded(item) for item in value]
        case dict():
            return {key: _upgraded(item) for key, item in value.items()}
    return value
