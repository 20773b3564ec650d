"""Choose the fields of some rows: a title, a link, a picture, and the texts that tell rows apart."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count
from typing import Union

from ...extract.links import image_url, url_resolver
from ...query.paths import css_name
from ...tree.display import BLOCKS, HEADINGS
from ...tree.nodes import Element
from ...values.numbers import is_sum
from .alignment import Alignment, Column
from .groups import second_halves
from .labels import label_of, labelled_texts, labels_text
from .naming import holds_dates, names_for
from .prices import has_two_sums, holds_prices, price_names

FoundFields = dict[str, Union[str, list[str]]]

_SAMPLE = 40  # how many rows are read, spread over the list
_MOST_MEASURED = 500  # rows may be inside each other, and then to measure all would take quadratic time
_MOST_PARTS = 20_000  # in all the rows that are read
_MOST_FIELDS = 60
_STRESS = frozenset("b strong i em u mark font span".split())
_NO_DATA = (
    r"pager|pagina|page-?jump|avatar|pop(?:up|over|per)|tooltip"
    r"|(?<![a-z])sr(?![a-z])|screen-?reader|visually-?hidden"
)
_BADGE = r"badge|(?<!price.)label|tag|flag|ribbon|sale|sold|stock|status|new|hit|promo|featured|sponsor"
_TITLE_CLASS = r"(?i)title|headline|subject|(?<!user)name"
_NO_PICTURE = r"(?i)avatar|icon\b|profile|rating|stars"


def find_fields(rows: list[Element]) -> FoundFields:
    """Fields for `records`. Rows with no parts to tell apart get their text."""
    if not rows:
        return {}
    seconds = set(second_halves(rows))
    rows = _sample(rows)
    halves = [Alignment(dict(enumerate(rows)), "")]
    after = {n: second for n, row in enumerate(rows) if (second := row.next_sibling) and second in seconds}
    if after:
        tag = Counter(second.name for second in after.values()).most_common(1)[0][0]
        halves.append(Alignment({n: after[n] for n in after if after[n].name == tag}, "+ " + css_name(tag)))
    half_of = {column: half for half in halves for column in half.columns}
    # A part that few rows have is a field only if its class says what it is, or it is a price.
    common = {
        column for column in half_of if len(column.cells) >= len(rows) / (20 if column.class_name else 4)
    }
    columns = [column for column in half_of if column in common or holds_prices(column)]
    bare = [column for column in columns if _narrow_to_bare_sum(column)]
    texts = _text_columns(columns, len(rows), bare)
    marks = {column: _title_marks(column, len(rows)) for column in texts}
    title = max((column for column in texts if marks[column][0]), key=marks.__getitem__, default=None)
    title = title or next((column for column in texts if _may_be_title(column, len(rows))), None)

    fields: FoundFields = {}
    if title:
        fields["title"] = half_of[title].selector(title) or "."
        in_title = [column for column in columns if title in column.lineage]
        if whole := next(filter(_is_cut_short, in_title), None):
            fields["title"] = half_of[whole].selector(whole) + "@title"
    if link := _main_link(columns, title):
        fields["link"] = half_of[link].selector(link) + "@href"
    if image := _main_image(columns):
        fields["image"] = half_of[image[0]].selector(image[0]) + image[1]
    headings = [above for above in title.lineage if above.tag in HEADINGS] if title else []
    rest = [column for column in texts if column is not title and column not in headings]
    prices = price_names(rest)

    def field_for(parts: list[Column]) -> str:
        """The first of these that a row has."""
        if any(part in bare for part in parts):
            return " | ".join(part.xpath + "/text()" * (part in bare) for part in parts)
        selectors = [half_of[part].selector(part) or "." for part in parts]
        return ", ".join(sorted(selectors, key=lambda css: css[0] not in ">+"))  # as `records` needs

    for column in rest:
        if column in prices:
            name = prices[column]
            field = field_for([other for other in prices if prices[other] == name]) if name else ""
        else:
            taken = {*fields, *prices.values()}
            name = _free_name(column, names_for(column), taken, len(rows)) if column in common else ""
            field = field_for([column])
        if name:
            fields[name] = [field] if column.is_many else field
    for half in halves:
        for name, field in labelled_texts(half).items():
            fields.setdefault("title_2" if name == "title" and title else name, field)
    return fields or {"text": "."}


def _sample(rows: list[Element]) -> list[Element]:
    """Rows from all over the list, and one of each size: the one item on sale has more parts."""
    by_size = {len(row.descendants()): row for row in rows[:_MOST_MEASURED]}
    chosen = {*rows[:: len(rows) // _SAMPLE + 1], *list(by_size.values())[:_SAMPLE]}
    sizes = {row: len(row.descendants()) for row in rows if row in chosen}
    total = sum(sizes.values())
    for row in sorted(sizes, key=sizes.__getitem__, reverse=True)[:-2]:  # the biggest may hold the rest
        if total > _MOST_PARTS:
            total -= sizes.pop(row)
    return list(sizes)


def _narrow_to_bare_sum(column: Column) -> bool:
    """In `<p><del>$9</del> $5</p>` the price has no element of its own. Make just that the column's value."""
    if column.is_many or not any(map(_has_own_digits, column.firsts)):
        return False
    if not any(part.children and has_two_sums(part.text) for part in column.firsts):
        return False
    if re.search(r":(?:not|is|contains)", column.path):  # `Column.xpath` cannot say these
        return False
    whole, column.values = column.values, {}
    for row, [part] in column.cells.items():
        if texts := [node.strip() for node in part.nodes if type(node) is str and node.strip()]:
            column.values[row] = texts[0]
    inner = [part.text for first in column.firsts for part in first.children]
    if holds_prices(column) and any(map(is_sum, inner)):
        return True
    column.values = whole
    return False


