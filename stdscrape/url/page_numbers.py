"""Read page numbers in URLs, and tell whether two URLs are pages of one list, and how far apart."""

from __future__ import annotations

import re
from functools import lru_cache
from math import inf

from .resolve import is_web, split_url

_OFFSET_NAME = r"offset|(?<![a-z])(?:skip|start(?:_?(?:at|index|row|record))?|first_?(?:result|row))"
_PAGE_NAME = r"pag(?:e|ina)[a-z_]{0,30}(?:\d(?==))?|seite|(?<![a-z])(?:p|pg|pn|index|start[a-z]{0,5})"
_SIZE_NAME = r"per[_-]?pag[a-z]*|page[_-]?(?:size|limit|count)"
# The first branch uses up a size such as per_page=20, so that the second cannot take it for a page.
_PAGE_NUMBER = rf"(?i)(?:{_SIZE_NAME})[=/_-]?\d+|(?:{_PAGE_NAME}|{_OFFSET_NAME})[=/_-]?(\d{{1,6}})\b"


def is_offset_name(name: str) -> bool:
    """Whether a parameter of this name counts rows, and not pages."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", "_", name)
    return bool(re.fullmatch(rf"(?i).*(?:{_OFFSET_NAME})\W*|from", words))


def is_size_name(name: str) -> bool:
    """Whether a parameter of this name says how many rows a page has."""
    pattern = rf"(?i).*(?:{_SIZE_NAME}|limit|size|max_?results)\W*|count|rows|num|\$?top|take"
    return bool(re.fullmatch(pattern, name))


def page_number(url: str) -> int | None:
    """Return a URL's page number, such as the 2 of `?page=2` and `/p/2/`, or the 40 of `?offset=40`."""
    found = _last_number(url)
    return int(found[1]) if found else None


def page_name(url: str) -> str:
    """Return what a URL calls its page number, such as "page"."""
    found = _last_number(url)
    return found[0].rstrip("0123456789").rstrip("=/_-") if found else ""


def with_page_number(url: str, number: int) -> str:
    found = _last_number(url)
    return f"{url[: found.start(1)]}{number}{url[found.end(1) :]}" if found else url


@lru_cache(maxsize=256)  # a pager's few URLs are each asked about several times
def _last_number(url: str) -> re.Match[str] | None:
    numbers = [found for found in re.finditer(_PAGE_NUMBER, url.partition("#")[0]) if found[1]]
    return numbers[-1] if numbers else None


def pages_on(here: str, there: str) -> float:
    """Count how many pages `there` is after `here`, or return `inf` if it is not after it.

    With no page number, the last number in which the URLs differ is used. An offset counts in rows.
    """
    if (number := page_number(there)) is not None:
        current = page_number(here)
        steps = [number - (1 if current is None else current)]  # page 1 has no number
    else:
        ours, theirs = ([int(digits) for digits in re.findall("[0-9]{1,9}", url)] for url in (here, there))
        steps = [new - old for old, new in zip([*ours, 1], theirs) if new != old]
    return steps[-1] if steps and steps[-1] > 0 else inf


def leads_back(here: str, there: str) -> bool:
    """Whether `there` is an earlier page than `here`."""
    ours, theirs = page_number(here), page_number(there)
    if theirs is None and not re.search("[0-9?]", there.split("/", 3)[-1]) and is_same_list(here, there):
        theirs = 1  # the list's own address
    return ours is not None and theirs is not None and theirs < ours


def is_same_list(here: str, there: str) -> bool:
    """Whether two paths differ only in numbering. With no address to compare, a page number will do."""
    if not is_web(here):
        return page_number(there) is not None
    numbering = rf"{_PAGE_NUMBER}|index|\.\w+$|[\W\d_]"
    return re.sub(numbering, "", path_of(here)) == re.sub(numbering, "", path_of(there))


def is_other_page_of_site(here: str, there: str) -> bool:
    """Whether a link leads to another page of the same site. From a saved page with no URL, any link may."""
    if not is_web(here):
        return is_web(there) or not re.match(r"[a-z]+:|#|$", there)
    if not is_web(there):
        return False
    ours, theirs = split_url(here), split_url(there)
    is_same_page = ours.path.rstrip("/") == theirs.path.rstrip("/") and ours.query == theirs.query
    # www.example.org may go on at example.org, or at de.example.org.
    return not is_same_page and f".{theirs.authority}".endswith("." + ours.authority.removeprefix("www."))


def path_of(url: str) -> str:
    return split_url(url).path if is_web(url) else url.partition("?")[0]
