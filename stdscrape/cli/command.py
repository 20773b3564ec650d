"""How a command is declared, and the options that commands share."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from ..errors import ScrapeError

Args = argparse.Namespace
Option = tuple[list[str], dict[str, Any]]


class UsageError(ScrapeError):
    """The command was typed wrongly."""


class Command(NamedTuple):
    """What `@command` declares."""

    run: Callable[[Args], int]
    usage: str
    options: list[Option]

    @property
    def summary(self) -> str:
        return (self.run.__doc__ or "").partition("\n")[0]


COMMAND_NAMES = (
    "article bundle crawl download explain feed forms get images links meta"
    " records robots select sitemap submit tables text where"
).split()
_DECLARED: dict[str, Command] = {}


def load_command(name: str) -> Command:
    """Import a command's file, which declares it. In the one-file edition all are declared already."""
    if name not in _DECLARED:
        import_module(f".commands.{name}", __package__)
    return _DECLARED[name]


def command(usage: str, *options: Option) -> Callable[[Callable[[Args], int]], object]:
    """Declare a command. The function's docstring is its help, and ends with an example."""

    def register(run: Callable[[Args], int]) -> object:
        _DECLARED[usage.split()[0]] = Command(run, usage, list(options))
        return run

    return register


def option(flags: str, help: str, **settings: Any) -> Option:
    """Declare an option. `flags` is like "--all", "-o --output FILE", or "--key NAME..." if it repeats."""
    names = [word for word in flags.split() if word.startswith("-")]
    value = [word for word in flags.split() if not word.startswith("-")]
    usual: dict[str, Any] = {"action": "store_const", "const": True, "default": False}
    if value:
        usual = {"metavar": value[0].removesuffix("...")}
    if flags.endswith("..."):
        usual.update(action="append", default=[])
    return names, {"help": help, **usual, **settings}


def whole(text: str) -> int:
    if (number := int(text)) < 0:
        raise argparse.ArgumentTypeError("it cannot be negative")
    return number


def duration(text: str) -> float:
    if not 0 <= (number := float(text)) < 1e9:
        raise argparse.ArgumentTypeError("it is a number of seconds")
    return number


OUTPUT = [
    option("-o --output FILE", "write to a file; its extension chooses the format"),
    option("-f --format NAME", "table, csv, tsv, json, jsonl, markdown or lines; with -o, xlsx or sqlite"),
    option("--table NAME", "the SQLite table or the sheet to write (default: records)", default="records"),
    option("--no-escape-formulas", "in CSV and TSV, leave cells such as =1+1 as they are"),
    option("--append", "add to the file, and do not replace it"),
    option("--key NAME...", "append, replacing the record with the same value here; may be repeated"),
    option("--changes FILE", "with --key, list what was added, changed and removed here; - prints it"),
    option("--allow-empty", "a list that is really empty is a result: exit 0, and write no records"),
    option("--typed", "convert columns of numbers and dates (default for .xlsx and .db)", default=None),
    option("--no-typed", "leave text as text", const=False, dest="typed", default=None),
    option("--decimal MARK", "convert, with . or , as the decimal mark", choices=[".", ","]),
]
NETWORK = [
    option("--param NAME=VALUE...", "add to the URL's query"),
    option("-H --header 'NAME:VALUE'...", "send a header"),
    option("--auth USER:PASSWORD", "log in with Basic auth; with no colon, a bearer token"),
    option("--timeout SECONDS", "the deadline of each attempt (default: 60)", type=duration, default=60.0),
    option("--retries N", "tries after the first (default: 2)", type=whole, default=2),
    option(
        "--delay SECONDS",
        "pause between requests to a host (default: 1 if links are followed)",
        type=duration,
    ),
    option("--max-bytes N", "the largest reply to read (default: 100 MB)", type=whole),
    option("--cache FOLDER", "keep replies here, and reuse them"),
    option("--offline", "read only the cache"),
    option("--reuse", "with --cache, fetch each page only once, whatever its headers say"),
    option("--cookies FILE", "read this cookies.txt, and keep it current"),
    option("--proxy URL", "use this proxy, not the environment's"),
    option("--ca-file FILE", "trust these certificate authorities, not the system's"),
    option("-v --verbose", "log each request"),
    option("-q --quiet", "print no messages, unless the command fails"),
]
PAGE_OPTIONS = [
    option("--encoding NAME", "decode with this, whatever the page says"),
    option("--url URL", "the address that a saved page came from, for its links"),
]
INPUT = [
    *PAGE_OPTIONS,
    option("-d --data NAME=VALUE...", "POST a form field, or a JSON body"),
]
ALLOW_FAILURES = option(
    "--allow-failures N", "count the run as whole if up to N pages fail", type=whole, default=0
)
MANY = [option("-j --jobs N", "read several sources in N processes", type=whole, default=1), ALLOW_FAILURES]
IGNORE_ROBOTS = option("--ignore-robots", "do not obey robots.txt or nofollow")
MAX_PAGES = option("--max-pages N", "stop after N pages", type=whole)
PAGING = [
    option(
        "--next SELECTOR", "follow this next link, or this path in JSON (alone: find it)", nargs="?", const=""
    ),
    option("--page-param NAME", "the parameter with the page number; with --next PATH, with the cursor"),
    option(
        "--page-step N", "what to add to that number (default: 1, or the page size for an offset)", type=whole
    ),
    MAX_PAGES,
    IGNORE_ROBOTS,
]
ROBOTS_OPTIONS = [
    option("--agent NAME", "the crawler to ask about (default: ours)"),
    option("--file FILE", "read this robots.txt, not the site's"),
]
FOLLOWING = [ALLOW_FAILURES, IGNORE_ROBOTS, *NETWORK]  # for commands that fetch the URLs that they find
READING = [*OUTPUT, *INPUT, *MANY, *NETWORK]
_READ_FILES = {"state", "cookies", "ca_file", "file"}  # the options that name a file which is read


