"""Requests, replies and redirects, against real servers on loopback."""

import email
import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sites import gaps

import stdscrape as ss
from fixtures.server import Reply, redirect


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


def test_an_error_status_raises_unless_check_is_off(serve):
    server = serve({"/": Reply("go away", 403)})
    with pytest.raises(ss.HTTPError, match=f"{server.url}/: HTTP 403 Forbidden: the site refuses") as caught:
        ss.get(server.url)
    assert pickle.loads(pickle.dumps(caught.value)).response.text == "go away"
    assert ss.get(server.url, check=False).status_code == 403


def test_json_is_decoded_or_the_cause_is_named(serve):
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


def test_forms_json_files_and_bytes_are_sent_as_bodies(serve):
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
def test_only_307_and_308_repeat_a_post(serve, status):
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


@pytest.mark.parametrize("target", ["file:///no/such/file", "ftp://127.0.0.1/", "data:,x", "http://["])
def test_nothing_leads_off_the_web(serve, target):
    with pytest.raises(ss.FetchError, match="not an http"):
        ss.get(serve({"/": redirect(target)}).url)
    with pytest.raises(ss.InvalidURL):
        ss.get(target)


def test_a_redirect_loop_is_given_up(serve):
    with pytest.raises(ss.FetchError, match="more than 20 redirects"):
        ss.get(serve({"/": redirect("/")}).url)


@pytest.mark.parametrize(
    "url", ["example.org/a", "localhost:8000", "//example.org", "ann:s3cret@example.org"]
)
def test_a_url_with_no_scheme_gets_advice(url):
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


def test_threads_share_a_session_and_its_connections(serve):
    server = serve({"*": lambda request: request.path})
    with ss.Session() as session, ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda n: session.get(f"{server.url}/{n}").text, range(200)))
    assert texts == [f"/{n}" for n in range(200)]
    assert len({request.connection for request in server.requests}) <= 8


def test_delay_holds_across_threads(serve):
    server = serve({"/": ""})
    with ss.Session(delay=0.05) as session, ThreadPoolExecutor(4) as pool:
        list(pool.map(session.get, [server.url] * 4))
    assert min(gaps(server)) >= 0.05


def test_signatures_show_every_keyword():
    def keywords(function):
        parameters = inspect.signature(function).parameters.values()
        return {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}

    module = inspect.getmodule(ss.get)
    of_request = keywords(ss.Session.request)
    assert keywords(ss.Session().get) == keywords(ss.Session.post) == of_request
    assert keywords(ss.get) == keywords(ss.post) == (of_request | keywords(ss.Session)) - {"trust"}
    assert set(module.RequestOptions.__annotations__) == of_request
    assert set(module.OneRequestOptions.__annotations__) == keywords(ss.get)
