"""Choose the proxy for a URL.

`urllib.request` finds the settings. Of a `ProxyHandler`, too, only the settings are used: it sends
loopback requests to the proxy, ignores ranges in `no_proxy`, and sends the password for an https://
proxy in the clear.
"""

from __future__ import annotations

import ipaddress
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ..errors import FetchError, InvalidURL
from ..url.hosts import is_address
from ..url.resolve import URL, resolve_url, split_url
from .headers import userinfo_auth


class Proxy(NamedTuple):
    """Where a proxy is, and the Proxy-Authorization that it wants."""

    host: str
    port: int
    authorization: str | None

    def __repr__(self) -> str:
        return f"{self.host}:{self.port}"


class Proxies:
    """Settings are keyed "http", "https", "all" and "no"; None reads the environment's."""

    def __init__(self, settings: Mapping[str, str | None] | str | None) -> None:
        self.from_environment = settings is None
        self.given = {"all": settings} if isinstance(settings, str) else settings
        self.system_exempts: Callable[[str], object] = lambda host: False

    def choose(self, url: URL) -> Proxy | None:
        if self.from_environment and _is_loopback(url.host):
            return None
        if self.given is None:
            self.given = self._find_settings()
        address = self.given.get(url.scheme) or self.given.get("all")
        if not address or _is_exempt(url, self.given.get("no") or self.given.get("no_proxy") or ""):
            return None
        return None if self.system_exempts(url.host) else _parse_proxy(address)

    def _find_settings(self) -> Mapping[str, str]:
        """Read the environment's settings, or else the system's. `getproxies` would stop at a lone NO_PROXY."""
        settings = urllib.request.getproxies_environment()
        for system in ("registry", "macosx_sysconf"):
            read_system = getattr(urllib.request, f"getproxies_{system}", None)
            if read_system and not settings.keys() & {"http", "https", "all"}:
                self.system_exempts = getattr(urllib.request, f"proxy_bypass_{system}")
                return {**read_system(), **settings}
        return settings


def _parse_proxy(address: str) -> Proxy:
    """Parse a proxy's URL. People do not escape the password, so it ends at the last @."""
    scheme, _, rest = address.strip().partition("://") if "://" in address else ("http", "", address)
    userinfo, _, place = rest.rpartition("@")
    if scheme.lower() != "http":
        raise FetchError(
            f"a {scheme}:// proxy is not supported; a proxy that carries https is nearly "
            "always itself written http://host:port"
        )
    try:
        parts = split_url(resolve_url(None, "http://" + place))
    except InvalidURL:
        raise FetchError("the proxy's address is malformed; write http://host:port") from None
    return Proxy(parts.host, parts.port, userinfo_auth(userinfo) if userinfo else None)


def _is_loopback(host: str) -> bool:
    if is_address(host):
        return host.startswith(("127.", "[::ffff:7f")) or host in ("[::1]", "0.0.0.0")
    return f".{host}".rstrip(".").endswith(".localhost")


def _is_exempt(url: URL, no_proxy: str) -> bool:
    """Whether NO_PROXY covers a URL. An entry is "*", a domain, host:port, or an address range."""
    for entry in no_proxy.lower().replace(",", " ").replace(";", " ").split():
        domain = "." + entry.lstrip("*.")
        if entry == "*" or any(f".{name}".endswith(domain) for name in (url.host, f"{url.host}:{url.port}")):
            return True
        with suppress(ValueError):
            network = ipaddress.ip_network(entry.strip("[]"), strict=False)
            if ipaddress.ip_address(url.host.strip("[]")) in network:
                return True
    return False
