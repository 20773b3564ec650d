"""The cache's files: old, damaged, unwritable or shared."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from callers import cached

import stdscrape as ss
from fixtures.server import Reply


def test_a_format_1_entry_opens():
    """Written out by hand, so that a change to the format or the file names fails here."""
    url = "http://127.0.0.1:9/a"
    path = Path("cache", hashlib.sha256(f'["{url}", {{}}]'.encode()).hexdigest())
    path.parent.mkdir()
    record = {"format": 1, "status": 200, "reason": "OK", "headers": [["A", "b"]], "stored": 0, "length": 2}
    path.write_bytes(json.dumps(record).encode() + b"\nhi")
    assert cached(url, offline=True).text == "hi"
    for changed, cause in [({"format": 2}, "newer stdscrape"), ({"length": 3}, "not in the cache")]:
        path.write_bytes(json.dumps({**record, **changed}).encode() + b"\nhi")
        with pytest.raises(ss.ScrapeError, match=cause):
            cached(url, offline=True)


FIRST_RELEASE_ENTRY = (
    b'{"format": 1, "status": 200, "reason": "OK", "headers": [["Server", "BaseHTTP/0.6 Python/3.11.7"], '
    b'["Date", "Sat, 02 Jan 2027 08:50:56 GMT"], ["ETag", "\\"1\\""], ["Content-Type", "text/html; charset=utf-8"]], '
    b'"stored": 1798879856.8659759, "length": 6}\nh\xc3\xa9llo'
)


def test_an_entry_from_the_first_release_opens():
    Path("cache").mkdir()
    Path("cache/d92c45ed40229a4bf9ae53b998c47632effb64c8571118d96691cba7090f3035").write_bytes(
        FIRST_RELEASE_ENTRY
    )
    page = cached("http://127.0.0.1:48211/a?sid=7", offline=True, headers={"From": "me@a.example"})
    assert (page.text, page.headers["etag"]) == ("héllo", '"1"')


def test_an_entry_with_any_byte_changed_is_a_miss(serve):
    server = serve({"/": Reply("right", headers={"Cache-Control": "max-age=60"})})
    with ss.Session(cache="cache") as session:
        first = session.get(server.url)
    [path] = Path("cache").iterdir()
    entry = path.read_bytes()
    for place in range(len(entry)):
        path.write_bytes(entry[:place] + bytes([entry[place] ^ 2]) + entry[place + 1 :])
        try:
            page = cached(server.url, offline=True)
        except ss.FetchError as error:
            assert "not in the cache" in str(error)
        else:  # the last digit of a time may not change its value
            assert (page.status_code, page.text, page.headers["date"]) == (
                200,
                "right",
                first.headers["date"],
            )
    assert (cached(server.url).text, cached(server.url).from_cache) == ("right", True)


def test_an_entry_of_the_wrong_shape_is_a_miss(serve):
    server = serve({"/": "right"})
    cached(server.url)
    [path] = Path("cache").iterdir()
    good = {
        "format": 1,
        "status": 200,
        "reason": "OK",
        "headers": [["Cache-Control", "max-age=60"]],
        "stored": 9e9,
        "length": 5,
    }
    changes = [{name: value} for name in good for value in (None, {}, [1])]
    changes += [
        {"status": 7},
        {"stored": 10**400},
        *({"headers": [pair]} for pair in ("ab", [1, 2], ["ETag", None])),
    ]
    for line in [
        "",
        "[" * 100_000,
        *map(json.dumps, [None, 1, "digest", ["digest"], {}, *({**good, **change} for change in changes)]),
    ]:
        path.write_bytes(line.encode() + b"\nwrong")
        assert cached(server.url).text == "right"


def test_a_cache_that_cannot_be_written_fails_no_fetch(serve, caplog):
    server = serve({"/": "x"})
    cached(server.url)
    [path] = Path("cache").iterdir()
    path.unlink()
    path.mkdir()
    Path("file").touch()
    for folder in ("cache", "file"):
        with ss.Session(cache=folder) as session:
            assert session.get(server.url).text == session.get(server.url).text == "x"
    assert caplog.text.count("not being kept") == 2


def test_threads_share_a_cache_where_an_open_file_cannot_be_replaced(serve, caplog):
    """This can fail only on Windows."""
    server = serve({"/": "x" * 200_000})
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(lambda _: ss.get(server.url, cache="cache").content, range(80)))
    assert ss.get(server.url, cache="cache", offline=True).from_cache
    assert "not being kept" not in caplog.text
