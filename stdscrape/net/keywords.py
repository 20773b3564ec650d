"""Tell type checkers and `help` what the `**options` of `get` and `post` are."""

from __future__ import annotations

import inspect
import urllib.request
from collections import ChainMap
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Union

from ..files import FilePath
from .body import Fields

Auth = Union[tuple[str, str], str]  # a user and password, or a bearer token
UrllibHandler = Union[urllib.request.BaseHandler, type[urllib.request.BaseHandler]]


class RequestOptions(TypedDict, total=False):
    """The keywords of `Session.request`, so that type checkers know them in `get` and `post`."""

    params: Fields | str | None
    headers: Mapping[str, str | None] | None
    data: Any
    json: Any
    files: Any
    auth: Auth | None
    timeout: float | None
    retries: int | None
    max_bytes: int | None
    encoding: str | None
    follow_redirects: bool
    check: bool


class OneRequestOptions(RequestOptions, total=False):
    """With no session, a request also takes these keywords of `Session`."""

    delay: float
    cache: FilePath | None
    offline: bool
    reuse: bool
    cookies: FilePath | None
    proxies: Mapping[str, str | None] | str | None
    ca_file: FilePath | None
    handlers: Iterable[UrllibHandler]


SESSION_ONLY = OneRequestOptions.__annotations__.keys() - RequestOptions.__annotations__.keys()


def show_keywords(functions: list[Any], options: type, sources: list[Any]) -> None:
    """Make `inspect.signature` list these options, with the defaults that they have in `sources`."""
    known = ChainMap(*(dict(inspect.signature(source).parameters) for source in sources))
    keywords = [known[name] for name in options.__annotations__]
    for function in functions:
        signature = inspect.signature(function)
        *positional, _ = signature.parameters.values()
        function.__signature__ = signature.replace(parameters=positional + keywords)
