"""The `download` command: files into a folder, under their own names."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace

from ...errors import LimitError, ScrapeError, counted
from ...extract.links import image_url, url_resolver
from ...extract.records import attribute_value, is_xpath, query, split_attribute
from ...net.folder import Folder
from ...net.request import Call, web_url
from ...net.response import Response
from ...runs.fetcher import Fetcher
from ...runs.outcome import Outcome, Result
from ...url.masking import mask_url
from ...url.resolve import is_web
from ..command import FOLLOWING, PAGE_OPTIONS, Args, UsageError, command, option
from ..fetching import full_url, polite_delay
from ..inputs import Input, Nothing, Records, nothing_found
from ..sources import Sources
from ..terminal import note


@command(
    "download SOURCE...",
    option("-o --output FOLDER", "where to save the files", required=True),
    option("--links SELECTOR", "save what these links or images lead to, and not the sources"),
    *PAGE_OPTIONS,
    *FOLLOWING,
)
def run_download(args: Args) -> int:
    """Save files into a folder, under their own names.

    No file is replaced, and a rerun fetches only what is missing.

    example:
        stdscrape download https://example.org/reports --links 'a[href$=".pdf"]' -o reports
        stdscrape download @urls.txt -o files
    """
    if not args.output:
        raise UsageError("-o names the folder to save into; for standard output, use `get`")
    sources = Sources(args, args.words)
    folder, report, fetcher = Folder(args.output), sources.report, sources.fetcher
    if args.links:
        fetcher = Fetcher(
            fetcher.session, polite_delay(args), not args.ignore_robots, allow_failures=args.allow_failures
        )
    had = 0
    for call in _file_calls(sources):
        if folder.find(call.url):
            had += 1
        elif unsaved := _save_file(fetcher, folder, call, args.max_bytes):
            sources.count_unread(unsaved)
        else:
            report.done += 1
            if sys.stderr.isatty():
                note(f"{report.done:,}: {folder.find(call.url)}")
    report.end()
    others = {"there already": had, "skipped": len(report.skipped), "failed": len(report.failed)}
    counts = "".join(f", {count:,} {what}" for what, count in others.items() if count)
    verdict = "" if report.whole else ", so the run is not whole; run it again for the rest"
    note(f"saved {counted(report.done, 'file')} to {args.output}{counts}{verdict}")
    return 0 if report.whole and report.done + had else 1


def _file_calls(sources: Sources) -> Iterator[Call]:
    """A URL that was typed may get credentials. One that a page chose wins no trust."""
    args, session = sources.args, sources.fetcher.session
    if args.links:
        for _, urls in sources.read_all(_file_links):
            yield from map(session.prepare_found, urls)
        return
    for word in dict.fromkeys(sources.words):
        with sources.reporting_failure(mask_url(word)):
            yield session.prepare("GET", full_url(args, web_url(word)))


def _file_links(page: Input, args: Args) -> Records:
    document, (selector, attribute) = page.document, split_attribute(args.links)
    resolve, elements = url_resolver(document), query(document, selector)
    if not elements:
        raise nothing_found(document, selector, as_xpath=is_xpath(selector))
    urls = []
    for element in elements:
        if element.name == "img" and not attribute:
            written = image_url(element, resolve)
        else:
            written = attribute_value(element, attribute or ("href" if "href" in element else "src"), resolve)
        if written and (url := resolve(written)) and is_web(url):
            urls.append(url.partition("#")[0])
    if not urls:
        raise Nothing(
            "no match has an http or https link; select the <a> itself, or give a saved page's --url"
        )
    return list(dict.fromkeys(urls))


def _save_file(fetcher: Fetcher, folder: Folder, call: Call, max_bytes: int | None) -> Outcome | None:
    """Returns the outcome only if the file was not saved."""
    download = folder.start(call, progress=True)
    outcome = Outcome(Result.READ, call.url, call.url)

    def watch(done: int, total: int | None) -> None:
        if max_bytes and (total or done) > max_bytes:
            raise LimitError(f"{mask_url(call.url)}: the file is over {max_bytes:,} bytes; raise max_bytes")
        if download.bar and (total or done) > 1e6:  # for a small file, its line is enough
            download.bar(done, total)

    def send(call: Call) -> Response:
        nonlocal outcome
        download.reply = None
        outcome = fetcher.fetch(replace(call, max_bytes=max_bytes or call.max_bytes), follows_refresh=False)
        if outcome.cause or not download.reply:
            raise outcome.error
        outcome = Outcome(Result.READ, call.url, outcome.landed)  # it need not be a page, to be the file
        return download.reply

    download.progress = watch
    try:
        folder.finish(download, send)
    except ScrapeError as error:
        return outcome.failed(f"network: {error}", error) if outcome.result is Result.READ else outcome
    return None
