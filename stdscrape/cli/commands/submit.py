"""The `submit` command: fill in a form, such as a login, and send it."""

import getpass
import sys

from ...encoding.decoders import encode_as
from ...net.login import form_with_fields, passwords_among
from ...net.response import Response
from ...runs.page import Page
from ...source import binary_kind
from ...url.masking import escaped_forms
from ..command import NETWORK, PAGE_OPTIONS, Args, UsageError, command, option
from ..output import emit_bytes
from ..secrets import secrets_pattern, without_secrets
from ..sources import make_job, only_page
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
    job = make_job(args, args.words[:1])
    job.takes_login = True
    page = only_page(job).document
    passwords = passwords_among(form_with_fields(page, names), names)
    values: dict[str, list[str]] = {}
    secrets = []
    for name, equals, value in typed:
        values.setdefault(name, []).append(value if equals else _ask_for(name))
        if name in passwords or not equals:
            secrets.append(values[name][-1])
    # A button is pressed by its one value, and not by a list.
    filled = {name: texts[0] if len(texts) == 1 else texts for name, texts in values.items()}
    _write_reply(args, job.scheduler.fetcher.session.submit(page, filled), secrets)
    if passwords and not args.cookies:
        note("the login ends with this command; keep it with --cookies FILE")
    return 0


def _ask_for(name: str) -> str:
    try:
        value = getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    except EOFError:
        value = ""
    if not value:
        raise UsageError(f"no value was given for {name}; type it, or send it as a line of standard input")
    return value


def _write_reply(args: Args, reply: Response, secrets: list[str]) -> None:
    """Some sites repeat what was sent, so each secret in a text becomes ***."""
    if not binary_kind(reply.content):
        for secret in filter(None, secrets):
            for written in escaped_forms(secret):
                reply.content = reply.content.replace(encode_as(written, reply.encoding), b"***")
        as_text = reply.content.decode("latin-1")  # which keeps every byte
        reply.content = without_secrets(as_text, secrets_pattern(args)).encode("latin-1")
        reply.encoding = reply.encoding  # so that `text` is decoded anew
    if args.output or not sys.stdout.isatty():
        emit_bytes(args.output, [reply.content])
    elif kind := binary_kind(reply.content):
        note(f"the reply is {kind}; save it with -o FILE")
    else:
        page = Page(reply)
        show((page.document.text if page.is_html else reply.text) + "\n")
