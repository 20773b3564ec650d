"""Choose the fields of some rows: a title, a link, a picture, and the values that tell rows apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain, count
from typing import Union

from ...query.paths import css_name
from ...tree.display import HEADINGS
from ...tree.nodes import Element
from .alignment import Alignment, Column
from .groups import second_halves
from .labels import as_name, heading_over, labelled_texts
from .main_parts import attribute_fields, image_field, index_fields, link_field, title_column, title_field
from .naming import names_for
from .prices import price_names
from .values import value_columns

FoundFields = dict[str, Union[str, list[str]]]

_SAMPLE = 12  # how many rows are read, spread over the list
_MOST_MEASURED = 500  # rows may be inside each other, and then to measure all would take quadratic time
_MOST_PARTS = 20_000  # in all the rows that are read


def find_fields(rows: list[Element]) -> FoundFields:
    """Choose the fields with which `records` can read these rows. Rows with no parts get their text."""
    if not rows:
        return {}
    halves = aligned_halves(rows)
    sample_size = len(halves[0].tops)
    columns = [column for half in halves for column in half.columns]
    values = value_columns(columns, sample_size)
    title = title_column(values, sample_size)

    # The steps come in the order of the record's columns, and an earlier one has first choice of names.
    fields: FoundFields = {}
    table_columns = []
    for column in values:
        if heading := heading_over(column):
            table_columns.append(column)
            fields[free_name([as_name(heading)], fields)] = column.field
    if title and title not in table_columns:
        fields.setdefault("title", title_field(title, columns))
    if link := link_field(columns, title):
        fields[free_name(["link", "url"], fields)] = link
    if image := image_field(columns):
        fields[free_name(["image", "url"], fields)] = image
    done = table_columns + _title_and_its_heading(title)
    _add_values(fields, [column for column in values if column not in done], sample_size)
    for name, field in _fields_with_no_column(rows[0], halves, columns):
        fields.setdefault("title_2" if name == "title" and title else name, field)
    return fields or {"text": "."}


def _title_and_its_heading(title: Column | None) -> list[Column]:
    """The title's column, and that of any heading around it, which would only repeat the title."""
    return [title, *(above for above in title.lineage if above.tag in HEADINGS)] if title else []


def _fields_with_no_column(
    row: Element, halves: list[Alignment], columns: list[Column]
) -> Iterator[tuple[str, str]]:
    """The names and fields of values that are in an attribute, or in loose text."""
    yield from attribute_fields(columns)
    yield from index_fields(row)
    for half in halves:
        yield from labelled_texts(half).items()


def aligned_halves(rows: list[Element], keep: Element | None = None) -> list[Alignment]:
    """Align a sample of the rows, which includes `keep`. If they are pairs, align the second halves too."""
    seconds = set(second_halves(rows))
    rows = _sample(rows)
    rows = [keep, *(row for row in rows if row is not keep)] if keep else rows
    halves = [Alignment(dict(enumerate(rows)), "")]
    after = {n: second for n, row in enumerate(rows) if (second := row.next_sibling) and second in seconds}
    if after:
        tag = Counter(second.name for second in after.values()).most_common(1)[0][0]
        halves.append(Alignment({n: after[n] for n in after if after[n].name == tag}, "+ " + css_name(tag)))
    return halves


def _sample(rows: list[Element]) -> list[Element]:
    """Rows from all over the list, and one of each size: the one item on sale has more parts."""
    sizes = {row: len(row.descendants()) for row in rows[:_MOST_MEASURED]}
    by_size = {size: row for row, size in sizes.items()}
    chosen = {*rows[:: len(rows) // _SAMPLE + 1], *list(by_size.values())[: 2 * _SAMPLE]}
    sizes = {row: sizes.get(row) or len(row.descendants()) for row in rows if row in chosen}
    total = sum(sizes.values())
    for row in sorted(sizes, key=sizes.__getitem__, reverse=True)[:-2]:  # the biggest may hold the rest
        if total > _MOST_PARTS:
            total -= sizes.pop(row)
    return list(sizes)


def _add_values(fields: FoundFields, columns: list[Column], rows: int) -> None:
    """Add the prices, and the other values that enough rows have."""
    prices = price_names(columns)
    for column in columns:
        if column in prices:
            if name := prices[column]:
                fields[name] = _first_of([other for other in prices if prices[other] == name])
            continue
        names = list(names_for(column))
        fewest = rows / 20 if names else rows / 2  # a value that nothing names must be in most rows
        if len(column.values) >= fewest:
            name = free_name(names, {*fields, *prices.values()})
            fields[name] = (
                [column.field] if column.is_many else _first_of([column, *_featured_paragraph(column)])
            )


def _featured_paragraph(column: Column) -> list[Column]:
    """The same paragraph in a featured item, if that lacks the box that the others have around theirs."""
    if column.step != "p" or column.text_number:
        return []
    box = column.lineage[1]
    others = (one for one in column.alignment.columns if one.step == "p" and one.lineage[1] in box.lineage)
    return [one for one in others if len(one.cells) == 1 and box.cells.keys().isdisjoint(one.cells)][:1]


def _first_of(columns: list[Column]) -> str:
    """A field for whichever of these a row has."""
    if any(column.text_number for column in columns):
        return " | ".join(column.xpath for column in columns)
    # `records` reads a selector list as relative to the row only if it begins with > or +.
    return ", ".join(sorted((column.field for column in columns), key=lambda css: css[0] not in ">+"))


def free_name(names: Iterable[str], taken: Container[str]) -> str:
    """The first of these names that is not taken, or else one with a number."""
    names = [name for name in names if name] or ["text"]
    return next(name for name in chain(names, (f"{names[0]}_{n}" for n in count(2))) if name not in taken)
