"""The `explain` command. explain.py has its topics."""

from __future__ import annotations

from .command import INPUT, NETWORK, Args, UsageError, command, option, whole
from .crawl_commands import ROBOTS_OPTIONS
from .output import emit_text, protect_inputs
from .terminal import note, show


@command(
    "explain TOPIC SOURCE [SELECTOR...]",
    option("--html", "for tree: a page with the source beside the tree"),
    option("-o --output FILE", "write to a file"),
    option("-x --xpath", "for select: the selector is XPath"),
    option("-i --index N", "for table: which one (default: the largest)", type=whole),
    *ROBOTS_OPTIONS,
    *INPUT,
    *NETWORK,
)
def run_explain(args: Args) -> int:
    """Show the real code at work: fetch, charset, tokens, tree, select, table or robots.

    fetch    each request and reply, line by line
    charset  each clue to the encoding, and which won
    tokens   the tokens, with their lines and columns
    tree     each repair that the parser makes, and the tree
    select   the matches left after each step of a SELECTOR
    table    the grid, its spans, and why those rows are the header
    robots   the group, the rules that match, and the winner

    example:
        stdscrape explain tree page.html --html -o tree.html
        stdscrape explain select page.html 'table > tr td.price'
    """
    from .explain import TOPICS

    topic, source, *rest = args.words
    if topic not in TOPICS:
        raise UsageError(f"there is no topic {topic!r}; choose from {', '.join(TOPICS)}")
    if len(rest) != (topic == "select"):
        raise UsageError("explain select takes a SOURCE and a SELECTOR; the other topics only a SOURCE")
    if args.html and topic != "tree":
        raise UsageError("--html is for explain tree")
    protect_inputs(args, [source, args.file])
    lines: list[str] = []
    try:
        TOPICS[topic](args, source, lines.append if args.output else lambda line: show(line + "\n"))
    finally:
        if lines:  # what led up to a failure is worth having too
            emit_text(args, "\n".join(lines) + "\n")
            note(f"wrote {args.output}")
    return 0
