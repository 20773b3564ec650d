"""Write out a command for the user to copy: quoted for their shell, and with *** for each secret."""

import os
import re
import shlex
import sys

from ..jobs.job import is_url
from ..url.masking import is_secret_parameter, mask_url
from .command import Args, load_command
from .secrets import secrets_pattern, without_secrets
from .terminal import harmless

_PUBLIC_HEADER = r"(?i)\s*(?:accept[\w-]*|user-agent|content-type)\s*:"


def show_command(name: str, words: list[str], args: Args, omit: tuple[str, ...]) -> None:
    """Print a command on stderr, with these words and each option in `args` that is not in `omit`."""
    words = [*_program(), name, *(mask_url(word) if is_url(word) else word for word in words)]
    for flags, settings in load_command(name).options:
        flag = flags[-1]
        given = getattr(args, settings.get("dest", flag[2:].replace("-", "_")))
        if flag in omit or given == settings.get("default"):
            continue
        for value in given if isinstance(given, list) else [given]:
            if value == settings.get("const"):
                words.append(flag)
            elif "metavar" in settings:  # and not a switch that was set by its opposite
                shown = _masked(flag, str(value))
                words += [f"{flag}={shown}"] if shown.startswith("-") else [flag, shown]
    line = " ".join(map(quoted, without_secrets(words, secrets_pattern(args))))
    print(harmless(line), file=sys.stderr)


def _program() -> list[str]:
    """Return the words that started the program, as `stdscrape` exists only once it is installed."""
    folder, name = os.path.split(sys.argv[0])
    if (os.path.basename(folder), name) == ("stdscrape", "__main__.py"):
        return ["python", "-m", "stdscrape"]
    return ["python", sys.argv[0]] if name in ("stdscrape.py", "stdscrape.pyz") else ["stdscrape"]


def _masked(flag: str, value: str) -> str:
    if flag == "--auth":
        return "***"
    if flag == "--header":  # a site may call its key anything
        return value if re.match(_PUBLIC_HEADER, value) else value[: value.find(":") + 1] + "***"
    if flag == "--data" and any(map(is_secret_parameter, re.findall(r'"([^"]*)"\s*:', value))):  # JSON
        return "***"
    return mask_url(value) if flag in ("--url", "--proxy") or is_url(value) else value


def quoted(word: str) -> str:
    """Quote a word for the shell. Both cmd and PowerShell take double quotes, with "" for one inside."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w:./\\=-]+", word):
        return word
    word = re.sub(r'(?<!\\)(\\+)(?="|$)', r"\1\1", word)  # only before a quote is a backslash an escape
    return '"' + re.sub('["\u201c-\u201e]', r"\g<0>\g<0>", word) + '"'  # PowerShell takes curly ones too
