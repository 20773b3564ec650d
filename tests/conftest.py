"""Shared fixtures. With STDSCRAPE_EDITION set to a folder that holds a bundled stdscrape.py, the
tests run against that file and not the package."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EDITION = os.environ.get("STDSCRAPE_EDITION")
sys.path[:0] = [EDITION or str(ROOT), str(ROOT)]
os.environ["PYTHONPATH"] = sys.path[0]

from fixtures.practice import practice_site  # noqa: E402
from fixtures.server import Server  # noqa: E402

collect_ignore = ["bench", *(["test_house.py", "test_bundle.py", "test_docs.py"] if EDITION else [])]
# A run in the background inherits an ignored Ctrl-C, and would pass that on to the commands.
signal.signal(signal.SIGINT, signal.default_int_handler)
COMMAND = [sys.executable, "-m", "stdscrape"]


@pytest.fixture(autouse=True)
def own_folder_and_no_proxy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """Start a server with scripted replies; see fixtures/server.py."""
    with ExitStack() as servers:
        yield lambda routes, **options: servers.enter_context(Server(routes, **options))


@pytest.fixture
def site():
    with practice_site() as server:
        yield server


@pytest.fixture
def cli():
    """Run the command line with its output piped."""

    def run(*words, stdin=b"", **environment):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            input=stdin,
            capture_output=True,
            env={**os.environ, **environment},
            timeout=60,
        )
        done.out, done.err = (text.decode("utf-8", "replace") for text in (done.stdout, done.stderr))
        assert "Traceback" not in done.err
        return done

    return run


@pytest.fixture
def terminal():
    """Run the command line on a terminal, and return what it showed."""
    pty = pytest.importorskip("pty")

    def run(*words):
        reader, writer = pty.openpty()
        shown = b""
        with subprocess.Popen([*COMMAND, *map(str, words)], stdout=writer, stderr=writer):
            os.close(writer)
            try:
                while piece := os.read(reader, 65536):
                    shown += piece
            except OSError:  # how Linux says that the other end has closed
                pass
        os.close(reader)
        return shown.decode().replace("\r\n", "\n")

    return run
