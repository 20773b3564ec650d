"""The `crawl` command: records from a whole site."""

import re
from collections.abc import Callable
from typing import Any

from ...crawl.crawler import Crawler
from ...errors import brief
from ...jobs.page_records import PageRecords
from ...net.request import web_url
from ...runs.page import Page
from ...runs.report import Report
from ...runs.scope import www_forms
from ...url.masking import mask_url
from ...url.resolve import split_url
from ..command import FOLLOWING, MAX_PAGES, OUTPUT, Args, UsageError, command, option, whole
from ..fetching import full_url, open_session, polite_delay
from ..fields import parse_fields
from ..output import emit
from ..progress import with_progress
from ..terminal import note


@command(
    "crawl URL...",
    option("--follow REGEX", "follow the links whose URL holds this", action="append", default=[]),
    option("--match REGEX", "take records from the pages whose URL holds this", action="append", default=[]),
    option("--exclude REGEX", "leave out the URLs that hold this", action="append", default=[]),
    option("--rows SELECTOR", "a record for each of these on a page, not one for the page"),
    option("--field NAME=FIELD", "a column, as in `records`", action="append", default=[]),
    option("--article", "a record of each page's article: title, author, date and text"),
    option("--state FILE", "keep progress here, and resume from it"),
    option("--replay", "give the records that --state holds, with no request"),
    MAX_PAGES,
    option("--max-depth N", "go no more than N links from the start", type=whole),
    option("--host HOST", "crawl this host too", action="append", default=[]),
    option("--sitemaps", "start from the site's sitemaps too"),
    option("--workers N", "requests at once, over all hosts (default: 8)", type=whole, default=8),
    option("--per-host N", "requests at once to one host (default: 1; 4 with no delay)", type=whole),
    *OUTPUT,
    *FOLLOWING,
)
def run_crawl(args: Args) -> int:
    """Crawl a site politely, and take records from its pages.

    Without --follow it follows every link on the site. Without --match it reads every page that
    it fetches. Without --field it lists each page's URL, status and title.

    example:
        stdscrape crawl https://example.org/ --follow /year/ --match /title/ --field name=h1 -o films.csv
        stdscrape crawl https://example.org/ --state site.db -o pages.jsonl
    """
    if args.replay and not args.state:
        raise UsageError("--replay needs the --state FILE to read from")
    if args.article and (args.rows or args.field):
        raise UsageError("--article chooses its own columns; leave out --rows and --field")
    reader = PageRecords(args.rows, parse_fields(args.field), args.article)
    crawler = _make_crawler(args, reader.read)
    records = with_progress(crawler, lambda: crawler.report)  # each run has a new report
    try:
        status = emit(
            args,
            records,
            reader.languages,
            lambda: ["url", *reader.fields.fields] if crawler.report.done else None,
            crawler.origin,
        )
    except KeyboardInterrupt:
        resume = "run the same command to resume" if args.state else "with --state FILE a crawl can resume"
        left = f"{args.output} was left as it was; " if args.output else ""
        note(f"stopped: {crawler.report}; {left}{resume}")
        return 130
    reader.warn_of_unmatched(note)
    _note_report(crawler.report, args)
    return status


def _note_report(report: Report, args: Args) -> None:
    """The pages that need a look, and then the closing line."""
    is_all_wanted = args.verbose or not report.done
    skipped = {url: why for url, why in report.skipped.items() if is_all_wanted or why.startswith("gone")}
    listed = list({**report.failed, **skipped}.items())[: None if args.verbose else 20]
    for url, reason in listed:
        what = "failed" if url in report.failed else "skipped"
        note(f"{what}: {brief(mask_url(url), 300)}: {reason}{report.linked_from_note(url)}")
    if report.done and not report.records:
        advice = "check --match and --rows against the list that `crawl URL` prints"
        if args.article:
            advice = "`explain article URL` shows why a page has no article"
        note(f"no page gave a record; {advice}")
    verdict = "" if report.whole else "the run is not whole: "
    more = "; --verbose lists them" if len(report.skipped) + len(report.failed) > len(listed) else ""
    note(f"{verdict}{report}{more}")


def _make_crawler(args: Args, read: Callable[[Page], Any]) -> Crawler:
    starts = [web_url(full_url(args, word)) for word in args.words]
    crawler = Crawler(
        starts,
        delay=polite_delay(args),
        workers=args.workers or 1,
        per_host=args.per_host or None,
        max_pages=args.max_pages,
        max_depth=args.max_depth,
        hosts=args.host,
        exclude=args.exclude,
        robots=not args.ignore_robots,
        sitemaps=args.sitemaps,
        state=args.state,
        replay=args.replay,
        allow_failures=args.allow_failures,
        session=open_session(args, [*starts, *_www_origins(starts)]),
    )
    columns = ["--article"] if args.article else args.field
    crawler.label = "\n".join([*args.match, args.rows or "", *columns])
    for pattern in args.match:
        crawler.on(pattern, read)
    for pattern in args.follow or [""]:
        crawler.on(pattern, None if args.match else read)
    if args.follow and not args.match:
        crawler.on("|".join(re.escape(split_url(url).address) + "$" for url in crawler.start), read)
    return crawler


def _www_origins(urls: list[str]) -> list[str]:
    """A site's www form is in a crawl's scope, and so gets its login too."""
    return [f"{split_url(url).scheme}://{host}/" for url in urls for host in www_forms(url)]
