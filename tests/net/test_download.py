"""A download resumes only the same file, and spoils nothing that is there."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stdscrape as ss
from fixtures.server import Raw, Reply, redirect

FILE = bytes(range(256)) * 400


def cut_off(etag='"1"'):
    return Raw(
        [f"HTTP/1.1 200 OK\r\nETag: {etag}\r\nContent-Length: {len(FILE)}\r\n\r\n".encode(), FILE[:1000]]
    )


def ranged(content, etag):
    def reply(request):
        if request.headers["If-Range"] != etag:
            return Reply(content, headers={"ETag": etag})
        start = int(request.headers["Range"][6:-1])
        span = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return Reply(content[start:], 206, {"ETag": etag, "Content-Range": span})

    return reply


@pytest.mark.parametrize(
    ("first", "then", "content", "asked"),
    [
        (cut_off(), ranged(FILE, '"1"'), FILE, "bytes=1000-"),
        (cut_off(), ranged(FILE[::-1], '"2"'), FILE[::-1], "bytes=1000-"),
        (cut_off('W/"1"'), ranged(FILE, 'W/"1"'), FILE, None),
    ],
    ids=["unchanged", "changed", "weak"],
)
def test_download_resumes_only_the_same_file(serve, first, then, content, asked):
    server = serve({"/": redirect("/f"), "/f": [first, then]})
    Path("f").write_text("old")
    progress = []
    with ss.Session(retries=0, max_bytes=10) as session:
        with pytest.raises(ss.FetchError, match="cut short"):
            session.download(server.url, "f")
        assert Path("f").read_text() == "old"
        assert (
            session.download(server.url, "f", progress=lambda *now: progress.append(now)).read_bytes()
            == content
        )
    assert (server.requests[-1].headers["Range"], progress[-1]) == (asked, (len(FILE), len(FILE)))
    assert os.listdir() == ["f"]


@pytest.mark.parametrize(
    "wrong", [Reply(status=416), Reply(FILE[5:], 206, {"Content-Range": f"bytes 5-9/{len(FILE)}"})]
)
def test_download_starts_afresh_after_a_wrong_range(serve, waits, wrong):
    with ss.Session() as session:
        assert session.download(serve({"/": [cut_off(), wrong, FILE]}).url, "f").read_bytes() == FILE


def test_download_times_out_only_on_silence(serve):
    head = b"HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n"
    server = serve({"/slow": Raw([head, *[b"x", 0.075] * 8]), "/stuck": Raw([head, 3])})
    with ss.Session(timeout=0.5) as session:
        assert session.download(server.url + "/slow", "f").read_text() == "x" * 8
    with ss.Session(timeout=0.1) as session, pytest.raises(ss.FetchError, match="timed out"):
        session.download(server.url + "/stuck", "g")
    assert not Path("g").exists()


def test_an_error_status_leaves_no_file(serve):
    with ss.Session() as session, pytest.raises(ss.HTTPError):
        session.download(serve({}).url, "f")
    assert os.listdir() == []


def test_download_from_a_server_that_caps_its_ranges(serve):
    def capped(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        piece = FILE[start : start + 9000]
        return Reply(
            piece,
            206,
            {"ETag": '"1"', "Content-Range": f"bytes {start}-{start + len(piece) - 1}/{len(FILE)}"},
        )

    Path("f").touch(0o600)
    with ss.Session(retries=0) as session:
        assert session.download(serve({"/": capped}).url, "f").read_bytes() == FILE
    assert os.name == "nt" or os.stat("f").st_mode & 0o077 == 0


@pytest.mark.parametrize("content", [FILE[::-1] + b"more", FILE[::-1][:5000], b"short"], ids=len)
def test_a_resume_notices_a_changed_length(serve, content):
    def same_etag(request):
        return (
            Reply(status=416)
            if request.headers["Range"] and len(content) < 1000
            else ranged(content, '"1"')(request)
        )

    server = serve({"/": [cut_off(), same_etag]})
    with ss.Session(retries=0) as session:
        with pytest.raises(ss.FetchError, match="cut short"):
            session.download(server.url, "f")
        assert session.download(server.url, "f").read_bytes() == content


def test_a_file_that_never_stops_changing_is_given_up(serve):
    def growing(request):
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        return Reply(
            "x", 206, {"ETag": '"1"', "Content-Range": f"bytes {start}-{start}/{9 + len(server.requests)}"}
        )

    server = serve({"/": growing})
    with ss.Session() as session, pytest.raises(ss.FetchError, match="no file"):
        session.download(server.url, "f")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=202), "202"),
        (Raw([b"HTTP/1.1 202 Accepted\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"]), "202"),
        (redirect("/login?next=/"), "login"),
    ],
)
def test_what_is_not_the_file_spoils_neither_it_nor_its_part(serve, reply, cause):
    server = serve({"/": [cut_off(), reply, ranged(FILE, '"1"')], "/login": "<h1>Log in</h1>"})
    Path("f").write_text("old")
    with ss.Session(retries=0) as session:
        for expected in ("cut short", cause):
            with pytest.raises(ss.FetchError, match=expected):
                session.download(server.url, "f")
        assert Path("f").read_text() == "old"
        assert session.download(server.url, "f").read_bytes() == FILE
    assert server.requests[-1].headers["Range"] == "bytes=1000-"


def test_what_only_looks_wrong_is_the_file(serve):
    routes = {"/empty": "", "/202": Reply("a", 202), "/login": "b", "/pdf": redirect("/auth/fetch")}
    server = serve({**routes, "/auth/fetch": Reply("c", type="application/pdf")})
    with ss.Session() as session:
        assert [session.download(server.url + path, "f.bin").read_text() for path in routes] == [
            "",
            "a",
            "b",
            "c",
        ]


def test_a_second_thread_cannot_download_to_the_same_path(serve):
    server = serve({"/a": FILE, "/b": FILE[::-1]})
    started, may_finish = threading.Event(), threading.Event()

    def pause(done, total):
        started.set()
        may_finish.wait(30)

    with ss.Session() as session, ThreadPoolExecutor() as pool:
        first = pool.submit(session.download, server.url + "/a", "f", progress=pause)
        assert started.wait(30)
        with pytest.raises(ss.ScrapeError, match="another run"):
            session.download(server.url + "/b", "f")
        may_finish.set()
        assert first.result().read_bytes() == FILE
    assert os.listdir() == ["f"]


def downloader(url, path, progress="False", **options):
    """A download in another process, which does not wait before a retry."""
    code = "import time, stdscrape as ss; time.sleep = lambda seconds: None; "
    code += f"ss.Session().download({url!r}, {path!r}, progress={progress})"
    return subprocess.Popen([sys.executable, "-c", code], **{"stdout": subprocess.PIPE, **options})


def test_another_process_holds_a_path_until_it_is_killed(serve):
    server = serve({"/": [cut_off(), ranged(FILE, '"1"')]})
    pause = "lambda done, total: done == 1000 and input('here')"
    with ss.Session() as session:
        with downloader(server.url, "f", pause, stdin=subprocess.PIPE) as other:
            assert other.stdout.read(4) == b"here"
            with pytest.raises(ss.ScrapeError, match="another run"):
                session.download(server.url, "f")
            other.kill()
        assert session.download(server.url, "f").read_bytes() == FILE
    assert (server.requests[-1].headers["Range"], os.listdir()) == ("bytes=1000-", ["f"])


@pytest.mark.skipif(os.name == "nt", reason="POSIX devices")
def test_download_to_stdout(serve):
    server = serve(
        {"/": [cut_off(), ranged(FILE, '"1"')], "/changed": [cut_off(), ranged(FILE[::-1], '"2"')]}
    )
    assert downloader(server.url, "/dev/stdout").communicate()[0] == FILE
    out, error = downloader(server.url + "/changed", "/dev/stdout", stderr=subprocess.PIPE).communicate()
    assert out == FILE[:1000] and b"cannot be resumed" in error
    for mode in ("wb", "ab"):
        with open("out", mode) as file:
            assert downloader(server.url, "/dev/stdout", stdout=file).wait() == 0
    assert (Path("out").read_bytes(), os.listdir()) == (FILE * 2, ["out"])


def test_download_leaves_a_strangers_part_file(serve):
    Path("f.part").write_text("mine")
    with ss.Session() as session, pytest.raises(ss.ScrapeError, match="in the way"):
        session.download(serve({"/": "x"}).url, "f")
    assert Path("f.part").read_text() == "mine"


def test_a_page_in_place_of_the_file_is_refused_with_its_url_once(serve):
    url = serve({"/r.pdf": "<!doctype html><title>Down</title>"}).url + "/r.pdf"
    with ss.Session() as session, pytest.raises(ss.FetchError, match="got a web page") as error:
        session.download(url, "r.pdf")
    assert str(error.value).count(url) == 1 and not Path("r.pdf").exists()
