"""Run a command or a script, and read the files that it wrote."""

import csv
import io
import logging
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import as_text

from stdscrape.cli.main import main

QUICK = ["--delay", "0", "--retries", "0"]


def run(*words, stdin=b""):
    """The command line in this process, which is much quicker than the `cli` fixture's new one."""
    log = logging.getLogger("stdscrape")
    given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), "utf-8")
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    level = log.level
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "stdin", given)
        patch.setattr(log, "handlers", [])
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:  # how --help ends
            status = stop.code
        finally:
            log.setLevel(level)
    out, err = (as_text(stream.buffer.getvalue()) for stream in (out, err))
    return SimpleNamespace(returncode=status, out=out, err=err)


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, timeout=60, **options)


def names_in(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return [row["name"] for row in csv.DictReader(file)]


def visible(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir() if path.name[0] != "."}


def sql(statement, path="f.db"):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def warnings_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
