"""Find the link to a list's next page.

A page may declare it, with rel=next. Otherwise it is a guess, and a wrong guess leads out of the
list. So the less a link says ("Next page", "Next", an arrow, a number), the more its URL must.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from ..extract.links import rel_of, url_resolver
from ..html.parser import PageSource, as_node
from ..tree.nodes import Element, Node, with_attribute
from ..tree.relatives import ancestors_of, self_and_descendants
from ..url.page_numbers import is_other_page_of_site, is_same_list, leads_back, page_number, pages_on, path_of

_NEXT_WORD = (
    r"(?<![^\W_])(?:(?:next|weiter|vor|dalej|dále|ileri|sau|tiếp|далі)(?![a-z])|nächst|vorwärts|suivant"
    r"|siguiente|seguinte|següent|pr[oó]xim|successiv|prossim|avanti|volgende|nästa|neste|næste|seuraava|następn"
    r"|další|ďalš|következő|următo|sonraki|berikut|selanjut|sljedeć|sledeć|naslednj|след(?:\b|ую|ващ)|далее"
    r"|дальше|впер[её]д|напред|наступн|επόμεν|[下后後]一?[页頁]|다음|التالي|بعدی|הבא|अगला|ถัดไป)|^\W*次|次[のへ]"
)
_MORE_WORD = (
    r"\b(?:more|older|continue|älter|ancien|antig[uo]|vecchi|ouder|mehr|weitere|ещ[её]|starsze|więcej"
    r"|(?:plus|más|mais|altri|meer)\b)|もっと|さらに|更多"
)
_ELSEWHERE = (
    r"prev|back|first|last|newer|zurück|vorherig|vorige|letzte|pr[eé]c[eé]dent|dernier|anterior|[uú]ltim"
    r"|poprzed|пред|назад|послед|前|最後|上一|[尾末][页頁]|이전"
)
_PAGE_WORD = r"page|p[aá]gina|seite|sid[ae]|stron|stran|sayfa|halaman|trang|страниц|ページ|[页頁]|페이지"
_ROWS_WORD = r"posts|entries|results|items|products|articles|\d+"
_ARROW_ON = "[›»→>▶►▸❯⟩〉⇒＞≫]"
_ARROW_PICTURE = r"next|forward|(?:chevron|angle|arrow|caret)[-_]?right|right[-_]?arrow"
# "4", "[4]", "Go to page 4", or the rows "31-40".
_NUMBER_CAPTION = rf"\W*(?:(?:\w+ ){{0,3}}(?:{_PAGE_WORD})\w*\W+)?(\d{{1,6}})(?: ?[-–] ?(\d{{1,6}}))?\W*"
# Most links of a page have none of these, and need no closer look.
_MAY_LEAD_ON = rf"{_NEXT_WORD}|{_MORE_WORD}|\d\W*$|^\W*$"
# Things other than lists that have a Next, as classes name them.
_OTHER_WIDGET = (
    r"carousel|slider|slideshow|swiper|slick|lightbox|calendar|datepicker"
    r"|(?<![a-z])(?:post-nav(?!-links)|next[-_ ]?(?:post|article|product|month)\b)"
)


class Guess(NamedTuple):
    """A link that may be the one."""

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
    return next(iter(declared or guessed_next(root)), None)


def declared_next(root: Node) -> list[str]:
    """The URLs that a page or feed marks rel=next."""
    resolve = url_resolver(root.document)
    links = with_attribute(self_and_descendants(root, ("link", "a", "atom:link")), "rel", holding="next")
    marked = [link for link in links if "next" in rel_of(link) and "href" in link and not is_disabled(link)]
    return [url for link in marked if (url := resolve(link["href"]))]


def guessed_next(root: Node) -> list[str]:
    """The URLs that look like the next page's, the likeliest first."""
    here = root.document.url or ""
    guesses = list(_guesses(root, here))
    numbered = [guess for guess in guesses if _is_next_number(guess, here)]
    numbered = [guess for guess in numbered if is_same_list(here, guess.url)] or numbered
    # "Columns: [1] 2 3" is built like a pager, but its URLs name no page.
    numbered = [guess for guess in numbered if page_number(guess.url) != page_number(here)] or numbered
    found = [guess for guess in guesses if _says_next(guess, here)]
    # In "[1] 2 3 … Next 10", the words skip pages.
    if numbers := [number for guess in numbered if (number := page_number(guess.url)) is not None]:
        found = [guess for guess in found if (page_number(guess.url) or 0) <= max(numbers)]
    ranked = sorted(found + numbered, key=lambda guess: next_rank(guess.link, guess.link, here, guess.url))
    return [guess.url for guess in ranked]


