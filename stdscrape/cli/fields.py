"""The NAME=FIELD words that `records` and `crawl` take."""

from __future__ import annotations

import re
from typing import Any

from .command import UsageError


def parse_fields(words: list[str]) -> dict[str, Any]:
    """Read words such as `name=h3`, and `tags=[li]` for a list. `[itemprop=name]` stays CSS."""
    fields: dict[str, Any] = {}
    for word in words:
        name, equals, selector = word.partition("=")
        if not equals or not name or name in fields:
            raise UsageError(f"a field is NAME=SELECTOR, each with its own name, not {word!r}")
        inner = selector[1:-1]
        is_list = selector[:1] + selector[-1:] == "[]" and not re.match(r"[^\[]*[=\]]|data-[\w-]+$", inner)
        fields[name] = [inner] if is_list else selector
    return fields


def field_words(fields: dict[str, Any]) -> list[str]:
    """Return the words that `parse_fields` reads as these fields."""
    return [
        f"{name}={field}" if isinstance(field, str) else f"{name}=[{field[0]}]"
        for name, field in fields.items()
    ]
