"""Turn a command's words and options into a `Job`, and write out what that gives."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..encoding.charset import named_encoding
from ..errors import ScrapeError, counted
from ..jobs.job import Job, is_url
from ..jobs.reader import FunctionReader, Reader, Records
from ..runs.page import Page
from ..source import read_file
from ..url.masking import mask_url
from .command import Args, UsageError, protect_inputs, split_pairs
from .output import emit
from .terminal import note

if TYPE_CHECKING:
    from ..runs.scheduler import Scheduler

PageFunction = Callable[[Args, Page], Records]  # gives a page's records, or raises Nothing


def make_job(
    args: Args,
    words: list[str],
    reader: Reader | PageFunction = lambda args, page: [],
    kind: type[Job] = Job,
    follows_links: bool = False,
    follows_refresh: bool = True,
) -> Job:
    """Build the job for these sources. If it follows links, as paging does, it obeys robots.txt and waits."""
    if not isinstance(reader, Reader):
        recipe = [getattr(reader, "__name__", ""), *(word for word in args.words if word not in words)]
        reader = FunctionReader(partial(reader, args), recipe)
    reader.warn = reader.tell = note
    sources = [name for word in words for name in expand_wildcards(word)]
    is_paged = args.next is not None or bool(args.page_param)
    protect_inputs(args, sources)
    _check_options(args, is_paged and not all(map(is_url, sources)))

    def open_scheduler() -> Scheduler:
        from .fetching import open_session, scheduler_for

        session = open_session(args, sources)
        scheduler = scheduler_for(args, session, follows_links or is_paged or bool(args.detail))
        scheduler.fetcher.follows_refresh, scheduler.fetcher.encoding = follows_refresh, args.encoding
        return scheduler

    job = kind(sources, reader, open_scheduler, allow_failures=args.allow_failures, processes=args.jobs)
    job.url, job.encoding, job.file_reader = args.url, args.encoding, read_named_file
    job.params, job.data = split_pairs(args.param, "=", "--param"), _body(args.data)
    if is_paged:
        from ..paging.paged_list import Paging

        job.paging = Paging(args.next or None, args.page_param, args.page_step, args.max_pages)
    return job


def _check_options(args: Args, pages_a_file: bool) -> None:
    try:
        named_encoding(args.encoding or "utf-8")
    except ScrapeError as error:
        raise UsageError(str(error)) from None
    if pages_a_file:
        raise UsageError("--next and --page-param need a URL, not a file")
    if args.page_step is not None and (args.next or not (args.page_param and args.page_step)):
        raise UsageError("--page-step is how far --page-param moves, and is 1 or more")


def _body(words: list[str]) -> str | list[tuple[str, str]] | None:
    """Read --data, which is either a form's fields one by one, or a whole body: JSON, or a=1&b=2."""
    if len(words) == 1 and re.match(r"\s*[{\[]|[^\s=&]+=[^\s&]*(?:&[^\s=&]+=[^\s&]*)+$", words[0]):
        return words[0]
    return split_pairs(words, "=", "--data") or None


def only_page(job: Job) -> Page:
    if len(job.sources) > 1:
        raise UsageError(f"this reads one source, and {len(job.sources)} files match")
    return job.only_page()


def run_job(args: Args, job: Job, before_the_end: Callable[[], None] = lambda: None) -> int:
    """Write a job's records, and say how it ended. Returns the exit code."""
    records = iter(job)
    if job.paging or job.detail_fields:
        from .progress import with_progress

        records = with_progress(records, lambda: job.report)
    try:
        status = emit(
            args,
            records,
            job.languages,
            lambda: list(job.fields or ()) if job.is_really_empty else None,
            job.origin,
            lambda: sum(end.pages for end in job.endings),
        )
    finally:
        before_the_end()
    # The line about the -o file has counted the pages, which is enough for a list that ended as usual.
    say_how_it_ended(job, is_brief=bool(args.output) and status == 0 and not args.verbose)
    return status


def say_how_it_ended(job: Job, is_brief: bool = False) -> None:
    for end in job.endings:
        if not (is_brief and end.is_routine):
            note(end.message)
    if job.report.failed and (len(job.sources) > 1 or job.detail_fields):
        verdict = "as --allow-failures permits" if job.report.whole else "so the run is not whole"
        note(f"{counted(len(job.report.failed), 'page')} failed, {verdict}")


def expand_wildcards(word: str) -> list[str]:
    """Return the files that a source such as *.html means on Windows, where the shell leaves that to us."""
    if sys.platform != "win32" or is_url(word) or os.path.exists(word):
        return [word]
    from glob import glob

    return sorted(glob(word.replace("[", "[[]"))) or [word]  # there, only * and ? are wild


def read_named_file(word: str) -> bytes:
    if word == "-":
        return sys.stdin.buffer.read()
    if not os.path.exists(word) and re.match(r"(?:\S+@)?(?:localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/]|$)", word):
        if not re.fullmatch(r"(?i)[^/]+\.(?:x?html?|xml|json|rss|atom|txt|xls|gz|mht(?:ml)?)", word):
            shown = mask_url(word)
            raise ScrapeError(f"{shown}: no such file; if it is a URL, it needs a scheme: https://{shown}")
    return read_file(word)
