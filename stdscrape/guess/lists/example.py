"""Find a list and its fields from the values of one of its items, as a person would type them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from urllib.parse import unquote

from ...errors import ParseError, brief
from ...extract.links import Resolver, image_url, url_resolver
from ...extract.records import query, read_fields
from ...query.paths import elements_showing, shared_selector
from ...tree.display import HEADINGS
from ...tree.nodes import Element, Node
from .alignment import Column
from .columns import FoundFields, aligned_halves, find_fields
from .groups import elements_of
from .main_parts import is_picture
from .members import rows_selector
from .ranking import all_groups
from .siblings import own_texts

Holders = dict[Element, float]  # the elements that hold a value, and how well it fits there

_MOST_PLACES = 500  # of each value that are tried
_VALUE_ATTRIBUTES = ("alt", "title", "datetime", "aria-label", "content", "value")
# How well a typed value fits a text. A part of the text scores its share of it, which is under 1.
_SAME, _NEARLY_SAME = 3, 2


def learn_selectors(root: Node, example: Mapping[str, object], rows: str | None) -> tuple[str, FoundFields]:
    """Selectors for the list that has this item, unless `rows` is given, and for exactly these columns."""
    if not isinstance(example, Mapping) or not example or not all(map(_plain, example.values())):
        raise ValueError(
            'example is a dict of one item\'s values, like {"title": "Blue teapot", "price": "24.00"}'
        )
    holders = [_holders_of(root, name, str(value)) for name, value in example.items()]
    if rows is None:
        item, rows = _best_list(root, holders)
    elif found := query(root, rows):
        item = max(found, key=lambda row: _fit_in(row, holders))
    else:
        raise ParseError(f"nothing matches {rows!r}")
    return rows, _learn_fields(query(root, rows), item, example)


def _learn_fields(rows: list[Element], item: Element, example: Mapping[str, object]) -> FoundFields:
    """For each of the example's values, choose the field that reads it best from the item."""
    columns = [column for half in aligned_halves(rows, item) for column in half.columns if 0 in column.cells]
    offers = [field for field in find_fields(rows).values() if isinstance(field, str)]
    offers += [field for column in reversed(columns) for field in _ways_to_read(column)]
    [record] = read_fields(item.document, [item], {field: field for field in offers})
    shown = {field: str(value) for field, value in record.items() if value}
    fields: FoundFields = {}
    for name, value in example.items():
        typed = str(value)
        fits = {field: _fit(typed, text) for field, text in shown.items()}
        best = max(fits.values(), default=0)
        if not best:
            raise ParseError(
                f"the example's {name}, {brief(typed)!r}, is not in the same item as its other values"
            )
        fitting = [field for field in fits if fits[field] == best][:8]
        field = _most_filled([field for field in fitting if field not in fields.values()] or fitting, rows)
        fields[name] = field if best >= _NEARLY_SAME else _narrowed(field, typed, shown[field], columns)
    return fields


def _plain(value: object) -> str:
    return re.sub(r"[\s\xad\u200b-\u200f]", "", unquote(str(value))).casefold() if value is not None else ""


def _fit(typed: str, shown: str) -> float:
    """How well a typed value fits a text, or 0. It is nearly the same if it lacks a currency or a URL's site."""
    typed, shown = _plain(typed), _plain(shown)
    start = shown.find(typed)
    rest = shown.replace(typed, "", 1)
    if start < 0 or (typed[0].isdigit() and shown[start - 1 : start].isdigit()):
        return 0
    if not rest:
        return _SAME
    lacks_currency = typed[-1].isdigit() and re.fullmatch(r"[a-z]{0,3}\W{0,2}", rest)
    lacks_site = re.match("https?:", shown) and shown.rstrip("/").endswith(typed.rstrip("/"))
    return _NEARLY_SAME if lacks_currency or lacks_site else len(typed) / len(shown)


def _holders_of(root: Node, name: str, value: str) -> Holders:
    """The elements that show a value or have it in an attribute, as a link has its URL; and those around them."""
    found = {one: _fit(value, one.text) or 0.01 for one in elements_showing(root, value)[:_MOST_PLACES]}
    if not found or "/" in value:
        resolve, plain = url_resolver(root.document), _plain(value)
        for element in root.descendants():
            if any(text and _fit(plain, text) >= _NEARLY_SAME for text in _attribute_texts(element, resolve)):
                found[element] = _NEARLY_SAME
    if not found:
        lines = {line.strip() for line in re.split("[\n\t]", root.text) if len(line) < 300}
        near = "".join(f"; the nearest text is {line!r}" for line in get_close_matches(value, lines, 1, 0.3))
        raise ParseError(f"the example's {name}, {brief(value)!r}, is not on the page{near}")
    holders: Holders = {}
    for element in sorted(found, key=found.__getitem__):  # the best fit comes last, and stays
        holders.update(dict.fromkeys([element, *element.ancestors()], found[element]))
    return holders


