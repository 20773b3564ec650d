"""What speaks for and against a block of text. Its score is the sum of each feature times its weight.

Blocks are scored twice. The first look sees a block and the boxes around it, and gives the probability
that it is content. The second also sees the probabilities of the block's neighbours, so that a short
heading amid a story stays, and a long sentence amid the menus goes.

The weights are fitted to labelled pages. The numbers in this file are not: they are round ones that
bring each feature to about the range from 0 to 1, or say roughly what "short" means, in characters.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import log, tanh

from ...extract.metadata import page_description
from ...tree.display import HEADINGS
from ...tree.nodes import Element
from .boxes import Box

Features = dict[str, float]

# What the words of a class, id or role say of a box. A word counts in the plural too.
_HINT_WORDS = {
    "named content": "main article entry post story body prose markdown richtext rte wysiwyg text description",
    "named question": "faq accordion collapsible answer question message",
    "named menu": "nav navbar navigation menu submenu megamenu breadcrumb pagination pager toc tab toolbar skip",
    "named footer": "footer contentinfo copyright legal disclaimer disclosure bottom",
    "named sidebar": "sidebar aside side complementary rail",
    "named related": "related recommended recommendation popular trending similar latest recent prev upsell"
    " teaser excerpt",
    "named comment": "comment reply",
    "named comment section": "comments commentlist respond disqus kommentare",
    "named promotion": "ad advert advertisement sponsor sponsored promo banner"
    " newsletter subscribe subscription signup cta",
    "named review": "review testimonial",
    "named slides": "carousel slider swiper",
    "named consent": "cookie consent gdpr",
    "named sharing": "share sharing social sharedaddy follow like",
    "named pop-up": "modal popup dialog overlay drawer dropdown tooltip login cart minicart",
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
_ONWARD = re.compile(
    r"related|also like|more (?:from|stories|news|articles)|recommended|comments?\b|reviews|popular|latest"
    r"|recent|read (?:more|next|on|also)|similar|customers|about the author|testimon|trending"
    r"|kommentar|ähnlich|weitere|mehr zum"
)


def _leads_away(heading: Box) -> bool:
    """Whether a heading is like "Related stories" or "Comments", over what is not the article."""
    return heading.node.name != "h1" and len(heading.text) < 50 and bool(_ONWARD.search(heading.text.lower()))


def first_look(boxes: list[Box]) -> Iterator[tuple[Box, Features]]:
    """Each block, with what can be seen of it and of the boxes around it."""
    _hand_down_hints(boxes)
    blocks = [box for box in boxes if box.text]
    headline = next((at for at, box in enumerate(blocks) if box.node.name == "h1"), 0)
    story = 0  # with no story before them, comments are a forum's thread
    seen = set()
    is_led_away = False
    # A page's description is often its first lines. Words of up to three letters say little.
    description = page_description(boxes[0].node) or ""
    described = {word for word in description.lower().split() if len(word) > 3}
    for at, box in enumerate(blocks):
        text, parent, outer = box.text, box.parent, box.parent.parent
        opening = text[:400].lower()
        if box.node.name in HEADINGS:
            is_led_away = _leads_away(box)
        features = {
            "is text": 1.0,
            _KIND_OF_TAG.get(box.node.name, "is a paragraph or list"): 1.0,
            "length": log(min(box.size / max(box.blocks, box.items), 600)) / 5,
            "linked": box.linked / len(text),
            "ends a sentence": text.endswith(SENTENCE_ENDS),
            "label and link": box.linked > 15 and ":" in text[:25] and not box.items,
            "small print": len(text) < 400 and bool(_SMALL_PRINT.search(opening)),
            "beside a picture": bool(parent.images) and parent.blocks <= 2,
            "in a card": bool(outer.images and outer.links) and outer.blocks <= 6,
            "before the headline": at < headline,
            "said before" if box.prose else "label said before": text in seen,
            "under a heading that leads away": is_led_away,
        }
        if described and len(text) > 20:
            shared = described.intersection(opening.split())
            features["like the description"] = len(shared) / (len(described) + 1)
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
    """Give each box the hints of its own tag, and those of the boxes around it."""
    page = boxes[0]
    known: dict[tuple[str, str], frozenset[str]] = {}  # by start tag, as a page repeats those
    for box in boxes:
        node = box.node
        box.hints = box.parent.hints
        if not isinstance(node, Element) or node.name in ("html", "body"):
            continue
        if (hints := known.get((node.name, box.glance))) is None:
            names = " ".join(filter(None, map(node.attrs.get, ("class", "id", "role"))))
            hints = known[node.name, box.glance] = _hints_of(node.name, names[:200])
        box.path = hash((box.parent.path, node.name, hints))
        # A box that holds most of the page is not a sidebar, even if its class is "has-sidebar".
        if box.prose > page.prose / 2 and (box.headlines or not page.headlines):
            hints &= GOOD_HINTS
        if hints:
            box.hints |= hints


@lru_cache(maxsize=4096)  # a site's pages repeat their classes
def _hints_of(tag: str, names: str) -> frozenset[str]:
    """The hints in a tag's name, and in the words of its class, id and role."""
    words = map(str.lower, _NAME_WORD.findall(names))
    return frozenset(filter(None, [_HINT_OF_TAG.get(tag), *map(_HINT_OF_WORD.get, words)]))


