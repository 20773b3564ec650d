"""What a JSON reply says about its list, around the rows: which page it is, how many there are, and what comes next."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..errors import ScrapeError
from ..url.page_numbers import is_offset_name
from ..values.jsontext import read_json

# Names are matched in lower case, and without their punctuation.
_HAS_MORE = r"(?:has)?more(?:results|items|pages)?|hasnext(?:page)?|exceededtransferlimit|is?truncated"
_IS_LAST = r"(?:is)?last(?:page)?"
_ROW_TOTAL = (
    r"(?:odata|filteredtablerows)?count|numfound|nbhits|recordsfiltered"
    r"|total(?:count|size|hits|results|items|records|elements|entries|rows)?"
)
_PAGE_TOTAL = r"(?:total|num|nb)?pages|pagecount|lastpage"
_PAGE = r"(?:current)?page(?:number|num|no|index)?|number"
_NEXT_URL = r"(?:odata)?next(?:page|records)?(?:url|uri|link|href)?"
_NEXT_CURSOR = r"next(?:page)?(?:cursor|token)"
NO_TOKEN = ("", 0, -1, "0", "-1", "null")


class Envelope:
    """`values` has each key and value that is outside the rows, outermost first. Some are in the headers."""

    def __init__(self, data: Any, rows: Any, headers: Mapping[str, str]) -> None:
        self.values: list[tuple[str, Any]] = []
        objects = [data] if isinstance(data, dict) and data is not rows else []
        objects.append(_paging_headers(headers))
        for holder in objects:  # the list grows as it is read
            for key, value in holder.items():
                if value is rows and rows is not None:
                    continue
                self.values.append((key, value))
                if isinstance(value, dict):
                    objects.append(value)
                elif isinstance(value, list) and key.strip("_") in ("link", "links"):
                    # HATEOAS APIs write [{"rel": "next", "href": ...}].
                    links = [link for link in value if isinstance(link, dict)]
                    self.values += [(str(link.get("rel") or link.get("relation")), link) for link in links]

    def named(self, pattern: str) -> list[tuple[str, Any]]:
        return [pair for pair in self.values if re.fullmatch(pattern, re.sub(r"[\W_]", "", pair[0].lower()))]

    def numbers(self, pattern: str) -> list[tuple[str, int]]:
        """The numbers whose keys match. Some APIs write them as strings, or as {"value": 95}."""
        pairs = [(key, _inner_value(value, "value")) for key, value in self.named(pattern)]
        return [(key, int(str(value))) for key, value in pairs if re.fullmatch("[0-9]{1,12}", str(value))]

    @property
    def has_more(self) -> bool | None:
        """What a flag such as has_more or isLast says, if there is one."""
        flags = [value for _, value in self.named(_HAS_MORE) if type(value) is bool]
        flags += [not value for _, value in self.named(_IS_LAST) if type(value) is bool]
        return any(flags) if flags else None

    @property
    def flag(self) -> str:
        """The name of the flag that `has_more` reads."""
        return next(key for key, value in self.named(f"{_HAS_MORE}|{_IS_LAST}") if type(value) is bool)

    @property
    def row_totals(self) -> list[tuple[str, int]]:
        return self.numbers(_ROW_TOTAL)

    @property
    def page_totals(self) -> list[tuple[str, int]]:
        return self.numbers(_PAGE_TOTAL)

    def is_only_page(self, rows: int) -> bool:
        """Whether a first reply with this many rows shows that it has them all, by a total or a null "next"."""
        totals = [total for key, total in self.row_totals if "total" in key.lower()]
        has_no_next = any(value is None for _, value in self.named(_NEXT_URL))
        return has_no_next or totals == [rows] or any(total == 1 for _, total in self.page_totals)

    def position(self, is_offset: bool) -> tuple[str, int] | None:
        """The page number or the offset that the reply echoes, with its key."""
        for key, number in self.numbers(".*" if is_offset else _PAGE):
            if is_offset_name(key) == is_offset and not re.match("(?i)next|prev|last", key):
                return key, number
        return None

    @property
    def next_url(self) -> tuple[str, str] | None:
        """The URL of the next page, with its key."""
        for key, value in self.named(_NEXT_URL):
            url = _inner_value(value, "href") or _inner_value(value, "url") or _inner_value(value, "link")
            if isinstance(url, str) and re.match(r"https?://|\.{0,2}/(?!.*=$)|[\w./-]*\?", url):
                return key, url
        return None

    @property
    def next_token(self) -> tuple[str, Any] | None:
        """Whatever a key such as "next" holds, though it may be no URL and no cursor that we can send."""
        if any(total <= 1 for _, total in self.page_totals):
            return None
        pairs = [pair for pair in self.named(f"{_NEXT_URL}|{_NEXT_CURSOR}") if type(pair[1]) in (str, int)]
        return next((pair for pair in pairs if pair[1] not in NO_TOKEN), None)

    @property
    def cursors(self) -> dict[str, Any]:
        """Parameters to send back, where the reply's own names show what they are called."""
        for key, value in self.values:
            if key == "continue" and isinstance(value, dict):  # MediaWiki's API lists them here
                return value
        for key, value in self.named(_NEXT_CURSOR):
            if value and type(value) in (str, int):
                # next_cursor goes back as cursor, and nextPageToken as pageToken.
                return {re.sub(r"(?i)next_?(.)", lambda start: start[1].lower(), key): value}
        return {}


def _paging_headers(headers: Mapping[str, str]) -> dict[str, Any]:
    """Read headers such as X-Total-Count: 95, X-Pagination: {"page": 1} and Content-Range: 0-9/95."""
    values = {}
    for name, text in headers.items():
        if name.lower() == "content-range" and not text.startswith("bytes"):
            values["total"] = text.rpartition("/")[2]
        elif found := re.fullmatch(r"(?i)(?:x-)?(?:wp-|pagination-)?(.*(?:total|pag|more).*)", name):
            with suppress(ScrapeError):
                values[found[1].lower()] = read_json(text)
    return values


def _inner_value(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else value
