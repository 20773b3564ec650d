"""`mirror`: a site, or a part of one, as files in a folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ..crawl.crawler import Crawler
from ..files import FilePath, locked
from ..runs.report import Report
from .file_tree import FileTree

if TYPE_CHECKING:
    from .site_files import SiteFiles
    from .site_markdown import SiteMarkdown


def mirror(
    url: str | Iterable[str],
    folder: FilePath,
    *,
    markdown: bool = False,
    follow: str | Iterable[str] = (),
    match: str | Iterable[str] = (),
    **options: Any,
) -> Report:
    """Save every file below `url` in `folder`, under its own path. A rerun fetches only what has changed.

    With `markdown`, save each page's main content as a .md file instead. `follow` is then a regex for
    the links to follow anywhere on the site, and `match` one for the pages to save.
    It takes a `Crawler`'s keywords. A run that is not whole keeps what it got, and raises `IncompleteError`.

    >>> ss.mirror("http://127.0.0.1:8000/guide/", "manual", markdown=True, delay=0).records
    3
    """
    patterns = [[given] if isinstance(given, str) else list(given) for given in (follow, match)]
    job = Mirror(Crawler(url, **options), folder, markdown, *patterns)
    job.run()
    return job.crawler.report


class Mirror:
    """Runs a crawler, and saves what it finds through `site`."""

    def __init__(
        self, crawler: Crawler, folder: FilePath, markdown: bool, follow: list[str], match: list[str]
    ) -> None:
        if not markdown and (follow or match):
            raise ValueError("follow= and match= go with markdown=True; to leave files out, use exclude=")
        self.crawler, self.tree = crawler, FileTree(folder, crawler.start[0], "md" if markdown else "")
        self.site: SiteFiles | SiteMarkdown
        if markdown:
            from .site_markdown import SiteMarkdown

            self.site = SiteMarkdown(crawler, self.tree, follow, match)
        else:
            from .site_files import SiteFiles

            self.site = SiteFiles(crawler, self.tree)

    def run(self, watch: Callable[[Iterable[Any]], Iterable[Any]] = iter) -> None:
        """Crawl and save. The crawl's records pass through `watch`, which may show progress."""
        try:
            with locked(self.tree.index):
                self.site.save(watch(self.crawler))
        finally:
            self.crawler.report.records = self.site.saved + self.site.unchanged
