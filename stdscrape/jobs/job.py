"""`Job`: read some sources, page by page, and know whether that got everything.

Data flows one way:

    sources -> pages -> batches of records -> (joined with detail pages) -> records

A source that fails is reported, and does not stop the rest. All requests go through one scheduler,
so that cookies, delays and the limits for each host hold.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import IncompleteError, ScrapeError, SelectorError
from ..paging.page_rows import PageRows
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..runs.report import Report
from ..source import read_file
from ..url.masking import is_secret_parameter, mask_url
from ..values.origin import Origin, with_values
from .reader import Batch, Nothing, Reader, Records

if TYPE_CHECKING:
    from ..extract.records import Field
    from ..net.request import Call
    from ..paging.paged_list import Paging
    from ..runs.error_pages import Summary
    from ..runs.scheduler import Scheduler


class PageResult(NamedTuple):
    """What came of one page. It may have been read in another process, so this has no tree in it."""

    name: str
    records: Records
    language: str = ""
    error: ScrapeError | None = None  # why there are no records
    summary: Summary | None = None
    is_empty_list: bool = False


def is_url(source: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", source))


@dataclass(eq=False, repr=False)
class Job:
    """Iterating runs the job, and gives its records. If the run is not whole, they end in `IncompleteError`.

    `report` then says what happened, and `rows` and `fields` are the selectors that were used.
    """

    sources: list[str]  # URLs, and the names of files
    reader: Reader
    open_scheduler: Callable[[], Scheduler]  # called for the first URL, as a file needs no network code
    data: Any = None  # to POST: a form, or JSON as text
    paging: Paging | None = None
    detail_fields: Mapping[str, Field] | None = None
    allow_failures: int = 0
    processes: int = 1  # to parse in
    url: str | None = None  # overrules each source's own, for its links
    encoding: str | None = None
    takes_login: bool = False  # a login page is what is wanted, and no failure
    params: list[tuple[str, str]] = field(default_factory=list)  # to add to each URL's query
    file_reader: Callable[[str], bytes] = read_file
    report: Report = field(default_factory=Report)
    languages: set[str] = field(default_factory=set)  # of the pages that gave records
    endings: list[str] = field(default_factory=list)  # why each list ended
    is_really_empty: bool = True  # each page that gave no rows showed an empty list

    @property
    def rows(self) -> str | None:
        return self.reader.rows

    @property
    def fields(self) -> Mapping[str, Field] | None:
        return self.reader.fields

    @cached_property
    def scheduler(self) -> Scheduler:
        return self.open_scheduler()

    @cached_property
    def origin(self) -> Origin:
        """How `save` knows this job again. Secrets are left out, as they change from time to time."""
        recipe = repr([self.reader.recipe(), list(self.detail_fields or ())])
        sent = repr(_without_secret_names([self.params, self.data]))
        return Origin(recipe, (mask_url(source) + sent for source in self.sources if source != "-"))

    def __iter__(self) -> Iterator[Any]:
        self.origin.has_all_rows = True
        if self.origin.selectors:
            self.reader.keep_to(self.origin.selectors)
        self.report, self.endings = Report(allow_failures=self.allow_failures), []
        try:
            batches = self.reader.settled(self.batches())
            if self.detail_fields is not None:
                from .details import Details

                batches = Details(self, self.detail_fields).join(batches)
            for name, records in batches:
                for record in records:
                    self.report.records += 1
                    yield record if len(self.sources) == 1 else _with_source(name, record)
        finally:
            if scheduler := vars(self).pop("scheduler", None):
                scheduler.close()
        self.reader.finish()
        self.origin.selectors = self.reader.found_selectors()
        for url, reason in self.report.skipped.items() if not self.report.done else ():
            raise IncompleteError(f"no page was read: {mask_url(url)}: {reason.partition(': ')[2]}")
        self.report.has_ended = True
        self.report.require_whole()

    def batches(self) -> Iterator[Batch]:
        """A batch for each source; or with `paging`, for each page of its list."""
        if self.paging is None:
            return self.read_pages(self.pages(self.sources))
        return self._read_lists(self.paging)

    # From sources to pages

    def pages(self, sources: list[str]) -> Iterator[Page]:
        """Each source that can be had."""
        for name, loaded in self._load(sources):
            if isinstance(loaded, Page):
                yield loaded
            elif isinstance(loaded, Outcome):
                self.count_unread(loaded)
            else:
                self.fail(name, loaded)

    def only_page(self) -> Page:
        """For a caller that has one source, and no use for a part of it."""
        [(_, loaded)] = self._load(self.sources)
        if isinstance(loaded, Page):
            return loaded
        raise loaded.error if isinstance(loaded, Outcome) else loaded

    def _load(self, sources: list[str]) -> Iterator[tuple[str, Page | Outcome | ScrapeError]]:
        """URLs are fetched ahead, and come out in their order."""
        fetched: Iterable[tuple[Any, Outcome | None]] = ((source, None) for source in sources)
        if any(map(is_url, sources)):
            fetched = self.scheduler.in_order(map(self._request_for, sources))
        for source, outcome in fetched:
            if isinstance(source, tuple):
                yield source
            elif outcome:
                yield source, self._page_from(outcome, mask_url(source)) or outcome
            else:
                try:
                    yield source, self._own(Page(self.file_reader(source), source, self.url, self.encoding))
                except ScrapeError as error:
                    yield mask_url(source), error

    def _request_for(self, source: str) -> tuple[Any, Any]:
        from ..runs.scheduler import Request

        if not is_url(source):
            return source, None
        try:
            call = self.call_for(source)
        except ScrapeError as error:
            return (mask_url(source), error), None
        return source, Request(call.url, call)

    def call_for(self, url: str) -> Call:
        """The request for a URL that the user named."""
        from ..net.body import with_params

        session = self.scheduler.fetcher.session
        call = session._prepare("GET" if self.data is None else "POST", with_params(url, self.params))
        if isinstance(self.data, str):  # as with curl, "a=1&b=2" is a form that is encoded already
            is_json = self.data.lstrip().startswith(("{", "["))
            call.headers["content-type"] = (
                "application/json" if is_json else "application/x-www-form-urlencoded"
            )
        if isinstance(self.data, Mapping) and any(isinstance(value, Mapping) for value in self.data.values()):
            session._add_body(call, json=self.data)  # a form cannot nest
        else:
            session._add_body(call, self.data)
        return call

    def _page_from(self, outcome: Outcome, name: str) -> Page | None:
        page = outcome.page
        # A login form at the one address that was typed may be just what was wanted.
        if page is None and (self.takes_login or (len(self.sources) == 1 and not outcome.is_diverted)):
            page = outcome.login_page
        if page and self.url:
            page = Page(page.source, name, self.url, self.encoding)
        if page:
            page.name = name
        return page and self._own(page)

    def _own(self, page: Page) -> Page:
        page.warn = self.reader.warn
        return page

    # From pages to batches

    def read_pages(self, pages: Iterable[Page]) -> Iterator[Batch]:
        results: Iterable[tuple[PageResult, str | None]] = ((one, None) for one in self._results(pages))
        if any(map(is_url, self.sources)):
            from ..runs.error_pages import ErrorPages

            results = ErrorPages().judged((one, one.summary) for one, _ in results)
        for result, problem in results:
            if problem:
                self.count_unread(Outcome(Result.FAILED, result.name, result.name, reason=problem))
            elif result.error and not isinstance(result.error, Nothing):
                self.fail(result.name, result.error)
            else:
                self.note_page(result)
                yield result.name, result.records

    def _results(self, pages: Iterable[Page]) -> Iterator[PageResult]:
        read = partial(_read_page, self.reader, sum(map(is_url, self.sources)) > 1)
        processes = min(self.processes, len(self.sources), 61)  # the most that Windows allows
        if processes < 2:
            return map(read, pages)
        from .processes import map_in_processes

        return map_in_processes(read, pages, processes)

    def _read_lists(self, paging: Paging) -> Iterator[Batch]:
        """One list after another. Only the first page of a list on another host is fetched ahead: a
        site may keep a search in its session, and would forget it if it were asked for a second."""
        from ..paging.paged_list import PagedList

        calls, hosts = map(self.call_for, self.sources), set()
        lists = deque(PagedList(self.scheduler, call, paging, self._read_list_page) for call in calls)
        while lists:
            for waiting in islice(lists, 8):
                if (host := waiting.first.url.split("/")[2]) not in hosts:
                    hosts.add(host)
                    waiting.start()
            pages = lists.popleft()
            pages.allow_failures = self.allow_failures - len(self.report.failed)
            for page, rows in pages:
                self.note_page(PageResult(page.name, rows.records, page.language))
                yield page.name, rows.records
            for outcome in pages.passed_over:
                self.count_unread(outcome)
            if pages.ending.outcome:
                self.report.add(pages.ending.outcome)
            if pages.may_have_missed_rows:
                self.origin.has_all_rows = False
            self.report.pending += pages.is_cut_short
            self.endings.append(pages.closing_line)

    def _read_list_page(self, page: Page, is_first: bool) -> PageRows:
        rows, nothing = rows_or_nothing(self.reader, self._own(page), is_first)
        if nothing and is_first:
            self.note_page(PageResult(page.name, [], error=nothing, is_empty_list=_shows_empty_list(page)))
        return rows

    # What happened

    def note_page(self, result: PageResult) -> None:
        self.report.done += 1
        if result.error:
            self.is_really_empty &= result.is_empty_list
            self.origin.has_all_rows &= result.is_empty_list
            self.reader.warn(_with_name(result.name, result.error))
        else:
            self.languages.add(result.language)

    def fail(self, name: str, error: ScrapeError) -> None:
        self.reader.warn(_with_name(name, error))
        self.report.failed[name] = f"parse: {error}"
        self.origin.has_all_rows = False

    def count_unread(self, outcome: Outcome, linked_from: str | None = None) -> None:
        if linked_from:
            self.report.linked_from[outcome.url] = linked_from
        else:
            self.origin.has_all_rows = False
        self.reader.warn(f"{outcome.error}{self.report.linked_from_note(outcome.url)}")
        self.report.add(outcome)

    def __repr__(self) -> str:
        return f"<Job {self.report}>"


def rows_or_nothing(reader: Reader, page: Page, is_first: bool) -> tuple[PageRows, Nothing | None]:
    """A page's rows, or why it has none. A redirect is the commonest reason that it is not the page that was meant."""
    try:
        return reader.read(page, is_first), None
    except Nothing as error:
        problem = str(error) if page.content.strip() else "it is empty"
    if not isinstance(page.source, bytes) and page.source.history:
        problem += f"; the page was redirected to {mask_url(page.source.url)}"
    return PageRows([]), Nothing(problem)


