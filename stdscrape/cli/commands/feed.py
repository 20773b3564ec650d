"""The `feed` command: a feed's entries."""

from typing import Any

from ...errors import counted
from ...feeds.feed import read_feed
from ...jobs.feeds import FeedJob
from ...jobs.reader import Nothing, Records
from ...runs.page import Page
from ..command import READING, Args, command, option
from ..output import output_format
from ..sources import make_job, run_job
from ..terminal import note


@command("feed SOURCE...", option("--full", "print every field of each entry"), *READING)
def run_feed(args: Args) -> int:
    """List the entries of an RSS, Atom or JSON feed.

    Given a web page, it follows the feed that the page advertises.

    example:
        stdscrape feed https://example.org/blog/ --format jsonl
    """
    args.typed = False  # its dates are read already, and an id or a title is text even if it is digits
    return run_job(args, make_job(args, args.words, _entry_rows, FeedJob))


def _entry_rows(args: Args, page: Page) -> Records:
    feed = read_feed(page.loaded)
    for repair in feed.repairs:
        note(f"{page.name}: repaired: {repair}")
    if not feed.entries:
        raise Nothing("the feed has no entries")
    unread = [entry.published_text for entry in feed.entries if entry.published_text and not entry.published]
    if unread:
        note(f"{page.name}: left {counted(len(unread), 'date')} empty, as unclear: {unread[0]!r}")
    is_brief = output_format(args) == "table" and not args.full
    rows = []
    for entry in feed.entries:
        published = entry.published or entry.updated
        row: dict[str, Any] = {"published": published, "title": entry.title, "link": entry.link}
        if not is_brief:
            row.update(author=entry.author, id=entry.id, summary=entry.summary)
        if args.full:
            row.update(vars(entry), published=published, summary=entry.summary)
            del row["element"]
        if "id" in args.key:  # RSS lets an entry go without, and feed readers then know it by these
            row["id"] = entry.id or entry.link or entry.title or entry.summary
        rows.append(row)
    return rows
