"""Turn the fetching options, which every command shares, into a session and its requests."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from ..net.body import with_params
from ..net.request import DEFAULT_MAX_BYTES, web_url
from ..net.session import Session
from ..net.transport import LOG
from ..runs.fetcher import Fetcher
from ..runs.scheduler import Scheduler
from ..source import read_file
from ..url.resolve import absolute, is_web, split_url
from .command import Args, UsageError, split_pairs
from .terminal import note

if TYPE_CHECKING:
    from ..runs.robots import Robots


class LineHandler(logging.Handler):
    """Passes each log message to a function."""

    def __init__(self, write: Callable[[str], object]) -> None:
        super().__init__()
        self.write = write

    def emit(self, record: logging.LogRecord) -> None:
        self.write(record.getMessage())


def open_session(args: Args, urls: Iterable[str]) -> Session:
    """Build the session that the options describe. Only the sites of `urls` get its credentials."""
    if args.offline and not args.cache:
        raise UsageError("--offline needs the --cache FOLDER to read from")
    if args.reuse and not args.cache:
        raise UsageError("--reuse needs the --cache FOLDER to keep pages in")
    if not args.timeout:
        raise UsageError("--timeout must be more than 0")
    if not LOG.handlers:
        LOG.addHandler(LineHandler(note))
        LOG.setLevel(logging.INFO if args.verbose else logging.WARNING)
    user, colon, password = (args.auth or "").partition(":")
    return Session(
        headers={name.strip(): value for name, value in split_pairs(args.header, ":", "--header")},
        auth=(user, password) if colon else args.auth,
        trust=[url for url in urls if is_web(absolute(None, url) or "")],
        timeout=args.timeout,
        retries=args.retries,
        delay=args.delay or 0.0,
        max_bytes=DEFAULT_MAX_BYTES if args.max_bytes is None else args.max_bytes,
        cache=args.cache,
        offline=args.offline,
        reuse=args.reuse,
        cookies=args.cookies,
        proxies=args.proxy,
        ca_file=args.ca_file,
    )


def scheduler_for(args: Args, session: Session, follows_links: bool) -> Scheduler:
    """Build a job's scheduler. Only a job that follows links obeys robots.txt and waits by default.

    A host gets one request at a time, unless --delay is 0.
    """
    delay = polite_delay(args) if follows_links else 0.0
    obeys_robots = follows_links and not args.ignore_robots
    fetcher = Fetcher(session, delay, obeys_robots, allow_failures=args.allow_failures)
    return Scheduler(fetcher, per_host=None if args.delay == 0 else 1)


def polite_delay(args: Args) -> float:
    return 1.0 if args.delay is None else float(args.delay)


def full_url(args: Args, url: str) -> str:
    return with_params(url, split_pairs(args.param, "=", "--param"))


def robots_for(args: Args, words: list[str]) -> Iterator[tuple[str, Robots, str]]:
    """Yield each URL with its site's rules, and the agent to ask about."""
    from ..runs.robots import Robots

    session = open_session(args, words)
    known: dict[str, Robots] = {}
    for word in words:
        url = word if args.file else web_url(full_url(args, word))
        site = args.file or split_url(url).origin
        if site not in known:
            known[site] = Robots(read_file(site)) if args.file else Robots.fetch(url, session=session)
        yield url, known[site], args.agent or session.user_agent
