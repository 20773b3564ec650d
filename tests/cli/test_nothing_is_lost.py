"""Digits, long texts and large pages reach the file. Killed runs and full disks leave no mess."""

import os
import re
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from apps import serving
from commands import QUICK, python, run, sql

import stdscrape as ss
from stdscrape import files
from stdscrape.runs import fetcher

JSON = {"Content-Type": "application/json"}
NUMBERS = '[{"sum": 12345678901234567.89, "share": 1.123456789012345678, "far": 1e999999999}]'


def texts_in(workbook):
    with zipfile.ZipFile(workbook) as archive:
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    return [[text.text for text in row.iterfind(".//{*}t")] for row in sheet.iterfind(".//{*}row")]


@pytest.mark.parametrize("command", [["get", "--path", "."], ["records"]])
@pytest.mark.parametrize("extension", ["csv", "tsv", "json", "jsonl", "md", "xlsx", "db"])
def test_json_numbers_keep_their_digits(command, extension):
    with serving({"/": (200, JSON, NUMBERS)}) as site:
        assert run(*command, site, "-o", f"f.{extension}").returncode == 0
    readers = {"xlsx": texts_in, "db": lambda name: sql("SELECT * FROM records")}
    held = str(readers.get(extension, Path.read_bytes)(Path(f"f.{extension}")))
    assert "12345678901234567.89" in held and "1.123456789012345678" in held and "1e999999999" in held


def test_scrape_gives_decimals_and_a_response_gives_floats():
    with serving({"/": (200, JSON, '[{"price": 1.10}]')}) as site:
        assert repr(list(ss.scrape(site))) == repr([{"price": Decimal("1.10")}])
        assert ss.get(site).json() == [{"price": 1.1}]


def test_a_cursor_keeps_its_digits():
    def app(request):
        is_second = request.body == '{"after": 1700000000.123456789}'
        return (
            200,
            JSON,
            '{"rows": [{"n": 2}]}' if is_second else '{"rows": [{"n": 1}], "to": 1700000000.123456789}',
        )

    with serving(app) as site:
        job = ss.scrape(site, "rows", next="to", param="after", data='{"after": 0}', delay=0)
        assert list(job) == [{"n": 1}, {"n": 2}]


def test_one_long_article_in_a_workbook():
    lines = [
        f"On day {n} the harbour board met again, and talked at length about the wall." for n in range(600)
    ]
    pages = {"/": '<a href="/p/1">1</a> <a href="/p/2">2</a>'}
    for number, length in (1, 8), (2, 600):
        pages[f"/p/{number}"] = f"<article><h1>Part {number}</h1><p>" + "<p>".join(lines[:length])
    with serving(pages) as site:
        done = run("crawl", site, "--match", "/p/", "--article", *QUICK, "--per-host", "1", "-o", "f.xlsx")
    header, short, long = texts_in("f.xlsx")
    assert done.returncode == 0 and header[-1] == "text (2)" and "'text (2)'" in done.err
    assert lines[7] in short[-1] and "\n".join(lines) in long[-2] + long[-1]


@pytest.mark.parametrize("words, status", [([], 1), (["--max-bytes", "100000000"], 0)])
def test_raising_max_bytes_lets_a_large_page_in(monkeypatch, words, status):
    monkeypatch.setattr(fetcher, "MAX_PAGE_BYTES", 1000)
    with serving({"/": "<title>Big</title>" + "word " * 400}) as site:
        done = run("crawl", site, *QUICK, *words)
    assert (done.returncode, "raise max_bytes" in done.err, "Big" in done.out) == (status, status, not status)


def test_a_draft_is_removed_once_its_run_is_killed():
    code = f"from {files.__name__} import replacing\nwith replacing('a.csv'): print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        hidden = os.listdir()
        ss.save([{"a": 1}], "b.csv")
        assert hidden and set(os.listdir()) == {*hidden, "b.csv"}
        other.kill()
        other.wait()
    ss.save([{"a": 1}], "b.csv")
    assert os.listdir() == ["b.csv"]


def test_no_draft_is_removed_where_there_are_no_locks(monkeypatch):
    monkeypatch.setattr(files, "_take_lock", lambda name: os.open(name, os.O_RDWR | os.O_CREAT))
    with files.replacing("a.csv") as draft:
        ss.save([{"a": 1}], "b.csv")
        assert os.path.exists(draft)


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size")
@pytest.mark.parametrize("room", [0, 2000])
@pytest.mark.parametrize(
    "action",
    [
        *(f"ss.save(rows, 'f.{kind}')" for kind in ["csv", "json", "jsonl", "md", "xlsx", "db"]),
        "ss.Session().download(site, 'f.bin')",
        "with ss.Session(cookies='c.txt') as session: session.get(site)",
        "list(ss.Crawler(site, state='s.db', delay=0))",
    ],
)
def test_a_full_disk_is_a_scrape_error(action, room):
    with serving({"/": (200, {"Set-Cookie": "a=" + "b" * 3000}, "x" * 50_000)}) as site:
        done = python(
            "import sys; sys.dont_write_bytecode = True\n"  # the limit would cut .pyc files short
            f"import resource, stdscrape as ss; site = {site!r}; rows = [{{'a': str(7**n)}} for n in range(200)]\n"
            f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n{action}"
        )
    assert re.match(rb"stdscrape.(errors.)?(Scrape|Fetch)Error: .*cannot", done.stderr.splitlines()[-1])
    assert not [name for name in os.listdir() if name.startswith(".stdscrape")]
