"""Who gets a session's credentials."""

import base64
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from callers import SECRETS
from commands import warnings_in
from sites import crawl, links, paths, whole_crawl

import stdscrape as ss
from fixtures.server import AUTHORITY, redirect


def secrets_in(request):
    return [name for name in ("Authorization", "X-Api-Key", "Cookie") if name in request.headers]


def test_a_pair_a_token_and_a_login_in_the_url_become_authorization(serve):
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


def test_threads_do_not_swap_the_logins_in_their_urls():
    session = ss.Session()

    def logins_used(user):
        calls = (session._prepare("GET", f"http://{user}:pw@127.0.0.1/") for _ in range(500))
        return {base64.b64decode(call.secrets["authorization"].split()[1]).decode() for call in calls}

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)  # threads then take turns in the middle of any call
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(logins_used, "abcdefgh")) == [{f"{user}:pw"} for user in "abcdefgh"]
    finally:
        sys.setswitchinterval(interval)


def test_secrets_do_not_go_down_to_http(serve):
    plain = serve({"/": "ok"})
    ss.get(serve({"/": redirect(plain.url)}, certificate="good.pem").url, auth="t", ca_file=AUTHORITY)
    assert "Authorization" not in plain.requests[0].headers


def test_only_harmless_headers_go_to_another_host(serve):
    harmless = {
        "From": "me@a.example",
        "DNT": "1",
        "Cache-Control": "no-cache",
        "Pragma": "no-cache",
        "Sec-Fetch-Mode": "cors",
    }
    private = {"X-Key": "k", "Referer": "https://a.example/?token=t", "Cookie": "a=b"}
    other = serve({"/": "x"})
    ss.get(serve({"/": redirect(other.url)}).url, headers={**harmless, **private})
    sent = other.requests[0].headers
    assert {name: sent[name] for name in [*harmless, *private] if name in sent} == harmless


def test_a_sessions_token_stays_with_its_site(serve):
    other = serve({"/a.pdf": "x"})
    server = serve({"/": links(other.url + "/a.pdf")})
    with ss.Session(auth="token") as session:
        session.download(ss.links(session.get(server.url))[0].url, "a.pdf")
    assert [one.headers["Authorization"] for one in server.requests + other.requests] == [
        "Bearer token",
        None,
    ]


def test_credentials_go_to_the_first_origin_and_the_trusted(serve, caplog):
    first, trusted, stranger = (serve({"/": "x"}) for _ in range(3))
    harmless = {"From": "me@shop.test", "DNT": "1", "Cache-Control": "no-cache"}
    with ss.Session(auth="SECRET", headers={"X-Key": "SECRET", **harmless}, trust=[trusted.url]) as session:
        for server in (first, trusted):
            session.get(server.url)
        assert warnings_in(caplog) == []
        for server in (stranger, first):
            session.get(server.url)
    for request in first.requests + trusted.requests:
        assert (request.headers["Authorization"], request.headers["X-Key"]) == ("Bearer SECRET", "SECRET")
    [request] = stranger.requests
    assert "SECRET" not in str(request.headers)
    assert {name: request.headers[name] for name in harmless} == harmless
    [warning] = warnings_in(caplog)
    assert f":{stranger.port}" in warning and "trust" in warning and "SECRET" not in warning


def test_trust_holds_in_a_redirect_and_a_crawl(serve):
    trusted, stranger = serve({"/": "<h1>Trusted</h1>"}), serve({"/": "<h1>Stranger</h1>"})
    server = serve({"/": links(trusted.url, stranger.url), "/go": redirect(trusted.url)})
    with ss.Session(auth="token", trust=[trusted.url]) as session:
        session.get(server.url + "/go")
        assert whole_crawl(server, session=session, hosts=[trusted.url, stranger.url]) == [
            "Stranger",
            "Trusted",
        ]
    assert {one.headers["Authorization"] for one in trusted.requests if one.path == "/"} == {"Bearer token"}
    assert {one.headers["Authorization"] for one in stranger.requests} == {None}


def test_credentials_go_to_the_start_hosts_only(serve):
    other = serve({"/": ""})
    home = serve({"/": links(other.url)})
    with ss.Session(auth="t") as session:
        assert len(paths(crawl(home.url, hosts=[f"127.0.0.1:{other.port}"], session=session))) == 2
    assert [{"Authorization" in one.headers for one in server.requests} for server in (home, other)] == [
        {True},
        {False},
    ]