class _Parser(argparse.ArgumentParser):
    """Raises where argparse would print its usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def parse_arguments(name: str, words: list[str]) -> Args:
    """Parse one command's options. The positional arguments go in the result's `words`."""
    chosen = load_command(name)
    parser = _command_parser(name, chosen)
    # Options may stand between the words. After "--", all are words.
    split = words.index("--") if "--" in words else len(words)
    args = parser.parse_intermixed_args(_with_bare_next(words[:split]))
    args.words += words[split + 1 :]
    # In an ASCII locale a typed "é" arrives as escaped bytes. Only a file's name must stay so.
    args.words = [word if os.path.exists(word) else _as_typed(word) for word in args.words]
    for key in vars(args).keys() - {"words", "output", "changes", "cache", *_READ_FILES}:
        setattr(args, key, _as_typed(getattr(args, key)))
    args.output = None if args.output == "-" else args.output
    args.append = args.append or bool(args.key)
    if args.changes and not args.key:
        parser.error("--changes needs --key, the column that tells one row from another")
    if args.append and not args.output:
        parser.error("--append and --key add to a file, and need -o FILE")
    needed = [word for word in chosen.usage.split()[1:] if word[0].isupper()]
    if len(args.words) < len(needed) or (len(args.words) > len(needed) and "..." not in chosen.usage):
        parser.error(f"usage: stdscrape {chosen.usage}")
    protect_inputs(args, (getattr(args, key, None) for key in _READ_FILES))
    return args


def _command_parser(name: str, chosen: Command) -> _Parser:
    description, _, example = (chosen.run.__doc__ or "").partition("example:")
    parser = _Parser(
        prog=f"stdscrape {name}",
        usage=f"stdscrape {chosen.usage} [options]",
        description="\n".join(map(str.strip, description.splitlines())),
        epilog="example:" + "\n  ".join(map(str.strip, example.rstrip().splitlines())),
        # With a width given, argparse does not spend time importing shutil to ask for one.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
        allow_abbrev=False,
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    parser.set_defaults(next=None, page_param=None, page_step=None, detail=None, jobs=1, allow_failures=0)
    parser.set_defaults(data=[], param=[], output=None, append=False, key=[], changes=None, quiet=False)
    fetching = parser.add_argument_group("fetching")
    for flags, settings in chosen.options:
        group = fetching if (flags, settings) in NETWORK else parser
        group.add_argument(*flags, **settings)
    return parser


def split_pairs(texts: list[str], sign: str, flag: str) -> list[tuple[str, str]]:
    if not all(sign in text for text in texts):  # it may be a secret, so it is not repeated
        raise UsageError(f"{flag} is written NAME{sign}VALUE")
    return [(name, value) for name, _, value in (text.partition(sign) for text in texts)]


def protect_inputs(args: Args, inputs: Iterable[str | None]) -> None:
    if not args.output:
        return
    from ..files import same_file

    for path in inputs:
        for flag, output in ("-o", args.output), ("--changes", args.changes):
            if output and path and path != "-" and same_file(output, path):
                raise UsageError(
                    f"{flag} would overwrite {path}, which this command reads; choose another name"
                )


def _with_bare_next(words: list[str]) -> list[str]:
    """Stop a bare `--next` from taking the word after it as its selector.

    That word is no selector if it is a URL or a NAME=FIELD, or if it stands between the URL and
    the first field, where it names the rows.
    """
    if "--next" not in words:
        return words
    place = words.index("--next")
    before, after = " ".join(words[place - 1 : place]), [*words[place + 1 :], "", ""]
    url, field = r"[\w+.-]+://", r"[\w -]*\w="
    is_rows = re.match(url, before) and re.match(field, after[1]) and not after[1].startswith("-")
    if re.match(f"{url}|{field}", after[0]) or is_rows:
        return [*words[:place], "--next=", *words[place + 1 :]]
    return words


def _as_typed(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return list(map(_as_typed, value)) if isinstance(value, list) else value
