"""Shared fixtures. With STDSCRAPE_EDITION set to a folder that holds a bundled stdscrape.py, the
tests run against that file and not the package."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
EDITION = os.environ.get("STDSCRAPE_EDITION")
sys.path[:0] = [EDITION or str(ROOT), str(ROOT)]
os.environ["PYTHONPATH"] = sys.path[0]
# Hundreds of tests start Python. Where bytecode is turned off, each would compile the package anew.
if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
    os.environ.setdefault("PYTHONPYCACHEPREFIX", str(ROOT / "build" / "bytecode"))

from fixtures.practice import practice_site  # noqa: E402
from fixtures.server import Server  # noqa: E402

if EDITION:  # the one file stands in for each of the package's modules
    import stdscrape

    for path in (ROOT / "stdscrape").rglob("[a-z]*.py"):
        # So that a test can patch a module's names after `from stdscrape.runs import fetcher`.
        folder = sys.modules.setdefault(".".join(path.parent.relative_to(ROOT).parts), SimpleNamespace())
        if folder is not stdscrape:
            setattr(folder, path.stem, stdscrape)
        sys.modules[".".join(path.relative_to(ROOT).with_suffix("").parts)] = stdscrape

collect_ignore = ["bench", "interop"]
if EDITION:
    collect_ignore += ["test_house.py", "bundle", "test_docs.py", "test_course.py"]
    collect_ignore += ["test_limits.py", "test_mangled_input.py"]
pytest.register_assert_rewrite("sites", "paged_lists")  # helpers whose asserts should show their values
# A run in the background inherits an ignored Ctrl-C, and would pass that on to the commands.
signal.signal(signal.SIGINT, signal.default_int_handler)
COMMAND = [sys.executable, "-m", "stdscrape"]


def as_text(output):
    """A command's output, with the line ends that it would have on Linux."""
    return output.decode("utf-8", "replace").replace(os.linesep, "\n")


@pytest.fixture(autouse=True)
def own_folder_and_no_proxy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def strays(monkeypatch):
    """Stop, and fail, a test that looks up a name or connects to a port that it does not hold.

    This sees the test's own process, and not the commands that it starts.
    """
    found = []
    bound = weakref.WeakValueDictionary()
    older_threads = set(threading.enumerate()) - {threading.current_thread()}
    bind, connect, getaddrinfo = socket.socket.bind, socket.socket.connect, socket.getaddrinfo

    def refuse(target):
        if threading.current_thread() not in older_threads:  # an earlier test's is not this one's fault
            found.append(target)
        raise ConnectionRefusedError(f"{target} is not a server that this test started")

    def recording_bind(self, address):
        bind(self, address)
        bound[self.getsockname()[:2]] = self

    def guarded_connect(self, address):
        if isinstance(address, tuple):  # and not a path, by which multiprocessing reaches its own server
            holder = bound.get(address[:2])
            if holder is None or holder.fileno() == -1:  # once closed, the port is anyone's
                refuse(address)
        connect(self, address)

    def guarded_getaddrinfo(host, *args, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in ("127.0.0.1", "localhost"):
            refuse(name)
        return getaddrinfo("127.0.0.1", *args, **options)  # localhost is also ::1, where we hold no port

    monkeypatch.setattr(socket.socket, "bind", recording_bind)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    monkeypatch.setattr(socket, "getaddrinfo", guarded_getaddrinfo)
    return found


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Judge before the servers stop, as a crawl that was left may still have a request to make."""
    result = yield
    assert not item.funcargs["strays"], "tests contact only loopback servers that they start"
    return result


@pytest.fixture
def serve(strays):
    """Start a server with scripted replies; see fixtures/server.py."""
    with ExitStack() as servers:
        yield lambda routes, **options: servers.enter_context(Server(routes, **options))


@pytest.fixture
def site(strays):
    with practice_site() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """Record the waits before retries, and skip them."""
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


@pytest.fixture
def cli():
    """Run the command line as a process, with its output piped. `commands.run` is quicker."""

    def run(*words, stdin=b"", **environment):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            input=stdin,
            capture_output=True,
            env={**os.environ, **environment},
            timeout=60,
        )
        done.out, done.err = as_text(done.stdout), as_text(done.stderr)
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
