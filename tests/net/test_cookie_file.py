"""Cookies kept in a cookies.txt."""

import os
from pathlib import Path

import pytest
from commands import run
from sites import echo_cookies

import stdscrape as ss
from fixtures.server import Reply


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7",
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t 7\t\n",
        "\ufeff# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t\tid\t7\r\n",
        ".127.0.0.1\ttrue\t/\tfalse\t9999999999.5\tid\t7\n127.0.0.1\tFALSE\t/\tFALSE\t1\told\t1\n",
        "127.0.0.1\tFALSE\t/\tFALSE\t-1\tid\t7\n127.0.0.1\tFALSE\t/\tTRUE\t0\tsecure\n",
    ],
)
def test_cookies_are_read_as_tools_write_them(serve, text):
    Path("c.txt").write_bytes(text.encode())
    assert ss.get(serve({"/": echo_cookies}).url, cookies="c.txt").text == "id=7"


@pytest.mark.parametrize("content", [b"a,b\n1,secret\n", b"# Notes\n", "a\tTRUE".encode("utf-16"), b"[]"])
def test_another_kind_of_file_is_refused(site, content):
    Path("c.txt").write_bytes(content)
    done = run("get", site.url + "/login", "--cookies", "c.txt")
    assert done.returncode == 1 and "not a cookies.txt" in done.err and "secret" not in done.err
    assert Path("c.txt").read_bytes() == content


def test_the_file_is_private_and_current_and_may_be_shared(serve):
    server = serve({"*": lambda request: Reply(headers={"Set-Cookie": request.query["c"]})})
    other = "#HttpOnly_.example.org\tTRUE\t/\tTRUE\t0\tx\t1"
    Path("c.txt").write_text(other)
    first, second = ss.Session(cookies="c.txt"), ss.Session(cookies="c.txt")
    for session, cookie in [(first, "a=1"), (second, "b=2"), (first, "t\tab=3"), (first, "a=; Max-Age=0")]:
        session.get(server.url, params={"c": cookie})
    assert Path("c.txt").read_text().splitlines()[1:] == [other, "127.0.0.1\tFALSE\t/\tFALSE\t0\tb\t2"]
    assert os.name == "nt" or os.stat("c.txt").st_mode & 0o777 == 0o600


def test_wget_writes_a_port_after_the_host(serve):
    url = serve({"/": echo_cookies}).url
    Path("c.txt").write_text(f"# HTTP Cookie File\n{url.split('/')[2]}\tFALSE\t/\tFALSE\t0\tid\t7\n")
    assert ss.get(url, cookies="c.txt").text == "id=7"


def test_an_odd_line_is_reported_and_the_rest_are_used(serve, caplog):
    Path("c.txt").write_text("\tFALSE\t/\tFALSE\t0\todd\tsecret\n127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\n")
    assert ss.get(serve({"/": echo_cookies}).url, cookies="c.txt").text == "id=7"
    assert "line 1 is not" in caplog.text and "secret" not in caplog.text


def test_saving_keeps_every_other_line(serve):
    lines = [
        "# HTTP Cookie File",
        "# My own note",
        "example.test\tFALSE\t/\tFALSE\t0\tid\tfor-host",
        ".example.test\tTRUE\t/\tFALSE\t0\tid\tfor-domain",
        "example.test:8080\tFALSE\t/\tFALSE\t0\tport\t1",
        "\tFALSE\t/\tFALSE\t0\todd\t1",
    ]
    Path("c.txt").write_text("\n".join(lines))
    with ss.Session(cookies="c.txt") as session:
        session.get(serve({"/": Reply(headers={"Set-Cookie": "a=1"})}).url)
        assert [cookie.name for cookie in session.cookies].count("id") == 2
    assert Path("c.txt").read_text().splitlines() == [*lines, "127.0.0.1\tFALSE\t/\tFALSE\t0\ta\t1"]
