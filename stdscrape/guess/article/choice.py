"""Which blocks are the article: those that score above zero, with a few rules that no score overrules."""

from __future__ import annotations

import re
from operator import mul

from ...tree.display import HEADINGS
from .boxes import LISTS, Box
from .features import GOOD_HINTS, SENTENCE_ENDS, SUBHEADINGS, Features, first_look, second_look
from .weights import FEATURE_WEIGHTS

_NOTICE = re.compile(
    r"(?i)uses? cookies|cookies.{0,120}(?:personali[sz]|advertis|werbung|consent|einwillig)"
    r"|(?:enable|requires?|turn on) javascript|javascript (?:is (?:dis|req)|enabled|must)|loading(?:\.\.\.|…)"
    r"|(?:please|must be|must|need to) (?:log|sign)(?:g?ed)? ?in\b|(?:log|sign) ?in to (?:continue|read|view|your)"
)


def score_of(features: Features) -> float:
    score: float = sum(map(mul, map(FEATURE_WEIGHTS.__getitem__, features), features.values()))
    return score


def chosen_blocks(boxes: list[Box], title: str | None) -> list[Box]:
    """Score the blocks, and give those of the article's body: none if there is no article."""
    if not boxes:
        return []
    for look in (first_look, second_look):
        for box, features in look(boxes):
            box.score = score_of(features)
    blocks = [box for box in boxes if box.text]
    _keep_together(blocks)
    kept = [box for box in blocks if box.score > 0 and not _is_never_body(box, title)]
    # A story does not end in a heading, nor in links to others. But a list that outweighs it is a listing.
    unlinked = sum(len(box.text) - box.linked for box in kept)
    while kept and (kept[-1].node.name in SUBHEADINGS or 0.9 * kept[-1].size < kept[-1].links < unlinked):
        kept.pop()
    body = [box for box in kept if box.node.name not in HEADINGS]
    return kept if _has_something_to_read(body) and not _is_notice(body, blocks) else []


def _keep_together(blocks: list[Box]) -> None:
    """Amid a story, its lists, tables and code stay, and so does the heading over anything that stays."""
    stories = {box.parent for box in blocks if box.node.name == "p" and box.score > 0 and box.prose}
    is_next_kept = False
    for box in reversed(blocks):
        name = box.node.name
        belongs = is_next_kept if name in SUBHEADINGS else name in ("pre", *LISTS)
        # Tables and code often have a wrapper.
        around = box.parent if box.parent in stories else box.parent.parent
        is_plain = box.links < box.size / 2 and box.hints - around.hints <= GOOD_HINTS
        if belongs and is_plain and around in stories:
            box.score = max(box.score, 0.1)
        is_next_kept = box.score > 0


def _is_never_body(box: Box, title: str | None) -> bool:
    name = box.node.name
    if name == "button" and len(box.text) < 25:  # a longer one is often a question that opens its answer
        return box.parent.node.name not in SUBHEADINGS
    return name in HEADINGS and box.text == title


def _has_something_to_read(body: list[Box]) -> bool:
    """The best of a page may still be a menu."""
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
