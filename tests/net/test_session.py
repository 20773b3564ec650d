"""Requests, redirects, credentials and cookies, against real servers on loopback."""

import base64
import email
import json
import logging
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import stdscrape as ss
from fixtures.proxy import Proxy
from fixtures.server import Raw, Reply, redirect

SECRETS = {"auth": ("ann", "s3cret"), "headers": {"X-Api-Key": "k3y", "Cookie": "c=c00kie", "Accept": "a/b"}}


def secrets_in(request):
    return [name for name in ("Authorization", "X-Api-Key", "Cookie") if name in request.headers]


def test_get(serve):
    server = serve({"*": Reply("é".encode("cp1252"), type="text/html; charset=latin1")})
    page = ss.get(server.url + "/é x?a=1#f", params={"q": ["ü &", 2], "no": None}, headers={"X-N": 5})
    assert (page.status_code, page.text, page.encoding) == (200, "é", "windows-1252")
    assert page.headers["CONTENT-type"] == "text/html; charset=latin1"
    [request] = server.requests
    assert request.target == "/%C3%A9%20x?a=1&q=%C3%BC+%26&q=2"
    assert (request.headers["User-Agent"], request.headers["X-N"]) == (f"stdscrape/{ss.__version__}", "5")
    page.encoding = "koi8-r"
    assert page.text == ss.parse(page).text == ss.get(server.url, encoding="koi8-r").text == "И"


def test_error_status(serve):
    server = serve({"/": Reply("go away", 403)})
    with pytest.raises(ss.HTTPError, match=f"{server.url}/: HTTP 403 Forbidden: the site refuses") as caught:
        ss.get(server.url)
    assert pickle.loads(pickle.dumps(caught.value)).response.text == "go away"
    assert ss.get(server.url, check=False).status_code == 403


def test_json(serve):
    server = serve(
        {
            "/bom": '{"a": "é"}'.encode("utf-8-sig"),
            "/legacy": Reply('["茶"]'.encode("gbk"), type="application/json; charset=gb2312"),
            "/html": "<!DOCTYPE html>",
            "/cut": '{"a": [1',
        }
    )
    assert ss.get(server.url + "/bom").json() == {"a": "é"}
    assert ss.get(server.url + "/legacy").json() == ["茶"]
    for path, cause in [("/html", "it is HTML"), ("/cut", "cut short")]:
        with pytest.raises(ss.ParseError, match=f"{path}: .*{cause}"):
            ss.get(server.url + path).json()


def test_bodies(serve):
    server = serve({"/": ""})
    Path("a.csv").write_bytes(b"1,2")
    ss.post(server.url, data={"a": ["é", 2]})
    ss.post(server.url, json={"a": None})
    ss.post(server.url, data={"n\r\n": "v"}, files={"f": Path("a.csv"), "g": ('g"h.bin', b"\0")})
    with ss.Session() as session:
        session.request("patch", server.url, data=b"raw")
    form, as_json, multipart, raw = server.requests
    assert (form.body, json.loads(as_json.body), raw.body, raw.method) == (
        b"a=%C3%A9&a=2",
        {"a": None},
        b"raw",
        "PATCH",
    )
    message = email.message_from_bytes(
        f"Content-Type: {multipart.headers['Content-Type']}\n\n".encode() + multipart.body
    )
    assert [
        (
            part.get_param("name", header="Content-Disposition"),
            part.get_filename(),
            part.get_payload(decode=True),
        )
        for part in message.get_payload()
    ] == [("n%0D%0A", None, b"v"), ("f", "a.csv", b"1,2"), ("g", "g%22h.bin", b"\0")]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects(serve, status):
    server = serve({"/a": redirect("b/\xc3\xa9 \xe9", status), "*": "end"})
    page = ss.post(server.url + "/a", data="x")
    assert (page.url, [reply.status_code for reply in page.history]) == (
        server.url + "/b/%C3%A9%20%E9",
        [status],
    )
    assert (server.requests[1].method, server.requests[1].body) == (
        ("POST", b"x") if status > 303 else ("GET", b"")
    )
    assert len({request.connection for request in server.requests}) == 1


