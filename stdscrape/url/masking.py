"""Hide the passwords and tokens that a URL holds, before it is shown or logged."""

from __future__ import annotations

import re

_SECRET_NAME = r"""
    (?![\w.-]{0,40}?(?:page|next|continuation)[_-]?(?:token|key))  # only a place in a list
    (?: [\w.%\[-]{0,40}?  # a name that ends in one of these, like api_key or user[password]
        (?: key|token|secret|password|passwd|pass|pwd|signature|credentials?|jwt|authorization
          | sess(?:ion)?[_-]?id | [_.-]auth | [_.-]sid )
        (?:%5D|\])?
      | pw | auth | sig | app[_-]?id | sid | oscsid | zenid | aspsessionid[a-z]{8} )"""


def mask_url(url: str) -> str:
    """A URL fit for a message or a log, even if it is malformed: its secrets are hidden."""
    if "@" not in url and "=" not in url:  # as with a file's name; the patterns are slow to compile
        return url
    url = re.sub(r"^(\s*(?:[\w+.-]+:)?[/\\]+(?![/\\])|)(?:[^/]*|[^/:]*:(?!\d+/|/)[^?]*)@", r"\1***@", url)
    # In a path, as in /a;jsessionid=1?page=2, the value ends where the query starts.
    path, mark, query = url.partition("?")
    secret = rf"(?ix) ( [?&;] {_SECRET_NAME} = ) [^&\#>]+"
    return re.sub(secret, r"\1***", path) + re.sub(secret, r"\1***", mark + query)


def is_secret_parameter(name: str) -> bool:
    """Whether a query parameter of this name is one that `mask_url` hides."""
    return bool(re.fullmatch(f"(?ix){_SECRET_NAME}", name))
