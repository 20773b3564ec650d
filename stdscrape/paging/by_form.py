"""Turn a list's pages by submitting its form: with a Next button, or with an ASP.NET postback.

A postback link runs `__doPostBack(target, argument)`, which puts those two into hidden fields and
submits the form. So all pages have one URL, and __VIEWSTATE tells the server which one we are on.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

from ..extract.forms import forms
from ..extract.pager import (
    ARROW_ON,
    caption_of,
    is_disabled,
    is_in_pager,
    markings_of,
    next_rank,
    says_only_next,
)
from ..extract.records import query
from ..net.request import Call
from ..net.session import Session
from ..net.submit import fill_call
from ..runs.page import Page
from ..tree.nodes import Element
from ..tree.relatives import ancestors_of, descendants_of
from ..url.resolve import is_web
from .page_rows import PageRows

_POSTBACK = (
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"](.{0,500}?)\\?['"]\s*,\s*\\?['"](.*?)\\?['"]"""
)


class Postback(NamedTuple):
    """A link that submits the form."""

    link: Element
    caption: str
    target: str
    argument: str


class FormPager:
    """Finds the request that submits a page's form for the next page. `number` is the page that we are on."""

    def __init__(self, session: Session, selector: str | None) -> None:
        self.session, self.selector = session, selector
        self.number = 1
        self.target: str | None = None  # which grid is ours, as a page may have two
        self.went_by_number = False

    def next_call(self, page: Page, rows: PageRows) -> Call | None:
        controls = [one for one in self._controls(page) if not is_disabled(one)]
        call = self._by_postback(page, controls) or self._by_button(page, rows, controls)
        self.number += 1
        return call

    def _controls(self, page: Page) -> list[Element]:
        """List the page's links and buttons. A selector keeps those in its matches, or else those around them."""
        controls = page.document.select("[href], [onclick], button, input")
        if not self.selector:
            return controls
        selected = query(page.document, self.selector)
        inside, around = {*selected, *descendants_of(selected)}, set(ancestors_of(selected))
        return [one for one in controls if one in inside] or [one for one in controls if one in around]

    def _by_button(self, page: Page, rows: PageRows, controls: list[Element]) -> Call | None:
        """Press the list's Next button. It is in the pager or in the form around the rows, unlike a wizard's."""
        around_rows = set(ancestors_of(rows.elements))
        is_chosen = bool(self.selector) and len(controls) == 1
        for control in controls:
            if control.name not in ("button", "input") or not (is_chosen or _is_next_button(control)):
                continue
            holder = control.closest("form")
            if holder and (self.selector or holder in around_rows or is_in_pager(control)):
                if call := self._press(control, holder):
                    self.went_by_number = False
                    return call
        return None

    def _press(self, control: Element, holder: Element) -> Call | None:
        form = forms(holder)[0]
        for button in form.buttons:
            sent = control.get("name", ""), control.get("value", button.value)
            if (button.name, button.value) == sent and is_web(button.action):
                call = self.session._prepare_found(button.action)
                fill_call(call, form, button, {})
                return call
        return None

    def _by_postback(self, page: Page, controls: list[Element]) -> Call | None:
        postbacks = [
            Postback(link, link.text.strip("[] "), found[1], found[2])
            for link in controls
            if (found := re.search(_POSTBACK, unquote(link.get("href", "")) + link.get("onclick", "")))
            and self.target in (None, found[1])
        ]
        chosen = self._choose(postbacks, page.url)
        # The script submits the form that holds the state, wherever the link stands.
        usable = [form for form in forms(page.document) if is_web(form.action)] if chosen else []
        usable.sort(key=lambda form: "__VIEWSTATE" not in form.fields and "__EVENTTARGET" not in form.fields)
        if not chosen or not usable:
            return None
        call = self.session._prepare_found(usable[0].action)
        fill_call(call, usable[0], None, {"__EVENTTARGET": chosen.target, "__EVENTARGUMENT": chosen.argument})
        self.went_by_number = str(self.number + 1) in (chosen.caption, chosen.argument.removeprefix("Page$"))
        if chosen.argument.startswith("Page$"):
            self.target = chosen.target
        return call

    def _choose(self, postbacks: list[Postback], url: str) -> Postback | None:
        """Choose the link to the next page: by its argument, its number, its words, or as the "..." after ours."""
        for one in postbacks:  # a GridView says where each link leads, "..." too
            if one.argument in ("Page$Next", f"Page${self.number + 1}"):
                return one
        # Any other argument is a command, such as Sort$Name or Delete$3, or a calendar's day. And a
        # pager stands at most above and below the list, so a link such as "More" in each row is no part of it.
        counts = Counter(one.caption for one in postbacks)
        plain = [one for one in postbacks if re.fullmatch(r"\d{0,3}|(?i:next)", one.argument)]
        plain = [one for one in plain if counts[one.caption] <= 4 or not one.caption]
        for one in plain:
            if one.caption == str(self.number + 1) and self._follows_our_number(one):
                return one
        unsure = []
        candidates = postbacks if self.selector and len(postbacks) == 1 else plain
        for one in candidates:
            by_words = next_rank(one.link, one.link, url, url)[0]
            if one.caption in (">", "›") or (by_words == 0 and (counts[one.caption] <= 2 or not one.caption)):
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


def _is_next_button(button: Element) -> bool:
    caption = caption_of(button)
    is_named_next = button.get("name", "").lower().endswith("next") or (
        is_in_pager(button) and "next" in markings_of(button, levels=1)
    )
    return is_named_next or says_only_next(caption) or bool(re.fullmatch(ARROW_ON, caption))
