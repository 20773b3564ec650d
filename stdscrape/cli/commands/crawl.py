"""The `crawl` command: records from a whole site."""

from ...crawl.crawler import Crawler, add_rules
from ...jobs.page_records import PageRecords
from ...runs.report import Report
from ..command import FOLLOWING, MAX_PAGES, OUTPUT, Args, UsageError, command, option, whole
from ..crawling import make_crawler, note_pages, run_mirror
from ..fields import parse_fields
from ..output import emit
from ..progress import with_progress
from ..terminal import note


@command(
    "crawl URL...",
    option("--follow REGEX...", "follow the links whose URL matches"),
    option("--match REGEX...", "take records from the pages whose URL matches"),
    option("--exclude REGEX...", "leave out the URLs that match"),
    option("--rows SELECTOR", "a record for each of these on a page, not one for the page"),
    option("--field NAME=FIELD...", "a column, as in `records`"),
    option("--article", "a record of each page's article: title, author, date and text"),
    option("--markdown", "save each page's main content as a .md file, in the folder that -o names"),
    option("--state FILE", "keep progress here, and resume from it"),
    option("--replay", "give the records that --state holds, with no request"),
    MAX_PAGES,
    option("--max-depth N", "go no more than N links from the start", type=whole),
    option("--host HOST...", "crawl this host too"),
    option("--sitemaps", "start from the site's sitemaps too"),
    option("--workers N", "requests at once, over all hosts (default: 8)", type=whole, default=8),
    option("--per-host N", "requests at once to one host (default: 1; 4 with no delay)", type=whole),
    *OUTPUT,
    *FOLLOWING,
)
def run_crawl(args: Args) -> int:
    """Crawl a site politely, and take records from its pages.

    Without --follow it follows every link on the site. Without --match it reads every page that
    it fetches. Without --field it lists each page's URL, status and title. --markdown keeps to
    the URL's folder, unless there is a --follow.

    example:
        stdscrape crawl https://example.org/ --follow /year/ --match /title/ --field name=h1 -o films.csv
        stdscrape crawl https://example.org/ --state site.db -o pages.jsonl
        stdscrape crawl https://example.org/docs/ --markdown -o docs
    """
    if args.replay and not args.state:
        raise UsageError("--replay needs the --state FILE to read from")
    if args.markdown:
        if not args.output:
            raise UsageError("--markdown writes a file for each page, and needs -o FOLDER")
        if args.article or args.rows or args.field or args.format or args.append:
            raise UsageError("--markdown writes pages, so leave out the options for records, such as --field")
        return run_mirror(args, _make_crawler(args), True, args.follow, args.match)
    if args.article and (args.rows or args.field):
        raise UsageError("--article chooses its own columns; leave out --rows and --field")
    reader = PageRecords(args.rows, parse_fields(args.field), args.article)
    crawler = _make_crawler(args)
    columns = ["--article"] if args.article else args.field
    crawler.label = "\n".join([*args.match, args.rows or "", *columns])
    add_rules(crawler, reader.read, args.follow, args.match)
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
    """Print the pages that need a look, and then the closing line."""
    more = note_pages(report, args)
    if report.done and not report.records:
        advice = "check --match and --rows against the list that `crawl URL` prints"
        if any(reason.startswith("nofollow") for reason in report.skipped.values()):
            advice = "the site marks links as nofollow, which --ignore-robots overrules"
        elif args.article:
            advice = "`explain article URL` shows why a page has no article"
        note(f"no page gave a record; {advice}")
    verdict = "" if report.whole else "the run is not whole: "
    note(f"{verdict}{report}{more}")


def _make_crawler(args: Args) -> Crawler:
    return make_crawler(
        args,
        workers=args.workers or 1,
        per_host=args.per_host or None,
        hosts=args.host,
        sitemaps=args.sitemaps,
        state=args.state,
        replay=args.replay,
    )
