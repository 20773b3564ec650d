"""`urllib.request` handlers in a session, against real servers on loopback."""

import gzip
import http.cookiejar
import io
import logging
import ssl
import urllib.request as urllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.response import addinfourl

import pytest

import stdscrape as ss
from fixtures.proxy import DIGEST_CHALLENGE, Proxy, digest_fits
from fixtures.server import AUTHORITY, Raw, Reply, redirect


def with_password(kind, url, password="pw"):
    handler = kind(urllib.HTTPPasswordMgrWithDefaultRealm())
    handler.add_password(None, url, "ann", password)
    return handler


def digest_page(request):
    if digest_fits(request, "Authorization", "ann:pw"):
        return request.body or "<h1>in</h1><a href=/next>next</a>"
    return Reply("no", 401, {"WWW-Authenticate": DIGEST_CHALLENGE})


class Signer(urllib.BaseHandler):
    def http_request(self, request):
        request.add_header("X-Sign", "s1gn " + request.selector)
        request.add_unredirected_header("X-Key", "k3y")
        request.remove_header("Accept")
        return request


class Opens(urllib.BaseHandler):
    """Answers a 401 by opening what `choose` makes of the request."""

    def __init__(self, choose):
        self.choose = choose

    def http_error_401(self, request, reply, code, reason, headers):
        return self.parent.open(self.choose(request))


def test_digest_from_threads_in_a_download_and_in_a_crawl(serve):
    server = serve({"/robots.txt": "", "/old": redirect("/new"), "*": digest_page})
    digest = with_password(urllib.HTTPDigestAuthHandler, server.url)
    with ss.Session(handlers=[digest]) as session, ThreadPoolExecutor(16) as threads:
        bodies = [str(number) for number in range(64)]
        assert list(threads.map(lambda body: session.post(server.url, data=body).text, bodies)) == bodies
        assert ss.get(server.url + "/old", handlers=[digest]).url == server.url + "/new"
        assert session.download(server.url + "/f?a=1", "f").read_text().startswith("<h1>in")
        crawler = ss.Crawler(server.url, session=session, delay=0)
        crawler.on(".")(lambda page: [{"url": page.url}])
        assert [record["url"] for record in crawler] == [server.url + "/", server.url + "/next"]


def test_a_wrong_password_is_a_401_and_does_not_spoil_the_handler(serve):
    server = serve({"*": digest_page})
    digest = with_password(urllib.HTTPDigestAuthHandler, server.url, "wrong")
    with ss.Session(handlers=[digest]) as session:
        assert session.get(server.url, check=False).status_code == 401
        digest.add_password(None, server.url, "ann", "pw")
        assert session.get(server.url).status_code == 200


def test_a_basic_handler_answers_only_a_basic_challenge(serve):
    asks = Reply("", 401, {"WWW-Authenticate": 'Basic realm="r"'})
    server = serve({"/": [asks, "in"], "/digest": digest_page})
    basic = with_password(urllib.HTTPBasicAuthHandler, server.url)
    assert ss.get(server.url, handlers=[basic]).text == "in"
    assert server.requests[1].headers["Authorization"] == "Basic YW5uOnB3"
    with pytest.raises(ss.FetchError, match="scheme"):
        ss.get(server.url + "/digest", handlers=[basic])


@pytest.mark.parametrize("certificate", [None, "good.pem"])
@pytest.mark.parametrize(
    ("kind", "filed_under"),
    [
        (urllib.ProxyDigestAuthHandler, "proxy"),
        (urllib.ProxyDigestAuthHandler, "site"),
        (urllib.ProxyBasicAuthHandler, "proxy"),
    ],
)
def test_a_proxys_challenge_is_answered_and_the_site_never_sees_it(serve, certificate, kind, filed_under):
    server = serve({"*": "in"}, certificate=certificate)
    with Proxy("ann:pw", digest=kind is urllib.ProxyDigestAuthHandler) as proxy:
        url = proxy.url if filed_under == "proxy" else server.url
        route = urllib.ProxyHandler({"http": proxy.url, "https": proxy.url})
        assert (
            ss.get(server.url + "/a?b", ca_file=AUTHORITY, handlers=[route, with_password(kind, url)]).text
            == "in"
        )
        with pytest.raises(ss.HTTPError, match="407"):
            ss.get(server.url, ca_file=AUTHORITY, handlers=[route, with_password(kind, url, "wrong")])
    assert [request.headers["Proxy-Authorization"] for request in server.requests] == [None]


