"""A digest stands for a text that is too long or too private to store."""

import hashlib


def text_digest(text: str) -> str:
    """Return the SHA-256 of a text, in hex. Stored files hold these, so the rule must not change."""
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
