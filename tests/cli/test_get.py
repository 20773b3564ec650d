"""`get` sends what it is given, and keeps the reply as it came."""

import json
import zipfile
from pathlib import Path

from commands import QUICK, run
from sites import as_json

from fixtures.server import Reply


def test_get_sends_its_options_and_gives_the_bytes_as_they_came(cli, serve):
    server = serve({"/": b"\x89PNG\r\n\x1b"})
    assert (
        cli("get", server.url, "--data", "a=é &", "-H", "X-A: b", "--auth", "t").stdout == b"\x89PNG\r\n\x1b"
    )
    sent = server.requests[0]
    assert (sent.body, sent.headers["X-A"], sent.headers["Authorization"]) == (
        b"a=%C3%A9+%26",
        "b",
        "Bearer t",
    )
    cli("get", server.url, "-o", "a.png")
    cli("get", server.url, "--cache", "c")
    assert (
        Path("a.png").read_bytes()
        == cli("get", server.url, "--cache", "c", "--offline").stdout
        == b"\x89PNG\r\n\x1b"
    )
    assert len(server.requests) == 3


def test_an_empty_202_is_not_the_file(serve):
    Path("a.pdf").write_bytes(b"%PDF-1.4 good")
    assert run("get", serve({"/a.pdf": Reply("", 202)}).url + "/a.pdf", *QUICK, "-o", "a.pdf").returncode == 1
    assert Path("a.pdf").read_bytes() == b"%PDF-1.4 good"


def test_get_does_not_glue_replies_into_one_file(serve):
    server = serve({"/api": lambda request: as_json([n for n in [int(request.query["page"])] if n < 3])})
    first, second = (f"{server.url}/api?page={n}" for n in (1, 2))
    for sources in ([first, second], [first, "--page-param", "page"]):
        assert run("get", *sources, *QUICK, "-o", "out.txt").returncode == 2
        assert not Path("out.txt").exists()
        assert run("get", *sources, *QUICK, "-o", "out.json").returncode == 0
        assert [row["value"] for row in json.loads(Path("out.json").read_text())] == [1, 2]


def test_get_does_not_write_json_under_the_name_xlsx(serve):
    workbook = Reply(b"PK\x03\x04 sheets", type="application/octet-stream")
    server = serve({"/api": as_json([{"name": "Cup"}]), "/book": workbook})
    assert run("get", server.url + "/api", "-o", "out.xlsx").returncode == 0
    with zipfile.ZipFile("out.xlsx") as archive:
        assert b"Cup" in b"".join(map(archive.read, archive.namelist()))
    assert run("get", server.url + "/book", "-o", "book.xlsx").returncode == 0
    assert Path("book.xlsx").read_bytes() == workbook.body
