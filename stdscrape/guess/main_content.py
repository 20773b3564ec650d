"""Find the main content of any page: a story, a chapter of a manual or a table of contents.

`article` looks for prose, and leaves out the lists of links that a manual needs. So a page that
marks its main part is taken at its word, and `article` is asked only about the others.
https://www.w3.org/TR/wai-aria/#main
"""

from __future__ import annotations

from datetime import date
from itertools import takewhile
from typing import NamedTuple

from ..extract.markdown.code import is_permalink
from ..tree.display import HEADINGS, is_shown
from ..tree.nodes import Document, Element, Node
from ..tree.relatives import ancestors_of, parents_of
from .article.byline import byline_of, text_without
from .article.reader import article_body

_BOILERPLATE = ["nav", "dialog", "search", "aside", "footer", "header", "button"]
_BOILERPLATE_ROLES = ("navigation", "search", "dialog", "complementary", "contentinfo", "banner")


class MainContent(NamedTuple):
    """The content is `root` without the elements in `left_out`. If `has_title`, it shows the title itself."""

    root: Node
    left_out: set[Element]
    title: str | None
    has_title: bool
    published: date | None


def main_content(document: Document) -> MainContent:
    """Return the part that the page marks as main, or else its article, or else all but its boilerplate."""
    title, _, published = byline_of(document)
    roles = {element: element["role"] for element in document.select("[role]")}
    marked = _marked_main(document, [element for element in roles if roles[element] == "main"])
    if marked is None and (body := article_body(document, title, fills_gaps=True)) is not None:
        return MainContent(body, set(), title, False, published)
    root: Node = document if marked is None else marked
    heading = root.find("h1")
    left_out = {element for element in root.find_all(_BOILERPLATE) if _is_site_boilerplate(element)}
    left_out.update(element for element in roles if roles[element] in _BOILERPLATE_ROLES)
    left_out -= set(ancestors_of([heading] if heading else [])) | {root}
    if heading and root is not document:
        title = text_without(heading, filter(is_permalink, heading.find_all("a"))) or title
    return MainContent(root, left_out, title, heading is not None, published)


def _marked_main(document: Document, with_role: list[Element]) -> Element | None:
    """Return the main element, or its one article with an <h1>, which leaves out comments and teasers."""
    for main in with_role or document.find_all("main"):
        if is_shown(main) and main.children:
            stories = [story for story in main.find_all("article") if story.find("h1")]
            return stories[0] if len(stories) == 1 else main
    return _list_of_posts(document)


def _list_of_posts(document: Document) -> Element | None:
    """The element around a blog's posts. Such a page has no one article, and each post needs its title."""
    posts = document.find_all("article")
    holders = parents_of(posts) if len(posts) > 2 else []
    if len(holders) != 1 or len(holders[0].text) < len(document.text) / 2:
        return None
    # If a few sentences of a story come first, the <article>s are its comments or teasers.
    before = takewhile(lambda element: element is not posts[0], document.descendants())
    return holders[0] if sum(len(element.text) for element in before if element.name == "p") < 300 else None


def _is_site_boilerplate(element: Element) -> bool:
    """Some of these elements are content too: a footnote, a quotation's source, a question to click on."""
    parent = element.parent.name if element.parent else ""
    if element.name == "aside":
        return parent in ("body", "main")
    if element.name == "header":
        return parent == "body"
    return parent not in ("blockquote", "dt", *HEADINGS)
