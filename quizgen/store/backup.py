"""The copy of a SQLite file that is made before its schema changes."""

import glob
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from quizgen.model.errors import UserError


def backups_of(file: Path) -> list[Path]:
    return sorted(file.parent.glob(f"{glob.escape(file.name)}.[0-9][0-9][0-9][0-9]-????????-??????.bak"))


def back_up(file: Path, revision: str) -> None:
    """Copies the file, whose schema is at `revision`. The caller holds the write lock and has written nothing yet."""
    backup = file.with_name(f"{file.name}.{revision}-{datetime.now():%Y%m%d-%H%M%S}.bak")
    partial = file.with_name(f"{file.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        # Not a file copy: closing any other handle on the file would drop this process's POSIX locks.
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
        partial.replace(backup)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise UserError(
            "The database {file} needs upgrading, but its backup could not be written ({error}). It has "
            "been left as it is. Check that its folder is writable and has room for a copy.",
            file=file,
            error=error,
        ) from None
