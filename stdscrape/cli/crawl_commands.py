"""The commands robots and crawl."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError
from ..source import read_file
from ..urls import mask_url, split_url
from .command import IGNORE_ROBOTS, MAX_PAGES, NETWORK, OUTPUT, Args, UsageError, command, option, whole
from .output import emit, protect_inputs
from .query_commands import parse_fields
from .terminal import note

if TYPE_CHECKING:
    from ..crawl.crawler import Crawler
    from ..crawl.page import Page
    from ..crawl.robots import Robots

ROBOTS_OPTIONS = [
    option("--agent NAME", "the crawler to ask about (default: ours)"),
    option("--file FILE", "read this robots.txt, not the site's"),
]


@command("robots URL...", *ROBOTS_OPTIONS, *OUTPUT, *NETWORK)
def run_robots(args: Args) -> int:
    """Say whether robots.txt allows a URL, and which line decides.

    example:
        stdscrape robots https://example.org/private/page --agent Googlebot
    """
    from ..crawl.manners import site_delay

    protect_inputs(args, [args.file])
    rows, has_failed = [], False
    for url, robots, agent in robots_for(args, args.words):
        verdict = robots.verdict(agent, url)
        has_failed |= bool(robots.problem)
        rows.append(
            {
                "url": mask_url(url),
                "verdict": "allowed" if verdict.allowed else "disallowed",
                "reason": verdict.reason,
                "delay": site_delay(robots, agent) or None,
            }
        )
    return emit(args, rows) or int(has_failed)


def robots_for(args: Args, words: list[str]) -> Iterator[tuple[str, Robots, str]]:
    """Each URL with its site's rules, and the agent to ask about."""
    from ..crawl.robots import Robots
    from ..net.request import web_url
    from .fetching import full_url, open_session

    session = open_session(args)
    known: dict[str, Robots] = {}
    for word in words:
        url = word if args.file else web_url(full_url(args, word))
        site = args.file or split_url(url).origin
        if site not in known:
            known[site] = Robots(read_file(site)) if args.file else Robots.fetch(url, session=session)
        yield url, known[site], args.agent or session.user_agent


@command(
    "crawl URL...",
    option("--follow REGEX", "follow the links whose URL holds this", action="append", default=[]),
    option("--match REGEX", "take records from the pages whose URL holds this", action="append", default=[]),
    option("--rows SELECTOR", "a record for each of these on a page, not one for the page"),
    option("--field NAME=FIELD", "a column, as in `records`", action="append", default=[]),
    option("--state FILE", "keep progress here, and resume from it"),
    MAX_PAGES,
    option("--max-depth N", "go no more than N links from the start", type=whole),
    option("--host HOST", "crawl this host too", action="append", default=[]),
    option("--sitemaps", "start from the site's sitemaps too"),
    option("--workers N", "requests at once, over all hosts (default: 8)", type=whole, default=8),
    option("--per-host N", "requests at once to one host (default: 1; 4 with no delay)", type=whole),
    IGNORE_ROBOTS,
    *OUTPUT,
    *NETWORK,
)
def run_crawl(args: Args) -> int:
    """Crawl a site politely, and take records from its pages.

    Without --follow it follows every link on the site. Without --match it reads every page that
    it fetches. Without --field it lists each page's URL, status and title.

    example:
        stdscrape crawl https://example.org/ --follow /year/ --match /title/ --field name=h1 -o films.csv
        stdscrape crawl https://example.org/ --state site.db -o pages.jsonl
    """
    protect_inputs(args, [args.state])
    crawler = _make_crawler(args)
    try:
        status = emit(args, _with_progress(crawler))
    except KeyboardInterrupt:
        resume = "run the same command to resume" if args.state else "with --state FILE a crawl can resume"
        left = f"{args.output} was left as it was; " if args.output else ""
        note(f"stopped: {crawler.report}; {left}{resume}")
        return 130
    report = crawler.report
    problems = {**report.failed, **(report.skipped if args.verbose or not report.done else {})}
    for url, reason in list(problems.items())[: None if args.verbose else 20]:
        note(f"{'failed' if url in report.failed else 'skipped'}: {mask_url(url)}: {reason}")
    note(
        f"{report}"
        + "; --verbose lists them"
        * (len(report.skipped) + len(report.failed) > min(len(problems), 20) and not args.verbose)
    )
    if status and report.done:
        note("no page gave a record; check --match and --rows against the list that `crawl URL` prints")
    return status or int(bool(report.failed))


def _make_crawler(args: Args) -> Crawler:
    from ..crawl.crawler import Crawler
    from ..extract.metadata import page_title
    from ..extract.records import records
    from .fetching import full_url, open_session, polite_delay

    fields = parse_fields(args.field) or ({"text": "."} if args.rows else {})
    rows = args.rows or "/*"
    records("", rows, fields)  # a wrong selector is better found before the first request

    def read(page: Page) -> list[dict[str, Any]]:
        if not fields:
            return [
                {
                    "url": page.url,
                    "status": page.response.status_code,
                    "title": page_title(page.document) if page.is_html else None,
                }
            ]
        return [{"url": page.url, **row} for row in records(page.document, rows, fields)]

    crawler = Crawler(
        [full_url(args, word) for word in args.words],
        delay=polite_delay(args),
        workers=args.workers or 1,
        per_host=args.per_host or None,
        max_pages=args.max_pages,
        max_depth=args.max_depth,
        hosts=args.host,
        robots=not args.ignore_robots,
        sitemaps=args.sitemaps,
        state=args.state,
        session=open_session(args, follows_links=True),
    )
    crawler.label = "\n".join([*args.match, args.rows or "", *args.field])
    try:
        for pattern in args.match:
            crawler.on(pattern, read)
        for pattern in args.follow or [""]:
            crawler.on(pattern, None if args.match else read)
        if args.follow and not args.match:
            crawler.on("|".join(re.escape(split_url(url).address) + "$" for url in crawler.start), read)
    except ScrapeError as error:
        raise UsageError(str(error)) from None
    return crawler


def _with_progress(crawler: Crawler) -> Iterator[Any]:
    """The crawl's records. On a terminal a thread redraws a line of counts meanwhile."""
    import threading

    is_over = threading.Event()

    def draw() -> None:
        while not is_over.wait(0.2):
            counts = crawler.report.counts
            line = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "done")
            print(f"\r{line:70}\r", end="", file=sys.stderr, flush=True)
        print(f"\r{'':70}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        thread.start()
    try:
        yield from crawler
    finally:
        is_over.set()
        if thread.ident:
            thread.join()
