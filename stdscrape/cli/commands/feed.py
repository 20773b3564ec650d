"""The `feed` command: a feed's entries."""

from collections.abc import Iterator
from typing import Any

from ...errors import ParseError, counted
from ...feeds.feed import advertised_feed, read_feed
from ...url.masking import mask_url
from ...url.resolve import is_web
from ..command import READING, Args, command, option
from ..inputs import Input, Nothing, Records
from ..output import output_format
from ..sources import Sources
from ..terminal import note


@command("feed SOURCE...", option("--full", "print every field of each entry"), *READING)
def run_feed(args: Args) -> int:
    """List the entries of an RSS, Atom or JSON feed.

    Given a web page, it follows the feed that the page advertises.

    example:
        stdscrape feed https://example.org/blog/ --format jsonl
    """
    args.typed = False  # its dates are read already, and an id or a title is text even if it is digits
    sources = Sources(args, args.words)
    return sources.write(sources.read_pages(_feeds(sources), _entry_rows))


def _feeds(sources: Sources) -> Iterator[Input]:
    """Each source; or for a web page, the feed that it advertises."""
    for page in sources.inputs(sources.words):
        with sources.reporting_failure(page.name):
            url = advertised_feed(page.loaded)
            if url is None:
                yield page
                continue
            if not is_web(url):
                raise ParseError(
                    f"{page.name} is an HTML page whose feed is at {url!r}; give the page's address with --url"
                )
            note(f"{page.name} is a web page; following its feed, {mask_url(url)}")
            outcome = sources.fetcher.fetch(sources.fetcher.session.prepare_found(url))
            if outcome.page:
                yield Input(mask_url(url), outcome.page.response, None, page.encoding)
            else:
                sources.count_unread(outcome)


def _entry_rows(page: Input, args: Args) -> Records:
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
        if args.key == "id":  # RSS lets an entry go without, and feed readers then know it by these
            row["id"] = entry.id or entry.link or entry.title or entry.summary
        rows.append(row)
    return rows
