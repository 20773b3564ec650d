"""`article`: a page is split into boxes (boxes.py), which are scored (features.py) and chosen (choice.py)."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Any

from ...errors import ParseError, brief
from ...extract.markdown.code import line_numbers_of
from ...html.parser import PageSource, as_node
from ...tree.nodes import Node
from ...tree.results import PointsToNodes
from .body import copy_with
from .boxes import boxes_of
from .byline import byline_of
from .choice import chosen_blocks, with_gaps_filled

NO_ARTICLE = "no article on this page"


class _LazyMarkdown:
    """A field that is given a tree, and writes it as Markdown when first read."""

    def __set__(self, holder: object, value: Node | str) -> None:
        vars(holder)["markdown"] = value

    def __get__(self, holder: object, owner: Any = None) -> str:
        value: Node | str = "" if holder is None else vars(holder)["markdown"]
        if isinstance(value, Node):
            from ...extract.markdown.blocks import markdown

            value = vars(holder)["markdown"] = markdown(value)
        return value


@dataclass(repr=False)
class Article(PointsToNodes):
    """A page's main content. `text` and `markdown` are its body, which does not repeat the title.

    `published` is a datetime, or a date where the page gives no time. What is not given is None.
    """

    title: str | None
    author: str | None
    published: date | None
    text: str
    markdown: _LazyMarkdown = _LazyMarkdown()

    def __repr__(self) -> str:
        return f"<Article {brief(self.title or self.text)!r}, {len(self.text):,} characters>"


def article(source: PageSource) -> Article:
    """A page's main content, without its menus, adverts and footers. ParseError if it has none.

    `source` is a parsed node, which is left unchanged, or anything that `parse` takes.

    >>> ss.article("<nav><a href=/>Home</a></nav><p>Warm the pot before the leaves go in.").text
    'Warm the pot before the leaves go in.'
    """
    root = as_node(source)
    title, author, published = byline_of(root)
    if (body := article_body(root, title)) is None:
        raise ParseError(f"{NO_ARTICLE}: it has no text but menus, labels or a short notice")
    return Article(title, author, published, body.text, body)


def article_body(root: Node, title: str | None, fills_gaps: bool = False) -> Node | None:
    """Return a copy of the tree that holds only the article's body, or None if there is no article."""
    boxes = boxes_of(root)
    kept = chosen_blocks(boxes, title)
    if not kept:
        return None
    if fills_gaps:
        kept = with_gaps_filled(boxes, kept, title)
    body = copy_with(boxes, kept)
    if any(box.node.name in ("pre", "table") for box in kept):
        for block in body.find_all("pre"):
            for numbers in line_numbers_of(block):
                numbers.remove()
    return body


def article_record(found: Article, as_markdown: bool = False) -> dict[str, Any]:
    """The command line's record, which has the body just once."""
    text = found.markdown if as_markdown else found.text
    return {"title": found.title, "author": found.author, "published": found.published, "text": text}
