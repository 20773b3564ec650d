"""The `get` command: a reply's bytes, a download, or JSON as rows."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..errors import ScrapeError, brief
from ..source import binary_kind
from .command import PAGING, READING, Args, command, option
from .inputs import Input, Nothing, Sources, is_url
from .output import emit_bytes
from .terminal import show


@command("get SOURCE...", option("--path A.B.0", "where in the JSON the list of rows is"), *PAGING, *READING)
def run_get(args: Args) -> int:
    """Print or save a reply as it came, or turn JSON into rows.

    With -o, a download resumes if it was cut off. With --format or --path, the reply is read as
    a JSON list of objects.

    example:
        stdscrape get https://example.org/big.zip -o big.zip
        stdscrape get https://example.org/api --path data.items --page-param page --format csv
    """
    sources = Sources(args, args.words)
    if args.format or args.path is not None:
        return sources.emit(_json_rows)
    is_plain = len(args.words) == 1 and not (sources.is_paged or args.data or args.cache or args.max_bytes)
    is_device = bool(args.output) and os.path.exists(args.output) and not os.path.isfile(args.output)
    if args.output and is_plain and is_url(args.words[0]) and not is_device:
        from .fetching import full_url

        sources.session.download(full_url(args, args.words[0]), args.output, progress=True)
        return 0
    if sys.stdout.isatty() and not args.output:
        for page in sources.inputs():
            if kind := binary_kind(page.content):
                raise ScrapeError(f"{page.name} is {kind}; save it with -o FILE")
            show(page.load(args).decoded.text.rstrip("\n") + "\n")
    elif args.output:
        if contents := list(sources.whole(page.content for page in sources.inputs())):
            emit_bytes(args, contents)
    else:
        emit_bytes(args, (page.content for page in sources.inputs()))
    return int(sources.has_failed)


def _json_rows(page: Input, args: Args) -> list[Any]:
    from ..jsontext import read_json

    data = read_json(page.load(args).decoded.text)
    for key in filter(None, (args.path or "").split(".")):
        try:
            data = data[int(key)] if isinstance(data, list) else data[key]
        except (LookupError, TypeError, ValueError):
            there = f"; it has {brief(', '.join(data))}" if isinstance(data, dict) else ""
            raise ScrapeError(f"the JSON has no {key!r} at that place in --path{there}") from None
    if isinstance(data, dict) and args.path is None:
        holders = [("", data), *((f"{key}.", one) for key, one in data.items() if isinstance(one, dict))]
        paths = [
            prefix + key
            for prefix, holder in holders
            for key, one in holder.items()
            if isinstance(one, list) and all(isinstance(item, dict) for item in one)
        ]
        if paths:
            raise ScrapeError(
                f"the JSON is an object, not a list; choose its rows with --path {' or '.join(paths[:5])}"
            )
    if not data:
        raise Nothing("the JSON has no rows")
    rows = data if isinstance(data, list) else [data]
    return [row if isinstance(row, dict) else {"value": row} for row in rows]
