"""Turn a repeated part of a page, such as a list of goods, into rows.

Each field is looked for inside its own row. Collecting all names and all prices and zipping
them goes wrong at the first item with no price; here that item gets None.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice
from typing import Any, Union

from ..errors import SelectorError
from ..query.after import line_after
from ..query.css.compiler import compile_css
from ..tree.nodes import Document, Element, Node
from ..tree.text import collapse
from .links import image_url, url_resolver
from .tables.cells import shown_value

# Callable is quoted since Python 3.9.0 and 3.9.1 cannot put it in a Union.
Field = Union[str, list[str], "Callable[[Element], Any]"]
RowMap = dict[Any, Any]  # each element inside the rows, and the nearest row around it

URL_ATTRIBUTES = frozenset("href src action formaction poster cite data data-src data-href data-url".split())
_TEXT_AFTER = "::text-after"
_XPATH_START = r"\s*(?:\.?/|\.\.|\.\s*$|\.\[|\(|@|[\w-]+\(|[\w-]+::(?!text$|attr\(|before|after))"


def read_fields(document: Document, rows: list[Element], fields: Mapping[str, Field]) -> list[dict[str, Any]]:
    """A dict for each of a document's rows, with the value of each field."""
    if not isinstance(fields, Mapping):
        raise TypeError('fields is a dict from column name to selector, like {"name": "h3"}')
    row_around = _rows_around(rows)
    columns = [_column(field, document, rows, row_around) for field in fields.values()]
    return [dict(zip(fields, values)) for values in zip(*columns)] if fields else [{} for _ in rows]


def query(root: Node, selector: str) -> list[Element]:
    """The elements that a CSS selector or an XPath expression finds."""
    found = root.xpath(selector) if is_xpath(selector) else root.select(selector)
    if not isinstance(found, list) or not all(isinstance(node, Element) for node in found):
        raise SelectorError(f"{selector!r} must find elements, not text, attributes or numbers")
    return found


def is_xpath(selector: str) -> bool:
    """Whether it is XPath and not CSS, judging by how it starts, by a slash, or by `[1]` or `[@name]`."""
    unquoted = re.sub(r"""\\.|"[^"]*"|'[^']*'|/\*.*?\*/""", "", selector)
    if re.match(_XPATH_START, selector) or re.search(r"\[\s*(?:[\d@.]|[\w-]+\()", unquoted):
        return True
    return "/" in re.sub(r"\[[^\]]*\]", "", unquoted)


def attribute_value(element: Element, name: str, resolve: Callable[[str], str | None]) -> str | None:
    if name == "currentSrc":  # the DOM's name for the picture that shows, however it is loaded
        return image_url(element, resolve)
    if name == _TEXT_AFTER:
        return element.text_after or None
    attrs, lower = element.attrs, name.lower()
    value = attrs[name] if name in attrs else attrs.get(lower)
    return resolve(value) or value if value is not None and lower in URL_ATTRIBUTES else value


def _rows_around(rows: list[Element]) -> RowMap:
    """Map the elements inside the rows, in page order. Each is visited once, even if rows are nested."""
    is_row = set(rows)
    around: RowMap = {}
    for row in rows:
        if row not in around:
            for element in row.descendants():
                around[element] = element.parent if element.parent in is_row else around[element.parent]
    return around


def _column(field: Field, document: Document, rows: list[Element], row_around: RowMap) -> list[Any]:
    """A field's value in each row."""
    if callable(field):
        return list(map(field, rows))
    wants_all = isinstance(field, (list, tuple)) and len(field) == 1
    selector = field[0] if wants_all else field
    if not isinstance(selector, str):
        raise TypeError(f'a field is "selector", ["selector"] or a function, not {field!r}')
    selector, attribute = split_attribute(selector)
    value = _value_reader(attribute, document)
    most = None if wants_all else 1
    if selector in ("", ".", ":scope"):
        found = [[own] if (own := value(row)) is not None else [] for row in rows]
    elif is_xpath(selector) or re.match(r"[>+~]", selector) or ":scope" in selector:
        value = cache(value)  # many rows may lead to one heading
        find = _finder(selector, document, rows, lambda node: value(node) is not None, most)
        found = [
            list(islice((own for own in map(value, find(row)) if own is not None), most)) for row in rows
        ]
    else:  # one search serves all the rows
        matches = compile_css(selector, document.is_xml, document.quirks)(list(row_around), document)
        return _share_out(matches, rows, row_around, value, wants_all)
    return found if wants_all else [values[0] if values else None for values in found]


def _share_out(
    matches: list[Element],
    rows: list[Element],
    row_around: RowMap,
    value: Callable[[Any], Any],
    wants_all: bool,
) -> list[Any]:
    """Give each match's value to the rows that it is in: all the values, or only each row's first."""
    found: dict[Element, Any] = {row: [] for row in rows} if wants_all else dict.fromkeys(rows)
    for match in matches:
        row = row_around[match]
        own = value(match) if wants_all or found[row] is None else None
        while own is not None and row is not None:
            if wants_all:
                found[row].append(own)
            elif found[row] is None:
                found[row] = own
            else:
                break  # so the rows around this one have their first too
            row = row_around.get(row)
    return [found[row] for row in rows]


def _value_reader(attribute: str, document: Document) -> Callable[[Any], Any]:
    """Make the function that gives the value of whatever a selector finds, or None."""
    resolve = url_resolver(document)
    notes: dict[Any, Any] = {}

    def value(node: Any) -> Any:
        if isinstance(node, Element):
            if attribute == _TEXT_AFTER:
                return line_after(node, notes) or None
            if attribute:
                return attribute_value(node, attribute, resolve)
            return node["content"] if node.name == "meta" and "content" in node else shown_value(node)
        if isinstance(node, Document):
            return node.text
        if not isinstance(node, tuple):  # XPath's string, number or boolean
            return int(node) if isinstance(node, float) and node.is_integer() else node
        parent, place = node[:2]  # XPath's attribute or text node
        if isinstance(place, str):
            return attribute_value(parent, place, resolve)
        leaf = parent.nodes[place]
        return collapse(getattr(leaf, "data", leaf)) or None

    return value


def split_attribute(field: str) -> tuple[str, str]:
    """Split "a@href" into a selector and an attribute. In "a/@href" the @ is XPath's own."""
    if field.strip().endswith(_TEXT_AFTER):  # it is read from the element, as an attribute is
        return field.strip().removesuffix(_TEXT_AFTER).strip(), _TEXT_AFTER
    selector, sign, name = field.strip().rpartition("@")
    if sign and re.fullmatch(r"[\w:.-]+", name) and not selector.rstrip().endswith(("/", "\\", "|")):
        return selector.strip(), name
    return field.strip(), ""


def _finder(
    selector: str,
    document: Document,
    rows: list[Element],
    has_value: Callable[[Any], bool],
    most: int | None,
) -> Callable[[Element], Iterable[Any]]:
    """A search from one row. It may leave out nodes that have no value, and stop at the `most` that are needed."""
    if is_xpath(selector):
        from .rowpaths import xpath_finder

        return xpath_finder(selector, rows, document.is_xml, has_value, most)
    if re.match(r"(?::scope\s*)?[>+~]", selector):  # "> td" is a child of the row, "+ dd" the next element
        from ..query.css.relative import relative_finder

        selector = re.sub(r"(^|,\s*):scope(?=[\s>+~])", r"\1", selector)
        return relative_finder(selector, document, has_value, most)
    matches = compile_css(selector, document.is_xml, document.quirks)
    return lambda row: matches(row.descendants(), row)
