"""Turn the pages of an ASP.NET grid.

Its links run `__doPostBack(target, argument)`, which puts those two into hidden fields and submits
the page's form. So all pages have one URL, and __VIEWSTATE tells the server which one we are on.
"""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote

from ..extract.forms import forms
from ..extract.records import query
from ..guess.next_page import is_disabled, next_rank
from ..net.request import Call
from ..net.session import Session
from ..net.submit import fill_call
from ..runs.page import Page
from ..tree.nodes import Element
from ..url.resolve import is_web

_POSTBACK = (
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"](.{0,500}?)\\?['"]\s*,\s*\\?['"](.*?)\\?['"]"""
)


class Postback(NamedTuple):
    """A link that submits the form."""

    link: Element
    target: str
    argument: str

    @property
    def caption(self) -> str:
        return self.link.text.strip("[] ")


class Grid:
    """`number` is the page that we are on."""

    def __init__(self, session: Session, selector: str | None) -> None:
        self.session, self.selector = session, selector
        self.number = 1
        self.target: str | None = None  # which grid is ours, as a page may have two
        self.went_by_number = False

    def next_call(self, page: Page) -> Call | None:
        chosen = self._choose(self._postbacks(page), page.url)
        if chosen is None:
            return None
        # The script submits the form that holds the state, wherever the link stands.
        usable = [form for form in forms(page.document) if is_web(form.action)]
        usable.sort(key=lambda form: "__VIEWSTATE" not in form.fields and "__EVENTTARGET" not in form.fields)
        if not usable:
            return None
        call = self.session.prepare_found(usable[0].action)
        fill_call(call, usable[0], None, {"__EVENTTARGET": chosen.target, "__EVENTARGUMENT": chosen.argument})
        self.number += 1
        self.went_by_number = str(self.number) in (chosen.caption, chosen.argument.removeprefix("Page$"))
        if chosen.argument.startswith("Page$"):
            self.target = chosen.target
        return call

    def _postbacks(self, page: Page) -> list[Postback]:
        links = page.document.select("[href], [onclick]")
        if self.selector:
            selected = set(query(page.document, self.selector))
            links = [link for link in links if not selected.isdisjoint([link, *link.ancestors()])] or [
                link for link in links if not selected.isdisjoint(link.descendants())
            ]
        return [
            Postback(link, found[1], found[2])
            for link in links
            if (found := re.search(_POSTBACK, unquote(link.get("href", "")) + link.get("onclick", "")))
            and not is_disabled(link)
            and self.target in (None, found[1])
        ]

    def _choose(self, postbacks: list[Postback], url: str) -> Postback | None:
        for one in postbacks:  # a GridView says where each link leads, "..." too
            if one.argument in ("Page$Next", f"Page${self.number + 1}"):
                return one
        # Any other argument is a command, such as Sort$Name or Delete$3, or a calendar's day.
        plain = [one for one in postbacks if re.fullmatch(r"\d{0,3}|(?i:next)", one.argument)]
        for one in plain:
            if one.caption == str(self.number + 1) and self._follows_our_number(one):
                return one
        others = postbacks if self.selector and len(postbacks) == 1 else plain
        unsure = []
        for one in others:
            by_words = next_rank(one.link, one.link, url, url)[0]
            is_in_each_row = sum(one.caption == other.caption for other in others) > 2  # as "More" is
            if one.caption in (">", "›") or (by_words == 0 and not is_in_each_row):
                return one
            if by_words == 1 and not re.match(r"[\d.…<‹«]|Page\$", one.caption + one.argument):
                unsure.append(one)
        for one in reversed(plain):  # the first "..." leads back
            if one.caption in ("...", "…") and self._follows_our_number(one):
                return one
        return unsure[0] if self.selector and unsure else None

    def _follows_our_number(self, one: Postback) -> bool:
        """A row may have a link that says 2, but only a pager has it straight after 1."""
        around = (holder.text for holder in one.link.ancestors())
        pager = next((text for text in around if text != one.link.text), "")
        return bool(re.search(rf"{self.number}\W*{re.escape(one.caption)}", pager))
