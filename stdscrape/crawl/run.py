"""One run of a crawl: take each reply, call its handler, queue its links, store the result.

All of this happens in the thread that iterates over the crawler, so handlers need no locks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..errors import LimitError, ScrapeError
from ..limits import MAX_CRAWL_DEPTH, MAX_PAGE_BYTES, MAX_REDIRECTS, MAX_SITEMAP_NESTING
from ..net.response import Response, http_error, is_redirect, redirect_target
from ..net.session import Session
from ..net.transport import LOG
from ..source import binary_kind
from ..urls import absolute, is_web, mask_url, split_url
from .frontier import Frontier, Job, Scope, url_key
from .page import Page, page_links
from .robots import Robots
from .scheduler import Outcome, Refused, Scheduler, is_text
from .sitemaps import sitemaps_of

if TYPE_CHECKING:
    from .crawler import Crawler, Handler
    from .state import State

_LOOP = Refused("redirect: it leads round in a loop", True)
_RESTARTED = "restarted"  # a step of a redirect that ended in failure
_NOFOLLOW = "nofollow: the site asks that the link not be followed"


class Run:
    def __init__(self, crawler: Crawler, session: Session, state: State | None) -> None:
        self.crawler, self.session, self.state = crawler, session, state
        self.report = crawler.report
        self.frontier = Frontier(
            Scope(crawler.start, crawler.hosts),
            self.report,
            0.0 if session.offline else crawler.delay,
            MAX_CRAWL_DEPTH if crawler.max_depth is None else crawler.max_depth,
        )
        self.scheduler = Scheduler(crawler, session, self.frontier)
        self.redirects: dict[str | None, str] = {}
        self.settled: list[tuple[Job, str | None]] = []  # since the state file was last written

    def records(self) -> Iterator[Any]:
        if self.state:
            self._resume(self.state)
            for record in self.state.records():
                self.report.records += 1
                yield record
        for url in self.crawler.start:
            self.frontier.offer(Job(url, 0))
            if self.crawler.sitemaps:
                self.frontier.offer(Job(split_url(url).origin + "/robots.txt", 0, "site"))
        self._commit([])
        try:
            for job, outcome in self.scheduler.outcomes():
                records = self._commit(self._process(job, outcome))
                self.report.records += len(records)
                yield from records
        finally:
            self.scheduler.workers.close()
        if not self.report.done:
            url, reason = next(iter({**self.report.failed, **self.report.skipped}.items()), ("", ""))
            LOG.warning("the crawl got no page: %s: %s", mask_url(url), reason)

    def _commit(self, records: list[Any]) -> list[Any]:
        changes = [*self.settled, *((job, None) for job in self.frontier.unsaved)]
        self.frontier.unsaved, self.settled = [], []
        return self.state.commit(changes, records) if self.state and changes else records

    def _resume(self, state: State) -> None:
        """What failed, or was held back by a limit, is offered again."""
        unsettled = []
        redirects: dict[str, Job | None] = {}
        for job, outcome in state.jobs():
            if outcome is None:
                unsettled.append(job)
                continue
            if outcome == _RESTARTED:
                continue
            if outcome != _NOFOLLOW:
                self.scheduler.pages_begun += job.kind == "page" and outcome != "redirected"
                # A redirect to another spelling of itself must not hide that one.
                (redirects if outcome == "redirected" else self.frontier.seen)[url_key(job.url)] = None
            self._count(job, outcome)
        for job in unsettled:
            self.frontier.offer(job)
        self.frontier.seen = {**redirects, **self.frontier.seen}
        self.frontier.unsaved = []

    def _count(self, job: Job, outcome: str) -> None:
        if outcome == "redirected":
            self.report.redirected += 1
        elif outcome == "done":
            self.report.done += job.kind == "page"
        else:
            self.report.skipped[job.url] = outcome

    def _process(self, job: Job, outcome: Outcome) -> list[Any]:
        """Settle a job, and return its records."""
        records: list[Any] = []
        result = self._page_or_result(job, outcome)
        if isinstance(result, Page):
            page, result = result, "done"
            try:
                records = self._handle(job, page)
            except ScrapeError as error:
                if error is not page.unreadable:
                    raise  # and the job stays pending
                result = Refused(f"parse: {error}", True)
        self.frontier.settle(job)
        if isinstance(result, Refused):  # not stored as settled, so a later run looks again
            (self.report.failed if result.is_failure else self.report.skipped)[job.url] = result.reason
            if result.is_failure and job.via:  # from the start: the redirect may have been the fault
                self.settled += [(Job(url, job.depth, job.kind), _RESTARTED) for url in (*job.via, job.url)]
                self.settled.append((Job(job.via[0], job.depth, job.kind), None))
        else:
            self._count(job, result)
            self.settled.append((job, result))
        return records

    def _page_or_result(self, job: Job, outcome: Outcome) -> Page | Refused | str:
        if isinstance(outcome, Refused):
            return outcome
        if isinstance(outcome, Robots):
            for url in sitemaps_of(outcome, split_url(job.url).origin):
                self._offer_sitemap(url, 0)
            return Refused(f"robots: {outcome.problem}", True) if outcome.problem else "done"
        if isinstance(outcome, LimitError):
            reason = f"too_large: {_cause(outcome)}"
            # The caller's own, lower limit may be raised for a later run.
            return Refused(reason) if (self.session.max_bytes or MAX_PAGE_BYTES) < MAX_PAGE_BYTES else reason
        if isinstance(outcome, ScrapeError):
            return Refused(f"network: {_cause(outcome)}", True)
        if is_redirect(outcome):
            return self._redirect(job, outcome)
        if job.kind == "sitemap" and outcome.status_code == 404 and job.url.endswith("/sitemap.xml"):
            return "no_sitemap: the site has none at the usual place"
        if outcome.status_code >= 300:
            return Refused(f"http: {_cause(http_error(outcome))}", True)
        try:
            return (
                self._read_sitemap(job, outcome) if job.kind == "sitemap" else self._read_page(job, outcome)
            )
        except ScrapeError as error:
            return Refused(f"parse: {error}", True)

    def _redirect(self, job: Job, response: Response) -> Refused | str:
        try:
            target = split_url(redirect_target(response)).address
        except ScrapeError as error:
            return Refused(f"redirect: {_cause(error)}", True)
        onward = Job(target, job.depth, job.kind, (*job.via, job.url))
        if len(onward.via) > MAX_REDIRECTS:
            return Refused(f"redirect: more than {MAX_REDIRECTS} in a row", True)
        if url_key(target) not in map(url_key, onward.via):
            # The way on may be known already, from a redirect that another link began.
            step: str | None = url_key(target)
            for _ in range(MAX_REDIRECTS):
                if (step := self.redirects.get(step)) == url_key(job.url):
                    return _LOOP
            self.redirects[url_key(job.url)] = url_key(target)
            self.frontier.offer(onward)
        elif onward.via.count(target) < 1 + bool(self.session.cookies):
            # A site may send us back to another spelling, or to the same URL with a cookie.
            self.frontier.enqueue(onward)
            self.frontier.unsaved.append(onward)
        else:
            return _LOOP
        return "redirected"

    def _read_sitemap(self, job: Job, response: Response) -> str:
        from ..feeds.sitemap import parse_sitemap

        for entry in parse_sitemap(response):
            if entry.is_sitemap:
                self._offer_sitemap(entry.url, job.depth + 1)
            elif (url := absolute(None, entry.url)) and self._is_wanted(url):
                self.frontier.offer(Job(url, 0))
        return "done"

    def _offer_sitemap(self, written: str, nesting: int) -> None:
        url = absolute(None, written) or ""
        if nesting > MAX_SITEMAP_NESTING:
            self.report.skipped[url] = f"depth: sitemap indexes nest over {MAX_SITEMAP_NESTING} deep"
        elif is_web(url):
            self.frontier.offer(Job(url, nesting, "sitemap"))

    def _read_page(self, job: Job, response: Response) -> Page | str:
        content = response.content
        if not is_text(response):
            return f"binary: it is {response.headers.text('content-type')}"
        if kind := binary_kind(content) or (b"\0\0\0" in content[:1024] and "not text"):
            return f"binary: it is {kind}"
        page = Page(response, job.depth)
        page.links = page_links(page, self.session.user_agent)  # before a handler edits the tree
        return page

    def _handle(self, job: Job, page: Page) -> list[Any]:
        # A page that has moved keeps the rule of its old URL, if the new one has none but a catch-all.
        rules = [rule for url in (job.url, *reversed(job.via)) if (rule := self.crawler.rule_for(url))]
        rule = next((one for one in rules if one.handler or one.pattern.pattern), None)
        records = _call_handler(rule.handler, page) if rule and rule.handler else []
        seen = self.frontier.seen
        for url, is_nofollow in page.links:
            if seen.get(url, job) is None or not self._is_wanted(url):
                continue
            if not is_nofollow:
                self.frontier.offer(Job(url, job.depth + 1))
            elif url_key(url) not in seen and (url := split_url(url).address) not in self.report.skipped:
                self._count(link := Job(url, job.depth + 1), _NOFOLLOW)
                self.settled.append((link, _NOFOLLOW))
        for url in filter(is_web, page.followed):
            self.frontier.offer(Job(url, job.depth + 1))
        return records

    def _is_wanted(self, url: str) -> bool:
        return is_web(url) and (not self.crawler.rules or bool(self.crawler.rule_for(url.partition("#")[0])))


def _call_handler(handler: Handler, page: Page) -> list[Any]:
    """A handler may yield records, or return one, a list of them, or None."""
    try:
        result = handler(page)
        if isinstance(result, (list, Iterator)):
            return [dict(one) if isinstance(one, Mapping) else one for one in result if one is not None]
        return [] if result is None else [result]
    except Exception as error:
        if error is page.unreadable:
            raise
        place = f"while handling {mask_url(page.url)}"
        if len(error.args) <= 1 and all(isinstance(one, str) for one in error.args):
            error.args = (" ".join([*error.args, f"({place})"]),)
        elif not isinstance(error, (OSError, UnicodeError)):
            error.args += (place,)
        if place in str(error):
            raise
        raise ScrapeError(f"{type(error).__name__}: {error} ({place})") from error


def _cause(error: ScrapeError) -> str:
    """A fetch error's message without the URL that it begins with."""
    return str(error).partition(": ")[2]
