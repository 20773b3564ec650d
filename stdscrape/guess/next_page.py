"""Find the link to a list's next page.

A page may declare it, with rel=next. Otherwise it is a guess, and a wrong guess leads out of the
list. So the less a link says ("Next page", "Next", an arrow, a number), the more its URL must.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from ..extract.links import url_resolver
from ..extract.pager import (
    ARROW_ON,
    ELSEWHERE,
    MORE_WORD,
    NEXT_WORD,
    NUMBER_CAPTION,
    OTHER_WIDGET,
    PAGE_WORD,
    ROWS_WORD,
    caption_of,
    declared_next,
    is_disabled,
    is_in_pager,
    markings_of,
    next_rank,
    says_only_next,
)
from ..html.parser import PageSource, as_node
from ..tree.nodes import Element, Node
from ..tree.relatives import ancestors_of, self_and_descendants
from ..url.page_numbers import (
    is_other_page_of_site,
    is_same_list,
    leads_back,
    page_name,
    page_number,
    pages_on,
    path_of,
)

_ARROW_PICTURE = r"next|forward|(?:chevron|angle|arrow|caret)[-_]?right|right[-_]?arrow"
# Most links of a page have none of these, and need no closer look.
_MAY_LEAD_ON = rf"{NEXT_WORD}|{MORE_WORD}|\d\W*$|^\W*$"
_LONGEST_CAPTION = 60  # characters. A longer one is a headline or a sentence.
_MOST_WORDS = 5  # as in "Show more results for tea"


class Guess(NamedTuple):
    """A link that may lead to the next page."""

    link: Element
    url: str
    caption: str


def next_page(source: PageSource) -> str | None:
    """The URL of a list's next page on the same site, or None.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.next_page(ss.parse("<a href=?page=2>Next »</a>", url="https://example.org/shop"))
    'https://example.org/shop?page=2'
    """
    root = as_node(source)
    declared = [url for url in declared_next(root) if is_other_page_of_site(root.document.url or "", url)]
    return next(iter(declared or [guess.url for guess in guessed_next(root)]), None)


def guessed_next(root: Node, like: str = "") -> list[Guess]:
    """The links that look like the next page's, the likeliest first.

    `like` is what that link said on the page before. If it is here too, no other needs a look.
    """
    here, links = root.document.url or "", self_and_descendants(root, ("a", "area"))
    expected = like.strip()
    if expected.isdecimal() and len(like) < 10:  # after the link "2" comes "3"
        expected = str(int(expected) + 1)
    if expected and (guesses := _ranked([link for link in links if link.raw_text.strip() == expected], here)):
        return guesses
    return _ranked(links, here)


def _ranked(links: list[Element], here: str) -> list[Guess]:
    """Keep the links that say Next or have the next page's number, and sort them."""
    guesses = list(_guesses(links, here)) if links else []
    numbered = [guess for guess in guesses if _is_next_number(guess, here)]
    numbered = [guess for guess in numbered if is_same_list(here, guess.url)] or numbered
    # "Columns: [1] 2 3" is built like a pager, but its URLs name no page.
    numbered = [guess for guess in numbered if page_number(guess.url) != page_number(here)] or numbered
    found = [guess for guess in guesses if _says_next(guess, here)]
    # Where each item has a "More" link of its own, none of them is the list's.
    targets = Counter(caption for caption, _ in {(guess.caption, guess.url) for guess in found})
    found = [
        guess for guess in found if targets[guess.caption] < 3 or not re.search(MORE_WORD, guess.caption)
    ]
    # In "[1] 2 3 … Next 10", the words skip pages.
    if numbers := [number for guess in numbered if (number := page_number(guess.url)) is not None]:
        found = [guess for guess in found if (page_number(guess.url) or 0) <= max(numbers)]
    return sorted(found + numbered, key=lambda guess: next_rank(guess.link, guess.link, here, guess.url))


def _guesses(links: list[Element], here: str) -> Iterator[Guess]:
    """The links that nothing rules out."""
    resolve = url_resolver(links[0].document)
    may_lead_on = re.compile(_MAY_LEAD_ON).search
    # A link around another is no pager's. To read each of those would take quadratic time.
    holders = set(ancestors_of(links))
    for link in (link for link in links if link not in holders):
        caption = caption_of(link)
        if len(caption) > _LONGEST_CAPTION or not (may_lead_on(caption) or "next" in link._glance()):
            continue
        href = link.get("href", "#")
        if href.startswith("#") or not (url := resolve(href)) or not is_other_page_of_site(here, url):
            continue
        if is_disabled(link) or leads_back(here, url):
            continue
        if not re.search(OTHER_WIDGET, markings_of(link, levels=3)):
            yield Guess(link, url, caption)


def _says_next(guess: Guess, here: str) -> bool:
    """Whether a link means "next page". Its caption chooses the rule, from the clearest to the vaguest."""
    link, url, caption = guess
    words = re.findall(r"\w+", caption)
    if says_only_next(caption):  # "Next", "Next page"
        return (
            _stays_in_list(guess, here) or bool(re.search(PAGE_WORD, caption)) or not _leaves_list(url, here)
        )
    if re.match(rf"\W*older (?:{ROWS_WORD})", caption):  # "Older posts"
        return True
    if words in (["more"], ["older"]) and "↑" not in caption and _adds_cursor(here, url):
        return True
    if re.search(f"{NEXT_WORD}|{MORE_WORD}", caption):  # "More teapots"
        is_other_number = page_number(url) not in (None, page_number(here) or 0)
        is_onward = is_other_number and _stays_in_list(guess, here) and not _leads_to_post(guess, here)
        return len(words) <= _MOST_WORDS and is_onward
    if re.search(ELSEWHERE, caption + markings_of(link)) or re.fullmatch(NUMBER_CAPTION, caption):
        return False  # "Previous", "Last", "4"
    if words:  # perhaps Next, in a language that we do not know
        return _is_marked_next(link) and page_number(url) is not None and _stays_in_list(guess, here)
    return _is_next_icon(guess, here)


