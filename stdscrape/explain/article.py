"""`explain article`: each block's score, and the features that weighed most."""

from __future__ import annotations

from ..errors import brief, counted
from ..guess.article.boxes import boxes_of
from ..guess.article.byline import byline_of
from ..guess.article.choice import chosen_blocks, score_of
from ..guess.article.features import Features, first_look
from ..guess.article.reader import NO_ARTICLE
from ..guess.article.weights import FEATURE_WEIGHTS
from ..tree.nodes import Document
from .topics import Explanation


def explain_article(document: Document) -> Explanation:
    byline = byline_of(document)
    yield [[name, str(value or "not found")] for name, value in byline._asdict().items()]
    boxes = boxes_of(document)
    kept = set(chosen_blocks(boxes, byline.title))
    if boxes:
        yield (
            "\nA block's first score is the sum of its features' weights; the strongest are shown. The final"
            "\nscore weighs that with its neighbours'. Blocks above 0 are kept (+), but for the title, buttons,"
            "\nand a last heading or link. The page's own <nav>, <aside> and <footer> are not read.\n"
        )
        rows = [["", "final", "first", "block", "strongest features"]]
        for box, features in first_look(boxes):
            scores = [f"{box.score:+.1f}", f"{score_of(features):+.1f}"]
            block = brief(f"<{box.node.name}> {box.text}", 44)
            rows.append(["+" if box in kept else "", *scores, block, _strongest(features)])
        yield rows
    if kept:
        yield f"\nKept {len(kept):,} of {counted(boxes[0].blocks, 'block')}."
    else:
        yield f"\nThere is {NO_ARTICLE}: nothing above 0 is more than a menu, a label or a short notice."


def _strongest(features: Features) -> str:
    parts = {
        name: FEATURE_WEIGHTS[name] * value for name, value in features.items() if value and name != "is text"
    }
    names = sorted(parts, key=lambda name: -abs(parts[name]))[:3]
    return ", ".join(f"{name} {parts[name]:+.1f}" for name in names)