@pytest.mark.parametrize("target", ["file:///etc/passwd", "ftp://127.0.0.1/", "data:,x", "http://["])
def test_nothing_leads_off_the_web(serve, target):
    with pytest.raises(ss.FetchError, match="not an http"):
        ss.get(serve({"/": redirect(target)}).url)
    with pytest.raises(ss.InvalidURL):
        ss.get(target)


def test_redirect_loop(serve):
    with pytest.raises(ss.FetchError, match="more than 20 redirects"):
        ss.get(serve({"/": redirect("/")}).url)


@pytest.mark.parametrize(
    "url", ["example.org/a", "localhost:8000", "//example.org", "ann:s3cret@example.org"]
)
def test_url_with_no_scheme(url):
    with pytest.raises(ss.InvalidURL, match="no scheme; write it as 'https://") as caught:
        ss.get(url)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    "options", [{"headers": {"A": "s3cret\r\nB: c"}}, {"headers": {"A\n": "s3cret"}}, {"auth": "s3cret\n"}]
)
def test_line_breaks_in_headers_are_refused(serve, options):
    server = serve({})
    with pytest.raises(ss.FetchError) as caught:
        ss.get(server.url, **options)
    assert "s3cret" not in str(caught.value) and not server.requests


def test_auth(serve):
    server = serve({"/": ""})
    ss.get(server.url, auth=("é", "p:w"))
    ss.get(server.url, auth="token")
    assert ss.get(server.url.replace("//", "//a%40b:p%20w@")).url == server.url + "/"
    basic = ["Basic " + base64.b64encode(text.encode()).decode() for text in ("é:p:w", "a@b:p w")]
    assert [request.headers["Authorization"] for request in server.requests] == [
        basic[0],
        "Bearer token",
        basic[1],
    ]


def test_secrets_stay_with_the_origin_that_was_named(serve):
    other = serve({"*": "<p>"})
    home = serve(
        {
            "/robots.txt": f"Sitemap: {other.url}/map",
            "/hop": redirect("/away"),
            "/away": redirect(other.url),
            "/": f"<form action={other.url}></form><form></form><a rel=next href={other.url}/2>",
        }
    )
    with ss.Session(**SECRETS) as session:
        session.get(home.url + "/hop")
        for form in ss.forms(session.get(home.url)):
            session.submit(form)
        assert len(list(ss.paginate(home.url, session=session, delay=0))) == 2
        with pytest.raises(ss.ParseError):
            list(ss.walk_sitemap(home.url, session=session, delay=0))
    ss.get(home.url + "/hop", **SECRETS)
    assert all(len(secrets_in(request)) == 3 for request in home.requests)
    assert {"/", "/?", "/2", "/map"} <= set(other.targets)
    assert all(not secrets_in(request) and request.headers["Accept"] == "a/b" for request in other.requests)


def test_nothing_shows_a_secret(serve, caplog):
    caplog.set_level(logging.DEBUG, "stdscrape")
    server = serve({"/": Reply("", 401, {"Set-Cookie": "id=c00kie"})})
    with ss.Session(**SECRETS) as session, pytest.raises(ss.HTTPError) as caught:
        session.get(server.url.replace("//", "//ann:s3cret@") + "/?api_key=k3y")
    response = caught.value.response
    shown = caplog.text + repr(
        [caught.value, response, response.headers, session, session.cookies, *session.cookies]
    )
    assert "> Authorization: ***" in shown
    for secret in ("s3cret", "k3y", "c00kie", base64.b64encode(b"ann:s3cret").decode()):
        assert secret not in shown


def test_login(site):
    with ss.Session() as session:
        [form] = ss.forms(session.get(site.url + "/account"))
        assert ss.parse(session.submit(form, {"user": "ann", "password": "popcorn"})).text.startswith(
            "Your tickets"
        )
        assert session.cookies["member"] == "yes"
    sent = site.requests[2]
    assert sent.body == b"token=t-81&user=ann&password=popcorn"
    assert (sent.headers["Origin"], sent.headers["Referer"]) == (site.url, site.url + "/login")


