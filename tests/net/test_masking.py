"""No message, log or output shows a secret."""

import base64
import logging
from pathlib import Path

import pytest
from callers import SECRETS
from commands import QUICK, run

import stdscrape as ss
from fixtures.server import Reply
from stdscrape.url.masking import is_secret_parameter

SECRET = """appid APPID app_id token_auth authorization PHPSESSID sid jsessionid session_id connect.sid
ASPSESSIONIDQQGGGNCU api_key user[password] X-Amz-Credential""".split()
PLAIN = "side inside id appids author page_token session sids q".split()


@pytest.mark.parametrize("name", SECRET + PLAIN)
def test_which_parameters_are_masked(serve, name):
    with pytest.raises(ss.HTTPError) as raised:
        ss.get(serve({}).url, params={"a": 1, name: "s3cret", "b": 2})
    assert ("=***&b=2" if name in SECRET else "=s3cret&b=2") in str(raised.value)
    assert is_secret_parameter(name) is (name in SECRET)


def test_a_session_id_in_the_path_is_masked(serve):
    assert repr(ss.get(serve({"*": "x"}).url + "/a;jsessionid=AB12?page=2")).endswith(
        "/a;jsessionid=***?page=2>"
    )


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


def test_secrets_in_a_query_are_hidden(serve):
    secret = "&".join(
        f"{name}=s3cret" for name in ("accessKey", "X-Amz-Signature", "jwt", "pw", "user[password]")
    )
    server = serve({"/": Reply(headers={"Link": "</p?access_token=s3cret>; rel=next"})})
    with pytest.raises(ss.HTTPError, match="keyword=tea&page_token=2") as caught:
        ss.get(f"{server.url}/gone?keyword=tea&page_token=2&{secret}")
    assert "s3cret" not in str(caught.value) + repr(ss.get(server.url, cache="cache").headers)
    assert not Path("cache").exists()


@pytest.mark.parametrize(
    "words",
    [
        "links {}/",
        "meta {}/",
        "text {}/ --markdown",
        "records {}/ a link=@href",
        "records {0}/ {0}/missing h1",
        "records {}/ h1 --page-param page -v",
        "robots {}/",
        "get {}/broken -v",
        "crawl {}/ -v",
        "crawl {}/broken -v",
        "crawl {}/ --field name=h1 -o out.csv",
    ],
)
def test_a_secret_given_with_param_appears_in_no_output(serve, words):
    server = serve(
        {"/": '<h1>Home</h1><a href="#top">top</a><a href="">here</a>', "/broken": Reply("Oops", 500)}
    )
    done = run(*words.format(server.url).split(), "--param", "api_key=SECRET", *QUICK)
    shown = done.out + done.err + "".join(path.read_text("utf-8") for path in Path().iterdir())
    assert done.returncode != 2 and shown and "SECRET" not in shown
    if not words.startswith("robots"):  # it fetches only robots.txt, which takes no query
        assert "SECRET" in [one.query.get("api_key") for one in server.requests]
