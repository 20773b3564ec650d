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


opener = build_opener(EveryReply)  # step 7


def parse_reply(url, data):
    """The Reply in `data`, which is all the bytes that a server sent."""
    raise NotImplementedError  # step 1


def raw_get(url):
    """Fetch an http:// URL with nothing but a socket."""
    raise NotImplementedError  # step 2


def send(url, data=None):
    """Make one request with urllib: a GET, or a POST of the bytes in `data`."""
    raise NotImplementedError  # steps 3 and 5


def redirect_target(reply):
    """The full URL that the reply sends us on to, or None."""
    raise NotImplementedError  # step 4


def follow(url, data=None):
    """Send a request, and follow redirects to the last Reply."""
    raise NotImplementedError  # steps 4 to 6


def get(url):
    """The Reply to a GET, after any redirects."""
    return follow(url)


def post(url, fields):
    """Send a dict of fields as a browser sends a form, and return the last Reply."""
    raise NotImplementedError  # step 6
