"""Keep a secret that was given in a URL, --param or --data out of what a command writes.

A secret in a page's URL turns up in the page's relative links, and sites often echo other secrets.
"""

from __future__ import annotations

import re
from typing import Any

from ..url.masking import pattern_for_secrets, secret_pairs
from .command import Args


def secrets_pattern(args: Args) -> re.Pattern[str] | None:
    pairs = [(name, value) for name, _, value in (word.partition("=") for word in args.param + args.data)]
    for text in args.words + args.data:
        if "=" in text:
            pairs += secret_pairs(text)
    for body in args.data:  # it may be JSON
        pairs += re.findall(r'"([^"]*)"\s*:\s*"((?:[^"\\]|\\.)*)"', body)
    return pattern_for_secrets(pairs)


def without_secrets(value: Any, secrets: re.Pattern[str] | None) -> Any:
    """Return a text or a record with *** in place of each secret."""
    if secrets is None:
        return value
    if isinstance(value, str):
        return secrets.sub("***", value)
    if isinstance(value, dict):
        return {
            without_secrets(key, secrets): without_secrets(inner, secrets) for key, inner in value.items()
        }
    if isinstance(value, list):
        return [without_secrets(inner, secrets) for inner in value]
    return value