def next_rank(link: Element, holder: Element, here: str, url: str) -> tuple[int, float, bool]:
    """Sorts the link that leads on before Previous and Last: by words, nearness, then arrows."""
    label = f"{_caption(link)} {_markings(link)} {_markings(holder)} {holder.raw_text.lower()}"
    by_words = (
        0 if re.search(f"{_NEXT_WORD}|{_MORE_WORD}", label) else 2 if re.search(_ELSEWHERE, label) else 1
    )
    return by_words, pages_on(here, url), not re.search(_ARROW_ON, label)


def is_disabled(link: Element) -> bool:
    """Pagers mark the link itself, or the item that holds it."""
    marked = [link, *islice(link.ancestors(), 1)]
    names = [name for element in marked for name in element.classes]
    is_by_class = any(re.fullmatch(r"(?:\w[\w-]*[-_])?disabled", name) for name in names)
    return is_by_class or "disabled" in link or any(tag.get("aria-disabled") == "true" for tag in marked)


def _guesses(root: Node, here: str) -> Iterator[Guess]:
    """The links that nothing rules out."""
    resolve = url_resolver(root.document)
    may_lead_on = re.compile(_MAY_LEAD_ON).search
    links = self_and_descendants(root, ("a", "area"))
    # A link around another is no pager's. To read each of those would take quadratic time.
    holders = set(ancestors_of(links))
    for link in (link for link in links if link not in holders):
        caption = _caption(link)
        if len(caption) > 60 or not (may_lead_on(caption) or "next" in link._glance()):
            continue
        href = link.get("href", "#")
        if href.startswith("#") or not (url := resolve(href)) or not is_other_page_of_site(here, url):
            continue
        if not (
            is_disabled(link) or leads_back(here, url) or re.search(_OTHER_WIDGET, _markings(link, levels=3))
        ):
            yield Guess(link, url, caption)


def _says_next(guess: Guess, here: str) -> bool:
    link, url, caption = guess
    words = re.findall(r"\w+", caption)
    is_numbered = page_number(url) is not None
    is_in_list = is_same_list(here, url) or (is_numbered and _is_in_pager(link))
    # "Next: Tea in Assam" and "Next post" name something other than a page of this list.
    is_plain = all(
        re.match(f"{_NEXT_WORD}|{_PAGE_WORD}|{_ROWS_WORD}|(?:go|to|the|zur)$", word) for word in words
    )
    if is_plain and re.search(_NEXT_WORD, caption):
        is_story = not is_numbered and re.search(r"(?:-[a-z]+){2}|/20\d\d/", path_of(url))
        leads_up = not is_numbered and here.startswith(url)  # as a logo does, whatever it is called
        return is_in_list or not (is_story or leads_up) or bool(re.search(_PAGE_WORD, caption))
    if re.match(rf"\W*older (?:{_ROWS_WORD})", caption):
        return True
    if re.search(f"{_NEXT_WORD}|{_MORE_WORD}", caption):
        return is_numbered and is_in_list and len(words) <= 5 and page_number(url) != (page_number(here) or 0)
    if re.search(_ELSEWHERE, caption + _markings(link)) or re.fullmatch(_NUMBER_CAPTION, caption):
        return False
    is_marked = "next" in _markings(link, levels=1)
    if words:
        return is_marked and is_numbered and is_in_list
    if link.nodes and is_numbered and is_same_list(here, url) and pages_on(here, url) == 1:
        return True  # whatever is drawn on it
    is_arrow = re.search(_ARROW_ON, caption) or re.search(_ARROW_PICTURE, link.html.lower())
    is_near = is_numbered or path_of(here) == path_of(url) or pages_on(here, url) == 1 or _is_in_pager(link)
    return (is_marked and _is_in_pager(link)) or (is_in_list and bool(is_marked or (is_arrow and is_near)))


