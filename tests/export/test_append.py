"""Files that grow from day to day."""

import csv
import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

import pytest
from commands import sql

import stdscrape as ss
from stdscrape.export.rows import Rows

each_format = pytest.mark.parametrize("path", ["f.csv", "f.tsv", "f.json", "f.jsonl", "f.db"])


def read(path, *names):
    """The named cells of each record, as text."""
    if path == "f.db":
        records = [dict(zip(names, row)) for row in sql(f"SELECT {','.join(names)} FROM records")]
    else:
        with open(path, encoding="utf-8-sig", newline="") as file:
            if path.endswith("sv"):
                records = list(csv.DictReader(file, delimiter="," if path == "f.csv" else "\t"))
            else:
                records = json.load(file) if path == "f.json" else list(map(json.loads, file))
    return [[str(record.get(name) or "") for name in names] for record in records]


@each_format
def test_records_and_columns_are_added(path, request):
    long = 'é\r\n",' * 40_000
    assert ss.save([{"a": long}], path, append=True) == 1
    ss.save([{"b": "y", "a": "x"}] * 2, path, append=True)
    request.addfinalizer(partial(csv.field_size_limit, csv.field_size_limit(10**6)))
    assert read(path, "a", "b") == [[long, ""], ["x", "y"], ["x", "y"]]
    assert os.listdir() == [path]


@each_format
def test_a_key_replaces_the_earlier_record(path):
    ss.save(
        [{"id": 7, "v": "a", "mine": "kept"}, {"id": 420, "v": "b"}, {"id": 7, "v": "c", "mine": "kept"}],
        path,
        key="id",
    )
    ss.save([{"id": "00420", "v": "d"}, {"id": "7", "v": "e"}, {"id": "=1", "v": "f"}], path, key="id")
    ss.save([{"id": "=1", "v": "g"}, {"id": "420"}], path, key="id", escape_formulas=False)
    assert read(path, "id", "v", "mine") == [
        ["7", "e", "kept"],
        ["420", "", ""],
        ["00420", "d", ""],
        ["=1", "g", ""],
    ]


@pytest.mark.parametrize("path", ["f.csv", "f.tsv", "f.db"])
@pytest.mark.parametrize("null", [None, {}])
def test_an_object_that_becomes_null_empties_its_columns(path, null):
    author = {"name": "A", "home": {"town": "B"}}
    ss.save([{"id": number, "author": author} for number in (1, 2, 3, 4)], path, key="id")
    ss.save([{"id": 1, "author": null}], path, key="id")
    ss.save([{"id": 2, "author": {"name": "C", "home": null}}], path, key="id")
    ss.save([{"id": 3, "author": null}, {"id": 5, "author": {"name": "D"}}], path, key="id")
    if path == "f.db":
        header = [column[1] for column in sql("PRAGMA table_info(records)")]
        lines = [[str(cell or "") for cell in row] for row in sql("SELECT * FROM records")]
    else:
        header, *lines = csv.reader(Path(path).read_text("utf-8-sig").replace("\t", ",").splitlines())
    assert header == ["id", "author.name", "author.home.town"]
    assert lines == [["1", "", ""], ["2", "C", ""], ["3", "", ""], ["4", "A", "B"], ["5", "D", ""]]


@each_format
def test_a_run_that_cannot_be_added_leaves_the_file(path):
    def cut_short():
        yield {"id": 2}
        raise ss.IncompleteError("cut short")

    ss.save([{"id": 1}], path)
    before = Path(path).read_bytes()
    with pytest.raises(ss.ScrapeError, match="record 2 has no 'id'"):
        ss.save([{"id": 2}, {"id": None}], path, key="id")
    with pytest.raises(ss.ScrapeError, match="not one of the columns"):
        ss.save([{"id": 2}], path, key="di")
    with pytest.raises(ss.IncompleteError):
        ss.save(cut_short(), path, key="id")
    assert Path(path).read_bytes() == before
    assert sorted(os.listdir()) == sorted([path, path.replace(".", ".partial.")])


@each_format
def test_runs_at_once_lose_nothing(path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: ss.save([{"n": n}], path, append=True), range(1, 13)))
    assert sorted(int(n) for (n,) in read(path, "n")) == list(range(1, 13))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("f.csv", b"", b"\xef\xbb\xbfa,b\r\n1,2\r\n"),
        ("f.csv", b"B ,,a,\n'=x,y,=z,w", b"B ,,a,\n'=x,y,=z,w\n2,,1,\n"),
        ("f.jsonl", b'{"a": 0.10000000000000000001}', b'{"a": 0.10000000000000000001}\n{"a": 1, "b": 2}\n'),
    ],
)
def test_a_file_is_kept_in_kind(path, before, after):
    Path(path).write_bytes(before)
    ss.save([{"a": 1, "b": 2}], path, append=True)
    assert Path(path).read_bytes() == after


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("f.csv", "a,b\né,2\n".encode("cp1252"), "UTF-8"),
        ("f.tsv", "a\tb\n".encode("utf-16-le"), "UTF-8"),
        ("f.csv", b"Report\na,b\n", "line 2"),
        ("f.csv", b"Report,\na,b\n", "not a header"),
        ("f.csv", b'a,b\n1,"cut', "end of data"),
        ("f.jsonl", b'{"a": 1}\n{"a"', "line 2"),
        ("f.json", b'{"a": 1}', "not records"),
        ("f.db", b"a,b\n" * 50, "not a database"),
        ("f.xlsx", b"", "takes a .csv"),
        ("f.md", b"", "takes a .csv"),
    ],
)
def test_a_file_that_cannot_grow_is_refused_with_the_cause(path, content, cause):
    Path(path).write_bytes(content)
    with pytest.raises(ss.ScrapeError, match=cause):
        ss.save([{"a": 1, "b": 2}], path, append=True)
    assert (Path(path).read_bytes(), os.listdir()) == (content, [path])


