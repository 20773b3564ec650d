"""A page as Markdown: CommonMark, with GitHub's tables and strike-through.

The walk gathers inline text until a block ends, then writes it behind the prefixes of the lists
and quotes that are open. inline.py writes the text within a line.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial

from ...encoding.markup import read_integer
from ...html.parser import PageSource, as_node
from ...tree.display import BLOCKS, CELLS, NAMES_WITH_RULES, PLAIN, Style, layout_of, mentions_style
from ...tree.leaves import Leaf
from ...tree.nodes import Element, Node
from ...tree.relatives import ancestors_of
from ...tree.text import collapse
from ..links import image_url, url_resolver
from ..tables.reader import TableReader
from .code import code_language, code_text, gutters_beside, is_permalink
from .inline import (
    Span,
    code_fence,
    escape_line_starts,
    escape_markdown,
    join_lines,
    join_spans,
    link_target,
    table_row,
)

_INLINE_MARKS = {
    **dict.fromkeys(["b", "strong"], "**"),
    **dict.fromkeys(["i", "em"], "*"),
    **dict.fromkeys(["s", "del", "strike"], "~~"),
    **dict.fromkeys(["code", "kbd", "samp", "tt"], "`"),
}
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LISTS = ("ul", "ol", "menu", "dir")
_MAY_INDENT = ("li", "blockquote", *_LISTS)
_NOT_BOLD = r"(?i)font-weight\s*:\s*(?:normal|[1-4]00)"  # word processors put a whole text in such a <b>
_DEEPEST_INDENT = 16  # deeper lists and quotes are written at this level
_WRITTEN_WHOLE = frozenset("br img input hr pre listing xmp plaintext table".split())
_NAMES_WITH_STEPS = _WRITTEN_WHOLE | NAMES_WITH_RULES


def markdown(source: PageSource) -> str:
    r"""What a reader sees of a page or an element, as Markdown.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.markdown("<h1>Shop</h1><p>Green <b>tea</b>")
    '# Shop\n\nGreen **tea**'
    """
    return markdown_of(as_node(source), (), link_target)


def markdown_of(root: Node, left_out: Collection[Element], target: Callable[[str], str]) -> str:
    """`target` writes the `](url)` of a link."""
    # A table that holds these lays out the page; it is not a table of data.
    layouts = set(ancestors_of(root.find_all(["table", "pre", "blockquote", *_HEADING_LEVELS])))
    reader = TableReader(root)
    reader.keeps_pictures = True
    return _MarkdownWriter(reader, layouts, {*left_out, *gutters_beside(layouts)}, target).write(root)


class _MarkdownWriter:
    """Writes a page or one cell. `layouts` holds the tables that are to be written as plain blocks."""

    def __init__(
        self,
        tables: TableReader,
        layouts: set[Element],
        left_out: set[Element],
        target: Callable[[str], str],
        in_cell: bool = False,
    ) -> None:
        self.left_out, self.target = left_out, target
        self.tables, self.layouts, self.in_cell = tables, layouts, in_cell
        self.resolve = url_resolver(tables.root.document)
        self.lines: list[str] = []
        self.spans: list[Span] = []
        self.marks: tuple[str, ...] = ()
        self.prefixes: list[str] = []  # "> ", or "- " until an item's first line is written
        self.numbers: list[int | None] = []  # each open list's next number; None for bullets
        self.markers: list[str] = []  # the prefixes of the last line, as each was first written
        self.task_box = ""  # "[x] " or "[ ] ", until the item's text is written
        self.heading = 0
        self.blank_at: int | None = None  # how many prefixes the next blank line has

    def write(self, root: Node) -> str:
        # For each open element: the nodes still to read, their style, and what ends the element.
        stack: list[tuple[Iterator[str | Element | Leaf], Style, Callable[[], object] | None]] = [
            (iter([root] if isinstance(root, Element) else root.nodes), PLAIN, self.end_block)
        ]
        while stack:
            remaining, style, leave = stack[-1]
            for node in remaining:
                if isinstance(node, str):
                    if style is not PLAIN:
                        self.add_styled(node, style)
                    elif self.spans or not node.isspace():
                        self.add_text(node)
                elif isinstance(node, Element):
                    if node in self.left_out or (node.name == "a" and is_permalink(node)):
                        continue
                    if node.name not in _NAMES_WITH_STEPS and not (
                        node.raw_attrs and mentions_style(node._glance())
                    ):
                        stack.append((iter(node.nodes), style, self.enter(node)))  # as most elements are
                        break
                    before = self.spans[-1].text[-1] if self.spans else ""
                    layout = layout_of(node, style, before, None if node is root else remaining)
                    if layout is None:
                        continue
                    nodes, inner_style, is_block = layout
                    if is_block and node.name not in BLOCKS and node.name != "br":
                        self.end_block()
                        stack.append((iter(()), style, self.end_block))
                    shows = inner_style.is_visible or node.name == "br"
                    if not (shows and node.name in _WRITTEN_WHOLE and self.write_whole(node)):
                        stack.append((iter(nodes), inner_style, self.enter(node)))
                    break
            else:
                stack.pop()
                if leave:
                    leave()
        return "\n".join(self.lines)

    def add_styled(self, text: str, style: Style) -> None:
        text = style.shown(text)
        for number, line in enumerate(text.split("\n") if style.keeps else [text]):
            if number:
                self.add_markdown("\n")
            self.add_text(line)

    def add_markdown(self, text: str) -> None:
        """A line break or an image. Neither works inside code, so it stands outside."""
        self.spans.append(Span(tuple(mark for mark in self.marks if mark != "`"), text, True))

    def add_text(self, text: str) -> None:
        text = text.replace("\xad", "")  # first, as it may hide a space at either end
        words = collapse(text)
        if words and text[-1].isspace():
            words += " "
        if text[:1].isspace() and self.spans and self.spans[-1].text[-1] not in " \n":
            words = " " + words
        if words:
            self.spans.append(Span(self.marks, words))

    def write_whole(self, element: Element) -> bool:
        """Write an element whose contents are not walked. False if it is not one of those."""
        name = element.name
        if name == "br":
            self.add_markdown("\n")
        elif name == "img":
            alt = escape_markdown(collapse(element.get("alt", "")), in_link=True)
            url = image_url(element, self.resolve)
            if url and url.startswith("data:"):  # too long to be of use to a reader
                self.add_text(element.get("alt", ""))
            elif url:
                self.add_markdown(f"![{alt}{link_target(url)}")
        elif name == "input":
            starts_item = self.prefixes and not self.spans and _is_marker(self.prefixes[-1])
            if starts_item and element.get("type", "").lower() == "checkbox":
                self.task_box = "[x] " if "checked" in element else "[ ] "
        elif name == "hr" and not self.in_cell:
            self.write_block(["***"])
        elif name in ("pre", "listing", "xmp", "plaintext"):
            if code := code_text(element):
                fence = code_fence(code, 3)
                self.write_block([fence + code_language(element), *re.split("[\r\n]", code), fence])
        else:
            return name == "table" and element not in self.layouts and self.write_table(element)
        return True

    def enter(self, element: Element) -> Callable[[], object] | None:
        """Begin an element, and return what ends it."""
        name = element.name
        if name == "a" or name in _INLINE_MARKS:
            return self.enter_inline(element)
        if name not in BLOCKS and name not in CELLS and element.namespace != "xml":
            return None
        self.end_block(is_tight=name == "li" or (name in _LISTS and bool(self.numbers)))
        if name in _HEADING_LEVELS:
            self.heading = _HEADING_LEVELS[name]
        elif name in _LISTS:
            first = sum(item.name == "li" for item in element.children) if "reversed" in element else 1
            self.numbers.append(read_integer(element.get("start"), first) if name == "ol" else None)
        prefix = self.prefix_for(element) if name in _MAY_INDENT else ""
        if prefix:
            self.prefixes.append(prefix)
        return partial(self.leave, element, bool(prefix))

    def prefix_for(self, element: Element) -> str:
        """What goes before the lines of an item, a quotation or a list; or ""."""
        if len(self.prefixes) >= _DEEPEST_INDENT:
            return ""
        if element.name == "li":
            return self.next_marker(element)
        if element.name == "blockquote":
            return "> "
        # A list that stands directly in a list is drawn as part of the item before it.
        is_sublist = len(self.numbers) > 1 and getattr(element.parent, "name", "") in _LISTS
        return " " * len(f"{self.numbers[-2] or ''}. ") if is_sublist else ""

    def leave(self, element: Element, has_prefix: bool) -> None:
        name = element.name
        # A list that ends an item needs no blank line, but text after it in that item does.
        ends_item = name in _LISTS and len(self.numbers) > 1 and _is_last(element)
        self.end_block(is_tight=name == "li" or ends_item)
        if has_prefix:
            self.prefixes.pop()
            self.task_box = ""
        if name in _LISTS:
            self.numbers.pop()
        elif name in _HEADING_LEVELS:
            self.heading = 0

    def enter_inline(self, element: Element) -> Callable[[], object] | None:
        outer = self.marks
        mark = _INLINE_MARKS.get(element.name)
        if mark is None and "href" in element and not any(sign[0] == "]" for sign in outer):
            url = self.resolve(element["href"])
            mark = self.target(url) if url and not url.startswith(("data:", "vbscript:")) else None
        elif mark == "**" and re.search(_NOT_BOLD, element.get("style", "")):
            return None
        if mark is None or mark in outer or ("`" in outer and mark[0] != "]"):
            return None
        # Nothing works inside code, so code is always the innermost mark.
        self.marks = (*outer[:-1], mark, "`") if "`" in outer else (*outer, mark)
        return partial(setattr, self, "marks", outer)

    def next_marker(self, item: Element) -> str:
        number = self.numbers[-1] if self.numbers else None
        if number is None:
            return "- "
        number = max(0, min(read_integer(item.get("value"), number), 10**8))  # Markdown has no others
        counts_down = isinstance(item.parent, Element) and "reversed" in item.parent
        self.numbers[-1] = number - 1 if counts_down else number + 1
        if number != 1 and self.markers and not self.markers[len(self.prefixes) :]:
            self.end_block()  # only "1." can interrupt a paragraph
        return f"{number}. "

    def end_block(self, is_tight: bool = False) -> None:
        if self.spans:
            spans, self.spans = self.spans, []
            lines = [kept for line in join_spans(spans).split("\n") if (kept := line.strip())]
            if self.in_cell:
                self.write_lines(lines)
            elif lines and self.heading:
                title = re.sub(r"#$", r"\\#", " ".join(lines))
                self.write_lines(["#" * self.heading + " " + title])
            elif lines:
                self.write_lines((self.task_box + escape_line_starts(join_lines(lines))).split("\n"))
        if not is_tight:
            self.blank_at = len(self.prefixes[: self.blank_at])  # the fewest since the last line

    def write_block(self, lines: list[str]) -> None:
        self.end_block()
        self.write_lines(lines)
        self.end_block()

    def write_lines(self, lines: list[str]) -> None:
        for line in lines:
            if self.lines and self.blank_at is not None and not self.in_cell:
                self.lines.append("".join(map(_continued, self.prefixes[: self.blank_at])).rstrip())
            self.blank_at = None
            self.task_box = ""
            self.keep_number()
            if self.prefixes:
                line = "".join(self.prefixes) + line
                self.prefixes = list(map(_continued, self.prefixes))
            self.lines.append(line)

    def keep_number(self) -> None:
        """A renderer counts on from a list's first number, so a jump must begin a new list."""
        new_items = (at for at, prefix in enumerate(self.prefixes) if _is_marker(prefix))
        depth = next(new_items, len(self.prefixes))
        last, new = "".join(self.markers[depth : depth + 1]), "".join(self.prefixes[depth : depth + 1])
        if last.endswith(". ") and new.endswith(". ") and int(new[:-2]) != int(last[:-2]) + 1:
            self.lines.append("".join(self.prefixes[:depth]) + "<!-- -->")
        self.markers = (self.markers + self.prefixes[len(self.markers) :])[:depth] + self.prefixes[depth:]

    def write_table(self, element: Element) -> bool:
        table, grid, texts, header = self.tables.read(element)
        if len(table.columns) < 2:
            return False  # one column is just a list of blocks
        written = {
            cell: _MarkdownWriter(self.tables, self.layouts, self.left_out, self.target, True).write(cell)
            if cell.children and not cell.find(["select", "input"])  # a control shows only its value
            else escape_markdown(texts[cell])
            for row in grid
            for cell in row.own
        }
        rows = [[written.get(cell, "") if cell else "" for cell in row.slots] for row in grid]
        start = header.titles + header.rows
        heads = zip(*rows[header.titles : start])
        names = [" / ".join(dict.fromkeys(filter(None, head))) for head in heads] or [""] * len(table.columns)
        if table.caption:
            self.end_block()
            self.add_text(table.caption)
        self.write_block([table_row(row) for row in [names, ["---"] * len(names), *rows[start:]]])
        return True


def _is_last(element: Element) -> bool:
    after = element.parent.nodes[element.position() + 1 : element.index + 3] if element.parent else []
    return all(isinstance(node, str) and not node.strip() for node in after)


def _is_marker(prefix: str) -> bool:
    return prefix.endswith(("- ", ". "))


def _continued(prefix: str) -> str:
    """A quote marks every line; a list item marks its first and indents the rest."""
    return prefix if prefix == "> " else " " * len(prefix)
