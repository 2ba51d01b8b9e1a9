"""The units that a class has open. Existing classes have them all."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("classes", Column("units", Text, nullable=False, server_default="null"))
