"""A form is sent as a browser would send it."""

from urllib.parse import parse_qsl

import pytest

import stdscrape as ss
from fixtures.server import Reply


def test_a_login_form_is_sent_with_its_token_cookie_and_origin(site):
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


def test_the_button_that_is_pressed_decides_the_request(serve):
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


def test_a_page_stands_for_its_form_that_has_the_fields_and_a_failed_login_raises(serve):
    form = "<form method=post action={}><input name=user><input type=password name=word></form>"
    elsewhere = serve({"*": "Thanks"})
    page = form.format(elsewhere.url) + "<form><input name=q></form>" + form.format("/in")
    server = serve({"/": page, "/in": lambda request: "Welcome" if b"right" in request.body else page})
    with ss.Session() as session:
        assert session.submit(session.get(server.url), {"user": "me", "word": "right"}).text == "Welcome"
        with pytest.raises(ss.FetchError, match="came back"):
            session.submit(session.get(server.url), {"user": "me", "word": "wrong"})
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    "status, advice", [(401, "check the name"), (403, "check the name"), (500, "HTTP 500")]
)
def test_a_login_form_that_comes_back_with_an_error_status(serve, status, advice):
    form = "<form method=post><input name=user><input type=password name=word></form>"
    server = serve({"/": lambda request: Reply(form, status if request.body else 200)})
    with ss.Session() as session, pytest.raises(ss.HTTPError, match=advice):
        session.submit(session.get(server.url), {"user": "me", "word": "wrong"})
