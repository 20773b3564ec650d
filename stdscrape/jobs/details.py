"""Join each row of a list with the page that it links to."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import ParseError, SelectorError
from ..extract.records import Field
from ..runs.error_pages import ErrorPages, Summary, summarize
from ..runs.outcome import Outcome
from ..runs.scheduler import REPEAT, Request
from ..runs.scope import url_key
from ..values.origin import PartlyRead
from .fields import FieldReader
from .list_reader import LINK
from .reader import Batch

if TYPE_CHECKING:
    from .job import Job

_MOST_REMEMBERED = 2000  # pages, to bound memory. Rows that link to one of these share its fetch.


class Detail:
    """One detail page, which several rows may share. `number` is its place in the order of asking."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.values: dict[str, Any] = {}
        self.moved_to: Detail | None = None  # an earlier one, which its URL redirects to


class Row(NamedTuple):
    """A list's record that is waiting for its detail page."""

    list_name: str
    record: dict[str, Any]
    detail: Detail | None


class Details:
    """Adds the detail fields to a list's records. Pages are fetched ahead, and rows keep their order."""

    def __init__(self, job: Job, fields: Mapping[str, Field]) -> None:
        self.job, self.fields = job, FieldReader(fields)
        self.error_pages = ErrorPages()
        self.known: OrderedDict[str, Detail] = OrderedDict()  # by `url_key`
        self.asked: dict[Request, Detail] = {}  # those that have not come yet
        self.count = 0

    def join(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        job, has_rows = self.job, False
        job.scheduler.is_repeat = self._is_repeat
        fetched = job.scheduler.in_order(self._requests(batches))
        for (row, outcome), problem in self.error_pages.judged(self._read(*pair) for pair in fetched):
            has_rows, detail = True, row.detail and (row.detail.moved_to or row.detail)
            if outcome and detail and problem:
                outcome, detail.values = outcome.failed(problem), {}
            if outcome and outcome.reason and outcome.reason != REPEAT:
                job.count_unread(outcome, row.list_name)
            elif outcome:
                job.report.done += 1
            record = {**row.record, **dict.fromkeys(self.fields.fields), **(detail.values if detail else {})}
            is_unread = detail and not detail.values
            yield row.list_name, [PartlyRead(record, self.fields.fields) if is_unread else record]
        if has_rows and not self.count:
            problem = "it finds no URL in any row; give a field such as a@href, and --url for a saved page"
            job.fail("--detail", ParseError(problem))
        self.fields.warn_of_unmatched(job.reader.warn)

    def _requests(self, batches: Iterable[Batch]) -> Iterator[tuple[Row, Request | None]]:
        for name, records in batches:
            for record in records:
                if clash := sorted(self.fields.fields.keys() & record.keys()):
                    raise SelectorError(
                        f"the list has a column {clash[0]} too; give that detail field another name"
                    )
                url, request = record.pop(LINK), None
                if url and url_key(url) not in self.known:
                    self.count, request = self.count + 1, Request(url)
                    self.asked[request] = self.known[url_key(url)] = Detail(self.count)
                    if len(self.known) > _MOST_REMEMBERED:
                        self.known.popitem(last=False)
                yield Row(name, record, self.known[url_key(url)] if url else None), request

    def _is_repeat(self, request: Request, url: str) -> bool:
        """Tell whether a request has been redirected to a page that an earlier row asked for."""
        own, other = self.asked.get(request), self.known.get(url_key(url))
        if own and other and other.number < own.number:
            own.moved_to = other.moved_to or other
        return bool(own and own.moved_to)

    def _read(self, row: Row, outcome: Outcome | None) -> tuple[tuple[Row, Outcome | None], Summary | None]:
        if not outcome or not row.detail:
            return (row, None), None
        del self.asked[next(iter(self.asked))]  # they come in the order of asking
        page, outcome.page, summary = outcome.page, None, None  # the page is not kept while the row waits
        try:
            if page:
                values = self.fields.of_page(page)
                # A shop may send the link of an item that has gone to its list, which has none of the fields.
                if any(values.values()) or url_key(page.url) == url_key(outcome.url):
                    row.detail.values = values
                needs_layout = self.error_pages.needs_layout(outcome.url)
                summary = summarize(outcome.url, page, [values], needs_layout)
        except ParseError as error:
            outcome = outcome.failed(f"parse: {error}")
        return (row, outcome), summary
