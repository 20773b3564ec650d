"""Which blocks are the article: those that score above zero, with a few rules that no score overrules.

The lengths here are in characters. They are round numbers, set by reading pages and not fitted.
"""

from __future__ import annotations

import re
from operator import mul

from ...tree.display import HEADINGS
from .body import nodes_around
from .boxes import LISTS, Box
from .byline import heading_text
from .features import GOOD_HINTS, SENTENCE_ENDS, SUBHEADINGS, Features, first_look, second_look
from .weights import FEATURE_WEIGHTS

_NOTICE = re.compile(
    r"(?i)uses? cookies|cookies.{0,120}(?:personali[sz]|advertis|werbung|consent|einwillig)"
    r"|(?:enable|requires?|turn on) javascript|javascript (?:is (?:dis|req)|enabled|must)|loading(?:\.\.\.|…)"
    r"|(?:please|must be|must|need to) (?:log|sign)(?:g?ed)? ?in\b|(?:log|sign) ?in to (?:continue|read|view|your)"
)
_ADVERT_LABELS = ("advertisement", "anzeige", "werbung", "publicité", "publicidad", "pubblicità")
_SOURCES = r"(?i)(?:documents|downloads|attachments|references|sources|quellen|dokumente):?$"
_FILE_LINK = r"(?i)\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|epub|zip)(?:$|[?#])"
_IN_COMMENTS = "named comment section"
_NEVER_KEPT = -10.0  # a score that no neighbour's can make up for


def score_of(features: Features) -> float:
    score: float = sum(map(mul, map(FEATURE_WEIGHTS.__getitem__, features), features.values()))
    return score


def chosen_blocks(boxes: list[Box], title: str | None) -> list[Box]:
    """Score the blocks, and give those of the article's body: none if there is no article."""
    if not boxes:
        return []
    blocks = [box for box in boxes if box.text]
    _score(boxes)
    stories = {box.parent for box in blocks if box.node.name == "p" and box.score > 0 and box.prose}
    cited = _cited_links(blocks, stories)
    _overrule_scores(blocks, stories, cited)
    kept = [box for box in blocks if box.score > 0 and not _is_never_body(box, title)]
    # A story does not end in a heading, nor in links to others. But a list that outweighs it is a listing.
    unlinked = sum(len(box.text) - box.linked for box in kept)
    while kept and kept[-1] not in cited:
        last = kept[-1]
        if last.node.name not in SUBHEADINGS and not (_is_all_links(last) and last.links < unlinked):
            break
        kept.pop()
    body = [box for box in kept if box.node.name not in HEADINGS]
    return kept if _has_something_to_read(body) and not _is_notice(body, blocks) else []


def with_gaps_filled(boxes: list[Box], kept: list[Box], title: str | None) -> list[Box]:
    """Add the blocks between the kept ones, except links, captions and boilerplate.

    A copy of a page needs its short values, such as a ticket's status, though a story reads better without them.
    """
    around_kept, plain_hints = nodes_around(kept), kept[0].hints | GOOD_HINTS
    chosen, captions = set(kept), set()
    for box in boxes[boxes.index(kept[0]) : boxes.index(kept[-1])]:
        if box.parent in captions or (box.images and box.node not in around_kept):
            captions.add(box)  # `copy_with` keeps such a box's picture only if its text is left out
        elif box.text and box.links < box.size / 2 and not _is_never_body(box, title):
            if box.hints.issubset(plain_hints):  # no class names it as a menu, an advert or the like
                chosen.add(box)
    return [box for box in boxes if box in chosen]


def _score(boxes: list[Box]) -> None:
    """Give each block its score."""
    # A consent panel has more prose than a short story, so outside the page's main part it is ruled out.
    has_main = any(box.in_main and box.prose for box in boxes)
    for look in (first_look, second_look):
        scores = [(box, score_of(features)) for box, features in look(boxes)]
        # So are comments, where the page marks its story by the hAtom microformat, as most blogs do.
        has_entry = any("entry-content" in box.glance and _IN_COMMENTS not in box.hints for box in boxes)
        for box, score in scores:
            is_panel = has_main and not box.in_main and "named consent" in box.hints
            is_comment = has_entry and _IN_COMMENTS in box.hints
            box.score = _NEVER_KEPT if is_panel or is_comment else score


def _is_all_links(box: Box) -> bool:
    return box.links > 0.9 * box.size


def _cited_links(blocks: list[Box], stories: set[Box]) -> set[Box]:
    """The files or sources that a story lists right under a heading. Other such lists are mostly teasers."""
    cited = set()
    heading = None
    for box in blocks:
        if box.node.name in SUBHEADINGS and box.parent in stories:
            heading = box
        elif heading and box.parent is heading.parent and _is_all_links(box):
            link = box.node.find("a")
            if re.match(_SOURCES, heading.text) or (link and re.search(_FILE_LINK, link.get("href", ""))):
                cited.add(box)
        else:
            heading = None
    return cited


def _overrule_scores(blocks: list[Box], stories: set[Box], cited: set[Box]) -> None:
    """Keep a story's lists, tables, code and the heading over anything kept. Drop its adverts' labels."""
    is_next_kept = False
    for box in reversed(blocks):
        name = box.node.name
        # Tables, code and adverts often have a wrapper.
        around = next((one for one in (box.parent, box.parent.parent) if one in stories), None)
        if around:
            own_hints = box.hints - around.hints
            belongs = is_next_kept if name in SUBHEADINGS else name in ("pre", *LISTS)
            if box in cited or (belongs and box.links < box.size / 2 and own_hints <= GOOD_HINTS):
                box.score = max(box.score, 0.1)
            elif "named promotion" in own_hints and not box.prose:
                box.score = _NEVER_KEPT
        is_next_kept = box.score > 0


def _is_never_body(box: Box, title: str | None) -> bool:
    """Whether it is a button, the title, or the word over an advert."""
    name = box.node.name
    if name == "button" and len(box.text) < 25:  # a longer one is often a question that opens its answer
        return box.parent.node.name not in SUBHEADINGS
    if name in HEADINGS and title and title in box.text:
        return heading_text(box.node) == title
    return box.text.lower() in _ADVERT_LABELS and name not in HEADINGS


def _has_something_to_read(body: list[Box]) -> bool:
    """Whether there is a sentence or a long text outside links. The best of a page may still be a menu."""
    unlinked = [len(box.text) - box.linked for box in body]
    return sum(unlinked) >= 200 or any(
        own >= (20 if box.text.endswith(SENTENCE_ENDS) else 80 * (box.items or 1))
        for box, own in zip(body, unlinked)
    )


def _is_notice(body: list[Box], blocks: list[Box]) -> bool:
    """Whether it is a few lines that ask for a login, consent or JavaScript."""
    if sum(len(box.text) for box in body) > 1000:
        return False
    first = next((box for box in body if box.size > 20), body[0])
    # The request itself may have been left out, as small print.
    opening = next(box for box in blocks if box.parent is first.parent and box.node.name == first.node.name)
    has_login = first.parent.node.find("input", type="password")
    return bool(has_login or _NOTICE.search(f"{opening.text} {first.text}"))
