"""The `where` command: from a text that you can see to a selector."""

from ...errors import brief
from ...jobs.reader import Nothing, Records
from ...query.paths import elements_showing, similar_selector
from ...runs.page import Page
from ..command import READING, Args, UsageError, command
from ..sources import make_job, run_job
from ..terminal import note, preview


@command("where SOURCE... TEXT", *READING)
def run_where(args: Args) -> int:
    """Find selectors for some text that you can see on a page.

    `selector` finds that one element. `similar` also finds the others of its list, and
    `matches` says how many that is.

    example:
        stdscrape where https://example.org/shop "Blue teapot"
    """
    if not args.words[-1].strip():
        raise UsageError("the text to look for is empty")
    return run_job(args, make_job(args, args.words[:-1], _where_rows))


def _where_rows(args: Args, page: Page) -> Records:
    document, text = page.document, args.words[-1]
    found = elements_showing(document, text)
    if not found:
        from ...extract.hints import with_cause

        problem = f"no element shows {brief(text)!r}"
        raise Nothing(with_cause(problem, document, elements_showing, text, is_selector=False))
    if len(found) > 10:
        note(f"{len(found)} elements show that text; these are the first 10")
    return [
        {
            "selector": element.css_path,
            "similar": (similar := similar_selector(element)),
            "matches": len(document.select(similar)),
            "text": preview(element.text, 40),
        }
        for element in found[:10]
    ]
