"""Host names as a browser writes them: lower case, Punycode, and IP addresses in one form.

Each function raises ValueError with the cause; resolve.py adds the URL.
https://url.spec.whatwg.org/#host-parsing
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from ..limits import MAX_HOST_LENGTH

_FORBIDDEN_IN_HOST = re.compile(r"[\0- #%/:<>?@\[\\\]^|\x7f]")
_IPV4_NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")
# UTS 46 drops these invisible characters, and reads the ideographic full stop as a dot.
_HOST_MAPPING = {
    **dict.fromkeys([0xAD, 0x34F, 0x200B, 0xFEFF, *range(0x2060, 0x2065), *range(0xFE00, 0xFE10)]),
    0x3002: ".",
    0x1E9E: "ß",
}


@lru_cache(maxsize=1024)
def parse_host(host: str) -> str:
    if host.startswith("["):
        return _ipv6(host)
    if "%" in host:
        from urllib.parse import unquote

        host = unquote(host)
    host = host.lower() if host.isascii() else _to_ascii(host)
    if not host:
        raise ValueError("it has no host")
    if forbidden := _FORBIDDEN_IN_HOST.search(host):
        raise ValueError(f"a host cannot contain {forbidden.group()!r}")
    labels = host.removesuffix(".").split(".")
    return _ipv4(labels) if _IPV4_NUMBER.fullmatch(labels[-1]) else host


def is_address(host: str) -> bool:
    """Whether a parsed host is an IP address and not a name."""
    return host.startswith("[") or host.rpartition(".")[2].isdigit()


def _to_ascii(host: str) -> str:
    """Convert a host to Punycode by UTS 46. Python's "idna" codec has the rules of 2003,
    which send `faß.de` to another site."""
    if len(host) > MAX_HOST_LENGTH:
        raise ValueError("its host is too long")
    host = unicodedata.normalize("NFKC", host).translate(_HOST_MAPPING)
    host = unicodedata.normalize("NFKC", "".join(c if c in "ßς" else c.casefold() for c in host))
    for character in host:
        category = unicodedata.category(character)
        unfit = category[0] in "CZ" and category != "Cn" and character not in "\u200c\u200d"
        noncharacter = "\ufdd0" <= character <= "\ufdef" or ord(character) & 0xFFFF >= 0xFFFE
        if unfit or noncharacter or character == "\ufffd":
            raise ValueError(f"a host cannot contain {character!r}")
    return ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in host.split(".")
    )


def _ipv4(labels: list[str]) -> str:
    """Normalize an IPv4 address. Parts may be octal or hexadecimal, and the last fills the remaining bytes."""
    wrong = ValueError("its host ends in a number but is not an IPv4 address")
    if len(labels) > 4 or not all(map(_IPV4_NUMBER.fullmatch, labels)):
        raise wrong
    try:
        *leading, last = (
            int(label[2:] or "0", 16) if "x" in label else int(label, 8 if label[0] == "0" else 10)
            for label in labels
        )
        address = bytes(leading) + last.to_bytes(4 - len(leading), "big")
    except (ValueError, OverflowError):
        raise wrong from None
    return ".".join(map(str, address))


def _ipv6(host: str) -> str:
    import ipaddress

    wrong = ValueError("its host is not an IPv6 address")
    if not host.endswith("]") or "%" in host:
        raise wrong
    try:
        address = ipaddress.IPv6Address(host[1:-1])
    except ValueError:
        raise wrong from None
    if address.ipv4_mapped:  # from Python 3.13, str() would write its end as 1.2.3.4
        high, low = divmod(int(address.ipv4_mapped), 0x10000)
        return f"[::ffff:{high:x}:{low:x}]"
    return f"[{address}]"
