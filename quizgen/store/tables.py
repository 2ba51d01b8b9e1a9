"""Today's schema. A change here needs a migration that makes the same change; a test compares the two."""

from sqlalchemy import BigInteger, Column, Date, ForeignKey, Index, Integer, MetaData, String, Table, Text

from quizgen.store.names import MAX_ID_LENGTH

# Ids break ties in the order of replay, which must not depend on a server's locale.
_SORTED_ID = String(MAX_ID_LENGTH).with_variant(String(MAX_ID_LENGTH, collation="C"), "postgresql")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)

learners = Table(
    "learners",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String(200), nullable=False, unique=True),
)

log = Table(
    "log",
    metadata,
    # The order of arrival in this database.
    Column("serial", Integer, primary_key=True),
    Column("id", _SORTED_ID, nullable=False),
    Column("learner_id", ForeignKey("learners.id"), nullable=False),
    # The order of replay: microseconds since 1970, raised where needed to follow the learner's previous entry.
    # It keeps order when the clock goes back, and interleaves the logs of two machines.
    Column("position", BigInteger, nullable=False),
    Column("kind", String(20), nullable=False),
    Column("day", Date, nullable=False),
    # Copied from the entry, to find it by. Mistake ids are separated by spaces.
    Column("sitting", String(MAX_ID_LENGTH)),
    Column("undoes", String(MAX_ID_LENGTH)),
    Column("mistakes", Text),
    # The whole entry as JSON.
    Column("entry", Text, nullable=False),
    Index("ix_log_id", "learner_id", "id", unique=True),
    Index("ix_log_position", "learner_id", "position", "id"),
    Index("ix_log_sitting", "sitting"),
    Index("ix_log_undoes", "learner_id", "undoes"),
    Index("ix_log_serial", "learner_id", "serial"),
)

# A cache of the log: the state after each of the last few entries. Deleting its rows loses nothing.
states = Table(
    "states",
    metadata,
    Column("learner_id", ForeignKey("learners.id"), primary_key=True),
    Column("rules", String(64), primary_key=True),
    Column("last_serial", Integer, primary_key=True),
    Column("state", Text, nullable=False),
)

# Sittings under way in a browser, kept here so that any server process can take the next request.
sittings = Table(
    "sittings",
    metadata,
    Column("learner_id", ForeignKey("learners.id", ondelete="CASCADE"), primary_key=True),
    Column("id", String(MAX_ID_LENGTH), primary_key=True),
    # Counts the learner's saves, so that the latest is known whatever the servers' clocks say.
    Column("turn", BigInteger, nullable=False),
    Column("progress", Text, nullable=False),
)

mocks = Table(
    "mocks",
    metadata,
    Column("learner_id", ForeignKey("learners.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    # Microseconds since 1970. Null once the mock is marked or abandoned.
    Column("deadline", BigInteger),
    # Each is JSON. The score is copied from the state, to list marked mocks by.
    Column("score", Text),
    Column("state", Text, nullable=False),
    Index("ix_mocks_deadline", "deadline"),
)

secrets = Table(
    "secrets",
    metadata,
    Column("name", String(50), primary_key=True),
    Column("value", String(200), nullable=False),
)

classes = Table(
    "classes",
    metadata,
    Column("name", String(200), primary_key=True),
    Column("url", Text, nullable=False),
    Column("lang", String(20), nullable=False),
    # Each a JSON list, or null for all.
    Column("topics", Text, nullable=False),
    Column("units", Text, nullable=False, server_default="null"),
)

# Everyone who may sign in. An id is never used twice, so an old page cannot act on a newcomer.
members = Table(
    "members",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("learner", String(200), nullable=False, unique=True),
    Column("role", String(20), nullable=False),
    Column("class_name", ForeignKey("classes.name")),
    Column("name", Text, nullable=False),
    Column("student_id", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("lang", String(20), nullable=False),
    Column("token_hash", String(64), unique=True),
    sqlite_autoincrement=True,
)

# Recent attempts, so that the limit on them holds across server processes.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", String(64), nullable=False),
    Column("second", BigInteger, nullable=False),
    Index("ix_sign_ins_source", "source"),
)