def second_look(boxes: list[Box]) -> Iterator[tuple[Box, Features]]:
    """Each block, with what the first look's scores say of the page around it."""
    blocks = [box for box in boxes if box.text]
    # The logistic function turns a score into the chance of being content. Beyond the page's ends it is 0.
    chances = [0.0, *((1 + tanh(box.score / 2)) / 2 for box in blocks), 0.0]
    by_path: dict[int, float] = defaultdict(float)  # blocks that are built alike fare alike
    by_parent: dict[Box, float] = defaultdict(float)  # a story's paragraphs stand side by side
    for box in boxes:  # the fit looks more than once
        box.content = 0.0
    for box, chance in zip(blocks, chances[1:]):
        box.content = chance * len(box.text)
        by_path[box.path] += box.content
        by_parent[box.parent] += box.content
    for box in reversed(boxes[1:]):
        box.parent.content += box.content
    total = boxes[0].content + 1
    longest_run = max(by_parent.values()) + 1
    alike = Counter(box.path for box in blocks)
    core, in_core = _core_of(boxes)
    prose_share = core.prose / core.size  # low in a listing, whose links are its content
    usual_hints = GOOD_HINTS.union(core.hints)
    of_the_page = {
        "is a block": 1.0,
        "page's content": log(max(total, 2000)) / 10,
        "page has no long story": 1 / (1 + longest_run / 1000),
    }
    before = 0.0
    for at, box in enumerate(blocks, 1):
        features = {
            **of_the_page,
            "first score": box.score,
            "block before": chances[at - 1],
            "block after": chances[at + 1],
            "content in its like": (by_path[box.path] / total) ** 0.5,
            "content beside it": (by_parent[box.parent] / longest_run) ** 0.5,
            "one of many alike": log(alike[box.path]) / 4,
            "in the core": box in in_core,
            "named unlike the core": 0.0 if box.hints <= usual_hints else prose_share,
            "label beside prose": 0.0 if box.prose else prose_share,
            "at the end": (before / total) ** 8,
        }
        before += chances[at] * len(box.text)
        yield box, features


def _core_of(boxes: list[Box]) -> tuple[Box, set[Box]]:
    """The box with the best balance of holding all the content and nothing else, and the boxes in it."""
    total = boxes[0].content + 1
    core = max(reversed(boxes), key=lambda box: box.content / (box.size + total))
    inside = {core}
    for box in boxes:
        if box.parent in inside:
            inside.add(box)
    return core, inside
