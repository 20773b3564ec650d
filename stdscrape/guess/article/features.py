"""What speaks for and against a block of text. Its score is the sum of each feature times its weight.

There are two looks. The first sees a block and the boxes around it, and gives a belief from 0 to 1
that it is content. The second sees what the first believed of its neighbours, so that a short
heading amid a story stays, and a long sentence amid the menus goes.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from math import log, tanh

from ...tree.nodes import Element
from .boxes import Box

Features = dict[str, float]

# What the words of a class, id or role say of a box. A word counts in the plural too.
_HINT_WORDS = {
    "named content": "main article entry post story body prose markdown richtext rte wysiwyg text description",
    "named question": "faq accordion answer question message",
    "named menu": "nav navbar navigation menu submenu megamenu breadcrumb pagination pager toc tab toolbar skip",
    "named footer": "footer contentinfo copyright legal disclaimer disclosure bottom",
    "named sidebar": "sidebar aside side complementary rail",
    "named related": "related recommended recommendation popular trending similar latest recent prev upsell",
    "named comment": "comment reply",
    "named comment section": "comments commentlist respond disqus kommentare",
    "named promotion": "ad advert advertisement promo sponsor sponsored newsletter subscribe subscription signup cta",
    "named sharing": "share sharing social sharedaddy follow like",
    "named pop-up": "cookie consent gdpr modal popup dialog overlay drawer dropdown tooltip login cart minicart",
    "named byline": "byline meta date tag time",
    "named author": "author bio signature autor",
    "named caption": "caption credit",
    "named control": "filter facet sort search form btn button action",
}
_HINT_OF_WORD = {
    word + ending: hint
    for hint, words in _HINT_WORDS.items()
    for word in words.split()
    for ending in ("", "s")
}
_HINT_OF_TAG = {
    **{name: f"in <{name}>" for name in "article main nav header footer aside form table".split()},
    **dict.fromkeys(["button", "label"], "named control"),
    "figcaption": "named caption",
    "dialog": "named pop-up",
}
GOOD_HINTS = {"named content", "named question", "in <article>", "in <main>", "in <table>"}
SUBHEADINGS = ("h2", "h3", "h4", "h5", "h6")
_KIND_OF_TAG = {**dict.fromkeys(SUBHEADINGS, "is a heading"), "h1": "is a headline", "div": "is loose text"}
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
SENTENCE_ENDS = tuple('.!?:"”。！？')
# Phrases, not words: a recipe for cookies and a lesson in JavaScript are articles.
_SMALL_PRINT = re.compile(
    r"©|uses? cookies|cookie (?:pol|set|pref)|enable javascript|javascript (?:is (?:dis|req)|enabled)"
    r"|rights reserved|privacy pol|newsletter|subscribe|sign (?:up|in)\b|log ?in to|affiliate|datenschutzerkl"
)


def first_look(boxes: list[Box]) -> Iterator[tuple[Box, Features]]:
    """Each block, with what can be seen of it and of the boxes around it."""
    _hand_down_hints(boxes)
    blocks = [box for box in boxes if box.text]
    headline = next((at for at, box in enumerate(blocks) if box.node.name == "h1"), 0)
    story = 0  # with no story before them, comments are a forum's thread
    seen = set()
    for at, box in enumerate(blocks):
        text, parent, outer = box.text, box.parent, box.parent.parent
        features = {
            "is text": 1.0,
            _KIND_OF_TAG.get(box.node.name, "is a paragraph or list"): 1.0,
            "length": log(min(box.size / max(box.blocks, box.items), 600)) / 5,
            "linked": box.linked / len(text),
            "ends a sentence": text.endswith(SENTENCE_ENDS),
            "label and link": box.linked > 15 and ":" in text[:25] and not box.items,
            "small print": len(text) < 400 and bool(_SMALL_PRINT.search(text.lower())),
            "beside a picture": bool(parent.images) and parent.blocks <= 2,
            "in a card": bool(outer.images and outer.links) and outer.blocks <= 6,
            "before the headline": at < headline,
            "said before": text in seen,
        }
        features.update(dict.fromkeys(box.hints, 1.0))
        seen.add(text)
        if "named comment" in features or "named comment section" in features:
            if story < 200:
                features["named comment section"] = 0.0
            features["comment after a story"] = min(1.0, story / 1200)
        elif at >= headline and box.blocks == 1:
            story += box.prose
        yield box, features


def _hand_down_hints(boxes: list[Box]) -> None:
    page = boxes[0]
    known: dict[tuple[str, str], frozenset[str]] = {}  # a page repeats its tags
    for box in boxes:
        node = box.node
        box.hints = box.parent.hints
        if not isinstance(node, Element) or node.name in ("html", "body"):
            continue
        if (hints := known.get((node.name, box.glance))) is None:
            hints = known[node.name, box.glance] = _hints_of(node)
        box.path = hash((box.parent.path, node.name, hints))
        # A box that holds most of the page is not a sidebar, even if its class is "has-sidebar".
        if box.prose > page.prose / 2 and (box.headlines or not page.headlines):
            hints &= GOOD_HINTS
        box.hints |= hints


def _hints_of(tag: Element) -> frozenset[str]:
    names = " ".join(filter(None, map(tag.attrs.get, ("class", "id", "role"))))
    words = map(str.lower, _NAME_WORD.findall(names[:200]))
    return frozenset(filter(None, [_HINT_OF_TAG.get(tag.name), *map(_HINT_OF_WORD.get, words)]))


def second_look(boxes: list[Box]) -> Iterator[tuple[Box, Features]]:
    """Each block, with what the first look's scores say of the page around it."""
    blocks = [box for box in boxes if box.text]
    beliefs = [0.0, *((1 + tanh(box.score / 2)) / 2 for box in blocks), 0.0]
    believed: dict[int, float] = defaultdict(float)  # by path: blocks that are built alike fare alike
    for box in boxes:  # the fit looks more than once
        box.content = 0.0
    for box, belief in zip(blocks, beliefs[1:]):
        box.content = belief * len(box.text)
        believed[box.path] += box.content
    for box in reversed(boxes[1:]):
        box.parent.content += box.content
    total = boxes[0].content + 1
    # The core has the best balance of holding all the content and holding nothing else.
    core = max(reversed(boxes), key=lambda box: box.content / (box.size + total))
    in_core = {core}
    for box in boxes:
        if box.parent in in_core:
            in_core.add(box)
    prose_share = core.prose / core.size  # low in a listing, whose links are its content
    usual_hints = GOOD_HINTS.union(core.hints)
    before = 0.0
    for at, box in enumerate(blocks, 1):
        features = {
            "is a block": 1.0,
            "first score": box.score,
            "block before": beliefs[at - 1],
            "block after": beliefs[at + 1],
            "content in its like": (believed[box.path] / total) ** 0.5,
            "in the core": box in in_core,
            "named unlike the core": 0.0 if box.hints <= usual_hints else prose_share,
            "link beside prose": box.linked / len(box.text) * prose_share,
            "label beside prose": 0.0 if box.prose else prose_share,
            "at the end": (before / total) ** 8,
            "page's content": log(max(total, 2000)) / 10,
        }
        before += beliefs[at] * len(box.text)
        yield box, features
