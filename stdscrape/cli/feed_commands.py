"""The commands for a site's own lists of its pages: feed and sitemap."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..errors import ParseError, counted
from ..urls import is_web, mask_url
from .command import IGNORE_ROBOTS, READING, Args, command, option
from .inputs import Input, Nothing, Sources, is_url
from .output import emit, output_format
from .terminal import note


@command("feed SOURCE...", option("--full", "print every field of each entry"), *READING)
def run_feed(args: Args) -> int:
    """List the entries of an RSS, Atom or JSON feed.

    Given a web page, it follows the feed that the page advertises.

    example:
        stdscrape feed https://example.org/blog/ --format jsonl
    """
    return _FeedSources(args, args.words).emit(_entry_rows)


class _FeedSources(Sources):
    def pages(self, word: str) -> Iterator[Input]:
        from ..feeds.feed import advertised_feed
        from ..source import read_source

        for page in super().pages(word):
            url = advertised_feed(
                read_source(page.source, self.args.url, None, self.args.encoding, page.name)
            )
            if url is None:
                yield page
                continue
            if not is_web(url):
                raise ParseError(
                    f"{page.name} is an HTML page whose feed is at {url!r}; give the page's address with --url"
                )
            note(f"{page.name} is a web page; following its feed, {mask_url(url)}")
            # The page chose this URL, so it gets credentials only on the origin that was typed.
            call = (
                self.session.prepare("GET", word)
                if is_url(word)
                else self.session.prepare_found(url, frozenset())
            )
            call.url = url
            yield Input(mask_url(url), self.session.send(call), is_followed=True)


def _entry_rows(page: Input, args: Args) -> list[Any]:
    from ..feeds.feed import read_feed

    feed = read_feed(page.load(args))
    for repair in feed.repairs:
        note(f"{page.name}: repaired: {repair}")
    if not feed.entries:
        raise Nothing("the feed has no entries")
    if unread := [one.published_text for one in feed.entries if one.published_text and not one.published]:
        note(f"{page.name}: left {counted(len(unread), 'date')} empty, as unclear: {unread[0]!r}")
    is_brief = output_format(args) == "table" and not args.full
    rows = []
    for entry in feed.entries:
        row: dict[str, Any] = {
            "published": entry.published or entry.updated,
            "title": entry.title,
            "link": entry.link,
        }
        if not is_brief:
            row.update(author=entry.author, id=entry.id, summary=entry.summary)
        if args.full:
            row.update(vars(entry), published=row["published"], summary=entry.summary)
            del row["element"]
        rows.append(row)
    return rows


@command("sitemap SOURCE...", IGNORE_ROBOTS, *READING)
def run_sitemap(args: Args) -> int:
    """List the URLs in a sitemap.

    Given a URL, it follows sitemap indexes; given a bare site, it starts from robots.txt.

    example:
        stdscrape sitemap https://example.org/ -o urls.csv
    """
    sources = Sources(args, args.words)
    if not any(map(is_url, args.words)):
        return sources.emit(_sitemap_rows)
    from ..crawl.sitemaps import walk_sitemap
    from .fetching import full_url, open_session, polite_delay

    def rows() -> Iterator[dict[str, Any]]:
        session = open_session(args, follows_links=True)
        for word in args.words:
            named = {"source": mask_url(word)} if len(args.words) > 1 else {}
            with sources.reporting():
                if not is_url(word):
                    yield from (
                        {**named, **row} for page in sources.pages(word) for row in _sitemap_rows(page, args)
                    )
                    continue
                entries = walk_sitemap(
                    full_url(args, word),
                    session=session,
                    delay=polite_delay(args),
                    robots=not args.ignore_robots,
                )
                yield from ({**named, "url": one.url, "lastmod": one.lastmod} for one in entries)

    status = emit(args, sources.whole(rows()))
    if status and not sources.has_failed:
        note("the sitemap lists no URLs")
    return status or int(sources.has_failed)


def _sitemap_rows(page: Input, args: Args) -> list[Any]:
    from ..feeds.sitemap import parse_sitemap

    entries = parse_sitemap(page.source, url=args.url, encoding=args.encoding)
    if not entries:
        raise Nothing("the sitemap lists no URLs")
    if entries[0].is_sitemap:
        note(f"{page.name} is an index, so these are the URLs of further sitemaps")
    return [{"url": entry.url, "lastmod": entry.lastmod} for entry in entries]
