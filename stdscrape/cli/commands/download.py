"""The `download` command: files into a folder, under their own names."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing

from ...errors import ScrapeError, counted
from ...jobs.download import download_files, file_links, linked_call
from ...jobs.job import Job
from ...net.folder import Folder
from ...net.request import Call, web_url
from ...runs.outcome import Outcome
from ...url.masking import mask_url
from ..command import FOLLOWING, PAGE_OPTIONS, Args, UsageError, command, option, whole
from ..fetching import scheduler_for
from ..sources import make_job
from ..terminal import note


@command(
    "download SOURCE...",
    option("-o --output FOLDER", "where to save the files", required=True),
    option("--links SELECTOR", "save what these links or images lead to, and not the sources"),
    option("-r --recursive", "save every file below the URL, under its own path"),
    option("--exclude REGEX...", "with --recursive, leave out the URLs that match"),
    option("--max-depth N", "with --recursive, go no more than N links from the start", type=whole),
    option("--max-pages N", "with --recursive, stop after N files and index pages", type=whole),
    *PAGE_OPTIONS,
    *FOLLOWING,
)
def run_download(args: Args) -> int:
    """Save files into a folder, under their own names.

    No file is replaced, and a rerun fetches only what is missing. With --recursive, a rerun
    also replaces the files that have changed on the server.

    example:
        stdscrape download https://example.org/reports --links 'a[href$=".pdf"]' -o reports
        stdscrape download @urls.txt -o files
        stdscrape download https://example.org/pub/ --recursive -o files
    """
    if not args.output:
        raise UsageError("-o names the folder to save into; for standard output, use `get`")
    if args.recursive:
        from ..crawling import make_crawler, run_mirror

        if args.links:
            raise UsageError("--recursive follows every link; leave out --links, or narrow it with --exclude")
        return run_mirror(args, make_crawler(args), False, [], [])
    if args.exclude or args.max_depth is not None or args.max_pages is not None:
        raise UsageError("--exclude, --max-depth and --max-pages need --recursive")
    job = make_job(args, args.words, lambda args, page: file_links(page, args.links))
    session = job.scheduler.fetcher.session
    scheduler, calls = job.scheduler, _named_calls(job)
    if args.links:  # a URL that a page chose wins no trust, and waits for robots.txt
        links = [record for _, records in job.batches() for record in records]
        scheduler = scheduler_for(args, session, follows_links=True)
        calls = (linked_call(session, link["url"], link["page"]) for link in links)
    report, saved, had = job.report, 0, 0
    with closing(scheduler):
        for result in download_files(scheduler, Folder(args.output), calls, args.max_bytes):
            if isinstance(result, Outcome):
                job.count_unread(result)
            elif result is None:
                had += 1
            else:
                saved += 1
                if sys.stderr.isatty():
                    note(f"{saved:,}: {result}")
    report.has_ended = True
    others = {"there already": had, "skipped": len(report.skipped), "failed": len(report.failed)}
    counts = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    verdict = "" if report.whole else ", so the run is not whole; run it again for the rest"
    note(f"saved {counted(saved, 'file')} to {args.output}{counts}{verdict}")
    return 0 if report.whole and saved + had else 1


def _named_calls(job: Job) -> Iterator[Call]:
    for source in job.sources:
        try:
            yield job.call_for(web_url(source))
        except ScrapeError as error:
            job.fail(mask_url(source), error)
