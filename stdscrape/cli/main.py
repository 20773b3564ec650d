"""Run one command, and turn its errors into one line and an exit code.

Exit 0 is a result, 1 is no result or a failure, 2 is wrong usage, and 130 is Ctrl-C.
"""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

from ..errors import ScrapeError, SelectorError
from ..url.masking import mask_url
from ..version import __version__
from .command import COMMAND_NAMES, UsageError, load_command, parse_arguments
from .secrets import secrets_pattern
from .terminal import SECRET_PATTERNS, note, run_quietly


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale or code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    SECRET_PATTERNS.clear()
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if argv is None and words and words[0] in COMMAND_NAMES:  # with no argv, the process is ours
            _load_without_gc(words[0])
        status = _dispatch(words)
        sys.stdout.flush()
        if argv is None:
            gc.freeze()  # or Python would free each page's tree, node by node, just before it exits
        return status
    except ScrapeError as error:
        note(str(error))
        return 2 if isinstance(error, (UsageError, SelectorError)) else 1
    except KeyboardInterrupt:
        note("stopped")
        return 130
    except OSError as error:
        # Python flushes stdout again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == 22):
            return 0  # the reader, such as `head`, has all that it wants
        note(f"cannot write the output: {error.strerror or error}")
        return 1


def _load_without_gc(name: str) -> None:
    """Load a command, and hide its code from the garbage collector, which would only waste time on it."""
    gc.disable()
    load_command(name)
    gc.freeze()
    gc.enable()


def _dispatch(words: list[str]) -> int:
    name = words[0] if words else ""
    if name in COMMAND_NAMES:
        chosen, args = load_command(name), parse_arguments(name, words[1:])
        if any(word.startswith("@") for word in args.words):
            from .listed_sources import with_listed_sources

            args.words = with_listed_sources(args, chosen.usage)
        SECRET_PATTERNS[:] = filter(None, [secrets_pattern(args)])
        return run_quietly(lambda: chosen.run(args)) if args.quiet else chosen.run(args)
    if name in ("-V", "--version"):
        print(f"stdscrape {__version__}")
    elif name == "help" and len(words) == 2 and words[1] != "help":
        return _dispatch([words[1], "--help"])
    elif name in ("-h", "--help", "help"):
        print(_overview())
    elif not name:
        print(_overview(), file=sys.stderr)
        return 2
    else:
        from difflib import get_close_matches

        near = get_close_matches(name.lower(), COMMAND_NAMES, 1)
        advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(COMMAND_NAMES)}"
        raise UsageError(f"there is no command {mask_url(name)!r}; {advice}")
    return 0


def _overview() -> str:
    commands = "\n".join(f"  {name:9} {load_command(name).summary}" for name in COMMAND_NAMES)
    return (
        "usage: stdscrape COMMAND SOURCE... [options]\n\n"
        "A SOURCE is a URL, a file, - for standard input, or @FILE for a list of them.\n\n"
        f"{commands}\n\n"
        "example:\n  stdscrape tables https://example.org/films -o films.csv\n\n"
        "`stdscrape COMMAND --help` lists a command's options."
    )
