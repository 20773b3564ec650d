"""`records`: a page's list as dicts. Selectors that the caller leaves out are guessed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..extract.records import Field, query, read_fields
from ..html.parser import PageSource, as_node


def records(
    source: PageSource,
    rows: str | None = None,
    fields: Mapping[str, Field] | None = None,
    *,
    example: Mapping[str, object] | None = None,
) -> list[dict[str, Any]]:
    """A dict for each element that `rows` selects. Selectors are CSS or XPath.

    A field is "h3" (its text), "a@href" (an attribute; URLs are made absolute), ["li"] (all
    matches), "." or "@id" (the row's own), or a function of the row. No match gives None.
    `fields` maps each column's name to its field. Without them the fields are found, and without
    `rows` they are those of the best of `lists`. A page with no list gives no records.
    `example` is one item's values, by column: it finds that item's list, and exactly those columns.
    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.records("<li><b>Tea</b><li>Jam", "li", {"name": "b"})
    [{'name': 'Tea'}, {'name': None}]
    """
    root = as_node(source)
    if example is not None:
        from ..guess.lists.example import learn_selectors

        if fields is not None:
            raise ValueError("an example finds the fields, so give one or the other")
        rows, fields = learn_selectors(root, example, rows)
    if rows is None:
        from ..guess.lists.finder import lists

        if not (found := lists(root)):
            return []
        rows = found[0].rows
    items = query(root, rows)
    if fields is None:
        from ..guess.lists.columns import find_fields

        fields = find_fields(items)
    return read_fields(root.document, items, fields)
