"""Tell a login page from a page that merely has a login box."""

from __future__ import annotations

import re

from ..tree.nodes import Document
from ..url.login import LOGIN_WORDS, is_logout_url

PASSWORD_BOX = "input[type=password i]"
_MENU = ":is(header, nav, aside, footer)"
# In characters, outside its menus and its form. A longer page has content beside its login box.
_LONGEST_LOGIN_PAGE = 3000


def is_login_page(document: Document, has_no_content: bool = False) -> bool:
    """Whether the page is short and has a password box, and either nothing else or a heading such as "Log in".

    Where the caller has found that it `has_no_content`, a box outside its menus is enough.
    """
    box = document.select_one(PASSWORD_BOX)
    if box is None:
        return False
    around = document.text.replace((box.closest("form") or box).text, "", 1).strip()
    menus = document.select(f"{_MENU}:not({_MENU} *)")
    if len(around) - sum(len(menu.text) for menu in menus) > _LONGEST_LOGIN_PAGE:
        return False
    heading, title = document.find("h1"), document.find("title")
    links = {link.text for link in document.find_all("a")}  # a menu's "Log in" is on every page
    opening = "\n".join(line for line in around.splitlines() if line not in links)[:60]
    lead = f"{title.text if title else ''} {heading.text if heading else opening}"
    asks_for_login = re.search(LOGIN_WORDS, lead) or re.search("(?i)(?:permission|access) denied", lead)
    return (has_no_content and not box.closest(_MENU)) or not around or bool(asks_for_login)


def offers_logout(document: Document) -> bool:
    """Whether the page has a link or a form to log out, which shows that its reader is logged in."""
    return any(
        is_logout_url(one.get("href") or one.get("action", "")) for one in document.find_all(("a", "form"))
    )
