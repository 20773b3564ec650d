"""The `get` command: a reply's bytes, a download, or JSON as rows."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from ...errors import ScrapeError, brief
from ...export.formats import FORMATS
from ...export.rows import UntilShortfall
from ...files import is_device
from ...source import binary_kind
from ..command import PAGING, READING, Args, UsageError, command, option
from ..inputs import Input, Nothing, Records, is_url
from ..output import emit, emit_bytes, emit_text, output_extension
from ..sources import Sources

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
    sources = Sources(args, args.words, follows_refresh=False)
    is_several = len(sources.words) > 1 or sources.is_paged
    file_format = FORMATS.get(output_extension(args))
    if args.format or args.path is not None or args.append or args.typed or (is_several and file_format):
        return sources.emit(_json_rows)
    if args.output and not is_several:
        return _save_reply(sources, args, file_format in ("csv", "tsv", "xlsx", "sqlite"))
    if args.output and not is_device(args.output):
        raise UsageError(
            "several replies do not make one file; for JSON, name one such as rows.jsonl, or else get each by itself"
        )
    is_shown = sys.stdout.isatty() and not args.output
    batches = sources.read_all(_shown_text if is_shown else _content, _reply_texts)
    replies = UntilShortfall(sources.records(batches))
    if is_shown:
        for reply in replies:
            emit_text(args, reply["text"].rstrip("\n") + "\n")
    else:
        emit_bytes(args.output, (reply["content"] for reply in replies))
    sources.say_how_it_ended()
    return 0 if sources.report.whole and sources.report.records else 1


class _IsJson(Exception):
    """A download turned out to be JSON, where the file's name promises rows."""


def _save_reply(sources: Sources, args: Args, is_table: bool) -> int:
    if is_url(args.words[0]) and not (args.data or args.cache or args.max_bytes):
        with suppress(_IsJson):
            _download(sources, args, is_table)
            return 0
    page = sources.only_input()
    if is_table and _starts_as_json(page.content):
        return emit(args, _json_rows(page, args))
    emit_bytes(args.output, [page.content])
    return 0


def _download(sources: Sources, args: Args, is_table: bool) -> None:
    from ...net.download import Download

    download = Download(sources.call_for(args.words[0]), args.output, progress=True)

    def receive(response: Response, pieces: Iterator[bytes]) -> bool:
        first = next(pieces, b"")
        if is_table and response.status_code == 200 and _starts_as_json(first):
            raise _IsJson
        return download.receive(response, chain([first], pieces))

    download.call.stream = receive
    download.run(sources.fetcher.session.send)


def _starts_as_json(content: bytes) -> bool:
    return bool(re.match(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?[0-9.]+\s*,))', content))


def _content(page: Input, args: Args) -> Records:
    return [{"content": page.content}]


def _shown_text(page: Input, args: Args) -> Records:
    if kind := binary_kind(page.content):
        raise ScrapeError(f"{page.name} is {kind}; save it with -o FILE")
    return [{"text": page.loaded.decoded.text}]


def _reply_texts(page: Input, records: Records) -> None:
    """A whole reply is not a row, so the pager is left to find the rows in it."""


def _json_rows(page: Input, args: Args) -> Records:
    from ...values.jsontext import lists_in, read_json

    data = read_json(page.loaded.decoded.text)
    for key in filter(None, (args.path or "").split(".")):
        try:
            data = data[int(key)] if isinstance(data, list) else data[key]
        except (LookupError, TypeError, ValueError):
            there = f"; it has {brief(', '.join(data))}" if isinstance(data, dict) else ""
            problem = f"the JSON has no {key!r} at that place in --path{there}"
            # Later in a list, it is for the pager to say whether that is the end or an error.
            raise (Nothing(problem) if page.number > 1 else ScrapeError(problem)) from None
    if isinstance(data, dict) and args.path is None:
        near = [keys for keys, items in lists_in(data) if len(keys) <= 2 and set(map(type, items)) <= {dict}]
        if near:
            near.reverse()  # into the order in which they are written
            paths = " or ".join(map(".".join, sorted(near, key=len)[:5]))
            raise ScrapeError(f"the JSON is an object, not a list; choose its rows with --path {paths}")
    if not data:
        raise Nothing("the JSON has no rows")
    rows = data if isinstance(data, list) else [data]
    return [row if isinstance(row, dict) else {"value": row} for row in rows]
