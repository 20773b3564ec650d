"""What a page has around its lists: the parts that are beside its content, and the story that it may tell."""

from __future__ import annotations

import re
from itertools import accumulate

from ...tree.nodes import Element, Node
from ...url.resolve import absolute
from .groups import Tally, measure

_AROUND_TAGS = frozenset("nav aside footer header menu dialog".split())
_AROUND_WORDS = re.compile(
    r"nav(?:bar|igation)?\b|menu|footer|side-?bar|breadcrumb|pagina|pager|filter|facet|cookie|consent|related|recommend"
)
_EXTRA_WORDS = re.compile(r"popular|recent|widget|carousel|slider|swiper|comment")


class PageMap:
    """The tallies of one page, and what is worked out from them for all its groups."""

    def __init__(self, root: Node) -> None:
        self.root, self.tallies = root, measure(root)
        self.letters = self.tallies[0].letters
        self.places = [1.0] * len(self.tallies)  # less than 1 in the parts that are beside the content
        self.content_letters = self.letters  # less the letters of those parts
        for tally in self.tallies[1:]:
            place, around = self._place_of(tally) if tally.texts > 1 else 1, self.places[tally.number]
            if place < around or tally.node.name == "main":  # <main> is the content, whatever holds it
                self.places[tally.number : tally.end + 1] = [place] * (tally.end + 1 - tally.number)
                self.content_letters -= tally.letters if place <= 0.25 < around else 0
        self._story_so_far = [0, *accumulate(map(self._story_letters, self.tallies))]
        self._is_article = bool(root.select_one("meta[property='og:type'][content=article]"))

    def _place_of(self, tally: Tally) -> float:
        """1 for the content, and less for an element whose tag or class says that it is beside that."""
        node = tally.node
        # A wrapper with the class "sidebar-left" holds the sidebar, and the content too.
        is_most_of_page = tally.letters > 0.6 * self.letters and (tally.headings or not tally.links)
        if node.name in _AROUND_TAGS:
            return 0.5 if is_most_of_page and tally.linked_letters < 0.6 * tally.letters else 0.1
        if tally.texts < 3 or is_most_of_page or node.name in ("html", "body", "main"):
            return 1
        words = f"{node.get('id', '')} {node.get('class', '')}".lower()
        words = re.sub(r"(?:\b(?:has|with|no)-|--)\S+", "", words)  # "with-sidebar" is no sidebar
        if "dropdown" in words:
            return 0.1  # like a <menu>, it is closed until it is clicked
        if _AROUND_WORDS.search(words):
            return 0.2
        return 0.5 if _EXTRA_WORDS.search(words) else 1

    def _story_letters(self, tally: Tally) -> int:
        is_paragraph = tally.letters > 80 and tally.node.name == "p" and self.places[tally.number] == 1
        return tally.letters if is_paragraph else 0

    def leads_up(self, href: str) -> bool:
        """Whether a link leads to a folder that this page is in, as an index's "Parent Directory" does."""
        here = self.root.document.url or ""
        url = absolute(here or None, href or "#") or ""
        return url.endswith("/") and here.startswith(url) and here.partition("?")[0] != url

    def score_needed(self, item: Tally) -> float:
        """The score that a list needs in order to outweigh the page's prose.

        Teasers follow a story, while a shop's text about itself follows its list. So only the
        paragraphs before the list count, unless the page says that it is an article.
        """
        whole = self._story_so_far[-1] if self._is_article else 0
        return 0.2 * self._story_so_far[item.number] + 0.25 * whole


def first_link(tally: Tally) -> str:
    while tally.links and tally.node.name != "a":
        tally = next(child for child in tally.children if child.links)
    return tally.node.get("href", "") if tally.links else ""


def is_filter(href: str) -> bool:
    """Whether a link only changes this page's own query. One such as ?id=7 names an item."""
    return href.startswith("?") and not re.search(r"=\d\d*(?:&|$)", href)


def date_in_index(link: Element) -> str:
    """The date after a link in a web server's index of a folder, which is a <pre>. Elsewhere, ""."""
    if not (link.name == "a" and link.parent and link.parent.name == "pre"):
        return ""
    return "".join(re.findall(r"^\S+ \d\d:\d\d", link.text_after or ""))
