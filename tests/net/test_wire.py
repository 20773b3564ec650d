"""Odd, broken, slow and huge replies, and uploads that meet trouble."""

import gzip
import threading
import zlib

import pytest

import stdscrape as ss
from fixtures.server import AUTHORITY, Raw, Reply

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


def packed(body, coding="gzip"):
    return Reply(body, headers={"Content-Encoding": coding})


@pytest.mark.parametrize(
    "reply",
    [
        packed(gzip.compress(b"hello")),
        packed(gzip.compress(b"hel") + gzip.compress(b"lo") + b"\0junk"),
        packed(zlib.compress(b"hello"), "deflate"),
        packed(zlib.compress(b"hello")[2:-4], "deflate"),
        packed(b"hello", "UTF-8"),
        Raw([CHUNKED, b"3;x=y\r\nhel\r", 0.01, b"\n2\r\nlo\r\n0\r\nTrailer: 1\r\n\r\n"]),
        Raw([b"HTTP/1.0 200\n\nhello"]),
        Raw([b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n", OK, b"\r\nhello"]),
        Raw(
            [OK, b"A: 1\r\n" * 500, b"Bad Name: x\r\n folded\r\nno colon\r\nContent-Length: 5\r\n\r\nhello!"]
        ),
    ],
    ids="gzip members deflate raw-deflate odd-coding chunks http-1.0 early-hints odd-headers".split(),
)
def test_odd_replies_are_read(serve, reply):
    server = serve({"/": reply})
    with ss.Session(retries=0) as session:
        assert [session.get(server.url).text for _ in range(2)] == ["hello"] * 2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw([OK, b"Content-Length: 9\r\n\r\nhello"]), "cut short"),
        (Raw([CHUNKED, b"5\r\nhello\r\n"]), "cut short"),
        (Raw([OK, b"A: b"]), "cut short"),
        (packed(gzip.compress(b"hello")[:-6]), "cut short"),
        (packed(gzip.compress(b"hello")[:-8] + bytes(8)), "damaged"),
        (packed(b"x", "br"), "compressed with br"),
        (Raw([CHUNKED, b"-1\r\nhello"]), "broken size"),
        (Raw([OK, b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nab"]), "Content-Length"),
        (Raw([b"SSH-2.0-server\r\n"], close=False), "not HTTP"),
    ],
)
def test_a_broken_reply_is_never_a_page(serve, reply, cause):
    server = serve({"/": reply})
    with pytest.raises(ss.FetchError, match=f"{server.url}/: .*{cause}"):
        ss.get(server.url, retries=0)


@pytest.mark.parametrize("start", [[], [OK, b"A: "], [OK, b"\r\n"]], ids=["silence", "headers", "body"])
def test_timeout_is_a_deadline(serve, start):
    server = serve({"/": Raw([*start, *([b"x", 0.05] * 60 if start else [3])])})
    with pytest.raises(ss.FetchError, match="timed out after 0.2 s"):
        ss.get(server.url, timeout=0.2)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        Reply(bytes(2000)),
        packed(gzip.compress(bytes(10**7))),
        Raw([OK, b"\r\n", bytes(2000)]),
        Raw([OK, b"A: " + b"b" * 2_000_000]),
    ],
    ids=["length", "bomb", "until-close", "headers"],
)
def test_a_reply_past_the_size_limit_is_refused(serve, reply):
    with pytest.raises(ss.LimitError, match="over 1,000"):
        ss.get(serve({"/": reply}).url, max_bytes=1000)


def test_a_redirects_endless_body_is_not_read(serve):
    endless = Raw([b"HTTP/1.1 302 Found\r\nLocation: /b\r\n\r\n", *[b"x", 0.1] * 50])
    assert ss.get(serve({"/": endless, "/b": "end"}).url, timeout=2).text == "end"


def test_head_and_no_content_have_no_body(serve):
    server = serve({"/": "hello", "/none": Raw([b"HTTP/1.1 204 No Content\r\n\r\n"], close=False)})
    with ss.Session(timeout=2) as session:
        assert session.request("HEAD", server.url).content == session.get(server.url + "/none").content == b""
        assert session.get(server.url).text == "hello"


def in_chunks(body):
    return b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (b"Transfer-Encoding: gzip, chunked", in_chunks(gzip.compress(b"hello"))),
        (b"Transfer-Encoding: GZIP\r\nContent-Length: 2", gzip.compress(b"hello")),
        (b"Transfer-Encoding: chunked\r\nContent-Length: 99", in_chunks(b"hello")),
        (b"Transfer-Encoding: chunked\r\nContent-Length: junk", in_chunks(b"hello")),
    ],
    ids=["gzip in chunks", "gzip until close", "wrong length", "junk length"],
)
def test_transfer_encoding_is_undone_and_overrides_a_length(serve, head, body):
    url = serve({"/": Raw([OK + head + b"\r\n\r\n" + body])}).url
    with ss.Session() as session:
        assert session.get(url).content == session.download(url, "a.gz").read_bytes() == b"hello"


@pytest.mark.parametrize("certificate", [None, "good.pem"])
@pytest.mark.parametrize("hangs_up", [True, False])
def test_an_upload_that_is_refused_early(serve, certificate, hangs_up):
    server, done = serve({}, certificate=certificate), threading.Event()

    class Refuser(server.handler_class()):
        def answer(self):
            self.send(Raw([b"HTTP/1.1 413 Too Large\r\nContent-Length: 3\r\n\r\nbig"]))
            done.wait(0 if hangs_up else 30)

    server._server.RequestHandlerClass = Refuser
    reply = ss.post(server.url, data=bytes(30_000_000), ca_file=AUTHORITY, timeout=20, check=False)
    done.set()
    assert (reply.status_code, reply.text) == (413, "big")


@pytest.mark.parametrize("certificate", [None, "good.pem"])
def test_an_upload_outlasts_a_slow_reader(serve, certificate):
    server, body = serve({"/": "ok"}, certificate=certificate), bytes(range(251)) * 80_000

    class Slow(server.handler_class()):
        def answer(self):
            self.send(Raw([b"HTTP/1.1 100 Continue\r\n\r\n", 0.6]))
            super().answer()

    server._server.RequestHandlerClass = Slow
    assert ss.post(server.url, data=body, ca_file=AUTHORITY).text == "ok"
    assert hash(server.requests[0].body) == hash(body)
