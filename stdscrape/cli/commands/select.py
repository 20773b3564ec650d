"""The `select` command: what a selector finds."""

from ...extract.links import url_resolver
from ...extract.records import attribute_value, is_xpath
from ...jobs.reader import Nothing, Records, nothing_found
from ...runs.page import Page
from ...tree.nodes import Element, Node
from ..command import READING, Args, UsageError, command, option
from ..sources import make_job, run_job


@command(
    "select SOURCE... SELECTOR",
    option("-x --xpath", "the selector is XPath, even if it looks like CSS"),
    option("-a --attr NAME", "print this attribute, not the text"),
    option("--html", "print the markup, not the text"),
    *READING,
)
def run_select(args: Args) -> int:
    """Print what a CSS selector or an XPath expression finds.

    example:
        stdscrape select https://example.org/ 'nav a' --attr href --format lines
        stdscrape select page.html '//table//tr/td[2]'
    """
    if args.attr and args.html:
        raise UsageError("give --attr or --html, not both")
    return run_job(args, make_job(args, args.words[:-1], _selected_rows))


def _selected_rows(args: Args, page: Page) -> Records:
    document, selector = page.document, args.words[-1]
    as_xpath = args.xpath or is_xpath(selector)
    found = document.xpath(selector) if as_xpath else document.select(selector)
    if not isinstance(found, list):
        return [{"value": int(found) if isinstance(found, float) and found.is_integer() else found}]
    if not found:
        raise nothing_found(document, selector, as_xpath=as_xpath)
    if not args.attr:
        if args.html:
            return [{"html": match.html if isinstance(match, Node) else match} for match in found]
        return [{"text": match.text if isinstance(match, Node) else match} for match in found]
    resolve = url_resolver(document)
    values = [attribute_value(match, args.attr, resolve) for match in found if isinstance(match, Element)]
    if all(value is None for value in values):
        raise Nothing(f"{len(found)} match, but none has the attribute {args.attr}")
    return [{args.attr: value} for value in values if value is not None]
