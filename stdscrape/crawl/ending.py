"""Tell when numbered pages have run out.

Past the end, a site may answer with an empty list, the last page again, or "no results". Bytes
cannot be compared, as tokens and time stamps change on every request, so each page is reduced to
its gist. When in doubt the list goes on: an extra page does less harm than a lost one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..charset import media_type
from ..errors import ParseError
from ..extract.embedded import embedded_json
from ..extract.links import linked_urls
from ..html.parser import parse
from ..net.response import Response


class ListEnd:
    def __init__(self) -> None:
        self.seen: set[int] = set()
        self.first_length = 0
        self.last_shape = ""
        self.rows_at: tuple[str, ...] | None = None  # the keys to the first page's longest JSON list
        self.has_rows = False  # that list is the data, so a page without it is empty

    def is_past(self, page: Response, number: int) -> bool:
        """Whether this page lies past the end. The first never does."""
        try:
            gist = self._json_gist(page.json()) if is_json(page) else _markup_gist(page)
        except ParseError:  # JSON Lines, say
            gist = page.text.strip()
        # "No results on page 7" differs from page 8 only in its numbers, and is short.
        shape = re.sub(rf"\b(?:{number - 1}|{number}|{number + 1})\b", "", gist)
        is_filler = shape == self.last_shape and len(gist) < self.first_length and not self.has_rows
        is_past = bool(self.seen) and (not gist or hash(gist) in self.seen or is_filler)
        self.seen.add(hash(gist))
        self.first_length, self.last_shape = self.first_length or len(gist), shape
        return is_past

    def _json_gist(self, data: Any) -> str:
        """The rows, if they are most of the reply; or else all but its top-level values, such as "page"."""
        lists = {keys: repr(one) for keys, one in _lists_in(data) if one}
        if not self.seen:
            self.rows_at = max(lists, key=lambda keys: len(lists[keys]), default=None)
        if isinstance(data, dict) and (
            inner := [one for one in data.values() if isinstance(one, (dict, list))]
        ):
            data = inner if any(inner) else None
        whole, rows = repr(data) if data else "", lists.get(self.rows_at or (), "")
        if 2 * len(rows) > len(whole) or (not self.seen and "{" in rows):
            self.has_rows = True
        if self.has_rows and not rows:
            return ""
        return rows if 2 * len(rows) > len(whole) else whole


def is_json(page: Response) -> bool:
    return media_type(page.headers.text("content-type")).endswith("json") or page.content[:1] in (b"{", b"[")


def _lists_in(data: Any) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    pending: list[tuple[tuple[str, ...], Any]] = [((), data)]
    while pending:
        keys, value = pending.pop()
        if isinstance(value, list):
            yield keys, value
        elif isinstance(value, dict):
            pending += [((*keys, key), one) for key, one in value.items()]


def _markup_gist(page: Response) -> str:
    document = parse(page)
    if document.is_xml:  # its data may be in attributes
        return "".join(child.html for root in document.children for child in root.children)
    parts = [document.text, *(one.get("src", "") for one in document.find_all("img"))]
    parts += [url for _, url in linked_urls(document)]
    # Where JavaScript draws the rows, they are in a script, beside settings that hold tokens.
    for value in embedded_json(document).values():
        parts += [repr(value)] if len(parts[0]) < 200 else [repr(one) for _, one in _lists_in(value)]
    return "\n".join(parts).strip()
