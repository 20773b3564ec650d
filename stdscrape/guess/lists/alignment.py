"""Line up the parts of some rows as columns.

A class or heading that no row has twice is a landmark: it makes one column wherever it stands.
Other parts belong together if the same path leads to them from a landmark, or from the row.
A path is a CSS selector such as `> div > b.price`, and `b.price` is one of its steps.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from itertools import takewhile

from ...extract.tables.cells import shown_value
from ...query.css.compiler import select_among
from ...query.paths import class_steps, class_test, css_name, hook_steps, is_about_looks
from ...tree.display import HEADINGS, is_shown
from ...tree.nodes import Element, Node
from .siblings import Cells, join_styles, own_texts, split_siblings

_DEEPEST, _MOST_CHILDREN = 16, 60  # the levels that are read, and the children of each part
_NO_FIELD = frozenset("select svg noscript button br input".split())
_SEMANTIC_TAGS = HEADINGS | {"img", "time", "address", "cite"}


class Column:
    """The same part of each row. `step` leads to it from its parent column, and `path` from the row."""

    text_number = 0  # if it is only one of the texts directly in the part: which, from 1

    def __init__(
        self, alignment: Alignment, cells: Cells, step: str, path: str, parent: Column | None
    ) -> None:
        self.alignment, self.cells, self.step, self.path = alignment, cells, step, path
        self.lineage: list[Column] = [self, *(parent.lineage if parent else [])]  # up to the row
        self.nearby = self.lineage[:-1][:3]  # itself and the two around it, but never the whole row
        self.firsts = [parts[0] for parts in cells.values()]
        self.tag = self.firsts[0].name
        self.is_many = any(len(parts) > 1 for parts in cells.values())  # as tags are
        self.bare_step = re.split(":(?:nth|not|has|contains)", step)[0]
        name = re.sub(r"^[^.=]*.?|]$", "", self.bare_step)  # the "price" of `b.price` or `b[itemprop=price]`
        self.class_name = "" if is_about_looks(self.bare_step) else name
        self.has_xpath = not re.search(r":(?:not|is|contains|has)", path)

    @cached_property
    def values(self) -> dict[int, str]:
        if self.tag not in ("td", "th") and not any(part.text for part in self.firsts):
            return {}  # only in a table is a picture's `alt` a value
        texts = {row: "\n".join(map(shown_value, parts)) for row, parts in self.cells.items()}
        return {row: text for row, text in texts.items() if re.search(r"[\w✓-✘]", text)}  # or a tick

    def own_text(self, number: int) -> Column:
        """The column of a text that has no element of its own."""
        column = copy(self)
        column.text_number, column.lineage = number, [column, *self.lineage[1:]]
        texts = {row: own_texts(parts[0])[number - 1 : number] for row, parts in self.cells.items()}
        column.values = {row: own[0] for row, own in texts.items() if own and re.search(r"\w", own[0])}
        vars(column).pop("field", None)
        return column

    @cached_property
    def field(self) -> str:
        """What `records` takes, to read this column."""
        return self.xpath if self.text_number else self.alignment.selector(self) or "."

    def attribute(self, name: str) -> str:
        return f"{self.alignment.selector(self)}@{name}"

    @property
    def xpath(self) -> str:
        """Its path as XPath, which can go on to a text between elements."""
        text = f"/text()[normalize-space()][{self.text_number}]" if self.text_number else ""
        if len(self.lineage) == 1:
            return (f"following-sibling::{self.tag}[1]" if self.path else ".") + text
        step = "*" if ":nth-child" in self.step else self.tag
        if place := re.search(r"nth-(last-)?(?:of-type|child)\((\d+)", self.step):
            step += f"[last() + 1 - {place[2]}]" if place[1] else f"[{place[2]}]"
        css = re.sub(r"\\(?:3(\d) )?", r"\1", self.bare_step)  # without CSS's escapes
        if hook := re.search(r"\[(.*)=(.*)]", css):
            step += f"[@{hook[1]}='{hook[2]}']"
        elif class_name := css.partition(".")[2]:
            step += class_test(class_name)
        start = f"{self.lineage[1].xpath}/" if ">" in self.path else f"{self.lineage[-1].xpath}//"
        return start + step + text

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether most of a few of its values pass a test. The first alone may all be "Sold out"."""
        values = list(self.values.values())[:: len(self.values) // 5 + 1]
        return 2 * len(list(filter(test, values))) > len(values)


class Alignment:
    """The columns of some elements, one from each row. `start` is the way to them from the rows."""

    def __init__(self, tops: dict[int, Element], start: str) -> None:
        self.tops = tops
        self.insides = {row: top.descendants() for row, top in tops.items()}
        self.by_step: dict[str, Cells] = {}
        self.steps = {
            part: class_steps(part) + hook_steps(part) for inside in self.insides.values() for part in inside
        }
        for row, inside in self.insides.items():
            for part in inside:
                for step in (part.name, *self.steps[part]):
                    self.by_step.setdefault(step, {}).setdefault(row, []).append(part)
        self.any_heading = self._join_headings()
        self.totals = {step: sum(map(len, cells.values())) for step, cells in self.by_step.items()}
        self.ranks = {
            step: (-len(cells), is_about_looks(step), self.totals[step], order)
            for order, (step, cells) in enumerate(self.by_step.items())
        }
        # Where a table's rows have as many cells each, a cell is known by its place.
        is_even = len({len(top.children) for top in tops.values()}) == 1
        self.even_rows: set[Node | None] = {top for top in tops.values() if top.name == "tr" and is_even}
        self.start = start
        self.met: set[str] = set()  # the landmarks that have a column
        whole = Column(self, {row: [top] for row, top in tops.items()}, "", start, None)
        self.columns = list(self._columns_in(whole))

    def _join_headings(self) -> str:
        """Add one step for headings of all levels, if no row has two levels. A lead story's is often bigger."""
        levels = sorted(HEADINGS & self.by_step.keys())
        headings = {row: parts for level in levels for row, parts in self.by_step[level].items()}
        if len(levels) < 2 or len(headings) < sum(len(self.by_step[level]) for level in levels):
            return ""
        step = f":is({','.join(levels)})"
        self.by_step[step] = dict(sorted(headings.items()))
        return step

    @cached_property
    def rows_above(self) -> list[Element]:
        """In a table, its first rows that come before the list's. One of them may have the headings."""
        first = next(iter(self.tops.values()))
        rows = (first.closest("table") or first).find_all("tr", limit=5)
        return list(takewhile(lambda row: row is not first, rows))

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
        found = join_styles(found)
        for step, cells in found.items():
            if not self._is_landmark(step):
                for last, split in split_siblings(step, cells, self._rivals(step, found)).items():
                    path = f"{column.path} > {last}".strip()
                    yield from self._columns_in(Column(self, split, last, path, column))
            elif step not in self.met:
                self.met.add(step)
                path = f"{self.start} {step}".strip()
                yield from self._columns_in(Column(self, self.by_step[step], step, path, column))

    def _step_to(self, part: Element) -> str:
        """The step to a part. Of its classes, the best is in the most rows, has a meaning, and is the rarest."""
        if part.name in ("td", "th") and part.parent and part.parent in self.even_rows:
            return f":nth-child({part.parent.children.index(part) + 1})"
        if part.name in HEADINGS and self.any_heading and self._is_landmark(self.any_heading):
            return self.any_heading
        if not (steps := self.steps[part]) or (part.name in HEADINGS and self._is_landmark(part.name)):
            return css_name(part.name)
        return min(steps, key=self.ranks.__getitem__)

    def _rivals(self, step: str, found: dict[str, Cells]) -> list[str]:
        """The steps of sibling columns whose parts this step would match first, such as `span.date` for `span`."""
        own = found[step]

        def is_in_the_way(row: int, part: Element) -> bool:
            is_first = row not in own or part.position() < own[row][-1].position()
            return is_first and step in (part.name, *self.steps[part])

        return [
            other
            for other, cells in found.items()
            if other != step
            and cells.keys() & own.keys()
            and any(is_in_the_way(row, parts[0]) for row, parts in cells.items())
        ]

    def _is_landmark(self, step: str) -> bool:
        has_meaning = re.search(r"[.\[]", step) and step in self.by_step and not is_about_looks(step)
        is_telling = step in _SEMANTIC_TAGS or step == self.any_heading or bool(has_meaning)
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