def _is_next_number(guess: Guess, here: str) -> bool:
    """Whether it is the 4 of "1 2 [3] 4 … 9". The pager shows which page this is, or else the URL does."""
    link, url, caption = guess
    if not (written := re.fullmatch(_NUMBER_CAPTION, caption)) or _is_marked_current(link):
        return False
    number = int(written[1])
    ends_path = re.findall(r"\d+", path_of(url))[-1:] == [written[1]] and is_same_list(here, url)
    if page_number(url) in (None, page_number(here)) and not ends_path and not _is_in_pager(link):
        return False  # a size, a day or a score
    if _current_number_before(link, here) == number - 1:
        return True
    return number == (page_number(here) or 1) + 1 and is_same_list(here, url) and pages_on(here, url) < inf


def _current_number_before(link: Element, here: str) -> int | None:
    """The number just before a link, if it stands for this page: it is no link to another, or is marked."""
    for text, holder in islice(_texts_before(link), 8):
        if written := re.fullmatch(_NUMBER_CAPTION, " ".join(text.lower().split())):
            links = [tag for tag in (holder, *islice(holder.ancestors(), 2)) if "href" in tag]
            url = links and url_resolver(link.document)(links[0]["href"])
            is_elsewhere = url and is_other_page_of_site(here, url) and not _is_marked_current(links[0])
            return None if is_elsewhere else int(written[2] or written[1])
    return None


def _texts_before(link: Element) -> Iterator[tuple[str, Element]]:
    """The texts close before a link, nearest first, each with its element. The limits keep it quick."""
    around = [link, *islice(link.ancestors(), 3)]
    for element, parent in zip(around, around[1:]):
        place = element.position()
        pending: list[tuple[Any, Element]] = [
            (node, parent) for node in parent.nodes[max(place - 6, 0) : place]
        ]
        for _ in range(30):
            if not pending:
                break
            node, holder = pending.pop()
            if type(node) is Element:
                pending += [(inner, node) for inner in node.nodes[-6:]]
            elif type(node) is str and node.strip():
                yield node, holder


def _is_marked_current(link: Element) -> bool:
    is_by_class = re.search(r"\b(?:active|current|selected)\b", _markings(link, levels=1))
    return bool(is_by_class) or link.get("aria-current", "false") != "false"


def _caption(link: Element) -> str:
    """What a link says. An arrow or a picture may have its words in an attribute."""
    caption = link.raw_text
    if not re.search(r"\w", caption):
        for element in link, *link.descendants()[:1]:
            caption += " ".join(element.get(name, "") for name in ("aria-label", "title", "alt"))
        caption = caption.partition(" - ")[0]  # "Next page - results 21 to 40 of 95"
    return " ".join(caption.lower().split())


def _markings(element: Element, levels: int = 0) -> str:
    """The names that a page's author gave to an element, and to some levels of those around it."""
    around = [tag for tag in islice(element.ancestors(), levels) if tag.name not in ("body", "html")]
    names = ("class", "id", "rel", "title", "aria-label")
    return " ".join(tag.get(name, "") for tag in (element, *around) for name in names).lower()


def _is_in_pager(link: Element) -> bool:
    return bool(re.search(r"pag(?:in|er|es\b|enav|e-?(?:num|link|nav))", _markings(link, levels=3)))
