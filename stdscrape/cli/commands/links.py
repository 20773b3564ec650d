"""The `links` command: a row for each link."""

from ...extract.links import links
from ...jobs.reader import Records, nothing_found
from ...runs.page import Page
from ..command import READING, Args, command
from ..sources import make_job, run_job


@command("links SOURCE...", *READING)
def run_links(args: Args) -> int:
    """List a page's links.

    example:
        stdscrape links https://example.org/ --format jsonl
    """
    return run_job(args, make_job(args, args.words, _link_rows))


def _link_rows(args: Args, page: Page) -> Records:
    if not (found := links(page.document)):
        raise nothing_found(page.document, "a[href]", "no links on this page")
    return [{**vars(link), "rel": " ".join(link.rel)} for link in found]
