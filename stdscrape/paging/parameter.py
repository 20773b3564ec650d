"""Change one parameter of a request, whether that is in its query, its form or its JSON."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, quote_plus, unquote_plus

from ..errors import ScrapeError
from ..export.rows import exact_json
from ..net.request import Call
from ..url.resolve import split_url
from ..values.jsontext import locate, read_json


class Parameter:
    """A parameter's place in a request: its body if the name is there, or else its query.

    `values` are all that the request names, as text.
    """

    def __init__(self, first: Call, name: str) -> None:
        self.first, self.name = first, name
        self.body = (first.body or b"").decode("utf-8", "replace")
        self.data = self.place = None
        if "json" in (first.headers.get("content-type") or ""):
            with suppress(ScrapeError):  # then it is sent as it was typed, for the server to judge
                self.data = read_json(self.body, exact=True)
            self.place = _locate_deep(self.data, name)
            holder, key = self.place or ({}, None)
            in_body = {
                name if own == key else own: str(holder[own]) for own in holder if isinstance(holder, dict)
            }
        else:
            in_body = dict(parse_qsl(self.body, keep_blank_values=True))
        self.is_in_body = name in in_body
        self.values = {**dict(parse_qsl(split_url(first.url).query[1:], keep_blank_values=True)), **in_body}

    def call_with(self, value: object) -> Call:
        if self.place:
            holder, key = self.place
            holder[key] = str(value) if isinstance(holder[key], str) else value  # an API may refuse 2 for "2"
            return replace(self.first, body=exact_json()(self.data).encode("utf-8", "backslashreplace"))
        if self.is_in_body:
            return replace(self.first, body=self._put(self.body, value).encode())
        url = split_url(self.first.url)
        return replace(self.first, url=f"{url.origin}{url.path}?{self._put(url.query[1:], value)}")

    def _put(self, query: str, value: object) -> str:
        """Set the parameter in a query string, and leave the other pairs just as they were written."""
        pairs = [pair for pair in query.split("&") if pair]
        names = [unquote_plus(pair.partition("=")[0]) for pair in pairs]
        place = names.index(self.name) if self.name in names else len(pairs)
        pairs[place : place + 1] = [f"{quote_plus(self.name)}={quote_plus(str(value))}"]
        return "&".join(pairs)


def _locate_deep(data: Any, path: str) -> tuple[Any, Any] | None:
    """Find a path in JSON. It may start deep inside, as in GraphQL's "variables"."""
    place = locate(data, path)
    if place or not isinstance(data, dict):
        return place
    return next(filter(None, (_locate_deep(inner, path) for inner in data.values())), None)
