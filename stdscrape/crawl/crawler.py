"""`Crawler`: a crawl's settings and rules. run.py carries them out."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cached_property
from typing import TYPE_CHECKING, Any, Union

from ..errors import ScrapeError, SelectorError
from ..files import FilePath
from ..net.request import web_url
from ..net.session import Session
from ..net.transport import LOG
from ..runs.fetcher import Fetcher
from ..runs.report import Report
from ..runs.scope import Scope, url_key
from ..url.login import is_place_for_login
from ..url.masking import mask_url
from ..url.resolve import split_url
from ..values.origin import Origin
from .rules import Handler, Route, Rules
from .run import Run

if TYPE_CHECKING:
    from .state import State

Pattern = Union[str, "re.Pattern[str]"]


class Crawler:
    """Follows the links that match its rules, and yields what their handlers yield.

    Iterating runs the crawl, and `report` then says what happened. It keeps to the start hosts
    and any in `hosts`, leaves out the URLs that match `exclude`, obeys robots.txt, and waits
    `delay` seconds between requests to a host.
    With `state`, a file, it resumes where it stopped, and `replay` then gives the stored records.
    A crawl with more than `allow_failures` failed pages is not whole, and ends in `IncompleteError`.

    >>> crawler = ss.Crawler("http://127.0.0.1:8000/year/2023", delay=0, per_host=1)
    >>> rule = crawler.on(r"/title/\\w+$", lambda page: {"name": page.document.find("h1").text})
    >>> list(crawler), crawler.report.whole
    ([{'name': 'Salt Road'}, {'name': 'Paper Tides'}], True)
    """

    def __init__(
        self,
        start: str | Iterable[str],
        *,
        delay: float = 1.0,
        workers: int = 8,
        per_host: int | None = None,
        max_pages: int | None = None,
        max_depth: int | None = None,
        hosts: str | Iterable[str] | None = None,
        exclude: Pattern | Iterable[Pattern] = (),
        robots: bool = True,
        sitemaps: bool = False,
        state: FilePath | None = None,
        replay: bool = False,
        allow_failures: int = 0,
        session: Session | None = None,
    ) -> None:
        self.start = [web_url(url) for url in ([start] if isinstance(start, str) else start)]
        if not self.start or not delay >= 0 or workers < 1 or (per_host is not None and per_host < 1):
            raise ValueError("a crawl needs a start URL, a delay of 0 or more, and a worker")
        if replay and state is None:
            raise ValueError("replay=True needs the state= to read from")
        self.delay, self.workers, self.per_host = delay, workers, per_host
        self.max_pages, self.max_depth = max_pages, max_depth
        self.hosts = [hosts] if isinstance(hosts, str) else list(hosts or ())
        self.robots, self.sitemaps = robots, sitemaps
        self.state, self.session = state, session
        self.replay, self.allow_failures = replay, allow_failures
        self.rules = Rules()
        self.exclude = [
            _compiled(one) for one in ([exclude] if isinstance(exclude, (str, re.Pattern)) else exclude or ())
        ]
        self.report = Report()
        self.label = ""  # anything else that tells this crawl's state file from another's
        # The rest is for the jobs that are built on a crawl.
        self.folder_of: Callable[[str], str] | None = None  # as in Scope
        self.make_fetcher: Callable[..., Fetcher] = Fetcher
        self.redirects: dict[str, str] = {}  # the final URL of each one that redirected

    def on(self, pattern: Pattern, handler: Handler | None = None) -> Route:
        """Follow the links whose URL holds this regex. As a decorator, it also names the function
        that gets those pages. The first rule that matches a page is the one that gets it."""
        self.rules.append(Route(_compiled(pattern), handler))
        return self.rules[-1]

    @cached_property
    def origin(self) -> Origin:
        """Identifies this crawl, so that `save` can recognise a later run of it."""
        rules = [(rule.pattern.pattern, getattr(rule.handler, "__name__", "")) for rule in self.rules]
        return Origin(repr([rules, self.label]), map(mask_url, self.start))

    def __iter__(self) -> Iterator[Any]:
        """Run the crawl. One that is not whole ends in `IncompleteError`, after its records."""
        yield from self._records()
        self.report.require_whole()
        is_cut = any(reason.startswith("max_pages") for reason in self.report.skipped.values())
        self.origin.has_all_rows = not is_cut and not self.report.failed
        if self.report.skipped and not self.report.done:
            url, reason = next(iter(self.report.skipped.items()))
            LOG.warning("the crawl got no page: %s: %s", mask_url(url), reason)

    def whole_records(self) -> Iterator[Any]:
        """Run the crawl, just as iterating does."""
        return iter(self)

    def _records(self) -> Iterator[Any]:
        self.report = Report()
        with ExitStack() as cleanup:
            session = self.session or cleanup.enter_context(Session())
            for url in self.start:
                session._prepare("GET", url)  # the session learns what the caller named, and any login
            scope = Scope(self.start, self.hosts, self.exclude, self.folder_of)
            fetcher = self.make_fetcher(
                session,
                self.delay,
                self.robots,
                scope=scope,
                per_host=self.per_host or 1,
                allow_failures=self.allow_failures,
            )
            has_login = session._has_login

            def may_need_login(url: str) -> bool:
                """A site has links such as "New issue" that a visitor who never logged in cannot follow."""
                if url_key(url) in scope.starts or self.rules.asks_for_records(url):
                    return False
                return not has_login or is_place_for_login(url)

            fetcher.may_need_login = may_need_login

            def new_run(state: State | None) -> Run:
                run = Run(self, fetcher, scope, state)
                self.report = run.report
                return run

            if self.state is None:
                yield from new_run(None).records()
            else:
                state = cleanup.enter_context(closing(self._open_state(self.state)))
                yield from _replay(state, new_run) if self.replay else _resume_or_restart(state, new_run)

    def _open_state(self, path: FilePath) -> State:
        from .state import State

        if self.replay and not os.path.exists(path):
            raise ScrapeError(f"there is no state to replay at {os.fspath(path)}; run the crawl first")
        return State(path, self.start, [rule.pattern.pattern for rule in self.rules], self.label)

    def __repr__(self) -> str:
        return f"<Crawler of {len(self.start)} start URLs, with {len(self.rules)} rules: {self.report}>"


def add_rules(crawler: Crawler, read: Handler, follow: list[str], match: list[str]) -> None:
    """Follow these links, or else all. Read the pages that match, or else all that are fetched."""
    for pattern in match:
        crawler.on(pattern, read)
    for pattern in follow or [""]:
        crawler.on(pattern, None if match else read)
    if follow and not match:
        crawler.on("|".join(re.escape(split_url(url).address) + "$" for url in crawler.start), read)


def _compiled(pattern: Pattern) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise SelectorError(f"{pattern!r} is not a regular expression: {error}") from None


def _resume_or_restart(state: State, new_run: Callable[[State], Run]) -> Iterator[Any]:
    """Resume the state's pass, or begin a new one if that has no more to do."""
    run = new_run(state)
    has_more = run.resume(state)
    if has_more and state.is_finished is None:
        # Format 1 did not say whether its pending URLs were dead ends. Only trying them shows.
        done_before = run.report.done
        deque(run.records(), maxlen=0)
        has_more = run.report.done > done_before or not run.report.whole
        if has_more:
            run.report.records = 0  # the new ones are among the stored
            yield from run.stored_records(state.records(of_whole_pass=False))
            return
    if not has_more:
        state.begin_pass()
        run = new_run(state)
    yield from run.stored_records(state.records(of_whole_pass=False))
    yield from run.records()


def _replay(state: State, new_run: Callable[[State], Run]) -> Iterator[Any]:
    run = new_run(state)
    is_whole = state.has_whole_pass or not run.resume(state)
    if is_whole:
        run = new_run(state)  # what is pending is no part of the whole pass
    yield from run.stored_records(state.records(of_whole_pass=state.has_whole_pass))
    run.report.has_ended = is_whole
