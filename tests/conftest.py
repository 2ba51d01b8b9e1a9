import compileall
import gc
import importlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings
from sqlalchemy import make_url
from warm_commands import run_warm

from quizgen.app.banks import open_bank

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # Where Python is told to write no bytecode, each of hundreds of commands would compile quizgen again.
    compileall.compile_dir(Path(importlib.import_module("quizgen").__path__[0]), quiet=2)
    # Tests run one to a core, where NumPy's own threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)
    # Messages would otherwise follow the locale of whoever runs the tests.
    os.environ["QUIZGEN_LANG"] = "en"
    # A background job ignores Ctrl-C, and so would the commands that are tested with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_database(tmp_path, monkeypatch):
    """No test may touch the history of the person who runs it."""
    monkeypatch.setenv("QUIZGEN_DB", str(tmp_path / "quizgen.db"))


@pytest.fixture
def quizgen(tmp_path):
    """Runs the real command in an empty folder."""

    def run(*arguments, stdin="", status=0, **environment):
        arguments = list(map(str, arguments))
        # Some variables are read only as Python starts, and only Linux forks safely with these libraries loaded.
        if any(name.startswith(("PYTHON", "LC_", "LANG", "TZ")) for name in environment) or sys.platform != "linux":
            result = subprocess.run(
                [sys.executable, "-m", "quizgen", *arguments],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                cwd=tmp_path,
                env=os.environ | environment,
                timeout=120,
            )
        else:
            result = run_warm(arguments, stdin, tmp_path, os.environ | environment, timeout=120)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the folder of reference files, ../shared")
    return folder


@pytest.fixture(scope="session")
def oracle():
    """Imports a large second opinion, which CI must have and others may do without."""

    def load(module):
        if os.environ.get("CI"):
            return importlib.import_module(module)
        return pytest.importorskip(module, reason=f"needs {module}: pip install -e '.[oracles]'")

    return load


@pytest.fixture
def write_template(tmp_path):
    """Writes one template into a bank of its own, and loads it."""

    def write(text, name="sample.md"):
        folder = tmp_path / "bank"
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return next(template for template in open_bank([folder]).templates if template.path.name == name)

    return write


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
