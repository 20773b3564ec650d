"""The `article` command: a page's main content."""

from ...errors import ParseError
from ...extract.hints import likely_cause
from ...extract.markdown.inline import escape_markdown
from ...guess.article.reader import NO_ARTICLE, article, article_record
from ...jobs.reader import Nothing, Records
from ...runs.page import Page
from ..command import READING, Args, command, option
from ..prose import emit_prose, wants_markdown, wants_records


@command(
    "article SOURCE...", option("--markdown", "keep headings, lists, links and tables, as Markdown"), *READING
)
def run_article(args: Args) -> int:
    """Print a page's main content, without its menus, adverts and footers.

    As records, such as with -f json or -o FILE.csv, it gives the title, author and date too.

    example:
        stdscrape article https://example.org/post -o post.md
    """
    return emit_prose(args, _article_rows)


def _article_rows(args: Args, page: Page) -> Records:
    try:
        found = article(page.document)
    except ParseError:
        cause = likely_cause(page.document) or "`text` prints all that it has"
        raise Nothing(f"{NO_ARTICLE}; {cause}") from None
    as_markdown = wants_markdown(args)
    if wants_records(args):
        return [article_record(found, as_markdown)]
    heading = found.title and ("# " + escape_markdown(found.title) if as_markdown else found.title)
    body = found.markdown if as_markdown else found.text
    return [{"text": f"{heading}\n\n{body}" if heading else body}]
