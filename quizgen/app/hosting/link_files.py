"""Handing out links. The database keeps only their hashes, so these files are the only copy."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from quizgen.app.hosting.sign_in import PATH, Link
from quizgen.app.saving import write_errors
from quizgen.formats.tables import csv_bytes
from quizgen.render.pdf.slips import Slip, write_slips
from quizgen.store import classes
from quizgen.store.classes import STUDENT, Class
from quizgen.store.database import Database

_NAMES = ("links{}.csv", "slips{}.pdf", "instructor{}.txt")


def hand_out(database: Database, group: Class, links: Sequence[Link], folder: Path, new: bool = False) -> list[Path]:
    """The links take effect only once they are on disk. Earlier files stay, as their other links still work."""
    students = [link for link in links if link.member.role == STUDENT]
    written: list[Path] = []

    def private(path: Path) -> Path:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        written.append(path)
        return path

    try:
        with write_errors(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            table, slips, instructor = _unused_paths(folder)
            if students:
                rows = [(each.member.student_id, each.member.name, each.member.email, each.url) for each in students]
                private(table).write_bytes(csv_bytes([("student_id", "name", "email", "link"), *rows]))
                write_slips(private(slips), group.name, group.lang, [_slip(link) for link in students])
            for link in links:
                if link.member.role != STUDENT:
                    private(instructor).write_text(link.url + "\n", encoding="utf-8")
        classes.save_members(database, [link.member for link in links], group if new else None)
    except BaseException:
        for path in written:
            path.unlink()
        raise
    return written


def _unused_paths(folder: Path) -> list[Path]:
    batches = ([folder / name.format(f"-{number}" if number > 1 else "") for name in _NAMES] for number in count(1))
    return next(paths for paths in batches if not any(map(os.path.lexists, paths)))


def _slip(link: Link) -> Slip:
    member = link.member
    return Slip(member.name, member.student_id, member.lang, link.url, link.site + PATH, link.token)
