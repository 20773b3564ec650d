"""Choose one of a page's forms by its fields, and notice when a login has failed."""

from __future__ import annotations

from collections.abc import Collection

from ..errors import FetchError, ScrapeError, brief
from ..extract.forms import Form, forms
from ..extract.login import PASSWORD_BOX
from ..html.parser import PageSource
from ..url.masking import mask_url
from .response import Response

_SHOWN = "input:not([type=hidden i])"


def form_with_fields(page: PageSource, names: Collection[str]) -> Form:
    """Choose the form that has all these fields.

    Forms of the page's own site come first, as a stranger may have planted another. Then the one with
    the fewest other fields wins, which prefers a login form to a sign-up form.
    """
    found = forms(page)
    fitting = [form for form in found if {*form.fields, *_control_names(form)}.issuperset(names)]
    if not fitting:
        # What was typed is not repeated, as a password may have been put in place of a name.
        listed = "; ".join(brief(", ".join(sorted(_control_names(form))), 200) for form in found)
        raise ScrapeError(
            f"no form has those fields; the page's have: {listed}" if found else "the page has no form"
        )
    form = min(
        fitting, key=lambda form: (_goes_elsewhere(form), len(_control_names(form, _SHOWN).difference(names)))
    )
    if passwords_among(form, names) and (form.default_button or form).method == "GET":
        raise ScrapeError("this form would put the password in its URL; it probably needs JavaScript")
    return form


def passwords_among(form: Form, names: Collection[str]) -> set[str]:
    return _control_names(form, PASSWORD_BOX).intersection(names)


def check_login(sent: Form, names: Collection[str], reply: Response) -> None:
    """Raise if the login form came back. A form to change the password is not it: its action differs."""
    passwords = passwords_among(sent, names)
    if not passwords or "html" not in (reply.headers.text("content-type") or "html"):
        return
    for form in forms(reply):
        is_same = form.action == sent.action or _control_names(sent, _SHOWN) <= _control_names(form)
        if is_same and passwords_among(form, passwords) == passwords:
            raise FetchError(f"{mask_url(reply.url)}: the login form came back; check the name and password")


def _goes_elsewhere(form: Form) -> bool:
    return (form.default_button or form).action.split("/")[:3] != (form.page_url or "").split("/")[:3]


def _control_names(form: Form, selector: str = "input, select, textarea, button") -> set[str]:
    assert form.element
    return {control["name"] for control in form.element.select(selector) if control.get("name")}