def _read_page(reader: Reader, is_one_of_many: bool, page: Page) -> PageResult:
    """All the work that needs the page's tree."""
    try:
        rows, nothing = rows_or_nothing(reader, page, is_first=True)
        summary = None
        if not isinstance(page.source, bytes) and (is_one_of_many or nothing) and not page.is_json:
            from ..runs.error_pages import summarize

            summary = summarize(page.name, page, rows.records)
    except SelectorError:
        raise  # a mistake in the selectors would fail every source
    except ScrapeError as error:
        return PageResult(page.name, [], error=error.with_traceback(None))
    return PageResult(
        page.name, rows.records, page.language, nothing, summary, bool(nothing) and _shows_empty_list(page)
    )


def _shows_empty_list(page: Page) -> bool:
    """Whether a page with no rows can be believed. One that is bare, or needs JavaScript or a login, cannot."""
    from ..extract.hints import likely_cause
    from ..runs.error_pages import summarize

    if page.is_json or not page.content.strip():
        return page.is_json  # an error in JSON has raised by now
    summary = summarize(page.name, page, [])
    has_frame = not summary.is_bare or page.document.is_xml or page.document.find(["ul", "ol", "table"])
    return not summary.apology and bool(
        summary.says_no_results or (has_frame and not likely_cause(page.document))
    )


def _with_name(name: str, error: ScrapeError) -> str:
    return str(error) if name in str(error)[: len(name) + 20] else f"{name}: {error}"


def _with_source(name: str, record: dict[str, Any]) -> dict[str, Any]:
    return with_values(record, {"source (file or URL)" if "source" in record else "source": name, **record})


def _without_secret_names(sent: Any) -> Any:
    """Parameters or a body, as text, pairs or a mapping, less the values that have names such as "password"."""
    if isinstance(sent, str):
        return re.sub(
            r'"([\w.-]+)"\s*:\s*"(?:[^"\\]|\\.)*"',
            lambda pair: "" if is_secret_parameter(pair[1]) else pair[0],
            mask_url("?" + sent),
        )
    if isinstance(sent, Mapping):
        sent = list(sent.items())
    if isinstance(sent, tuple) and sent and is_secret_parameter(str(sent[0])):
        return sent[0]
    return list(map(_without_secret_names, sent)) if isinstance(sent, (list, tuple)) else sent
