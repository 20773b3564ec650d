"""Requests through a proxy, and those that go round it."""

import socket
import urllib.request

import pytest

import stdscrape as ss
from fixtures.proxy import Proxy
from fixtures.server import AUTHORITY


@pytest.mark.parametrize("certificate", [None, "good.pem"])
def test_a_proxy_gets_its_own_login_and_the_site_does_not(serve, monkeypatch, certificate):
    server = serve({"/": "ok"}, certificate=certificate)
    url = server.url.replace("127.0.0.1", "shop.test")
    with Proxy("ann:p@ss#1") as proxy:
        monkeypatch.setenv(url.partition(":")[0] + "_proxy", f"ann:p@ss#1@127.0.0.1:{proxy.port}")
        assert ss.get(url, ca_file=AUTHORITY, auth="t").text == "ok"
        assert proxy.requests[0].method == ("CONNECT" if certificate else "GET")
        assert ("Authorization" in proxy.requests[0].headers) == (not certificate)
        assert "Proxy-Authorization" not in server.requests[0].headers
        with pytest.raises(ss.HTTPError, match="407.*the proxy wants a login"):
            ss.get(url, ca_file=AUTHORITY, proxies=proxy.url)
        ss.get(server.url, ca_file=AUTHORITY, headers={"Proxy-Authorization": "x"})  # loopback
        assert len(proxy.requests) == 2
        assert "Proxy-Authorization" not in server.requests[1].headers


@pytest.mark.parametrize(
    ("no_proxy", "host", "is_direct"),
    [
        ("*", "localhost", True),
        ("a.test, *.localhost", "localhost", True),
        ("host", "localhost", False),
        ("127.0.0.0/8", "127.0.0.1", True),
        ("127.0.0.1:1", "127.0.0.1", False),
    ],
)
def test_no_proxy_matches_whole_names_networks_and_ports(serve, no_proxy, host, is_direct):
    server = serve({"/": "ok"})
    with Proxy() as proxy:
        ss.get(f"http://{host}:{server.port}/", proxies={"http": proxy.url, "no": no_proxy})
    assert bool(proxy.requests) != is_direct


def test_proxies_that_are_not_supported(serve):
    with pytest.raises(ss.FetchError, match="https:// proxy is not supported") as caught:
        ss.get(serve({}).url, proxies="https://ann:s3cret@127.0.0.1:1")
    assert "s3cret" not in str(caught.value)


def test_no_proxy_alone_keeps_the_systems_proxy(serve, monkeypatch):
    server = serve({"/": "ok"})
    monkeypatch.setenv("NO_PROXY", "other.test")
    with Proxy() as proxy:
        monkeypatch.setattr(urllib.request, "getproxies_registry", lambda: {"http": proxy.url}, raising=False)
        monkeypatch.setattr(urllib.request, "proxy_bypass_registry", lambda host: False, raising=False)
        lookup = socket.getaddrinfo  # with no proxy, too, the name leads only to loopback
        monkeypatch.setattr(
            socket, "getaddrinfo", lambda host, *rest, **named: lookup("127.0.0.1", *rest, **named)
        )
        for host in ("shop.test", "other.test"):
            ss.get(f"http://{host}:{server.port}/")
    assert proxy.targets == [f"http://shop.test:{server.port}/"]
