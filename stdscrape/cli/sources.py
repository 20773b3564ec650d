"""A command's sources: read each, page by page, and know whether that got everything.

Data flows one way, through four steps, and a command may put a step of its own between them:

    words --inputs--> pages --read_pages--> batches --records--> records --write--> output

A source that fails is reported and does not stop the rest. All fetching is done here, in one
session, so that cookies and delays hold. With --jobs only the parsing moves to other processes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Optional

from ..encoding.charset import named_encoding
from ..errors import ScrapeError, SelectorError, counted
from ..runs.outcome import Outcome, Result
from ..runs.report import Report
from ..url.masking import mask_url
from .command import Args, UsageError, protect_inputs
from .inputs import Input, Nothing, Records, expand_wildcards, is_url, read_named_file
from .output import emit
from .terminal import note

if TYPE_CHECKING:
    from ..net.request import Call
    from ..runs.fetcher import Fetcher
    from ..runs.page import Page

Reader = Callable[[Input, Args], Records]  # gives a page's records, or raises Nothing
# Gives a text for each of a list's rows, where the records alone do not tell them apart.
RowTexts = Callable[[Input, Records], Optional[list[str]]]
Batch = tuple[str, Iterable[Any]]  # a page's name, and its records


class _Reading(NamedTuple):
    """What came of one page. With --jobs that is a copy in another process, so all is sent back."""

    records: Records
    language: str
    nothing: Nothing | None  # why there are no records
    fingerprint: str | None  # if it may be an error page


class Sources:
    """The files and URLs of one run. `report` has what failed, and `closing_lines` why each list ended.

    Without `follows_refresh` a reply is taken as it came, even if it refreshes to another page.
    `takes_login` accepts a login page, which to most commands is a failure.
    """

    def __init__(
        self, args: Args, words: list[str], *, follows_refresh: bool = True, takes_login: bool = False
    ) -> None:
        self.args = args
        self.words = [name for word in words for name in expand_wildcards(word)]
        self.follows_refresh = follows_refresh
        self.takes_login = takes_login
        self.is_paged = args.next is not None or bool(args.page_param)
        self.report = Report(allow_failures=args.allow_failures)
        self.closing_lines: list[str] = []
        self.languages: set[str] = set()  # of the pages that gave records
        protect_inputs(args, self.words)
        if args.encoding:
            try:
                named_encoding(args.encoding)
            except ScrapeError as error:
                raise UsageError(str(error)) from None
        if self.is_paged and not all(map(is_url, self.words)):
            raise UsageError("going on to further pages needs a URL")
        if args.page_step is not None and (args.next or not (args.page_param and args.page_step)):
            raise UsageError("--page-step is how far --page-param moves, and is 1 or more")

    @cached_property
    def fetcher(self) -> Fetcher:
        from .fetching import open_fetcher

        return open_fetcher(self.args, self.words, follows_links=self.is_paged or bool(self.args.detail))

    def call_for(self, url: str) -> Call:
        from .fetching import prepare_call

        return prepare_call(self.fetcher.session, self.args, url)

    def emit(self, read: Reader) -> int:
        """Take all four steps. Returns the exit code."""
        return self.write(self.read_all(read))

    # From words to pages

    def inputs(self, words: list[str]) -> Iterator[Input]:
        """Each source that can be had."""
        for word in words:
            with self.reporting_failure(mask_url(word)):
                loaded = self._load(word)
                if isinstance(loaded, Outcome):
                    self.count_unread(loaded)
                else:
                    yield loaded

    def only_input(self) -> Input:
        """For a command that has one source, and no use for a part of it."""
        if len(self.words) > 1:
            raise UsageError(f"this reads one source, and {len(self.words)} files match")
        loaded = self._load(self.words[0])
        if isinstance(loaded, Outcome):
            raise loaded.error
        return loaded

    def _load(self, word: str) -> Input | Outcome:
        """One source's page; or its outcome, if it was not read."""
        if not is_url(word):
            return Input(word, read_named_file(word), self.args.url, self.args.encoding)
        outcome = self.fetcher.fetch(self.call_for(word), follows_refresh=self.follows_refresh)
        page = outcome.page
        # A login form at the one address that was typed may be just what was wanted.
        if page is None and (self.takes_login or (len(self.words) == 1 and not outcome.is_diverted)):
            page = outcome.login_page
        if page is None:
            return outcome
        if self.args.jobs < 2:  # a tree cannot be sent to another process
            page.give_up_tree()
        return Input(mask_url(word), page.response, self.args.url, self.args.encoding)

    # From pages to batches

    def read_all(self, read: Reader, row_texts: RowTexts | None = None) -> Iterator[Batch]:
        """A batch for each source; or with --next or --page-param, for each page of its list."""
        if self.is_paged:
            for word in self.words:
                yield from self._read_list(word, read, row_texts)
        else:
            yield from self.read_pages(self.inputs(self.words), read)

    def read_pages(self, pages: Iterable[Input], read: Reader) -> Iterator[Batch]:
        empty = []
        for page, get_reading in self._start_reading(pages, read):
            with self.reporting_failure(page.name):
                reading = get_reading()
                if reading.nothing:
                    _note_nothing(page, reading.nothing)
                else:
                    self.languages.add(reading.language)
                if reading.fingerprint:
                    empty.append((page.name, reading.fingerprint))
                yield page.name, reading.records
        if empty:
            from .empty_sources import alike_and_empty

            for outcome in alike_and_empty(empty):
                self.count_unread(outcome)

    def _start_reading(
        self, pages: Iterable[Input], read: Reader
    ) -> Iterator[tuple[Input, Callable[[], _Reading]]]:
        """Each page, with a function that gives its reading. --jobs reads ahead."""
        read_page = partial(_read_source, read, self.args, sum(map(is_url, self.words)) > 1)
        jobs = min(self.args.jobs, len(self.words), 61)  # the most that Windows allows
        if jobs < 2:
            yield from ((page, partial(read_page, page)) for page in pages)
            return
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(jobs) as pool:
            running: deque[tuple[Input, Callable[[], _Reading]]] = deque()
            for page in pages:
                running.append((page, pool.submit(read_page, page).result))
                if len(running) > 4 * jobs:  # so that the pages are not all in memory
                    yield running.popleft()
            yield from running

    def _read_list(self, word: str, read: Reader, row_texts: RowTexts | None) -> Iterator[Batch]:
        """The pager asks for each page's rows, as they tell it whether the list goes on."""
        from ..paging.paginate import PagedList
        from .progress import showing_progress

        args = self.args

        def read_rows(page: Page) -> tuple[Records, list[str] | None]:
            source = Input(mask_url(page.url), page.response, args.url, args.encoding)
            source.page, source.number = page, pages.count + 1
            try:
                records = read(source, args)
            except Nothing as error:
                if not pages.count:
                    _note_nothing(source, error)
                return [], []
            self.languages.add(source.language)
            return records, row_texts(source, records) if row_texts else list(map(repr, records))

        pages = PagedList(
            self.fetcher,
            self.call_for(word),
            way=args.next or None,
            param=args.page_param,
            step=args.page_step,
            max_pages=args.max_pages,
            encoding=args.encoding,
            allow_failures=max(args.allow_failures - len(self.report.failed), 0),
            read_rows=read_rows,
        )
        with showing_progress(lambda: self.report):
            for page, records in pages:
                self.report.done += 1
                yield mask_url(page.url), records
        for outcome in pages.passed_over:
            self.count_unread(outcome)
        if pages.stop.outcome:
            self.report.add(pages.stop.outcome)
        self.closing_lines.append(pages.closing_line)

    # From batches to the output

    def records(self, batches: Iterable[Batch]) -> Iterator[Any]:
        """Every batch's records. They end in IncompleteError if the run is not whole."""
        for name, records in batches:
            for record in records:
                self.report.count_records(1)
                yield record if len(self.words) == 1 else _with_source(name, record)
        self.report.end()
        self.report.require_whole()

    def write(self, batches: Iterable[Batch]) -> int:
        """Returns the exit code."""
        status = emit(self.args, self.records(batches), self.languages)
        self.say_how_it_ended()
        return status

    def say_how_it_ended(self) -> None:
        for stop in self.closing_lines:
            note(stop)
        if self.report.failed and (len(self.words) > 1 or self.args.detail):
            verdict = "as --allow-failures permits" if self.report.whole else "so the run is not whole"
            note(f"{counted(len(self.report.failed), 'page')} failed, {verdict}")

    # What went wrong

    @contextmanager
    def reporting_failure(self, name: str) -> Iterator[None]:
        """An error in this block fails one source, and the run goes on."""
        try:
            yield
        except (UsageError, SelectorError):
            raise  # a mistake in the command would fail every source
        except ScrapeError as error:
            note(_with_name(name, error))
            self.report.add(Outcome(Result.FAILED, name, name, reason=f"parse: {error}"))

    def count_unread(self, outcome: Outcome, linked_from: str | None = None) -> None:
        if linked_from:
            self.report.linked_from[outcome.url] = linked_from
        note(f"{outcome.error}{self.report.whence(outcome.url)}")
        self.report.add(outcome)


