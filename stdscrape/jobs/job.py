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

from ..errors import IncompleteError, InvalidURL, ScrapeError, SelectorError, counted
from ..paging.page_rows import PageRows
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
    from ..runs.outcome import Outcome
    from ..runs.scheduler import Scheduler

_WHY_TWICE = (
    "unless the site pins them to each page, its order changed, and others may be missing: sort it by an id"
)


class PageResult(NamedTuple):
    """The result of reading one page. It holds no tree, as it may come from another process."""

    name: str
    records: Records
    language: str = ""
    error: ScrapeError | None = None  # why there are no records
    summary: Summary | None = None
    is_empty_list: bool = False


class ListEnd(NamedTuple):
    """How a paged list ended. It is `routine` if it had several pages and nothing hints at missed rows."""

    pages: int
    message: str
    is_routine: bool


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
    endings: list[ListEnd] = field(default_factory=list)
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
        """Identify this job, so that `save` knows it in a later run. Secrets are left out, as they change."""
        recipe = repr([self.reader.recipe(), list(self.detail_fields or ())])
        sent = repr(_without_secret_values([self.params, self.data]))
        return Origin(recipe, (mask_url(source) + sent for source in self.sources if source != "-"))

    def __iter__(self) -> Iterator[Any]:
        self.origin.has_all_rows = self.is_really_empty = True
        if remembered := self.origin.selectors:
            self.reader.reuse_selectors(remembered)
        self.report, self.endings = Report(allow_failures=self.allow_failures), []
        try:
            batches = self.reader.completed(self.batches())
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
        if self.report.skipped and not self.report.done:
            url, reason = next(iter(self.report.skipped.items()))
            raise IncompleteError(f"no page was read: {mask_url(url)}: {reason.partition(': ')[2]}")
        self.report.has_ended = True
        self.report.require_whole()
        if remembered and not self.report.records and not self.is_really_empty:
            raise IncompleteError("no records were found, though an earlier run found some; check the page")

    def batches(self) -> Iterator[Batch]:
        """Yield a batch of records for each source, or with `paging` for each page of its list."""
        if self.paging is None:
            return self.read_pages(self.pages(self.sources))
        return self._read_lists(self.paging)

    # From sources to pages

    def pages(self, sources: list[str]) -> Iterator[Page]:
        """Yield the page of each source, and report the sources that cannot be read."""
        for name, loaded in self._load(sources):
            if isinstance(loaded, Page):
                yield loaded
            elif isinstance(loaded, ScrapeError):
                self.fail(name, loaded)
            else:
                self.count_unread(loaded)

    def only_page(self) -> Page:
        """Return the page of a job that has one source, or raise that source's error."""
        [(_, loaded)] = self._load(self.sources)
        if isinstance(loaded, Page):
            return loaded
        raise loaded if isinstance(loaded, ScrapeError) else loaded.error

    def _load(self, sources: list[str]) -> Iterator[tuple[str, Page | Outcome | ScrapeError]]:
        """Yield each source's name, with its page or the reason that it has none. URLs are fetched ahead."""
        if not any(map(is_url, sources)):
            yield from ((mask_url(source), self._open_file(source)) for source in sources)
            return
        for (source, error), outcome in self.scheduler.in_order(map(self._request_for, sources)):
            name = mask_url(source)
            if outcome:
                yield name, self._page_from(outcome, name) or outcome
            else:
                yield name, error or self._open_file(source)

    def _open_file(self, path: str) -> Page | ScrapeError:
        try:
            return self._with_warnings(Page(self.file_reader(path), path, self.url, self.encoding))
        except ScrapeError as error:
            return error

    def _request_for(self, source: str) -> tuple[tuple[str, ScrapeError | None], Any]:
        """Pair a source with its request. A file has none, and a bad URL has an error instead."""
        from ..runs.scheduler import Request

        if not is_url(source):
            return (source, None), None
        try:
            call = self.call_for(source)
        except ScrapeError as error:
            return (source, error), None
        return (source, None), Request(call.url, call)

    def call_for(self, url: str) -> Call:
        """Build the request for a URL that the user named."""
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
        if page is None:
            return None
        if self.url:
            page = Page(page.source, name, self.url, self.encoding)
        page.name = name
        return self._with_warnings(page)

    def _with_warnings(self, page: Page) -> Page:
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
                kind, _, detail = problem.partition(": ")
                self.fail(result.name, ScrapeError(detail), kind)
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
        """Read one list after another. Only the first page of a list on another host is fetched ahead: a
        site may keep a search in its session, and would forget it if it were asked for a second."""
        from ..paging.paged_list import PagedList

        calls, hosts = [], set()
        for source in self.sources:
            try:
                calls.append(self.call_for(source))
            except InvalidURL as error:
                self.fail(mask_url(source), error)
        lists = deque(PagedList(self.scheduler, call, paging, self._read_list_page) for call in calls)
        while lists:
            for waiting in islice(lists, 8):  # as many as a scheduler has workers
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
            if repeats := pages.evidence.repeated_rows:
                self.reader.warn(f"{counted(repeats, 'row')} came twice; {_WHY_TWICE}")
            if pages.ending.outcome:
                self.report.add(pages.ending.outcome)
            if pages.may_have_missed_rows:
                self.origin.has_all_rows = False
            self.report.pending += pages.is_cut_short
            is_routine = pages.count > 1 and not pages.may_have_missed_rows and not pages.passed_over
            self.endings.append(ListEnd(pages.count, pages.closing_line, is_routine))

    def _read_list_page(self, page: Page, is_first: bool) -> PageRows:
        rows, nothing = _rows_or_reason(self.reader, self._with_warnings(page), is_first)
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

    def fail(self, name: str, error: ScrapeError, kind: str = "parse") -> None:
        self.reader.warn(_with_name(name, error))
        self.report.failed[name] = f"{kind}: {error}"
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