def test_submit_as_a_browser_would(serve):
    markup = """<meta charset=windows-1251><form action=/s?old=1><input name=q><textarea name=t>a\nb</textarea>
    <input type=checkbox name=on value=yes><input type=checkbox name=off checked><button name=go value=1></form>
    <form method=post enctype=multipart/form-data><input type=file name=f><input type=file name=g></form>"""
    server = serve({"*": Reply(markup, type="text/html")})
    with ss.Session() as session:
        search, upload = ss.forms(session.get(server.url))
        session.submit(search, {"q": "чай茶", "on": True, "off": False, "go": True})
        session.submit(upload, {"f": ("a.txt", b"data")})
    query = parse_qsl(server.targets[1].partition("?")[2], encoding="cp1251")
    assert query == [("q", "чай&#33590;"), ("t", "a\r\nb"), ("on", "yes"), ("go", "1")]
    assert b'filename="a.txt"\r\nContent-Type: text/plain\r\n\r\ndata' in server.requests[2].body
    assert b'name="g"; filename=""' in server.requests[2].body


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
def test_cookie_scope(serve, setter, cookie, asker, is_sent):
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


def test_threads_share_a_session_and_its_connections(serve):
    server = serve({"*": lambda request: request.path})
    with ss.Session() as session, ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda n: session.get(f"{server.url}/{n}").text, range(200)))
    assert texts == [f"/{n}" for n in range(200)]
    assert len({request.connection for request in server.requests}) <= 8


def test_a_dropped_idle_connection_costs_no_retry(serve):
    server = serve({"/": "ok", "/late": [Raw([]), "ok"]})
    with ss.Session(retries=0) as session:
        session.get(server.url)
        server.drop_connections()
        assert session.post(server.url).text == "ok"
        assert session.get(server.url + "/late").text == "ok"  # it closed just as we asked


def test_delay_holds_across_threads(serve):
    server = serve({"/": ""})
    with ss.Session(delay=0.05) as session, ThreadPoolExecutor(4) as pool:
        list(pool.map(session.get, [server.url] * 4))
    times = [request.time for request in server.requests]
    assert all(later - earlier >= 0.05 for earlier, later in zip(times, times[1:]))


def test_buttons(serve):
    markup = """<form method=post action=/save><button name=op value=save></button><button name=op value=delete></button>
    <button name=see formaction=/preview formmethod=get></button><input type=image name=map></form>"""
    server = serve({"*": markup})
    with ss.Session() as session:
        [form] = ss.forms(session.get(server.url.replace("//", "//a:b@")))
        for values in ({"op": True}, {"op": "delete"}, {"see": True}, {"map": True}):
            session.submit(form, values)
    assert [(request.target, request.body) for request in server.requests[1:]] == [
        ("/save", b"op=save"),
        ("/save", b"op=delete"),
        ("/preview?see=", b""),
        ("/save", b"map.x=0&map.y=0"),
    ]
    assert all("Authorization" in request.headers for request in server.requests)


def test_secrets_in_a_query_are_hidden(serve):
    secret = "&".join(
        f"{name}=s3cret" for name in ("accessKey", "X-Amz-Signature", "jwt", "pw", "user[password]")
    )
    server = serve({"/": Reply(headers={"Link": "</p?access_token=s3cret>; rel=next"})})
    with pytest.raises(ss.HTTPError, match="keyword=tea&page_token=2") as caught:
        ss.get(f"{server.url}/gone?keyword=tea&page_token=2&{secret}")
    assert "s3cret" not in str(caught.value) + repr(ss.get(server.url, cache="cache").headers)
    [note] = Path("cache").iterdir()
    assert note.suffix == ".why" and "s3cret" not in note.read_text()


def test_threads_do_not_swap_the_logins_in_their_urls():
    session = ss.Session()

    def logins_used(user):
        calls = (session.prepare("GET", f"http://{user}:pw@127.0.0.1/") for _ in range(500))
        return {base64.b64decode(call.secrets["authorization"].split()[1]).decode() for call in calls}

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)  # threads then take turns in the middle of any call
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(logins_used, "abcdefgh")) == [{f"{user}:pw"} for user in "abcdefgh"]
    finally:
        sys.setswitchinterval(interval)
