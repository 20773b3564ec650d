"""Which failures are tried again, and after how long."""

import socket

import pytest

import stdscrape as ss
from fixtures.server import Raw, Reply


@pytest.mark.parametrize("failure", [Raw([]), *(Reply(status=status) for status in (429, 502, 503, 504))])
def test_a_get_is_retried_with_back_off_and_a_post_is_not(serve, waits, failure):
    server = serve({"/": [failure, failure, "ok"], "/post": failure})
    assert ss.get(server.url).text == "ok"
    assert waits == [0.5, 1.0]
    with pytest.raises(ss.FetchError):
        ss.post(server.url + "/post")
    assert server.targets.count("/post") == 1


def test_retry_after_sets_the_wait_unless_it_is_too_long(serve, waits):
    dated = b"HTTP/1.1 503 X\r\nDate: Thu, 01 Jan 2026 00:00:00 GMT\r\nRetry-After: Thu, 01 Jan 2026 00:00:09 GMT\r\n\r\n"
    server = serve(
        {
            "/": [Reply(status=429, headers={"Retry-After": "7"}), Raw([dated]), "ok"],
            "/long": Reply(status=429, headers={"Retry-After": "3600"}),
            "/500": Reply(status=500),
        }
    )
    assert ss.get(server.url).text == "ok"
    for path in ("/long", "/500"):
        with pytest.raises(ss.HTTPError):
            ss.get(server.url + path)
    assert waits == [7, 9]


def test_a_refused_connection_and_an_unknown_host_are_named(serve, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ss.FetchError, match="connection refused"):
            ss.get(f"http://127.0.0.1:{unused.getsockname()[1]}/")

    def no_such_name(*args, **options):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    with pytest.raises(ss.FetchError, match="unknown host: cannot look up shop.test.*HTTPS_PROXY"):
        ss.get("http://shop.test/")


def test_a_dropped_idle_connection_costs_no_retry(serve):
    server = serve({"/": "ok", "/late": [Raw([]), "ok"]})
    with ss.Session(retries=0) as session:
        session.get(server.url)
        server.drop_connections()
        assert session.post(server.url).text == "ok"
        assert session.get(server.url + "/late").text == "ok"  # it closed just as we asked