def _has_own_digits(element: Element) -> bool:
    texts = [node for node in element.nodes if type(node) is str and not node.isspace()]
    return any(len(text.split()) < 6 and re.search(r"\d", text) for text in texts)


def _is_cut_short(column: Column) -> bool:
    """Whether some of its texts end in "…", and the `title` attribute has each one whole."""
    if not all("title" in part for part in column.firsts):
        return False
    pairs = [(part.text, part["title"]) for part in column.firsts]
    is_cut = any(text.endswith(("...", "…")) for text, _ in pairs)
    return is_cut and all(whole.startswith(text.rstrip(".… ")) for text, whole in pairs)


def _free_name(column: Column, names: Iterable[str], taken: set[str], rows: int) -> str:
    """The first of its names that is not taken, or else one with a number. "" if it is not worth a column."""
    tried = []
    for name in names:
        if name not in taken:
            return name
        tried.append(name)
    # Nothing says what it is, so it must be in most rows, and differ between them.
    is_varied = rows < 3 or len(set(column.values.values())) > 1
    if not tried and not (is_varied and len(column.values) >= rows / 2):
        return ""
    stem = tried[0] if tried else "text"
    return next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in taken)


def _text_columns(columns: list[Column], rows: int, bare: list[Column]) -> list[Column]:
    """Those that hold a value, but not repeats of another, or words in a value that is kept."""
    kept: list[Column] = []
    for column in columns:
        if len(kept) == _MOST_FIELDS:
            break
        if not (column in bare or _is_one_value(column)) or _says_nothing(column, rows):
            continue
        values = column.values.items()
        is_repeat = not _is_headed(column) and any(
            len(values & other.values.items()) > 0.8 * len(values) for other in kept
        )
        holder = next((above for above in column.lineage[1:] if above in kept and above not in bare), None)
        is_marked = (column.tag in ("a", "time") or column.class_name) and ":nth" not in column.step
        stands_out = is_marked and len(values) > 0.8 * rows and not column.is_many
        is_within = holder and (holder.mostly(_is_short) or (column.tag not in BLOCKS and not stands_out))
        if not (is_repeat or is_within):
            kept.append(column)
    return kept


def _is_headed(column: Column) -> bool:
    """A table's column with a heading is data, though it is constant or much like another."""
    return column.tag == "td" and bool(label_of(column))


def _is_short(text: str) -> bool:
    """As a price, a date or a count is. Its parts are of no use alone."""
    return len(text) < 24


def _says_nothing(column: Column, rows: int) -> bool:
    """Whether it is blank, constant, a label or a control. The same words in a few rows may be a badge."""
    classes = " ".join(above.firsts[0].get("class", "") for above in column.lineage[:-1][:3]).lower()
    if re.search(_NO_DATA, classes):
        return True
    texts = set(column.values.values())
    if all(text.endswith(":") or re.fullmatch(r"[.,]\d\d", text) for text in texts):  # a label, or cents
        return True
    is_clicked = re.search("btn|button", classes) and len(texts) <= min(3, rows / 2)
    is_optional = len(column.values) <= 0.8 * rows
    is_badge = is_optional and column.tag != "a" and re.search(_BADGE, f"{classes} {min(texts).lower()}")
    is_constant = len(texts) == 1 and rows > 1 and not is_badge and not _is_headed(column)
    return bool(is_clicked or is_constant) and not holds_prices(column)


