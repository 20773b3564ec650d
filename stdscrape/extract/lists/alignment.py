"""Line up the parts of some rows as columns.

A class or heading that no row has twice is a landmark: it makes one column wherever it stands.
Other parts belong together if the same path leads to them from a landmark, or from the row.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from ...query.css.compiler import select_among
from ...query.paths import class_steps, css_name, is_about_looks
from ...tree.display import is_shown
from ...tree.nodes import Element
from .groups import HEADING_TAGS

Cells = dict[int, list[Element]]  # by the number of their row

_DEEPEST, _MOST_CHILDREN = 16, 60  # the levels that are read, and the children of each part
_NO_FIELD = frozenset("select svg noscript button br input".split())
_SPEAKING_TAGS = HEADING_TAGS | {"img", "time", "address", "cite"}


class Column:
    """The same part of each row. `step` leads to it from its parent column, and `path` from the row."""

    def __init__(self, cells: Cells, step: str, path: str, parent: Column | None) -> None:
        self.cells = cells
        self.step = step
        self.path = path
        self.lineage: list[Column] = [self, *(parent.lineage if parent else [])]
        self.firsts = [parts[0] for parts in cells.values()]
        self.tag = self.firsts[0].name
        self.is_many = any(len(parts) > 1 for parts in cells.values())  # as tags are
        self.class_name = "" if is_about_looks(step) else step.partition(":nth")[0].partition(".")[2]

    @cached_property
    def values(self) -> dict[int, str]:
        texts = {row: "\n".join(part.text for part in parts) for row, parts in self.cells.items()}
        return {row: text for row, text in texts.items() if re.search(r"\w", text)}

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether most of its first few values pass a test."""
        values = list(self.values.values())[:3]
        return 2 * len(list(filter(test, values))) > len(values)


class Alignment:
    """The columns of some elements, one from each row. `start` is the way to them from the rows."""

    def __init__(self, tops: dict[int, Element], start: str) -> None:
        self.tops = tops
        self.insides = {row: top.descendants() for row, top in tops.items()}
        self.by_step: dict[str, Cells] = {}
        self.steps = {part: class_steps(part) for inside in self.insides.values() for part in inside}
        for row, inside in self.insides.items():
            for part in inside:
                for step in (part.name, *self.steps[part]):
                    self.by_step.setdefault(step, {}).setdefault(row, []).append(part)
        self.totals = {step: sum(map(len, cells.values())) for step, cells in self.by_step.items()}
        self.ranks = {
            step: (-len(cells), is_about_looks(step), self.totals[step])
            for step, cells in self.by_step.items()
        }
        self.start = start
        self.met: set[str] = set()  # the landmarks that have a column
        self.columns = list(
            self._columns_in(Column({row: [top] for row, top in tops.items()}, "", start, None))
        )

    def _columns_in(self, column: Column) -> Iterator[Column]:
        """A column and all those inside it, in the order of the page."""
        yield column
        if len(column.lineage) > _DEEPEST or column.is_many:
            return
        found: dict[str, Cells] = {}
        for row, [holder] in column.cells.items():
            for part in holder.children[:_MOST_CHILDREN]:
                if part.name not in _NO_FIELD and is_shown(part):
                    found.setdefault(self._step_to(part), {}).setdefault(row, []).append(part)
        for step, cells in found.items():
            if not self._is_landmark(step):
                for last, split in _split_repeats(step, cells).items():
                    yield from self._columns_in(
                        Column(split, last, f"{column.path} > {last}".strip(), column)
                    )
            elif step not in self.met:
                self.met.add(step)
                yield from self._columns_in(
                    Column(self.by_step[step], step, f"{self.start} {step}".strip(), column)
                )

    def _step_to(self, part: Element) -> str:
        """Its best class is in the most rows, has a meaning, and is on the fewest other parts."""
        if not (steps := self.steps[part]) or (part.name in HEADING_TAGS and self._is_landmark(part.name)):
            return css_name(part.name)
        return min(steps, key=self.ranks.__getitem__)

    def _is_landmark(self, step: str) -> bool:
        is_telling = step in _SPEAKING_TAGS or (
            "." in step and step in self.by_step and not is_about_looks(step)
        )
        return is_telling and self.totals[step] == len(self.by_step[step])

    def selector(self, column: Column) -> str:
        """The column's path, or a shorter selector that finds just the same."""
        if ">" in column.path and not self.start:
            anchors = [above.step for above in column.lineage[1:] if above.class_name][:2]
            shorter = [column.step] if column.class_name or column.step in ("a", "p") else []
            for css in shorter + [f"{anchor} {column.step}" for anchor in anchors]:
                if len(css) < len(column.path) - 2 and all(
                    self._finds(css, column, row) for row in self.tops
                ):
                    return css
        return column.path

    def _finds(self, css: str, column: Column, row: int) -> bool:
        found = select_among(self.insides[row], css, self.tops[row])
        return (found if column.is_many else found[:1]) == column.cells.get(row, [])


def _split_repeats(step: str, cells: Cells) -> dict[str, Cells]:
    """Siblings with one step are a column each, like a table's cells, or one of many, like tags."""
    sizes = Counter(map(len, cells.values()))
    parts = [part for row in cells.values() for part in row]
    tag = parts[0].name
    is_open_ended = max(sizes) > 4 or (len(sizes) > 1 and sizes[1] < 0.8 * len(cells))
    if is_open_ended and (tag in ("a", "li", "p", "label") or "." in step) and tag not in ("td", "img"):
        if max(sizes) > 4 or not any(len(part.children) > 2 or part.find("img") for part in parts):
            return {step: cells}
    if len(parts) == len(cells) and ("." in step or all(_place_of(part) == 1 for part in parts)):
        return {step: cells}
    by_place: dict[int, Cells] = {}
    for row, siblings in cells.items():
        for part in siblings:
            by_place.setdefault(_place_of(part), {})[row] = [part]
    return {f"{step}:nth-of-type({place})": by_place[place] for place in sorted(by_place)}


def _place_of(element: Element) -> int:
    assert element.parent is not None
    earlier = element.parent.nodes[: element.position()]
    return 1 + sum(type(node) is Element and node.name == element.name for node in earlier)
