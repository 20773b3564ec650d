"""Turn to a list's next page by changing one parameter of its request: a number or a cursor."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, quote_plus, unquote_plus

from ..errors import InvalidURL
from ..extract.links import linked_urls
from ..net.request import Call
from ..runs.page import Page
from ..url.masking import mask_url
from ..url.resolve import split_url
from .next_link import rel_next_links

_OFFSET_NAME = r"(?i).*(?:offset|skip|start(?:_?(?:at|index|row|record))?|first_?(?:result|row))\W*|from"
_SIZE_NAME = r"(?i).*(?:limit|size|per_?page|max_?results)\W*|count|rows|num|\$?top|take"


class Slot:
    """The parameter's place in a request: its body if the name is there, or else its query.

    `values` are all that the first request names, as text.
    """

    def __init__(self, first: Call, name: str) -> None:
        self.first, self.name = first, name
        self.body = (first.body or b"").decode("utf-8", "replace")
        self.data = self.holder = None
        if "json" in (first.headers.get("content-type") or ""):
            with suppress(ValueError):  # then it is sent as it was typed, for the server to judge
                self.data = json.loads(self.body)
            self.holder = _holder_of(self.data, name.split(".")) or _holder_of(self.data, [name])
            self.key = name if name in (self.holder or {}) else name.rpartition(".")[2]
            in_body = {key: str(value) for key, value in (self.holder or {}).items()}
            if self.holder:
                in_body[name] = in_body[self.key]
        else:
            in_body = dict(parse_qsl(self.body, keep_blank_values=True))
        self.is_in_body = name in in_body
        self.values = {**dict(parse_qsl(split_url(first.url).query[1:], keep_blank_values=True)), **in_body}

    def call_with(self, value: object) -> Call:
        if self.holder:
            is_text = isinstance(self.holder[self.key], str)  # an API may refuse 2 for "2"
            self.holder[self.key] = str(value) if is_text else value
            return replace(self.first, body=json.dumps(self.data).encode())
        if self.is_in_body:
            return replace(self.first, body=self._put(self.body, value).encode())
        url = split_url(self.first.url)
        return replace(self.first, url=f"{url.origin}{url.path}?{self._put(url.query[1:], value)}")

    def _put(self, query: str, value: object) -> str:
        """The other pairs stay just as they were written."""
        pairs = [pair for pair in query.split("&") if pair]
        names = [unquote_plus(pair.partition("=")[0]) for pair in pairs]
        place = names.index(self.name) if self.name in names else len(pairs)
        pairs[place : place + 1] = [f"{quote_plus(self.name)}={quote_plus(str(value))}"]
        return "&".join(pairs)


def _holder_of(data: Any, keys: list[str]) -> dict[str, Any] | None:
    """The object that has the last of these keys. It may lie deep, as GraphQL's "variables" do."""
    if not isinstance(data, dict):
        return None
    if keys[0] in data:
        return _holder_of(data[keys[0]], keys[1:]) if keys[1:] else data
    return next(filter(None, (_holder_of(inner, keys) for inner in data.values())), None)


class Numbering:
    """The number in a request that says which page it is, or at which row that starts."""

    def __init__(self, slot: Slot, step: int | None) -> None:
        self.slot = slot
        self.name = slot.name
        self.is_offset = step is None and bool(re.fullmatch(_OFFSET_NAME, self.name))
        self.step = step or 1
        written = slot.values.get(self.name, "0" if re.fullmatch(_OFFSET_NAME, self.name) else "1")
        if not re.fullmatch("[0-9]{1,9}", written):
            raise InvalidURL(f"{mask_url(slot.first.url)}: its {self.name} is not a page number")
        self.number = self.first_number = int(written)

    @property
    def call(self) -> Call:
        return self.slot.call_with(self.number)

    @property
    def url(self) -> str:
        """The page's name. Pages that are asked for by POST may share their URL."""
        return self.call.url + (f"#{self.name}={self.number}" if self.slot.is_in_body else "")

    @property
    def may_count_from_one(self) -> bool:
        """Whether this is page 1 of a list that was begun at page 0."""
        return (self.first_number, self.number) == (0, 1) and not self.is_offset

    def linked_from(self, page: Page) -> list[int]:
        """The later numbers that this page has links to."""
        urls = rel_next_links(page)
        if not page.is_json:
            urls += [url for _, url in linked_urls(page.document)]
        path = page.url.partition("?")[0] + "?"
        queries = [dict(parse_qsl(split_url(url).query[1:])) for url in urls if url.startswith(path)]
        written = [query.get(self.name, "") for query in queries]
        return [
            int(digits)
            for digits in written
            if re.fullmatch("[0-9]{1,9}", digits) and int(digits) > self.number
        ]

    def turn(self, linked: list[int], row_count: int | None) -> None:
        """An offset moves by a pageful. Of the clues to its size the smallest is taken: too
        short a step shows as an overlap, but too long a one would lose rows unseen."""
        if self.is_offset:
            sizes = [number - self.number for number in linked] + ([row_count] if row_count else [])
            for name, value in self.slot.values.items():
                if re.fullmatch(_SIZE_NAME, name) and re.fullmatch("[1-9][0-9]{0,8}", value):
                    sizes.append(int(value))
            self.step = min(sizes, default=self.step)
        self.number += self.step

    def turn_again(self, step: int) -> None:
        """The last step was too short."""
        self.number += step - self.step
        self.step = step
