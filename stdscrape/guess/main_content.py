"""The part of any page that is its own, be it a story, a chapter of a manual or a table of contents.

`article` looks for prose, and leaves out the lists of links that a manual needs. So a page that
marks its main part is taken at its word, and `article` is asked only about the others.
https://www.w3.org/TR/wai-aria/#main
"""

from __future__ import annotations

from datetime import date
from typing import NamedTuple

from ..errors import ParseError
from ..extract.markdown.code import is_permalink
from ..tree.display import HEADINGS, is_shown
from ..tree.nodes import Document, Element, Node
from ..tree.relatives import ancestors_of
from .article.byline import byline_of
from .article.reader import article

_FURNITURE = ["nav", "dialog", "search", "aside", "footer", "header", "button"]
_FURNITURE_ROLES = ("navigation", "search", "dialog", "complementary", "contentinfo", "banner")


class MainContent(NamedTuple):
    """All of `root` but the elements that are `left_out`. It may lack the heading with the title."""

    root: Node
    left_out: set[Element]
    title: str | None
    has_title: bool
    published: date | None


def main_content(document: Document) -> MainContent:
    roles = {element: element["role"] for element in document.select("[role]")}
    root: Node | None = _marked_main(document, [element for element in roles if roles[element] == "main"])
    if root is None:
        try:
            found = article(document)
            # Until it is first read, this field is the body's tree.
            return MainContent(vars(found)["markdown"], set(), found.title, False, found.published)
        except ParseError:  # it has no prose, as a table of contents has none
            root = document
    heading = root.find("h1")
    left_out = {element for element in root.find_all(_FURNITURE) if _is_furniture(element)}
    left_out.update(element for element in roles if roles[element] in _FURNITURE_ROLES)
    left_out -= set(ancestors_of([heading] if heading else [])) | {root}
    title, _, published = byline_of(document)
    if heading and root is not document:
        signs = "".join(link.text for link in heading.find_all("a") if is_permalink(link))
        title = " ".join(heading.text.removesuffix(signs).removeprefix(signs).split()) or title
    return MainContent(root, left_out, title, heading is not None, published)


def _marked_main(document: Document, with_role: list[Element]) -> Element | None:
    """The main part, or the article in it that has its heading. Comments and teasers are outside that."""
    for main in with_role or document.find_all("main"):
        if is_shown(main) and main.children:
            stories = [story for story in main.find_all("article") if story.find("h1")]
            return stories[0] if len(stories) == 1 else main
    return None


def _is_furniture(element: Element) -> bool:
    """Some of these elements are content too: a footnote, a quotation's source, a question to click on."""
    parent = element.parent.name if element.parent else ""
    if element.name == "aside":
        return parent in ("body", "main")
    if element.name == "header":
        return parent == "body"
    return parent not in ("blockquote", "dt", *HEADINGS)
