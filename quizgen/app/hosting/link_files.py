"""Handing out links. The database keeps only their hashes, so these files are the only copy.

A batch of files is written to a hidden folder, then its links are saved, and then the files move into view.
So a file in view always holds links that were saved, and the next run finishes or discards an interrupted batch.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock

from quizgen.app.hosting.sign_in import PATH, Link
from quizgen.app.saving import replacing, write_errors
from quizgen.formats.tables import csv_bytes
from quizgen.model.errors import UserError
from quizgen.render.pdf.slips import Slip, write_slips
from quizgen.store import classes
from quizgen.store.classes import STUDENT, Class
from quizgen.store.database import Database

_NAMES = ("links{}.csv", "slips{}.pdf", "instructor{}.txt")


class LinkFolder:
    """The folder of a class's link files, while this process holds its lock."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._stage = folder / ".unfinished-links"
        self._hashes = self._stage / "hashes"
        self.files: list[Path] = []
        """Those brought into view so far."""
        self.recovered = self._finish()
        """The learners whose links an interrupted run had saved, and who have their files now."""

    def hand_out(self, group: Class, links: Sequence[Link], new: bool = False) -> None:
        """Writes and saves the links, and the class's address. Earlier files stay, as their other links still work."""
        try:
            self._write(group, links)
            with self._database.one_commit():
                classes.save_members(self._database, [link.member for link in links], group if new else None)
                classes.set_url(self._database, group.name, group.url)
        finally:
            self._finish()

    def _write(self, group: Class, links: Sequence[Link]) -> None:
        self._stage.mkdir(mode=0o700)
        table, slips, instructor = (self._stage / name for name in self._unused_names())
        if students := [link for link in links if link.member.role == STUDENT]:
            rows = [(each.member.student_id, each.member.name, each.member.email, each.url) for each in students]
            _write_private(table, csv_bytes([("student_id", "name", "email", "link"), *rows]))
            with replacing(slips, private=True) as new:
                write_slips(new, group.name, group.lang, [_slip(link) for link in students])
        for link in links:
            if link.member.role != STUDENT:
                _write_private(instructor, f"{link.url}\n".encode())
        _write_private(self._hashes, " ".join(str(link.member.token_hash) for link in links).encode())

    def _finish(self) -> set[str]:
        """Brings the hidden batch into view if its links were saved, or else deletes it. Returns its learners."""
        if not self._stage.exists():
            return set()
        hashes = self._hashes.read_text(encoding="ascii").split() if self._hashes.exists() else []
        saved = {holder[0].learner for each in hashes if (holder := classes.holder_of(self._database, each))}
        for path in sorted(set(self._stage.iterdir()) - {self._hashes}) if saved else ():
            if os.path.lexists(target := self._folder / path.name):
                raise UserError(
                    "{target} is in the way of links that are ready. Move it, and run this again.", target=target
                )
            self.files.append(path.rename(target))
        shutil.rmtree(self._stage)
        return saved

    def _unused_names(self) -> list[str]:
        batches = ([name.format(f"-{number}" if number > 1 else "") for name in _NAMES] for number in count(1))
        return next(names for names in batches if not any(os.path.lexists(self._folder / name) for name in names))


@contextmanager
def link_folder(database: Database, folder: Path) -> Iterator[LinkFolder]:
    """Waits for any other command that is writing to the folder."""
    with write_errors(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / ".lock", mode=0o600):
            yield LinkFolder(database, folder)


def _write_private(path: Path, content: bytes) -> None:
    with replacing(path, private=True) as new:
        new.write_bytes(content)


def _slip(link: Link) -> Slip:
    member = link.member
    return Slip(member.name, member.student_id, member.lang, link.url, link.site + PATH, link.token)
