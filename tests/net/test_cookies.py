"""The cookie jar: who gets a cookie, its dates, the limits, and what many hosts cost."""

import calendar
import http.cookiejar
import sys

import pytest

import stdscrape as ss
from fixtures.proxy import Proxy
from fixtures.server import Reply


def cookies_from(serve, *headers):
    with ss.Session() as session:
        session.get(serve({"/": Reply(headers=[("Set-Cookie", header) for header in headers])}).url)
    return list(session.cookies)


@pytest.mark.parametrize(
    ("setter", "cookie", "asker", "is_sent"),
    [
        ("a.shop.test/", "", "a.shop.test/x", True),
        ("shop.test/", "", "a.shop.test/", False),
        ("a.shop.test/", "Domain=.Shop.test", "b.shop.test/", True),
        ("a.shop.test/", "Domain=hop.test", "hop.test/", False),
        ("shop.test/", "Domain=test", "other.test/", False),
        ("a.co.uk/", "Domain=co.uk", "b.co.uk/", False),
        ("a.github.io/", "Domain=github.io", "b.github.io/", False),
        ("localhost/", "Domain=localhost", "localhost/", True),
        ("bücher.test/", "", "xn--bcher-kva.test/", True),
        ("shop.test/a/b", "", "shop.test/a", True),
        ("shop.test/a/b", "", "shop.test/ab", False),
        ("shop.test/", "Secure", "shop.test/", False),
        ("shop.test/", "Expires=Thu, 01-Jan-1970 00:00:00 GMT", "shop.test/", False),
        ("shop.test/", "Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:01 GMT", "shop.test/", True),
    ],
)
def test_a_cookie_goes_only_to_its_own_domain_and_path(serve, setter, cookie, asker, is_sent):
    server = serve({"*": [Reply(headers={"Set-Cookie": f"a=b; {cookie}"}), ""]})
    with Proxy() as proxy, ss.Session(proxies=proxy.url) as session:  # it takes any name to loopback
        for url in (setter, asker):
            session.get("http://" + url.replace("/", f":{server.port}/", 1))
    assert server.requests[1].headers["Cookie"] == ("a=b" if is_sent else None)


def test_cookies_can_be_set_and_deleted(serve):
    server = serve({"/": Reply(headers=[("Set-Cookie", "a=; Max-Age=0"), ("Set-Cookie", "b=\xe9")])})
    with ss.Session() as session:
        session.cookies.set("a", "1", url=server.url)
        session.get(server.url)
        session.get(server.url)
    assert [request.headers["Cookie"] for request in server.requests] == ["a=1", "b=\xe9"]


@pytest.mark.parametrize(
    "date",
    [
        "Fri, 31-Dec-55 23:59:59 GMT",
        "31-Dec-55 23:59:59",
        "Friday 31-Dec-55 18:59:59 -0500",
        "Friday, 31-Dec-2055 23:59:59 UTC",
        "Fri Dec 31 23:59:59 2055",
        "Sat, 01 Jan 2056 00:59:59 +0100",
    ],
)
def test_every_form_of_expiry_date_is_read(serve, date):
    [cookie] = cookies_from(serve, f"a=b; Expires={date}")
    assert isinstance(cookie, http.cookiejar.Cookie)
    assert cookie.expires == calendar.timegm((2055, 12, 31, 23, 59, 59))


def test_a_lifetime_that_cannot_be_read_does_not_lose_the_cookie(serve):
    headers = [
        "gone=1; Expires=Thu, 01-Jan-70 00:00:00 GMT",
        "a=1; Expires=soon",
        "b=1; Max-Age=" + "9" * 400,
        "c=1; Expires=Fri, 99 Dec 99999 00:00:00 GMT",
    ]
    assert [cookie.name for cookie in cookies_from(serve, *headers)] == ["a", "b", "c"]


def test_the_oldest_makes_room(serve):
    cookies = cookies_from(serve, *(f"c{number}=1; Path=/{number % 7}" for number in range(185)))
    assert {cookie.name for cookie in cookies} == {f"c{number}" for number in range(5, 185)}


@pytest.mark.parametrize(
    ("domain", "is_shared"),
    [("id.me", True), ("in.gr", True), ("ne.ch", True), ("ne.jp", False), ("id.au", False)],
)
def test_short_names_are_not_all_public_suffixes(serve, domain, is_shared):
    server = serve({"*": [Reply(headers={"Set-Cookie": f"a=b; Domain={domain}"}), ""]})
    with Proxy() as proxy, ss.Session(proxies=proxy.url) as session:  # it takes any name to loopback
        for host in ("www", "api"):
            session.get(f"http://{host}.{domain}:{server.port}/")
    assert ("Cookie" in server.requests[1].headers) == is_shared


def test_other_hosts_cookies_cost_nothing(serve):
    server = serve({"/": Reply(headers={"Set-Cookie": "a=b"})})

    def calls_with(hosts):
        calls = []
        with ss.Session() as session:
            for number in range(hosts):
                session.cookies.set("a", "b", url=f"http://host{number}.test/")
            session.get(server.url)
            sys.setprofile(lambda *event: calls.append(None))
            try:
                session.get(server.url)
            finally:
                sys.setprofile(None)
        return len(calls)

    assert calls_with(3000) < 1.5 * calls_with(0)


def test_a_servers_cookie_replaces_one_from_a_header(serve):
    server = serve({"/": Reply(status=302, headers={"Set-Cookie": "id=new", "Location": "/in"}), "/in": "ok"})
    with ss.Session(headers={"Cookie": "id=old;lang=en"}) as session:
        session.get(server.url)
    ss.get(server.url, headers={"Cookie": "id=old"})
    sent = [request.headers["Cookie"] for request in server.requests]
    assert sent == ["id=old;lang=en", "lang=en; id=new", "id=old", "id=new"]
