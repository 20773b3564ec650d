"""Who gets a session's credentials: the first origin that it is asked for, and those in `trust`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..url.resolve import split_url
from .headers import PUBLIC_HEADERS, basic_auth, checked_headers, userinfo_auth
from .keywords import Auth
from .request import trusted_origins, web_url
from .transport import LOG


class Credentials:
    """A session's secret headers, and the logins from the URLs that its caller named."""

    def __init__(self, secrets: dict[str, str | None], trust: str | Iterable[str]) -> None:
        self.logins: dict[str, str | None] = {}  # by origin
        self._secrets = secrets
        self._trusted: set[str] = set()  # the origins that get `_secrets`
        self._warned: set[str] = set()  # the origins that did not
        for url in [trust] if isinstance(trust, str) else trust:
            self._trusted |= trusted_origins(web_url(url))

    def learn(self, url: str) -> None:
        """Take note of a URL that the caller named, and of any `user:password@` in it."""
        origins, userinfo = trusted_origins(url), "@" in url and split_url(url).userinfo
        if not self.logins:  # this is the first
            self._trusted |= origins
        self.logins.update(dict.fromkeys(origins, userinfo_auth(userinfo) if userinfo else None))

    def headers_for(self, origin: str) -> dict[str, str | None]:
        # A secret of None only leaves a header out, so it is no cause for a warning.
        if any(self._secrets.values()):
            self.may_send(self._secrets, origin)
        return self._secrets if origin in self._trusted else {}

    def may_send(self, names: Iterable[str], origin: str) -> bool:
        """Whether these headers may go to `origin`. Warns the first time that they may not."""
        if origin not in self._trusted and origin not in self._warned:
            self._warned.add(origin)
            withheld = ", ".join(name.title() for name in names)
            LOG.warning(
                "%s was not sent to %s, which the session does not trust; see trust=", withheld, origin
            )
        return origin in self._trusted


def sort_headers(
    headers: Mapping[str, str | None] | None, auth: Auth | None
) -> tuple[dict[str, str | None], dict[str, str | None]]:
    """Split headers into those that any host may see, and the secrets."""
    if auth is not None:
        value = f"Bearer {auth}" if isinstance(auth, str) else basic_auth(*auth)
        headers = {**(headers or {}), "Authorization": value}
    secrets = checked_headers(headers)
    return {name: secrets.pop(name) for name in list(secrets) if name in PUBLIC_HEADERS}, secrets
