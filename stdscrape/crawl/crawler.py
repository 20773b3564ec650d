"""`Crawler`: a crawl's settings and rules. run.py carries them out."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import ScrapeError
from ..files import FilePath
from ..net.request import web_url
from ..net.session import Session
from .frontier import url_key
from .page import Page
from .report import Report
from .run import Run

Handler = Callable[[Page], Any]
_Handler = TypeVar("_Handler", bound=Handler)


@dataclass(repr=False)
class Route:
    """A rule from URL pattern to handler. Calling it, as a decorator does, sets the handler."""

    pattern: re.Pattern[str]
    handler: Handler | None = None

    def __call__(self, handler: _Handler) -> _Handler:
        self.handler = handler
        return handler

    def __repr__(self) -> str:
        return f"<Rule {self.pattern.pattern}>"


class Crawler:
    """Follows the links that match its rules, and yields what their handlers yield.

    Iterating runs the crawl, and `report` then says what happened. It keeps to the start hosts
    and any in `hosts`, obeys robots.txt, and leaves `delay` seconds between requests to a host.
    With `state`, a file, it resumes where it stopped.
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
        robots: bool = True,
        sitemaps: bool = False,
        state: FilePath | None = None,
        session: Session | None = None,
    ) -> None:
        self.start = [web_url(url) for url in ([start] if isinstance(start, str) else start)]
        if not self.start or not delay >= 0 or workers < 1 or (per_host is not None and per_host < 1):
            raise ValueError("a crawl needs a start URL, a delay of 0 or more, and a worker")
        self.delay, self.workers, self.per_host = delay, workers, per_host
        self.max_pages, self.max_depth = max_pages, max_depth
        self.hosts = [hosts] if isinstance(hosts, str) else list(hosts or ())
        self.robots, self.sitemaps = robots, sitemaps
        self.state, self.session = state, session
        self.rules: list[Route] = []
        self.report = Report()
        self.label = ""  # anything else that tells this crawl's state file from another's

    def on(self, pattern: str | re.Pattern[str], handler: Handler | None = None) -> Route:
        """Follow the links whose URL holds this regex. As a decorator, it also names the function
        that gets those pages. The first rule that matches a page is the one that gets it."""
        try:
            self.rules.append(Route(re.compile(pattern), handler))
        except re.error as error:
            raise ScrapeError(f"{pattern!r} is not a regular expression: {error}") from None
        return self.rules[-1]

    def rule_for(self, url: str) -> Route | None:
        for rule in self.rules:
            if rule.pattern.search(url):
                return rule
        return None

    def __iter__(self) -> Iterator[Any]:
        self.report = Report()
        with ExitStack() as cleanup:
            session = self.session or cleanup.enter_context(Session())
            state = None
            if self.state is not None:
                from .state import State

                patterns = [rule.pattern.pattern for rule in self.rules]
                identity = json.dumps([sorted(map(url_key, self.start)), patterns, self.label])
                state = cleanup.enter_context(closing(State(self.state, identity)))
            yield from Run(self, session, state).records()

    def __repr__(self) -> str:
        return f"<Crawler of {len(self.start)} start URLs, with {len(self.rules)} rules: {self.report}>"