def _is_next_icon(guess: Guess, here: str) -> bool:
    """Judge a link that has no words, only an arrow or a picture."""
    link, url, caption = guess
    is_numbered, is_one_on = page_number(url) is not None, pages_on(here, url) == 1
    if link.nodes and is_numbered and is_one_on and is_same_list(here, url):
        return True  # the URL is enough, whatever is drawn on the link
    if _is_marked_next(link):
        return is_in_pager(link) or _stays_in_list(guess, here)
    if re.search(ARROW_ON, caption) or re.search(_ARROW_PICTURE, link.html.lower()):
        is_near = is_numbered or is_one_on or path_of(here) == path_of(url) or is_in_pager(link)
        return is_near and _stays_in_list(guess, here)
    return False


def _stays_in_list(guess: Guess, here: str) -> bool:
    """Whether the URL is this one with other numbers, or is a numbered page in a pager."""
    return is_same_list(here, guess.url) or (page_number(guess.url) is not None and is_in_pager(guess.link))


def _leads_to_post(guess: Guess, here: str) -> bool:
    """Whether the number in its URL is a post's, as in WordPress's ?p=14 and ?page_id=14, and not a page's."""
    name = page_name(guess.url)
    if name != "p":
        return name.endswith("_id")
    if is_in_pager(guess.link) or re.search("show|load", guess.caption):  # ?p= can be a page number too
        return False
    return bool(re.search(r"\bread", guess.caption)) or pages_on(here, guess.url) > 1


def _adds_cursor(here: str, url: str) -> bool:
    """Whether the URL is this one with one parameter added or changed, to a date or a long number."""
    pairs = set(url.partition("#")[0].partition("?")[2].split("&"))
    new = pairs.difference(here.partition("?")[2].split("&"))
    is_cursor = len(new) == 1 and re.match(r"(?!id=|p=).*=.*\d{4}", min(new))
    return bool(is_cursor) and path_of(here) == path_of(url)


def _leaves_list(url: str, here: str) -> bool:
    """Whether a URL is plainly that of a story (/tea-in-assam, /2026/03/), or of a page above this one."""
    is_story = re.search(r"(?:-[a-z]+){2}|/20\d\d/", path_of(url))
    return page_number(url) is None and bool(is_story or here.startswith(url))


def _is_marked_next(link: Element) -> bool:
    return "next" in markings_of(link, levels=1)


def _is_next_number(guess: Guess, here: str) -> bool:
    """Whether it is the 4 of "1 2 [3] 4 … 9". The pager shows which page this is, or else the URL does."""
    link, url, caption = guess
    if not (written := re.fullmatch(NUMBER_CAPTION, caption)) or _is_marked_current(link):
        return False
    number = int(written[1])
    ends_path = re.findall(r"\d+", path_of(url))[-1:] == [written[1]] and is_same_list(here, url)
    ends_path = ends_path and page_number(here) is None  # a list at ?page=2 does not go on at /3
    if page_number(url) in (None, page_number(here)) and not ends_path and not is_in_pager(link):
        return False  # a size, a day or a score
    if _current_number_before(link, here) == number - 1:
        return True
    if page_number(url) is None and not is_in_pager(link):
        return False  # a row's own number, as in /issues/5
    return number == (page_number(here) or 1) + 1 and is_same_list(here, url) and pages_on(here, url) < inf


def _current_number_before(link: Element, here: str) -> int | None:
    """The number just before a link, if it stands for this page: it is no link to another, or is marked."""
    for text, holder in islice(_texts_before(link), 8):
        if written := re.fullmatch(NUMBER_CAPTION, " ".join(text.lower().split())):
            links = [tag for tag in (holder, *islice(holder.ancestors(), 2)) if "href" in tag]
            url = links and url_resolver(link.document)(links[0]["href"])
            is_elsewhere = url and is_other_page_of_site(here, url) and not _is_marked_current(links[0])
            return None if is_elsewhere else int(written[2] or written[1])
    return None


def _texts_before(link: Element) -> Iterator[tuple[str, Element]]:
    """The texts close before a link, nearest first, each with its element.

    A pager's numbers are neighbours, so we look only 3 levels up, 6 nodes back and 30 nodes in all.
    That keeps the time linear on a page with thousands of links.
    """
    around = [link, *islice(link.ancestors(), 3)]
    for element, parent in zip(around, around[1:]):
        place = element.position()
        pending = [(node, parent) for node in parent.nodes[max(place - 6, 0) : place]]
        for _ in range(30):
            if not pending:
                break
            node, holder = pending.pop()
            if type(node) is Element:
                pending += [(inner, node) for inner in node.nodes[-6:]]
            elif type(node) is str and node.strip():
                yield node, holder


def _is_marked_current(link: Element) -> bool:
    is_by_class = re.search(r"\b(?:active|current|selected)\b", markings_of(link, levels=1))
    return bool(is_by_class) or link.get("aria-current", "false") != "false"
