"""The `records` command: a record for each row of a list."""

from __future__ import annotations

import os
import re

from ...jobs.job import is_url
from ...jobs.list_reader import ListReader
from ..command import PAGING, READING, Args, UsageError, command, option, whole
from ..fields import field_words, parse_fields
from ..retyping import show_command
from ..sources import make_job, run_job
from ..terminal import note

_FIELD_WORD = re.compile(r"([^=\[\]/:(@]+)=(.*)", re.DOTALL)


@command(
    "records SOURCE... [ROWS [NAME=FIELD...]]",
    option("-i --index N", "with no ROWS: which of the page's lists (default: 0, the best)", type=whole),
    option("--example NAME=VALUE...", "a value of one item, as the page shows it; one for each column"),
    option("--detail FIELD", "each row's link to a page of its own, such as a@href or a column's name"),
    option("--field NAME=FIELD...", "a column from that page"),
    *PAGING,
    *READING,
)
def run_records(args: Args) -> int:
    """Print a record for each item of a page's main list, or each element that ROWS selects.

    A FIELD is looked for inside each row, in CSS or XPath: h3 is its text, a@href an attribute,
    and [li] all the matches. On JSON, ROWS and each FIELD are paths, such as author.name.
    What you leave out is found, and printed as a command to keep.

    example:
        stdscrape records https://example.org/shop --next -o items.xlsx
        stdscrape records https://example.org/shop --example name="Blue teapot" --example price=24.00
        stdscrape records https://example.org/shop li.item name=h3 link=a@href --next a.next -o items.xlsx
        stdscrape records https://example.org/shop li.item name=h3 --detail a@href --field isbn=.isbn
    """
    words, rows, written = _sources_rows_and_fields(args.words)
    if rows is not None and args.index is not None:
        raise UsageError("--index chooses among the lists that are found, so it cannot go with ROWS")
    if args.example and (written or args.index is not None):
        raise UsageError(
            "--example finds the list and its fields, so it cannot go with --index or NAME=FIELD"
        )
    if bool(args.detail) != bool(args.field):
        raise UsageError("--detail names each row's link, and --field what to read there; give both")
    if not written:  # each page's guess builds on those before it, which other processes would not know of
        args.jobs = 1
    reader = ListReader(
        rows, parse_fields(written) or None, args.index or 0, args.detail, _example(args.example)
    )
    job = make_job(args, words, reader)
    job.detail_fields = parse_fields(args.field) or None
    return run_job(args, job, lambda: _show_selectors(reader, words, args))


def _sources_rows_and_fields(words: list[str]) -> tuple[list[str], str | None, list[str]]:
    """Split SOURCE... [ROWS [NAME=FIELD...]], working back from the last word."""
    words = list(words)
    fields: list[str] = []
    while len(words) > 1 and _FIELD_WORD.fullmatch(words[-1]) and not os.path.isfile(words[-1]):
        fields.insert(0, words.pop())
    if fields and len(words) == 1:
        raise UsageError("the selector for the rows is missing; it goes before the fields")
    if fields or (len(words) > 1 and not _is_source(words[-1])):
        return words[:-1], words[-1], fields
    return words, None, []


def _example(words: list[str]) -> dict[str, object] | None:
    example: dict[str, object] = {}
    for name, _, value in (word.partition("=") for word in words):
        if not name.strip() or not value.strip() or name.strip() in example:
            raise UsageError(
                'give --example a new name and a value each time, as in --example title="Blue teapot"'
            )
        example[name.strip()] = value
    return example or None


def _show_selectors(reader: ListReader, words: list[str], args: Args) -> None:
    """Print what was found as a command to keep."""
    for found in filter(lambda found: found.fields, reader.found):
        advice = "if that is wrong, add --example NAME=VALUE; to keep it, run:"
        if args.example:
            note("to keep these selectors, run:")
        elif found.choices > 1:
            note(f"took --index {found.index} of {found.choices} lists; {advice}")
        else:
            note(f"guessed the {'list' if found.choices else 'fields'}; {advice}")
        sources = words if len(reader.found) == 1 else found.sources
        show_command(
            "records", [*sources, found.rows, *field_words(found.fields)], args, omit=("--index", "--example")
        )
    if reader.is_json and reader.given_rows is None and reader.rows not in (None, "."):
        note(f"found a list at {reader.rows}")


def _is_source(word: str) -> bool:
    """Tell whether the last word is a source, and not ROWS. An .html file is one even if it is missing."""
    is_named_as_page = re.search(r"(?i)\.[xsm]?html?(?:\.gz)?$", word)
    return word == "-" or is_url(word) or os.path.isfile(word) or bool(is_named_as_page)
