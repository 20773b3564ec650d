"""What `crawl` and `download --recursive` share: making the crawler, and saying how its run went."""

from __future__ import annotations

import gc
from typing import Any

from ..crawl.crawler import Crawler
from ..errors import IncompleteError, brief, counted
from ..net.request import web_url
from ..runs.report import Report
from ..runs.scope import www_forms
from ..url.masking import mask_url
from ..url.resolve import split_url
from .command import Args
from .fetching import full_url, open_session, polite_delay
from .progress import with_progress
from .terminal import note


def make_crawler(args: Args, **options: Any) -> Crawler:
    starts = [web_url(full_url(args, word)) for word in args.words]
    # A site's www form is in a crawl's scope, and so gets its login too.
    origins = [f"{split_url(url).scheme}://{host}/" for url in starts for host in www_forms(url)]
    return Crawler(
        starts,
        delay=polite_delay(args),
        max_pages=args.max_pages,
        max_depth=args.max_depth,
        exclude=args.exclude,
        robots=not args.ignore_robots,
        allow_failures=args.allow_failures,
        session=open_session(args, [*starts, *origins]),
        **options,
    )


def note_pages(report: Report, args: Args) -> str:
    """List the pages that need a look. Returns the words to end the closing line with."""
    is_all_wanted = args.verbose or not report.done
    skipped = {url: why for url, why in report.skipped.items() if is_all_wanted or why.startswith("gone")}
    listed = list({**report.failed, **skipped}.items())[: None if args.verbose else 20]
    for url, reason in listed:
        what = "failed" if url in report.failed else "skipped"
        note(f"{what}: {brief(mask_url(url), 300)}: {reason}{report.linked_from_note(url)}")
    return "; --verbose lists them" if len(report.skipped) + len(report.failed) > len(listed) else ""


def run_mirror(args: Args, crawler: Crawler, markdown: bool, follow: list[str], match: list[str]) -> int:
    from ..jobs.mirror import Mirror

    job = Mirror(crawler, args.output, markdown, follow, match)
    status, verdict = 0, ""
    # The collector would search each page's tree many times as it grows, for a fifth of the run's time.
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 3, 3)
    try:
        job.run(lambda records: with_progress(records, lambda: crawler.report))
    except IncompleteError:
        status, verdict = 1, ", so the run is not whole; run it again for the rest"
    except KeyboardInterrupt:
        status, verdict = 130, ", and was stopped; run it again for the rest"
    finally:
        gc.set_threshold(*thresholds)
    report, more = crawler.report, note_pages(crawler.report, args)
    counts = [f"{job.site.unchanged:,} unchanged"] if job.site.unchanged else []
    saved = f"saved {counted(job.site.saved, 'file')} to {args.output}"
    note(", ".join([saved, *counts, *report.unread()]) + verdict + more)
    return status or (0 if report.records else 1)
