"""The parts of a pager: what its links say, which of them is marked as next, and which are disabled."""

from __future__ import annotations

import re
from itertools import islice

from ..tree.nodes import Element, Node, with_attribute
from ..tree.relatives import self_and_descendants
from ..url.page_numbers import pages_on
from .links import rel_of, url_resolver

NEXT_WORD = (
    r"(?<![^\W_])(?:(?:next|weiter|vor|dalej|dále|ileri|sau|tiếp|далі)(?![a-z])|nächst|vorwärts|suivant"
    r"|siguiente|seguinte|següent|pr[oó]xim|successiv|prossim|avanti|volgende|nästa|neste|næste|seuraava|następn"
    r"|další|ďalš|következő|următo|sonraki|berikut|selanjut|sljedeć|sledeć|naslednj|след(?:\b|ую|ващ)|далее"
    r"|дальше|впер[её]д|напред|наступн|επόμεν|[下后後]一?[页頁]|다음|التالي|بعدی|הבא|अगला|ถัดไป)|^\W*次|次[のへ]"
)
MORE_WORD = (
    r"\b(?:more|older|continue|älter|ancien|antig[uo]|vecchi|ouder|mehr|weitere|ещ[её]|starsze|więcej"
    r"|(?:plus|más|mais|altri|meer)\b)|もっと|さらに|更多"
)
# Previous, First and Last.
ELSEWHERE = (
    r"prev|back|first|last|newer|zurück|vorherig|vorige|letzte|pr[eé]c[eé]dent|dernier|anterior|[uú]ltim"
    r"|poprzed|пред|назад|послед|前|最後|上一|[尾末][页頁]|이전"
)
PAGE_WORD = r"page|p[aá]gina|seite|sid[ae]|stron|stran|sayfa|halaman|trang|страниц|ページ|[页頁]|페이지"
ROWS_WORD = r"posts|entries|results|items|products|articles|\d+"
ARROW_ON = "[›»→>▶►▸❯⟩〉⇒＞≫]"
# "4", "[4]", "Go to page 4", or the rows "31-40". "#4" is an issue or a post.
NUMBER_CAPTION = rf"[^\w#]*(?:(?:\w+ ){{0,3}}(?:{PAGE_WORD})\w*\W+)?(\d{{1,6}})(?: ?[-–] ?(\d{{1,6}}))?\W*"
# Things other than lists that have a Next, as classes name them.
OTHER_WIDGET = (
    r"carousel|slider|slideshow|swiper|slick|lightbox|calendar|datepicker"
    r"|(?<![a-z])(?:post-nav(?!-links)|next[-_ ]?(?:post|article|product|month)\b)"
)


def declared_next(root: Node) -> list[str]:
    """The URLs that a page or feed marks rel=next."""
    resolve = url_resolver(root.document)
    links = with_attribute(self_and_descendants(root, ("link", "a", "atom:link")), "rel", holding="next")
    marked = [link for link in links if "next" in rel_of(link) and "href" in link and not is_disabled(link)]
    return [url for link in marked if (url := resolve(link["href"]))]


def next_rank(link: Element, holder: Element, here: str, url: str) -> tuple[int, float, bool]:
    """A sort key that puts Next before Previous and Last: by words, then nearness, then arrows."""
    label = f"{caption_of(link)} {markings_of(link)} {markings_of(holder)} {holder.raw_text.lower()}"
    if re.search(f"{NEXT_WORD}|{MORE_WORD}", label):
        by_words = 0
    else:
        by_words = 2 if re.search(ELSEWHERE, label) else 1
    return by_words, pages_on(here, url), not re.search(ARROW_ON, label)


def is_disabled(link: Element) -> bool:
    """Whether a link is disabled. Pagers mark the link itself, or the item that holds it."""
    marked = [link, *islice(link.ancestors(), 1)]
    names = [name for element in marked for name in element.classes]
    is_by_class = any(re.fullmatch(r"(?:\w[\w-]*[-_])?disabled", name) for name in names)
    return is_by_class or "disabled" in link or any(tag.get("aria-disabled") == "true" for tag in marked)


def says_only_next(caption: str) -> bool:
    """Whether it is "Next" or "Next 20 results". "Next: Tea in Assam" and "Next post" name something else."""
    plain_word = f"{NEXT_WORD}|{PAGE_WORD}|{ROWS_WORD}|(?:go|to|the|zur)$"
    is_plain = all(re.match(plain_word, word) for word in re.findall(r"\w+", caption))
    return is_plain and bool(re.search(NEXT_WORD, caption))


def caption_of(link: Element) -> str:
    """What a link says. A button, an arrow or a picture may have its words in an attribute."""
    caption = link.get("value", "") if link.name == "input" else link.raw_text
    if not re.search(r"\w", caption):
        for element in link, *link.descendants()[:1]:
            caption += " ".join(element.get(name, "") for name in ("aria-label", "title", "alt"))
        caption = caption.partition(" - ")[0]  # "Next page - results 21 to 40 of 95"
    return " ".join(caption.lower().split())


def markings_of(element: Element, levels: int = 0) -> str:
    """The names that a page's author gave to an element, and to some levels of those around it."""
    around = [tag for tag in islice(element.ancestors(), levels) if tag.name not in ("body", "html")]
    names = ("class", "id", "rel", "title", "aria-label")
    return " ".join(tag.get(name, "") for tag in (element, *around) for name in names).lower()


def is_in_pager(link: Element) -> bool:
    return bool(re.search(r"pag(?:in|er|es\b|enav|e-?(?:num|link|nav))", markings_of(link, levels=3)))