def test_a_column_that_becomes_mixed_keeps_what_a_person_added():
    ss.save([{"zip": 10115, "price": 1.5}], "f.db")
    sql("ALTER TABLE records ADD COLUMN seen DEFAULT 'no'")
    sql("CREATE INDEX mine ON records (zip)")
    exact = "0.12345678901234567890123"
    ss.save([{"zip": "00420", "price": Decimal(exact)}], "f.db", append=True)
    assert sql("SELECT * FROM records") == [(10115, 1.5, "no"), ("00420", exact, "no")]
    assert sql("SELECT name FROM sqlite_master") == [("records",), ("mine",)]


def test_a_database_column_is_known_in_either_case():
    ss.save([{"Année": 1, "État": "a"}], "f.db", key="État")
    ss.save([{"ANNÉE": 2, "état": "a"}], "f.db", key="état")
    assert sql("SELECT * FROM records") == [(2, "a")]


def test_adding_to_a_database_does_not_read_it_all(monkeypatch):
    ss.save(({"id": n} for n in range(20_000)), "f.db", key="id")
    steps, connect = [], sqlite3.connect

    def counting(*args, **options):
        database = connect(*args, **options)
        database.set_progress_handler(lambda: steps.append(1), 1)
        return database

    monkeypatch.setattr(sqlite3, "connect", counting)
    ss.save([{"id": 19_999, "new": "x"}, {"id": -1}], "f.db", key="id")
    assert 0 < len(steps) < 5000


def appending(path, records, before=""):
    code = f"import stdscrape as ss; {before}\nss.save({records}, {path!r}, key='id')"
    return subprocess.Popen([sys.executable, "-B", "-c", code], stderr=subprocess.PIPE)


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
@pytest.mark.parametrize("at_the_limit", ["SIG_IGN", "SIG_DFL"], ids=["full-disk", "killed"])
@each_format
def test_a_full_disk_or_a_kill_leaves_the_old_file_whole(path, at_the_limit):
    """A write past the limit fails; or, if its signal is not ignored, kills the process there and then."""
    ss.save([{"id": "old", "text": "kept"}], path)
    limit = (
        f"import resource as r, signal as s; s.signal(s.SIGXFSZ, s.{at_the_limit}); "
        "r.setrlimit(r.RLIMIT_CORE, (0, 0)); r.setrlimit(r.RLIMIT_FSIZE, (100_000, 100_000))"
    )
    with appending(path, "[{'id': f'n{n}', 'text': 'x' * 100} for n in range(5000)]", limit) as run:
        said = run.stderr.read()
    assert run.returncode < 0 if at_the_limit == "SIG_DFL" else b"cannot write" in said
    assert read(path, "id", "text") == [["old", "kept"]]
    ss.save([{"id": "new"}], path, key="id")
    assert sorted(read(path, "id")) == [["new"], ["old"]]


@each_format
def test_processes_that_append_at_once_lose_nothing(path):
    runs = [appending(path, f"[{{'id': f'{name}{{n}}'}} for n in range(300)]") for name in "abcd"]
    assert [(run.communicate()[1].decode()[-300:], run.returncode) for run in runs] == [("", 0)] * 4
    assert sorted(read(path, "id")) == sorted([f"{name}{n}"] for name in "abcd" for n in range(300))


def test_wide_records_with_null_objects_take_linear_work(monkeypatch):
    passes, batches = [], Rows.batches
    monkeypatch.setattr(Rows, "batches", lambda rows: passes.append(1) or batches(rows))
    whole = {f"c{n}": {"a": n} for n in range(300)}
    ss.save([{"id": 1, **whole}, {"id": 2, **dict.fromkeys(whole)}], "f.csv", key="id")
    ss.save([{"id": 1, **dict.fromkeys(whole)}], "f.csv", key="id")
    assert read("f.csv", "id", "c7.a") == [["1", ""], ["2", ""]] and len(passes) < 10


@each_format
def test_a_long_stream_keeps_its_types_and_the_last_of_each_key(path):
    day = date(2026, 5, 1)
    ss.save(({"id": n % 900, "n": Decimal(n) / 2, "day": day} for n in range(1, 1200)), path, key="id")
    assert read(path, "id", "n", "day")[:1] == [["1", "450.5", "2026-05-01"]] and len(read(path, "id")) == 900
