"""One offline page that steps through a parse, with the source, the stack and the tree in step.

Everything from the scraped page is escaped. The page's policy forbids requests, and every script
but its own, which it names by a hash.
"""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape

from ..errors import brief, counted
from ..tree.leaves import Doctype, Leaf
from ..tree.nodes import Node
from .history import Child
from .player import PLAYER_SCRIPT, PLAYER_STYLE
from .watch import WatchedBuilder

_CLASSROOM_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>How {name} is parsed</title>
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; base-uri 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width">
<style>{style}</style>
<h1>How {name} is parsed</h1>
<nav><button id="first">Start</button><button id="back">← Back</button><button id="next">Next →</button>
<button id="repair">Next repair</button><button id="last">End</button>
<input id="slider" type="range" min="0" aria-label="Step"></nav>
<div id="step" aria-live="polite"></div>
<main><section><h2>The source</h2><pre id="source">{source}</pre></section>
<section><h2>The stack</h2><div id="stack"></div></section>
<section><h2>The tree so far <button id="earlier">Show earlier rows</button></h2><div id="tree"></div></section>
</main>
<details><summary>{count}</summary><ol>{repairs}</ol></details>
<script id="steps" type="application/json">{steps}</script>
<script>{script}</script>
</html>
"""


def classroom_page(name: str, watched: WatchedBuilder, lines: range | None = None) -> str:
    picked = watched.steps_in(lines)
    repairs = []
    for index, number in enumerate(picked):
        step = watched.steps[number]
        place = "line {}, column {}".format(*watched.place(step.token.start))
        repairs += [f'<li><button value="{index}">{place}</button> {escape(text)}' for text in step.repairs]
    steps = json.dumps(list(_step_data(watched, picked)), ensure_ascii=False, separators=(",", ":"))
    count = counted(len(repairs), "repair") if repairs else "No repairs were needed"
    return _CLASSROOM_PAGE.format(
        name=escape(name),
        digest=b64encode(sha256(PLAYER_SCRIPT.encode()).digest()).decode(),
        style=PLAYER_STYLE,
        source="".join(_marked_source(watched, picked)),
        count=count + (" in these lines" if lines else ""),
        repairs="\n".join(repairs),
        steps=steps.replace("<", "\\u003c"),  # so that no </script> or <!-- is seen in it
        script=PLAYER_SCRIPT,
    )


def _marked_source(watched: WatchedBuilder, picked: list[int]) -> Iterator[str]:
    """A <span> for each step. Line numbers are attributes, so that the text is the source alone."""
    for number in picked:
        step = watched.steps[number]
        text = watched.source[step.token.start : watched.end_of(number)]
        line, column = watched.place(step.token.start)
        pieces = []
        for offset, piece in enumerate(re.findall(r".*\n|.+", text)):
            starts_line = offset or column == 1 or number == picked[0]
            pieces += [f'<a data-line="{line + offset}"></a>' if starts_line else "", escape(piece, False)]
        marked = "".join(pieces)
        if len(text) > (200 if step.rule == "raw_contents" else 2000):
            marked = f'<details><summary data-size="{len(text):,}"></summary>{marked}</details>'
        yield f'<span class="repaired">{marked}</span>' if step.repairs else f"<span>{marked}</span>"


def _step_data(watched: WatchedBuilder, picked: list[int]) -> Iterator[object]:
    """What the player reads. The first step also has the changes of all that came before it."""
    numbers: dict[Node, int] = {watched.document: 0}

    def shown(child: Child | Node) -> object:
        if isinstance(child, Node):
            return numbers.setdefault(child, len(numbers))
        if isinstance(child, Doctype):
            return [f"<!DOCTYPE {child.data}>"]
        if isinstance(child, Leaf):
            return [f"<!--{brief(child.data)}-->"]
        return brief(re.sub(r"\s+", " ", child), 162)

    changes = []
    for number, step in enumerate(watched.steps[: picked[-1] + 1]):
        for part, node, keep, added in step.changes:
            changes.append([f"{part[0]}{shown(node)}", keep, [shown(child) for child in added]])
        if number >= picked[0]:
            yield [str(step.token), step.modes, step.rule, step.repairs, changes]
            changes = []
