"""Turn the fetching options, which every command shares, into a session and its requests."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator
from urllib.parse import parse_qsl

from ..limits import MAX_BYTES
from ..net.body import with_params
from ..net.response import Response
from ..net.session import Session
from ..net.transport import LOG
from .command import Args, UsageError
from .terminal import note


class LineHandler(logging.Handler):
    """Passes each log message to a function."""

    def __init__(self, write: Callable[[str], object]) -> None:
        super().__init__()
        self.write = write

    def emit(self, record: logging.LogRecord) -> None:
        self.write(record.getMessage())


def open_session(args: Args, follows_links: bool = False) -> Session:
    """With `follows_links`, the delay is left to the crawler, which knows each site's own."""
    if args.offline and not args.cache:
        raise UsageError("--offline needs the --cache FOLDER to read from")
    if not args.timeout:
        raise UsageError("--timeout must be more than 0")
    if not LOG.handlers:
        LOG.addHandler(LineHandler(note))
        LOG.setLevel(logging.INFO if args.verbose else logging.ERROR)
    user, colon, password = (args.auth or "").partition(":")
    return Session(
        headers={name.strip(): value for name, value in _split_all(args.header, ":", "--header")},
        auth=(user, password) if colon else args.auth,
        timeout=args.timeout,
        retries=args.retries,
        delay=0.0 if follows_links else args.delay or 0.0,
        max_bytes=MAX_BYTES if args.max_bytes is None else args.max_bytes,
        cache=args.cache,
        offline=args.offline,
        proxies=args.proxy,
        ca_file=args.ca_file,
    )


def polite_delay(args: Args) -> float:
    return 1.0 if args.delay is None else float(args.delay)


def full_url(args: Args, url: str) -> str:
    return with_params(url, _split_all(args.param, "=", "--param"))


def fetch(session: Session, args: Args, url: str) -> Response:
    url = full_url(args, url)
    if not args.data:
        return session.get(url)
    if len(args.data) == 1 and args.data[0].lstrip().startswith(("{", "[")):
        return session.post(url, data=args.data[0], headers={"Content-Type": "application/json"})
    # As with curl, "a=1&b=2" is a body that is encoded already.
    if len(args.data) == 1 and re.fullmatch(r"[^\s=&]+=[^\s&]*(?:&[^\s=&]+=[^\s&]*)+", args.data[0]):
        return session.post(url, data=parse_qsl(args.data[0], keep_blank_values=True))
    return session.post(url, data=_split_all(args.data, "=", "--data"))


def fetch_pages(session: Session, args: Args, url: str) -> Iterator[Response]:
    from ..crawl.paginate import paginate

    return paginate(
        full_url(args, url),
        next=args.next or None,
        param=args.page_param,
        max_pages=args.max_pages,
        session=session,
        delay=polite_delay(args),
        robots=not args.ignore_robots,
    )


def _split_all(texts: list[str], sign: str, flag: str) -> list[tuple[str, str]]:
    if not all(sign in text for text in texts):  # it may be a secret, so it is not repeated
        raise UsageError(f"{flag} is written NAME{sign}VALUE")
    return [(name, value) for name, _, value in (text.partition(sign) for text in texts)]
