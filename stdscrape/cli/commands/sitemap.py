"""The `sitemap` command: the URLs that a site lists."""

from ...feeds.sitemap import parse_sitemap
from ...jobs.feeds import SitemapJob
from ...jobs.reader import Nothing, Records
from ...runs.page import Page
from ..command import IGNORE_ROBOTS, READING, Args, command
from ..sources import make_job, run_job
from ..terminal import note


@command("sitemap SOURCE...", IGNORE_ROBOTS, *READING)
def run_sitemap(args: Args) -> int:
    """List the URLs in a sitemap.

    Given a URL, it follows sitemap indexes; given a bare site, it starts from robots.txt.

    example:
        stdscrape sitemap https://example.org/ -o urls.csv
    """
    return run_job(args, make_job(args, args.words, _sitemap_rows, SitemapJob, follows_links=True))


def _sitemap_rows(args: Args, page: Page) -> Records:
    entries = parse_sitemap(page.source, url=args.url, encoding=args.encoding)
    if not entries:
        raise Nothing("the sitemap lists no URLs")
    if entries[0].is_sitemap:
        note(f"{page.name} is an index, so these are the URLs of further sitemaps")
    return [{"url": entry.url, "lastmod": entry.lastmod} for entry in entries]
