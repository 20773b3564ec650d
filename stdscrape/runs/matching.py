"""Match URLs against the Allow and Disallow rules that apply to one crawler.

https://www.rfc-editor.org/rfc/rfc9309#name-the-allow-and-disallow-line
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

from ..url.resolve import normalize_escapes

RuleLine = tuple[bool, str, int]  # whether it allows, its pattern, and its line's number
# A rule's rank, its text before the first *, the pieces after that, and its line.
_Compiled = tuple[int, str, list[str], RuleLine]

# A URL's path and query: a part that needs no normalizing, and the rest.
_PATH_OF_URL = re.compile(r"(?:(?:[a-zA-Z]+:)?//[^/?#]*)?/?([a-zA-Z0-9_/.?=&~-]*)([^#]*)")
_NEEDS_NORMALIZING = re.compile(r"[^a-zA-Z0-9_/.?=&*~-]")


class RuleSet:
    """A file may have thousands of rules. They are put in buckets by their first letter, and a bucket
    is compiled when a URL first needs it."""

    def __init__(self, lines: Iterable[RuleLine]) -> None:
        self.lines: dict[str, list[RuleLine]] = {}
        for line in lines:
            self.lines.setdefault(line[1][:2], []).append(line)
        self.lines.pop("", None)  # an empty rule says nothing
        irregular = [key for key in self.lines if not re.fullmatch("/[a-zA-Z0-9_.?~-]", key)]
        self.common = [_compile_rule(line) for key in irregular for line in self.lines.pop(key)]
        self.buckets: dict[str, list[_Compiled]] = {}

    def matching(self, url: str) -> list[RuleLine]:
        """List the rules that match a URL. The longest comes first, and Allow wins a tie."""
        parts = _PATH_OF_URL.match(url)
        assert parts  # every part is optional
        plain, rest = parts.groups()
        # A path is given a newline at its end, for a rule's "$" to match.
        path = f"/{plain}{_normalized(rest).replace('*', '%2A')}\n" if rest else f"/{plain}\n"
        if path == "/robots.txt\n":  # the RFC always allows it
            return []
        bucket = self.buckets.get(path[:2])
        if bucket is None:
            own = map(_compile_rule, self.lines.get(path[:2], ()))
            bucket = self.buckets[path[:2]] = sorted([*own, *self.common])
        found = []
        for _, start, pieces, line in bucket:
            if not pieces:
                if path.startswith(start):
                    found.append(line)
            elif pieces[0] in path and path.startswith(start) and _holds_in_order(path, len(start), pieces):
                found.append(line)
        return found


def _compile_rule(line: RuleLine) -> _Compiled:
    allows, pattern, _ = line
    normal = _normalized(pattern[:-1]) + "\n" if pattern[-1] == "$" else _normalized(pattern)
    start, *pieces = normal.split("*")
    return -2 * len(normal) - allows, start, pieces, line  # sorts the longest first, then Allow


def _holds_in_order(path: str, position: int, pieces: list[str]) -> bool:
    """Whether the path has these pieces in order. Taking each at its first place is always right,
    so this never backtracks as a regex would on a rule full of stars."""
    for piece in pieces:
        position = path.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def _normalized(text: str) -> str:
    """Give rules and paths the same percent-encoding. `%2F` stays apart from `/`."""
    if not _NEEDS_NORMALIZING.search(text):
        return text
    raw = re.sub("[\ud800-\udc7f\udd00-\udfff]", "\ufffd", text).encode("utf-8", "surrogateescape")
    return normalize_escapes(quote(raw, safe="%/?:@!&'()*+,;=[]"))
