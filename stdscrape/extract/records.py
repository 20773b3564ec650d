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
from .links import Resolver, image_url, url_resolver
from .tables.cells import shown_value

# Callable is quoted since Python 3.9.0 and 3.9.1 cannot put it in a Union.
Field = Union[str, list[str], "Callable[[Element], Any]"]
ValueOf = Callable[[Any], Any]  # takes whatever a selector finds

URL_ATTRIBUTES = frozenset("href src action formaction poster cite data data-src data-href data-url".split())
_TEXT_AFTER = "::text-after"
_XPATH_START = r"\s*(?:\.?/|\.\.|\.\s*$|\.\[|\(|@|[\w-]+\(|[\w-]+::(?!text$|attr\(|before|after))"


def read_fields(document: Document, rows: list[Element], fields: Mapping[str, Field]) -> list[dict[str, Any]]:
    """A dict for each of a document's rows, with the value of each field."""
    if not isinstance(fields, Mapping):
        raise TypeError('fields is a dict from column name to selector, like {"name": "h3"}')
    columns = list(map(_ColumnReader(document, rows).read, fields.values()))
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


def attribute_value(element: Element, name: str, resolve: Resolver) -> str | None:
    if name == "currentSrc":  # the DOM's name for the picture that shows, however it is loaded
        return image_url(element, resolve)
    if name == _TEXT_AFTER:
        return element.text_after or None
    attrs, lower = element.attrs, name.lower()
    value = attrs[name] if name in attrs else attrs.get(lower)
    return resolve(value) or value if value is not None and lower in URL_ATTRIBUTES else value


def split_attribute(field: str) -> tuple[str, str]:
    """Split "a@href" into a selector and an attribute. In "a/@href" the @ is XPath's own."""
    if field.strip().endswith(_TEXT_AFTER):  # it is read from the element, as an attribute is
        return field.strip().removesuffix(_TEXT_AFTER).strip(), _TEXT_AFTER
    selector, sign, name = field.strip().rpartition("@")
    if sign and re.fullmatch(r"[\w:.-]+", name) and not selector.rstrip().endswith(("/", "\\", "|")):
        return selector.strip(), name
    return field.strip(), ""


class _ColumnReader:
    """Reads one field at a time from all of a page's rows."""

    def __init__(self, document: Document, rows: list[Element]) -> None:
        self.document, self.rows = document, rows
        self.resolve = url_resolver(document)
        # Each element inside the rows, in page order, and the nearest row around it.
        around: dict[Any, Any] = {}
        is_row = set(rows)
        for row in rows:
            if row not in around:  # so each element is visited once, even if rows are nested
                for inner in row.descendants():
                    around[inner] = inner.parent if inner.parent in is_row else around[inner.parent]
        self.row_around = around

    def read(self, field: Field) -> list[Any]:
        """A field's value in each row."""
        if callable(field):
            return list(map(field, self.rows))
        wants_all = isinstance(field, (list, tuple)) and len(field) == 1
        selector = field[0] if wants_all else field
        if not isinstance(selector, str):
            raise TypeError(f'a field is "selector", ["selector"] or a function, not {field!r}')
        selector, attribute = split_attribute(selector)
        value = _value_reader(attribute, self.resolve)
        most = None if wants_all else 1
        if selector in ("", ".", ":scope"):
            found = [[own] if (own := value(row)) is not None else [] for row in self.rows]
        elif is_xpath(selector) or re.match(r"[>+~]", selector) or ":scope" in selector:
            found = self._search_each_row(selector, cache(value), most)  # many rows may lead to one heading
        else:
            return self._search_once(selector, value, wants_all)
        return found if wants_all else [values[0] if values else None for values in found]

    def _search_once(self, css: str, value: ValueOf, wants_all: bool) -> list[Any]:
        """Search all the rows together. Each gets the values of all the matches in it, or only the first."""
        document, rows, around = self.document, self.rows, self.row_around
        found: dict[Element, Any] = {row: [] for row in rows} if wants_all else dict.fromkeys(rows)
        for match in compile_css(css, document.is_xml, document.quirks)(list(around), document):
            row = around[match]
            own = value(match) if wants_all or found[row] is None else None
            while own is not None and row is not None:
                if wants_all:
                    found[row].append(own)
                elif found[row] is None:
                    found[row] = own
                else:
                    break  # so the rows around this one have their first too
                row = around.get(row)
        return [found[row] for row in rows]

    def _search_each_row(self, selector: str, value: ValueOf, most: int | None) -> list[list[Any]]:
        """Search from one row after another, for a selector that depends on where it starts."""
        find = self._finder(selector, lambda node: value(node) is not None, most)
        values = (map(value, find(row)) for row in self.rows)
        return [list(islice((own for own in in_row if own is not None), most)) for in_row in values]

    def _finder(self, selector: str, wanted: ValueOf, most: int | None) -> Callable[[Element], Iterable[Any]]:
        """A search from one row. It may leave out nodes that are not `wanted`, and stop after `most`."""
        if is_xpath(selector):
            from .rowpaths import xpath_finder

            return xpath_finder(selector, self.rows, self.document.is_xml, wanted, most)
        if re.match(r"(?::scope\s*)?[>+~]", selector):  # "> td" is the row's child, "+ dd" the next element
            from ..query.css.relative import relative_finder

            selector = re.sub(r"(^|,\s*):scope(?=[\s>+~])", r"\1", selector)
            return relative_finder(selector, self.document, wanted, most)
        matches = compile_css(selector, self.document.is_xml, self.document.quirks)
        return lambda row: matches(row.descendants(), row)


def _value_reader(attribute: str, resolve: Resolver) -> ValueOf:
    """Make the function that gives the value of whatever a selector finds, or None."""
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
