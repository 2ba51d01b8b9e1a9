"""Learners, their log and its cache."""

from alembic import op
from sqlalchemy import BigInteger, Column, Date, ForeignKeyConstraint, Integer, String, Text
from sqlalchemy import PrimaryKeyConstraint as PrimaryKey
from sqlalchemy import UniqueConstraint as Unique

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "learners",
        Column("id", Integer),
        Column("name", String(200), nullable=False),
        PrimaryKey("id", name="pk_learners"),
        Unique("name", name="uq_learners_name"),
    )
    op.create_table(
        "log",
        Column("serial", Integer),
        Column("id", String(200).with_variant(String(200, collation="C"), "postgresql"), nullable=False),
        Column("learner_id", Integer, nullable=False),
        Column("position", BigInteger, nullable=False),
        Column("kind", String(20), nullable=False),
        Column("day", Date, nullable=False),
        Column("sitting", String(200)),
        Column("undoes", String(200)),
        Column("mistakes", Text),
        Column("entry", Text, nullable=False),
        PrimaryKey("serial", name="pk_log"),
        ForeignKeyConstraint(["learner_id"], ["learners.id"], name="fk_log_learner_id"),
    )
    op.create_index("ix_log_id", "log", ["learner_id", "id"], unique=True)
    op.create_index("ix_log_position", "log", ["learner_id", "position", "id"])
    op.create_index("ix_log_sitting", "log", ["sitting"])
    op.create_index("ix_log_undoes", "log", ["learner_id", "undoes"])
    op.create_index("ix_log_serial", "log", ["learner_id", "serial"])
    op.create_table(
        "states",
        Column("learner_id", Integer),
        Column("rules", String(64), nullable=False),
        Column("last_serial", Integer, nullable=False),
        Column("state", Text, nullable=False),
        PrimaryKey("learner_id", "rules", "last_serial", name="pk_states"),
        ForeignKeyConstraint(["learner_id"], ["learners.id"], name="fk_states_learner_id"),
    )
    op.create_table(
        "sittings",
        Column("learner_id", Integer),
        Column("id", String(200), nullable=False),
        Column("turn", BigInteger, nullable=False),
        Column("progress", Text, nullable=False),
        PrimaryKey("learner_id", "id", name="pk_sittings"),
        ForeignKeyConstraint(["learner_id"], ["learners.id"], name="fk_sittings_learner_id", ondelete="CASCADE"),
    )
    op.create_table(
        "secrets",
        Column("name", String(50), nullable=False),
        Column("value", String(200), nullable=False),
        PrimaryKey("name", name="pk_secrets"),
    )
    op.create_table(
        "classes",
        Column("name", String(200), nullable=False),
        Column("url", Text, nullable=False),
        Column("lang", String(20), nullable=False),
        Column("topics", Text, nullable=False),
        PrimaryKey("name", name="pk_classes"),
    )
    op.create_table(
        "members",
        Column("id", Integer),
        Column("learner", String(200), nullable=False),
        Column("role", String(20), nullable=False),
        Column("class_name", String(200)),
        Column("name", Text, nullable=False),
        Column("student_id", Text, nullable=False),
        Column("email", Text, nullable=False),
        Column("lang", String(20), nullable=False),
        Column("token_hash", String(64)),
        PrimaryKey("id", name="pk_members"),
        Unique("learner", name="uq_members_learner"),
        Unique("token_hash", name="uq_members_token_hash"),
        ForeignKeyConstraint(["class_name"], ["classes.name"], name="fk_members_class_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sign_ins",
        Column("id", Integer),
        Column("source", String(64), nullable=False),
        Column("second", BigInteger, nullable=False),
        PrimaryKey("id", name="pk_sign_ins"),
    )
    op.create_index("ix_sign_ins_source", "sign_ins", ["source"])
