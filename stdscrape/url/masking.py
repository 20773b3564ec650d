"""Hide the passwords and tokens that a request holds, before anything is shown or stored.

In a URL, a secret is known by its parameter's name: `?api_key=k3yk3y` becomes `?api_key=***`.
A page may also repeat the bare value. That is hidden only if it could not be ordinary data.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus, unquote, unquote_plus

_SECRET_NAME = r"""
    (?![\w.-]{0,40}?(?:page|next|continuation)[_-]?(?:token|key))  # only a place in a list
    (?: [\w.%\[-]{0,40}?  # a name that ends in one of these, like api_key or user[password]
        (?: key|token|secret|password|passwd|pass|pwd|signature|credentials?|jwt|authorization
          | sess(?:ion)?[_-]?id | [_.-]auth | [_.-]sid )
        (?:%5D|\])?
      | pw | auth | sig | app[_-]?id | sid | oscsid | zenid | aspsessionid[a-z]{8} )"""
# These are often IDs and not secrets, as in projectKey=APOLLO or appid=440.
_AMBIGUOUS_NAME = r"""(?ix) sid | app[_-]?id
    | (?!.*(?:api|app|access|auth|client|consumer|licen[cs]e|pass|private|secret|session|subscription|user)) .+key"""
# Short and readable, like APOLLO or my-shop-2. A generated key is longer, or mixes letters with digits.
_WORDS_AND_NUMBERS = r"(?=.{,20}$)(?:(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15}|[0-9]{1,11})(?:[-_. +]|$))+"


def mask_url(url: str) -> str:
    """Hide the login and the secret parameters of a URL, even a malformed one, for a message or a log."""
    if "@" not in url and "=" not in url:  # as with a file's name; the patterns are slow to compile
        return url
    # The login runs from the scheme's slashes to an @. A password may itself hold a "/" or an "@".
    url = re.sub(r"^(\s*(?:[\w+.-]+:)?[/\\]+(?![/\\])|)(?:[^/]*|[^/:]*:(?!\d+/|/)[^?]*)@", r"\1***@", url)
    # In a path, as in /a;jsessionid=1?page=2, the value ends where the query starts.
    path, mark, query = url.partition("?")
    pair = rf"(?ix) ( [?&;] ({_SECRET_NAME}) = ) ([^&\#>]+)"
    return re.sub(pair, _masked_pair, path) + re.sub(pair, _masked_pair, mark + query)


def _masked_pair(pair: re.Match[str]) -> str:
    return pair[1] + "***" if _is_secret_pair(pair[2], pair[3]) else pair[0]


def is_secret_parameter(name: str) -> bool:
    """Whether a query parameter of this name is one that `mask_url` hides."""
    return bool(re.fullmatch(f"(?ix){_SECRET_NAME}", name))


def _is_secret_pair(name: str, value: str) -> bool:
    is_an_id = re.fullmatch(_AMBIGUOUS_NAME, name) and re.fullmatch(_WORDS_AND_NUMBERS, value)
    return bool(value) and is_secret_parameter(name) and not is_an_id


def secret_pairs(text: str) -> list[tuple[str, str]]:
    """List the secret parameters of a URL or a form's body, both as they are written and decoded."""
    pairs = re.findall(r"(?:^|[?&;])([^?&;#=]+)=(?=([^&#]*))", text)
    return [
        (unquote(name), decode(value))
        for name, value in pairs
        if _is_secret_pair(name, value)
        for decode in (str, unquote, unquote_plus)
    ]


def pattern_for_secrets(pairs: Iterable[tuple[str, str]]) -> re.Pattern[str] | None:
    """Compile a regex for the values of those parameters that are secret. Return None if none is."""
    patterns = []
    for name, value in sorted(set(pairs), key=lambda pair: (-len(pair[1]), pair)):
        if _is_secret_pair(name, value):
            pattern = "|".join(map(re.escape, escaped_forms(value)))
            # A short or readable value may be in the data by chance, so it counts only after "name=".
            is_ordinary = len(value) < 6 or re.fullmatch(_WORDS_AND_NUMBERS, value)
            if is_ordinary or re.fullmatch(_AMBIGUOUS_NAME, name):
                after_name = "|".join(f"(?<={re.escape(form)})" for form in escaped_forms(name + "="))
                pattern = rf"(?:{after_name})(?:{pattern})(?![\w-])"
            patterns.append(pattern)
    return re.compile("|".join(patterns)) if patterns else None


def escaped_forms(text: str) -> list[str]:
    """List the ways that HTML, JSON or a URL may write a text, longest first."""
    import html
    import json

    forms = {text}
    for _ in range(2):  # a URL inside a URL is escaped twice
        for raw in [form.encode("utf-8", "replace") for form in forms]:
            for safe in ("", "/", "!'()*", "!$&()*+,/:;=?@[]"):  # programs differ in what they leave alone
                forms |= {quote(raw, safe), quote_plus(raw, safe)}
    forms |= {re.sub("%[0-9A-F]{2}", lambda escape: escape[0].lower(), form) for form in forms}
    forms |= {html.escape(text), json.dumps(text)[1:-1]}
    return sorted(forms, key=lambda form: (-len(form), form))