def _is_one_value(column: Column) -> bool:
    """Whether its text is to be read whole, and is not just the sum of its parts and their labels."""
    parts = [part for first in column.firsts for part in first.children]
    if not parts or column.is_many or column.tag in HEADINGS or column.tag in ("del", "ins"):
        return True
    if len(set(filter(None, map(_own_words, column.firsts)))) > 1:
        return True
    if len(parts) > 1.5 * len(column.firsts) and _is_headed(column):
        return not any(part.name in BLOCKS for part in parts)  # a cell of a plain table, with marked-up words
    if all(part.name in _STRESS and "class" not in part for part in parts):
        return len(parts) > 2 * len(column.firsts) or column.tag == "a"
    is_price = "price" in column.class_name.lower() and holds_prices(column, 14)
    return is_price and not any(map(has_two_sums, column.values.values()))


def _own_words(element: Element) -> tuple[str, ...]:
    """The words directly in an element, less labels such as "Size:", and values that follow one."""
    words: list[str] = []
    for before, node in zip([None, *element.nodes], element.nodes):
        if type(node) is str and (text := node.strip()) and text[-1] != ":":
            if not (type(before) is Element and labels_text(before)):
                words += re.findall(r"\w+", text)
    return tuple(words)


def _title_marks(column: Column, rows: int) -> tuple[int, bool, float]:
    """How many signs of a title it has; then, to settle a tie, whether it is a heading, and its length."""
    texts = set(column.values.values())
    if len(column.values) < 0.6 * rows or len(texts) < 0.3 * rows or column.is_many:
        return 0, False, 0
    length = sum(map(len, texts)) / len(texts)
    is_heading = any(above.tag in HEADINGS or above.tag == "dt" for above in column.lineage[:3])
    is_called_title = any(re.search(_TITLE_CLASS, above.class_name) for above in column.lineage[:2])
    is_link = any(above.tag == "a" for above in column.lineage) and length < 200
    marks = is_heading + is_called_title + is_link
    is_labelled = len({text.partition(": ")[0] for text in texts}) == 1 < len(texts)  # "Item number: 17"
    if marks and (is_labelled or holds_prices(column) or holds_dates(column)):
        return 0, False, 0
    return marks, is_heading, min(length, 30)


def _may_be_title(column: Column, rows: int) -> bool:
    """Where no part is marked as the title, a line of words that is different in each row may be."""
    is_line = column.mostly(lambda text: len(text) < 150 and len(re.findall(r"[^\W\d]{3,}", text)) > 2)
    is_own = len(set(column.values.values())) > 0.8 * rows and not column.is_many
    return is_line and is_own and not (label_of(column) or holds_dates(column))


def _main_link(columns: list[Column], title: Column | None) -> Column | None:
    """The link around the title or inside it; or else the one that differs most between rows, or has a picture."""

    def marks(column: Column) -> tuple[bool, int, bool]:
        targets = {link.get("href", "#") for link in column.firsts}
        places = sum(not target.startswith(("#", "javascript:")) for target in targets)
        is_titles = bool(places and title and (column in title.lineage or title in column.lineage))
        return is_titles, places, column.firsts[0].find("img") is not None

    best = max((column for column in columns if column.tag == "a"), key=marks, default=None)
    return best if best and marks(best)[1] >= min(2, len(columns[0].cells)) else None


def _main_image(columns: list[Column]) -> tuple[Column, str] | None:
    """The picture that differs most between rows, and the attribute that gives its address."""
    resolve = url_resolver(columns[0].firsts[0].document)
    urls = {
        column: {image: image_url(image, resolve) for image in column.firsts}
        for column in columns
        if column.tag == "img" and not any(re.search(_NO_PICTURE, above.step) for above in column.lineage[:3])
    }

    def pictures(column: Column) -> int:
        return len({url for url in urls[column].values() if url and not url.startswith("data:")})

    best = max(urls, key=pictures, default=None)
    if best is None or pictures(best) < max(min(2, len(columns[0].cells)), len(best.cells) / 4):
        return None
    is_plain = all(url == resolve(image.get("src", "")) for image, url in urls[best].items())
    return best, "@src" if is_plain else "@currentSrc"
