"""The `get` command: a reply's bytes, a download, or JSON as rows."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from ...errors import ScrapeError
from ...export.formats import FORMATS
from ...export.rows import UntilShortfall
from ...files import is_device
from ...jobs.job import Job, is_url
from ...jobs.json_reader import JsonReader
from ...jobs.reader import FunctionReader, Reader, Records
from ...runs.page import Page, starts_as_json
from ...source import binary_kind
from ..command import PAGING, READING, Args, UsageError, command, option
from ..output import emit, emit_bytes, emit_text, output_extension
from ..sources import make_job, only_page, run_job, say_how_it_ended

if TYPE_CHECKING:
    from ...net.response import Response


@command("get SOURCE...", option("--path A.B.0", "where in the JSON the list of rows is"), *PAGING, *READING)
def run_get(args: Args) -> int:
    """Print or save a reply as it came, or turn JSON into rows.

    With -o, a download resumes if it was cut off. With --format or --path, the reply is read as
    a JSON list of objects.

    example:
        stdscrape get https://example.org/big.zip -o big.zip
        stdscrape get https://example.org/api --path data.items --page-param page --format csv
        stdscrape get https://example.org/api --path items --next links.next -o items.csv
    """
    args.typed = bool(args.typed or (args.decimal and args.typed is None))  # JSON tells 7 from "7" by itself
    job = make_job(args, args.words, JsonReader(args.path, guesses=False), follows_refresh=False)
    is_several = len(job.sources) > 1 or job.paging
    file_format = FORMATS.get(output_extension(args))
    if args.format or args.path is not None or args.append or args.typed or (is_several and file_format):
        return run_job(args, job)
    if args.output and not is_several:
        return _save_reply(job, args, file_format in ("csv", "tsv", "xlsx", "sqlite"))
    if args.output and not is_device(args.output):
        raise UsageError(
            "several replies do not make one file; use `download`, or for JSON rows -o rows.jsonl"
        )
    return _write_replies(args)


def _write_replies(args: Args) -> int:
    reader: Reader = FunctionReader(_whole_page)
    if args.next is not None or args.page_param:
        from ...jobs.paginate import WholePages

        reader = WholePages(bool(args.page_param))
    job = make_job(args, args.words, reader, follows_refresh=False)
    pages = (record["page"] for record in UntilShortfall(job))
    if sys.stdout.isatty() and not args.output:
        for page in pages:
            if kind := binary_kind(page.content):
                raise ScrapeError(f"{page.name} is {kind}; save it with -o FILE")
            emit_text(args, page.loaded.decoded.text.rstrip("\n") + "\n")
    else:
        emit_bytes(args.output, (page.content for page in pages))
    say_how_it_ended(job)
    return 0 if job.report.whole and job.report.records else 1


def _whole_page(page: Page) -> Records:
    return [{"page": page}]


class _IsJson(Exception):
    """A download turned out to be JSON, where the file's name promises rows."""


def _save_reply(job: Job, args: Args, is_table: bool) -> int:
    if is_url(args.words[0]) and not (args.data or args.cache or args.max_bytes):
        with suppress(_IsJson):
            _download(job, args, is_table)
            return 0
    from ...net.file_types import refuse_false_workbook, refuse_wrong_content

    page = only_page(job)
    if is_table and starts_as_json(page.content):
        return emit(args, job.reader.read(page, is_first=True).records)
    if isinstance(page.source, bytes):
        refuse_false_workbook(args.output, page.name, page.content)
    else:
        refuse_wrong_content(args.output, page.source, page.content)
    emit_bytes(args.output, [page.content])
    return 0


def _download(job: Job, args: Args, is_table: bool) -> None:
    from ...net.download import Download

    download = Download(job.call_for(args.words[0]), args.output, progress=True)

    def receive(response: Response, pieces: Iterator[bytes]) -> bool:
        first = next(pieces, b"")
        if is_table and response.status_code == 200 and starts_as_json(first):
            raise _IsJson
        return download.receive(response, chain([first], pieces))

    download.call.stream = receive
    download.run(job.scheduler.fetcher.session._send)
