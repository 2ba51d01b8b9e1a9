"""What is wrong with a database, as an error that says what to do about it."""

from sqlalchemy.exc import DBAPIError

from quizgen.model.errors import UserError
from quizgen.model.phrases import Message

ELSEWHERE = Message("choose another database with --db or QUIZGEN_DB")


def damage(name: str) -> UserError:
    return UserError(
        "The database {name} is damaged or is not a quizgen database. It has been left as it is. "
        "Restore a backup, or {alternative}.",
        name=name,
        alternative=ELSEWHERE,
    )


def failure(name: str, error: DBAPIError) -> UserError:
    """The driver's error, reworded."""
    first_line = str(error.orig).partition("\n")[0]
    cause = " ".join(first_line.rpartition("failed: ")[2].removeprefix("FATAL:").split())
    if getattr(error.orig, "pgconn", None) or error.connection_invalidated:
        return UserError(
            "The database {name} cannot be reached ({cause}). "
            "Check that its server is running, and the address, user and password.",
            name=name,
            cause=cause,
        )
    # Names such as SQLITE_IOERR_WRITE have the kind of error second.
    match getattr(error.orig, "sqlite_errorname", "_").split("_")[1]:
        case "NOTADB" | "CORRUPT":
            return damage(name)
        case "READONLY":
            return UserError(
                "The database {name} is read-only, so nothing was saved. "
                "Make it and its folder writable, or {alternative}.",
                name=name,
                alternative=ELSEWHERE,
            )
        case "CANTOPEN":
            return UserError(
                "The database {name} cannot be opened. "
                "Check that it is a file in a folder that you can write to, or {alternative}.",
                name=name,
                alternative=ELSEWHERE,
            )
        case "FULL":
            return UserError(
                "The database {name} is on a full disk, so nothing was saved. Free some space and try again.", name=name
            )
        case "IOERR":
            return UserError(
                "The database {name} could not be read or written, so nothing was saved. "
                "Check that its disk has space and try again.",
                name=name,
            )
        case "BUSY":
            return UserError(
                "The database {name} is locked by another program, so nothing was saved. "
                "Close that program and try again.",
                name=name,
            )
    return UserError(
        "The database {name} cannot be used ({cause}). Put that right, or {alternative}.",
        name=name,
        cause=cause,
        alternative=ELSEWHERE,
    )
