"""The `submit` command: fill in a form, such as a login, and send it."""

import getpass
import html
import sys
from urllib.parse import quote, quote_plus

from ...encoding.decoders import encode_as
from ...errors import ScrapeError, brief
from ...extract.forms import Form, forms
from ...net.response import Response
from ...runs.page import Page
from ...source import binary_kind
from ...url.masking import mask_url
from ..command import NETWORK, PAGE_OPTIONS, Args, UsageError, command, option
from ..output import emit_bytes
from ..sources import Sources
from ..terminal import note, show


@command(
    "submit URL [NAME=VALUE...]", option("-o --output FILE", "save the reply here"), *PAGE_OPTIONS, *NETWORK
)
def run_submit(args: Args) -> int:
    """Send the form that has these fields, such as a login, and print the reply.

    A NAME with no value is asked for without echo, or read as a line of standard input.

    example:
        stdscrape submit https://example.org/login user=me password --cookies cookies.txt
    """
    if args.offline:
        raise UsageError("a form cannot be sent --offline")
    args.cache, args.reuse = None, False  # a stored form's token would be stale
    typed = [word.partition("=") for word in args.words[1:]]
    names = {name for name, _, _ in typed}
    sources = Sources(args, args.words[:1], takes_login=True)
    form = _form_with(forms(sources.only_input().document), names)
    passwords = names & _control_names(form, "input[type=password i]")
    if passwords and (form.default_button or form).method == "GET":
        raise ScrapeError("this form would put the password in its URL; it probably needs JavaScript")
    values: dict[str, list[str]] = {}
    secrets = []
    for name, equals, value in typed:
        values.setdefault(name, []).append(value if equals else _ask_for(name))
        if name in passwords or not equals:
            secrets.append(values[name][-1])
    # A button is pressed by its one value, and not by a list.
    filled = {name: texts[0] if len(texts) == 1 else texts for name, texts in values.items()}
    reply = sources.fetcher.session.submit(form, filled)
    if passwords and _asks_again(reply, form, passwords):
        raise ScrapeError(f"{mask_url(args.words[0])}: the login form came back; check the name and password")
    _write_reply(args, reply, secrets)
    if passwords and not args.cookies:
        note("the login ends with this command; keep it with --cookies FILE")
    return 0


def _control_names(form: Form, selector: str = "input, select, textarea, button") -> set[str]:
    assert form.element
    return {control["name"] for control in form.element.select(selector) if control.get("name")}


def _form_with(found: list[Form], names: set[str]) -> Form:
    """Of a login and a sign-up form that both have the fields, the login asks for less."""
    fitting = [form for form in found if names <= {*form.fields, *_control_names(form)}]
    if fitting:
        return min(fitting, key=lambda form: len(_control_names(form, "input:not([type=hidden i])") - names))
    # What was typed is not repeated, as a password may have been put in place of a name.
    listed = "; ".join(brief(", ".join(sorted(_control_names(form))), 200) for form in found)
    raise ScrapeError(
        f"no form has those fields; the page's have: {listed}" if found else "the page has no form"
    )


def _ask_for(name: str) -> str:
    try:
        value = getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    except EOFError:
        value = ""
    if not value:
        raise UsageError(f"no value was given for {name}; type it, or send it as a line of standard input")
    return value


def _asks_again(reply: Response, sent: Form, passwords: set[str]) -> bool:
    """A member's page may have a form to change the password, but that one goes elsewhere."""
    page = Page(reply)
    if not page.is_html or b"password" not in page.lower_source:
        return False
    shown = "input:not([type=hidden i])"
    return any(
        passwords <= _control_names(form)
        and (form.action == sent.action or _control_names(sent, shown) <= _control_names(form))
        for form in forms(page.document)
    )


def _write_reply(args: Args, reply: Response, secrets: list[str]) -> None:
    """Some sites repeat what was sent, so each secret in a text becomes ***."""
    if not binary_kind(reply.content):
        for secret in filter(None, secrets):
            for written in (html.escape(secret), quote_plus(secret), quote(secret), secret):
                reply.content = reply.content.replace(encode_as(written, reply.encoding), b"***")
        reply.encoding = reply.encoding  # so that `text` is decoded anew
    if args.output or not sys.stdout.isatty():
        emit_bytes(args.output, [reply.content])
    elif kind := binary_kind(reply.content):
        note(f"the reply is {kind}; save it with -o FILE")
    else:
        page = Page(reply)
        show((page.document.text if page.is_html else reply.text) + "\n")