def test_a_context_of_ones_own(serve):
    server = serve({"/": "in"}, certificate="good.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(AUTHORITY)
    assert ss.get(server.url, handlers=[urllib.HTTPSHandler(context=context)]).text == "in"
    context.check_hostname = False
    with pytest.raises(ValueError, match="always checked"):
        ss.Session(handlers=[urllib.HTTPSHandler(context=context)])


def test_a_jar_of_ones_own(serve):
    server = serve({"/": Reply(headers={"Set-Cookie": "a=1"})})
    jar = http.cookiejar.CookieJar()
    with ss.Session(handlers=[urllib.HTTPCookieProcessor(jar)]) as session:
        session.get(server.url)
        session.get(server.url)
        assert [cookie.value for cookie in jar] == [session.cookies["a"]] == ["1"]
        jar.clear()
        session.get(server.url)
    assert [request.headers["Cookie"] for request in server.requests] == [None, "a=1", None]


def test_a_handlers_header_is_a_credential(serve, caplog):
    caplog.set_level(logging.DEBUG, "stdscrape")
    other, friend = serve({"/": "other", "/login": digest_page}), serve({"/": "friend"})
    server = serve({"/a": redirect(other.url)})
    digest = with_password(urllib.HTTPDigestAuthHandler, other.url)
    with ss.Session(handlers=[Signer, digest], trust=friend.url, cache="cache") as session:
        assert session.get(server.url + "/a").text == "other"
        assert session.get(other.url + "/login", check=False).status_code == 401
        session.get(friend.url)
    assert server.requests[0].headers["X-Sign"] == "s1gn /a"
    assert "Accept" not in server.requests[0].headers
    assert friend.requests[0].headers["X-Key"] == "k3y"
    assert not any({"X-Sign", "X-Key", "Authorization"} & set(request.headers) for request in other.requests)
    written = caplog.text + "".join(path.read_text() for path in Path("cache").iterdir())
    assert "does not trust" in written and "s1gn" not in written and "k3y" not in written
    assert ss.get(friend.url, handlers=[Signer], cache="cache", offline=True).from_cache
    with pytest.raises(ss.FetchError, match="not in the cache"):
        ss.get(friend.url, cache="cache", offline=True)


@pytest.mark.parametrize("is_new", [False, True])
def test_a_handler_can_sign_on_at_another_host(serve, is_new):
    sso = serve({"/": [redirect("/token"), Reply("no", 400)], "/token": "t0k"})
    server = serve({"/": lambda request: "in" if request.headers["X-Token"] == "t0k" else Reply("", 401)})

    def sign_on(request):
        with handler.parent.open(sso.url, b"user=ann") as reply:
            request = urllib.Request(request.full_url) if is_new else request
            request.add_header("X-Token", reply.read())
        return request

    handler = Opens(sign_on)
    assert ss.get(server.url, handlers=[handler], auth="mine").text == "in"
    assert [(request.method, request.body) for request in sso.requests] == [
        ("POST", b"user=ann"),
        ("GET", b""),
    ]
    assert not any(request.headers["Authorization"] for request in sso.requests)
    with pytest.raises(ss.FetchError, match=r"a handler failed.*400"):
        ss.get(server.url, handlers=[handler])


def test_all_tries_share_one_deadline(serve):
    slow = Raw([0.2, b"HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n"], close=False)
    with pytest.raises(ss.FetchError, match=r"timed out after 0\.5 s"):
        ss.get(serve({"/": slow}).url, timeout=0.5, handlers=[Opens(lambda request: request)])


def test_a_handlers_own_reply(serve):
    class Canned(urllib.BaseHandler):
        def default_open(self, request):
            if request.selector == "/canned":
                return addinfourl(io.BytesIO(b"canned"), {"X-From": "here"}, request.full_url)
            return None

        def http_response(self, request, reply):
            with reply:
                return addinfourl(io.BytesIO(reply.read().upper()), reply.info(), reply.geturl(), reply.code)

    server = serve({"/": Reply(gzip.compress(b"real"), headers={"Content-Encoding": "gzip"})})
    with ss.Session(handlers=[Canned]) as session:
        assert session.get(server.url).text == "REAL"
        assert session.get(server.url + "/canned").headers["x-from"] == "here"
        assert session.download(server.url + "/canned", "f").read_text() == "CANNED"
        with pytest.raises(ss.LimitError):
            session.get(server.url + "/canned", max_bytes=3)
    assert server.targets == ["/"]


def test_no_handler_leads_to_a_file_or_loops(serve, tmp_path):
    (tmp_path / "mine").write_text("private")
    file_url = (tmp_path / "mine").as_uri()
    server = serve({"/": Reply("", 401), "/file": redirect(file_url), "/loop": redirect("/loop")})

    class Rewrites(urllib.BaseHandler):
        def http_request(self, request):
            return urllib.Request(file_url)

    for handler in (
        Rewrites,
        Opens(lambda request: file_url),
        Opens(lambda request: urllib.Request(file_url)),
    ):
        with pytest.raises(ss.InvalidURL):
            ss.get(server.url, handlers=[handler])
    for path, cause in (("/file", "not an http"), ("/loop", "loop")):
        with pytest.raises(ss.FetchError, match=cause):
            ss.get(server.url, handlers=[Opens(lambda request, path=path: server.url + path)])


@pytest.mark.parametrize(
    "handler",
    [
        urllib.FileHandler,
        urllib.HTTPRedirectHandler,
        urllib.HTTPErrorProcessor,
        type("Own", (urllib.HTTPHandler,), {}),
    ],
)
def test_what_cannot_be_honoured_is_refused(handler):
    with pytest.raises(ValueError, match=f"{handler.__name__} cannot be one of the handlers"):
        ss.Session(handlers=[handler])
