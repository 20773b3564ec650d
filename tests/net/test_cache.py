"""What the cache keeps, for whom, and for how long."""

import gzip
import itertools
import os
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from callers import cached
from sites import echo_cookies

import stdscrape as ss
from fixtures.server import Raw, Reply, redirect


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_a_stale_entry_is_used_only_if_the_server_confirms_it(serve, validator, condition):
    version = ["1"]

    def page(request):
        status = 304 if request.headers[condition] == version[0] else 200
        return Reply(version[0] * (status == 200), status, {validator: version[0]})

    server = serve({"/": page})
    replies = [cached(server.url), cached(server.url)]
    version[0] = "2"
    replies.append(cached(server.url))
    assert [(reply.status_code, reply.text, reply.from_cache) for reply in replies] == [
        (200, "1", False),
        (200, "1", True),
        (200, "2", False),
    ]


@pytest.mark.parametrize(
    ("headers", "requests", "files"),
    [
        ({"Cache-Control": "max-age=60"}, 1, 1),
        ({"Cache-Control": "max-age=60", "Age": "99"}, 2, 1),
        ({"Cache-Control": "max-age=60, no-cache"}, 2, 1),
        ({"Cache-Control": "max-age=60, No-Store"}, 2, 0),
        ({"Cache-Control": "max-age=60", "Vary": "*"}, 2, 0),
        ({}, 2, 1),
    ],
)
def test_a_replys_headers_say_whether_it_is_kept_and_fresh(serve, headers, requests, files):
    server = serve({"/": Reply("x", headers=headers)})
    assert cached(server.url).text == cached(server.url).text == "x"
    assert (len(server.requests), len(list(Path("cache").glob("?" * 64)))) == (requests, files)


def test_one_login_never_gets_anothers_page(serve):
    def echo(request):
        seen = [request.headers[name] for name in ("Authorization", "X-Key", "Cookie", "Accept-Language")]
        return Reply(repr(seen), headers={"Cache-Control": "max-age=60", "Vary": "Accept-Language"})

    server = serve({"/": echo})
    callers = [
        {},
        {"auth": "a"},
        {"auth": "b"},
        *({"headers": {name: "v=1"}} for name in ("X-Key", "Cookie", "Accept-Language")),
    ]
    first = [cached(server.url, **options).text for options in callers]
    assert [cached(server.url, **options).text for options in callers] == first
    assert len(set(first)) == len(server.requests) == 6


def test_a_login_that_keeps_its_cookie_is_still_a_login(serve):
    server = serve({"/": Reply(headers={"Set-Cookie": "id=1"}), "/private": "mine"})
    with ss.Session(cache="cache") as session:
        session.get(server.url)
        session.post(server.url, data={"password": "p"})
        session.get(server.url + "/private")
    with ss.Session(cache="cache", offline=True) as session:
        session.get(server.url)
        with pytest.raises(ss.FetchError, match="not in the cache"):
            session.get(server.url + "/private")


def test_offline_replays_a_visit_and_stores_no_secret(serve):
    first = Reply(status=302, headers={"Location": "/a", "Set-Cookie": "id=c00kie"})
    server = serve(
        {"/": first, "/a": Reply(gzip.compress(b"a"), headers={"Content-Encoding": "gzip"}), "/b": "b"}
    )
    for offline in (False, True):
        with ss.Session(cache="cache", offline=offline, auth="t0ken") as session:
            assert [session.get(server.url + path).text for path in ("/", "/b")] == ["a", "b"]
    assert len(server.requests) == 3
    for path in Path("cache").iterdir():
        assert b"c00kie" not in path.read_bytes() and b"t0ken" not in path.read_bytes()
        assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("query", "files"),
    [("sid=a1", 2), ("appid=440", 2), ("appid=4f0c", 1), ("PHPSESSID=a1", 1), ("sid=1&token=a1", 1)],
)
def test_a_redirect_is_kept_unless_it_names_a_secret(serve, query, files):
    server = serve({"/": redirect("/a?" + query), "/a": "a"})
    cached(server.url)
    assert len(list(Path("cache").glob("?" * 64))) == files
    if files == 2:
        assert cached(server.url, offline=True).text == "a"


@pytest.mark.parametrize(
    ("ago", "age", "is_fresh"), [(0, 0, True), (700, 0, False), (0, 700, False), (400, 400, True)]
)
def test_the_age_that_a_reply_comes_with(serve, ago, age, is_fresh):
    head = f"HTTP/1.1 200 OK\r\nDate: {formatdate(time.time() - ago, usegmt=True)}\r\nAge: {age}\r\nCache-Control: max-age=600\r\n\r\n"
    url = serve({"/": Raw([head.encode()])}).url
    assert [ss.get(url, cache="pages").from_cache for _ in range(2)] == [False, is_fresh]


@pytest.mark.parametrize("cookies", [None, "c.txt"])
def test_reuse_fetches_each_page_once(serve, cookies):
    visits = itertools.count()
    headers = {"Cache-Control": "no-store", "Vary": "*"}
    server = serve({"*": lambda request: Reply("p", headers={**headers, "Set-Cookie": f"v={next(visits)}"})})
    for options in [{"reuse": True}, {"reuse": True}, {"offline": True}]:
        session = ss.Session(cache="pages", cookies=cookies, **options)
        assert [session.get(server.url + path).text for path in ("/a", "/b", "/a")] == ["p"] * 3
    assert server.targets == ["/a", "/b"]
    assert not cookies or "sha256" not in Path(cookies).read_text()


def test_reuse_keeps_logins_apart(serve, site):
    url = serve({"/": echo_cookies}).url
    for cookie in ("id=1", "id=2", None):
        assert ss.get(url, cache="pages", reuse=True, headers={"Cookie": cookie}).text == (cookie or "")
    for _ in range(2):
        session = ss.Session(cache="pages", reuse=True)
        [form] = ss.forms(session.get(site.url + "/account"))
        assert "Your tickets" in session.submit(form, {"password": "popcorn"}).text


def test_offline_says_what_to_do_about_a_missing_page(serve):
    routes = {"/private": Reply(headers={"Cache-Control": "no-store"}), "/down": Reply(status=500)}
    url = serve({**routes, "*": "page"}).url
    with pytest.raises(ss.FetchError, match="there is no folder pages"):
        ss.get(url, cache="pages", offline=True)
    for path in routes:
        ss.get(url + path, cache="pages", check=False)
    ss.get(url + "/mine", cache="pages", auth="token")
    assert len(os.listdir("pages")) == 1
    for path in (*routes, "/mine", "/new"):
        with pytest.raises(ss.FetchError, match=r"same headers and login.*reuse=True"):
            ss.get(url + path, cache="pages", offline=True)
    with pytest.raises(ss.FetchError, match="a POST is never cached"):
        ss.post(url, cache="pages", offline=True)
