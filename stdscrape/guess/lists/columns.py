"""Choose the fields of some rows: a title, a link, a picture, and the values that tell rows apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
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
    """Fields for `records`. Rows with no parts to tell apart get their text."""
    if not rows:
        return {}
    halves = aligned_halves(rows)
    size = len(halves[0].tops)
    columns = [column for half in halves for column in half.columns]
    values = value_columns(columns, size)
    title = title_column(values, size)

    fields: FoundFields = {}
    headed = [column for column in values if heading_over(column)]
    for column in headed:  # a table's headings name its columns, in their order
        fields[free_name([as_name(heading_over(column))], set(fields))] = column.field
    if title and title not in headed:
        fields.setdefault("title", title_field(title, columns))
    for name, field in ("link", link_field(columns, title)), ("image", image_field(columns)):
        if field:
            fields[free_name([name, "url"], set(fields))] = field
    around_title = [above for above in title.lineage if above.tag in HEADINGS] if title else []
    _add_values(
        fields, [one for one in values if one is not title and one not in headed + around_title], size
    )
    labelled = (pair for half in halves for pair in labelled_texts(half).items())
    for name, field in chain(attribute_fields(columns), index_fields(rows[0]), labelled):
        fields.setdefault("title_2" if name == "title" and title else name, field)
    return fields or {"text": "."}


def aligned_halves(rows: list[Element], keep: Element | None = None) -> list[Alignment]:
    """The columns of some of the rows, and of their second halves if they are pairs. `keep` is among those rows."""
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
    prices = price_names(columns)
    for column in columns:
        if column in prices:
            if name := prices[column]:
                fields[name] = _first_of([other for other in prices if prices[other] == name])
            continue
        names = list(names_for(column))
        # If nothing says what it is, it must be in most rows, and differ between them.
        is_varied = rows < 3 or len(set(column.values.values())) > 1
        if len(column.values) >= rows / (20 if names else 2) and (names or is_varied):
            name = free_name(names, {*fields, *prices.values()})
            fields[name] = [column.field] if column.is_many else _first_of([column, *_stand_ins(column)])


def _stand_ins(column: Column) -> list[Column]:
    """A featured item may lack the box that holds the others' paragraph, and have its own outside it."""
    if column.step != "p" or column.text_number:
        return []
    box = column.lineage[1]
    others = (one for one in column.alignment.columns if one.step == "p" and one.lineage[1] in box.lineage)
    return [one for one in others if len(one.cells) == 1 and box.cells.keys().isdisjoint(one.cells)][:1]


def _first_of(columns: list[Column]) -> str:
    """A field for whichever of these a row has."""
    if any(column.text_number for column in columns):
        return " | ".join(column.xpath for column in columns)
    return ", ".join(
        sorted((column.field for column in columns), key=lambda css: css[0] not in ">+")
    )  # as `records` needs


def free_name(names: Iterable[str], taken: set[str]) -> str:
    """The first of these names that is not taken, or else one with a number."""
    names = [name for name in names if name] or ["text"]
    return next(name for name in chain(names, (f"{names[0]}_{n}" for n in count(2))) if name not in taken)
