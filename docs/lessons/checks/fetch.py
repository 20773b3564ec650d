"""Chapter 1: the learner's requests, beside a Session's."""

import re
import socket
from contextlib import suppress
from unittest import mock
from urllib.parse import parse_qsl

import stdscrape as ss
from fixtures.practice import account, login
from fixtures.server import Raw, Reply, Server, redirect

from . import Case, Step
from .sites import or_refusal, session


def describe(request):
    return f"{request.method} {request.target} {parse_qsl(request.body.decode())}"


ROUTES = {
    "/": "hello",
    "/host": lambda request: re.sub(r":\d+", ":PORT", str(request.headers["Host"])),
    "/short": Raw([b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nhi"]),
    "/bytes": Reply(b" \xff\r\n"),
    "/away": redirect("/folder/old"),
    **{f"/chain/{number}": redirect(f"/chain/{number - 1}") for number in range(1, 21)},
    "/then-301": redirect("/echo", 301),
    "/then-302": redirect("/echo", 302),
    "/unchanged": Reply("choose", 300, {"Location": "/"}),
    "/agent": lambda request: "unnamed" if "urllib" in request.headers["User-Agent"] else "named",
    "/slow": Raw([b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\none ", 0.05, b"two"]),
    "/gone": Reply("no", 404),
    "/old": redirect("/", 301),
    "/older": redirect("/old", 302),
    "/folder/old": redirect("new", 308),
    "/made": Reply("made", 201, {"Location": "/"}),
    "/nowhere": Reply("lost", 302),
    "/loop": redirect("/loop"),
    "/to-data": redirect("data:,secret"),
    "/then-303": redirect("/echo", 303),
    "/then-307": redirect("/echo", 307),
    "/then-308": redirect("/echo", 308),
    "/login": login,
    "/account": account,
    "*": describe,
}


def fetched(fetch, path, *args):
    """What a check compares: the address, status, Content-Type and body."""
    with Server(ROUTES) as site:
        url, status, headers, body = fetch(site.url + path, *args)
        return "/" + url.removeprefix(site.url).removeprefix("/"), status, headers.get("content-type"), body


def our_fetch(url, fields=None):
    with session() as client:
        reply = client.request("POST" if fields else "GET", url, data=fields, check=False)
    return reply.url, reply.status_code, reply.headers, reply.content


def our_careful_fetch(path):
    if path == "/chain/20":  # stdscrape follows more redirects than the chapter allows
        path = "/loop"
    return or_refusal(ss.ScrapeError, lambda: fetched(our_fetch, path)[3])


def your_parse(fetch, data):
    reply = fetch.parse_reply("url", data)
    return reply.status, reply.headers, reply.body


def our_parse(data):
    with Server({"/": Raw([data])}) as site:
        _, status, headers, body = our_fetch(site.url)
    return status, {name.lower(): value for name, value in headers.items()}, body


def fetching(title, name, *cases):
    return Step(
        title,
        name + ("(SITE + {!r}, {!r})" if name == "post" else "(SITE + {!r})"),
        lambda fetch, *args: fetched(getattr(fetch, name), *args),
        lambda *args: fetched(our_fetch, *args),
        list(cases),
    )


def connection_made(function, url):
    """Where the function would connect, and whether with a timeout. It is stopped before it does."""
    seen = []

    def connect(connection, address):
        seen.append(f"{address[0]} port {address[1]}, {'a' if connection.gettimeout() else 'no'} timeout")
        raise ConnectionRefusedError

    with mock.patch.object(socket.socket, "connect", connect), suppress(OSError):
        function(url)
    return seen[0] if seen else "no connection"


def with_connection(step, name, url, port, hint):
    """Add a last case to the step, for what no reply can show: the default port and the timeout."""
    yours, ours = step.yours, step.ours
    step.yours = lambda fetch, path: (
        connection_made(getattr(fetch, name), url) if path == url else yours(fetch, path)
    )
    step.ours = lambda path: f"127.0.0.1 port {port}, a timeout" if path == url else ours(path)
    step.cases.append(Case(url, hint=hint, call=name + "({!r})"))


def log_in(get, post):
    with Server(ROUTES) as site:
        get(site.url + "/login")
        return post(site.url + "/login", {"token": "t-81", "password": "popcorn"})


def our_login():
    with session() as client:
        return log_in(client.get, lambda url, fields: client.post(url, data=fields)).status_code


STEPS = [
    Step(
        "reading a reply",
        "parse_reply(url, {!r})",
        your_parse,
        our_parse,
        [
            Case(b"HTTP/1.0 200 OK\r\n\r\nhi", hint="Split at the empty line. The status is an int."),
            Case(b"HTTP/1.0 404 Not Found\r\n\r\n", hint="The status is the first line's second word."),
            Case(b"HTTP/1.0 200 OK\r\nAge: 1\r\n\r\n", hint="Put names in lower case, and strip values."),
            Case(
                b"HTTP/1.0 200 OK\r\nAge:1\r\nBy:  Ann \r\n\r\n",
                hint="A value may have any number of spaces around it, or none: strip it.",
            ),
            Case(b"HTTP/1.0 200 OK\r\nAt: 9:30\r\n\r\n", hint="Split a header at its first colon only."),
            Case(b"HTTP/1.0 200 OK\r\n\r\na\r\n\r\nb", hint="Only the first empty line ends the head."),
            Case(b"HTTP/1.0 200 OK\r\n\r\n\xff", hint="Decode only the head. The body stays as bytes."),
            Case(
                b"HTTP/1.0 200 OK\r\nBy: Ren\xe9e\r\n\r\n",
                hint='The head is not UTF-8: decode it as "latin-1".',
            ),
        ],
    ),
    fetching(
        "a raw socket",
        "raw_get",
        Case("/short", hint="End the request with an empty line, and give the bytes to parse_reply."),
        Case("/slow", hint="The reply comes in pieces: call recv until it returns nothing."),
        Case("/", hint="Say HTTP/1.0, or the server keeps the connection open and each side waits."),
        Case(
            "/host",
            hint="Send a Host header, with the URL's port if it has one: one server may hold many sites.",
        ),
        Case("/echo?a=1", hint="The target is the path, and then ? and the query if there is one."),
        Case("", hint="If the path is empty, the target is /."),
        Case("?a=1", hint="If the path is empty, the target begins with /, even before a query."),
    ),
    fetching(
        "one request with urllib",
        "send",
        Case("/", hint="Return a Reply, with the headers' names in lower case."),
        Case("/gone", hint="A 404 is a reply too. Use `opener.open`, and not urlopen."),
        Case("/bytes", hint="Leave the body exactly as it came: bytes, not decoded or stripped."),
        Case("/echo?a=1&b=2", hint="The query must arrive as it is: do not escape ?, = or &."),
        Case("/agent", hint="Say who you are: send USER_AGENT as the User-Agent header."),
        Case("/echo?a=%20", hint="A URL that is already escaped must stay as it is: % is safe."),
    ),
    fetching(
        "redirects",
        "get",
        Case("/old", hint="Location may be only part of a URL: urljoin it to the reply's."),
        Case("/older", hint="A redirect may lead to another, so loop."),
        Case("/folder/old", hint="308 is a redirect too, and `new` is relative to the folder: use urljoin."),
        Case("/away", hint="Join each Location to the URL that sent it, not to the first URL."),
        Case("/then-303", hint="303 is a redirect too."),
        Case("/then-307", hint="307 is a redirect too."),
        Case("/unchanged", hint="Not every 3xx is a redirect: only 301, 302, 303, 307 and 308."),
        Case("/nowhere", hint="With no `location` header there is no target: return the reply as it is."),
        Case("/made", hint="Only 301, 302, 303, 307 and 308 are redirects, whatever the headers say."),
    ),
    Step(
        "URLs that need care",
        "get(SITE + {!r})",
        lambda fetch, path: or_refusal((OSError, ValueError), lambda: fetched(fetch.get, path)[3]),
        our_careful_fetch,
        [
            Case("/é", hint="A request holds only ASCII: put the URL through quote."),
            Case("/a b", hint="A request holds no spaces: put the URL through quote."),
            Case(
                "/a:b@c;d,e?f=g+h&i=$!*()",
                hint="Leave all of the URL's own punctuation alone: list it in quote's `safe`.",
            ),
            Case("/chain/19", hint="Allow 20 requests: this chain needs them all."),
            Case("/loop", hint="Give up after 20 requests, and raise OSError."),
            Case("/chain/20", hint="Make at most 20 requests, counting the first: this chain needs 21."),
            Case("/to-data", hint="In send, raise ValueError unless the scheme is http or https."),
        ],
    ),
    fetching(
        "POST",
        "post",
        Case("/echo", {"a": "1"}, hint="Give the fields to follow as bytes, and pass them on to send."),
        Case("/echo", {"a": "b&c=é"}, hint="Values must be escaped: use urlencode."),
        Case("/then-303", {"a": "1"}, hint="After a 301, 302 or 303, drop the data: the next is a GET."),
        Case("/then-301", {"a": "1"}, hint="A 301 drops the data too. Only 307 and 308 keep it."),
        Case("/then-302", {"a": "1"}, hint="A 302 drops the data too. Only 307 and 308 keep it."),
        Case("/then-307", {"a": "1"}, hint="After a 307 or 308, send the same data again."),
        Case("/then-308", {"a": "1"}, hint="A 308 keeps the data, as a 307 does."),
    ),
    Step(
        "cookies",
        "the status of post(SITE + '/login', fields), after get(SITE + '/login')",
        lambda fetch: log_in(fetch.get, fetch.post).status,
        our_login,
        [Case(hint="Give the one opener an HTTPCookieProcessor, so that cookies go back to the site.")],
    ),
]


def connection_hint(advice):
    return lambda yours: "Set a timeout of TIMEOUT before connecting." if "no timeout" in yours else advice


with_connection(STEPS[1], "raw_get", "http://127.0.0.1/", 80, connection_hint("With no port given, use 80."))
with_connection(STEPS[2], "send", "https://127.0.0.1/", 443, connection_hint("send must accept https too."))
