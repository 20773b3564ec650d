"""@FILE: a file that lists sources, in the place of the sources themselves."""

import os
import re
import sys

from ..errors import ScrapeError
from ..source import read_file
from .command import Args, UsageError, protect_inputs


def with_listed_sources(args: Args, usage: str) -> list[str]:
    """Replace each @FILE with the file's lines. Where no source may stand, @href is left as XPath."""
    kinds = usage.split()[1:]
    places, takes_many = range(0), False
    for place, kind in enumerate(kinds):
        if kind.startswith(("SOURCE", "URL")):
            takes_many, after = "..." in kind, sum(later[0].isupper() for later in kinds[place + 1 :])
            places = range(place, len(args.words) - after if takes_many else place + 1)
    words: list[str] = []
    for place, word in enumerate(args.words):
        if place in places and word.startswith("@") and not os.path.exists(word):
            protect_inputs(args, [word[1:]])
            words += _listed_sources(word[1:])
        else:
            words.append(word)
    if len(words) > len(args.words) and not takes_many:
        raise UsageError("this command reads one source, and the @FILE lists several")
    return words


def _listed_sources(path: str) -> list[str]:
    """Return the sources in the file that @FILE names, one to a line."""
    text = (sys.stdin.buffer.read() if path == "-" else read_file(path)).decode("utf-8-sig", "replace")
    if "\0" in text or "\ufffd" in text:
        raise ScrapeError(f"{path} is not UTF-8 text; save it as that (in PowerShell, with -Encoding utf8)")
    # In a URL, a # has no space before it.
    lines = (re.split(r"(?:^|\s)#", line)[0].strip().strip('"') for line in text.splitlines())
    if not (sources := list(filter(None, lines))):
        raise ScrapeError(f"{path} lists no sources; write one URL or file on each line")
    return sources
