import os
from uuid import uuid4

import pytest
from sqlalchemy import make_url


@pytest.fixture(scope="session")
def administrator():
    """A connection to the PostgreSQL server that the tests may make databases on."""
    if not (address := os.environ.get("QUIZGEN_TEST_POSTGRES")):
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("needs a PostgreSQL server's URL in QUIZGEN_TEST_POSTGRES: see docs/architecture.md")
    import psycopg

    with psycopg.connect(address, autocommit=True) as connection:
        yield connection


@pytest.fixture
def postgresql(administrator):
    """The URL of an empty database, which sorts text as English does, unlike SQLite."""
    name = f"quizgen_test_{uuid4().hex}"
    administrator.execute(
        f"CREATE DATABASE {name} TEMPLATE template0 ENCODING UTF8 LOCALE 'C' LOCALE_PROVIDER icu ICU_LOCALE en"
    )
    yield make_url(os.environ["QUIZGEN_TEST_POSTGRES"]).set(database=name).render_as_string(hide_password=False)
    administrator.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql")
    return str(tmp_path / "a folder" / "100% my history #1.db")
