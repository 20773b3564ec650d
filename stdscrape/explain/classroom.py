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
<div id="player"><h1>How {name} is parsed</h1>
<nav><button id="first">Start</button><button id="back">← Back</button><button id="next">Next →</button>
<button id="last">End</button><button id="previous">Previous repair (P)</button>
<button id="repair">Next repair (R)</button><input id="slider" type="range" min="0" aria-label="Step"></nav>
<main><section><h2>The source
<small><span class="now">this token</span> <span class="repaired">needs a repair</span></small></h2>
<pre id="source">{source}</pre></section>
<section><h2>The stack</h2><div id="stack"></div></section>
<section><h2>The tree
<small><span class="now">changed</span> <span class="closed">closed</span> <span class="open">open</span></small>
<button id="more">More rows</button></h2><div id="tree"></div></section></main>
<div id="step" aria-live="polite"></div></div>
<details><summary>Keys and terms</summary>
<p>→ and ← go to the next token and the one before. R and P go to the next repair and the previous one.
Home and End go to the first step and the last. Click a token in the source to go to it.
<p>A token is a tag, a comment or a run of text. The stack is the elements that are open, outermost first.
The mode is where in the page the parser is, and it chooses the rule for the token.
A repair is a change that the token did not ask for.</details>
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
    steps = json.dumps(_step_data(watched, picked), ensure_ascii=False, separators=(",", ":"))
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
    """Yield a <span> for each step. Line numbers are attributes, so that the text is the source alone."""
    yield "<div>"
    size = 0
    for number in picked:
        step = watched.steps[number]
        text = watched.source[step.token.start : watched.end_of(number)]
        line, column = watched.place(step.token.start)
        # The browser redraws a whole block when a token in it changes colour, so blocks are kept short.
        if size > (2000 if column == 1 else 8000):
            yield "</div><div>"
            size = 0
        size += len(text)
        pieces = []
        for offset, piece in enumerate(re.findall(r".*\n|.+", text)):
            if offset or column == 1 or number == picked[0]:  # it starts a line
                pieces.append(f'<a data-line="{line + offset}"></a>')
            pieces.append(escape(piece, quote=False))
        marked = "".join(pieces)
        if len(text) > (200 if step.rule == "raw_contents" else 2000):  # fold long scripts and text
            marked = f'<details><summary data-size="{len(text):,}"></summary>{marked}</details>'
        yield f'<span class="repaired">{marked}</span>' if step.repairs else f"<span>{marked}</span>"
    yield "</div>"


def _step_data(watched: WatchedBuilder, picked: list[int]) -> dict[str, list[object]]:
    """Return what the player reads: the picked steps, and the changes that came before them."""
    numbers: dict[Node, int] = {watched.document: 0}

    def shown(child: Child | Node) -> object:
        if isinstance(child, Node):
            return numbers.setdefault(child, len(numbers))
        if isinstance(child, Doctype):
            return [f"<!DOCTYPE {child.data}>"]
        if isinstance(child, Leaf):
            return [f"<!--{brief(child.data)}-->"]
        return brief(re.sub(r"\s+", " ", child), 162)

    data: dict[str, list[object]] = {"before": [], "steps": []}
    for number, step in enumerate(watched.steps[: picked[-1] + 1]):
        changes = [
            [part, shown(node), keep, [*map(shown, added)]] for part, node, keep, added in step.changes
        ]
        if number < picked[0]:
            data["before"] += changes
        else:
            said = {"token": str(step.token), "modes": step.modes, "rule": step.rule_in_words}
            data["steps"].append({**said, "repairs": step.repairs, "changes": changes})
    return data
