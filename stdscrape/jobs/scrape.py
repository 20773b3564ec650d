"""`scrape`: the records of a list or a table, from all its pages and all its sources."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ..extract.records import Field
from ..files import FilePath
from ..net.request import web_url
from ..net.session import Session
from ..paging.by_link import NextFinder
from ..paging.paged_list import Paging
from ..runs.fetcher import Fetcher
from ..runs.scheduler import Scheduler
from .job import Job
from .list_reader import ListReader
from .reader import Reader


def scrape(
    sources: FilePath | Iterable[FilePath],
    rows: str | None = None,
    fields: Mapping[str, Field] | None = None,
    *,
    example: Mapping[str, object] | None = None,
    table: int | str | bool | None = None,
    next: bool | str | NextFinder | None = None,
    param: str | None = None,
    step: int | None = None,
    data: Any = None,
    max_pages: int | None = None,
    detail: str | None = None,
    detail_fields: Mapping[str, Field] | None = None,
    session: Session | None = None,
    delay: float = 1.0,
    robots: bool = True,
    allow_failures: int = 0,
) -> Job:
    """A job that yields a dict for each item of a list, in order, and raises `IncompleteError` at the
    end if it did not get them all. It then has a `report`, and the `rows` and `fields` that it used.

    `sources` is a URL or a Path, or a list of them. `rows`, `fields` and `example` are as in `records`, and
    selectors are found if left out; on JSON they are paths. `table` reads a table instead: its index, some text in
    it, or True for the largest.

    `next=True` finds the next page. Otherwise `next`, `param`, `step` and `max_pages` are as in
    `paginate`, as are `session`, `delay` and `robots`. `data` is a form or JSON text to POST.
    `detail` is the field that links to each row's own page, and `detail_fields` are read there.
    Up to `allow_failures` pages may fail.

    >>> len(list(ss.scrape("http://127.0.0.1:8000/shop", next=True, delay=0)))
    7
    """
    listed = [sources] if isinstance(sources, (str, os.PathLike)) else list(sources)
    names = [_url(source) if isinstance(source, str) else os.fspath(source) for source in listed]
    is_paged = bool(next or param)
    if not names or not delay >= 0:
        raise ValueError("scrape needs a source, and a delay of 0 or more")
    if is_paged and not all(isinstance(source, str) for source in listed):
        raise ValueError("going on to further pages needs a URL, not a file")
    if (detail is None) != (detail_fields is None):
        raise ValueError("detail= names each row's link, and detail_fields= what to read there; give both")
    paging = Paging(None if isinstance(next, bool) else next or None, param, step, max_pages)
    paging.check()
    return Job(
        names,
        _reader(rows, fields, example, table, detail),
        lambda: Scheduler(Fetcher(session or Session(), delay, robots, allow_failures=allow_failures)),
        data,
        paging if is_paged else None,
        detail_fields,
        allow_failures,
    )


def _url(source: str) -> str:
    if os.path.isfile(source):
        raise ValueError(f"a str is a URL; for a file, pass Path({source!r})")
    web_url(source)
    return source.strip()


def _reader(
    rows: str | None,
    fields: Mapping[str, Field] | None,
    example: Mapping[str, object] | None,
    table: int | str | None,
    detail: str | None,
) -> Reader:
    if table is None or table is False:
        return ListReader(rows, fields, detail=detail, example=example)
    if rows or fields or example or detail:
        raise ValueError("table= takes the table's own columns; leave out rows, fields, example and detail")
    from .table_reader import TableChooser

    if isinstance(table, str):
        return TableChooser(match=table)
    return TableChooser(None if table is True else table)
