"""The `explain` command: get what a topic needs, and lay out what explain/ says of it."""

import argparse
import logging
import re
from collections.abc import Callable
from html import escape

from ...errors import counted
from ...explain.classroom import classroom_page
from ...explain.lists import explain_list
from ...explain.topics import (
    Explanation,
    explain_charset,
    explain_robots,
    explain_select,
    explain_steps,
    explain_table,
    explain_tokens,
    explain_tree,
    explain_xml,
)
from ...explain.watch import WatchedBuilder
from ...extract.records import is_xpath
from ...extract.tables.reader import tables
from ...jobs.job import is_url
from ...jobs.reader import nothing_found
from ...runs.page import Page
from ...url.masking import mask_url
from ..command import INPUT, NETWORK, ROBOTS_OPTIONS, Args, UsageError, command, option, protect_inputs, whole
from ..layout import aligned
from ..output import emit_text
from ..sources import make_job, only_page
from ..terminal import harmless, note

TOPICS = ["fetch", "charset", "tokens", "tree", "select", "table", "list", "article", "robots"]
_TEXT_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>stdscrape explain {topic}: {source}</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>body {{ font-family: system-ui, sans-serif; overflow-wrap: anywhere }} pre {{ overflow-x: auto }}</style>
<h1>stdscrape explain {topic}</h1>
<p>Source: {source}</p>
<pre>
{text}</pre>
</html>
"""


def _line_range(text: str) -> range:
    found = re.fullmatch(r"([0-9]+)(?:-([0-9]+))?", text)
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        raise argparse.ArgumentTypeError("it is a line or a range of lines, such as 40-60")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


@command(
    "explain TOPIC SOURCE [SELECTOR...]",
    option("--steps", "for tree: each token with its mode, its rule and the stack"),
    option("--lines A-B", "for tokens and tree: only the steps in these lines", type=_line_range),
    option("--html", "for tree: a page that steps through the source, the stack and the tree"),
    option("-o --output FILE", "write to a file; one named .html gets a page"),
    option("-x --xpath", "for select: the selector is XPath"),
    option("-i --index N", "for table and list: which one (default: the main one)", type=whole),
    *ROBOTS_OPTIONS,
    *INPUT,
    *NETWORK,
)
def run_explain(args: Args) -> int:
    """Show the real code at work: fetch, charset, tokens, tree, select, table, list, article or robots.

    fetch    each request and reply, line by line
    charset  each clue to the encoding, and which won
    tokens   the tokens, with their lines and columns
    tree     each repair that the parser makes, and the tree
    select   the matches left after each step of a SELECTOR
    table    why that table was taken, its grid, and which rows are the header
    list     the groups of like elements, their scores, and the fields
    article  each block's score, and why it was kept or left out
    robots   the group, the rules that match, and the winner

    example:
        stdscrape explain tree page.html --steps --lines 40-60
        stdscrape explain tree page.html --html -o tree.html
        stdscrape explain select page.html 'table > tr td.price'
    """
    topic, source = args.words[:2]
    # A browser opens such a file as a page, so what it quotes of the source must be escaped.
    is_page = (args.output or "").lower().endswith((".html", ".htm"))
    _check_usage(args, is_page)
    is_classroom = topic == "tree" and (args.html or is_page)
    protect_inputs(args, [source])
    lines: list[str] = []
    say = lines.append if args.output else lambda line: emit_text(args, line + "\n")
    try:
        if topic == "fetch":
            _explain_fetch(args, source, say)
        else:
            for part in _explanation(args, topic, source, is_classroom):
                say(part if isinstance(part, str) else "".join(aligned(part)).rstrip("\n"))
    finally:
        if lines:  # what led up to a failure is worth having too
            text = "\n".join(lines) + "\n"
            if is_page and not is_classroom:  # that page is escaped already
                name = "standard input" if source == "-" else mask_url(source)
                text = harmless(_TEXT_PAGE.format(topic=topic, source=escape(name), text=escape(text)))
            emit_text(args, text)
            note(f"wrote {args.output}")
    return 0


def _check_usage(args: Args, is_page: bool) -> None:
    topic, _, *rest = args.words
    if topic not in TOPICS:
        raise UsageError(f"there is no topic {topic!r}; choose from {', '.join(TOPICS)}")
    if len(rest) != (1 if topic == "select" else 0):
        raise UsageError("explain select takes a SOURCE and a SELECTOR; the other topics only a SOURCE")
    if args.html and topic != "tree" and not is_page:
        raise UsageError("--html is for explain tree")
    if (args.steps and topic != "tree") or (args.lines and topic not in ("tokens", "tree")):
        raise UsageError("--steps is for explain tree, and --lines for tree and tokens")


def _explanation(args: Args, topic: str, source: str, is_classroom: bool) -> Explanation:
    if topic == "robots":
        from ..fetching import robots_for

        if not is_url(source) and not args.file:
            raise UsageError(
                "explain robots takes the URL of a page; for a saved robots.txt, add --file FILE"
            )
        return explain_robots(*next(robots_for(args, [source])))
    job = make_job(args, [source], follows_refresh=False)
    job.takes_login = True
    page = only_page(job)
    if topic == "charset":
        return explain_charset(page.content, getattr(page.source, "headers", {}), args.encoding)
    if topic in ("tokens", "tree"):
        return _explain_parsing(args, topic, page, is_classroom)
    document = page.document
    if topic == "list":
        return explain_list(document, args.index or 0)
    if topic == "article":
        from ...explain.article import explain_article

        return explain_article(document)
    if topic == "select":
        return explain_select(document, args.words[2], args.xpath or is_xpath(args.words[2]))
    if not (found := tables(document)):
        raise nothing_found(document, "table", "no table on this page")
    return explain_table(document, found, args.index)


def _explain_parsing(args: Args, topic: str, page: Page, is_classroom: bool) -> Explanation:
    text = page.loaded.decoded.text
    if text.strip() and page.document.is_xml:
        if topic == "tokens" or is_classroom or args.steps or args.lines:
            raise UsageError(f"{page.name} is XML, and the steps shown are HTML's; try plain explain tree")
        return explain_xml(page.document)
    watched = WatchedBuilder(text)
    if args.lines and args.lines.start > len(watched.line_starts):
        raise UsageError(f"{page.name} has only {counted(len(watched.line_starts), 'line')}")
    if topic == "tokens":
        return explain_tokens(watched, args.lines)
    if is_classroom:
        return iter([harmless(classroom_page(page.name, watched, args.lines))])
    return explain_steps(watched, args.lines) if args.steps or args.lines else explain_tree(watched)


def _explain_fetch(args: Args, source: str, say: Callable[[str], object]) -> None:
    from ...net.transport import LOG
    from ..fetching import LineHandler

    say("Lines with > were sent, lines with < were received, and *** hides a secret.")
    handler = LineHandler(lambda line: say(("\n" if line.startswith(("* conn", "* reus")) else "") + line))
    handler.addFilter(lambda record: record.getMessage()[0] in "<>*")
    LOG.addHandler(handler)
    LOG.setLevel(logging.DEBUG)
    job = make_job(args, [source])
    response = job.scheduler.fetcher.session._send(job.call_for(source))
    coding = response.headers.get("content-encoding")
    unpacked = f", after undoing {coding}" if coding else ""
    say(f"\nThe body of {mask_url(response.url)} has {counted(len(response.content), 'byte')}{unpacked}.")
