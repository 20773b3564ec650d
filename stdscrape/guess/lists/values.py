"""Which of the rows' parts are values: the ones to read whole, and not as the sum of their own parts."""

from __future__ import annotations

import re
from collections import Counter

from ...tree.display import BLOCKS, HEADINGS
from ...tree.nodes import Element
from ...values.numbers import parse_price
from .alignment import Column
from .labels import heading_over, labels_text
from .prices import has_two_sums, holds_prices
from .siblings import FOR_SCREEN_READERS, own_texts

_MOST_FIELDS = 60
_STRESS = frozenset("b strong i em u mark font span sup sub small".split())
_NO_DATA = r"pager|pagina|page-?jump|avatar|pop(?:up|over|per)|tooltip|" + FOR_SCREEN_READERS
_HIDING_CLASSES = ("hidden", "hide", "d-none")  # alone, as another class may show the part on wide screens
_BADGE = r"badge|(?<!price.)label|tag|flag|ribbon|sale|sold|stock|status|new|hit|promo|featured|sponsor"


def value_columns(columns: list[Column], rows: int) -> list[Column]:
    """The columns that hold data. One that repeats another, or is only a part of another, is left out."""
    kept: list[Column] = []
    read: list[Column] = []  # with the repeats, whose parts are no values either
    for column in columns:
        if len(column.cells) < rows / (20 if column.class_name else 4) and not holds_prices(column):
            continue  # a part that few rows have is a field only if its class says what it is, or it is a price
        for value in _values_in(column):
            if heading_over(value):
                kept.append(value)
            elif _says_nothing(value, rows) or _is_part(value, read, rows):
                continue
            elif not any(_repeats(value, other) for other in kept):
                kept.append(value)
            read.append(value)
        if len(kept) >= _MOST_FIELDS:
            break
    return kept


def _values_in(column: Column) -> list[Column]:
    """The column itself if it is one value; or else the texts that stand between its parts."""
    parts = [part for first in column.firsts for part in first.children]
    if not parts or column.is_many or column.tag in ("del", "ins", "time"):
        return [column]
    if heading_over(column) and not any(part.name in BLOCKS and part.text for part in parts):
        return [column]  # a cell of a plain table, whatever marks its words
    if len(set(map(_own_words, column.firsts)) - {()}) > 1:  # words that never change are only a label
        return _own_text_columns(column) or [column]
    return [column] if column.tag in HEADINGS or _is_in_pieces(column) else []


def _own_words(element: Element) -> tuple[str, ...]:
    """The words directly in an element, less labels such as "Size:", and values that follow one."""
    words: list[str] = []
    for before, node in zip([None, *element.nodes], element.nodes):
        if type(node) is str and (text := node.strip()) and text[-1] != ":":
            if not (type(before) is Element and labels_text(before)):
                words += re.findall(r"\w+", text)
    return tuple(words)


def _own_text_columns(column: Column) -> list[Column]:
    """A column for each loose text, such as the $5 of `<p><del>$9</del> $5</p>` or a line of an address.

    A sentence with links or stressed words in it is not split, and gives [].
    """
    counts = Counter(len(own_texts(first)) for first in column.firsts if own_texts(first))
    [(texts, rows)] = counts.most_common(1)
    parts = [part for first in column.firsts for part in first.children]
    has_lines = any(part.name == "br" for part in parts)
    is_regular = rows >= 0.9 * sum(counts.values()) and texts <= 4
    is_sentence = not has_lines and (
        any(map(_is_stress, parts)) or (texts > 1 and column.mostly(lambda text: len(text) > 60))
    )
    has_sum = holds_prices(column)  # so `<del>$9</del> $5` is split, though few rows are reduced
    if column.has_xpath and (has_sum or is_regular) and not is_sentence and not _is_in_pieces(column):
        return [column.own_text(number) for number in range(1, texts + 1)]
    return []


def _is_stress(part: Element) -> bool:
    return part.name in _STRESS and "class" not in part


def _is_in_pieces(column: Column) -> bool:
    """Whether it is a sum, and none of its parts is: "$", "4" and ".50" are of no use alone."""
    first = max(column.firsts, key=lambda part: len(part.children))
    if not 0 < len(text := first.text) < 24 or has_two_sums(text) or ":" in text:
        return False
    pieces = [part.text for part in first.children] + own_texts(first)
    # As text, since 79 equals 79.00 but "$79" lacks its cents.
    return holds_prices(column) and all(
        repr(parse_price(piece)) != repr(parse_price(text)) for piece in pieces
    )


def _says_nothing(column: Column, rows: int) -> bool:
    """Whether it is blank, constant, a label or a control. The same words in a few rows may be a badge."""
    texts = set(column.values.values())
    if all(text.endswith(":") for text in texts):
        return True
    classes = " ".join(above.firsts[0].get("class", "") for above in column.nearby).lower()
    is_hidden = any(above.firsts[0].get("class") in _HIDING_CLASSES for above in column.nearby)
    if is_hidden or re.search(_NO_DATA, classes):
        return True
    is_clicked = re.search("btn|button", classes) and len(texts) <= min(3, rows / 2)
    is_optional = len(column.values) <= 0.8 * rows
    is_badge = is_optional and column.tag != "a" and re.search(_BADGE, f"{classes} {min(texts).lower()}")
    is_constant = len(texts) == 1 and rows > 1 and not is_badge
    return bool(is_clicked or is_constant) and not holds_prices(column)


def _repeats(column: Column, other: Column) -> bool:
    return len(column.values.items() & other.values.items()) > 0.8 * len(column.values)


def _is_part(column: Column, read: list[Column], rows: int) -> bool:
    """Whether it is only some words of a value that is read whole. A link or a part with a class may
    stand out from a long text, as the author does from "Posted by Ann in News"."""
    holder = next((above for above in column.lineage[1:] if above in read), None)
    if holder is None:
        return False
    is_marked = (column.tag in ("a", "time") or column.class_name) and ":nth" not in column.step
    stands_out = is_marked and len(column.values) > 0.8 * rows and not column.is_many
    is_short = holder.mostly(lambda text: len(text) < 24) and holder.tag not in HEADINGS
    return is_short or (column.tag not in BLOCKS and not stands_out)
