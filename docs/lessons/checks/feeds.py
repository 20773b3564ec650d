"""Chapter 7: `read_feed` beside `ss.parse_feed`, and `script_json` beside `ss.metadata`."""

import importlib

import stdscrape as ss

from . import Case, Step

LINK = "https://example.org/a"
DATE = "2025-05-01T09:00:00Z"


def our_items(text):
    entries = ss.parse_feed(text).entries
    return [{"title": one.title, "link": one.link, "published": one.published_text} for one in entries]


def our_values(text):
    """stdscrape spreads out a script that holds a list, and the chapter keeps it as one value."""
    values = ss.metadata(text).json_ld
    return [values] if ">[" in text else values


def or_refusal(read, text):
    try:
        return read(text)
    except ValueError:
        return "a ValueError"


def step(title, *cases):
    cases = [Case(text, hint=hint) for text, hint in cases]
    return Step(title, "read_feed({!r})", lambda feeds, text: feeds.read_feed(text), our_items, cases)


def rss(*items):
    return "<rss><channel>" + "".join(f"<item>{item}</item>" for item in items) + "</channel></rss>"


def rss_item(title):
    return f"<title>{title}</title><link>{LINK}</link><pubDate>1 May 2025 09:00 GMT</pubDate>"


def atom(entry):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>a</title>{entry}</entry></feed>'


def json_feed(items):
    return f'{{"version": "https://jsonfeed.org/version/1.1", "items": [{items}]}}'


def script(text, kind="application/ld+json"):
    return f'<script type="{kind}">{text}</script>'


STEPS = [
    step(
        "RSS",
        (rss(rss_item("a")), 'Each "channel/item" gives a dict. Its "published" is the text of <pubDate>.'),
        (rss(rss_item("b &amp; c"), rss_item("d")), "Read every item, in order, with ElementTree."),
        (
            rss(f"<image><title>b</title></image>{rss_item('a')}"),
            "A field is a child of the item, not an element further down.",
        ),
        (rss(), "A feed with no items is an empty list."),
    ),
    step(
        "untidy feeds",
        (rss("<title>a</title>"), 'A missing field is None. Give findtext the default "" before you strip.'),
        (rss(f"<title/><link>{LINK}</link>"), "An empty field is None too."),
        (
            rss(f"<title> </title><link>{LINK}</link>"),
            "A field of only white space is empty: strip it first.",
        ),
        (rss(f"<title> a </title><link>\n{LINK}\n</link>"), "Strip the white space around each field."),
        (
            rss("<pubDate>Thu,  1 May 2025 09:00 GMT</pubDate>"),
            "Strip only the ends. The spaces inside a field stay as written.",
        ),
        ('\n<?xml version="1.0"?>' + rss(), "XML allows nothing before <?xml: lstrip the text."),
    ),
    step(
        "Atom",
        (
            atom(f'<link href="{LINK}"/><published>{DATE}</published>'),
            "Put ATOM before every name. The link is the href attribute of <link>, not its text.",
        ),
        (
            atom(f'<link href="{LINK}"/></entry><entry><title>b</title><link href="{LINK}/b"/>'),
            "Read every entry, and look for its fields inside it.",
        ),
    ),
    step(
        "which link?",
        (
            atom(f'<link rel="replies" href="{LINK}/b"/><link href="{LINK}"/>'),
            "Pass over links with another rel.",
        ),
        (atom(f'<link rel="alternate" href="{LINK}"/>'), 'A rel of "alternate" is the same as none.'),
        (atom(f'<link href="{LINK}"/><link href="{LINK}/b"/>'), "Of the links that fit, take the first."),
        (atom(""), "An entry may have no link: that is None."),
    ),
    step(
        "JSON Feed",
        (
            json_feed(f'{{"title": "a", "url": "{LINK}", "date_published": "{DATE}"}}'),
            'Text that begins with "{" is JSON: load it, and read its "items".',
        ),
        (" " + json_feed('{"title": "b"}'), "Strip the text first. Keys may be missing: use dict.get."),
        (json_feed(f'{{"url": "{LINK}"}}'), "The title may be missing too: use dict.get."),
        (json_feed('{"title": "b"}, {"title": "a"}'), "Read every item, in order."),
    ),
    Step(
        "what is no feed",
        "read_feed({!r})",
        lambda feeds, text: or_refusal(feeds.read_feed, text),
        lambda text: or_refusal(our_items, text),
        [
            Case("<html><p>Down</p></html>", hint="Raise ValueError if the root is neither RSS nor Atom."),
            Case(
                "<error>Down</error>", hint="Test for the two roots that you know. Any other is a ValueError."
            ),
        ],
    ),
    Step(
        "JSON in scripts",
        "script_json(parse({!r}))",
        lambda feeds, text: feeds.script_json(importlib.import_module("tree").parse(text)),
        our_values,
        [
            Case(
                script('{"a": 1}'),
                hint="Select the scripts, with the type in quotes, and json.loads the text of each.",
            ),
            Case(script('{"a": 1}', "module") + script('{"b": 2}'), hint="Only that one type counts."),
            Case(script('{"a": "b  c"}'), hint="text() squeezes spaces. Join the script's children."),
            Case(script('{"a": 1}') + script('{"b": 2}'), hint="Read every such script, in order."),
            Case(
                script('[{"a": 1}, {"b": 2}]'),
                hint="Each script gives one value, even if that is a list: append it.",
            ),
            Case(script("oops") + script('{"b": 2}'), hint="Catch ValueError, and go on to the next script."),
            Case(
                script("") + script('{"b": 2}'),
                hint="An empty script has no children, and is broken JSON: skip it.",
            ),
        ],
    ),
]
