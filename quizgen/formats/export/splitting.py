"""Sharing questions out among files that are small enough to upload."""

from collections.abc import Iterable, Iterator

_FRAME_BYTES = 200
"""Room for a file's first and last lines."""


def split(categories: Iterable[tuple[str, Iterable[str]]], max_bytes: float) -> Iterator[list[str]]:
    """The entries of each file, given each category's heading and questions.

    A category that runs on into another file has its heading there too. A question that is too large has its own file.
    """
    entries: list[str] = []
    size = _FRAME_BYTES
    for heading, questions in categories:
        for place, question in enumerate(questions):
            if entries and size + _size(heading) + _size(question) > max_bytes:
                yield entries
                entries, size = [], _FRAME_BYTES
            for entry in (question,) if place and entries else (heading, question):
                entries.append(entry)
                size += _size(entry)
    yield entries


def _size(entry: str) -> int:
    return len(entry.encode()) + len("\n")
