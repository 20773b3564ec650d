"""What one page of a list holds: its rows, and a gist to know it by if it comes again.

Each reader learns the list's shape from the first page, and holds the later ones against it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple, Optional

from ..crawl.fingerprints import gist_of
from ..errors import ParseError, brief
from ..runs.error_pages import NO_RESULTS, apology
from ..runs.page import Page
from ..tree.nodes import Document, Element
from ..tree.relatives import descendants_of
from ..values.jsontext import lists_in

RowReader = Callable[[Page], tuple[list[Any], Optional[list[str]]]]  # a page's records, and its rows' texts
_Kind = tuple[str, ...]  # the name of an element's parent, its own name, and its first class
_NAMES_FOR_ROWS = r"(?i)items|results|data|rows|records|hits|entries|docs|list|edges|nodes|content|values?"
# The keys by which a reply speaks of itself, and which differ even where its data does not.
_ABOUT_THE_REPLY = re.compile(
    r"(?is).*(?:page|paging|pagination|offset|cursor|token|time|stamp|count|total|next|prev|request|nonce|trace).*"
    r"|start.*|skip|from|to|limit|size|took|now|date|_?links|_?meta|self|has_?more|elapsed.*|generated.*"
)
_MENUS = frozenset("head nav header footer aside".split())
_NEVER_ROWS = _MENUS.union("a b br em i img input link meta option script span strong style td th".split())


class Contents(NamedTuple):
    """`rows` has a text for each row, and is None where we cannot tell the rows from the rest."""

    gist: str
    rows: list[str] | None
    says_no_results: bool = False
    trouble: str | None = None  # why this is surely not a page of the list
    guessed_rows: list[str] | None = None  # where `rows` are the caller's, which may be only some
    records: Sequence[Any] = ()  # the caller's


_PAST_THE_END = Contents("", [], says_no_results=True)


class JsonList:
    """Reads the replies of a JSON API."""

    def __init__(self) -> None:
        self.first: Any = None
        self.rows_at: tuple[str, ...] | None = None  # the keys that lead to the rows
        self.last_rest = ""

    def read(self, page: Page, read_rows: RowReader | None) -> Contents:
        guessed = self._guess(page)
        if read_rows is None or (guessed.trouble and guessed.rows is None):
            return guessed
        records, rows = read_rows(page)
        if rows is None:
            return guessed._replace(records=records)
        return guessed._replace(gist=repr(rows), rows=rows, guessed_rows=guessed.rows or [], records=records)

    def _guess(self, page: Page) -> Contents:
        if not page.response.content.strip():
            return _PAST_THE_END
        try:
            data = page.response.json()
        except ParseError as error:
            if self.first is None and page.is_json:  # JSON Lines, say
                return Contents(page.response.text.strip(), None)
            return Contents("", None, trouble=str(error).partition(": ")[2])
        if self.first is None:
            self.first, self.rows_at = data, _path_to_rows(data)
        rows = dict(lists_in(data)).get(self.rows_at) if self.rows_at is not None else None
        rest = repr(_without_envelope(data, self.rows_at or ()))
        is_rest_new, self.last_rest = rest != self.last_rest, rest
        if rows:
            texts = [repr(row) for row in rows]
            return Contents(repr(texts) if _is_named_for_rows(self.rows_at) else repr(texts) + rest, texts)

        if not data or (is_rest_new and re.search(NO_RESULTS, rest) and len(rest) < 200):
            return _PAST_THE_END
        has_error = isinstance(data, dict) and bool(
            data.get("error") or data.get("errors") or data.get("success") is False
        )
        # Some servers leave an empty list out, or write it as null, and change nothing else.
        has_lost_rows = self.rows_at is not None and rows is None and is_rest_new
        is_error = has_error or _is_other_kind(data, self.first)
        if is_error or has_lost_rows:
            trouble = f"the JSON is not the list's, but {brief(repr(data), 100)}"
            return Contents("", None if is_error else [], trouble=trouble)
        if self.rows_at is None and _has_values(_without_envelope(data, ())):
            return Contents(rest, None)
        if is_rest_new and not _is_named_for_rows(self.rows_at) and "id" in data:  # one record a page
            return Contents(rest, None)
        return _PAST_THE_END


def _path_to_rows(data: Any) -> tuple[str, ...] | None:
    """The list with a name such as "items", or else the longest list of objects."""
    sizes = {
        keys: (_is_named_for_rows(keys), len(repr(rows)))
        for keys, rows in lists_in(data)
        if rows and keys != ("errors",) and (_is_named_for_rows(keys) or isinstance(rows[0], (dict, list)))
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _is_named_for_rows(keys: tuple[str, ...] | None) -> bool:
    return not keys or bool(re.fullmatch(_NAMES_FOR_ROWS, keys[-1]))


def _without_envelope(data: Any, rows_at: tuple[str, ...]) -> Any:
    """A reply's data other than its rows."""
    if not isinstance(data, dict):
        return None if isinstance(data, list) else data
    rest = {key: value for key, value in data.items() if not _ABOUT_THE_REPLY.fullmatch(key)}
    if len(rows_at) > 1 and rows_at[0] in rest:
        rest[rows_at[0]] = _without_envelope(rest[rows_at[0]], rows_at[1:])
    elif rows_at:
        rest.pop(rows_at[0], None)
    return rest


