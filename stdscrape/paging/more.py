"""Does the last page show that there is more? This is asked wherever a list seems to end.

The signs are mostly numbers, so the page's language hardly matters:

    "Page 3 of 10", "21-30 of 95"     a total that is a page or more above the rows that were read
    links to later page numbers       a Next that is enabled, and was not followed
    in JSON, a flag such as has_more, or a next URL
"""

from __future__ import annotations

import re
from collections.abc import Iterator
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

_COUNT = (
    r"(?<![\d.,/:$€£-])(\d{1,3}(?:[,.\xa0\u202f]\d{3})+|\d{1,9})(?![.,:]?\d)"  # not part of a price or a date
)
_PAGE_OF = rf"{_COUNT}(?: ?/ ?| ?[^\W\d]{{1,5}}\W{{0,3}}[^\W\d]? ?)(\d{{1,6}})(?![.,/]?\d)"
_RANGE = rf"{_COUNT} ?(?:[-–—~～]|[^\W\d]{{1,4}}) ?(?=(\d+(?:[,.]\d{{3}})*))"
_TOTAL = (
    rf"(?i)\W*(?:[^\W\d]+\W+){{0,2}}{_COUNT}\W+(?:results|items|products|records|entries|hits)(?: found)?\W*"
)
_TOTAL_CLASS = r"(?i)(?:(?:search|results?|products?|items?|total)[-_]*)*(?:count|total|found|results?)"


