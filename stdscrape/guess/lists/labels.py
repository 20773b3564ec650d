"""The words that say what a value is: "Size:" before it or inside it, or the heading over its column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from ...encoding.markup import read_integer
from ...query.paths import css_name
from ...tree.nodes import Element, Node
from .alignment import Alignment, Column


def as_name(label: str) -> str:
    return "_".join(re.findall(r"\w+", label.lower()))


def labelled_texts(rows: Alignment) -> dict[str, str]:
    """Fields for values that have no element of their own, as in `<b>Size:</b> 2 kg`."""
    labels = [part for inside in rows.insides.values() for part in inside if labels_text(part)]
    fields = {}
    for (tag, text), count in Counter((css_name(label.name), label.text) for label in labels).items():
        if len(rows.tops) / 4 <= count <= len(rows.tops):
            # The elements around the label have its text too.
            innermost = f":not(:has({tag}))" if tag in ("span", "div") else ""
            fields[as_name(text)] = f'{rows.start} {tag}:contains("{text}"){innermost}::text-after'.strip()
    return fields


def labels_text(element: Element) -> bool:
    """Whether it is a label such as `<b>Size:</b>`, with loose text after it."""
    nodes = element.nodes
    if len(nodes) != 1 or type(label := nodes[0]) is not str or ":" not in label or not element.parent:
        return False
    after = element.parent.nodes[element.position() + 1 : element.index + 2]
    has_value = any(type(node) is str and re.search(r"\w", node) for node in after)
    return has_value and bool(re.fullmatch(r"\s*[^\W\d][\w /().-]{1,30}:\s*", label))


def nearest_label(column: Column) -> str:
    """The label that begins most values, as in "Views: 18"; or else that of the column or a box around it."""
    found = [re.match(r"([^\W\d][^:\d]{1,25}):(?!/)", text) for text in column.values.values()]
    inner = usual(label[1] if label else "" for label in found)
    return inner or next(filter(None, map(_label_of, column.nearby)), "")


def _label_of(column: Column) -> str:
    """The heading over a table's column, or words such as "Size:" that stand before the part in its rows."""
    label = heading_over(column) or usual(map(_label_before, column.firsts[:5]))
    return label if re.search(r"\w", label) and len(label) < 40 else ""


def heading_over(column: Column) -> str:
    """A table column's heading, or ""."""
    cell, first_row = column.firsts[0], column.lineage[-1].firsts[0]
    if cell.name not in ("td", "th") or column.text_number or cell.parent is None or first_row.name != "tr":
        return ""
    cells = _with_spans(cell.parent)
    headings = _heading_row(column.alignment.rows_above, len(cells))
    own = headings[cells.index(cell)] if headings else None
    if own is None or headings.count(own) > cells.count(cell):  # one over several columns names none
        return ""
    heading = "number" if own.text == "#" else own.text.partition("\n")[0]
    return heading if re.search(r"\w", heading) and column.values else ""


def _heading_row(rows_above: list[Element], width: int) -> list[Element]:
    """The cell over each column, from the nearest row that is as wide. They need not be <th>s."""
    rows = [row for row in map(_with_spans, rows_above) if len(row) >= width]
    rows = [row[:width] for row in rows if not any(cell.text for cell in row[width:])]
    rows = [row for row in rows if row[0] is not row[-1] or width == 1]  # one across the table is its title
    with_th = [row for row in rows if sum(cell.name == "th" for cell in row) > width / 2]
    nearest = (with_th or rows or [[]])[-1]  # "Parent Directory" may stand between
    return [] if any(cell.name == "td" and re.search(r"\d", cell.text) for cell in nearest) else nearest


def _with_spans(row: Node) -> list[Element]:
    """A row's cells, each once for every column that it spans."""
    return [cell for cell in row.children for _ in range(min(read_integer(cell.get("colspan"), 1), 50) or 1)]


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


def usual(texts: Iterable[str]) -> str:
    """The text that two in three of these are, or ""."""
    counts = Counter(texts)
    return next((text for text in counts if 3 * counts[text] >= 2 * sum(counts.values())), "")
