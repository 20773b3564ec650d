"""Is this page really one of the site's pages? Many error pages come with status 200.

A page that gives its fields, and is more than a few lines, is taken as good. Any other is suspect,
and is compared with the rest of the run. It is an error page if

- it lacks the layout that the good pages share; or
- it is the same at several URLs, with most fields empty; or
- it has no rows though the page before links to it, and does not keep the list's heading.

Words decide only where there is no shape to go by.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ..tree.nodes import Document
from ..url.login import is_place_for_login
from .page import Page
from .shape import fingerprint, heading_of, page_layout

_Judged = TypeVar("_Judged")
MAX_HELD = 20  # a suspect page waits for this many more, as an outage seldom spares that many in a row
NOTICE_LENGTH = 200  # characters. A notice such as "No more results" is a sentence or two at most.
NO_RESULTS = r"""(?ix)
    \bno[ ](?:\w+[ ]){0,2}(?:results?|items|products|matches|records|entries|posts|rows|found)\b
  | \b0[ ]results | \bno[ ]more\b | \bnothing[ ] | there[ ]are[ ](?:\w+[ ])?no\b | out[ ]of[ ]range | invalid[ _]page"""
_ERROR_PHRASES = r"""(?ix)
    try[ ]again[ ](?:later|in) | back[ ]soon | (?:for|under|scheduled)[ ]maintenance | went[ ]wrong
  | (?:service|temporarily)[ ]unavailable | (?:database|server|fatal|setup)[ ]error | error[ ](?:establishing|occurred)
  | bad[ ]gateway | too[ ]many[ ]requests | access[ ]denied | just[ ]a[ ]moment | please[ ](?:log|sign)[ ]?in"""
_LAYOUT_PAGES = 10  # a site's layout is learned from this many
_SMALLEST_LAYOUT = 3  # parts, such as a header, a style sheet and a footer
_SHORT_TEXT = 500  # characters. Error pages that servers and frameworks write are shorter.


@dataclass
class Summary:
    """What is kept of a page to judge it by. Only a suspect page has a `fingerprint`."""

    url: str
    filled: frozenset[str] = frozenset()  # the fields that have a value
    is_empty: bool = False  # at least half of them have none
    has_rows: bool = True
    is_bare: bool = False  # it is a few lines of text, with next to no links, and loads no more
    layout: frozenset[str] | None = None
    heading: str = ""
    fingerprint: str = ""
    error_phrase: str = ""
    says_no_results: bool = False
    # What the caller knows:
    is_wanted: bool = True  # the user asked for it by name or by rule; it is not just any page of the site
    should_have_rows: bool = False  # the page before it in a list links to it


def summarize(url: str, page: Page, records: Sequence[Any], needs_layout: bool = True) -> Summary:
    """Describe the page that `url` gave. A good page is looked at closely only if it `needs_layout`."""
    fields = _fields_of(records, page)
    filled = frozenset(name for name, has_value in fields.items() if has_value)
    is_empty = not records or (bool(fields) and len(filled) <= len(fields) / 2)
    summary = Summary(url, filled, is_empty, has_rows=bool(records))
    # Counting "href" is a quick way to rule out a bare page. The margin is for style sheets and icons.
    if page.is_html and (needs_layout or is_empty or page.content.lower().count(b"href") < 9):
        document = page.document
        summary.is_bare = _is_bare_page(document)
        summary.layout, summary.heading = page_layout(document), heading_of(document)
        if is_empty or summary.is_bare:
            text = document.text
            summary.says_no_results = bool(re.search(NO_RESULTS, text))
            if len(text) < _SHORT_TEXT and not is_place_for_login(page.url):
                summary.error_phrase = _error_phrase(summary, text)
    if is_empty or summary.is_bare:
        summary.fingerprint = fingerprint(page)
    return summary


def _is_bare_page(document: Document) -> bool:
    """Whether a page is a few lines of text with no menu, and has no script or frame to load more."""
    is_short = len(document.find_all("a", limit=3)) < 3 and len(document.text) < _SHORT_TEXT
    return is_short and not document.select_one("script[src], iframe, frame")


def _fields_of(records: Sequence[Any], page: Page) -> dict[str, bool]:
    """Whether each field has a value in one of the first records. The page's own URL does not count."""
    fields: dict[str, bool] = {}
    for record in records[:5]:
        for name, value in record.items() if isinstance(record, Mapping) else ():
            if not (isinstance(value, str) and value == page.url):
                is_blank = value is None or (isinstance(value, (str, list)) and not value)
                fields[name] = fields.get(name) or not is_blank
    return fields


def _error_phrase(summary: Summary, text: str) -> str:
    """Find words such as "try again later" in the heading, or anywhere on a page that gave no field."""
    # A page that has a layout and gives its fields is data, even if it is a book called "Access Denied".
    if not summary.is_empty and len(summary.layout or ()) >= _SMALLEST_LAYOUT:
        return ""
    found = re.search(_ERROR_PHRASES, summary.heading)
    if not found and summary.is_empty and not summary.filled:
        found = re.search(_ERROR_PHRASES, text)
    return found[0].strip() if found else ""


