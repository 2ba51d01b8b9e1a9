"""Alembic migrations. Alembic is slow to import, so the revisions are listed here and it loads only to run one."""

from pathlib import Path

from sqlalchemy import Connection

REVISIONS = ("0001", "0002", "0003")
"""Oldest first. Add each new file of `versions` here."""


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
