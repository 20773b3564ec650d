"""Read the rows of an API's replies, and notice a reply that is an error in their place."""

from __future__ import annotations

import re
from typing import Any

from ..errors import ParseError, brief
from ..extract.json_rows import json_records
from ..paging.page_rows import PageRows
from ..runs.page import Page
from ..url.masking import pattern_for_secrets, secret_pairs
from ..values.jsontext import lists_in, locate, read_json, value_at
from .reader import Nothing, Reader


class JsonReader(Reader):
    """Reads the list at the path `rows`.

    With no path, a reader that `guesses` finds the list. Otherwise the reply is the list, or one record.
    """

    def __init__(self, path: str | None, guesses: bool = True) -> None:
        self.given_path = self.rows = path
        self.guesses = guesses
        self.first: Any = None  # the reply of the list's first page

    def read(self, page: Page, is_first: bool) -> PageRows:
        if not is_first and not page.content.strip():
            return PageRows([])
        data = page.json
        if is_first:
            self.first = data
            if self.given_path is None and not (self.rows and locate(data, self.rows)):
                self.rows = self._find_path(page)
        path = self.rows or ""
        holder = value_at(data, path)
        records = json_records(data, path)
        has_other_type = holder is not None and type(holder) is not type(value_at(self.first, path) or holder)
        is_bare_object = not is_first and holder is data and isinstance(data, dict)  # as an error would be
        if not records or has_other_type or is_bare_object:
            self._refuse_error(page, path, is_first, has_other_type)
        if not records and is_first:
            raise Nothing("the JSON has no rows")
        return PageRows(records, list(map(repr, records)), holder=holder)

    def _find_path(self, page: Page) -> str:
        data = page.json
        if not self.guesses:
            near = [
                keys for keys, rows in lists_in(data) if 0 < len(keys) <= 2 and set(map(type, rows)) <= {dict}
            ]
            if paths := " or ".join(map(".".join, sorted(near, key=lambda keys: (len(keys), keys))[:5])):
                raise ParseError(f"the JSON is an object, not a list; choose its rows with --path {paths}")
            return ""
        from ..guess.json_list import find_json_list

        if (path := find_json_list(data)) is None:
            raise ParseError(f"the JSON has no list: {quoted_reply(page)}")
        return path or "."

    def _refuse_error(self, page: Page, path: str, is_first: bool, has_other_type: bool) -> None:
        """Raise if the reply is an error. A list that is only missing or null may just be past its end."""
        data = page.json
        is_missing = path.strip(".") and not (locate(data, path) or locate(data, path.removeprefix(".")))
        if is_first and is_missing:
            there = f"; it has {brief(', '.join(data))}" if isinstance(data, dict) else ""
            raise ParseError(f"the JSON has nothing at {path!r}{there}")
        if is_error_reply(data, self.first, bool(is_missing)) or has_other_type:
            raise ParseError(f"the JSON is not the list's, but {quoted_reply(page)}")


def quoted_reply(page: Page) -> str:
    """Return the start of a reply for a message, masked, as an API may repeat the key that it refuses."""
    text, secrets = repr(read_json(page.loaded.decoded.text)), pattern_for_secrets(secret_pairs(page.url))
    return brief(secrets.sub("***", text) if secrets else text, 100)


def is_error_reply(data: Any, first: Any, has_lost_rows: bool) -> bool:
    """Tell whether a reply says that it is an error, or has another shape than the list's first."""
    from ..runs.error_pages import NO_RESULTS, NOTICE_LENGTH

    if not data or (len(text := repr(data)) < NOTICE_LENGTH and re.search(NO_RESULTS, text)):
        return False
    if not isinstance(data, dict) or not isinstance(first, dict):
        return type(data) is not type(first)
    if data.get("error") or data.get("errors") or data.get("success") is False:
        return True
    # An empty last page keeps the first page's other keys. An error has new keys, or under half as many.
    return has_lost_rows and (bool(data.keys() - first.keys()) or 2 * len(data) < len(first) - 1)
