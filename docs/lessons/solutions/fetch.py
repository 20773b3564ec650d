"""Chapter 1: ask a server for a page."""

import socket
from collections import namedtuple
from http.cookiejar import CookieJar
from urllib.parse import quote, urlencode, urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPErrorProcessor, Request, build_opener

USER_AGENT = "coursebot/1.0"
TIMEOUT = 10  # seconds

# The URL that answered, a number, a dict whose names are in lower case, and bytes.
Reply = namedtuple("Reply", "url status headers body")


class EveryReply(HTTPErrorProcessor):
    """Hand each reply back as it is. urllib would follow a redirect itself, and raise for a 404."""

    def http_response(self, request, response):
        return response

    https_response = http_response


opener = build_opener(EveryReply, HTTPCookieProcessor(CookieJar()))


def parse_reply(url, data):
    """The Reply in `data`, which is all the bytes that a server sent."""
    head, _, body = data.partition(b"\r\n\r\n")
    status_line, *lines = head.decode("latin-1").split("\r\n")
    headers = {}
    for line in lines:
        name, _, value = line.partition(":")
        headers[name.lower()] = value.strip()
    return Reply(url, int(status_line.split()[1]), headers, body)


def raw_get(url):
    """Fetch an http:// URL with nothing but a socket."""
    parts = urlsplit(url)
    target = (parts.path or "/") + ("?" + parts.query if parts.query else "")
    request = f"GET {target} HTTP/1.0\r\nHost: {parts.netloc}\r\n\r\n"
    with socket.create_connection((parts.hostname, parts.port or 80), TIMEOUT) as connection:
        connection.sendall(request.encode("ascii"))
        pieces = []
        while piece := connection.recv(4096):
            pieces.append(piece)
    return parse_reply(url, b"".join(pieces))


def send(url, data=None):
    """Make one request with urllib: a GET, or a POST of the bytes in `data`."""
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError(f"not a web address: {url}")  # urllib would open file: addresses too
    escaped = quote(url, safe="%/:?#[]@!$&'()*+,;=")  # a request holds no spaces, and only ASCII
    with opener.open(Request(escaped, data, {"User-Agent": USER_AGENT}), timeout=TIMEOUT) as response:
        headers = {name.lower(): value for name, value in response.headers.items()}
        return Reply(url, response.status, headers, response.read())


def redirect_target(reply):
    """The full URL that the reply sends us on to, or None."""
    if reply.status in (301, 302, 303, 307, 308) and "location" in reply.headers:
        return urljoin(reply.url, reply.headers["location"])
    return None


def follow(url, data=None):
    """Send a request, and follow redirects to the last Reply."""
    for _ in range(20):
        reply = send(url, data)
        url = redirect_target(reply)
        if url is None:
            return reply
        if reply.status not in (307, 308):  # only these two ask for the same POST again
            data = None
    raise OSError(f"too many redirects, the last to {url}")


def get(url):
    """The Reply to a GET, after any redirects."""
    return follow(url)


def post(url, fields):
    """Send a dict of fields as a browser sends a form, and return the last Reply."""
    return follow(url, urlencode(fields).encode("ascii"))