def _attribute_texts(element: Element, resolve: Resolver) -> Iterator[str | None]:
    yield from map(element.get, _VALUE_ATTRIBUTES)
    if "href" in element:
        yield resolve(element["href"])
    if is_picture(element):
        yield from (image_url(element, resolve), resolve(element.get("src", "")))


def _fit_in(item: Element, holders: list[Holders]) -> float:
    """How well the values fit an item, or 0 if it lacks one. They count for less in a pair's second half."""
    second = item.next_sibling if item.name in ("dt", "tr", *HEADINGS) else None
    fits = [max(held.get(item, 0), held.get(second, 0) / 2 if second else 0) for held in holders]
    return sum(fits) if all(fits) and any(item in held for held in holders) else 0


def _best_list(root: Node, holders: list[Holders]) -> tuple[Element, str]:
    """The item that has all the values, and a selector for the best list that it is in."""
    fit = partial(_fit_in, holders=holders)
    groups = sorted(all_groups(root), key=lambda group: -group.score)
    fits = {group: max(map(fit, elements_of(group.tallies))) for group in groups}
    good = 0.9 * max(fits.values(), default=0)  # a list that only mentions the values fits far worse
    fitting = [group for group in groups if fits[group] > good]
    for group in groups[:1] + fitting:  # the best group may gain the item as a featured one
        rows = root.select(selector := rows_selector(group))
        if any(fit(row) > good for row in rows):
            return max(rows, key=fit), selector
    items = {item for group in groups if not group.ruled_out_by for item in elements_of(group.tallies)}
    if all(items & held.keys() for held in holders):
        raise ParseError("the example's values are on the page, but not all in the same item")
    # It is the only item, or unlike the others.
    item = min(set(holders[0]).intersection(*holders), key=lambda one: len(one.descendants()))
    return item, shared_selector([item], root)


def _ways_to_read(column: Column) -> Iterator[str]:
    """Yield a field for the column's text, for each loose text in it, and for each useful attribute."""
    part = column.cells[0][0]
    yield column.field
    if part.children and column.has_xpath:
        for number in range(1, len(own_texts(part)) + 1):
            yield column.own_text(number).field
    for name in ("href", *_VALUE_ATTRIBUTES, "src"):
        if name in part:
            yield column.attribute(name)
    if is_picture(part):
        yield column.attribute("currentSrc")


def _most_filled(fields: list[str], rows: list[Element]) -> str:
    """The first of those that give a value in the most rows."""
    found = read_fields(rows[0].document, rows[:50], {field: field for field in fields}) if fields[1:] else []
    return max(fields, key=lambda field: sum(bool(record[field]) for record in found))


def _narrowed(field: str, typed: str, shown: str, columns: list[Column]) -> str:
    """Narrow a field to the typed part of its text, such as the Ann of "by Ann", if every row has the "by"."""
    column = next((column for column in columns if column.field == field and column.has_xpath), None)
    whole_words = r"(?i)(?<!\w)" + r"\s*".join(map(re.escape, typed.split())) + r"(?!\w|[.,]\d)"
    parts = re.split(whole_words, " ".join(shown.split()), maxsplit=1)
    if column is None or len(parts) < 2 or "'" in parts[0] + parts[1]:
        return field
    texts = [" ".join(text.split()) for text in column.values.values()]
    before, after = parts[0].rstrip("$€£¥").split(), parts[1].split()
    path = whole = f"normalize-space({column.xpath})"
    if before and parts[0].count(before[-1]) == 1 and all(before[-1] in text for text in texts):
        path = f"normalize-space(substring-after({path}, '{before[-1]}'))"
    if after and all(after[0] in text for text in texts):
        path = f"normalize-space(substring-before({path}, '{after[0]}'))"
    item = column.alignment.tops[0]
    [cut] = read_fields(item.document, [item], {"value": path})
    return path if path != whole and _fit(typed, str(cut["value"])) >= _NEARLY_SAME else field
