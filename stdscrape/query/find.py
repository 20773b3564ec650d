"""`find` and `find_all`: search by name and attributes, with no query language to learn.

A search that could never match, such as `find_all("div.a")` or `clas_="a"`, raises: an
empty list would look like a page without the data.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Union

from ..encoding.markup import ascii_lower, split_words
from ..errors import SelectorError
from ..tree.nodes import Element, Node
from ..tree.relatives import ancestors_of
from ..tree.text import collapse

# Callable is quoted since Python 3.9.0 and 3.9.1 cannot put it in a Union.
NameTest = Union[str, Iterable[str], "re.Pattern[str]", bool, "Callable[[Element], Any]", None]
AttributeTest = Union[str, Iterable[str], "re.Pattern[str]", bool, "Callable[[str], Any]", None]

_LOOKS_LIKE_CSS = re.compile(r"[\s.#>+~,\[*(/]|:(?:first|last|only|nth)-")
_LOOKS_LIKE_CSS_IN_XML = re.compile(r"[\s#>+~,\[*(/]|^\.")  # an XML name may hold a dot


def search(
    root: Node,
    name: NameTest,
    attrs: Mapping[str, AttributeTest] | None,
    keywords: dict[str, Any],
    text: AttributeTest,
    limit: int | None,
    recursive: bool,
) -> list[Element]:
    if attrs is not None and not isinstance(attrs, Mapping):
        raise TypeError(f"attrs must be a dict; for a class, write class_={attrs!r}")
    candidates = root.descendants() if recursive else root.children
    found: Iterable[Element] = _named(candidates, name, root.document.is_xml)
    for key, test in (attrs or {}).items():
        found = filter(_attribute_test([key], test), found)
    for key, test in keywords.items():
        if test is not ...:  # the default of `class_` and `id`
            found = filter(_attribute_test(_spellings(key), test), found)
    if text is not None:
        found = _innermost(found, _value_test(text))
    return list(islice(found, limit))


def _innermost(elements: Iterable[Element], matches: Callable[[str], bool]) -> Iterator[Element]:
    """Text is also the text of all that is around it, up to <html>. So an element around
    another match counts only if the text directly in it matches too."""
    found = [element for element in elements if matches(element.text)]
    outer = set(ancestors_of(found))
    for element in found:
        own_text = collapse(" ".join(node for node in element.nodes if isinstance(node, str)))
        if element not in outer or (own_text and matches(own_text)):
            yield element


def _named(elements: list[Element], test: NameTest, is_xml: bool) -> Iterable[Element]:
    if test is None or isinstance(test, bool):
        return () if test is False else elements
    if isinstance(test, re.Pattern):
        return (element for element in elements if test.search(element.name))
    if callable(test):
        return filter(test, elements)
    names = {test} if isinstance(test, str) else set(test)
    for name in names:
        if (_LOOKS_LIKE_CSS_IN_XML if is_xml else _LOOKS_LIKE_CSS).search(name):
            method = "xpath" if "/" in name and "[" not in name.partition("/")[0] else "select"
            raise SelectorError(f"{name!r} is not a tag name; use {method}({name!r})")
    if not is_xml:
        names.update([ascii_lower(name) for name in names])
    return (element for element in elements if element.name in names)


def _spellings(key: str) -> list[str]:
    """The attributes that a keyword may stand for: Python has no `class=` or `data-id=`."""
    if key == "string":
        raise TypeError("find has no string=; use text=, which gives the element that holds the text")
    if key.endswith("_") and keyword.iskeyword(key[:-1]):
        return [key[:-1]]
    if key.strip("_") != key or key in ("klass", "cls", "clas", "class_name", "className"):
        raise TypeError(f"{key}= is not an attribute; did you mean class_=? Or pass attrs={{...}}")
    return [key, key.replace("_", "-")]


def _attribute_test(keys: list[str], test: AttributeTest) -> Callable[[Element], bool]:
    lower = [ascii_lower(key) for key in keys]
    in_any_case = list(dict.fromkeys(keys + lower))
    wants_absent = test is None or test is False
    matches = _value_test(True if wants_absent else test, is_list=lower[0] in ("class", "rel"))
    # Splitting attributes is the main cost, and is needless if the value is not in the source.
    word = test.lower() if isinstance(test, str) and re.fullmatch(r"(?a)[\w-]+", test) else ""

    def passes(element: Element) -> bool:
        if word and not (element.raw_attrs and word in element._glance()):
            return False
        attrs = element.attrs
        for key in keys if element.namespace == "xml" else in_any_case:
            if key in attrs:
                return not wants_absent and matches(attrs[key])
        return wants_absent

    return passes


def _value_test(test: Any, is_list: bool = False) -> Callable[[str], bool]:
    """A list such as `class="a b"` matches as a whole, or by its words in any order."""
    if test is True:
        return lambda value: True
    if isinstance(test, (str, int)):
        text = str(test)
        words = set(split_words(text))
        if is_list and words:
            return lambda value: words.issubset(split_words(value))
        return lambda value: value == text
    if isinstance(test, re.Pattern) or callable(test):
        check = test.search if isinstance(test, re.Pattern) else test
        if is_list:
            return lambda value: any(map(check, [value, *split_words(value)]))
        return lambda value: bool(check(value))
    options = [_value_test(option, is_list) for option in test]
    return lambda value: any(option(value) for option in options)
