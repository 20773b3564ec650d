"""The parts that most lists have: a title, a link and a picture; and the values that only an attribute holds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...extract.links import image_url, url_resolver
from ...tree.display import HEADINGS
from ...tree.nodes import Element
from .alignment import Column
from .labels import nearest_label
from .naming import holds_dates
from .places import date_in_index
from .prices import holds_prices

_TITLE_CLASS = r"(?i)(?<!sub)(?<!sub.)title|headline|subject|(?<!user)name"
_NO_PICTURE = r"(?i)avatar|icon\b|profile|rating|stars"
_RATING = r"(?<![\d.])(?:\d(?:\.\d+)?|\d+%)(?!\d)"  # 4, 4.5 or 90%


def title_column(values: list[Column], rows: int) -> Column | None:
    """The first value with the most signs of a title, or else the first line that differs in each row."""
    possible = [column for column in values if _may_be_title(column, rows)]
    best = max(possible, key=_title_signs, default=None)
    if best and _title_signs(best)[0]:
        return best
    for column in possible:
        is_line = column.mostly(lambda text: len(text) < 150 and len(text.split()) > 2)
        if is_line and len(set(column.values.values())) > 0.8 * rows and not nearest_label(column):
            return column
    return None


def _may_be_title(column: Column, rows: int) -> bool:
    texts = set(column.values.values())
    if len(column.values) < 0.6 * rows or len(texts) < 0.3 * rows or column.is_many:
        return False
    has_words = column.mostly(lambda text: re.search(r"[^\W\d]", text))
    return has_words and not (holds_prices(column) or holds_dates(column))


def _title_signs(column: Column) -> tuple[int, bool, bool]:
    """Count the signs: it is a heading, is a link, or has a class such as "title". The rest breaks ties."""
    length = sum(map(len, column.values.values())) / len(column.values)
    is_heading = any(above.tag in HEADINGS or above.tag == "dt" for above in column.lineage[:3])
    is_called_title = any(re.search(_TITLE_CLASS, above.class_name) for above in column.lineage[:2])
    is_link = any(above.tag == "a" for above in column.lineage) or all(
        _is_one_link(part) for part in column.firsts
    )
    signs = is_heading + is_called_title + (is_link and length < 200)
    return signs, is_heading, length >= 12 and len(set(column.values.values())) > 0.8 * len(column.values)


def _is_one_link(part: Element) -> bool:
    return any(link.text == part.text for link in part.children if link.name == "a")


def title_field(title: Column, columns: list[Column]) -> str:
    """The title's field. If some titles end in "…", it is a `title` attribute that has them whole."""
    for column in columns:
        if title in column.lineage and all("title" in part for part in column.firsts):
            pairs = [(part.text, part["title"]) for part in column.firsts]
            is_cut = any(text.endswith(("...", "…")) for text, _ in pairs)
            if is_cut and all(whole.startswith(text.rstrip(".… ")) for text, whole in pairs):
                return column.attribute("title")
    return title.field


def link_field(columns: list[Column], title: Column | None) -> str | None:
    """The link around the title or inside it; or else the one that differs most between rows, or has a picture."""

    def rank(column: Column) -> tuple[bool, int, bool]:
        targets = {link.get("href", "#") for link in column.firsts}
        places = sum(not target.startswith(("#", "javascript:")) for target in targets)
        is_titles = title is not None and (column in title.lineage or title in column.lineage)
        has_picture = column.firsts[0].find("img") is not None
        return is_titles and places > len(column.alignment.tops) / 2, places, has_picture

    best = max((column for column in columns if column.tag == "a"), key=rank, default=None)
    return best.attribute("href") if best and rank(best)[1] >= min(2, len(columns[0].cells)) else None


def is_picture(element: Element) -> bool:
    return element.name == "img" or "url(" in element.get("style", "")


def image_field(columns: list[Column]) -> str | None:
    """The picture that differs most between rows. It may be an <img>, or a box's background."""
    resolve, rows = url_resolver(columns[0].firsts[0].document), columns[0].cells
    urls = {
        column: [image_url(part, resolve) for part in column.firsts]
        for column in columns
        if is_picture(column.firsts[0])
        if not any(re.search(_NO_PICTURE, above.step) for above in column.lineage[:3])
    }
    counts = {
        column: len({url for url in urls[column] if url and not url.startswith("data:")}) for column in urls
    }
    best = max(urls, key=lambda one: (min(counts[one], 0.9 * len(rows)), one.tag == "img"), default=None)
    if best is None or counts[best] < max(min(2, len(rows)), len(best.cells) / 4):
        return None
    is_plain = urls[best] == [resolve(image.get("src", "")) for image in best.firsts]
    return best.attribute("src" if is_plain else "currentSrc")


def attribute_fields(columns: list[Column]) -> Iterator[tuple[str, str]]:
    """The fields for the whole date of a <time> that shows no year, and for a rating that is drawn as stars."""
    for column in columns:
        has_date = column.tag == "time" and column.firsts[0].get("datetime", "")[:4].isdigit()
        if has_date and not column.mostly(re.compile(r"\d{4}").search):
            yield "datetime", column.attribute("datetime")
        if name := _rating_attribute(column):
            yield "rating", column.attribute(name)


def _rating_attribute(column: Column) -> str | None:
    """If the column is stars with no text, the attribute that says how many there are."""
    first = column.firsts[0]
    if not re.search(r"(?i)rating|stars?\b", first.get("class", "")) or column.values:
        return None
    for name in sorted(first.attrs, key=lambda name: name in ("class", "style", "src")):  # these come last
        values = {part.get(name, "") for part in column.firsts}
        is_rating = name == "class" or all(re.search(_RATING, value) for value in values - {""})
        if len(values) > 1 and is_rating and name not in ("id", "href"):
            return name
    return None


def index_fields(row: Element) -> Iterator[tuple[str, str]]:
    """The fields for the date and size in a folder's index, which are plain text after the link."""
    if date := date_in_index(row):
        line = "normalize-space(following-sibling::text()[1])"
        yield "date", f"substring({line}, 1, {len(date)})"
        yield "size", f"substring({line}, {len(date) + 2})"