def _has_values(data: Any) -> bool:
    return any(data.values()) if isinstance(data, dict) else bool(data)


def _is_other_kind(data: Any, first: Any) -> bool:
    """Whether a reply shares no key with the first, which was not a table keyed by its rows' ids."""
    if not isinstance(data, dict) or not isinstance(first, dict):
        return type(data) is not type(first)
    return (
        bool(data)
        and first.keys().isdisjoint(data)
        and not any(isinstance(value, dict) for value in data.values())
    )


class MarkupList:
    """Reads HTML or XML pages, guessing which of their elements are the rows.

    Unless the list `compares_rows`, it is enough to know that a page has one.
    """

    def __init__(self, first: Document, compares_rows: bool) -> None:
        self.first_text = first.text
        self.kind_of_row = _likeliest_kind(first)
        self.most_rows = None if compares_rows else 1

    def read(self, page: Page, read_rows: RowReader | None) -> Contents:
        guessed = self._guess_rows(page.document)
        records, rows = read_rows(page) if read_rows else ([], None)
        if rows is not None:
            says_no_results = not rows and self._says_no_results(page.document.text)
            return Contents(repr(rows), rows, says_no_results, guessed_rows=guessed, records=records)
        text = page.document.text
        gist = gist_of(page.document, text)
        if guessed:
            return Contents(gist, guessed, records=records)
        is_blank = not gist and bool(self.first_text)
        is_bare = self.kind_of_row is not None and 2 * len(text) < len(self.first_text)
        says_no_results = self._says_no_results(text) and len(text) < len(self.first_text) + 100
        rows = [] if is_blank or is_bare or says_no_results or apology(page) else None
        return Contents(gist, rows, says_no_results, records=records)

    def _guess_rows(self, document: Document) -> list[str]:
        if self.kind_of_row is None:
            return []
        named = [element for element in _outside_menus(document) if element.name == self.kind_of_row[1]]
        rows = (element for element in named if _row_kind(element) == self.kind_of_row)
        return own_texts(list(islice(rows, self.most_rows)))

    def _says_no_results(self, text: str) -> bool:
        """A basket's "0 items" is on the first page too."""
        return any(words not in self.first_text for words in re.findall(NO_RESULTS, text))


def own_texts(rows: list[Element]) -> list[str]:
    """Each row's text, less that of the rows inside it: an unclosed row holds all the later ones."""
    others, texts = set(rows), []
    for row in rows:
        pieces, pending = [], row.nodes[::-1]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                pieces.append(node)
            elif isinstance(node, Element) and node not in others:
                pending += reversed(node.nodes)
        texts.append("".join(pieces))
    return texts


def _outside_menus(document: Document) -> list[Element]:
    elements = document.descendants()
    in_menus = set(descendants_of(element for element in elements if element.name in _MENUS))
    return [element for element in elements if element not in in_menus]


def _row_kind(element: Element) -> _Kind:
    return element.parent.name if element.parent else "", element.name, *element.classes[:1]


def _likeliest_kind(document: Document) -> _Kind | None:
    """Of the commonest kinds, the one with the most text. A long text counts as 100 letters."""
    kinds: dict[_Kind, list[Element]] = {}
    for element in _outside_menus(document):
        if element.name not in _NEVER_ROWS:
            kinds.setdefault(_row_kind(element), []).append(element)
    repeated = sorted((kind for kind in kinds if len(kinds[kind]) > 1), key=lambda kind: -len(kinds[kind]))
    sizes = {kind: sum(min(len(row.raw_text), 100) for row in kinds[kind][:200]) for kind in repeated[:10]}
    return max(sizes, key=sizes.__getitem__, default=None)
