"""Mock exams, under way and marked."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKeyConstraint, Integer, PrimaryKeyConstraint, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "mocks",
        Column("learner_id", Integer, nullable=False),
        Column("number", Integer, nullable=False),
        Column("deadline", BigInteger),
        Column("score", Text),
        Column("state", Text, nullable=False),
        PrimaryKeyConstraint("learner_id", "number", name="pk_mocks"),
        ForeignKeyConstraint(["learner_id"], ["learners.id"], name="fk_mocks_learner_id", ondelete="CASCADE"),
    )
    op.create_index("ix_mocks_deadline", "mocks", ["deadline"])
