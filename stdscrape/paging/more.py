"""Does the last page show that there is more? This is asked wherever a list seems to end.

The signs are mostly numbers, so the page's language hardly matters:

    "Page 3 of 10", "21-30 of 95"     a total that is well above the rows that were read
    links to later page numbers       a Next that is enabled, and was not followed
    in JSON, a flag such as has_more, or a next URL or cursor
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qsl

from ..errors import brief
from ..extract.links import rel_of, url_resolver
from ..extract.pager import (
    ELSEWHERE,
    NUMBER_CAPTION,
    OTHER_WIDGET,
    PAGE_WORD,
    caption_of,
    is_disabled,
    is_in_pager,
    markings_of,
    says_only_next,
)
from ..runs.page import Page
from ..runs.scope import url_key
from ..tree.display import BLOCKS, is_shown
from ..tree.nodes import Element
from ..tree.relatives import children_of, descendants_of, parents_of
from ..url.masking import mask_url
from ..url.page_numbers import (
    is_offset_name,
    is_other_page_of_site,
    is_same_list,
    leads_back,
    page_name,
    page_number,
)
from ..url.resolve import is_web
from .by_link import envelope_of
from .page_rows import PageRows

# A number such as 1,250 that is not part of a price or a date.
_COUNT = r"(?<![\d.,/:$€£-])(\d{1,3}(?:[,.\xa0\u202f]\d{3})+|\d{1,9})(?![.,:]?\d)"
# "3 of 10" or "3/10", and "21-30" or "21 to 30". Any short word will do, so the language does not matter.
_PAGE_OF = rf"{_COUNT}(?: ?/ ?| ?[^\W\d]{{1,5}}\W{{0,3}}[^\W\d]? ?)(\d{{1,6}})(?![.,/]?\d)"
_RANGE = rf"{_COUNT} ?(?:[-–—~～]|[^\W\d]{{1,4}}) ?(?=(\d+(?:[,.]\d{{3}})*))"
_TOTAL = (
    rf"(?i)\W*(?:[^\W\d]+\W+){{0,2}}{_COUNT}\W+(?:results|items|products|records|entries|hits)(?: found)?\W*"
)
_TOTAL_CLASS = r"(?i)(?:(?:search|results?|products?|items?|total)[-_]*)*(?:count|total|found|results?)"
_MAY_BE_TOTAL = "[class*=count i], [class*=total i], [class*=result i], [class*=found i]"
_CLICKABLE = "a[href], a[onclick], button, input[type=submit i], input[type=image i], input[type=button i]"
_MOST_ROWS_REMEMBERED = 20_000  # to bound memory; enough to notice an order that is not stable


class Control(NamedTuple):
    """A link or a button. Its `url` is None if it does not lead to another page by itself."""

    link: Element
    caption: str
    url: str | None


class Evidence:
    """`note` each page of a list that has rows. Then `sign_of_more` looks at the last of them."""

    def __init__(self, first_url: str) -> None:
        self.first_url = first_url
        self.pages: list[tuple[Page, PageRows]] = []  # the last two
        self.first_page: tuple[Page, PageRows] | None = None
        self.count = 0
        self.rows_read = self.page_size = self.last_size = 0
        self.seen_rows: set[int] = set()  # the hash of each row's key
        self.repeated_rows = 0
        self.rows_before: int | None = 0  # on the pages before the first URL; None if unknown
        self.urls: set[str] = set()  # the keys of the pages that were read
        self.tried: set[str] = set()  # and of those that gave an earlier page again
        self.empty_pages = 0  # after the last rows. A pager may count one page too many.

    def note(self, page: Page, rows: PageRows, number: int | None, is_offset: bool = False) -> None:
        """Count a page. `number` is the page number or the offset that it was asked for by, if any."""
        # A selector may take only some of a page's rows, and its totals count them all.
        names = {row.name for row in rows.elements}
        alike = sum(child.name in names for child in children_of(parents_of(rows.elements)))
        self.last_size = max(len(rows.keys), alike)
        self.rows_read += self.last_size
        self._count_repeats(rows)
        self.page_size = max(self.page_size, self.last_size)
        self.pages = [*self.pages[-1:], (page, rows)]
        self.count, self.empty_pages = self.count + 1, 0
        self.urls.add(url_key(page.url))
        if self.count == 1:
            self.first_page = page, rows
            self.rows_before = self._rows_before(page, rows, number, is_offset)

    def _count_repeats(self, rows: PageRows) -> None:
        hashes = set(map(hash, rows.keys))
        if len(hashes) == len(rows.keys):  # where one page has equal rows, so may two
            self.repeated_rows += len(hashes & self.seen_rows)
        if len(self.seen_rows) < _MOST_ROWS_REMEMBERED:
            self.seen_rows |= hashes

    def note_empty(self, url: str) -> None:
        if not self.empty_pages:
            self.empty_pages = 1
            self.urls.add(url_key(url))

    def note_failed(self, url: str) -> None:
        """A page that was allowed to fail counts as read."""
        self.count, self.rows_read = self.count + 1, self.rows_read + self.page_size
        self.urls.add(url_key(url))

    @property
    def is_last_page_full(self) -> bool:
        return self.last_size >= self.page_size

    def _rows_before(self, page: Page, rows: PageRows, number: int | None, is_offset: bool) -> int | None:
        """Estimate how many rows come before the first page that was read."""
        if number is None:
            number, is_offset = page_number(page.url), is_offset_name(page_name(page.url))
        if number and number > 1:  # a page number may count from 0, so this may be one page too many
            return number if is_offset else number * self.page_size
        if page.is_json:
            previous = envelope_of(page, rows).named("(?:has)?prev(?:ious)?(?:page)?(?:url)?")
            has_previous = any(value for _, value in previous)
        else:
            links = [link for link in page.document.select("a[href]") if not is_disabled(link)]
            has_previous = any("prev" in rel_of(link) or "prev" in caption_of(link) for link in links)
        has_cursor = re.search(r"(?i)[?&]\w*(?:cursor|after|token|since)\w*=[^&]", page.url)
        return None if has_previous or has_cursor else 0

    def sign_of_more(self, next_was_tried: bool) -> str | None:
        """Describe the first sign of more. If `next_was_tried`, Next is no sign: some sites always print it."""
        page, rows = self.pages[-1]
        if leads_back(self.first_url, page.url):  # a list may count down
            return None
        find_signs = self._in_json if page.is_json else self._in_html
        return next(find_signs(page, rows, next_was_tried), None)

    def displaced_rows(self) -> str | None:
        """Describe the loss, if the first page's total was reached only because rows came twice."""
        if self.repeated_rows < 3 or not self.first_page:  # one or two may really be in the list twice
            return None
        page, rows = self.first_page
        if page.is_json:
            totals = [total for _, total in envelope_of(page, rows).row_totals]
        else:
            totals = list(_totals(page, rows, _text_around(page, rows)))
        if self.rows_read not in totals:
            return None
        missed = f"{self.repeated_rows:,} of the list's {self.rows_read:,} rows"
        return f"{missed} seem to be missing, as others came twice in their place; sort the list by an id or a date"

    def _is_far_short_of(self, total: int, next_was_tried: bool) -> bool:
        """Whether more rows are missing than a total could drift by while the list is read.

        That is a page. But it is only a few rows if the last page was full, and nothing beyond it was tried.
        """
        if self.rows_before is None or not self.page_size:
            return False
        margin = self.page_size
        if self.is_last_page_full and not next_was_tried:
            margin = min(margin, max(3, margin // 5))
        return total - self.rows_before - self.rows_read >= margin

    def _in_json(self, page: Page, rows: PageRows, next_was_tried: bool) -> Iterator[str]:
        envelope = envelope_of(page, rows)
        if envelope.has_more and not self.empty_pages:
            yield f"its {envelope.flag} says so"
        if envelope.next_url and not next_was_tried:
            if url_key(page.resolve(envelope.next_url[1]) or page.url) not in self.urls | self.tried:
                yield f"its {envelope.next_url[0]} is {brief(mask_url(envelope.next_url[1]))}"
        elif self.count == 1 and not next_was_tried and (token := envelope.next_token):
            yield f"its {token[0]} is {brief(repr(token[1]))}"
        # A count that is no more than a page_size may be of this page's rows.
        totals = [(total, key) for key, total in envelope.row_totals if total > self.page_size]
        if totals and self._is_far_short_of(min(totals)[0], next_was_tried):
            yield f"its {min(totals)[1]} is {min(totals)[0]:,}, and only {self.rows_read:,} rows came"
        if envelope.page_totals and self.rows_before is not None:
            key, total = envelope.page_totals[0]
            if total > self.rows_before / max(self.page_size, 1) + self.count + self.empty_pages:
                yield f"its {key} is {total:,}, and only {self.count:,} came"

    def _in_html(self, page: Page, rows: PageRows, next_was_tried: bool) -> Iterator[str]:
        text = _text_around(page, rows)
        # A page that states its own position settles the question, either way.
        if position := self._page_position(page, text) or self._row_position(text):
            has_more, words = position
            if has_more:
                yield f"it says {words!r}"
            return
        controls = _controls_around(page, rows)
        yield from self._later_numbers(page, controls)
        totals = _totals(page, rows, text)
        if totals and self._is_far_short_of(min(totals), next_was_tried):
            yield f"it says {totals[min(totals)]!r}, and only {self.rows_read:,} rows came"
        if not next_was_tried:
            yield from self._next_not_followed(page, controls)

    def _page_position(self, page: Page, text: str) -> tuple[bool, str] | None:
        """Find this page's "3 of 10". Returns whether it shows that there is more, and its words."""
        here = page_number(page.url)
        earlier = _positions(_text_around(*self.pages[0])) if self.count > 1 else {}
        for (number, total), words in _positions(text).items():
            counts_up = (number - 1, total) in earlier
            names_page = re.search(f"(?i){PAGE_WORD}", words)
            if counts_up or (names_page and number in (self.count, here, (here or 0) + 1)):
                return number + self.empty_pages < total, words.strip()
        return None

    def _row_position(self, text: str) -> tuple[bool, str] | None:
        """Find this page's "21-30 of 95". Returns whether it shows that there is more, and its words."""
        for line in text.splitlines():
            if len(line) >= 300:  # a paragraph
                continue
            for found in re.finditer(_RANGE, line):
                last, total = _as_int(found[2]), _total_beside(found)
                if total is not None and self._is_last_pages_range(_as_int(found[1]), last):
                    # After a short or empty page the total is probably stale, unless it is far off.
                    margin = 1 if self.is_last_page_full and not self.empty_pages else self.page_size
                    return total - last >= margin, brief(line.strip())
        return None

    def _is_last_pages_range(self, first: int, last: int) -> bool:
        """Whether two numbers can be those of the last page's rows, and not of years or prices."""
        has_right_length = last - first + 1 == self.last_size or (last == self.rows_read and first < last)
        has_right_end = self.rows_before != 0 or self.rows_read - self.page_size < last <= self.rows_read
        return has_right_length and has_right_end

    def _later_numbers(self, page: Page, controls: list[Control]) -> Iterator[str]:
        """Find a link that says 4; or two links, such as Next and Last, that lead to different later pages."""
        here, later = page_number(page.url), set()
        for link, caption, url in controls:
            written = re.fullmatch(NUMBER_CAPTION, caption)
            if url is None:  # a script or a form turns the page
                is_next = written and int(written[1]) == self.count + self.empty_pages + 1
                if is_next and self.rows_before == 0:
                    if is_in_pager(link) or "page" in " ".join(link.attrs.values()).lower():
                        yield f"its pager goes on to {caption!r}, by a script"
                continue
            number = page_number(url)
            is_later = number is not None and number > (here or 0) and not (here is None and caption == "1")
            if is_later and _is_of_list(page.url, url) and _is_pager_caption(caption):
                if url_key(url) not in self.urls:
                    later.add(number)
                    if (written or len(later) > 1) and number not in map(page_number, self.urls):
                        yield f"it links to {mask_url(url)}"

    def _next_not_followed(self, page: Page, controls: list[Control]) -> Iterator[str]:
        """Find a Next or Load more that needs a script, or that leads to a page that was not read."""
        for link, caption, url in controls:
            says_next = says_only_next(caption) or re.match(r"\W*(?:load more|older)", caption)
            if not says_next and "next" not in rel_of(link):
                continue
            if url is None:
                # Where links have led here, a Next that is only "#" is how the site turns it off.
                if _runs_script(link) and (self.count == 1 or link.name != "a" or "onclick" in link):
                    yield f"it has a {caption or 'next'!r} button that needs a script"
            elif url_key(url) not in self.urls | self.tried and self._continues_list(page.url, link, url):
                yield f"it has a Next link to {mask_url(url)}"

    def _continues_list(self, here: str, link: Element, url: str) -> bool:
        if not is_other_page_of_site(here, url) or leads_back(here, url):
            return False
        is_numbered, is_of_list = page_number(url) is not None, _is_of_list(here, url)
        if self.count == 1:
            return is_numbered or is_of_list or is_in_pager(link)
        # Later in a list, the user's selector has proved right, so a Next of another shape leads elsewhere.
        return is_numbered and is_of_list


def _is_pager_caption(caption: str) -> bool:
    """Whether a caption is a number, Next, Previous, Last, or an arrow with no words."""
    is_number, is_arrow = re.fullmatch(NUMBER_CAPTION, caption), not re.search(r"\w", caption)
    return bool(is_number or is_arrow or says_only_next(caption) or re.search(ELSEWHERE, caption))


def _total_beside(span: re.Match[str]) -> int | None:
    """The number a few words after a range such as "21-30", or else just before it. A year is no total."""
    line, start, end = span.string, span.start(), span.end(2)
    before, after = line[max(start - 20, 0) : start], line[end : end + 30]
    totals = re.findall(_COUNT, after)[:1] or re.findall(_COUNT, before)[-1:]
    return _as_int(totals[0]) if totals and not re.fullmatch(r"20\d\d", totals[0]) else None


def _runs_script(link: Element) -> bool:
    has_hook = link.name != "a" or any(name == "onclick" or name.startswith("data-") for name in link.attrs)
    return has_hook or bool(re.match(r"javascript:(?!void|;|$)", link.get("href", "")))


def _text_around(page: Page, rows: PageRows) -> str:
    """The page's text outside its rows, and outside the links and filters, which have counts of their own."""
    inside, pieces = set(rows.elements), []
    pending: list[object] = [*reversed(page.document.nodes)]
    while pending:
        node = pending.pop()
        if node is None:  # the edge of a block
            pieces.append("\n")
        elif type(node) is str:
            pieces.append(re.sub(r"[\t\r\n]", " ", node))
        elif type(node) is Element:
            gap = [None] if node.name in BLOCKS or node.name in ("br", "td") else []
            if node in inside or node.name in ("a", "label", "select", "aside") or not is_shown(node):
                pending.append(None)
            else:
                pending += [*gap, *reversed(node.nodes), *gap]
    return re.sub(" +", " ", "".join(pieces))


def _controls_around(page: Page, rows: PageRows) -> list[Control]:
    """The enabled links and buttons outside the rows. A pager that the selector took for a row is outside too."""
    inside = {*rows.elements, *descendants_of(rows.elements)}
    resolve, controls = url_resolver(page.document), []
    for link in page.document.select(_CLICKABLE):
        if link in inside and not is_in_pager(link):
            continue
        if len(link.nodes) >= 8 or link.find("a"):  # a whole card, or a link that was never closed
            continue
        if not is_disabled(link) and not re.search(OTHER_WIDGET, markings_of(link, levels=3)):
            href = link.get("href", "#")
            url = None if href.startswith("#") else resolve(href)
            controls.append(Control(link, caption_of(link), url if url and is_web(url) else None))
    return controls


def _is_of_list(here: str, there: str) -> bool:
    """Whether two URLs differ only in their page numbers. The first page may leave out what the others spell out."""
    ours, theirs = (dict(parse_qsl(url.partition("#")[0].partition("?")[2])) for url in (here, there))
    names = ours.keys() if page_number(here) is None else ours.keys() | theirs.keys()
    differing = [
        name for name in names if ours.get(name) != theirs.get(name) and page_number(f"{name}=1") is None
    ]
    return is_same_list(here, there) and not differing and page_name(here) in ("", page_name(there))


def _positions(text: str) -> dict[tuple[int, int], str]:
    """Each pair of numbers such as "3 of 10" or "3/10", with the words around it."""
    return {
        (_as_int(found[1]), int(found[2])): line[max(found.start() - 12, 0) : found.end() + 8]
        for line in text.splitlines()
        for found in re.finditer(_PAGE_OF, line)
        if 0 < _as_int(found[1]) <= int(found[2])
    }


def _totals(page: Page, rows: PageRows, text: str) -> dict[int, str]:
    """The short texts that count the list, such as "95 results", by their numbers."""
    lines = [line for line in text.splitlines() if re.fullmatch(_TOTAL, line)]
    inside = set(rows.elements)
    for element in page.document.select(_MAY_BE_TOTAL):
        if len(element.nodes) >= 6 or not any(re.fullmatch(_TOTAL_CLASS, name) for name in element.classes):
            continue
        # Filters, the shopping cart and the rows themselves have counts of their own.
        if element.closest("a, label, li, td, aside, nav, header, footer"):
            continue
        if len(element.text) < 60 and element.text in text and inside.isdisjoint(element.ancestors()):
            lines.append(element.text)
    return {_as_int(numbers[0]): line for line in lines if len(numbers := re.findall(_COUNT, line)) == 1}


def _as_int(written: str) -> int:
    return int(re.sub(r"\D", "", written))
