"""The data inside a page's scripts.

A page that JavaScript builds often carries all its data as JSON, in a script block or assigned
to a name. Reading that is easier and steadier than reading the markup made from it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..encoding.charset import media_type
from ..errors import ScrapeError
from ..html.parser import PageSource, as_node
from ..tree.nodes import Element
from ..tree.relatives import self_and_descendants
from ..values.jsontext import end_of_brackets, read_json, read_literal
from ..values.names import unique_names
from .nextjs import Chunk, stream_rows, take_chunks

_ASSIGNMENT = re.compile(r"""=(?<![=!<>+|&]=)\s*(?:(?=[{\[])|(JSON\.parse\(\s*)(?=["'`]))""")
# Read backwards from the "=": a.b.c, or window["c"].
_REVERSED_NAME = re.compile(r"""\s*(?:\]["']([^"']+)["']\[|([\w$.]+))""")
# What templates put around and between the values of a JSON block.
_WRAPPING = r"(?s)(?:[\s,;]+|<!--(?=\s*[{\[])|<!--.*?-->|<!\[CDATA\[|\]\]>|-->|//[^\n]*|/\*.*?\*/)*"


def embedded_json(source: PageSource) -> dict[str, Any]:
    """The JSON in a page's scripts, by name: a block's id (or else its type), or the name
    that a value is assigned to. A repeated name gets " (2)". Broken JSON is left out.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.embedded_json('<script>var goods = [{"name": "Tea"}]</script>')
    {'goods': [{'name': 'Tea'}]}
    """
    found: list[tuple[str, Any]] = []
    chunks: list[Chunk] = []
    for script in self_and_descendants(as_node(source), ("script",)):
        kind = media_type(script.get("type"))
        if kind.endswith(("json", "importmap", "speculationrules")):
            with suppress(ScrapeError):
                for value in json_in_block(script):
                    found.append((script.get("id") or kind, value))
        else:
            code, pushed = take_chunks(script.raw_text)
            chunks += pushed
            found += _assignments(code)
    if rows := stream_rows(chunks):
        found.append(("__next_f", rows))
    return dict(zip(unique_names([name for name, _ in found]), (value for _, value in found)))


def json_in_block(script: Element) -> Iterator[Any]:
    """Each value of a JSON block, which should have just one. A broken one raises in its turn."""
    text = script.raw_text
    try:
        yield read_json(text)
    except ScrapeError:
        end = 0
        while end == 0 or text.find("{", end) >= 0:
            start = next(re.compile(_WRAPPING).finditer(text, end)).end()
            if end and start == len(text):  # the brace was in a closing comment
                return
            end = end_of_brackets(text, start)
            value, _ = read_literal(text[start:end], 0)
            if not isinstance(value, (dict, list)):
                raise
            yield value


def _assignments(script: str) -> Iterator[tuple[str, Any]]:
    position = 0
    while sign := _ASSIGNMENT.search(script, position):
        value, position = read_literal(script, sign.end())
        if sign[1] and isinstance(value, str):
            value, _ = read_literal(value, 0)
        name = _REVERSED_NAME.match(script[max(sign.start() - 200, 0) : sign.start()][::-1])
        if name and value and isinstance(value, (dict, list)):
            yield (name[1] or name[2])[::-1].removeprefix("window."), value
