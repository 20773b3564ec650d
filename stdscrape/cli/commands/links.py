"""The `links` command: a row for each link."""

from ...extract.links import links
from ..command import READING, Args, command
from ..inputs import Input, Records, nothing_found
from ..sources import Sources


@command("links SOURCE...", *READING)
def run_links(args: Args) -> int:
    """List a page's links.

    example:
        stdscrape links https://example.org/ --format jsonl
    """
    return Sources(args, args.words).emit(_link_rows)


def _link_rows(page: Input, args: Args) -> Records:
    if not (found := links(page.document)):
        raise nothing_found(page.document, "a[href]", "no links on this page")
    return [{**vars(link), "rel": " ".join(link.rel)} for link in found]