def _read_source(read: Reader, args: Args, is_judged: bool, source: Input) -> _Reading:
    """All the work that needs the page's tree. One of several URLs `is_judged`: it may be an error page."""
    records, nothing, fingerprint = [], None, None
    try:
        records = read(source, args)
    except Nothing as error:
        nothing = Nothing(*error.args)  # without the traceback, which holds the tree
    if is_judged and not isinstance(source.source, bytes):
        from ..runs.page import Page
        from .empty_sources import fingerprint_if_empty

        page = Page(source.source)
        if "document" in vars(source):  # the reader has parsed it
            page.document = source.document
        fingerprint = fingerprint_if_empty(page, records, may_be_search=True)
    return _Reading(records, source.language, nothing, fingerprint)


def _note_nothing(page: Input, error: Nothing) -> None:
    """A redirect is the commonest reason that a page is not the one that was meant."""
    message = _with_name(page.name, error)
    if not isinstance(page.source, bytes) and page.source.history:
        message += f"; the page was redirected to {mask_url(page.source.url)}"
    note(message)


def _with_name(name: str, error: ScrapeError) -> str:
    return str(error) if name in str(error)[: len(name) + 20] else f"{name}: {error}"


def _with_source(name: str, record: dict[str, Any]) -> dict[str, Any]:
    return {"source (file or URL)" if "source" in record else "source": name, **record}
