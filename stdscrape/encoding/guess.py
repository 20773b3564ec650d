"""The clues that are left when a document declares no encoding and is not valid UTF-8."""

from __future__ import annotations

import re
from collections import Counter

# The HTML standard's table of default encodings, at the end of "Determining the character
# encoding". It lacks plain "zh", and Serbian in Latin letters.
_LANGUAGES = {
    "windows-1250": "cs hr sk sr-latn",
    "windows-1251": "ba be bg kk ky mk ru sah sr tg tt uk",
    "windows-1254": "az ku tr",
    "windows-1255": "he",
    "windows-1256": "ar fa",
    "windows-1257": "et lt lv",
    "windows-1258": "vi",
    "windows-874": "th",
    "iso-8859-2": "hu pl sl",
    "iso-8859-7": "el",
    "shift_jis": "ja",
    "euc-kr": "ko",
    "gbk": "zh",
    "big5": "zh-hant zh-hk zh-mo zh-tw",
}
# In windows-1252, an accented letter and then one of these can be valid UTF-8 by chance: Spaß“.
_AFTER_A_LETTER = "\xa0\xad‘’“”«»‹›…–—†•·´®™°²½šžŠŽ".encode("cp1252")


def encoding_of_language(language: str) -> str | None:
    """The usual old encoding of a language such as "ru" or "zh-TW", unless that is windows-1252."""
    parts = re.findall("[a-z]+", language.lower().partition(",")[0])
    by_tag = {tag: name for name, tags in _LANGUAGES.items() for tag in tags.split()}
    return by_tag.get("-".join(parts[:2])) or by_tag.get("".join(parts[:1]))


def is_damaged_utf8(data: bytes) -> bool:
    """Whether UTF-8's sequences are whole at least as often as broken. In other encodings few are."""
    counts = Counter(data.decode("utf-8", "replace"))
    broken = counts.pop("\ufffd", 0) - data.count("\ufffd".encode())
    # Count the non-ASCII characters, except those that windows-1252 could have made by chance.
    whole = sum(count for letter, count in counts.items() if letter.encode()[1:].strip(_AFTER_A_LETTER))
    return whole >= broken