class ErrorPages:
    """`add` each page of a run. The more it has seen, the surer `problem` is."""

    def __init__(self, queries_count: bool = True) -> None:
        """Unless `queries_count`, /about and /about?from=menu may be one page."""
        self._queries_count = queries_count
        self._queried: set[str] = set()  # the paths at which some query gave a good page
        self._layouts: dict[str, list[frozenset[str]]] = defaultdict(list)  # of each host's first good pages
        self._sampled: Counter[str] = Counter()  # how many those are, counting any that have no layout
        self._headings: set[str] = set()  # of those pages, and of any that led on
        self._pages = 0  # each is counted once, however many URLs it has
        self._filled: Counter[str] = Counter()  # how many of them give each field
        self._urls: dict[str, list[str]] = defaultdict(list)  # of the suspect pages, by fingerprint
        self._led_on: set[str] = set()  # the fingerprints of pages that gave nothing, but had new links
        self._bare_headings: dict[tuple[object, str], set[str]] = defaultdict(set)  # see _lacks_layout

    def needs_layout(self, url: str) -> bool:
        return self._sampled[_host_of(url)] < _LAYOUT_PAGES

    def add(self, page: Summary, leads_on: bool = False) -> None:
        """Learn from a page. One that `leads_on` to new pages of a crawl is good, even with no record."""
        if page.fingerprint not in self._urls:
            self._pages += 1
            self._filled.update(page.filled)
        if page.fingerprint:
            self._urls[page.fingerprint].append(page.url)
        if leads_on:
            self._led_on.add(page.fingerprint)
            self._headings.add(_without_numbers(page.heading))  # the same list, sorted otherwise, has it too
        if page.is_empty and not leads_on:
            return
        if "?" in page.url:
            self._queried.add(page.url.partition("?")[0])
        if page.is_bare:
            self._bare_headings[page.layout, _host_of(page.url)].add(page.heading)
        if page.layout is not None and self.needs_layout(page.url) and not page.error_phrase:
            self._sampled[_host_of(page.url)] += 1
            self._headings.add(_without_numbers(page.heading))
            if len(page.layout) >= _SMALLEST_LAYOUT and not (page.is_bare and self._lacks_layout(page)):
                self._layouts[_host_of(page.url)].append(page.layout)

    def judged(self, pages: Iterable[tuple[_Judged, Summary | None]]) -> Iterator[tuple[_Judged, str | None]]:
        """Each item with its page's problem, in order. A suspect page holds back those after it for a while."""
        held: deque[tuple[_Judged, Summary | None]] = deque()

        def must_wait(page: Summary | None) -> bool:
            return page is not None and (self.is_suspect(page) or (page.is_bare and self._pages < MAX_HELD))

        def first() -> tuple[_Judged, str | None]:
            item, page = held.popleft()
            return item, self.problem(page) if page else None

        for item, page in pages:
            if page:
                self.add(page)
            held.append((item, page))
            while held and (len(held) > MAX_HELD or not must_wait(held[0][1])):
                yield first()
        while held:
            yield first()

    def is_suspect(self, page: Summary) -> bool:
        """Whether later pages may yet show that this is an error page."""
        is_empty = page.is_empty and page.fingerprint not in self._led_on
        return is_empty or bool(page.is_bare and (page.error_phrase or self._lacks_layout(page)))

    def problem(self, page: Summary) -> str | None:
        """Why this is an error page, as a failure's reason; or None."""
        if not self.is_suspect(page):
            return None
        keeps_heading = not page.has_rows and _without_numbers(page.heading) in self._headings - {""}
        if page.error_phrase and not (keeps_heading and re.search(_ERROR_PHRASES, page.heading)):
            return f"empty: it is an error page, which says {page.error_phrase!r}"
        if keeps_heading:
            return None
        if (page.is_bare or page.is_wanted) and self._lacks_layout(page):
            return "empty: it looks like an error page, as it lacks the layout of the site's other pages"
        if not page.has_rows and page.says_no_results:
            return None
        if page.should_have_rows:
            return "empty: it has no rows, though the page before it links to it"
        if self._is_repeated(page) and self._lacks_fields(page):
            return "empty: several URLs gave this same page, with nothing on it; the site may be down or blocking"
        return None

    def _lacks_layout(self, page: Summary) -> bool:
        samples = self._layouts[_host_of(page.url)]
        if page.layout is None or not samples:
            return False
        # Plain pages that give their fields under different headings are a part of the site too, such
        # as its print views. So may one alone be, while a single page is all that we know of the layout.
        if not page.is_empty:
            is_alone = len(self._urls.get(page.fingerprint, ())) < 2 and len(samples) < 2
            if is_alone or len(self._bare_headings[page.layout, _host_of(page.url)]) > 1:
                return False
        counts = Counter(part for layout in samples for part in layout)
        shared = {part for part in counts if counts[part] >= min(2, len(samples))}
        # A real page has a third of the shared parts, or five of them where the template is large.
        return len(shared) >= _SMALLEST_LAYOUT and len(page.layout & shared) < min(len(shared) / 3, 5)

    def _is_repeated(self, page: Summary) -> bool:
        # A healthy site has a few equal pages that nobody asked for, such as /cart and /wishlist.
        several = 2 if page.is_wanted else 4
        return len(set(map(self._page_key, self._urls[page.fingerprint][-50:]))) >= several

    def _page_key(self, url: str) -> str:
        """/about and /about/index.html are one place. /item?id=1 and /item?id=2 are two, if the query counts."""
        path, _, query = url.partition("?")
        place = re.sub(r"^https?://(?:www\.)?|/(?:index\.\w+)?$|\.html?$", "", path.lower())
        return f"{place}?{query}" if self._queries_count or path in self._queried else place

    def _lacks_fields(self, page: Summary) -> bool:
        """Whether a page lacks half of the fields that most other pages give. Rarer fields are optional."""
        usual = {
            name for name, count in self._filled.items() if 2 * (count - (name in page.filled)) >= self._pages
        }
        return 2 * len(usual & page.filled) <= len(usual)


def _without_numbers(heading: str) -> str:
    """ "Books (25)" and "Books (0)" head one list."""
    return " ".join(re.findall(r"[^\W\d]+", heading))


def _host_of(url: str) -> str:
    return url.partition("//")[2].partition("/")[0]
