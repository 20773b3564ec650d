"""Choose one of a page's forms by its fields, and notice when a login has failed."""

from __future__ import annotations

from collections.abc import Collection

from ..errors import FetchError, HTTPError, ScrapeError, brief
from ..extract.forms import Form, forms
from ..extract.login import PASSWORD_BOX
from ..html.parser import PageSource
from ..url.masking import mask_url
from .response import Response, http_error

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
    """Raise if the reply is an error, or the login form came back."""
    problem = f"{mask_url(reply.url)}: the login form came back; check the name and password"
    if reply.status_code >= 400:
        is_refused = reply.status_code in (401, 403) and _came_back(sent, names, reply)
        raise HTTPError(problem, reply) if is_refused else http_error(reply)
    if _came_back(sent, names, reply):
        raise FetchError(problem)


def _came_back(sent: Form, names: Collection[str], reply: Response) -> bool:
    """Whether the reply has the same login form. One to change the password is not it: its action differs."""
    passwords = passwords_among(sent, names)
    if not passwords or "html" not in (reply.headers.text("content-type") or "html"):
        return False
    return any(
        form.action == sent.action or _control_names(sent, _SHOWN) <= _control_names(form)
        for form in forms(reply)
        if passwords_among(form, passwords) == passwords
    )


def _goes_elsewhere(form: Form) -> bool:
    return (form.default_button or form).action.split("/")[:3] != (form.page_url or "").split("/")[:3]


def _control_names(form: Form, selector: str = "input, select, textarea, button") -> set[str]:
    assert form.element
    return {control["name"] for control in form.element.select(selector) if control.get("name")}
