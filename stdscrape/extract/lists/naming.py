"""Name a column by its label, by what it holds, or by its class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ...tree.nodes import Element
from ...values.dates import parse_date
from .alignment import Column

_BY_TAG = {"time": "date", "address": "address", "cite": "source"}
_BY_TEXT = {
    "discount": r"(?i)(?:save |up to |[-−])\d+ ?%(?: off)?|\d+ ?% off",
    "rating": r"(?i)(?:rated )?\d(?:[.,]\d+)? ?(?:/|out of) ?(?:5|10)\b.{0,30}",
    "stock": r"(?i)sold out|(?:in|out of|low) stock.{0,20}",
    "badge": r"(?i)(?:on )?sale!?|new!?|sponsored",
    "email": r"[\w.+-]+@[\w.-]+",
    "website": r"(?:https?://|www\.)\S+",
    "date": r"(?i)\w+ \w+ ago",
    "by": r"(?i)by \w.{0,40}",
}
_COUNTED = r"(?i)\(?[\d.,]+k? (?:\w+ )?(review|rating|comment|answer|view|vote|point|like|colou?r)s?\)?"
# In a class, the first of these say how a part looks, and the second would fit any part.
_WORDS_OF_LOOKS = frozenset(
    """font small medium large bold primary secondary typography top bottom left right inline flex show hide
    icon default heading normal self transition""".split()
)
_WORDS_FOR_ANY = frozenset(
    """item box block wrap wrapper container inner content text txt link meta info value span cell row list card
    product prod post entry result stack body detail details""".split()
)


def names_for(column: Column) -> Iterator[str]:
    """The best first. A later one serves if another column has taken that. There may be none."""
    near = column.lineage[:-1][:3]
    if label := _inner_label(column) or next(filter(None, map(label_of, near)), ""):
        yield "_".join(re.findall(r"\w+", label.lower()))
    if holds_dates(column):
        yield "date"
    yield from (name for name, pattern in _BY_TEXT.items() if column.mostly(re.compile(pattern).fullmatch))
    if column.mostly(lambda text: re.fullmatch(_COUNTED, text)):
        yield _usual(re.sub(_COUNTED, r"\1s", text).lower() for text in column.values.values()) or "count"
    if column.mostly(lambda text: len(text) > 60):
        yield "description"
    for above in near:
        if above.tag in _BY_TAG:
            yield _BY_TAG[above.tag]
        if name := _name_from(above.firsts[0].get("itemprop") or above.class_name):
            yield name


def holds_dates(column: Column) -> bool:
    return column.tag == "time" or column.mostly(
        lambda text: 5 < len(text) < 40 and not text.isdigit() and re.search(r"\d", text) and parse_date(text)
    )


def _name_from(class_name: str) -> str:
    """Of "card__author-name", the end says most. A build tool's "Card_price__QkTwz" has a word, and "gPePlN" none."""
    class_name = re.sub(r"__(?=.*[A-Z\d])\w{5}$", "", class_name)
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", class_name)
    is_made_up = sum(len(word) < 3 for word in words) > len(words) / 2 or re.search(r"\d[a-zA-Z]", class_name)
    words = [word.lower() for word in words if len(word) > 2 and re.search("[aeiouy]", word)]
    if is_made_up or not _WORDS_OF_LOOKS.isdisjoint(words):
        return ""
    return "_".join([word for word in words[-2:] if word.removesuffix("s") not in _WORDS_FOR_ANY])


def _inner_label(column: Column) -> str:
    """The "Views" of "Views: 18"."""
    found = [re.match(r"([^\W\d][^:\d]{1,25}):(?!/)", text) for text in column.values.values()]
    return _usual(label[1] if label else "" for label in found)


def label_of(column: Column) -> str:
    """The heading over a table's column, or words such as "Size:" that stand before the part in its rows."""
    label = (column.tag == "td" and _heading_over(column)) or _usual(map(_label_before, column.firsts[:5]))
    return label if re.search(r"\w", label) and len(label) < 40 else ""


def _heading_over(column: Column) -> str:
    """From the nearest row above the list that has as many cells. Many tables have no <th> to mark it."""
    cell, first_row = column.firsts[0], column.lineage[-1].firsts[0]
    if not cell.parent or first_row.name != "tr" or not (table := first_row.closest("table")):
        return ""
    cells = cell.parent.children
    above = list(takewhile(lambda row: row is not first_row, table.find_all("tr", limit=5)))
    alike = [row.children for row in above if len(row.children) == len(cells)]
    is_heading = alike and not any(other.name == "td" and re.search(r"\d", other.text) for other in alike[-1])
    return alike[-1][cells.index(cell)].text if is_heading else ""


def _label_before(part: Element) -> str:
    assert part.parent is not None
    place = part.position()
    for node in reversed(part.parent.nodes[max(place - 3, 0) : place]):
        if type(node) is Element:
            text = node.text if len(node.nodes) < 4 else ""
            return text if node.name in ("dt", "th") or text.endswith(":") else ""
        if type(node) is str and (text := node.strip()):
            return text if text.endswith(":") else ""
    return ""


def _usual(texts: Iterable[str]) -> str:
    """The text that two in three of these are, or ""."""
    counts = Counter(texts)
    return next((text for text in counts if 3 * counts[text] >= 2 * sum(counts.values())), "")