def _rows_or_reason(reader: Reader, page: Page, is_first: bool) -> tuple[PageRows, Nothing | None]:
    """Return a page's rows, or why it has none. The reason names any redirect, which is a common cause."""
    try:
        return reader.read(page, is_first), None
    except Nothing as error:
        problem = str(error) if page.content.strip() else "it is empty"
    if not isinstance(page.source, bytes) and page.source.history:
        problem += f"; the page was redirected to {mask_url(page.source.url)}"
    return PageRows([]), Nothing(problem)


def _read_page(reader: Reader, is_one_of_many: bool, page: Page) -> PageResult:
    """Do all the work that needs the page's tree, so that another process can do it."""
    try:
        rows, nothing = _rows_or_reason(reader, page, is_first=True)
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
    """Tell whether a page with no rows shows an empty list, and is not blank, a login or a script."""
    from ..extract.hints import likely_cause
    from ..runs.error_pages import summarize

    if page.is_json or not page.content.strip():
        is_no_content = not isinstance(page.source, bytes) and page.source.status_code == 204
        return page.is_json or is_no_content  # an error in JSON has raised by now
    summary = summarize(page.name, page, [])
    has_frame = not summary.is_bare or page.document.is_xml or page.document.find(["ul", "ol", "table"])
    return not summary.error_phrase and bool(
        summary.says_no_results or (has_frame and not likely_cause(page.document))
    )


def _with_name(name: str, error: ScrapeError) -> str:
    return str(error) if name in str(error)[: len(name) + 20] else f"{name}: {error}"


def _with_source(name: str, record: dict[str, Any]) -> dict[str, Any]:
    return with_values(record, {"source (file or URL)" if "source" in record else "source": name, **record})


def _without_secret_values(sent: Any) -> Any:
    """Return parameters or a body without the values that have names such as "password"."""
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
    return list(map(_without_secret_values, sent)) if isinstance(sent, (list, tuple)) else sent