class Evidence:
    """`note` each page of a list that has rows. Then `sign_of_more` looks at the last of them."""

    def __init__(self, first_url: str) -> None:
        self.first_url = first_url
        self.pages: list[tuple[Page, PageRows]] = []  # the last two
        self.count = 0
        self.rows_read = self.pageful = self.last_size = 0
        self.rows_before: int | None = (
            0  # those on pages that the user began after; None if that is not known
        )
        self.urls: set[str] = set()  # of the pages that were read, as keys
        self.tried: set[str] = set()  # and of those that gave an earlier page again
        self.empty_pages = 0  # after the last rows. A pager may count one page too many.

    def note(self, page: Page, rows: PageRows, start: tuple[int, bool] | None) -> None:
        """`start` is the first page's number, if that is known, and whether it is an offset."""
        # A selector may take only some of a page's rows, and its totals count them all.
        names = {row.name for row in rows.elements}
        alike = sum(child.name in names for child in children_of(parents_of(rows.elements)))
        self.last_size = max(len(rows.keys), alike)
        self.rows_read += self.last_size
        self.pageful = max(self.pageful, self.last_size)
        self.pages = [*self.pages[-1:], (page, rows)]
        self.count, self.empty_pages = self.count + 1, 0
        self.urls.add(url_key(page.url))
        if self.count == 1:
            self.rows_before = self._rows_before(page, rows, start)

    def note_empty(self, url: str) -> None:
        if not self.empty_pages:
            self.empty_pages = 1
            self.urls.add(url_key(url))

    def note_failed(self, url: str) -> None:
        """A page that was allowed to fail counts as read."""
        self.count, self.rows_read = self.count + 1, self.rows_read + self.pageful
        self.urls.add(url_key(url))

    @property
    def is_last_page_full(self) -> bool:
        return self.last_size >= self.pageful

    def _rows_before(self, page: Page, rows: PageRows, start: tuple[int, bool] | None) -> int | None:
        if start is None and (number := page_number(page.url)) is not None:
            start = number, is_offset_name(page_name(page.url))
        if start and start[0] > 1:  # a page number may count from 0, so this may be one page too many
            return start[0] if start[1] else start[0] * self.pageful
        if page.is_json:
            has_previous = any(
                value for _, value in envelope_of(page, rows).named("(?:has)?prev(?:ious)?(?:page)?(?:url)?")
            )
        else:
            links = [link for link in page.document.select("a[href]") if not is_disabled(link)]
            has_previous = any(
                "prev" in rel_of(link) or re.search("prev", caption_of(link)) for link in links
            )
        has_cursor = re.search(r"(?i)[?&]\w*(?:cursor|after|token|since)\w*=[^&]", page.url)
        return None if has_previous or has_cursor else 0

    def sign_of_more(self, next_was_tried: bool) -> str | None:
        """The evidence, in words. Where `next_was_tried`, a mere Next is none: some sites print it on every page."""
        if not self.pages or leads_back(self.first_url, self.pages[-1][0].url):  # a list may count down
            return None
        page, rows = self.pages[-1]
        signs = (
            self._in_json(page, rows, next_was_tried)
            if page.is_json
            else self._in_html(page, rows, next_was_tried)
        )
        return next(signs, None)

    def _is_far_short_of(self, total: int) -> bool:
        """A total drifts by a few rows while a list is read, so less than a page proves nothing."""
        if self.rows_before is None or not self.pageful:
            return False
        return total - self.rows_before - self.rows_read >= self.pageful

    def _in_json(self, page: Page, rows: PageRows, next_was_tried: bool) -> Iterator[str]:
        envelope = envelope_of(page, rows)
        if envelope.has_more and not self.empty_pages:
            yield f"its {envelope.flag} says so"
        if envelope.next_url and not next_was_tried:
            if url_key(page.resolve(envelope.next_url[1]) or page.url) not in self.urls | self.tried:
                yield f"its {envelope.next_url[0]} is {brief(mask_url(envelope.next_url[1]))}"
        # A count that is no more than a pageful may be of this page's rows.
        totals = [(total, key) for key, total in envelope.row_totals if total > self.pageful]
        if totals and self._is_far_short_of(min(totals)[0]):
            yield f"its {min(totals)[1]} is {min(totals)[0]:,}, and only {self.rows_read:,} rows came"
        for key, total in envelope.page_totals[:1] if self.rows_before is not None else ():
            if total > (self.rows_before or 0) / max(self.pageful, 1) + self.count + self.empty_pages:
                yield f"its {key} is {total:,}, and only {self.count:,} came"

    def _in_html(self, page: Page, rows: PageRows, next_was_tried: bool) -> Iterator[str]:
        text = _text_around(page, rows)
        here = page_number(page.url)
        earlier = _positions(_text_around(*self.pages[0])) if self.count > 1 else {}
        for (number, total), words in _positions(text).items():
            is_ours = (number - 1, total) in earlier or (
                re.search(f"(?i){PAGE_WORD}", words) and number in (self.count, here, (here or 0) + 1)
            )
            if is_ours and number + self.empty_pages < total:
                yield f"it says {words.strip()!r}"
            elif is_ours:
                return  # it says that it is the last
        for last, total, words in self._ranges(text):
            if total - last >= (1 if self.is_last_page_full and not self.empty_pages else self.pageful):
                yield f"it says {words!r}"
            return
        controls = _controls_around(page, rows)
        yield from self._later_numbers(page, controls)
        totals = _totals(page, rows, text)
        if totals and self._is_far_short_of(min(totals)):
            yield f"it says {totals[min(totals)]!r}, and only {self.rows_read:,} rows came"
        if not next_was_tried:
            yield from self._next_not_followed(page, controls)

    def _ranges(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The end and the total of "21-30 of 95", in whatever order, if the range is as long as this page."""
        for line in text.splitlines():
            for found in re.finditer(_RANGE, line) if len(line) < 300 else ():
                first, last = _as_int(found[1]), _as_int(found[2])
                is_this_page = last - first + 1 == self.last_size or (last == self.rows_read and first < last)
                before, after = (
                    line[max(found.start() - 20, 0) : found.start()],
                    line[found.end(2) : found.end(2) + 30],
                )
                totals = re.findall(_COUNT, after)[:1] or re.findall(_COUNT, before)[-1:]
                is_in_place = self.rows_before != 0 or self.rows_read - self.pageful < last <= self.rows_read
                if is_this_page and is_in_place and totals and not re.fullmatch(r"20\d\d", totals[0]):
                    yield last, _as_int(totals[0]), brief(line.strip())

    def _later_numbers(self, page: Page, controls: list[Element]) -> Iterator[str]:
        """A link that says 4; or Next and Last, which lead to two later pages."""
        resolve, later = url_resolver(page.document), set()
        here = page_number(page.url)
        for link in controls:
            caption, url = caption_of(link), _target_of(link, page, resolve(link.get("href", "#")))
            written = re.fullmatch(NUMBER_CAPTION, caption)
            if not url:  # a script or a form turns the page
                is_of_pager = is_in_pager(link) or "page" in " ".join(link.attrs.values()).lower()
                if (
                    written
                    and is_of_pager
                    and self.rows_before == 0
                    and int(written[1]) == self.count + self.empty_pages + 1
                ):
                    yield f"its pager goes on to {caption!r}, by a script"
                continue
            number = page_number(url)
            is_later = number is not None and number > (here or 0) and url_key(url) not in self.urls
            if is_later and _is_of_list(page.url, url) and not (here is None and caption == "1"):
                if (
                    written
                    or says_only_next(caption)
                    or re.search(ELSEWHERE, caption)
                    or not re.search(r"\w", caption)
                ):
                    later.add(number)
                    if (written or len(later) > 1) and number not in map(page_number, self.urls):
                        yield f"it links to {mask_url(url)}"

    def _next_not_followed(self, page: Page, controls: list[Element]) -> Iterator[str]:
        resolve = url_resolver(page.document)
        for link in controls:
            caption, url = caption_of(link), _target_of(link, page, resolve(link.get("href", "#")))
            if not (
                says_only_next(caption)
                or re.match(r"\W*(?:load more|older)", caption)
                or "next" in rel_of(link)
            ):
                continue
            if url is None:
                # Where links have led here, a Next that is only "#" is how the site turns it off.
                if _runs_script(link) and (self.count == 1 or link.name != "a" or "onclick" in link):
                    yield f"it has a {caption or 'next'!r} button that needs a script"
            elif (
                url_key(url) not in self.urls | self.tried
                and is_other_page_of_site(page.url, url)
                and not leads_back(page.url, url)
            ):
                # Later in a list, the user's selector has proved right, so a Next of another shape leads elsewhere.
                is_numbered, is_of_list = page_number(url) is not None, _is_of_list(page.url, url)
                if (is_numbered and is_of_list) or (
                    self.count == 1 and (is_numbered or is_of_list or is_in_pager(link))
                ):
                    yield f"it has a Next link to {mask_url(url)}"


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
            is_read = (
                node not in inside and node.name not in ("a", "label", "select", "aside") and is_shown(node)
            )
            pending += [*gap, *reversed(node.nodes), *gap] if is_read else [None]
    return re.sub(" +", " ", "".join(pieces))


def _controls_around(page: Page, rows: PageRows) -> list[Element]:
    """The enabled links and buttons outside the rows. A pager that the selector took for a row is outside too."""
    inside = {*rows.elements, *descendants_of(rows.elements)}
    controls = page.document.select(
        "a, button, input[type=submit i], input[type=image i], input[type=button i]"
    )
    return [
        control
        for control in controls
        if (control not in inside or is_in_pager(control))
        and len(control.nodes) < 8
        and not control.find("a")
        if not is_disabled(control) and not re.search(OTHER_WIDGET, markings_of(control, levels=3))
        if control.name != "a" or "href" in control or "onclick" in control
    ]


def _target_of(link: Element, page: Page, url: str | None) -> str | None:
    """None for a link that stays on the page."""
    return url if url and is_web(url) and not link.get("href", "#").startswith("#") else None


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
    for element in page.document.select(
        "[class*=count i], [class*=total i], [class*=result i], [class*=found i]"
    ):
        is_total = (
            any(re.fullmatch(_TOTAL_CLASS, name) for name in element.classes) and len(element.nodes) < 6
        )
        if (
            is_total
            and not element.closest("a, label, li, td, aside, nav, header, footer")
            and element.text in text
        ):
            lines += [element.text] * (
                len(element.text) < 60 and not set(rows.elements) & set(element.ancestors())
            )
    return {_as_int(numbers[0]): line for line in lines if len(numbers := re.findall(_COUNT, line)) == 1}


def _as_int(written: str) -> int:
    return int(re.sub(r"\D", "", written))
