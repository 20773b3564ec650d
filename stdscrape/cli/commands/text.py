"""The `text` command: what a reader sees, plain or as Markdown."""

from ...jobs.reader import Records, nothing_found
from ...runs.page import Page
from ..command import READING, Args, command, option
from ..prose import emit_prose, wants_markdown


@command(
    "text SOURCE...",
    option("--markdown", "keep headings, lists, links and tables, as Markdown"),
    option("--select CSS", "only the parts that match"),
    *READING,
)
def run_text(args: Args) -> int:
    """Print the text that a reader sees.

    example:
        stdscrape text https://example.org/post --select article --markdown -o post.md
    """
    return emit_prose(args, _text_rows)


def _text_rows(args: Args, page: Page) -> Records:
    parts = page.document.select(args.select) if args.select else [page.document]
    if wants_markdown(args):
        from ...extract.markdown.blocks import markdown

        text = "\n\n".join(filter(None, map(markdown, parts)))
    else:
        text = "\n".join(filter(None, (part.text for part in parts)))
    if not text:
        raise nothing_found(page.document, args.select or "p", "no text on this page")
    return [{"text": text}]
