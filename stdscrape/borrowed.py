"""The names that people bring from requests and BeautifulSoup, and what to write in their place.

None is an alias: each fails as any unknown name does, but with a message that gives ours.
"""

from __future__ import annotations

from functools import wraps
from typing import Any, NoReturn

# In each table, a key lists the names that share a hint. In a hint, {name} is the one that was used.
PACKAGE_HINTS = {
    "BeautifulSoup": "use parse(source), with no parser's name",
    "Tag": "use Element",
    "NavigableString": "text is a plain str",
    "exceptions RequestException ConnectionError Timeout": "catch FetchError, or HTTPError for a status",
    "request head put patch delete": "use Session().request(method, url)",
    "session": "use Session()",
    "codes": "use http.HTTPStatus",
}
NODE_HINTS = {
    "get_text getText": "use .text, with no call, for what a reader sees, or .raw_text for text as written",
    "string strings stripped_strings": "use .text, or .text.splitlines(); for a <script>, .raw_text",
    "findAll findChildren": "use .find_all(...)",
    "findChild": "use .find(...)",
    "contents": "use .children for elements, or .nodes for text too",
    "find_parent findParent": "use .parent.closest(css)",
    "find_parents parents": "use .ancestors()",
    "find_next_sibling findNextSibling nextSibling": "use .next_sibling for the next element, "
    ".xpath('following-sibling::td')[0] for the next <td>, or .text_after for text",
    "find_next_siblings next_siblings": "use .xpath('following-sibling::*'), with a tag's name for *",
    "find_previous_sibling previousSibling": "use .previous_sibling, or .xpath('preceding-sibling::td')[-1]",
    "find_previous_siblings previous_siblings": "use .xpath('preceding-sibling::*')[::-1]",
    "find_next findNext find_all_next next_element": "use .xpath('descendant::td | following::td') "
    "for a list of each later <td>, or .text_after for text",
    "find_previous find_all_previous": "use .xpath('ancestor::td | preceding::td')[::-1] for each earlier <td>",
    "has_attr": "write `'href' in element`",
    "decompose extract": "use .remove()",
    "prettify decode_contents": "use .html for markup, or .dump() for an outline",
    "replace_with unwrap insert_after insert_before new_tag": "the only change to a tree is .remove()",
    "title head body h1 h2 h3 h4 p a b i em strong small span div img ul ol li table thead tbody tr th td "
    "form time": "use .find('{name}')",
}
RESPONSE_HINTS = {
    "raise_for_status": "leave it out: a 4xx or 5xx reply raises HTTPError, unless you pass check=False",
    "ok": "a 4xx or 5xx reply raises HTTPError; or pass check=False, and test .status_code < 400",
    "iter_content iter_lines raw": "use .content, or for a large file Session().download(url, path)",
    "apparent_encoding": "leave it out: .text already follows the page's own charset",
    "cookies": "make the request with a Session, and read its .cookies",
}
SESSION_HINTS = {
    "headers auth proxies": "pass {name}= to Session(...)",
    "verify": "pass ca_file= to Session(...); certificates are always checked",
    "mount": "pass retries= or handlers= to Session(...)",
    "head put patch delete": "use .request(method, url)",
}
_KEYWORD_HINTS = {
    "allow_redirects": "use follow_redirects=",
    "verify": "certificates are always checked; to trust another authority, use ca_file= on get or Session",
    "stream": "leave it out, or for a large file use Session().download(url, path)",
    "cookies": "on a Session, call .cookies.set(name, value, url=url) for each",
}


def hints_by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: hint.format(name=name) for names, hint in table.items() for name in names.split()}


class MissingAttribute:
    """An attribute that can be neither read nor set, so `hasattr` is false for it.

    A `__getattr__` would do as much, but from Python 3.11 it slows every attribute of its class.
    """

    def __init__(self, message: str) -> None:
        self.__doc__ = self.message = message

    def __get__(self, instance: object, owner: object = None) -> NoReturn:
        raise AttributeError(self.message)

    def __set__(self, instance: object, value: object) -> NoReturn:
        raise AttributeError(self.message)  # or `session.headers = ...` would quietly do nothing


class ClassText(str):
    """The text of `element["class"]`. In BeautifulSoup that is a list, so `[1]` is not meant as a letter."""

    def __getitem__(self, place: Any) -> str:
        if isinstance(place, slice):
            return super().__getitem__(place)
        raise TypeError('element["class"] is one str; for the list of classes, use .classes')

    def __iter__(self) -> Any:
        return self[0]  # which refuses


def refuse_names(owner: Any, table: dict[str, str], if_called: str = "") -> dict[str, str]:
    """Give a class its hints, where neither type checkers nor completion see them.

    A caller that binds the result to a name _BORROWED... lets `bundle` leave it out of a script.
    """
    hints = hints_by_name(table)
    for name, hint in hints.items():
        setattr(
            owner, name, MissingAttribute(f"a {owner.__name__.lower()} has no attribute {name!r}; {hint}")
        )
    owner.__dir__ = lambda self: [name for name in object.__dir__(self) if name not in hints]

    def refuse_call(self: object, *args: object, **keywords: object) -> NoReturn:
        raise TypeError(f"a {owner.__name__.lower()} cannot be called; {if_called}")

    if if_called:
        owner.__call__ = refuse_call
    return hints


def refuse_keywords(session_class: Any) -> dict[str, str]:
    """Make each keyword of the requests library raise an error that names ours."""
    request = session_class.request

    @wraps(request)
    def checked(*args: Any, **keywords: Any) -> Any:
        for name in keywords:
            if name in _KEYWORD_HINTS:
                raise TypeError(f"a request has no {name}=; {_KEYWORD_HINTS[name]}")
        return request(*args, **keywords)

    session_class.request = checked
    return _KEYWORD_HINTS
