"""Name a column by its label, by what it holds, or by its class."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...query.paths import class_steps, is_about_looks
from ...tree.display import HEADINGS
from ...values.dates import parse_date
from .alignment import Column
from .labels import as_name, nearest_label

_BY_TEXT = {
    "rating": r"(?i)(?:rated )?\d(?:[.,]\d+)? ?(?:/|out of) ?(?:5|10)\b.{0,30}",
    "stock": r"(?i)sold out|(?:in|out of|low) stock.{0,20}",
    "badge": r"(?i)(?:on )?sale!?|new!?|sponsored",
    "reviews": r"(?i)\(?[\d.,]+k? (?:\w+ )?reviews?\)?",
    "website": r"(?:https?://|www\.)\S+",
    "date": r"(?i)\w+ \w+ ago",
}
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
    """Yield the names that would suit a column, best first. There may be none."""
    if label := nearest_label(column):
        yield as_name(label)
    if holds_dates(column):
        yield "date"
    yield from (name for name, pattern in _BY_TEXT.items() if column.mostly(re.compile(pattern).fullmatch))
    if column.mostly(lambda text: len(text) > 60):
        yield "description"
    for above in column.nearby:
        if above.tag == "address":
            yield "address"
        first = above.firsts[0]
        # A heading is found by its tag, and its last class is the likeliest to be its own.
        classes = [step.partition(".")[2] for step in class_steps(first) if not is_about_looks(step)]
        own_class = classes[-1] if classes and above.tag in HEADINGS else above.class_name
        if not own_class and above.tag == "li" and first.children:
            own_class = first.children[0].get("class", "")
        if name := _name_from(first.get("itemprop") or own_class):
            yield name


def holds_dates(column: Column) -> bool:
    return column.tag == "time" or column.mostly(
        lambda text: 5 < len(text) < 40 and not text.isdigit() and re.search(r"\d", text) and parse_date(text)
    )


def _name_from(class_name: str) -> str:
    """A name from a class's last words: "card__author-name" gives "author_name", and "gPePlN" gives ""."""
    class_name = re.sub(r"__(?=.*[A-Z\d])\w{5}$", "", class_name)  # a build tool's hash: "price__QkTwz"
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", class_name)
    is_made_up = sum(len(word) < 3 for word in words) > len(words) / 2 or re.search(r"\d[a-zA-Z]", class_name)
    words = [word.lower() for word in words if len(word) > 2 and re.search("[aeiouy]", word)]
    if is_made_up or not _WORDS_OF_LOOKS.isdisjoint(words):
        return ""
    return "_".join([word for word in words[-2:] if word.removesuffix("s") not in _WORDS_FOR_ANY])
